//! Gives each wrong program a small input that it fails on, for its student to see.

use std::time::Duration;

use serde::Serialize;

use super::results::{Counterexample, Results, Warning};
use crate::engine::{Engine, Event};
use crate::language::Submission;
use crate::model::{AppliedLimits, Judgement, Result, Verdict};
use crate::problem::Problem;
use crate::search::fresh_counterexample;
use crate::store::{Key, hash_file};

/// For one program's search, and again for the shrinking.
const TIME: Duration = Duration::from_secs(5);

/// All that a search depends on.
#[derive(Serialize)]
struct Search<'a> {
    /// Grows when a counterexample comes to tell more.
    form: u32,
    problem: Key,
    /// The name and the hash of each source and data file.
    files: Vec<(&'a String, blake3::Hash)>,
    language: &'a Option<String>,
    toolchain: &'a Option<String>,
    limits: &'a Option<AppliedLimits>,
}

/// `submissions` are those of `results.results`, in their order.
pub fn attach(
    engine: &Engine,
    problem: &Problem,
    submissions: &[&Submission],
    results: &mut Results,
    on_event: &mut dyn FnMut(Event),
) -> Result<()> {
    let is_wrong = |judgement: &Judgement| {
        let ran_and_failed = ![
            Verdict::Accepted,
            Verdict::CompileError,
            Verdict::JudgeError,
        ]
        .contains(&judgement.verdict);
        judgement.problem == problem.id && ran_and_failed
    };
    let wrong: Vec<_> = results
        .results
        .iter_mut()
        .zip(submissions)
        .filter(|(it, _)| is_wrong(&it.judgement))
        .collect();
    if wrong.is_empty() {
        return Ok(());
    } else if problem.spec.is_none() && problem.generator.is_none() {
        let why = format!(
            "{} has no input.spec or generator, so its students get no counterexamples",
            problem.id
        );
        results.warnings.push(Warning::general(why));
        return Ok(());
    }
    let problem_key = problem.verdict_key()?;
    on_event(Event::Planned { cases: wrong.len() });
    for (job, (graded, submission)) in wrong.into_iter().enumerate() {
        let Judgement {
            language,
            toolchain,
            limits,
            ..
        } = &graded.judgement;
        let hashes = graded
            .locations
            .iter()
            .map(|path| hash_file(path))
            .collect::<Result<Vec<_>>>()?;
        let files = graded.files.iter().zip(hashes).collect();
        let key = Key::for_input(&Search {
            form: 2,
            problem: problem_key,
            files,
            language,
            toolchain,
            limits,
        });
        match engine.remembered(key, || search(engine, problem, submission)) {
            Ok(found) => graded.counterexample = found,
            Err(error) => {
                let why = format!("no counterexample for {}: {error}", problem.id);
                results.warnings.push(Warning::about(&graded.student, why));
            }
        }
        on_event(Event::CasesDone { job, cases: 1 });
    }
    Ok(())
}

fn search(
    engine: &Engine,
    problem: &Problem,
    submission: &Submission,
) -> Result<Option<Counterexample>> {
    const LONGEST_OUTPUT: usize = 4096;
    let text = |bytes: &[u8]| {
        String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_OUTPUT)]).into_owned()
    };
    Ok(
        fresh_counterexample(engine, problem, submission, TIME)?.map(|found| Counterexample {
            verdict: found.verdict(),
            input: text(&found.input),
            expected: text(&found.expected),
            actual: text(&found.actual),
            message: found.result.message.clone(),
            difference: found
                .result
                .evidence
                .as_ref()
                .and_then(|it| it.difference.clone()),
            stderr: found
                .result
                .evidence
                .map(|it| it.stderr.text)
                .unwrap_or_default(),
        }),
    )
}
