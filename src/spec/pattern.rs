//! The regular expression of `S matches ...`: it checks a string, and makes one.

use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::alphabet::Alphabet;
use super::sampler::Sampler;

/// A larger class, such as `.` or `[^,]`, lends only its ASCII letters to a generated string.
const LARGEST_ALPHABET: usize = 50_000;
/// Stands for no bound on a length or on a number of repeats.
const ENDLESS: usize = usize::MAX;

/// A pattern that a whole string must match.
#[derive(Clone, Debug)]
pub struct Pattern {
    regex: Regex,
    root: Piece,
    /// Whether a blank may stand in the string, which then takes the rest of its line.
    pub has_blanks: bool,
}

/// A part of a pattern, and the fewest and most letters that it matches.
#[derive(Clone, Debug)]
struct Piece {
    form: Form,
    shortest: usize,
    longest: usize,
}

#[derive(Clone, Debug)]
enum Form {
    Letter(Alphabet),
    Sequence(Vec<Piece>),
    Choice(Vec<Piece>),
    Repeat {
        piece: Box<Piece>,
        fewest: usize,
        most: usize,
    },
}

/// `\d`, `\w` and `\s` mean ASCII alone, as they do to a statement's reader.
fn with_ascii_classes(written: &str) -> String {
    let (mut plain, mut letters) = (String::new(), written.chars());
    while let Some(letter) = letters.next() {
        match (letter, if letter == '\\' { letters.next() } else { None }) {
            (_, Some('d')) => plain += "[0-9]",
            (_, Some('w')) => plain += "[0-9A-Za-z_]",
            (_, Some('s')) => plain += "[ ]",
            (_, escaped) => plain.extend([letter].into_iter().chain(escaped)),
        }
    }
    plain
}

impl Pattern {
    pub fn parse(written: &str) -> Result<Self, String> {
        let plain = with_ascii_classes(written);
        let mistake = |error: &dyn ToString| {
            let error = error.to_string();
            let cause = error.rsplit("error: ").next().unwrap_or_default();
            format!("this is not a pattern: {cause}")
        };
        let tree = regex_syntax::parse(&plain).map_err(|error| mistake(&error))?;
        let regex = Regex::new(&format!("^(?:{plain})$")).map_err(|error| mistake(&error))?;
        let root = Piece::of(&tree).ok_or("a part of this pattern matches no character")?;
        Ok(Self {
            has_blanks: root.has_blanks(),
            regex,
            root,
        })
    }

    pub fn matches(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }

    /// The fewest letters of a match, and the most if there is a bound.
    pub fn lengths(&self) -> (usize, Option<usize>) {
        (
            self.root.shortest,
            Some(self.root.longest).filter(|&longest| longest != ENDLESS),
        )
    }

    /// A match of about `length` letters. `choose` picks a letter's place in an alphabet of the
    /// given size.
    pub fn sample(
        &self,
        sampler: &mut Sampler,
        length: usize,
        choose: &dyn Fn(&mut Sampler, usize) -> usize,
    ) -> String {
        let mut letters = Vec::new();
        self.root.write(&mut letters, sampler, length, choose);
        letters.into_iter().collect()
    }
}

