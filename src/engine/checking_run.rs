//! Runs a checking build on one case. Such a run decides no verdict.

use std::time::Duration;

use super::case::Case;
use super::ending::{self, Disturbance};
use super::executor::run_to_the_end;
use super::program::Program;
use super::protocol::{self, Attempt, Batch, Folder, Protocol};
use super::runner::Runner;
use super::suite;
use crate::language::checking::CheckReport;
use crate::model::{Clip, Error, Limits, Result, Size, Time};
use crate::problem::{CaseKind, Problem, SavedCase};
use crate::sandbox::Facts;

/// A checking build is not optimised, and looks at every access.
const SLOWDOWN: u32 = 10;
const START: Duration = Duration::from_secs(5);
/// It keeps room around each block and variable, and holds back what is freed.
const GROWTH: u64 = 4;
const LARGEST_STACK: Size = Size::mib(1024);
const OWN_MEMORY: Size = Size::mib(512);
/// A recursion that has filled the plain build's stack fills this one much sooner.
const SMALL_STACK: Size = Size::mib(16);

/// One run of a checking build.
#[derive(Clone, Copy)]
pub struct CheckingRun<'a> {
    pub problem: &'a Problem,
    pub program: &'a Program,
    pub saved: &'a SavedCase,
    pub case: &'a Case,
    /// As after the plain build has run out of stack.
    pub has_small_stack: bool,
}

impl CheckingRun<'_> {
    /// An error means that the checks did not run.
    pub fn run(self, runner: &mut Runner) -> Result<CheckReport> {
        let stated = self.case.settings.limits;
        let grown = Size(stated.memory.0.saturating_mul(GROWTH));
        let limits = Limits {
            time: Time(stated.time.0 * SLOWDOWN + START),
            memory: Size(grown.0 + OWN_MEMORY.0),
            output: Some(stated.output_cap(self.case.expected.size())),
        };
        let stack = match self.has_small_stack {
            true => SMALL_STACK,
            false => grown.min(LARGEST_STACK),
        };
        let _permit = runner.executor.host.gate.enter(limits.memory, false);
        let (facts, stderr, disturbance) =
            run_to_the_end(|| self.observe(runner, limits, stack), |run| run.2)?;
        if let Some(disturbance) = disturbance {
            return Err(disturbance.into_error());
        }
        let report = CheckReport::read(&stderr, self.program.sources()).ok_or_else(|| {
            let said = Clip::of(stderr.trim().as_bytes(), 300).text;
            let ending = ending::describe(&facts, limits, "");
            Error::machine(format!("the checks did not start ({ending}) {said}"))
                .help("a Makefile must build the program with cc, gcc, g++ or clang")
        })?;
        Ok(CheckReport {
            is_cut_short: facts.stop.is_some(),
            ..report
        })
    }

    fn observe(
        self,
        runner: &mut Runner,
        limits: Limits,
        stack: Size,
    ) -> Result<(Facts, String, Option<Disturbance>)> {
        let Self { program, case, .. } = self;
        let mut request = program.request_for(case, limits)?;
        request.caps.stack = stack.0;
        if self.saved.kind() == CaseKind::Test {
            let test = program.unit(&self.saved.name)?.0;
            let run = suite::run_one(&mut runner.executor, program, test, &request)?;
            let disturbance = Disturbance::of(&run.facts, run.judge_was_suspended);
            return Ok((run.facts, whole(&run.stderr_head, &run.stderr), disturbance));
        }
        // At a terminal, the reports would be mixed into the screen.
        let protocol: Box<dyn Protocol> = match self.problem.interactor {
            Some(_) => protocol::of(self.problem, runner.builder)?,
            None => Box::new(Batch),
        };
        let attempt = Attempt {
            program,
            case,
            folder: Folder {
                given: &program.files_with(&case.files, &[]),
                shows_all: false,
            },
            request,
            limits,
        };
        let seen = protocol.observe(&mut runner.executor, &attempt)?;
        Ok((
            seen.facts,
            whole(&seen.stderr_head, &seen.stderr),
            seen.disturbance,
        ))
    }
}

/// As much of standard error as was kept: its long start, and its end if that is not in it.
fn whole(head: &[u8], both_ends: &str) -> String {
    let head = String::from_utf8_lossy(head);
    match both_ends.rsplit_once("\n[...]\n") {
        _ if head.is_empty() => both_ends.to_owned(),
        Some((_, end)) if !head.ends_with(end) => format!("{head}\n{end}"),
        _ => head.into_owned(),
    }
}
