//! The search for a failing input, and its shrinking.
//!
//! The inputs follow from the seed and are considered in order, so the outcome does not depend on the number of jobs.

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use super::pool::{Pool, with_pool};
use super::{Catalogue, Inputs, words};
use crate::engine::{Case, Content, Program, Runner};
use crate::model::{Blame, CaseResult, Error, Result, Time, Verdict};
use crate::problem::{CaseSettings, Problem};
use crate::spec::{Oracle, Scale, Stop};

/// Until this many inputs are tried, a large one gets only a glance: most mistakes show on small ones.
const EARLY: u64 = 200;
const GLANCE: Time = Time(Duration::from_millis(400));
/// How many small inputs are tried after a large one has failed, before that one is shrunk.
const PATIENCE: u64 = 120;
/// Shrinking can end in an input that is not the smallest. One of more words than this is worth other starts.
const FEW_WORDS: usize = 24;
const OTHER_STARTS: usize = 3;

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    pub result: CaseResult,
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// The inputs that the program was judged on, up to the first that failed.
    pub tried: usize,
    pub counterexample: Option<Counterexample>,
    /// The failing input before it was shrunk.
    pub original: Vec<u8>,
    /// Time ran out while shrinking.
    pub is_unfinished: bool,
}

/// Which failures are sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Those on inputs that a person can read.
    Small,
    /// All but slowness. Running out of time on a tiny input is an endless loop, and counts.
    Wrong,
    All,
}

pub enum Step {
    Tried,
    Shrunk { bytes: usize },
}

pub struct Hunt<'a> {
    pub inputs: &'a Inputs<'a>,
    pub program: &'a Program,
    pub settings: &'a CaseSettings,
    pub seed: u64,
    /// For the search, and again for the shrinking.
    pub time: Duration,
    pub reach: Reach,
    /// Inputs that must not be the counterexample.
    pub avoid: Option<&'a Catalogue>,
}

enum Task {
    Generate { index: u64, scale: Scale },
    Try(Vec<u8>),
}

enum Probe {
    Passed,
    /// The input could not be used; the error is why none could be drawn.
    Skipped(Option<Error>),
    Failed(Box<Counterexample>, Scale),
}

type Probes = Pool<Task, Result<Probe>>;

impl Counterexample {
    pub fn verdict(&self) -> Verdict {
        self.result.verdict.unwrap_or(Verdict::JudgeError)
    }

    /// The verdict and, for a crash, the name of its exception or signal.
    fn manner(&self) -> (Verdict, &str) {
        let cause = self.result.message.split([':', '(']).next().filter(|_| self.verdict() == Verdict::RuntimeError);
        (self.verdict(), cause.unwrap_or_default())
    }

    fn words(&self) -> usize {
        self.input.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count()
    }
}

fn scale_at(index: u64, may_be_large: bool) -> Scale {
    match index % 16 {
        15 if may_be_large && index % 48 == 47 => Scale::Large,
        15 if may_be_large => Scale::Max,
        7 | 11 if index > 8 => Scale::Medium,
        0 | 1 | 4 | 8 | 12 => Scale::Tiny,
        _ => Scale::Small,
    }
}

impl<'a> Hunt<'a> {
    pub fn new(inputs: &'a Inputs<'a>, program: &'a Program, time: Duration) -> Self {
        Self { inputs, program, settings: &inputs.problem.settings, seed: 1, time, reach: Reach::All, avoid: None }
    }

    pub fn search(&self, observe: &dyn Fn(Step)) -> Result<Outcome> {
        if !self.inputs.can_generate() {
            return Err(self.inputs.lack("generator"));
        }
        self.with_probes(|probes| {
            let (mut next, mut tried) = (0, 0);
            let found = self.scan(probes, &mut next, &mut tried, observe)?;
            let Some(found) = found else { return Ok(Outcome { tried, ..Outcome::default() }) };
            let deadline = Instant::now() + self.time;
            let mut outcome = Outcome { tried, ..self.reduce(probes, found, deadline, observe)? };
            for _ in 0..OTHER_STARTS {
                let Some(best) = outcome
                    .counterexample
                    .as_ref()
                    .filter(|best| best.words() > FEW_WORDS && best.words() < 8 * FEW_WORDS)
                else {
                    break;
                };
                let indices = (next..next + PATIENCE / 2).take_while(|_| Instant::now() < deadline);
                let other = probes.each(
                    indices.map(|index| Task::Generate { index, scale: scale_at(index, false).min(Scale::Small) }),
                    |probe| {
                        next += 1;
                        match probe {
                            Ok(Probe::Failed(other, _)) if other.manner() == best.manner() => Break(*other),
                            _ => Continue(()),
                        }
                    },
                );
                let Some(other) = other else { break };
                let other = self.reduce(probes, other, deadline, observe)?;
                if other.counterexample.as_ref().is_some_and(|other| other.words() < best.words()) {
                    outcome = Outcome { tried, ..other };
                }
            }
            Ok(outcome)
        })
    }

