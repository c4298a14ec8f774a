//! What `judge grade --dry-run` shows: who and what was matched.

use std::collections::HashMap;

use console::{Style, style};
use serde_json::{Value, json};

use super::terminal::{Align, Cell, Table, indented, one_line};
use crate::class::Plan;
use crate::class::intake::{Naming, Placed, Program, Work};
use crate::class::results::{Layout, Student};
use crate::model::SCHEMA;
use crate::model::text::count;

pub fn text(plan: &Plan) -> String {
    let intake = &plan.intake;
    let problems: Vec<&str> = plan
        .problems
        .iter()
        .map(|problem| problem.id.as_str())
        .collect();
    let title = plan
        .title
        .as_ref()
        .map(|title| format!("{title}: "))
        .unwrap_or_default();
    let heading = format!("{title}{}; {}", problems.join(", "), layout(intake.layout));
    let mut parts = vec![
        format!("{}\n", style(one_line(&heading)).bold()),
        matches(plan),
    ];
    if !intake.unmatched.is_empty() {
        let mut table = Table::new([("", Align::Left); 3]);
        for file in &intake.unmatched {
            table.row([
                file.student.as_deref().unwrap_or("nobody"),
                &file.path,
                &file.reason,
            ]);
        }
        parts.push(section(
            &format!("{} not matched", count(intake.unmatched.len(), "file")),
            &table.to_string(),
        ));
    }
    let is_open = |placed: &&Placed| placed.naming == Naming::Absent && placed.problem.is_err();
    let to_try = intake.programs.iter().filter(is_open).count();
    if to_try > 0 {
        parts.push(format!(
            "Grading will run {} to find the problem that each is for.\n",
            count(to_try, "program")
        ));
    }
    if !intake.warnings.is_empty() {
        let lines: String = intake
            .warnings
            .iter()
            .map(|warning| one_line(&warning.to_string()) + "\n")
            .collect();
        parts.push(section(&count(lines.lines().count(), "warning"), &lines));
    }
    let (students, submissions) = (
        count(intake.students.len(), "student"),
        count(intake.work.len(), "submission"),
    );
    let (missing, ignored) = (plan.missing().len(), count(intake.ignored.len(), "file"));
    parts.push(format!(
        "{students}, {submissions}, {missing} missing, {ignored} passed over. Nothing was run or \
         written.\n"
    ));
    parts.join("\n")
}

/// Shaped as the results are, with nothing judged.
pub fn document(plan: &Plan) -> Value {
    let intake = &plan.intake;
    let names: HashMap<&str, &str> = intake
        .students
        .iter()
        .map(|it| (it.id.as_str(), it.name.as_str()))
        .collect();
    let result = |work: &Work, program: &Program| {
        json!({
            "student": work.student, "name": names[work.student.as_str()], "problem": work.problem,
            "submission": program.submission.label, "language": program.language, "verdict": null, "score": null,
            "files": program.names(), "submitted_at": plan.deadlines.submitted_at(program),
            "late": plan.deadlines.lateness(program),
        })
    };
    let results = intake
        .work
        .iter()
        .flat_map(|work| work.contenders().map(move |program| result(work, program)));
    json!({
        "schema": SCHEMA, "assignment": plan.title, "layout": intake.layout, "students": intake.students,
        "results": results.collect::<Vec<_>>(), "missing": plan.missing(), "unmatched": intake.unmatched,
        "ignored": intake.ignored, "warnings": intake.warnings,
    })
}

fn layout(layout: Layout) -> &'static str {
    match layout {
        Layout::Canvas => "a download from Canvas",
        Layout::Moodle => "a download from Moodle",
        Layout::Blackboard => "a download from Blackboard",
        Layout::Gradescope => "a download from Gradescope",
        Layout::Brightspace => "a download from Brightspace",
        Layout::Autolab => "a download from Autolab",
        Layout::Plain => "a folder, archive or file for each student",
        Layout::Pattern => "students found by the pattern",
    }
}

fn section(title: &str, body: &str) -> String {
    format!("{}\n{}", style(title).bold().yellow(), indented(body, 2))
}

fn matches(plan: &Plan) -> String {
    let intake = &plan.intake;
    let work: HashMap<_, &Work> = intake
        .work
        .iter()
        .map(|work| ((&work.student, &work.problem), work))
        .collect();
    let has_names = intake
        .students
        .iter()
        .any(|student| !student.distinct_name().is_empty());
    let headings = [
        "student",
        if has_names { "name" } else { "" },
        "problem",
        "language",
        "program",
    ];
    let mut table = Table::new(headings.map(|heading| (heading, Align::Left)));
    let dim = |text: &str| Cell::styled(text, Style::new().dim());
    let who = |student: &Student, problem: &str| {
        [student.id.as_str(), student.distinct_name(), problem].map(Cell::from)
    };
    for (student, problem) in intake
        .students
        .iter()
        .flat_map(|it| plan.problems.iter().map(move |problem| (it, &problem.id)))
    {
        let Some(work) = work.get(&(&student.id, problem)) else {
            let pending = intake
                .pending
                .reason(&student.id, problem)
                .map(|reason| format!("pending: {reason}"));
            let absence = dim(pending.as_deref().unwrap_or("missing"));
            table.row(who(student, problem).into_iter().chain([dim(""), absence]));
            continue;
        };
        for program in work.contenders() {
            let path = Cell::from(program.submission.label.as_str())
                .and(dim(&remarks(plan, work, program)));
            table.row(
                who(student, problem)
                    .into_iter()
                    .chain([program.language.as_deref().unwrap_or("").into(), path]),
            );
        }
    }
    table.to_string()
}

fn remarks(plan: &Plan, work: &Work, program: &Program) -> String {
    let remarks = [
        (program.paths.len() > 1).then(|| format!("with {}", program.names()[1..].join(", "))),
        match (work.contenders().count(), work.attempts.len()) {
            (1, 1) => None,
            (1, attempts) => Some(format!("the latest of {attempts}")),
            (judged, _) => Some(format!("the best of {judged} counts")),
        },
        plan.deadlines
            .lateness(program)
            .map(|late| format!("late, -{}%", late.percent)),
    ];
    remarks
        .into_iter()
        .flatten()
        .map(|remark| format!("  ({remark})"))
        .collect()
}
