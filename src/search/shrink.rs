//! Shrinks a counterexample for as long as the program goes on failing in the same way.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Instant;

use super::counterexample::{Counterexample, SearchEvent, SearchResult};
use super::inputs::InputTools;
use super::probe::{Probe, ProbePool, ProbeResult};
use super::shrink_words;
use crate::model::{Error, Result};
use crate::spec::{Oracle, Stop};

/// Shrinks by the spec if there is one, else by lines and words if a validator can check them.
pub fn shrink_input(inputs: &InputTools, input: &[u8], oracle: &mut dyn Oracle) {
    match &inputs.spec {
        Some(spec) => spec.shrink(input, oracle),
        None if inputs.can_validate() => drop(shrink_words::shrink(input, oracle)),
        None => {}
    }
}

pub fn shrink(
    inputs: &InputTools,
    pool: &mut ProbePool,
    found: Counterexample,
    deadline: Instant,
    observe: &dyn Fn(SearchEvent),
) -> Result<SearchResult> {
    let original = found.input.clone();
    let width = 2 * inputs.engine.jobs();
    let mut oracle = FailureOracle {
        pool,
        smallest: found,
        deadline,
        width,
        observe,
        error: None,
        is_unfinished: false,
    };
    shrink_input(inputs, &original, &mut oracle);
    let FailureOracle {
        smallest,
        error,
        is_unfinished,
        ..
    } = oracle;
    match error {
        Some(error) => Err(error),
        None => Ok(SearchResult {
            tried: 0,
            counterexample: Some(smallest),
            original,
            is_unfinished,
        }),
    }
}

/// Tells a shrinker which candidates still fail, and keeps the smallest of them.
struct FailureOracle<'a> {
    pool: &'a mut ProbePool,
    smallest: Counterexample,
    deadline: Instant,
    width: usize,
    observe: &'a dyn Fn(SearchEvent),
    error: Option<Error>,
    is_unfinished: bool,
}

impl Oracle for FailureOracle<'_> {
    fn width(&self) -> usize {
        self.width
    }

    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Result<Option<usize>, Stop> {
        self.is_unfinished = Instant::now() > self.deadline;
        if self.is_unfinished {
            return Err(Stop);
        }
        let mut passed = 0;
        let found = self
            .pool
            .each(inputs.iter().cloned().map(Probe::Candidate), |result| {
                (self.observe)(SearchEvent::Shrunk {
                    bytes: self.smallest.input.len(),
                });
                match result {
                    Ok(ProbeResult::Failed(found)) if found.fails_like(&self.smallest) => {
                        return Break(Ok(*found));
                    }
                    Err(error) => return Break(Err(error)),
                    Ok(_) => passed += 1,
                }
                Continue(())
            });
        match found {
            None => return Ok(None),
            Some(Ok(found)) => self.smallest = found,
            Some(Err(error)) => self.error = Some(error),
        }
        if self.error.is_some() {
            Err(Stop)
        } else {
            Ok(Some(passed))
        }
    }
}