    /// Shrinks a given input, if the program fails on it. `answer` is that input's own.
    pub fn shrink(&self, input: Vec<u8>, answer: &Content, observe: &dyn Fn(Step)) -> Result<Outcome> {
        if !self.inputs.can_validate() {
            return Err(self.inputs.lack("validator"));
        }
        let mut runner = self.inputs.engine.runner();
        if let Some(objection) =
            self.inputs.examine(&mut runner, &input.clone().into(), self.inputs.usual_args())?.objection
        {
            return Err(Error::input(format!("the case is not a legal input: {}", objection.message))
                .help("run `judge verify`"));
        }
        let Probe::Failed(found, _) =
            self.judge(&mut runner, (self.inputs.problem, self.settings), input, answer, Scale::Max)?
        else {
            return Ok(Outcome { tried: 1, ..Outcome::default() });
        };
        self.with_probes(|probes| {
            Ok(Outcome { tried: 1, ..self.reduce(probes, *found, Instant::now() + self.time, observe)? })
        })
    }

    fn with_probes<U>(&self, drive: impl FnOnce(&mut Probes) -> U) -> U {
        let problem = self.inputs.problem;
        let (mut hasty, mut limits) = (problem.clone(), self.program.allowance(problem).apply(self.settings.limits));
        (hasty.allowances, limits.time) = (false, limits.time.min(GLANCE));
        let hasty = (&hasty, &CaseSettings { limits, ..self.settings.clone() });
        let probe = |runner: &mut Runner, task| match task {
            Task::Generate { index, scale } => self.try_generated(runner, index, scale, hasty),
            Task::Try(input) => self.try_candidate(runner, input),
        };
        with_pool(self.inputs.engine, probe, |mut probes| drive(&mut probes))
    }

    fn try_generated(
        &self,
        runner: &mut Runner,
        index: u64,
        scale: Scale,
        hasty: (&Problem, &CaseSettings),
    ) -> Result<Probe> {
        let (inputs, seed) = (self.inputs, self.seed.wrapping_add(index));
        let (input, origin) = match (&inputs.spec, inputs.generator) {
            (Some(spec), generator) if generator.is_none() || index % 3 != 2 => {
                match inputs.draw(runner, spec, seed, Some(scale), 1) {
                    Ok(Some(input)) => (input, format!("--seed {seed} --size {scale}")),
                    Err(error) if error.excerpt.is_none() => return Err(error),
                    refused => return Ok(Probe::Skipped(refused.err())),
                }
            }
            (_, Some(generator)) => (inputs.run_generator(runner, generator, seed)?, format!("--seed {seed}")),
            (_, None) => return Err(inputs.lack("generator")),
        };
        let answer = inputs.answer(runner, &input.clone().into()).map_err(|error| match error.help {
            None => error.help(format!("the input is that of `judge gen {} {origin}`", inputs.problem.id)),
            Some(_) => error,
        })?;
        let is_glance = inputs.spec.is_some()
            && scale >= Scale::Large
            && (index < EARLY || self.reach == Reach::Wrong && index % 64 < 48);
        let setting = if is_glance { hasty } else { (inputs.problem, self.settings) };
        Ok(match self.judge(runner, setting, input, &answer, scale)? {
            Probe::Failed(found, _)
                if is_glance && matches!(found.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit) =>
            {
                Probe::Skipped(None)
            }
            Probe::Failed(found, _)
                if found.verdict() == Verdict::TimeLimit && self.reach == Reach::Wrong && scale > Scale::Tiny =>
            {
                Probe::Skipped(None)
            }
            probe => probe,
        })
    }

    fn try_candidate(&self, runner: &mut Runner, input: Vec<u8>) -> Result<Probe> {
        let content = Content::from(input.clone());
        if self.inputs.ask_validators(runner, &content, self.inputs.usual_args())?.is_some() {
            return Ok(Probe::Skipped(None));
        }
        match self.inputs.answer(runner, &content) {
            Ok(answer) => self.judge(runner, (self.inputs.problem, self.settings), input, &answer, Scale::Tiny),
            Err(error) if error.blame == Blame::Machine || self.inputs.problem.reference.is_none() => Err(error),
            Err(_) => Ok(Probe::Skipped(None)),
        }
    }

