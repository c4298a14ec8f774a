//! A failing input with the expected and the actual output.

use console::style;

use crate::model::text::{count, printable};
use crate::model::{Clip, Judgement, Locale, Size};
use crate::report::terminal::{self, block, difference, indented, one_line, verdict};
use crate::search::{Counterexample, SearchResult};

const MOST_LINES: usize = 40;
const MOST_BYTES: usize = 8 << 10;

pub(super) fn quoted(title: &str, bytes: &[u8]) -> String {
    block(
        title,
        &Clip::of(bytes, MOST_BYTES),
        terminal::width() - 2,
        MOST_LINES,
    )
}

fn details(found: &Counterexample) -> String {
    let evidence = found.result.evidence.as_deref();
    let mut text = format!("{}\n", printable(found.result.message.trim_end()))
        + &quoted("input", &found.input);
    let is_long =
        |output: &[u8]| output.len() > 400 || output.split(|&byte| byte == b'\n').count() > 12;
    match (
        evidence.and_then(|it| it.difference.as_ref()),
        evidence.filter(|it| !it.transcript.text.is_empty()),
    ) {
        (_, Some(evidence)) => {
            text += &quoted(
                "transcript (> read, < printed)",
                evidence.transcript.text.as_bytes(),
            )
        }
        (Some(first), _) if is_long(&found.expected) || is_long(&found.actual) => {
            text += &difference(first, terminal::width() - 2)
        }
        _ => text += &(quoted("expected", &found.expected) + &quoted("actual", &found.actual)),
    }
    if let Some(evidence) = evidence.filter(|it| !it.stderr.text.trim().is_empty()) {
        text += &quoted("standard error", evidence.stderr.text.as_bytes());
    }
    if let Some(hint) = found.result.hint {
        text += &format!(
            "{}: {}\n",
            style("hint").cyan().bold(),
            hint.text(Locale::En)
        );
    }
    indented(&text, 2)
}

/// "shrunk from 2.1 KB to 14 B"
fn shrinkage(result: &SearchResult, found: &Counterexample) -> String {
    let (before, after) = (
        Size(result.original.len() as u64),
        Size(found.input.len() as u64),
    );
    let change = if result.original == found.input {
        format!("{after} long")
    } else {
        format!("shrunk from {before} to {after}")
    };
    if result.is_unfinished {
        format!("{change} when time ran out")
    } else {
        change
    }
}

/// `command` repeats the search.
pub fn search(result: &SearchResult, command: &str) -> String {
    let (tried, repeat) = (count(result.tried, "input"), style("repeat").cyan().bold());
    let Some(found) = &result.counterexample else {
        return format!(
            "{} in {tried}\n{repeat}: {command}\n",
            style("no counterexample").green().bold()
        );
    };
    let mut text = format!(
        "{}  a counterexample after {tried}, {}\n{}",
        verdict(found.verdict()),
        shrinkage(result, found),
        details(found)
    );
    let lines = || found.input.split(|&byte| byte == b'\n');
    let is_too_wide = lines().any(|line| line.len() + 6 > terminal::width());
    if found.input.len() > MOST_BYTES || is_too_wide || lines().count() > MOST_LINES {
        text += "the input is cut short here; --format json has all of it, and --save keeps it\n";
    }
    text + &format!("{repeat}: {command}\n")
}

/// What `run --shrink` made of a submission's failing case.
pub fn shrunk_case(judgement: &Judgement, result: &SearchResult) -> String {
    let case = one_line(judgement.deciding_case().map_or("", |case| &case.name));
    let name = style(one_line(&judgement.submission)).bold();
    match &result.counterexample {
        Some(found) => format!(
            "\n{}  {name} on {case}, {}\n{}",
            verdict(found.verdict()),
            shrinkage(result, found),
            details(found)
        ),
        None => {
            format!(
                "\n{name} passed {case} when it was run again, so it is not deterministic; \
                 nothing was shrunk\n"
            )
        }
    }
}
