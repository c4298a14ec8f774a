//! An input, an output or a log, quoted under a title and cut to fit.

use console::{style, truncate_str};

use crate::model::Clip;
use crate::model::text::{printable, unix_newlines};

const BAR: &str = "│";

/// Text as it is quoted: printable, with tabs as spaces so that widths are known.
fn lines(text: &str) -> Vec<String> {
    printable(&unix_newlines(text))
        .trim_end()
        .lines()
        .map(|line| line.replace('\t', "    "))
        .collect()
}

/// Whether [`block`] would show all of `clip`.
pub(super) fn fits(clip: &Clip, width: usize, most_lines: usize) -> bool {
    let lines = lines(&clip.text);
    !clip.cut
        && lines.len() <= most_lines
        && lines
            .iter()
            .all(|line| console::measure_text_width(line) + 4 <= width)
}

/// The first `most_lines` of `clip`, each cut to `width` columns.
pub fn block(title: &str, clip: &Clip, width: usize, most_lines: usize) -> String {
    let lines = lines(&clip.text);
    let shown = lines
        .iter()
        .take(most_lines)
        .map(|line| truncate_str(line, width.saturating_sub(4), "…").into_owned());
    let more = (clip.cut || lines.len() > most_lines).then(|| "…".to_owned());
    quoted(title, shown.chain(more))
}

/// Both ends of a log with its lines whole: Java names an exception first, and Python last.
pub(super) fn log(title: &str, clip: &Clip, head: usize, tail: usize) -> String {
    const LONGEST_LINE: usize = 400;
    let mut lines = lines(&clip.text);
    if lines.len() > head + tail + 1 {
        let left_out = head..lines.len() - tail;
        let gap = format!("… {} more lines", left_out.len());
        lines.splice(left_out, [gap]);
    }
    let shown = lines
        .iter()
        .map(|line| truncate_str(line, LONGEST_LINE, "…").into_owned());
    quoted(title, shown.chain(clip.cut.then(|| "…".to_owned())))
}

fn quoted(title: &str, lines: impl Iterator<Item = String>) -> String {
    let bar = style(BAR).dim();
    let body: String = lines
        .map(|line| format!("  {bar} {line}").trim_end().to_owned() + "\n")
        .collect();
    let title = style(title).bold();
    if body.is_empty() {
        format!("{title} (empty)\n")
    } else {
        format!("{title}\n{body}")
    }
}

/// `text` with each line that is not empty moved `columns` to the right.
pub fn indented(text: &str, columns: usize) -> String {
    text.lines()
        .map(|line| {
            format!(
                "{:1$}{line}\n",
                "",
                if line.is_empty() { 0 } else { columns }
            )
        })
        .collect()
}
