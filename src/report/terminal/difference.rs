//! The answer and the output around their first difference.
//!
//! Each side keeps its own lines and line numbers, since equal tokens may be laid out differently.
//! `^` marks the first difference and `~` the tokens after it that the other side lacks.

use std::ops::Range;

use console::{Style, style};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::UnicodeWidthStr;

use crate::model::text::printable;
use crate::model::{Difference, Window};

/// Lines shown on each side of the one that differs.
const CONTEXT: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Same,
    First,
    Later,
}

/// One character as it is shown.
type Glyph = (String, Mark);

pub fn difference(difference: &Difference, width: usize) -> String {
    let Difference { expected, actual } = difference;
    let (missing, surplus) = later_differences(expected, actual);
    let last_line = |window: &Window| window.first_line + window.text.matches('\n').count() as u64;
    let digits = last_line(expected).max(last_line(actual)).to_string().len();
    let side = |title: &str, window, later, colour| {
        format!(
            "{}\n{}",
            style(title).bold(),
            side(window, later, &colour, digits, width)
        )
    };
    side("expected", expected, &missing, Style::new().green())
        + &side("output", actual, &surplus, Style::new().red())
}

/// The whole tokens from the first difference on, with their places.
fn tokens(window: &Window) -> (Vec<&str>, Vec<Range<usize>>) {
    let mut start = window.mark.start;
    let mut found = Vec::new();
    for token in window
        .text
        .get(start..)
        .unwrap_or_default()
        .split(|c: char| c.is_ascii_whitespace())
    {
        let place = start..start + token.len();
        start = place.end + 1;
        let is_whole = !window.cut_after || place.end < window.text.len();
        if is_whole && !token.is_empty() {
            found.push((token, place));
        }
    }
    found.into_iter().unzip()
}

/// The places of the tokens that only `expected` has, and of those that only `actual` has.
pub fn later_differences(
    expected: &Window,
    actual: &Window,
) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    let ((old, old_places), (new, new_places)) = (tokens(expected), tokens(actual));
    let (mut missing, mut surplus) = (Vec::new(), Vec::new());
    for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, old_range, new_range) = change.as_tag_tuple();
        let reaches_end = old_range.end == old.len() && new_range.end == new.len();
        // Past the edge of a window we cannot know what the other side holds.
        let known = |other: &Window, facing: usize| {
            if reaches_end && other.cut_after {
                facing
            } else {
                usize::MAX
            }
        };
        if tag != DiffTag::Equal {
            missing.extend(
                old_places[old_range.clone()]
                    .iter()
                    .take(known(actual, new_range.len()))
                    .cloned(),
            );
            surplus.extend(
                new_places[new_range]
                    .iter()
                    .take(known(expected, old_range.len()))
                    .cloned(),
            );
        }
    }
    // Wrong values read best marked in place; the alignment is for tokens left out or slipped in.
    let in_place: Vec<usize> = (0..old.len().min(new.len()))
        .filter(|&at| old[at] != new[at])
        .collect();
    let is_even = old.len() == new.len() || expected.cut_after || actual.cut_after;
    if is_even && in_place.len() <= missing.len() + surplus.len() {
        return in_place
            .into_iter()
            .map(|at| (old_places[at].clone(), new_places[at].clone()))
            .unzip();
    }
    (missing, surplus)
}

fn side(
    window: &Window,
    later: &[Range<usize>],
    colour: &Style,
    digits: usize,
    width: usize,
) -> String {
    let lines = glyph_lines(window, later);
    let centre = lines
        .iter()
        .position(|line| line.iter().any(|glyph| glyph.1 == Mark::First))
        .unwrap_or(0);
    let mut shown = String::new();
    for (index, line) in lines
        .iter()
        .enumerate()
        .take(centre + CONTEXT + 1)
        .skip(centre.saturating_sub(CONTEXT))
    {
        let line = cropped(line, width.saturating_sub(digits + 5));
        let runs: Vec<Glyph> = line
            .chunk_by(|a, b| a.1 == b.1)
            .map(|run| (run.iter().map(|glyph| glyph.0.as_str()).collect(), run[0].1))
            .collect();
        let mut row = |number: String, draw: &dyn Fn(&Glyph) -> String| {
            let paint = |run: &Glyph| match run.1 {
                Mark::Same => draw(run),
                Mark::First => colour.apply_to(draw(run)).bold().to_string(),
                Mark::Later => colour.apply_to(draw(run)).to_string(),
            };
            let gutter = style(format!("{number:>digits$} │")).dim();
            shown +=
                format!("  {gutter} {}", runs.iter().map(paint).collect::<String>()).trim_end();
            shown.push('\n');
        };
        row((window.first_line + index as u64).to_string(), &|(
            text,
            _,
        )| {
            text.clone()
        });
        if runs.iter().any(|run| run.1 != Mark::Same) {
            row(String::new(), &|(text, mark)| {
                mark.underline().repeat(text.width().max(1))
            });
        }
    }
    shown
}

