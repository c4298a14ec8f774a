//! The changes that are about no one student's work: the rubric, and where files belong.

use serde::Deserialize;

use super::book::{MarkBook, OwnItem, Placement};
use super::typed::cost;
use crate::class::results::{ProblemSummary, Results};
use crate::class::{corrections, students};
use crate::model::{Cost, Error, Result};
use crate::problem::is_same_name;

const LONGEST_NAME: usize = 200;

/// A change that is about no one student's work.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum ClassEdit {
    /// Gives a rubric item another cost, for everyone who has it.
    Cost {
        problem: String,
        name: String,
        value: String,
    },
    /// Removes an item that was added while marking, and its ticks.
    RemoveItem {
        problem: String,
        name: String,
    },
    Place {
        path: String,
        student: String,
        problem: String,
    },
    Unplace {
        path: String,
    },
}

impl ClassEdit {
    /// Changes `book`. Returns what was done, in words.
    pub(super) fn make(&self, book: &mut MarkBook, results: &Results) -> Result<String> {
        match self {
            Self::Cost {
                problem,
                name,
                value,
            } => {
                let problem = results.problem(problem)?;
                if book.rubric_of(problem).iter().all(|it| it.name != *name) {
                    return Err(Error::input(format!("the rubric has no `{name}`")));
                }
                set_cost(book, problem, name, cost(value)?);
                Ok(format!("changed the cost of “{name}” for everyone"))
            }
            Self::RemoveItem { problem, name } => {
                let items = book.rubric.entry(problem.clone()).or_default();
                items.retain(|item| item.name != *name);
                let marks = book.students.values_mut();
                for work in marks.filter_map(|marks| marks.problems.get_mut(problem)) {
                    work.rubric.retain(|ticked| ticked != name);
                }
                Ok(format!("removed “{name}” for everyone"))
            }
            Self::Place {
                path,
                student,
                problem,
            } => {
                let placement = placement(results, path, student, problem)?;
                book.placements.retain(|it| it.path != placement.path);
                book.placements.push(placement);
                let is_set_aside = problem == corrections::IGNORE;
                let verb = if is_set_aside { "set aside" } else { "placed" };
                Ok(format!("{verb} {path}"))
            }
            Self::Unplace { path } => {
                book.placements.retain(|it| it.path != *path);
                Ok(format!("took back the placing of {path}"))
            }
        }
    }
}

fn placement(results: &Results, path: &str, student: &str, problem: &str) -> Result<Placement> {
    let (path, student) = (path.trim().trim_end_matches('/'), student.trim());
    let is_covered = |file: &str| {
        let rest = file.strip_prefix(path);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    if !results.files().iter().any(|(_, file)| is_covered(file)) {
        return Err(Error::input(format!("nothing was handed in at `{path}`"))
            .help("write the path of a file or folder as the report shows it"));
    }
    if student.is_empty() && problem.is_empty() {
        return Err(Error::input("choose a student or a problem for the file"));
    }
    if !["", corrections::IGNORE].contains(&problem) {
        results.problem(problem)?;
    }
    let student = match student {
        "" => "",
        typed => &results.students[students::find(&results.students, typed)?].id,
    };
    Ok(Placement {
        path: path.to_owned(),
        student: student.to_owned(),
        problem: problem.to_owned(),
    })
}

pub(super) fn add_item(
    book: &mut MarkBook,
    problem: &ProblemSummary,
    name: &str,
    typed: &str,
) -> Result<()> {
    let name = name.trim();
    if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
        let message = format!("an item needs a name of up to {LONGEST_NAME} letters");
        return Err(Error::input(message));
    }
    if book
        .rubric_of(problem)
        .iter()
        .any(|item| is_same_name(&item.name, name))
    {
        return Err(Error::input(format!("the rubric has `{name}` already")).help("tick it"));
    }
    set_cost(book, problem, name, cost(typed)?);
    Ok(())
}

fn set_cost(book: &mut MarkBook, problem: &ProblemSummary, name: &str, cost: Option<Cost>) {
    let listed = problem.rubric.iter().find(|item| item.name == name);
    let item = OwnItem {
        name: name.to_owned(),
        cost,
        in_place_of: listed.and_then(|item| item.cost),
        out_of: Some(problem.points),
    };
    let items = book.rubric.entry(problem.id.clone()).or_default();
    match items.iter_mut().find(|it| it.name == name) {
        Some(present) => *present = item,
        None => items.push(item),
    }
}
