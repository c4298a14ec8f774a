//! Fresh results beside the ones that were there before: whose grade changed, and what a partial run leaves as it was.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::Plan;
use super::intake::Program;
use super::results::{Cell, Change, Graded, Mark, Missing, Results, Unmatched, Warning};
use crate::engine::Engine;
use crate::files;
use crate::model::{Error, Result, SCHEMA, Size};

const LARGEST_RESULTS: Size = Size::mib(2048);

/// What a run was narrowed to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Narrowing {
    pub students: bool,
    pub problems: bool,
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Results>> {
    if !path.exists() {
        return Ok(None);
    }
    let results = serde_json::from_slice::<Results>(&files::read_bytes(path, LARGEST_RESULTS)?);
    let help = "grade everything again, without --student and --problem, or choose another folder with --out";
    match results {
        Ok(results) if results.schema == SCHEMA => Ok(Some(results)),
        _ => Err(Error::input("the earlier results cannot be read, so they cannot be kept").at(path).help(help)),
    }
}

/// Every score and verdict of some results.
pub struct Marks {
    problems: HashSet<String>,
    marks: HashMap<(String, String), Mark>,
}

impl Marks {
    pub fn of(results: &Results) -> Self {
        let mut marks = HashMap::new();
        for row in results.rows() {
            let cells = results.problems.iter().zip(row.cells);
            marks.extend(cells.map(|(problem, cell)| ((row.student.id.clone(), problem.id.clone()), mark(cell))));
        }
        Self { problems: results.problems.iter().map(|problem| problem.id.clone()).collect(), marks }
    }

    /// A student who is new, or who is gone, changes from or to missing work.
    pub fn changes(mut self, now: &Results) -> Vec<Change> {
        let nothing = mark(Cell::Missing(None));
        let mut changes = Vec::new();
        for row in now.rows() {
            for (problem, cell) in now.problems.iter().zip(row.cells).filter(|(it, _)| self.problems.contains(&it.id)) {
                let pair = (row.student.id.clone(), problem.id.clone());
                let before = self.marks.remove(&pair).unwrap_or(nothing);
                changes.push(Change {
                    student: pair.0,
                    name: row.student.name.clone(),
                    problem: pair.1,
                    before,
                    after: mark(cell),
                });
            }
        }
        let mut gone: Vec<_> =
            self.marks.into_iter().filter(|((_, id), _)| now.problems.iter().any(|it| it.id == *id)).collect();
        gone.sort_by(|a, b| a.0.cmp(&b.0));
        let change =
            |((student, problem), before)| Change { student, name: String::new(), problem, before, after: nothing };
        changes.extend(gone.into_iter().map(change));
        changes.retain(|change| change.before != change.after);
        changes
    }
}

fn mark(cell: Cell) -> Mark {
    let verdict = if let Cell::Graded(graded) = cell { Some(graded.judgement.verdict) } else { None };
    Mark { verdict, score: cell.score() }
}

