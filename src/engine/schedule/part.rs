//! The cases of a job that share a build, and the steps by which they are judged.

use std::collections::{HashMap, VecDeque};

use super::job::{Job, Mode};
use super::results::ResultCache;
use crate::engine::build::{BuildInfo, Builder, Recipe};
use crate::engine::host::Host;
use crate::engine::load_case::load_case;
use crate::engine::program::Program;
use crate::engine::runner::Runner;
use crate::engine::trial::Trial;
use crate::engine::{series, suite};
use crate::language::BuildFailure;
use crate::model::{CaseResult, Deduction, Result};
use crate::problem::{CaseKind, Extent, Problem, SavedCase};

/// Some cases of one kind.
#[derive(Clone)]
pub struct Part<'a> {
    pub job: &'a Job<'a>,
    pub kind: CaseKind,
    /// Which calls or tests its build holds.
    pub extent: Extent,
    /// Indices into the problem's cases.
    pub cases: Vec<usize>,
}

/// What a part still needs, given what the cache has.
pub struct PendingWork {
    pub recipe: Recipe,
    /// For each of the problem's cases.
    pub results: Vec<Option<CaseResult>>,
    pub waiting: VecDeque<usize>,
    pub keeps_results: bool,
}

/// A part that has been judged.
pub struct JudgedPart {
    pub info: BuildInfo,
    pub build: Result<Program, BuildFailure>,
    /// For each of the problem's cases.
    pub results: Vec<Option<CaseResult>>,
    /// The error is why a rule could not be checked.
    pub deductions: Result<Vec<Deduction>>,
}

impl<'a> Part<'a> {
    /// One for each kind among the job's cases, and at least one.
    pub fn all_of(job: &'a Job<'a>) -> Vec<Self> {
        let of_kind = |kind| {
            Self::new(
                job,
                kind,
                job.chosen()
                    .filter(|&case| job.problem.cases[case].kind() == kind)
                    .collect(),
            )
        };
        let mut parts = Vec::from([CaseKind::Program, CaseKind::Call, CaseKind::Test].map(of_kind));
        let first = job.problem.first_kind();
        let is_idle = job.chosen().next().is_none();
        parts.retain(|part| !part.cases.is_empty() || (is_idle && part.kind == first));
        parts
    }

    pub fn new(job: &'a Job<'a>, kind: CaseKind, cases: Vec<usize>) -> Self {
        let has_secret = cases.iter().any(|&case| !job.problem.cases[case].is_sample);
        let extent = if has_secret {
            Extent::AllCases
        } else {
            Extent::Samples
        };
        Self {
            job,
            kind,
            extent,
            cases,
        }
    }
}

impl JudgedPart {
    pub fn built(info: BuildInfo, program: Program, results: Vec<Option<CaseResult>>) -> Self {
        Self {
            info,
            build: Ok(program),
            results,
            deductions: Ok(Vec::new()),
        }
    }

    pub fn unbuilt(part: &Part, info: BuildInfo, failure: BuildFailure) -> Self {
        Self {
            info,
            build: Err(failure),
            results: vec![None; part.job.problem.cases.len()],
            deductions: Ok(Vec::new()),
        }
    }
}

/// What the steps share.
pub struct Steps<'a> {
    pub host: &'a Host,
    pub builder: &'a Builder,
    pub mode: Mode,
    pub cache: ResultCache<'a>,
}

impl<'a> Steps<'a> {
    pub fn new(host: &'a Host, builder: &'a Builder, mode: Mode) -> Self {
        Self {
            host,
            builder,
            mode,
            cache: ResultCache::new(&host.store, builder),
        }
    }

    pub fn pending_work(
        &self,
        part: &Part,
        info: &mut BuildInfo,
    ) -> Result<PendingWork, BuildFailure> {
        let Job {
            problem,
            submission,
            ..
        } = part.job;
        let recipe = self.builder.recipe(
            problem,
            submission,
            problem.harness(part.kind, part.extent),
            info,
        )?;
        if problem.cases.is_empty() {
            problem.require_answers(None)?;
        }
        let keeps_results = self.mode.reuse_results && recipe.is_self_contained();
        let chosen = || part.cases.iter().copied();
        let mut cached = match keeps_results {
            true => self
                .cache
                .find(problem, recipe.key, recipe.language(), chosen()),
            false => HashMap::new(),
        };
        let waiting = chosen().filter(|case| !cached.contains_key(case)).collect();
        let results = (0..problem.cases.len())
            .map(|case| cached.remove(&case))
            .collect();
        Ok(PendingWork {
            recipe,
            results,
            waiting,
            keeps_results,
        })
    }