impl Piece {
    fn of(tree: &Hir) -> Option<Self> {
        let all = |trees: &[Hir]| trees.iter().map(Self::of).collect::<Option<Vec<_>>>();
        let letter = |ranges| Alphabet::of_ranges(ranges).map(Form::Letter);
        let form = match tree.kind() {
            HirKind::Empty | HirKind::Look(_) => Form::Sequence(Vec::new()),
            HirKind::Capture(group) => return Self::of(&group.sub),
            HirKind::Literal(literal) => {
                let text = String::from_utf8_lossy(&literal.0);
                let letters = text
                    .chars()
                    .map(|only| letter(vec![(only, only)]).map(Self::new));
                Form::Sequence(letters.collect::<Option<_>>()?)
            }
            HirKind::Class(class) => {
                let class = match class {
                    Class::Unicode(class) => class.clone(),
                    Class::Bytes(class) => class.to_unicode_class()?,
                };
                let mut ranges: Vec<_> = class
                    .iter()
                    .map(|range| (range.start(), range.end()))
                    .collect();
                if class.iter().map(|range| range.len()).sum::<usize>() > LARGEST_ALPHABET {
                    ranges = ranges
                        .into_iter()
                        .map(|(first, last)| (first.max(' '), last.min('~')))
                        .collect();
                }
                letter(ranges)?
            }
            HirKind::Concat(trees) => Form::Sequence(all(trees)?),
            HirKind::Alternation(trees) => Form::Choice(all(trees)?),
            HirKind::Repetition(repeat) => Form::Repeat {
                piece: Box::new(Self::of(&repeat.sub)?),
                fewest: repeat.min as usize,
                most: repeat.max.map_or(ENDLESS, |most| most as usize),
            },
        };
        Some(Self::new(form))
    }

    fn new(form: Form) -> Self {
        let (shortest, longest) = match &form {
            Form::Letter(_) => (1, 1),
            Form::Sequence(pieces) => pieces.iter().fold((0usize, 0usize), |(low, high), piece| {
                (
                    low.saturating_add(piece.shortest),
                    high.saturating_add(piece.longest),
                )
            }),
            Form::Choice(pieces) => pieces.iter().fold((ENDLESS, 0), |(low, high), piece| {
                (low.min(piece.shortest), high.max(piece.longest))
            }),
            Form::Repeat {
                piece,
                fewest,
                most,
            } => (
                piece.shortest.saturating_mul(*fewest),
                piece.longest.saturating_mul(*most),
            ),
        };
        Self {
            form,
            shortest,
            longest,
        }
    }

    fn has_blanks(&self) -> bool {
        match &self.form {
            Form::Letter(alphabet) => alphabet.contains(' '),
            Form::Sequence(pieces) | Form::Choice(pieces) => pieces.iter().any(Self::has_blanks),
            Form::Repeat { piece, .. } => piece.has_blanks(),
        }
    }

    fn write(
        &self,
        letters: &mut Vec<char>,
        sampler: &mut Sampler,
        length: usize,
        choose: &dyn Fn(&mut Sampler, usize) -> usize,
    ) {
        let length = length.clamp(self.shortest, self.longest);
        let pieces: Vec<&Self> = match &self.form {
            Form::Letter(alphabet) => {
                return letters.push(alphabet.letter(choose(sampler, alphabet.size())));
            }
            Form::Sequence(pieces) => pieces.iter().collect(),
            Form::Choice(pieces) => {
                let misfit =
                    |piece: &Self| length.abs_diff(length.clamp(piece.shortest, piece.longest));
                let least = pieces.iter().map(misfit).min();
                let fitting: Vec<&Self> = pieces
                    .iter()
                    .filter(|piece| Some(misfit(piece)) == least)
                    .collect();
                vec![fitting[sampler.below(fitting.len())]]
            }
            Form::Repeat {
                piece,
                fewest,
                most,
            } => {
                let low = length.div_ceil(piece.longest.max(1)).clamp(*fewest, *most);
                let high = (length / piece.shortest.max(1)).clamp(low, *most);
                vec![&**piece; sampler.between(low as i128, high as i128) as usize]
            }
        };
        // Each piece leaves a length that those after it can fill.
        let end = (letters.len() + length) as i128;
        let mut least_after: i128 = pieces.iter().map(|piece| piece.shortest as i128).sum();
        let mut most_after: i128 = pieces.iter().map(|piece| piece.longest as i128).sum();
        for (at, piece) in pieces.iter().enumerate() {
            least_after -= piece.shortest as i128;
            most_after -= piece.longest as i128;
            let left = end - letters.len() as i128;
            let low = (left - most_after).max(piece.shortest as i128);
            let fair = 2 * left / (pieces.len() - at) as i128;
            let high = (left - least_after).min(piece.longest as i128).min(fair);
            let share = sampler.between(low, high);
            piece.write(letters, sampler, share as usize, choose);
        }
    }
}
