//! Colours, widths, and users' text made safe for a terminal.

use console::{Style, StyledObject, Term};

use crate::model::Verdict;
use crate::model::text::{self, printable};

/// The columns to fill on standard output.
pub fn width() -> usize {
    Term::stdout()
        .size_checked()
        .map_or(100, |(_, columns)| usize::from(columns).clamp(40, 120))
}

pub fn verdict_style(verdict: Verdict) -> Style {
    let style = Style::new().bold();
    match verdict {
        Verdict::Accepted => style.green(),
        Verdict::WrongAnswer | Verdict::PresentationError | Verdict::RuntimeError => style.red(),
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => style.yellow(),
        Verdict::CompileError => style.cyan(),
        Verdict::JudgeError => style.magenta(),
    }
}

/// A verdict's code in its colour. It takes a width: `format!("{:3}", verdict(..))`.
pub fn verdict(verdict: Verdict) -> StyledObject<Verdict> {
    verdict_style(verdict).apply_to(verdict)
}

/// A user's text made safe to put within a line.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', " ")
}

/// `word` as it must be typed in a shell, for a command that we suggest.
pub fn shell_word(word: &str) -> String {
    text::shell_word(&one_line(word))
}
