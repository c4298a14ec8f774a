//! A summary in GitHub's Markdown: one table, with what went wrong at its top.

use std::cmp::Reverse;

use super::{Check, Report, State, Suite};
use crate::model::text::{count, printable};

/// GitHub drops a step's summary that is larger than a mebibyte.
const LONGEST_TABLE: usize = 900_000;
const LONGEST_CELL: usize = 300;
const MOST_REMARKS: usize = 20;

pub fn markdown(report: &Report) -> String {
    let subject = if report.command == "verify" {
        "Problem"
    } else {
        "Submission"
    };
    let mut text = format!("### judge {}\n\n{}\n\n", report.command, report.headline);
    text += &format!("| | {subject} | Result | Details |\n| --- | --- | --- | --- |\n");
    let mut suites: Vec<&Suite> = report.suites.iter().collect();
    suites.sort_by_key(|suite| Reverse(suite.state));
    for (written, suite) in suites.iter().enumerate() {
        if text.len() > LONGEST_TABLE {
            text += &format!("\n{} left out.\n", count(suites.len() - written, "row"));
            break;
        }
        text += &row(suite);
    }
    text + "\n"
}

fn row(suite: &Suite) -> String {
    let mark = match suite.state {
        State::Passed | State::Skipped => "✅",
        State::Warned => "⚠️",
        State::Failed => "❌",
        State::Broken => "🛑",
    };
    let remark = |check: &Check| format!("{} {}", literal(&check.name), literal(&check.message));
    let mut details: Vec<String> = suite
        .remarks
        .iter()
        .take(MOST_REMARKS)
        .map(remark)
        .collect();
    if suite.remarks.len() > MOST_REMARKS {
        details.push(format!("and {} more", suite.remarks.len() - MOST_REMARKS));
    }
    format!(
        "| {mark} | {} | {} | {} |\n",
        literal(&suite.name),
        suite.result,
        details.join("<br>")
    )
}

/// A code span, the one place where GitHub makes no link, mention or markup of a text.
fn literal(text: &str) -> String {
    let line = printable(text)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let shown = match line.char_indices().nth(LONGEST_CELL) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None if line.is_empty() => return line,
        None => line,
    };
    let longest_run = shown.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = (
        "`".repeat(longest_run + 1),
        if longest_run > 0 { " " } else { "" },
    );
    // Parsers differ on whether a backslash can take the escape from a bar, so the two are kept
    // apart.
    format!(
        "{fence}{pad}{}{pad}{fence}",
        shown.replace("\\|", "\\ |").replace('|', "\\|")
    )
}
