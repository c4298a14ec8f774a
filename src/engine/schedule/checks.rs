//! What checking builds show of one part's cases. Nothing is built or run before it is asked for.

use std::collections::HashMap;

use super::part::{Part, Steps};
use crate::engine::build::{BuildInfo, CheckingBuilds};
use crate::engine::checking_run::CheckingRun;
use crate::engine::load_case::load_case;
use crate::engine::program::Program;
use crate::engine::runner::Runner;
use crate::language::checking::{CheckReport, Variant};
use crate::model::Result;
use crate::problem::{CaseKind, Extent};

/// The checking runs of one part.
pub struct Checks<'a> {
    steps: &'a Steps<'a>,
    builds: &'a CheckingBuilds,
    part: &'a Part<'a>,
    variant: Variant,
    runner: Runner<'a>,
    programs: Vec<(Extent, Result<Program>)>,
    /// By the cases' indices.
    reports: HashMap<usize, CheckReport>,
}

impl<'a> Checks<'a> {
    pub fn new(steps: &'a Steps<'a>, builds: &'a CheckingBuilds, part: &'a Part<'a>) -> Self {
        Self {
            steps,
            builds,
            part,
            variant: Variant::Unoptimised,
            runner: Runner::new(steps.host, steps.builder),
            programs: Vec::new(),
            reports: HashMap::new(),
        }
    }

    /// The same runs, of builds whose local variables start with a bad value.
    pub fn poisoned(&self) -> Self {
        Self {
            variant: Variant::Poisoned,
            ..Self::new(self.steps, self.builds, self.part)
        }
    }

    /// `has_small_stack` is for a run that only looks for the line of a crash.
    pub fn report(&mut self, index: usize, has_small_stack: bool) -> Result<&CheckReport> {
        // A student reads what a sample shows, so its harness must hold no secret case.
        let is_open = self.part.job.problem.cases[index].is_sample;
        let program = self.program(match self.part.kind {
            CaseKind::Call | CaseKind::Test if is_open => Extent::Samples,
            _ => self.part.extent,
        })?;
        if !self.reports.contains_key(&index) {
            let report = self.run(&program, index, has_small_stack)?;
            self.reports.insert(index, report);
        }
        Ok(&self.reports[&index])
    }

    fn keeps_reports(&self) -> bool {
        self.steps.mode.reuse_results && self.part.job.submission.allow_read.is_empty()
    }

    fn program(&mut self, extent: Extent) -> Result<Program> {
        if let Some((_, program)) = self.programs.iter().find(|(it, _)| *it == extent) {
            return program.clone();
        }
        let (Steps { host, builder, .. }, job) = (self.steps, self.part.job);
        let harness = job.problem.harness(self.part.kind, extent);
        let program = builder
            .recipe(
                job.problem,
                &job.submission,
                harness,
                &mut BuildInfo::default(),
            )
            .map_err(|failure| failure.of(&job.submission.root))
            .and_then(|plain| self.builds.build(host, builder, &plain, self.variant));
        if let Some(program) = program.as_ref().ok().filter(|_| self.keeps_reports()) {
            let cases = self.part.cases.iter().copied();
            let cache = &self.steps.cache;
            self.reports
                .extend(cache.find(job.problem, program.key(), program.language(), cases));
        }
        self.programs.push((extent, program.clone()));
        program
    }

    fn run(
        &mut self,
        program: &Program,
        index: usize,
        has_small_stack: bool,
    ) -> Result<CheckReport> {
        let (problem, cache) = (self.part.job.problem, &self.steps.cache);
        let saved = &problem.cases[index];
        if program.why_unbuilt(&saved.name).is_some() {
            return Ok(CheckReport {
                is_cut_short: true,
                ..CheckReport::default()
            });
        }
        let case = &load_case(self.steps.host.store.temp(), problem, saved)?;
        let key = self.keeps_reports().then(|| cache.case_key(problem, case));
        let run = CheckingRun {
            problem,
            program,
            saved,
            case,
            has_small_stack,
        };
        let report = run.run(&mut self.runner)?;
        if let Some(key) = key.flatten() {
            cache.keep(problem, program, case, key, &report);
        }
        Ok(report)
    }
}
