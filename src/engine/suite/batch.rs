//! One process that runs some of a suite's tests.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::events::{Events, Status, TestReport};
use crate::engine::content::Content;
use crate::engine::ending::{self, Disturbance};
use crate::engine::executor::{Executor, run_to_the_end, without_folder};
use crate::engine::explain::{both_ends, place_by_trace};
use crate::engine::measure::NEAR;
use crate::engine::program::Program;
use crate::engine::trial::{Trial, milliseconds};
use crate::language::runtime::crash;
use crate::model::{CaseResult, Clip, Ending, Evidence, Hint, Limits, Result, Size, Verdict};
use crate::sandbox::{
    Exit, Facts, Input, Lap, Laps, Request, RunOutput, SignalKind, Stop, signal_kind,
};

/// What a framework may take to start, beside a test's own time.
const STARTUP: Duration = Duration::from_secs(4);
const FRAMEWORK_MEMORY: Size = Size::mib(64);
const MOST_EVENTS: Size = Size::mib(64);
const LONGEST_SUMMARY: usize = 300;

/// The tests for one process, by their positions in the harness.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub program: &'a Program,
    pub tests: &'a [usize],
    /// The memory limit before the language's allowance.
    pub stated_memory: Size,
    /// For each test, with that allowance.
    pub limits: Limits,
    /// Nothing else may run meanwhile.
    pub alone: bool,
}

/// What was seen of a batch.
pub struct BatchRun<'a> {
    batch: Batch<'a>,
    pub events: Events,
    pub facts: Facts,
    pub disturbance: Option<Disturbance>,
    laps: Vec<Lap>,
    stderr: String,
}

impl<'a> Batch<'a> {
    pub fn run(self, executor: &mut Executor) -> Result<BatchRun<'a>> {
        let _permit = executor.host.gate.enter(self.memory(), self.alone);
        run_to_the_end(|| self.run_once(executor), |run| run.disturbance)
    }

    fn memory(self) -> Size {
        Size(self.limits.memory.0 + FRAMEWORK_MEMORY.0)
    }

    fn run_once(self, executor: &mut Executor) -> Result<BatchRun<'a>> {
        let Self {
            program, limits, ..
        } = self;
        let mut events = Events::new();
        let plan = plan(program, self.tests, &events.secret);
        let input = Input::written_by(|file| file.write_all(plan.as_bytes()))?;
        let mut request = program.request(&[], self.stated_memory, limits);
        let cpu = limits.time.0.mul_f64(*NEAR.end());
        let wall = request.caps.wall;
        (request.caps.cpu, request.caps.wall) = (cpu + STARTUP, wall + 2 * STARTUP);
        request.caps.memory = self.memory().0;
        // A test may have any number of instances, but the whole must end.
        let last_lap = Instant::now() + request.caps.wall * (2 * self.tests.len() as u32 + 8);
        let begins_lap = &mut |piece: &[u8]| events.read(piece) && Instant::now() < last_lap;
        let mut cell = executor.take_cell(program, &program.files_with(&[], &[]))?;
        let (output, laps) = cell.run_in_laps(
            &request,
            &input,
            MOST_EVENTS,
            Some(Laps {
                cpu,
                wall,
                begins_lap,
            }),
        )?;
        executor.put_back(program, cell);
        Ok(BatchRun {
            batch: self,
            events,
            facts: output.facts,
            disturbance: Disturbance::of(&output.facts, output.judge_was_suspended),
            laps,
            stderr: without_folder(&output.stderr, program),
        })
    }
}

/// The runner is also told of the other tests in these files, so that it can tell a stray one.
fn plan(program: &Program, tests: &[usize], secret: &str) -> String {
    let units = program.units();
    let files: BTreeSet<&String> = tests.iter().map(|&test| &units[test].file).collect();
    let known = units
        .iter()
        .enumerate()
        .filter(|(_, unit)| files.contains(&unit.file));
    let rows = known.map(|(position, unit)| {
        let is_wanted = u8::from(tests.contains(&position));
        format!(
            "{position}\t{is_wanted}\t{}\t{}\n",
            unit.file, unit.selector
        )
    });
    format!("{secret}\n{}", String::from_iter(rows))
}

