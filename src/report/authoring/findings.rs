//! Findings, a line each as a compiler prints them, with what was checked around them.

use std::path::Path;
use std::time::Duration;

use console::{Style, style};

use super::matrix::matrix;
use crate::authoring::addition::Addition;
use crate::authoring::validate::ValidatedFile;
use crate::authoring::verify::Verification;
use crate::files;
use crate::model::text::{count, printable};
use crate::model::{Finding, Level, Time, Verdict};
use crate::report::terminal::{Align, Cell, Table, indented, one_line};

/// More findings of one kind say nothing new.
const MOST_OF_A_KIND: usize = 10;

fn shown(path: &Path) -> String {
    one_line(&files::name_of(&files::shortened(path)))
}

/// "error: cases/1.in:3:5: N = 3 breaks `4 <= N <= 50`"
fn line(finding: &Finding) -> String {
    let level = match finding.level {
        Level::Error => style("error").red().bold(),
        Level::Warning => style("warning").yellow().bold(),
    };
    let numbers: String = finding
        .line
        .iter()
        .chain(&finding.column)
        .map(|number| format!(":{number}"))
        .collect();
    let place = finding
        .path
        .as_deref()
        .map(|path| format!("{}{numbers}: ", shown(path)))
        .unwrap_or_default();
    format!(
        "{level}: {place}{}\n",
        printable(finding.message.trim_end()).replace('\n', "\n    ")
    )
}

pub fn lines(findings: &[Finding]) -> String {
    let mut text = String::new();
    for (at, finding) in findings.iter().enumerate() {
        let of_kind = |findings: &[Finding]| {
            findings
                .iter()
                .filter(|other| other.code == finding.code)
                .count()
        };
        match of_kind(&findings[..at]) {
            ..MOST_OF_A_KIND => text += &line(finding),
            MOST_OF_A_KIND => {
                text += &format!(
                    "… and {} more of the kind {}; --format json lists all\n",
                    of_kind(&findings[at..]),
                    finding.code
                )
            }
            _ => {}
        }
    }
    text
}

/// "3 problems: 1 error, 0 warnings"
pub fn total(checked: usize, noun: &str, findings: &[Finding]) -> String {
    let errors = findings
        .iter()
        .filter(|finding| finding.level == Level::Error)
        .count();
    format!(
        "{}: {}, {}\n",
        count(checked, noun),
        count(errors, "error"),
        count(findings.len() - errors, "warning")
    )
}

pub fn verification(report: &Verification) -> String {
    let mut table = Table::new([
        ("", Align::Left),
        ("", Align::Left),
        ("", Align::Right),
        ("", Align::Left),
        ("", Align::Left),
    ]);
    for solution in &report.solutions {
        let case = solution
            .case
            .as_ref()
            .map(|case| format!("on {case}"))
            .unwrap_or_default();
        let is_timed = solution.verdict == Verdict::Accepted;
        let time = if is_timed {
            Time(Duration::from_secs_f64(solution.cpu_ms / 1e3)).to_string()
        } else {
            String::new()
        };
        let mark = Cell::styled(
            if solution.is_expected {
                ""
            } else {
                "unexpected"
            },
            Style::new().red().bold(),
        );
        table.row([
            solution.verdict.into(),
            solution.name.as_str().into(),
            time.into(),
            Cell::styled(case, Style::new().dim()),
            mark,
        ]);
    }
    let mut body = table.to_string() + &matrix(report);
    if let Some(timing) = &report.timing {
        let suggestion = timing
            .suggested
            .map(|limit| format!("; the solutions suggest {limit}"))
            .unwrap_or_default();
        body += &format!("the time limit is {}{suggestion}\n", timing.limit);
    }
    body.extend(
        report
            .fixed
            .iter()
            .map(|path| format!("{}: {}\n", style("fixed").green().bold(), shown(path))),
    );
    body += &lines(&report.findings);
    let (cases, solutions) = (
        count(report.cases.len(), "case"),
        count(report.solutions.len(), "solution"),
    );
    format!(
        "{}: {cases}, {solutions}\n{}\n",
        style(one_line(&report.problem)).bold(),
        indented(&body, 2)
    )
}

pub fn validations(files: &[ValidatedFile]) -> String {
    let mut text = String::new();
    for file in files {
        if file
            .findings
            .iter()
            .all(|finding| finding.level == Level::Warning)
        {
            text += &format!("{}: {}\n", style("ok").green().bold(), shown(&file.path));
        }
        text += &lines(&file.findings);
    }
    text
}

pub fn additions(additions: &[Addition], is_dry_run: bool) -> String {
    let mut text: String = additions
        .iter()
        .map(|one| addition(one, is_dry_run))
        .collect();
    if additions.len() > 1 {
        let added = additions
            .iter()
            .filter(|addition| addition.case.is_some())
            .count();
        text += &format!(
            "{} {}, {} refused\n",
            count(added, "case"),
            if is_dry_run {
                "would be added"
            } else {
                "added"
            },
            additions.len() - added
        );
    }
    text
}

fn addition(addition: &Addition, is_dry_run: bool) -> String {
    let Some(case) = &addition.case else {
        return lines(&addition.findings);
    };
    let (accepted, wrong): (Vec<_>, Vec<_>) = addition
        .solutions
        .iter()
        .partition(|solution| solution.expected == Verdict::Accepted);
    let mut body = String::new();
    if !accepted.is_empty() {
        let agreeing = accepted
            .iter()
            .filter(|solution| solution.verdict == Verdict::Accepted)
            .count();
        body += &format!(
            "accepted solutions that agree: {agreeing} of {}\n",
            accepted.len()
        );
    }
    if !wrong.is_empty() {
        let caught: Vec<_> = wrong
            .iter()
            .filter(|solution| !matches!(solution.verdict, Verdict::Accepted | Verdict::JudgeError))
            .collect();
        let mut table = Table::new([("", Align::Left), ("", Align::Left)]);
        for solution in &caught {
            table.row([Cell::from(solution.verdict), solution.name.as_str().into()]);
        }
        body += &format!(
            "wrong solutions that it catches: {} of {}\n{}",
            caught.len(),
            wrong.len(),
            indented(&table.to_string(), 2)
        );
    }
    let verb = style(if is_dry_run { "would add" } else { "added" })
        .green()
        .bold();
    format!(
        "{verb} {} from {}\n{}",
        style(one_line(&case.name)).bold(),
        shown(&addition.origin),
        indented(&(body + &lines(&addition.findings)), 2)
    )
}
