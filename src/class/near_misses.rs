//! Finds, for each wrong program of a class, the one edit that would make it right.

use super::results::{Results, Warning};
use super::search_key;
use crate::engine::{Engine, Event};
use crate::language::Submission;
use crate::model::Result;
use crate::problem::Problem;
use crate::search::near_miss;

/// `submissions` are those of `results.results`, in their order. No score changes.
pub fn attach(
    engine: &Engine,
    problem: &Problem,
    submissions: &[&Submission],
    results: &mut Results,
    on_event: &mut dyn FnMut(Event),
) -> Result<()> {
    let mut wrong = Vec::from_iter(results.results.iter_mut().zip(submissions));
    wrong.retain(|(graded, _)| {
        graded.judgement.problem == problem.id && graded.judgement.may_be_near_miss()
    });
    if wrong.is_empty() {
        return Ok(());
    }
    let problem_key = problem.verdict_key()?;
    on_event(Event::Planned { cases: wrong.len() });
    for (job, (graded, submission)) in wrong.into_iter().enumerate() {
        let search = || near_miss(engine, problem, submission, &graded.judgement);
        match engine.remembered(search_key::of("near miss 1", graded, problem_key)?, search) {
            Ok(found) => graded.judgement.near_miss = found,
            Err(error) => {
                let why = format!(
                    "the search for a near miss at {} failed: {error}",
                    problem.id
                );
                results.warnings.push(Warning::about(&graded.student, why));
            }
        }
        on_event(Event::CasesDone { job, cases: 1 });
    }
    Ok(())
}
