//! Gives each wrong program a small input that it fails on, for its student to see.

use std::time::Duration;

use super::results::{Counterexample, Results, Warning};
use super::search_key;
use crate::engine::{Engine, Event};
use crate::language::Submission;
use crate::model::{Judgement, Result, Verdict};
use crate::problem::Problem;
use crate::search::fresh_counterexample;

/// For one program's search, and again for the shrinking.
const TIME: Duration = Duration::from_secs(5);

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
        let key = search_key::of("counterexample 2", graded, problem_key)?;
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
