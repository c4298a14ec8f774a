//! Runs built programs in the sandbox, and repeats a run that the machine got in the way of.

use std::ffi::OsString;
use std::path::PathBuf;

use super::content::Content;
use super::ending::{self, Disturbance};
use super::host::Host;
use super::program::{Program, SCRATCH};
use crate::model::{Limits, PathContext, Result, Size, Time};
use crate::sandbox::{Cell, Exit, Facts, Input, Purpose, RunOutput};

/// Enough for a generator, a validator, the reference and a submission.
const MOST_CELLS: usize = 4;
/// How often a run is started, where each start was cut short by something other than the program.
const MOST_STARTS: usize = 5;

/// One thread's means of running programs. It keeps a few cells, so that a program's later runs
/// start cheaply.
pub struct Executor<'a> {
    pub host: &'a Host,
    /// The one that was used last is last.
    cells: Vec<(Program, Cell)>,
}

/// A run of a problem's own program, such as a validator or a generator.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub args: Vec<OsString>,
    pub input: Content,
    /// No allowance is added.
    pub limits: Limits,
}

impl Default for Invocation {
    fn default() -> Self {
        let limits = Limits {
            time: Time::secs(30),
            memory: Size::mib(2048),
            output: Some(Size::mib(1024)),
        };
        Self {
            args: Vec::new(),
            input: Content::default(),
            limits,
        }
    }
}

/// The result of an `Invocation`.
#[derive(Debug)]
pub struct Execution {
    pub stdout: Content,
    /// Its start and its end, if it was long.
    pub stderr: String,
    facts: Facts,
    limits: Limits,
}

impl Execution {
    pub(super) fn new(program: &Program, output: RunOutput, limits: Limits) -> Self {
        let stderr = without_folder(&output.stderr, program);
        Self {
            stdout: output.stdout.into(),
            stderr,
            facts: output.facts,
            limits,
        }
    }

    /// The exit status, if it exited by itself within its limits.
    pub fn status(&self) -> Option<i32> {
        match self.facts {
            Facts {
                exit: Exit::Code(status),
                stop: None,
                ..
            } => Some(status),
            _ => None,
        }
    }

    /// What went wrong, unless it exited with status 0.
    pub fn failure(&self) -> Option<String> {
        (!self.facts.succeeded()).then(|| ending::describe(&self.facts, self.limits, &self.stderr))
    }
}

impl<'a> Executor<'a> {
    pub fn new(host: &'a Host) -> Self {
        Self {
            host,
            cells: Vec::new(),
        }
    }

    /// Takes a cell that holds copies of `files`, and in which nothing of an earlier run is left.
    pub fn take_cell(&mut self, program: &Program, files: &[(PathBuf, Content)]) -> Result<Cell> {
        const PAGE: u64 = 64 << 10;
        let kept = self
            .cells
            .iter()
            .position(|(owner, _)| owner.is_same_as(program));
        if let Some(index) = kept.filter(|_| files.is_empty()) {
            return Ok(self.cells.remove(index).1);
        }
        // The copies take none of the run's own room.
        let given: u64 = files
            .iter()
            .map(|(_, it)| it.size().0.next_multiple_of(PAGE))
            .sum();
        let policy = program.policy(Size(SCRATCH.0 + given));
        let mut cell = self.host.sandbox.cell_for(Purpose::Program, &policy)?;
        for (name, content) in files {
            cell.give_file(name, |file| content.copy_to(file))
                .cannot("give the program a copy of", name)?;
        }
        Ok(cell)
    }

    pub fn put_back(&mut self, program: &Program, cell: Cell) {
        if cell.is_fresh() {
            self.cells.push((program.clone(), cell));
            self.cells
                .drain(..self.cells.len().saturating_sub(MOST_CELLS));
        }
    }

    /// Runs a program that is not being judged. An error is the machine's; the program's failure is
    /// in the result.
    pub fn execute(&mut self, program: &Program, invocation: &Invocation) -> Result<Execution> {
        let Invocation {
            args,
            input,
            limits,
        } = invocation;
        let request = program.request(args, limits.memory, *limits);
        let output = run_undisturbed(self.host, *limits, || {
            let mut cell = self.take_cell(program, &program.files_with(&[], &[]))?;
            let input = Input::written_by(|file| input.copy_to(file))?;
            let output = cell.run(&request, &input, limits.output_cap(Size(0)))?;
            self.put_back(program, cell);
            Ok(output)
        })?;
        Ok(Execution::new(program, output, *limits))
    }
}

/// Calls `run` once there is room for it, and again alone if the machine got in its way.
pub fn run_undisturbed(
    host: &Host,
    limits: Limits,
    mut run: impl FnMut() -> Result<RunOutput>,
) -> Result<RunOutput> {
    let disturbance =
        |output: &RunOutput| Disturbance::of(&output.facts, output.judge_was_suspended);
    let mut attempt = |alone| {
        let _permit = host.gate.enter(limits.memory, alone);
        let output = run_to_the_end(&mut run, disturbance)?;
        disturbance(&output).map_or(Ok(output), |disturbance| Err(disturbance.into_error()))
    };
    attempt(false).or_else(|_| attempt(true))
}

/// Calls `run` again for as long as it was cut short for a reason that has passed.
pub fn run_to_the_end<T>(
    mut run: impl FnMut() -> Result<T>,
    disturbance: impl Fn(&T) -> Option<Disturbance>,
) -> Result<T> {
    for _ in 1..MOST_STARTS {
        let result = run()?;
        if !disturbance(&result).is_some_and(Disturbance::has_passed) {
            return Ok(result);
        }
    }
    run()
}

/// Tracebacks name files by their paths in the cache.
pub fn without_folder(stderr: &str, program: &Program) -> String {
    String::from_utf8_lossy(&program.without_folder(stderr.as_bytes())).into_owned()
}