/// Runs one test in a process of its own, for what that prints and not for its result.
pub fn run_one(
    executor: &mut Executor,
    program: &Program,
    test: usize,
    request: &Request,
) -> Result<RunOutput> {
    let plan = plan(program, &[test], &Events::new().secret);
    let input = Input::written_by(|file| file.write_all(plan.as_bytes()))?;
    let mut cell = executor.take_cell(program, &program.files_with(&[], &[]))?;
    let output = cell.run(request, &input, MOST_EVENTS)?;
    executor.put_back(program, cell);
    Ok(output)
}

impl BatchRun<'_> {
    /// Whether the runner came to its end within the limits.
    pub fn is_complete(&self) -> bool {
        self.events.is_done
            && self.events.running.is_empty()
            && self.facts.stop.is_none()
            && !self.is_over_memory()
    }

    pub fn is_over_memory(&self) -> bool {
        self.facts.memory > self.batch.memory().0
    }

    /// The time used in these laps. One that never began stands for the end of the run.
    fn time_in(&self, laps: &Range<usize>) -> Lap {
        let end = Lap {
            cpu: self.facts.cpu,
            wall: self.facts.wall,
        };
        let [from, to] =
            [laps.start, laps.end].map(|lap| self.laps.get(lap).copied().unwrap_or(end));
        Lap {
            cpu: to.cpu.saturating_sub(from.cpu),
            wall: to.wall.saturating_sub(from.wall),
        }
    }

    /// That of its slowest instance.
    fn time_of(&self, report: &TestReport) -> Lap {
        let innermost = |laps: &&Range<usize>| {
            !report
                .laps
                .iter()
                .any(|other| other != *laps && laps.start <= other.start && other.end <= laps.end)
        };
        let times = report
            .laps
            .iter()
            .filter(innermost)
            .map(|laps| self.time_in(laps));
        times.max_by_key(|time| time.cpu).unwrap_or(Lap {
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
        })
    }

    pub fn is_near_limit(&self, report: &TestReport) -> bool {
        self.time_of(report).cpu >= self.batch.limits.time.0.mul_f64(*NEAR.start())
    }

    /// The time of the test that was running at the end, or else of the whole run.
    fn last_time(&self) -> Lap {
        match self.events.running.last() {
            Some(&(_, lap)) => self.time_in(&(lap..usize::MAX)),
            None => Lap {
                cpu: self.facts.cpu,
                wall: self.facts.wall,
            },
        }
    }

    /// Whether the test that was running has used up a time limit all by itself.
    pub fn is_runaway(&self) -> bool {
        self.facts.stop == Some(Stop::Cpu)
            && self.last_time().cpu > self.batch.limits.time.0.mul_f64(1.4)
    }

    fn is_out_of_memory(&self, text: &str) -> bool {
        let text = format!("\n{text}");
        self.batch
            .program
            .language()
            .out_of_memory
            .iter()
            .any(|words| text.contains(words))
    }

    /// The result of a test that has ended.
    pub fn trial_of(&self, report: &TestReport) -> Trial {
        let (time, limit) = (self.time_of(report), self.batch.limits.time);
        let summary = report.message.lines().next().unwrap_or_default();
        let summary = Clip::of(summary.as_bytes(), LONGEST_SUMMARY).text;
        let credit = report
            .credit
            .unwrap_or(f64::from(report.status == Status::Passed))
            .clamp(0.0, 1.0);
        let (verdict, credit, message) = match report.status {
            _ if time.cpu > limit.0 => (
                Verdict::TimeLimit,
                0.0,
                format!("used more than {limit} of CPU time"),
            ),
            Status::Passed if credit == 1.0 => (Verdict::Accepted, credit, String::new()),
            Status::Passed => (
                Verdict::WrongAnswer,
                credit,
                format!("the test gave {:.0}% of its points", credit * 100.0),
            ),
            Status::Failed => (Verdict::WrongAnswer, credit, summary),
            Status::Error if self.is_out_of_memory(&summary) => (
                Verdict::MemoryLimit,
                0.0,
                format!("ran out of memory: {summary}"),
            ),
            Status::Error => (Verdict::RuntimeError, credit, summary),
        };
        let hint = crash::hint(&report.message).filter(|_| verdict == Verdict::RuntimeError);
        self.trial(
            CaseResult {
                verdict: Some(verdict),
                credit,
                message,
                hint,
                ..CaseResult::default()
            },
            time,
            &report.message,
        )
    }

    /// The result of a test that never ended, as the run did first.
    pub fn trial_of_ending(&self) -> Trial {
        let time = self.last_time();
        let facts = Facts {
            cpu: time.cpu,
            wall: time.wall,
            ..self.facts
        };
        let over_time = matches!(facts.stop, Some(Stop::Cpu | Stop::Wall));
        let ending = Ending {
            over_memory: self.is_over_memory()
                || (!over_time && self.is_out_of_memory(&self.stderr)),
            over_output: facts.stop == Some(Stop::Output),
            over_time,
            crashed: true,
        };
        let verdict = Verdict::of_case(ending, None);
        let limits = self.batch.limits;
        let message = match facts.exit {
            _ if self.is_complete() => {
                "the framework did not run this test; its file may not load, or an #if may hide it"
                    .to_owned()
            }
            _ if verdict == Verdict::MemoryLimit => {
                format!("used more than {} of memory", limits.memory)
            }
            Exit::Code(status)
                if facts.stop.is_none() && crash::summary(&self.stderr).is_none() =>
            {
                format!("exited with status {status} before the test ended")
            }
            _ => {
                let cpu = if over_time { facts.cpu } else { Duration::ZERO };
                ending::describe(
                    &Facts {
                        cpu,
                        memory: 0,
                        ..facts
                    },
                    limits,
                    &self.stderr,
                )
            }
        };
        let hint = match facts.exit {
            _ if facts.overflowed_stack || facts.stack > limits.memory.0 / 2 => {
                Some(Hint::DeepRecursion)
            }
            _ if facts.stop.is_some() => None,
            Exit::Signal(signal) if signal_kind(signal) == SignalKind::BadMemoryAccess => {
                Some(Hint::BadMemoryAccess)
            }
            Exit::Signal(signal) if signal_kind(signal) == SignalKind::Arithmetic => {
                Some(Hint::DivisionByZero)
            }
            _ => crash::hint(&self.stderr),
        };
        self.trial(
            CaseResult {
                verdict: Some(verdict),
                message,
                hint,
                ..CaseResult::default()
            },
            time,
            "",
        )
    }

    fn trial(&self, result: CaseResult, time: Lap, details: &str) -> Trial {
        // What several tests have printed cannot be told apart.
        let stderr = if self.batch.tests.len() == 1 || details.is_empty() {
            &self.stderr
        } else {
            ""
        };
        let evidence = result.failed().then(|| Evidence {
            details: if details == result.message {
                String::new()
            } else {
                details.to_owned()
            },
            stderr: both_ends(stderr),
            output_hash: blake3::hash(result.message.as_bytes()).to_hex()[..16].to_owned(),
            ..Evidence::default()
        });
        let mut trial = Trial {
            is_lasting: !crash::may_lack_dependency(details) && !crash::may_lack_dependency(stderr),
            output: Content::default(),
            result: CaseResult {
                cpu_ms: milliseconds(time.cpu),
                wall_ms: milliseconds(time.wall),
                memory_kib: self.facts.memory >> 10,
                repeated: self.batch.alone,
                // A test gives no input.
                hint: result.hint.filter(|hint| *hint != Hint::InputFormat),
                evidence: evidence.map(Box::new),
                ..result
            },
        };
        let trace = if details.is_empty() { stderr } else { details };
        place_by_trace(&mut trial.result, trace, self.batch.program);
        trial
    }
}
