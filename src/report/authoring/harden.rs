//! The cases that `harden` proposes, and whom each exposes.

use std::borrow::Cow;
use std::collections::BTreeSet;

use console::style;
use serde::Serialize;

use super::counterexample::quoted;
use crate::authoring::harden::Hardened;
use crate::model::text::count;
use crate::model::{SCHEMA, Verdict};
use crate::report::terminal::{Align, Cell, Table, indented, one_line};
use crate::search::{Owner, Proposal};

#[derive(Serialize)]
struct Exposed<'a> {
    student: &'a str,
    submission: &'a str,
    verdict: Verdict,
}

fn full_marks(report: &Hardened) -> usize {
    report
        .suspects
        .iter()
        .map(|suspect| suspect.owners.len())
        .sum()
}

fn exposed_by<'a>(report: &'a Hardened, proposal: &Proposal) -> Vec<Exposed<'a>> {
    let mut exposed = Vec::new();
    for &(suspect, verdict) in &proposal.exposes {
        for Owner {
            student,
            submission,
        } in &report.suspects[suspect].owners
        {
            exposed.push(Exposed {
                student,
                submission,
                verdict,
            });
        }
    }
    exposed.sort_by_key(|exposed| exposed.student);
    exposed
}

pub fn hardened(report: &Hardened) -> String {
    let wrong: BTreeSet<&str> = report
        .proposals
        .iter()
        .flat_map(|it| exposed_by(report, it))
        .map(|it| it.student)
        .collect();
    let finding = match wrong.len() {
        0 => "none was found wrong".into(),
        wrong => format!(
            "{wrong} found wrong, exposed by {}",
            count(report.proposals.len(), "new case")
        ),
    };
    let mut text = format!(
        "{}: {} with full marks; {finding}\n",
        style(one_line(report.problem)).bold(),
        count(full_marks(report), "submission")
    );
    for (index, proposal) in report.proposals.iter().enumerate() {
        let mut table = Table::new([("", Align::Left), ("", Align::Left), ("", Align::Left)]);
        for Exposed {
            student,
            submission,
            verdict,
        } in exposed_by(report, proposal)
        {
            table.row([Cell::from(verdict), student.into(), submission.into()]);
        }
        let input = quoted(&format!("input {}", index + 1), &proposal.input);
        let answer = quoted("expected", &proposal.answer);
        let students = indented(&table.to_string(), 2);
        text += &indented(
            &format!("\n{input}{answer}{}\n{students}", style("exposes").bold()),
            2,
        );
    }
    text
}

pub fn after_hardening(reports: &[Hardened], seed: u64, is_saved: bool) -> String {
    let next = match reports.iter().any(|report| !report.proposals.is_empty()) {
        false => format!(
            "the inputs were those of --seed {seed}; another seed or a longer --time tries more"
        ),
        true if is_saved => "grade the class again; only the new cases will run".into(),
        true => format!("to keep these cases, run the same command with --seed {seed} --save"),
    };
    format!("\n{}: {next}\n", style("next").cyan().bold())
}

/// The JSON document of `harden`.
#[derive(Serialize)]
pub struct HardenDocument<'a> {
    schema: u32,
    seed: u64,
    problems: Vec<OfProblem<'a>>,
}

#[derive(Serialize)]
struct OfProblem<'a> {
    problem: &'a str,
    full_marks: usize,
    cases: Vec<Proposed<'a>>,
}

#[derive(Serialize)]
struct Proposed<'a> {
    input: Cow<'a, str>,
    expected: Cow<'a, str>,
    exposes: Vec<Exposed<'a>>,
    saved: Option<&'a str>,
}

impl<'a> HardenDocument<'a> {
    pub fn of(seed: u64, reports: &'a [Hardened]) -> Self {
        let of_problem = |report: &'a Hardened| {
            let proposed = |(index, proposal): (usize, &'a Proposal)| Proposed {
                input: String::from_utf8_lossy(&proposal.input),
                expected: String::from_utf8_lossy(&proposal.answer),
                exposes: exposed_by(report, proposal),
                saved: report
                    .saved
                    .get(index)
                    .and_then(|addition| addition.case.as_ref())
                    .map(|case| &*case.name),
            };
            OfProblem {
                problem: report.problem,
                full_marks: full_marks(report),
                cases: report.proposals.iter().enumerate().map(proposed).collect(),
            }
        };
        Self {
            schema: SCHEMA,
            seed,
            problems: reports.iter().map(of_problem).collect(),
        }
    }
}