    /// Builds a part and runs its cases on this thread, outside the queue.
    pub fn judge_at_once(&self, part: &Part) -> JudgedPart {
        let mut info = BuildInfo::default();
        let built = self.pending_work(part, &mut info).and_then(
            |PendingWork {
                 recipe,
                 mut results,
                 waiting,
                 keeps_results,
             }| {
                if !self.builder.is_built(&recipe) {
                    self.builder.accelerators.expect_compilation(&recipe);
                }
                let program = self
                    .builder
                    .build_or_load(recipe, !waiting.is_empty(), &mut info)?;
                let cases = Vec::from(waiting);
                let mut runner = Runner::new(self.host, self.builder);
                for (case, result) in self.run_cases(
                    &mut runner,
                    part.job.problem,
                    &program,
                    &cases,
                    keeps_results,
                ) {
                    results[case] = Some(result);
                }
                Ok((program, results))
            },
        );
        match built {
            Ok((program, results)) => JudgedPart::built(info, program, results),
            Err(failure) => JudgedPart::unbuilt(part, info, failure),
        }
    }

    /// Judges those of the cases that can be run as one series. The others have no result.
    pub fn run_series(
        &self,
        runner: &mut Runner,
        problem: &Problem,
        program: &Program,
        indices: &[usize],
        keeps_results: bool,
    ) -> Vec<(usize, CaseResult)> {
        let load = |&index: &usize| {
            let saved = Some(&problem.cases[index]).filter(|it| it.has_answer())?;
            let case = load_case(self.host.store.temp(), problem, saved).ok();
            let case = case.filter(series::can_take)?;
            let case_key = keeps_results
                .then(|| self.cache.case_key(problem, &case))
                .flatten();
            Some((index, case, case_key))
        };
        let loaded = Vec::from_iter(indices.iter().filter_map(load));
        let cases = Vec::from_iter(loaded.iter().map(|(_, case, _)| case));
        let measured = series::measure(&mut runner.executor, problem, program, &cases);
        let mut results = Vec::new();
        for ((index, case, case_key), measurement) in loaded.iter().zip(measured) {
            if measurement.is_some() {
                let trial = runner.trial_after(problem, program, case, measurement);
                if let Some(case_key) = case_key.filter(|_| trial.is_lasting) {
                    self.cache
                        .keep(problem, program, case, case_key, &trial.result);
                }
                results.push((*index, trial.result));
            }
        }
        results
    }

    /// The cases are of one kind. Each result comes with its case's index.
    pub fn run_cases(
        &self,
        runner: &mut Runner,
        problem: &Problem,
        program: &Program,
        indices: &[usize],
        keeps_results: bool,
    ) -> Vec<(usize, CaseResult)> {
        let cases: Vec<&SavedCase> = indices.iter().map(|&index| &problem.cases[index]).collect();
        let are_tests = cases
            .first()
            .is_some_and(|case| case.kind() == CaseKind::Test);
        let mut of_suite = are_tests.then(|| {
            suite::run_tests(runner, problem, program, &cases, |limits| limits)
                .map(|it| it.trials.into_iter())
        });
        let mut run = |index: usize| {
            let saved = &problem.cases[index];
            if !saved.has_answer() {
                problem.require_answers(Some(&[index]))?;
            }
            let case = load_case(self.host.store.temp(), problem, saved)?;
            let case_key = keeps_results
                .then(|| self.cache.case_key(problem, &case))
                .flatten();
            let trial = match &mut of_suite {
                Some(Ok(trials)) => trials.next().expect("each test has a result"),
                Some(Err(error)) => Trial::of_error(error),
                None => runner.trial(problem, program, &case),
            };
            if let Some(case_key) = case_key.filter(|_| trial.is_lasting) {
                self.cache
                    .keep(problem, program, &case, case_key, &trial.result);
            }
            Ok(trial)
        };
        let results = indices.iter().map(|&index| {
            (
                index,
                run(index)
                    .unwrap_or_else(|error| Trial::of_error(&error))
                    .result,
            )
        });
        results.collect()
    }
}
