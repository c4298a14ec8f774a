//! Whose grade differs from the one in the results that were there before.

use std::collections::HashMap;

use super::results::{Cell, Mark, Results};
use super::students;

/// A score or verdict that a run has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub student: String,
    pub name: String,
    pub problem: String,
    pub before: Mark,
    pub after: Mark,
}

/// A student who is new, or who is gone, changes from or to missing work. A new problem is no
/// change.
pub fn between(before: &Results, now: &Results) -> Vec<Change> {
    let successors = students::successors(&before.students, &now.students);
    let mut marks: HashMap<(&str, &str), Mark> = HashMap::new();
    for row in before.rows() {
        let student = successors
            .get(&row.student.id)
            .map_or(row.student, |&index| &now.students[index]);
        let cells = before.problems.iter().zip(row.cells);
        marks.extend(
            cells.map(|(problem, cell)| ((student.id.as_str(), problem.id.as_str()), cell.mark())),
        );
    }
    let has = |results: &Results, id: &str| results.problems.iter().any(|problem| problem.id == id);
    let nothing = Cell::Missing(None).mark();
    let change = |(student, problem): (&str, &str), name: &str, before, after| Change {
        student: student.to_owned(),
        name: name.to_owned(),
        problem: problem.to_owned(),
        before,
        after,
    };
    let mut changes = Vec::new();
    for row in now.rows() {
        for (problem, cell) in now
            .problems
            .iter()
            .zip(row.cells)
            .filter(|(it, _)| has(before, &it.id))
        {
            let pair = (row.student.id.as_str(), problem.id.as_str());
            changes.push(change(
                pair,
                &row.student.name,
                marks.remove(&pair).unwrap_or(nothing),
                cell.mark(),
            ));
        }
    }
    let mut gone: Vec<_> = marks
        .into_iter()
        .filter(|((_, problem), _)| has(now, problem))
        .collect();
    gone.sort_by_key(|(pair, _)| *pair);
    changes.extend(
        gone.into_iter()
            .map(|(pair, before)| change(pair, "", before, nothing)),
    );
    changes.retain(|change| change.before != change.after);
    changes
}
