//! The work that a batch has left, and which piece of it a free worker takes.

use std::collections::VecDeque;

use crate::engine::build::AcceleratorOrder;
use crate::engine::build::BuildInfo;
use crate::engine::program::Program;
use crate::model::CaseResult;
use crate::store::Key;

/// A part that has a program and is not yet judged.
pub struct BuiltPart {
    pub part: usize,
    pub info: BuildInfo,
    pub program: Program,
    /// For each of the problem's cases.
    pub results: Vec<Option<CaseResult>>,
    /// The indices of the cases that no worker has taken.
    pub waiting: VecDeque<usize>,
    /// The cases that are first to be tried in a resident runtime, a series at a time.
    pub series: Vec<Vec<usize>>,
    pub running: usize,
    /// Whether one process runs all its cases, as it does unit tests.
    pub is_one_run: bool,
    /// Whether its results go into the cache.
    pub keeps_results: bool,
}

/// A part that has yet to be built, with the keys of the accelerators that it could use.
pub struct UnbuiltPart {
    pub part: usize,
    pub accelerators: Vec<Key>,
}

/// One piece of work.
pub enum Task {
    RunCases {
        part: usize,
        cases: Vec<usize>,
        is_series: bool,
        program: Program,
        keeps_results: bool,
    },
    MakeAccelerator(AcceleratorOrder),
    Build {
        part: usize,
    },
}

/// All that is still to be done, shared by the workers.
#[derive(Default)]
pub struct WorkQueue {
    /// The accelerators that nobody has begun.
    pub orders: VecDeque<AcceleratorOrder>,
    /// The keys of all accelerators that are unfinished.
    pub unmade: Vec<Key>,
    pub unbuilt: VecDeque<UnbuiltPart>,
    /// How many builds and series are in progress. Each may bring more work.
    pub building: usize,
    pub built: Vec<BuiltPart>,
}

impl WorkQueue {
    /// A worker first runs the cases of its `own` part, so that one cell serves a program. It helps
    /// with the cases of another only when nothing is left to build.
    pub fn take(&mut self, own: Option<usize>) -> Option<Task> {
        self.take_case(own)
            .or_else(|| self.orders.pop_front().map(Task::MakeAccelerator))
            .or_else(|| self.take_build())
    }

    fn take_case(&mut self, own: Option<usize>) -> Option<Task> {
        let has_cases = BuiltPart::has_cases;
        let of_own = self
            .built
            .iter()
            .position(|built| Some(built.part) == own && has_cases(built));
        let of_other = || {
            self.built
                .iter()
                .position(has_cases)
                .filter(|_| self.unbuilt.is_empty())
        };
        let place = of_own.or_else(of_other)?;
        let built = &mut self.built[place];
        let count = if built.is_one_run {
            built.waiting.len()
        } else {
            1
        };
        let series = built.series.pop();
        let is_series = series.is_some();
        let cases = series.unwrap_or_else(|| built.waiting.drain(..count).collect());
        self.building += usize::from(is_series);
        built.running += 1;
        Some(Task::RunCases {
            part: built.part,
            cases,
            is_series,
            program: built.program.clone(),
            keeps_results: built.keeps_results,
        })
    }

    /// A part whose accelerator is being made lets the others go first, but keeps no worker idle.
    fn take_build(&mut self) -> Option<Task> {
        let is_ready = |unbuilt: &UnbuiltPart| {
            !unbuilt
                .accelerators
                .iter()
                .any(|key| self.unmade.contains(key))
        };
        let place = self.unbuilt.iter().position(is_ready).unwrap_or(0);
        let UnbuiltPart { part, .. } = self.unbuilt.remove(place)?;
        self.building += 1;
        Some(Task::Build { part })
    }
}

impl BuiltPart {
    /// Drops the cases after the first that failed. Returns how many of them were waiting.
    pub fn drop_cases_after_failure(&mut self) -> usize {
        let is_failure =
            |result: &Option<CaseResult>| result.as_ref().is_some_and(CaseResult::failed);
        let Some(first) = self.results.iter().position(is_failure) else {
            return 0;
        };
        let before = self.waiting.len();
        self.waiting.retain(|&case| case < first);
        // Whatever another worker ran meanwhile is left out, so that results do not depend on their
        // number.
        self.results[first + 1..].fill(None);
        before - self.waiting.len()
    }

    pub fn is_finished(&self) -> bool {
        !self.has_cases() && self.running == 0
    }

    fn has_cases(&self) -> bool {
        !self.waiting.is_empty() || !self.series.is_empty()
    }
}
