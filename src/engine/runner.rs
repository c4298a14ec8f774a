//! Takes one program through one case: measures it, compares, and explains a failure.

use std::path::{Path, PathBuf};
use std::time::Duration;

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
use super::program::Program;
use super::protocol;
use crate::language::Submission;
use crate::model::{CaseResult, Error, Result, Ruling, Size, Time, Verdict};
use crate::problem::{Checker, Problem, Reference};
use crate::solvers;

/// One thread's means of judging cases, and of running a problem's own programs.
pub struct Runner<'a> {
    builder: &'a Builder,
    executor: Executor<'a>,
    references: Vec<BuiltReference>,
}

struct BuiltReference {
    problem_folder: PathBuf,
    source: PathBuf,
    program: Program,
}

/// A program's result on one case.
pub struct Trial {
    /// Without a name or a group.
    pub result: CaseResult,
    pub output: Content,
    /// Whether the same run would give the same result later. It may not if the machine failed, or
    /// lacked something that the program asked for.
    pub is_lasting: bool,
}

impl Trial {
    /// A case that could not be judged.
    pub(super) fn of_error(error: &Error) -> Self {
        let result = CaseResult {
            verdict: Some(Verdict::JudgeError),
            message: error.to_string(),
            ..CaseResult::default()
        };
        Self {
            result,
            output: Content::default(),
            is_lasting: false,
        }
    }
}

impl<'a> Runner<'a> {
    pub(super) fn new(host: &'a Host, builder: &'a Builder) -> Self {
        Self {
            builder,
            executor: Executor::new(host),
            references: Vec::new(),
        }
    }

    /// Judges a program on one case. A failure of the judge or of the problem is the verdict `JE`.
    pub fn trial(&mut self, problem: &Problem, program: &Program, case: &Case) -> Trial {
        let files = CaseFiles {
            problem,
            temp: self.executor.host.store.temp(),
        };
        let mut attempt = |case: &Case| {
            self.try_case(problem, program, case)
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

    fn try_case(&mut self, problem: &Problem, program: &Program, case: &Case) -> Result<Trial> {
        let mut limits = program.allowance(problem).apply(case.settings.limits);
        limits.output = Some(limits.output_cap(case.answer().size()));
        let protocol = protocol::of(problem, self.builder)?;
        let experiment = Experiment {
            protocol: &*protocol,
            program,
            case,
            limits,
        };
        let Measurement {
            observation,
            repeated,
        } = experiment.measure(&mut self.executor)?;

        let terms = Terms {
            limits,
            out_of_memory: &program.language().out_of_memory,
        };
        let mut check =
            |answer: &Content, text: &Content| self.check_text(problem, case, answer, text);
        let Assessment { verdict, ruling } =
            comparison::compare(case, &observation, terms, &mut check);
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
        ruling.unwrap_or_else(|error| Ruling::Failed {
            message: error.to_string(),
        })
    }

    /// Runs a program that is not being judged. An error is the machine's; the program's failure is
    /// in the result.
    pub fn execute(&mut self, program: &Program, invocation: &Invocation) -> Result<Execution> {
        self.executor.execute(program, invocation)
    }

    /// The reference's answer to an input. Its limits are generous: whether it keeps the problem's
    /// is another question.
    pub fn reference(&mut self, problem: &Problem, input: &Content) -> Result<Content> {
        let source = match &problem.reference {
            Some(Reference::Builtin(name)) => {
                return (solvers::find(name)?.solve)(&input.to_vec()?).map(Content::from);
            }
            Some(Reference::Source(source)) => source,
            None => {
                let error = Error::input(format!(
                    "the problem `{}` has no reference solution",
                    problem.id
                ));
                return Err(error
                    .at(&problem.folder)
                    .help("put a right program in solutions/accepted/"));
            }
        };
        let program = self.build_reference(problem, source)?;
        if problem.interactor.is_some() {
            return self
                .interactors_answer(problem, &program, input)
                .map_err(|error| error.at(source));
        }
        let mut invocation = Invocation {
            args: problem.settings.program_args.clone(),
            input: input.clone(),
            ..Invocation::default()
        };
        let allowed = program.allowance(problem).apply(problem.limits);
        invocation.limits.time = Time(allowed.time.0 * 3).max(Time::secs(10));
        invocation.limits.memory = allowed.memory.max(Size::mib(1024));
        let run = self.execute(&program, &invocation)?;
        match run.failure() {
            Some(failure) => {
                Err(Error::input(format!("the reference failed: {failure}")).at(source))
            }
            None => Ok(run.stdout),
        }
    }

    /// What the interactor writes for the checker, after it has talked with the reference.
    fn interactors_answer(
        &mut self,
        problem: &Problem,
        reference: &Program,
        input: &Content,
    ) -> Result<Content> {
        let mut case = Case::of_pair(&problem.settings, input.clone(), Content::default());
        case.expected.stdout = None;
        let trial = self.try_case(problem, reference, &case)?;
        if trial.result.failed() {
            return Err(Error::input(format!(
                "the reference failed: {}",
                trial.result.message
            )));
        }
        Ok(trial.output)
    }

    fn build_reference(&mut self, problem: &Problem, source: &Path) -> Result<Program> {
        let is_it = |built: &&BuiltReference| {
            built.problem_folder == problem.folder && built.source == source
        };
        if let Some(built) = self.references.iter().find(is_it) {
            return Ok(built.program.clone());
        }
        let program = self
            .builder
            .build(problem, &Submission::at(source)?)
            .map_err(|failure| failure.of(source))?;
        let (problem_folder, source) = (problem.folder.clone(), source.to_owned());
        self.references.push(BuiltReference {
            problem_folder,
            source,
            program: program.clone(),
        });
        Ok(program)
    }
}

fn milliseconds(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e4).round() / 10.0
}
