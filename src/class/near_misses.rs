//! Finds, for each wrong program of a class, the one edit that would make it right.

use serde::Serialize;

use super::results::{Graded, Results, Warning};
use crate::engine::{Engine, Event};
use crate::language::Submission;
use crate::model::{AppliedLimits, Result};
use crate::problem::Problem;
use crate::search::near_miss;
use crate::store::{Key, hash_file};

/// All that a search depends on.
#[derive(Serialize)]
struct NearMissSearch<'a> {
    /// Grows when the search comes to find more.
    near_miss_form: u32,
    problem: Key,
    /// The name and the hash of each source and data file.
    files: Vec<(&'a String, blake3::Hash)>,
    language: &'a Option<String>,
    toolchain: &'a Option<String>,
    limits: &'a Option<AppliedLimits>,
}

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
        match engine.remembered(key_of(graded, problem_key)?, search) {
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

fn key_of(graded: &Graded, problem: Key) -> Result<Key> {
    let hashes = graded.locations.iter().map(|path| hash_file(path));
    let hashes = hashes.collect::<Result<Vec<_>>>()?;
    Ok(Key::for_input(&NearMissSearch {
        near_miss_form: 1,
        problem,
        files: graded.files.iter().zip(hashes).collect(),
        language: &graded.judgement.language,
        toolchain: &graded.judgement.toolchain,
        limits: &graded.judgement.limits,
    }))
}
