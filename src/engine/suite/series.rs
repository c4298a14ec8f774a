//! Runs tests in as few processes as will give each a result of its own.
//!
//! Most submissions need one. A test that ends its process is blamed only when it does so again
//! alone, and the tests after it go on in a new one.

use std::collections::{BTreeMap, BTreeSet};

use super::batch::{Batch, BatchRun};
use super::events::Status;
use super::presence::require_framework;
use crate::engine::program::Program;
use crate::engine::runner::Runner;
use crate::engine::trial::Trial;
use crate::model::{Error, Limits, Result};
use crate::problem::{Problem, SavedCase};

/// The results of some tests.
pub struct TestResults {
    /// In the order of their cases.
    pub trials: Vec<Trial>,
    /// The tests that the framework found and the judge did not.
    pub strays: BTreeSet<String>,
}

struct Series<'a, 'b> {
    runner: &'a mut Runner<'b>,
    problem: &'a Problem,
    program: &'a Program,
    /// Those of the tests that are being run, as they are stated.
    limits: Limits,
    /// By the tests' positions in the harness.
    trials: BTreeMap<usize, Trial>,
    strays: BTreeSet<String>,
    /// The tests that passed in a run that was cut short, which may have skipped some of their
    /// instances.
    unconfirmed: Vec<usize>,
}

/// `widen` gives the limits for a case's own.
pub fn run_tests(
    runner: &mut Runner,
    problem: &Problem,
    program: &Program,
    cases: &[&SavedCase],
    widen: fn(Limits) -> Limits,
) -> Result<TestResults> {
    let position = |case: &&SavedCase| Ok(program.unit(&case.name)?.0);
    let positions: Vec<usize> = cases.iter().map(position).collect::<Result<_>>()?;
    let mut series = Series {
        runner,
        problem,
        program,
        limits: problem.limits,
        trials: BTreeMap::new(),
        strays: BTreeSet::new(),
        unconfirmed: Vec::new(),
    };
    let mut by_limits: Vec<(Limits, Vec<usize>)> = Vec::new();
    for (case, &test) in cases.iter().zip(&positions) {
        if let Some(reason) = program.why_unbuilt(&case.name) {
            series
                .trials
                .insert(test, Trial::of_unbuilt(&reason, String::new()));
        } else if let Some((_, alike)) = by_limits
            .iter_mut()
            .find(|(limits, _)| *limits == case.settings.limits)
        {
            alike.push(test);
        } else {
            by_limits.push((case.settings.limits, vec![test]));
        }
    }
    for (limits, mut tests) in by_limits {
        series.limits = widen(limits);
        while !tests.is_empty() {
            series.run(tests)?;
            tests = std::mem::take(&mut series.unconfirmed);
        }
    }
    let trial = |test| {
        series
            .trials
            .remove(test)
            .ok_or_else(|| Error::machine("a test was left without a result"))
    };
    let trials = positions.iter().map(trial).collect::<Result<_>>()?;
    Ok(TestResults {
        trials,
        strays: series.strays,
    })
}

impl<'a> Series<'a, '_> {
    /// Gives each test a result or leaves it unconfirmed. At least one gets a result.
    fn run(&mut self, tests: Vec<usize>) -> Result<()> {
        let mut batches = vec![tests];
        while let Some(tests) = batches.pop() {
            if !tests.is_empty() {
                let run = self.measure(&tests, false)?;
                batches.extend(self.settle(&tests, &run)?);
            }
        }
        Ok(())
    }

    fn measure<'t>(&mut self, tests: &'t [usize], alone: bool) -> Result<BatchRun<'t>>
    where
        'a: 't,
    {
        let batch = Batch {
            program: self.program,
            tests,
            stated_memory: self.limits.memory,
            limits: self.program.allowance(self.problem).apply(self.limits),
            alone,
        };
        let run = batch.run(&mut self.runner.executor)?;
        match run.disturbance {
            Some(disturbance) if alone => Err(disturbance.into_error()),
            Some(_) => self.measure(tests, true),
            None => Ok(run),
        }
    }

    /// Takes the results that stand from a run, and returns the batches that must follow it.
    fn settle(&mut self, tests: &[usize], run: &BatchRun) -> Result<Vec<Vec<usize>>> {
        let events = &run.events;
        self.strays.extend(events.strays.iter().cloned());
        let culprit = events
            .running
            .last()
            .map(|(test, _)| *test)
            .filter(|test| tests.contains(test));
        let (ended, mut rest): (Vec<usize>, Vec<usize>) = tests
            .iter()
            .filter(|&&test| Some(test) != culprit)
            .partition(|test| events.ended.contains_key(test));
        if culprit.is_none() && run.is_over_memory() && !ended.is_empty() {
            return Ok(self.split_or_blame(tests, run, |test| test));
        }
        if culprit.is_none() && (ended.is_empty() || run.is_complete()) && !rest.is_empty() {
            self.require_working_machine()?;
        }
        if culprit.is_none() && ended.is_empty() && !run.is_complete() {
            let units = self.program.units();
            return Ok(self.split_or_blame(tests, run, |test| &units[test].file));
        }
        let is_whole = run.is_complete() || (culprit.is_none() && rest.is_empty());
        for test in ended {
            let report = &events.ended[&test];
            if run.is_near_limit(report) {
                self.repeat_alone(test, run.trial_of(report))?;
            } else if is_whole || report.status != Status::Passed {
                self.trials.insert(test, run.trial_of(report));
            } else {
                self.unconfirmed.push(test);
            }
        }
        let mut suspects = Vec::from_iter(culprit);
        if is_whole {
            self.blame(&std::mem::take(&mut rest), run);
        } else if run.is_runaway()
            || (events.ended.is_empty() && events.running.len() == 1)
            || tests.len() == 1
        {
            self.blame(&std::mem::take(&mut suspects), run);
        }
        Ok(vec![rest, suspects])
    }

    fn blame(&mut self, tests: &[usize], run: &BatchRun) {
        self.trials
            .extend(tests.iter().map(|&test| (test, run.trial_of_ending())));
    }

    /// For a failure that is no one test's. It counts for all of them if they have the same `key`.
    fn split_or_blame<K: Ord>(
        &mut self,
        tests: &[usize],
        run: &BatchRun,
        key: impl Fn(usize) -> K,
    ) -> Vec<Vec<usize>> {
        let mut parts: BTreeMap<K, Vec<usize>> = BTreeMap::new();
        tests
            .iter()
            .for_each(|&test| parts.entry(key(test)).or_default().push(test));
        if parts.len() == 1 {
            self.blame(tests, run);
            return Vec::new();
        }
        parts.into_values().collect()
    }

    /// Noise only ever adds time, so the better of the two results counts.
    fn repeat_alone(&mut self, test: usize, mut first: Trial) -> Result<()> {
        let tests = [test];
        let run = self.measure(&tests, true)?;
        let second = run
            .events
            .ended
            .get(&test)
            .filter(|_| run.events.running.is_empty())
            .map(|report| run.trial_of(report));
        first.result.repeated = true;
        let better = second.filter(|second| second.result.cpu_ms < first.result.cpu_ms);
        self.trials.insert(test, better.unwrap_or(first));
        Ok(())
    }

    fn require_working_machine(&mut self) -> Result<()> {
        self.runner.builder.require_self_test(self.program)?;
        match &self.problem.suite {
            Some(suite) if self.program.language().compile.is_empty() => {
                require_framework(self.runner, suite.framework, self.program.language())
            }
            _ => Ok(()),
        }
    }
}
