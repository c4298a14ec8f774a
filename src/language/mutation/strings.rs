//! Repairs of string literals, led by how a wrong output differs from the right one.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use tree_sitter::Node;

use super::edit::{Mismatch, Slip};
use super::tree::{Collector, ancestors, parent_kind};

/// A longer text is a forgotten statement, not a slip.
const LONGEST_INSERTION: usize = 40;
/// What a program prints in place of these is no part of the literal.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%[-+0#]*\d*(\.\d+)?(ll|l|h|z|L)?[diufgecsxn]|\{[^{}]*\}").expect("it is valid")
});
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)[A-Za-z]+|\d+|.").expect("it is valid"));
static PRECISION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\.\d+)?(l?f\}?)$").expect("it is valid"));
/// Formats that are mistaken for each other.
const FORMATS: [(&str, &[&str]); 7] = [
    ("%d", &["%lld", "%f", "%c"]),
    ("%ld", &["%d"]),
    ("%lld", &["%d"]),
    ("%f", &["%lf", "%d"]),
    ("%lf", &["%f"]),
    ("%c", &[" %c", "%d", "%s"]),
    ("%s", &["%c"]),
];

/// A wrong output, and what must take the place of each part of it that is wrong.
struct Alignment {
    actual: String,
    changes: Vec<(Range<usize>, String)>,
}

pub fn collect(found: &mut Collector, nodes: &[Node], mismatches: &[Mismatch]) {
    let alignments: Vec<Alignment> = mismatches.iter().flat_map(Alignment::both).collect();
    for &node in nodes {
        let Some(inside) = inside_quotes(found, node) else {
            continue;
        };
        let (literal, quote) = (
            &found.source[inside.clone()],
            &found.source[inside.end..][..1],
        );
        let call = ancestors(node).find(|it| it.kind() == "call_expression");
        let is_scanned = call.is_some_and(|call| found.text(call).starts_with("scanf"));
        let mut put = |part: Range<usize>, with: String, rank| {
            let range = inside.start + part.start..inside.start + part.end;
            let whole = [
                &found.source[inside.start..range.start],
                &with,
                &found.source[range.end..inside.end],
            ];
            found.replace_range(node, inside.clone(), whole.concat(), Slip::Text, rank);
        };
        let pieces = fixed_pieces(literal);
        for alignment in &alignments {
            for takes_edges in [true, false] {
                let rewritten = alignment.rewrite(literal, &pieces, quote, takes_edges);
                put(0..literal.len(), rewritten, 0);
            }
            if let Some((opening, closing)) = alignment.missing_pair() {
                let (body, ending) = literal.split_at(literal.trim_end_matches("\\n").len());
                let wrapped = [
                    &escaped(opening, quote),
                    body,
                    &escaped(closing, quote),
                    ending,
                ];
                put(0..literal.len(), wrapped.concat(), 2);
            }
            for (place, text) in alignment.changes.iter().take(2) {
                if place.is_empty() && is_wording(text) {
                    let ends = pieces.iter().flat_map(|piece| [piece.end, piece.start]);
                    ends.for_each(|end| put(end..end, escaped(text, quote), 2));
                }
            }
        }
        for format in PLACEHOLDER.find_iter(literal) {
            let others = FORMATS.iter().filter(|(it, _)| *it == format.as_str());
            let others = others.flat_map(|(_, others)| *others);
            // A number that is read as a letter spoils what follows, and passes only by luck.
            for other in others.filter(|it| !(is_scanned && **it == "%c")) {
                put(format.range(), (*other).into(), 4);
            }
        }
        for places in mismatches
            .iter()
            .filter_map(|it| decimal_places(&it.expected))
        {
            let precise = |format: &str| {
                PRECISION
                    .replace(format, format!(".{places}$2"))
                    .into_owned()
            };
            let all = PLACEHOLDER.replace_all(literal, |it: &regex_lite::Captures| precise(&it[0]));
            put(0..literal.len(), all.into_owned(), 1);
            for format in PLACEHOLDER.find_iter(literal) {
                put(format.range(), precise(format.as_str()), 2);
            }
        }
        // A comma in its format makes `scanf` stop.
        if literal.contains('%') {
            put(0..literal.len(), literal.replace(',', " "), 5);
        }
    }
}

/// The text of a literal on one line, without its quotes. A docstring has none.
fn inside_quotes(found: &Collector, node: Node) -> Option<Range<usize>> {
    let is_literal = [
        "string_literal",
        "string",
        "char_literal",
        "character_literal",
    ];
    if !is_literal.contains(&node.kind()) || parent_kind(node) == "expression_statement" {
        return None;
    }
    let text = found.text(node);
    let open = text.find(['"', '\''])? + 1;
    let is_closed = open < text.len() && text.ends_with(&text[open - 1..open]);
    (is_closed && !text.contains('\n')).then(|| node.start_byte() + open..node.end_byte() - 1)
}

