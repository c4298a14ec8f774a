//! Takes one program through one case: measures it, compares, and explains a failure.

use std::path::PathBuf;

use super::build::Builder;
use super::case::Case;
use super::case_files::CaseFiles;
use super::checker::{self, CheckerFiles};
use super::comparison::{self, Assessment, Terms};
use super::content::Content;
use super::executor::{Execution, Executor, Invocation};
use super::explain::FailedCase;
use super::host::Host;
use super::measure::{Experiment, Measurement};
use super::observation::Observation;
use super::program::Program;
use super::protocol::{self, Folder, Typed};
use super::trial::{Trial, milliseconds};
use crate::language::runtime;
use crate::model::{CaseResult, Result, Ruling, Verdict};
use crate::problem::{Checker, InputMode, Problem};

/// One thread's means of judging cases, and of running a problem's own programs.
pub struct Runner<'a> {
    pub(super) builder: &'a Builder,
    pub(super) executor: Executor<'a>,
}

type GivenFiles = Vec<(PathBuf, Content)>;

impl<'a> Runner<'a> {
    pub(super) fn new(host: &'a Host, builder: &'a Builder) -> Self {
        Self {
            builder,
            executor: Executor::new(host),
        }
    }

    /// Judges a program on one case. A failure of the judge or of the problem is the verdict `JE`.
    pub fn trial(&mut self, problem: &Problem, program: &Program, case: &Case) -> Trial {
        self.trial_after(problem, program, case, None)
    }

    /// The same, where the case may have been `measured` already.
    pub(super) fn trial_after(
        &mut self,
        problem: &Problem,
        program: &Program,
        case: &Case,
        mut measured: Option<Measurement>,
    ) -> Trial {
        let files = CaseFiles {
            problem,
            temp: self.executor.host.store.temp(),
        };
        let mut attempt = |case: &Case| {
            self.try_case(problem, program, case, measured.take())
                .unwrap_or_else(|error| Trial::of_error(&error))
        };
        let trial = attempt(case);
        // Sources are converted to UTF-8, so a right program may need its input converted too.
        let converted = trial
            .result
            .failed()
            .then(|| files.as_utf8(&case.stdin))
            .flatten();
        match converted.map(|stdin| {
            attempt(&Case {
                stdin,
                ..case.clone()
            })
        }) {
            Some(second) if second.result.credit > trial.result.credit => second,
            Some(second) => Trial {
                is_lasting: trial.is_lasting && second.is_lasting,
                ..trial
            },
            None => trial,
        }
    }

    pub(super) fn try_case(
        &mut self,
        problem: &Problem,
        program: &Program,
        case: &Case,
        measured: Option<Measurement>,
    ) -> Result<Trial> {
        if let Some(call) = &case.call
            && let Some(reason) = program.why_unbuilt(&call.case)
        {
            return Ok(Trial::of_unbuilt(&reason, call.code()));
        }
        let limits = program.limits_on(problem, case);
        let protocol = protocol::of(problem, self.builder)?;
        let given = program.files_with(&case.files, &[]);
        let folder = Folder {
            given: &given,
            shows_all: false,
        };
        let experiment = Experiment {
            protocol: &*protocol,
            program,
            case,
            folder,
            limits,
        };
        let (
            Measurement {
                mut observation,
                repeated,
            },
            other_files,
        ) = match measured {
            Some(measurement) => (measurement, None),
            None => self.measure_reading_input(experiment)?,
        };
        let folder = Folder {
            given: other_files.as_ref().unwrap_or(&given),
            ..folder
        };

        let mut assessment = self.assess(problem, &experiment, &observation);
        let has_wrong_output = matches!(
            assessment.verdict,
            Verdict::WrongAnswer | Verdict::PresentationError
        );
        if has_wrong_output
            && self.find_asks(
                Experiment {
                    folder,
                    ..experiment
                },
                &mut observation,
            )?
        {
            let experiment = Experiment {
                folder,
                ..experiment
            };
            assessment = self.assess_dialogue(problem, experiment, &mut observation)?;
        }
        let Assessment {
            verdict,
            ruling,
            text,
        } = assessment;
        if verdict == Verdict::RuntimeError {
            self.builder.require_self_test(program)?;
        }

        let mut result = CaseResult {
            verdict: Some(verdict),
            cpu_ms: milliseconds(observation.facts.cpu),
            wall_ms: milliseconds(observation.facts.wall),
            memory_kib: observation.facts.memory >> 10,
            credit: ruling.as_ref().map_or(0.0, Ruling::credit),
            repeated,
            ..CaseResult::default()
        };
        let mut is_lasting = true;
        if verdict != Verdict::Accepted {
            let failure = FailedCase {
                verdict,
                ruling,
                text,
                program,
                case,
                observation: &observation,
                limits,
            };
            is_lasting = verdict != Verdict::JudgeError && !failure.may_lack_dependency();
            failure.explain(&mut result)?;
        } else if let Some(Ruling::Scored { message, .. }) = ruling {
            result.message = message;
        }
        Ok(Trial {
            result,
            output: observation.stdout.unwrap_or_default(),
            is_lasting,
        })
    }

