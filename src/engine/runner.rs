//! One thread's means of running programs. It keeps a few cells, so that a program's later runs start cheaply.

use std::ffi::OsString;

use super::program::SCRATCH;
use super::{Content, Engine, Program, explain};
use crate::language::Submission;
use crate::model::{Error, Limits, Result, Size, Time};
use crate::problem::{Problem, Reference};
use crate::sandbox::{Cell, Exit, Facts, Input, Outcome, Request, Stop};
use crate::solvers;
use crate::store::Key;

/// Enough for a generator, a validator, the reference and a submission.
const MOST_CELLS: usize = 4;

pub struct Runner<'a> {
    pub(super) engine: &'a Engine,
    /// The one that was used last is last.
    cells: Vec<(Program, Cell)>,
    references: Vec<(Key, Program)>,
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
        let limits = Limits { time: Time::secs(30), memory: Size::mib(2048), output: Some(Size::mib(1024)) };
        Self { args: Vec::new(), input: Content::default(), limits }
    }
}

#[derive(Debug)]
pub struct Execution {
    pub stdout: Content,
    /// Its start and its end, if it was long.
    pub stderr: String,
    facts: Facts,
    limits: Limits,
}

impl Execution {
    pub(super) fn new(program: &Program, outcome: Outcome, limits: Limits) -> Self {
        let stderr = explain::without_folder(&outcome.stderr, program);
        Self { stdout: outcome.stdout.into(), stderr, facts: outcome.facts, limits }
    }

    /// The exit status, if it exited by itself within its limits.
    pub fn status(&self) -> Option<i32> {
        match self.facts {
            Facts { exit: Exit::Code(status), stop: None, .. } => Some(status),
            _ => None,
        }
    }

    /// What went wrong, unless it exited with status 0.
    pub fn failure(&self) -> Option<String> {
        (!self.facts.succeeded()).then(|| explain::ending(&self.facts, self.limits, &self.stderr))
    }
}

impl<'a> Runner<'a> {
    pub(super) fn new(engine: &'a Engine) -> Self {
        Self { engine, cells: Vec::new(), references: Vec::new() }
    }

    /// Takes a cell in which nothing of an earlier run is left.
    pub(super) fn take_cell(&mut self, program: &Program) -> Result<Cell> {
        match self.cells.iter().position(|(owner, _)| std::sync::Arc::ptr_eq(&owner.0, &program.0)) {
            Some(index) => Ok(self.cells.remove(index).1),
            None => self.engine.sandbox.cell_with_files(&program.policy(SCRATCH), &[]),
        }
    }

    pub(super) fn put_back(&mut self, program: &Program, cell: Cell) {
        if cell.is_fresh() {
            self.cells.push((program.clone(), cell));
            self.cells.drain(..self.cells.len().saturating_sub(MOST_CELLS));
        }
    }

    /// One run, with no second try. The caller holds a permit.
    pub(super) fn run(&mut self, program: &Program, request: &Request, input: &Content, cap: Size) -> Result<Outcome> {
        let input = Input::written_by(|file| input.copy_to(file))?;
        let mut cell = self.take_cell(program)?;
        let outcome = cell.run(request, input, cap)?;
        self.put_back(program, cell);
        Ok(outcome)
    }

    /// Runs a program that is not being judged. An error is the machine's; the program's failure is in the result.
    pub fn execute(&mut self, program: &Program, invocation: &Invocation) -> Result<Execution> {
        let Invocation { args, input, limits } = invocation;
        let request = program.request(args, limits.memory, *limits);
        let engine = self.engine;
        let outcome = engine.undisturbed(*limits, || self.run(program, &request, input, limits.output_cap(Size(0))))?;
        Ok(Execution::new(program, outcome, *limits))
    }

    /// The reference's answer to an input. Its limits are generous: whether it keeps the problem's is another question.
    pub fn reference(&mut self, problem: &Problem, input: &Content) -> Result<Content> {
        let source = match &problem.reference {
            Some(Reference::Builtin(name)) => return (solvers::find(name)?.solve)(&input.to_vec()?).map(Content::from),
            Some(Reference::Source(source)) => source,
            None => {
                let error = Error::input(format!("the problem `{}` has no reference solution", problem.id));
                return Err(error.at(&problem.folder).help("put a right program in solutions/accepted/"));
            }
        };
        let key = Key::of([problem.folder.as_os_str().as_encoded_bytes(), source.as_os_str().as_encoded_bytes()]);
        let program = match self.references.iter().find(|(known, _)| *known == key) {
            Some((_, program)) => program.clone(),
            None => {
                let built = self.engine.build(problem, &Submission::at(source)?);
                built.map_err(|failure| failure.of(source)).inspect(|it| self.references.push((key, it.clone())))?
            }
        };
        let mut invocation =
            Invocation { args: problem.settings.program_args.clone(), input: input.clone(), ..Invocation::default() };
        let allowed = program.allowance(problem).apply(problem.limits);
        invocation.limits.time = Time(allowed.time.0 * 3).max(Time::secs(10));
        invocation.limits.memory = allowed.memory.max(Size::mib(1024));
        let run = self.execute(&program, &invocation)?;
        match run.failure() {
            Some(failure) => Err(Error::input(format!("the reference failed: {failure}")).at(source)),
            None => Ok(run.stdout),
        }
    }
}

/// Whether the machine, not the program, decided how a run ended.
pub(super) fn is_disturbed(outcome: &Outcome) -> bool {
    match outcome.facts.stop {
        Some(Stop::Killed | Stop::Starved) => true,
        Some(Stop::Wall) => outcome.neglected,
        _ => false,
    }
}

pub(super) fn disturbance(outcome: &Outcome, limits: Limits) -> Error {
    let what = match outcome.facts.stop {
        Some(Stop::Wall) => "the judge was suspended during the run".into(),
        _ => explain::ending(&outcome.facts, limits, ""),
    };
    Error::machine(format!("{what}, also when it ran alone"))
        .help("run the same command again when the machine is less busy")
}

impl Engine {
    /// Calls `run` with a permit, and again alone if the machine got in its way.
    pub(super) fn undisturbed(&self, limits: Limits, mut run: impl FnMut() -> Result<Outcome>) -> Result<Outcome> {
        let mut admitted = |alone| {
            let _permit = self.gate.enter(limits.memory, alone);
            run().and_then(
                |outcome| if is_disturbed(&outcome) { Err(disturbance(&outcome, limits)) } else { Ok(outcome) },
            )
        };
        admitted(false).or_else(|_| admitted(true))
    }
}