impl Mark {
    fn underline(self) -> &'static str {
        match self {
            Self::Same => " ",
            Self::First => "^",
            Self::Later => "~",
        }
    }
}

fn glyph_lines(window: &Window, later: &[Range<usize>]) -> Vec<Vec<Glyph>> {
    let mut lines = Vec::new();
    let mut line = Vec::from_iter(window.cut_before.then(ellipsis));
    for (at, c) in window.text.char_indices() {
        if window.mark.is_empty() && window.mark.start == at {
            line.extend(absence(window, line.last()));
        }
        let mark = match () {
            () if window.mark.contains(&at) => Mark::First,
            () if later.iter().any(|place| place.contains(&at)) => Mark::Later,
            () => Mark::Same,
        };
        // Where white space is the difference, it must be seen.
        match (c, mark) {
            (' ', Mark::First) => line.push(("·".into(), mark)),
            ('\t', Mark::First) => line.push(("\\t".into(), mark)),
            ('\n', Mark::First) => line.push(("\\n".into(), mark)),
            ('\u{a0}' | '\u{200b}' | '\u{3000}' | '\u{feff}', _) => {
                line.push((c.escape_unicode().to_string(), mark))
            }
            ('\n' | '\r', Mark::Same) => {}
            ('\t', _) => line.push((" ".into(), mark)),
            _ => line.push((printable(&c.to_string()).into_owned(), mark)),
        }
        if c == '\n' {
            lines.push(std::mem::take(&mut line));
        }
    }
    if window.mark.start >= window.text.len() {
        line.extend(absence(window, line.last()));
    }
    line.extend(window.cut_after.then(ellipsis));
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

/// What stands where this side has nothing and the other has a token.
fn absence(window: &Window, before: Option<&Glyph>) -> impl Iterator<Item = Glyph> + use<> {
    let has_ended = !window.cut_after
        && window
            .text
            .get(window.mark.start..)
            .is_none_or(|rest| rest.trim().is_empty());
    let gap = before
        .is_some_and(|glyph| glyph.0 != " ")
        .then(|| (" ".to_owned(), Mark::Same));
    gap.into_iter().chain([(
        if has_ended { "(the end)" } else { "(nothing)" }.to_owned(),
        Mark::First,
    )])
}

fn ellipsis() -> Glyph {
    ("…".into(), Mark::Same)
}

/// The part of `line` that fits in `width` columns, with the first difference in the middle.
fn cropped(line: &[Glyph], width: usize) -> Vec<Glyph> {
    fn fitting<'a>(glyphs: impl Iterator<Item = &'a Glyph>, columns: usize) -> usize {
        let widths = glyphs.scan(0, |used, glyph| {
            *used += glyph.0.width();
            Some(*used)
        });
        widths.take_while(|&used| used <= columns).count()
    }
    if fitting(line.iter(), width) == line.len() {
        return line.to_vec();
    }
    let room = width.saturating_sub(2);
    let first = line
        .iter()
        .position(|glyph| glyph.1 == Mark::First)
        .unwrap_or(0);
    let mut start = first - fitting(line[..first].iter().rev(), room / 2);
    let mut end = start + fitting(line[start..].iter(), room);
    // Half a number would read as another number, so cut at spaces where there are any.
    let is_space = |at: &usize| line[*at].0 == " ";
    if start > 0 {
        start = (start..first).find(is_space).unwrap_or(start);
    }
    if end < line.len() {
        end = (first..end).rfind(is_space).map_or(end, |space| space + 1);
    }
    let (before, after) = (
        (start > 0).then(ellipsis),
        (end < line.len()).then(ellipsis),
    );
    before
        .into_iter()
        .chain(line[start..end].iter().cloned())
        .chain(after)
        .collect()
}
