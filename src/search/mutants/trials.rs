//! Runs mutants on cases, and stops one that loops long before the problem's own limit would.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::family::{Built, Family};
use crate::engine::{Case, Program, Runner};
use crate::model::{CaseResult, Error, Result, Time, Verdict};
use crate::problem::Problem;

/// A mutant may take so many times as long as the original, and so much more.
const SLOWDOWN: u32 = 3;
const SLACK: Duration = Duration::from_millis(50);
/// What a mutant gets for a unit test, at the least. A framework's own start is not counted.
pub const TIME_FOR_TESTS: Duration = Duration::from_millis(300);

/// Judges programs on one problem under time limits of its own choosing.
pub struct Referee<'a> {
    pub problem: &'a Problem,
    /// The same, but that no language's allowance lengthens a limit.
    strict: Problem,
}

/// A case, with what is known of how some programs and their mutants do on it.
pub struct Touchstone {
    pub case: Case,
    /// For each original, its time here. `None` if it fails.
    times: Vec<OnceLock<Result<Option<Duration>>>>,
    kills: AtomicUsize,
}

/// How a mutant did on a case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Passed,
    /// It gave a wrong answer, or crashed.
    Killed,
    /// It took several times as long as the original.
    Stopped,
    /// The compiler refused the mutant, or the call that the case makes.
    Unbuilt,
    /// The original fails the case too.
    Void,
}

/// The time after which a mutant counts as looping, where the original takes `time`.
pub fn patience(time: Duration) -> Duration {
    time * SLOWDOWN + SLACK
}

pub fn cpu_time(result: &CaseResult) -> Duration {
    Duration::from_secs_f64(result.cpu_ms / 1e3)
}

/// A shared build of Python compiles its mutant only as it runs.
fn is_no_python(result: &CaseResult) -> bool {
    let errors = ["SyntaxError", "IndentationError", "TabError"];
    errors.iter().any(|name| result.message.starts_with(name))
}

impl Fate {
    pub fn is_caught(self) -> bool {
        matches!(self, Self::Killed | Self::Stopped)
    }
}

impl<'a> Referee<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut strict = problem.clone();
        strict.allowances = false;
        Self { problem, strict }
    }

    /// The problem with at most `time` for each case, for judging the mutants of `original`.
    pub fn hurried(&self, original: &Program, time: Duration) -> Problem {
        let mut hurried = self.strict.clone();
        for case in &mut hurried.cases {
            let limits = &mut case.settings.limits;
            *limits = original.allowance(self.problem).apply(*limits);
            limits.time = limits.time.min(Time(time));
        }
        hurried
    }

    /// Runs it for at most `time`, and never beyond the case's own limit.
    pub fn run(
        &self,
        runner: &mut Runner,
        program: &Program,
        case: &Case,
        time: Duration,
    ) -> Result<CaseResult> {
        let mut case = case.clone();
        let limits = &mut case.settings.limits;
        *limits = program.allowance(self.problem).apply(*limits);
        limits.time = limits.time.min(Time(time));
        let result = runner.trial(&self.strict, program, &case).result;
        match result.verdict {
            Some(Verdict::JudgeError) | None => Err(Error::machine(result.message)),
            Some(_) => Ok(result),
        }
    }

    pub fn run_mutant(
        &self,
        runner: &mut Runner,
        mutant: &Built,
        case: &Case,
        time: Duration,
    ) -> Result<Fate> {
        let is_slow = |result: &CaseResult| result.verdict == Some(Verdict::TimeLimit);
        let mut result = self.run(runner, &mutant.program, case, time)?;
        // The switches themselves, or a busy machine, may be what is slow.
        if let Some((shared, _)) = mutant.shared.as_ref().filter(|_| is_slow(&result)) {
            let unedited = cpu_time(&self.run(runner, &shared.unswitched, case, time)?);
            if unedited > time / 2 {
                result = self.run(runner, &mutant.program, case, patience(unedited))?;
            }
        }
        Ok(match result.verdict {
            Some(Verdict::Accepted) => Fate::Passed,
            Some(Verdict::CompileError) => Fate::Unbuilt,
            Some(Verdict::RuntimeError) if is_no_python(&result) => Fate::Unbuilt,
            Some(Verdict::TimeLimit) => Fate::Stopped,
            _ => Fate::Killed,
        })
    }
}

/// Right programs with their mutants.
pub struct Population<'a> {
    pub referee: Referee<'a>,
    pub families: Vec<Family<'a>>,
}

/// One mutant of a population.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub family: usize,
    pub mutant: usize,
}

impl Population<'_> {
    pub fn touchstone(&self, case: Case) -> Touchstone {
        Touchstone {
            case,
            times: self.families.iter().map(|_| OnceLock::new()).collect(),
            kills: 0.into(),
        }
    }

    /// The time that an original takes. `None` if it fails.
    pub fn baseline(
        &self,
        runner: &mut Runner,
        family: usize,
        on: &Touchstone,
    ) -> Result<Option<Duration>> {
        let measure = || {
            let original = &self.families[family].original;
            let result = self
                .referee
                .run(runner, original, &on.case, Duration::MAX)?;
            Ok((!result.failed()).then(|| cpu_time(&result)))
        };
        on.times[family].get_or_init(measure).clone()
    }

    pub fn fate(&self, runner: &mut Runner, member: Member, on: &Touchstone) -> Result<Fate> {
        let fate = self.fate_within(runner, member, on, patience)?;
        on.kills.fetch_add(usize::from(fate.is_caught()), Relaxed);
        Ok(fate)
    }

    /// Whether a mutant fails beyond doubt, as one must for which a case is proposed. One that is
    /// stopped may be right and only slower, so it is given several times as long again.
    pub fn surely_fails(
        &self,
        runner: &mut Runner,
        member: Member,
        on: &Touchstone,
    ) -> Result<bool> {
        let fate = self.fate_within(runner, member, on, |time| patience(patience(time)))?;
        Ok(fate.is_caught())
    }

    /// `limit` turns the original's time into the mutant's.
    fn fate_within(
        &self,
        runner: &mut Runner,
        member: Member,
        on: &Touchstone,
        limit: fn(Duration) -> Duration,
    ) -> Result<Fate> {
        let Some(mutant) = self.families[member.family].truest_build(member.mutant)? else {
            return Ok(Fate::Unbuilt);
        };
        let Some(time) = self.baseline(runner, member.family, on)? else {
            return Ok(Fate::Void);
        };
        self.referee
            .run_mutant(runner, &mutant, &on.case, limit(time))
    }
}

impl Touchstone {
    /// The time of an original, if it has been run here and has passed.
    pub fn time_of(&self, family: usize) -> Option<Duration> {
        self.times[family].get().and_then(|it| *it.as_ref().ok()?)
    }

    /// The time that a kill has cost here. The lowest is the case to run first.
    pub fn price(&self, family: usize) -> Duration {
        let guess = || Duration::from_micros(10_000 + self.case.stdin.size().0 * 10);
        (self.time_of(family).unwrap_or_else(guess) + Duration::from_millis(2))
            / (1 + self.kills.load(Relaxed) as u32)
    }

    /// The originals that have been seen to fail here.
    pub fn failed_by(&self) -> impl Iterator<Item = usize> {
        (0..self.times.len()).filter(|&family| matches!(self.times[family].get(), Some(Ok(None))))
    }
}
