//! Tries a program on one input, which is either generated here or offered by a shrinker.

use std::time::Duration;

use super::case_index::CaseIndex;
use super::counterexample::Counterexample;
use super::inputs::InputTools;
use super::pool::{Pool, with_pool};
use crate::engine::{Case, Content, Program, Runner};
use crate::model::{Blame, Error, Result, Time, Verdict};
use crate::problem::{CaseSettings, Problem};
use crate::spec::Scale;

/// Where slowness does not count, most large inputs get only this long.
const SHORT_RUN: Time = Time(Duration::from_millis(400));
/// How much more than the answer is kept of a program's output.
const EXTRA_OUTPUT: usize = 64 << 10;

/// Which failures a search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureScope {
    /// Those on inputs that a person can read.
    SmallInputs,
    /// All but slowness. Running out of time on a tiny input is an endless loop, and counts.
    WrongResults,
    All,
}

/// An input to try.
pub enum Probe {
    /// The spec's input for this seed.
    Draw { seed: u64, scale: Scale },
    /// The generator program's.
    Generate { seed: u64 },
    /// A shrinker's candidate.
    Candidate(Vec<u8>),
}

/// How the program did on one input.
pub enum ProbeResult {
    Passed,
    /// The input could not be used. The error is why none could be generated.
    Skipped(Option<Error>),
    Failed(Box<Counterexample>),
}

/// Threads that try inputs for one `Prober`.
pub type ProbePool = Pool<Probe, Result<ProbeResult>>;

/// A program, and all that is needed to judge it on inputs that are not among the cases.
pub struct Prober<'a> {
    pub inputs: &'a InputTools<'a>,
    pub program: &'a Program,
    pub settings: &'a CaseSettings,
    pub scope: FailureScope,
    /// Inputs that must not be the counterexample.
    pub avoid: Option<&'a CaseIndex>,
}

/// The problem and the settings under which one run is judged.
#[derive(Clone, Copy)]
struct Conditions<'a> {
    problem: &'a Problem,
    settings: &'a CaseSettings,
}

impl Prober<'_> {
    /// Starts the threads, and stops them when `drive` returns.
    pub fn with_pool<U>(&self, drive: impl FnOnce(&mut ProbePool) -> U) -> U {
        let problem = self.inputs.problem;
        // The language's allowance is applied here, so that it cannot lengthen a short run.
        let mut limits = self.program.allowance(problem).apply(self.settings.limits);
        limits.time = limits.time.min(SHORT_RUN);
        let mut without_allowances = problem.clone();
        without_allowances.allowances = false;
        let settings = CaseSettings {
            limits,
            ..self.settings.clone()
        };
        let short_run = Conditions {
            problem: &without_allowances,
            settings: &settings,
        };

        let work = |runner: &mut Runner, probe| match probe {
            Probe::Draw { seed, scale } => self.try_generated(runner, seed, Some(scale), short_run),
            Probe::Generate { seed } => self.try_generated(runner, seed, None, short_run),
            Probe::Candidate(input) => self.try_candidate(runner, input),
        };
        with_pool(self.inputs.engine, work, |mut pool| drive(&mut pool))
    }

    /// Judges the program on an input whose answer is known.
    pub fn try_answered(
        &self,
        runner: &mut Runner,
        input: Vec<u8>,
        answer: &Content,
    ) -> Result<ProbeResult> {
        self.judge(runner, self.full_run(), input, answer)
    }

    fn full_run(&self) -> Conditions<'_> {
        Conditions {
            problem: self.inputs.problem,
            settings: self.settings,
        }
    }

    /// Without a `scale`, the input is the generator program's.
    fn try_generated(
        &self,
        runner: &mut Runner,
        seed: u64,
        scale: Option<Scale>,
        short_run: Conditions,
    ) -> Result<ProbeResult> {
        let inputs = self.inputs;
        let (input, flags) = match (inputs.spec.as_ref().zip(scale), inputs.generator) {
            (Some((spec, scale)), _) => match inputs.draw(runner, spec, seed, Some(scale), 1) {
                Ok(Some(input)) => (input, format!("--seed {seed} --size {scale}")),
                Err(error) if error.excerpt.is_none() => return Err(error),
                refused => return Ok(ProbeResult::Skipped(refused.err())),
            },
            (_, Some(generator)) => (
                inputs.run_generator(runner, generator, seed)?,
                format!("--seed {seed}"),
            ),
            (_, None) => return Err(inputs.missing_tool("generator")),
        };
        let answer = inputs
            .answer(runner, &input.clone().into())
            .map_err(|error| match error.help {
                None => error.help(format!(
                    "the input is that of `judge gen {} {flags}`",
                    inputs.problem.id
                )),
                Some(_) => error,
            })?;

        let ignores_slowness =
            self.scope == FailureScope::WrongResults && scale != Some(Scale::Tiny);
        let is_short_run = ignores_slowness && scale >= Some(Scale::Large) && seed % 4 != 2;
        let conditions = if is_short_run {
            short_run
        } else {
            self.full_run()
        };
        let result = self.judge(runner, conditions, input, &answer)?;
        let ProbeResult::Failed(found) = &result else {
            return Ok(result);
        };
        let is_excused = match found.verdict() {
            Verdict::TimeLimit => ignores_slowness,
            Verdict::MemoryLimit => is_short_run,
            _ => false,
        };
        Ok(if is_excused {
            ProbeResult::Skipped(None)
        } else {
            result
        })
    }

    fn try_candidate(&self, runner: &mut Runner, input: Vec<u8>) -> Result<ProbeResult> {
        let content = Content::from(input.clone());
        if self
            .inputs
            .ask_validators(runner, &content, self.inputs.usual_args())?
            .is_some()
        {
            return Ok(ProbeResult::Skipped(None));
        }
        match self.inputs.answer(runner, &content) {
            Ok(answer) => self.judge(runner, self.full_run(), input, &answer),
            Err(error)
                if error.blame == Blame::Machine || self.inputs.problem.reference.is_none() =>
            {
                Err(error)
            }
            Err(_) => Ok(ProbeResult::Skipped(None)),
        }
    }

    fn judge(
        &self,
        runner: &mut Runner,
        Conditions { problem, settings }: Conditions,
        input: Vec<u8>,
        answer: &Content,
    ) -> Result<ProbeResult> {
        let content = Content::from(input.clone());
        if let Some(avoided) = self.avoid
            && avoided.find(&content)?.is_some()
        {
            return Ok(ProbeResult::Skipped(None));
        }
        let trial = runner.trial(
            problem,
            self.program,
            &Case::of_pair(settings, content, answer.clone()),
        );
        match trial.result.verdict {
            Some(Verdict::Accepted) => Ok(ProbeResult::Passed),
            Some(Verdict::JudgeError) | None => Err(Error::machine(trial.result.message)),
            Some(_) => {
                let expected = answer.to_vec()?;
                let actual = trial
                    .output
                    .head(expected.len() + EXTRA_OUTPUT)?
                    .into_owned();
                let found = Counterexample {
                    input,
                    expected,
                    actual,
                    result: trial.result,
                };
                Ok(ProbeResult::Failed(Box::new(found)))
            }
        }
    }
}