    fn judge(
        &self,
        runner: &mut Runner,
        (problem, settings): (&Problem, &CaseSettings),
        input: Vec<u8>,
        answer: &Content,
        scale: Scale,
    ) -> Result<Probe> {
        let content = Content::from(input.clone());
        if let Some(avoided) = self.avoid
            && avoided.find(&content)?.is_some()
        {
            return Ok(Probe::Skipped(None));
        }
        let trial = runner.trial(problem, self.program, &Case::of_pair(settings, content, answer.clone()));
        match trial.result.verdict {
            Some(Verdict::Accepted) => Ok(Probe::Passed),
            Some(Verdict::JudgeError) | None => Err(Error::machine(trial.result.message)),
            Some(_) => {
                let (expected, actual) =
                    (answer.to_vec()?, trial.output.head(answer.size().0 as usize + (64 << 10))?.into_owned());
                Ok(Probe::Failed(Box::new(Counterexample { input, expected, actual, result: trial.result }), scale))
            }
        }
    }

    /// The first small failing input; a large one if no small one follows it soon.
    fn scan(
        &self,
        probes: &mut Probes,
        next: &mut u64,
        tried: &mut usize,
        observe: &dyn Fn(Step),
    ) -> Result<Option<Counterexample>> {
        let deadline = Instant::now() + self.time;
        let (mut large, mut last, mut trouble) = (None, u64::MAX, None);
        // Whether an input is large must not depend on how far ahead the other threads were.
        for may_be_large in [self.reach != Reach::Small, false] {
            let (first, last_index) = (*next, last);
            let indices = (first..last_index).take_while(|&index| index == 0 || Instant::now() < deadline);
            let tasks = indices.map(|index| Task::Generate { index, scale: scale_at(index, may_be_large) });
            let found = probes.each(tasks, |probe| {
                *next += 1;
                observe(Step::Tried);
                *tried += usize::from(large.is_none() && matches!(probe, Ok(Probe::Passed | Probe::Failed(..))));
                match probe {
                    Ok(Probe::Passed) => {}
                    Ok(Probe::Skipped(error)) => trouble = error.or(trouble.take()),
                    Ok(Probe::Failed(found, scale)) => return Break(Ok((*found, scale))),
                    Err(error) => return Break(Err(error)),
                }
                Continue(())
            });
            match found.transpose()? {
                Some((found, scale)) if scale >= Scale::Large && self.inputs.spec.is_some() => {
                    (large, last) = (Some(found), *next + PATIENCE)
                }
                Some((found, _)) => return Ok(Some(found)),
                None => break,
            }
        }
        match trouble {
            _ if *tried > 0 || self.avoid.is_some() => Ok(large),
            Some(error) => Err(error),
            None => Err(Error::input("the validator refuses every input that the spec generates")
                .at(&self.inputs.problem.folder)
                .help("tighten input.spec, or name a generator in problem.toml")),
        }
    }

    fn reduce(
        &self,
        probes: &mut Probes,
        found: Counterexample,
        deadline: Instant,
        observe: &dyn Fn(Step),
    ) -> Result<Outcome> {
        let original = found.input.clone();
        let mut reducer = Reducer {
            probes,
            smallest: found,
            deadline,
            width: 2 * self.inputs.engine.jobs(),
            observe,
            error: None,
            is_unfinished: false,
        };
        match &self.inputs.spec {
            Some(spec) => spec.shrink(&original, &mut reducer),
            None if self.inputs.can_validate() => drop(words::shrink(&original, &mut reducer)),
            None => {}
        }
        let Reducer { smallest, error, is_unfinished, .. } = reducer;
        error.map_or(Ok(Outcome { tried: 0, counterexample: Some(smallest), original, is_unfinished }), Err)
    }
}

struct Reducer<'a> {
    probes: &'a mut Probes,
    smallest: Counterexample,
    deadline: Instant,
    width: usize,
    observe: &'a dyn Fn(Step),
    error: Option<Error>,
    is_unfinished: bool,
}

impl Oracle for Reducer<'_> {
    fn width(&self) -> usize {
        self.width
    }

    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Result<Option<usize>, Stop> {
        self.is_unfinished = Instant::now() > self.deadline;
        if self.is_unfinished {
            return Err(Stop);
        }
        let mut passed = 0;
        let found = self.probes.each(inputs.iter().cloned().map(Task::Try), |probe| {
            (self.observe)(Step::Shrunk { bytes: self.smallest.input.len() });
            match probe {
                Ok(Probe::Failed(found, _)) if found.manner() == self.smallest.manner() => return Break(Ok(*found)),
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
        if self.error.is_some() { Err(Stop) } else { Ok(Some(passed)) }
    }
}
