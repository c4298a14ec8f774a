//! A stress test: generated inputs are tried until the program fails on one, which is then shrunk.
//!
//! The inputs follow from the seed and are considered in order, so the result does not depend on
//! the number of jobs.

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use super::case_index::CaseIndex;
use super::counterexample::{Counterexample, SearchEvent, SearchResult};
use super::inputs::InputTools;
use super::probe::{FailureScope, Probe, ProbePool, ProbeResult, Prober};
use super::shrink::shrink;
use crate::engine::{Content, Engine, Program};
use crate::language::Submission;
use crate::model::{Error, Result};
use crate::problem::{CaseSettings, Problem};
use crate::spec::Scale;

/// How many small inputs are tried after a large one has failed, before that one is shrunk.
const INPUTS_AFTER_LARGE: u64 = 120;
/// Shrinking can end in an input that is not the smallest. One of more words than this is worth
/// starting again from other failures.
const FEW_WORDS: usize = 24;
const RESTARTS: usize = 3;
const INPUTS_PER_RESTART: u64 = 60;
/// A longer input explains nothing to a student.
const LONGEST_FOR_STUDENTS: usize = 2048;

/// The search for an input on which one program fails.
pub struct StressTest<'a> {
    pub inputs: &'a InputTools<'a>,
    pub program: &'a Program,
    pub settings: &'a CaseSettings,
    pub seed: u64,
    /// For the search, and again for the shrinking.
    pub time: Duration,
    pub scope: FailureScope,
    /// Inputs that must not be the counterexample.
    pub avoid: Option<&'a CaseIndex>,
}

/// How far a search has come in its sequence of inputs.
#[derive(Default)]
struct Position {
    next_index: u64,
    tried: usize,
}

/// A small failing input that a student may see, as it equals no secret case. The search and the
/// shrinking each get `time`. `None` if nothing small fails, the program does not build, or the
/// problem cannot generate inputs.
pub fn fresh_counterexample(
    engine: &Engine,
    problem: &Problem,
    submission: &Submission,
    time: Duration,
) -> Result<Option<Counterexample>> {
    let inputs = InputTools::open(engine, problem)?;
    let (true, Ok(program)) = (inputs.can_generate(), engine.build(problem, submission)) else {
        return Ok(None);
    };
    let secrets = CaseIndex::of(engine, problem, |case| !case.is_sample)?;
    let test = StressTest {
        scope: FailureScope::SmallInputs,
        avoid: Some(&secrets),
        ..StressTest::new(&inputs, &program, time)
    };
    let found = test.search(&|_| {})?.counterexample;
    Ok(found.filter(|found| found.input.len() <= LONGEST_FOR_STUDENTS))
}

/// The size of the input at `index`. Of every 16, one is large and most are small.
fn scale_at(index: u64, may_be_large: bool) -> Scale {
    match index % 16 {
        15 if may_be_large && index % 48 == 47 => Scale::Large,
        15 if may_be_large => Scale::Max,
        7 | 11 if index > 8 => Scale::Medium,
        0 | 1 | 4 | 8 | 12 => Scale::Tiny,
        _ => Scale::Small,
    }
}

impl<'a> StressTest<'a> {
    pub fn new(inputs: &'a InputTools<'a>, program: &'a Program, time: Duration) -> Self {
        let settings = &inputs.problem.settings;
        Self {
            inputs,
            program,
            settings,
            seed: 1,
            time,
            scope: FailureScope::All,
            avoid: None,
        }
    }

    pub fn search(&self, observe: &dyn Fn(SearchEvent)) -> Result<SearchResult> {
        if !self.inputs.can_generate() {
            return Err(self.inputs.missing_tool("generator"));
        }
        self.prober().with_pool(|pool| {
            let mut position = Position::default();
            let found = self.first_failure(pool, &mut position, observe)?;
            let shrunk =
                found.map(|found| self.shrink_with_restarts(pool, found, &mut position, observe));
            Ok(SearchResult {
                tried: position.tried,
                ..shrunk.transpose()?.unwrap_or_default()
            })
        })
    }

    /// Shrinks a given input, if the program fails on it. `answer` is that input's own.
    pub fn shrink(
        &self,
        input: Vec<u8>,
        answer: &Content,
        observe: &dyn Fn(SearchEvent),
    ) -> Result<SearchResult> {
        if !self.inputs.can_validate() {
            return Err(self.inputs.missing_tool("validator"));
        }
        let mut runner = self.inputs.engine.runner();
        let check =
            self.inputs
                .validate(&mut runner, &input.clone().into(), self.inputs.usual_args())?;
        if let Some(violation) = check.violation {
            let error = Error::input(format!(
                "the case is not a legal input: {}",
                violation.message
            ));
            return Err(error.help("run `judge verify`"));
        }
        let prober = self.prober();
        let ProbeResult::Failed(found, _) = prober.try_answered(&mut runner, input, answer)? else {
            return Ok(SearchResult {
                tried: 1,
                ..SearchResult::default()
            });
        };
        let shrunk = prober.with_pool(|pool| {
            shrink(
                self.inputs,
                pool,
                *found,
                Instant::now() + self.time,
                observe,
            )
        })?;
        Ok(SearchResult { tried: 1, ..shrunk })
    }

