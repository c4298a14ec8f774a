//! A stress test: generated inputs are tried until the program fails on one, which is then shrunk.
//!
//! The inputs follow from the seed and are considered in order, and an early small input wins over
//! any other. So the result seldom depends on the machine or on the number of jobs.

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use super::case_index::CaseIndex;
use super::counterexample::{Counterexample, SearchEvent, SearchResult};
use super::inputs::InputTools;
use super::probe::{FailureScope, ProbePool, ProbeResult, Prober};
use super::series::{Series, Source};
use super::shrink::shrink;
use crate::engine::{Content, Engine, Program};
use crate::language::Submission;
use crate::model::{Error, Result};
use crate::problem::{CaseSettings, Problem};

/// So many inputs of the first series are tried before a failure in another one is shrunk.
const EARLY_INPUTS: u64 = 120;
/// The first series has the search to itself for so many inputs, or for a quarter of the time.
const HEAD_START: u64 = 60;
/// Shrinking can end in an input that is not the smallest. One of more words than this is worth
/// starting again from other failures.
const FEW_WORDS: usize = 24;
const RESTARTS: usize = 3;
const INPUTS_PER_RESTART: usize = 60;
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

/// How far a search has come.
struct Position {
    /// The one with the smallest inputs comes first.
    series: Vec<Series>,
    tried: usize,
    /// Why the spec made no input, the last time that it made none.
    generator_error: Option<Error>,
}

impl Position {
    /// Tries the next `count` inputs of a series, as far as `may_go_on` lets it, up to a failure.
    fn advance(
        &mut self,
        at: usize,
        count: usize,
        may_go_on: impl Fn() -> bool,
        pool: &mut ProbePool,
        observe: &dyn Fn(SearchEvent),
    ) -> Result<Option<Counterexample>> {
        let (start, series) = (Instant::now(), &mut self.series[at]);
        let probes = series.rest().take(count).take_while(|_| may_go_on());
        let found = pool.each(probes, |result| {
            series.done += 1;
            observe(SearchEvent::Tried);
            self.tried += usize::from(matches!(
                result,
                Ok(ProbeResult::Passed | ProbeResult::Failed(_))
            ));
            match result {
                Ok(ProbeResult::Passed | ProbeResult::Skipped(None)) => {}
                Ok(ProbeResult::Skipped(Some(error))) => self.generator_error = Some(error),
                Ok(ProbeResult::Failed(found)) => return Break(Ok(*found)),
                Err(error) => return Break(Err(error)),
            }
            Continue(())
        });
        series.spent += start.elapsed();
        found.transpose()
    }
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
            let mut position = Position {
                series: self.series(),
                tried: 0,
                generator_error: None,
            };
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
        let ProbeResult::Failed(found) = prober.try_answered(&mut runner, input, answer)? else {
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
        Prober {
            inputs: self.inputs,
            program: self.program,
            settings: self.settings,
            scope: self.scope,
            avoid: self.avoid,
        }
    }

    fn series(&self) -> Vec<Series> {
        let has_spec = self.inputs.spec.is_some();
        let sources = [
            (Source::Small, has_spec),
            (Source::Generator, self.inputs.generator.is_some()),
            (Source::Medium, has_spec),
            (
                Source::Large,
                has_spec && self.scope != FailureScope::SmallInputs,
            ),
        ];
        let present = sources.into_iter().filter(|(_, is_present)| *is_present);
        present
            .map(|(source, _)| Series::new(source, self.seed))
            .collect()
    }

    /// The first small failing input, or a larger one if no early small one fails.
    fn first_failure(
        &self,
        pool: &mut ProbePool,
        position: &mut Position,
        observe: &dyn Fn(SearchEvent),
    ) -> Result<Option<Counterexample>> {
        // The first input has the problem's own programs built, which is no part of the search.
        if let Some(generator) = self.inputs.generator {
            self.inputs.engine.build_tool(generator)?;
        }
        if let Some(found) = position.advance(0, 1, || true, pool, observe)? {
            return Ok(Some(found));
        }
        position.series[0].spent = Duration::ZERO;

        let deadline = Instant::now() + self.time;
        let has_time = || Instant::now() < deadline;
        while has_time() {
            let series = &position.series;
            let has_head_start = series[0].done < HEAD_START && series[0].spent < self.time / 4;
            let neediest = (0..series.len()).min_by_key(|&at| series[at].used_share());
            let at = neediest.filter(|_| !has_head_start).unwrap_or(0);
            let count = series[at].turn_length() * self.inputs.engine.jobs();
            // Slow inputs must not keep the other series waiting for a whole turn.
            let turn_end = deadline.min(Instant::now() + self.time / 8);
            match position.advance(at, count, || Instant::now() < turn_end, pool, observe)? {
                Some(found) if at == 0 => return Ok(Some(found)),
                Some(found) => {
                    let count = EARLY_INPUTS.saturating_sub(position.series[0].done) as usize;
                    let smaller = position.advance(0, count, has_time, pool, observe)?;
                    return Ok(smaller.or(Some(found)));
                }
                None => {}
            }
        }
        if position.tried > 0 || self.avoid.is_some() {
            return Ok(None);
        }
        Err(position.generator_error.take().unwrap_or_else(|| {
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
    let series = &mut position.series[0];
    let probes = series.rest().take(INPUTS_PER_RESTART);
    pool.each(probes.take_while(|_| Instant::now() < deadline), |result| {
        series.done += 1;
        match result {
            Ok(ProbeResult::Failed(other)) if other.fails_like(known) => Break(*other),
            _ => Continue(()),
        }
    })
}