/// Adds to `fresh` what the run left out and `earlier` has. Returns how many results that is.
pub fn keep(plan: &Plan, engine: &Engine, fresh: &mut Results, earlier: Results, narrowing: Narrowing) -> usize {
    let students: HashSet<String> = fresh.students.iter().map(|student| student.id.clone()).collect();
    let problems: HashSet<String> = fresh.problems.iter().map(|problem| problem.id.clone()).collect();
    let is_left_out = |student: &str, problem: &str| {
        (narrowing.students && !students.contains(student)) || !problems.contains(problem)
    };
    // A late hand-in holds only what is new.
    let missing: HashSet<_> = fresh.missing.iter().map(|it| (it.student.clone(), it.problem.clone())).collect();
    let seen: HashSet<_> = fresh
        .unmatched
        .iter()
        .chain(&fresh.ignored)
        .map(|file| file.path.clone())
        .chain(fresh.results.iter().map(|it| it.judgement.submission.clone()))
        .collect();
    let was_not_sent_again = |it: &Graded| {
        let pair = (it.student.clone(), it.judgement.problem.clone());
        narrowing.students && missing.contains(&pair) && !seen.contains(&it.judgement.submission)
    };
    let before = fresh.results.len();
    let is_kept = |it: &Graded| is_left_out(&it.student, &it.judgement.problem) || was_not_sent_again(it);
    fresh.results.extend(earlier.results.into_iter().filter(is_kept));
    fresh.missing.extend(earlier.missing.into_iter().filter(|it| is_left_out(&it.student, &it.problem)));
    for graded in &mut fresh.results[before..] {
        let is_unchanged = |program: &&Program| engine.source_hash(&program.submission) == graded.judgement.source_hash;
        graded.locations = plan.program_of(graded).filter(is_unchanged).map(Program::locations).unwrap_or_default();
    }
    let kept = &fresh.results[before..];
    fresh.sandbox = kept.iter().map(|graded| graded.judgement.sandbox).fold(fresh.sandbox, Ord::min);

    let with_results: HashSet<&str> = kept.iter().map(|graded| graded.student.as_str()).collect();
    let stays = |id: &str| !students.contains(id) && (narrowing.students || with_results.contains(id));
    fresh.students.extend(earlier.students.into_iter().filter(|student| stays(&student.id)));
    let is_theirs = |student: &Option<String>| student.as_deref().is_some_and(stays);
    fresh.unmatched.extend(earlier.unmatched.into_iter().filter(|file| is_theirs(&file.student)));
    fresh.ignored.extend(earlier.ignored.into_iter().filter(|file| is_theirs(&file.student)));
    fresh.warnings.extend(earlier.warnings.into_iter().filter(|warning| is_theirs(&warning.student)));
    let graded: HashSet<(&str, &str)> = kept
        .iter()
        .flat_map(|it| it.attempts.iter().map(|attempt| (it.student.as_str(), attempt.submission.as_str())))
        .collect();
    let is_graded =
        |file: &Unmatched| file.student.as_deref().is_some_and(|student| graded.contains(&(student, &file.path)));
    fresh.unmatched.retain(|file| !is_graded(file));

    let mut columns = earlier.problems;
    for problem in std::mem::take(&mut fresh.problems) {
        match columns.iter_mut().find(|column| column.id == problem.id) {
            Some(column) => {
                if *column != problem && kept.iter().any(|graded| graded.judgement.problem == problem.id) {
                    let message = "has changed since the other students were graded; grade the whole class again";
                    fresh.warnings.push(Warning::general(format!("{} {message}", problem.id)));
                }
                *column = problem;
            }
            None => columns.push(problem),
        }
    }
    fresh.problems = columns;
    let count = fresh.results.len() - before;
    fill_gaps(fresh);
    warn_of_waiting_corrections(plan, fresh);
    fresh.sort();
    count
}

fn warn_of_waiting_corrections(plan: &Plan, results: &mut Results) {
    let graded = results.results.iter().map(|it| (&it.student, &it.judgement.problem, &it.correction));
    for (student, problem, applied) in
        graded.chain(results.missing.iter().map(|it| (&it.student, &it.problem, &it.correction)))
    {
        if plan.correction(student, problem).is_some_and(|wanted| Some(&wanted) != applied.as_ref()) {
            let message = format!("the correction of {student} at {problem} waits for a run that grades that work");
            results.warnings.push(Warning::general(message));
        }
    }
}

/// Gives each pair of a student and a problem its one entry.
fn fill_gaps(results: &mut Results) {
    let mut known: HashMap<_, _> =
        results.missing.drain(..).map(|it| ((it.student.clone(), it.problem.clone()), it)).collect();
    let graded: HashSet<_> = results.results.iter().map(|it| (&it.student, &it.judgement.problem)).collect();
    for student in &results.students {
        for problem in results.problems.iter().filter(|problem| !graded.contains(&(&student.id, &problem.id))) {
            let pair = (student.id.clone(), problem.id.clone());
            let earlier = known.remove(&pair);
            results.missing.push(earlier.unwrap_or(Missing { student: pair.0, problem: pair.1, ..Missing::default() }));
        }
    }
}
