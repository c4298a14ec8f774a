//! Finds the programs that pass every case and are wrong all the same, and the fewest new cases
//! that expose them.

use std::time::Duration;

use super::counterexample::{Counterexample, SearchResult};
use super::inputs::InputTools;
use super::pool::in_parallel;
use super::probe::FailureScope;
use super::set_cover::{WeightedSet, smallest_cover};
use super::stress::StressTest;
use crate::engine::{Case, Content, Program};
use crate::model::{Error, Result, Verdict};

/// A long input that catches one more program is not worth a short one's clarity.
const LONGEST_UNSHRUNK: usize = 64 << 10;

/// A program with full marks. Several students may have handed in the same.
pub struct Suspect {
    pub program: Program,
    pub owners: Vec<Owner>,
}

/// A student who handed in a suspect, and the name of their submission.
pub struct Owner {
    pub student: String,
    pub submission: String,
}

/// How each suspect is stress-tested.
#[derive(Clone, Copy)]
pub struct HardenOptions {
    pub seed: u64,
    /// For each suspect.
    pub time: Duration,
    pub scope: FailureScope,
}

/// A new case that some suspects fail.
#[derive(Clone)]
pub struct Proposal {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// The indices of the suspects that fail on it, and how.
    pub exposes: Vec<(usize, Verdict)>,
}

/// What stress-testing all of a problem's suspects found.
pub struct Hardening {
    pub proposals: Vec<Proposal>,
    /// The indices of the suspects that could not be tried to the end, and why.
    pub errors: Vec<(usize, Error)>,
}

/// Stress-tests each suspect, and calls `done` with its index afterwards.
pub fn harden(
    inputs: &InputTools,
    suspects: &[Suspect],
    options: HardenOptions,
    done: &dyn Fn(usize),
) -> Result<Hardening> {
    let HardenOptions { seed, time, scope } = options;
    let mut candidates: Vec<Proposal> = Vec::new();
    let mut errors = Vec::new();
    for (index, suspect) in suspects.iter().enumerate() {
        // Students make the same mistakes, so most wrong programs fall to an input that is known.
        let is_exposed = candidates
            .iter()
            .any(|candidate| candidate.exposed().any(|exposed| exposed == index));
        if !is_exposed {
            let test = StressTest {
                seed,
                scope,
                ..StressTest::new(inputs, &suspect.program, time)
            };
            match test.search(&|_| {}) {
                Ok(result) => {
                    for found in inputs_to_propose(inputs, result)? {
                        candidates.push(try_on_all(inputs, suspects, found, index, scope));
                    }
                }
                Err(error) => errors.push((index, error)),
            }
        }
        done(index);
    }
    let as_set = |candidate: &Proposal| WeightedSet {
        members: candidate.exposed().collect(),
        weight: candidate.input.len(),
    };
    let sets: Vec<WeightedSet> = candidates.iter().map(as_set).collect();
    let proposals = smallest_cover(&sets)
        .into_iter()
        .map(|chosen| candidates[chosen].clone())
        .collect();
    Ok(Hardening { proposals, errors })
}

impl Proposal {
    fn exposed(&self) -> impl Iterator<Item = usize> {
        self.exposes.iter().map(|&(suspect, _)| suspect)
    }
}

/// The shrunk input, and also the input as it was found, which is richer and may catch other
/// mistakes too.
fn inputs_to_propose(inputs: &InputTools, result: SearchResult) -> Result<Vec<Counterexample>> {
    let Some(shrunk) = result.counterexample else {
        return Ok(Vec::new());
    };
    if result.original == shrunk.input || result.original.len() > LONGEST_UNSHRUNK {
        return Ok(vec![shrunk]);
    }
    let answer = inputs.answer(&mut inputs.engine.runner(), &result.original.clone().into())?;
    let unshrunk = Counterexample {
        input: result.original,
        expected: answer.to_vec()?,
        ..shrunk.clone()
    };
    Ok(vec![shrunk, unshrunk])
}

/// Tries all the other suspects on the input that the suspect `finder` fails on.
fn try_on_all(
    inputs: &InputTools,
    suspects: &[Suspect],
    found: Counterexample,
    finder: usize,
    scope: FailureScope,
) -> Proposal {
    let problem = inputs.problem;
    let case = Case::of_pair(
        &problem.settings,
        found.input.clone().into(),
        Content::from(found.expected.clone()),
    );
    let counts_slowness = scope == FailureScope::All || found.verdict() == Verdict::TimeLimit;
    let failures = in_parallel(
        inputs.engine,
        suspects.iter().enumerate(),
        |runner, (index, suspect)| {
            let verdict = if index == finder {
                found.verdict()
            } else {
                runner
                    .trial(problem, &suspect.program, &case)
                    .result
                    .verdict?
            };
            let is_failure = match verdict {
                Verdict::Accepted | Verdict::JudgeError => false,
                Verdict::TimeLimit => counts_slowness,
                _ => true,
            };
            is_failure.then_some((index, verdict))
        },
    );
    Proposal {
        input: found.input,
        answer: found.expected,
        exposes: failures.into_iter().flatten().collect(),
    }
}