/// The parts of a literal between its placeholders, the empty ones too.
fn fixed_pieces(literal: &str) -> Vec<Range<usize>> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for placeholder in PLACEHOLDER.find_iter(literal) {
        pieces.push(start..placeholder.start());
        start = placeholder.end();
    }
    pieces.push(start..literal.len());
    pieces
}

fn decimal_places(output: &str) -> Option<usize> {
    let count = |after: &str| after.bytes().take_while(u8::is_ascii_digit).count();
    output
        .split('.')
        .skip(1)
        .map(count)
        .find(|&places| places > 0)
}

/// A number that is written into a literal would be an answer learnt by heart.
fn is_wording(text: &str) -> bool {
    text.len() <= LONGEST_INSERTION && !text.contains(|c: char| c.is_ascii_digit())
}

fn escaped(text: &str, quote: &str) -> String {
    let text = text
        .replace('\\', "\\\\")
        .replace(quote, &format!("\\{quote}"));
    text.replace('\n', "\\n")
        .replace('\t', "\\t")
        .replace('\r', "\\r")
}

fn unescaped(text: &str) -> String {
    let plain = |part: &str| {
        let part = part.replace("\\n", "\n").replace("\\t", "\t");
        part.replace("\\\"", "\"").replace("\\'", "'")
    };
    Vec::from_iter(text.split("\\\\").map(plain)).join("\\")
}

impl Alignment {
    /// By words, which keeps a number whole, and by letters, which can part a word from a value.
    fn both(Mismatch { expected, actual }: &Mismatch) -> [Self; 2] {
        // Only a strict checker minds how an output ends.
        let ending = &actual[actual.trim_end().len()..];
        let expected = match expected.trim_end() == actual.trim_end() {
            true => expected.clone(),
            false => format!("{}{ending}", expected.trim_end()),
        };
        let words: fn(&str) -> Vec<&str> = |it| WORD.find_iter(it).map(|it| it.as_str()).collect();
        let letters: fn(&str) -> Vec<&str> = |it| it.split_inclusive(|_| true).collect();
        [words, letters].map(|split| {
            let (old, new) = (split(actual), split(&expected));
            let offset = |count: usize| old[..count].iter().map(|it| it.len()).sum::<usize>();
            let steps = capture_diff_slices(Algorithm::Myers, &old, &new);
            let changes = steps.iter().map(|step| step.as_tag_tuple());
            Self {
                actual: actual.clone(),
                changes: changes
                    .filter(|(tag, ..)| *tag != DiffTag::Equal)
                    .map(|(_, from, to)| (offset(from.start)..offset(from.end), new[to].concat()))
                    .collect(),
            }
        })
    }

    /// The first two changes, if both only add signs or words, as a pair of brackets does.
    fn missing_pair(&self) -> Option<(&str, &str)> {
        let [first, second] = self.changes.first_chunk()?.each_ref().map(|(place, text)| {
            (place.is_empty() && is_wording(text) && !text.trim().is_empty())
                .then_some(text.as_str())
        });
        first.zip(second)
    }

    /// The literal with each piece as the right output has it. With `takes_edges`, what is missing
    /// just before or after a piece becomes part of it.
    fn rewrite(
        &self,
        literal: &str,
        pieces: &[Range<usize>],
        quote: &str,
        takes_edges: bool,
    ) -> String {
        let (mut rewritten, mut copied, mut from) = (String::new(), 0, 0);
        for piece in pieces.iter().filter(|piece| !piece.is_empty()) {
            let printed = unescaped(&literal[piece.clone()]);
            let places = self.actual[from..].match_indices(&printed);
            let mut places = places.map(|(at, _)| from + at..from + at + printed.len());
            let Some(first) = places.next() else {
                return literal.to_owned();
            };
            // The first piece may be printed many times, and be wrong only once.
            let later = places.filter(|_| from == 0);
            let corrected =
                |place: Range<usize>| Some((self.corrected(&place, takes_edges)?, place));
            match std::iter::once(first.clone())
                .chain(later)
                .find_map(corrected)
            {
                Some((text, place)) => {
                    rewritten += &literal[copied..piece.start];
                    rewritten += &escaped(&text, quote);
                    (copied, from) = (piece.end, place.end);
                }
                None => from = first.end,
            }
        }
        rewritten + &literal[copied..]
    }

    /// What belongs at this place of the output, if that differs.
    fn corrected(&self, place: &Range<usize>, takes_edges: bool) -> Option<String> {
        let (mut text, mut copied) = (String::new(), place.start);
        for (wrong, right) in &self.changes {
            let is_inside = place.start <= wrong.start && wrong.end <= place.end;
            let is_at_edge = wrong.is_empty() && [place.start, place.end].contains(&wrong.start);
            if is_inside && (takes_edges || !is_at_edge) && is_wording(right) {
                text += &self.actual[copied..wrong.start];
                text += right;
                copied = wrong.end;
            }
        }
        text += &self.actual[copied..place.end];
        (text != self.actual[place.clone()]).then_some(text)
    }
}