    fn prober(&self) -> Prober<'a> {
        let Self {
            inputs,
            program,
            settings,
            seed,
            scope,
            avoid,
            time: _,
        } = *self;
        Prober {
            inputs,
            program,
            settings,
            seed,
            scope,
            avoid,
        }
    }

    /// The first small failing input, or a large one if no small one follows it soon.
    fn first_failure(
        &self,
        pool: &mut ProbePool,
        position: &mut Position,
        observe: &dyn Fn(SearchEvent),
    ) -> Result<Option<Counterexample>> {
        let deadline = Instant::now() + self.time;
        let mut large_failure = None;
        let mut end_index = u64::MAX;
        let mut generator_error = None;
        // Whether an input is large must not depend on how far ahead the other threads were.
        for may_be_large in [self.scope != FailureScope::SmallInputs, false] {
            let indices = (position.next_index..end_index)
                .take_while(|&index| index == 0 || Instant::now() < deadline);
            let probes = indices.map(|index| Probe::Generate {
                index,
                scale: scale_at(index, may_be_large),
            });
            let found = pool.each(probes, |result| {
                position.next_index += 1;
                observe(SearchEvent::Tried);
                let was_judged =
                    matches!(result, Ok(ProbeResult::Passed | ProbeResult::Failed(..)));
                if was_judged && large_failure.is_none() {
                    position.tried += 1;
                }
                match result {
                    Ok(ProbeResult::Passed | ProbeResult::Skipped(None)) => {}
                    Ok(ProbeResult::Skipped(Some(error))) => generator_error = Some(error),
                    Ok(ProbeResult::Failed(found, scale)) => return Break(Ok((*found, scale))),
                    Err(error) => return Break(Err(error)),
                }
                Continue(())
            });
            match found.transpose()? {
                Some((found, scale)) if scale >= Scale::Large && self.inputs.spec.is_some() => {
                    large_failure = Some(found);
                    end_index = position.next_index + INPUTS_AFTER_LARGE;
                }
                Some((found, _)) => return Ok(Some(found)),
                None => break,
            }
        }
        if position.tried > 0 || self.avoid.is_some() {
            return Ok(large_failure);
        }
        Err(generator_error.unwrap_or_else(|| {
            Error::input("the validator refuses every input that the spec generates")
                .at(&self.inputs.problem.folder)
                .help("tighten input.spec, or name a generator in problem.toml")
        }))
    }

    fn shrink_with_restarts(
        &self,
        pool: &mut ProbePool,
        found: Counterexample,
        position: &mut Position,
        observe: &dyn Fn(SearchEvent),
    ) -> Result<SearchResult> {
        let deadline = Instant::now() + self.time;
        let mut result = shrink(self.inputs, pool, found, deadline, observe)?;
        let may_get_smaller =
            |best: &&Counterexample| (FEW_WORDS + 1..8 * FEW_WORDS).contains(&best.word_count());
        for _ in 0..RESTARTS {
            let Some(best) = result.counterexample.as_ref().filter(may_get_smaller) else {
                break;
            };
            let Some(other) = similar_failure(pool, best, position, deadline) else {
                break;
            };
            let other = shrink(self.inputs, pool, other, deadline, observe)?;
            if other
                .counterexample
                .as_ref()
                .is_some_and(|other| other.word_count() < best.word_count())
            {
                result = other;
            }
        }
        Ok(result)
    }
}

/// Another small input on which the program fails as it does on `known`.
fn similar_failure(
    pool: &mut ProbePool,
    known: &Counterexample,
    position: &mut Position,
    deadline: Instant,
) -> Option<Counterexample> {
    let first = position.next_index;
    let indices = (first..first + INPUTS_PER_RESTART).take_while(|_| Instant::now() < deadline);
    let probes = indices.map(|index| Probe::Generate {
        index,
        scale: scale_at(index, false).min(Scale::Small),
    });
    pool.each(probes, |result| {
        position.next_index += 1;
        match result {
            Ok(ProbeResult::Failed(other, _)) if other.fails_like(known) => Break(*other),
            _ => Continue(()),
        }
    })
}
