//! What `reanswer` prints, for people and as JSON.

use console::style;
use serde::Serialize;

use super::findings::lines;
use super::json::FindingsDocument;
use crate::authoring::reanswer::{AnswerChange, Reanswered};
use crate::model::text::count;
use crate::report::terminal::one_line;

/// The document of `reanswer`.
#[derive(Serialize)]
pub struct ReanswerDocument<'a> {
    #[serde(flatten)]
    findings: FindingsDocument<'a>,
    problem: &'a str,
    changes: &'a [AnswerChange],
    stored: bool,
}

impl<'a> ReanswerDocument<'a> {
    pub fn of(report: &'a Reanswered) -> Self {
        Self {
            findings: FindingsDocument::of(&report.findings),
            problem: &report.problem,
            changes: &report.changes,
            stored: report.is_stored,
        }
    }
}

pub fn reanswered(report: &Reanswered) -> String {
    let mut text: String = report.changes.iter().map(change).collect();
    text += &lines(&report.findings);
    let changed = report.changes.chunk_by(|a, b| a.case == b.case).count();
    let all = count(report.cases, "case");
    text + &match changed {
        _ if !report.findings.is_empty() => format!(
            "nothing was stored, because {} of {all} could not be answered\n",
            report.findings.len()
        ),
        0 => format!("{all}: no answer changes\n"),
        _ if report.is_stored => format!(
            "{changed} of {all} changed; a class that was graded on them must be graded again\n"
        ),
        _ => format!("{changed} of {all} would change\n"),
    }
}

fn change(change: &AnswerChange) -> String {
    let part = one_line(&change.part);
    let what = match (change.line, &change.before, &change.after) {
        (Some(line), ..) => format!("{part}, line {line}"),
        (_, None, None) => format!("another {part}"),
        (_, None, Some(_)) => format!("a new {part}"),
        _ => part,
    };
    let before = change
        .before
        .iter()
        .map(|line| style(format!("  - {}", one_line(line))).red());
    let after = change
        .after
        .iter()
        .map(|line| style(format!("  + {}", one_line(line))).green());
    let lines: String = before
        .chain(after)
        .map(|line| format!("{line}\n"))
        .collect();
    format!("{}: {what}\n{lines}", style(one_line(&change.case)).bold())
}