    /// Students read an `input.txt` of their own if it is there, and standard input if it is not. So
    /// a program that ignores its input is run again without its data files. Also returns the files
    /// that it was given, if such a run counts.
    fn measure_reading_input(
        &mut self,
        experiment: Experiment,
    ) -> Result<(Measurement, Option<GivenFiles>)> {
        const MOST_TRIED_ALONE: usize = 4;
        let Experiment { program, case, .. } = experiment;
        let first = experiment.measure(&mut self.executor)?;
        let has_ignored_input =
            !first.observation.has_read_input && first.observation.facts.stop.is_none();
        let own = program.own_data();
        if !has_ignored_input || case.stdin.size().0 == 0 {
            return Ok((first, None));
        }
        let all = (own.len() > 1).then_some(&own[..]);
        for withheld in own.chunks(1).take(MOST_TRIED_ALONE).chain(all) {
            let given = program.files_with(&case.files, withheld);
            let folder = Folder {
                given: &given,
                shows_all: false,
            };
            let again = Experiment {
                folder,
                ..experiment
            }
            .measure(&mut self.executor)?;
            if again.observation.has_read_input {
                return Ok((again, Some(given)));
            }
        }
        Ok((first, None))
    }

    /// Where it matters what the program had printed at each ask, runs it again to see that better.
    /// Returns whether `observation` has gained by it.
    pub(super) fn find_asks(
        &mut self,
        experiment: Experiment,
        observation: &mut Observation,
    ) -> Result<bool> {
        let Experiment { program, case, .. } = experiment;
        if case.settings.input_mode == InputMode::AtOnce || case.expected.stdout.is_none() {
            return Ok(false);
        }
        let unbuffered = self.builder.unbuffered(program)?;
        if unbuffered.is_none() && observation.dialogue.is_some() {
            return Ok(false);
        }
        let seen = self.run_typed(experiment, Typed::ByLine)?;
        // A copy that flushes must not earn what the program itself never printed.
        let flushing = || runtime::of(program.language()).unbuffered(program.sources());
        let is_faithful = unbuffered.is_none()
            || flushing().is_none()
            || seen.printed_bytes()? == observation.printed_bytes()?;
        let has_gained =
            is_faithful && seen.facts.stop.is_none() && seen.facts.exit == observation.facts.exit;
        if has_gained {
            (observation.stdout, observation.dialogue) = (seen.stdout, seen.dialogue);
        }
        Ok(has_gained)
    }

    pub(super) fn assess(
        &self,
        problem: &Problem,
        experiment: &Experiment,
        observation: &Observation,
    ) -> Assessment {
        let Experiment {
            program,
            case,
            limits,
            ..
        } = *experiment;
        let ignores_prompts = case.settings.input_mode == InputMode::Prompted;
        let terms = Terms {
            limits,
            out_of_memory: &program.language().out_of_memory,
            grammar: program.language().grammar(),
            answer_words: ignores_prompts.then(|| problem.answer_words()),
        };
        let mut check =
            |answer: &Content, text: &Content| self.check_text(problem, case, answer, text);
        comparison::compare(case, observation, terms, &mut check)
    }

    /// Rules on an output as if a program had printed it on `case`. A failure of any kind is
    /// `Ruling::Failed`.
    pub fn check(&self, problem: &Problem, case: &Case, output: &Content) -> Ruling {
        let Some(answer) = &case.expected.stdout else {
            return Ruling::Accepted;
        };
        comparison::rule_on_text(case, answer, output, &mut |answer, text| {
            self.check_text(problem, case, answer, text)
        })
    }

    fn check_text(
        &self,
        problem: &Problem,
        case: &Case,
        answer: &Content,
        output: &Content,
    ) -> Ruling {
        let ruling = match &problem.checker {
            Checker::Builtin => {
                comparison::compare_texts(&case.settings.comparison, answer, output)
            }
            Checker::Program(tool) => self.builder.build_tool(tool).and_then(|program| {
                let files = CheckerFiles {
                    input: &case.stdin,
                    answer,
                    output,
                };
                checker::run(self.executor.host, tool, &program, &case.settings, files)
            }),
        };
        ruling.unwrap_or_else(comparison::failed)
    }

    /// Runs a program that is not being judged. An error is the machine's; the program's failure is
    /// in the result.
    pub fn execute(&mut self, program: &Program, invocation: &Invocation) -> Result<Execution> {
        self.executor.execute(program, invocation)
    }
}
