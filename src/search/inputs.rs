//! What a problem knows about its inputs: a spec, validator programs, a generator program, or any
//! mix of them.

use std::ffi::OsString;

use crate::check::{Protocol, uncaught_exception};
use crate::engine::reference;
use crate::engine::{Content, Engine, Execution, Invocation, Runner};
use crate::files::{self, case};
use crate::model::{Clip, Error, Finding, Result};
use crate::problem::{Problem, Tool};
use crate::spec::{Scale, Spec, Validation};

/// The status with which a Kattis validator accepts an input.
const KATTIS_ACCEPTS: i32 = 42;

/// A problem's means to validate, generate and answer inputs that are not among its cases.
pub struct InputTools<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    pub spec: Option<Spec>,
    pub generator: Option<&'a Tool>,
}

/// What the spec and the validators say of one input.
#[derive(Default)]
pub struct InputCheck {
    /// Why it is illegal. The caller adds the file.
    pub violation: Option<Finding>,
    pub validation: Option<Validation>,
}

impl<'a> InputTools<'a> {
    pub fn open(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        Ok(Self::with_spec(
            engine,
            problem,
            problem.spec.as_deref().map(Spec::read).transpose()?,
        ))
    }

    pub fn with_spec(engine: &'a Engine, problem: &'a Problem, spec: Option<Spec>) -> Self {
        engine.hide(&problem.folder);
        Self {
            engine,
            problem,
            spec,
            generator: problem.generator.as_ref(),
        }
    }

    /// Narrows the inputs to those that meet more constraints. A generator program cannot follow
    /// them, so it is not used.
    pub fn pin(&mut self, pins: &[String]) -> Result<()> {
        let spec = self
            .spec
            .as_ref()
            .ok_or_else(|| Error::input("--set needs an input.spec"))?;
        (self.spec, self.generator) = (Some(spec.pinned(pins)?), None);
        Ok(())
    }

    /// Narrows the inputs to those of a group, if it has constraints of its own. A generator program
    /// cannot follow them, so it is not used.
    pub fn within(mut self, group: &str) -> Result<Self> {
        if let Some(spec) = self.spec_of_group(group)? {
            (self.spec, self.generator) = (Some(spec), None);
        }
        Ok(self)
    }

    /// `None` if the group has no constraints of its own.
    pub fn spec_of_group(&self, group: &str) -> Result<Option<Spec>> {
        let mut narrowed: Option<Spec> = None;
        for path in self.problem.specs_of_group(group) {
            narrowed = Some(match narrowed.as_ref().or(self.spec.as_ref()) {
                Some(outer) => outer.narrowed(&path)?,
                None => Spec::read(&path)?,
            });
        }
        Ok(narrowed)
    }

    /// Why an input does not belong in a group. The caller adds the file.
    pub fn breach_of_group(&self, group: &str, input: &Content) -> Result<Option<Finding>> {
        let Some(spec) = self.spec_of_group(group)? else {
            return Ok(None);
        };
        let validation = spec
            .validate(input.open()?)
            .map_err(|error| Error::io("read the input", &error))?;
        Ok(validation.violation.map(|violation| Finding {
            column: Some(violation.column),
            ..self
                .illegal(&format!("in the group {group}, {}", violation.message))
                .line(violation.line)
        }))
    }

    /// The validators' arguments for an input that is in no group: those of the last, most general,
    /// case.
    pub fn usual_args(&self) -> &'a [Vec<OsString>] {
        self.problem
            .cases
            .last()
            .map_or(&[], |case| &case.validator_args)
    }

    pub fn can_validate(&self) -> bool {
        self.spec.is_some() || !self.problem.validators.is_empty()
    }

    pub fn can_generate(&self) -> bool {
        (self.spec.is_some() || self.generator.is_some())
            && self.problem.require_plain_inputs().is_ok()
    }

    /// The error for a problem that has neither a spec nor the `program` that could stand in for
    /// it.
    pub fn missing_tool(&self, program: &str) -> Error {
        if let Err(error) = self.problem.require_plain_inputs() {
            return error;
        }
        Error::input(format!(
            "the problem `{}` has no input.spec and no {program}",
            self.problem.id
        ))
        .at(&self.problem.folder)
        .help(format!(
            "describe the input in input.spec, or name a {program} in problem.toml"
        ))
    }

    /// Validates an input as it was saved. `args` holds those of each validator.
    pub fn validate(
        &self,
        runner: &mut Runner,
        input: &Content,
        args: &[Vec<OsString>],
    ) -> Result<InputCheck> {
        let read = |spec: &Spec| {
            spec.validate(input.open()?)
                .map_err(|error| Error::io("read the input", &error))
        };
        let validation = self.spec.as_ref().map(read).transpose()?;
        let violation = match validation
            .as_ref()
            .and_then(|validation| validation.violation.as_ref())
        {
            Some(violation) => Some(Finding {
                column: Some(violation.column),
                ..self.illegal(&violation.message).line(violation.line)
            }),
            None => self.ask_validators(runner, input, args)?,
        };
        Ok(InputCheck {
            violation,
            validation,
        })
    }

    fn illegal(&self, message: &str) -> Finding {
        Finding::error(&self.problem.id, "illegal-input", message)
    }

    /// Validators see the input as submissions do.
    pub fn ask_validators(
        &self,
        runner: &mut Runner,
        input: &Content,
        args: &[Vec<OsString>],
    ) -> Result<Option<Finding>> {
        let input = match input {
            Content::File(path) if !self.problem.validators.is_empty() => {
                self.engine.case_input(self.problem, path)?
            }
            _ => input.clone(),
        };
        for (index, validator) in self.problem.validators.iter().enumerate() {
            let args = args.get(index).cloned().unwrap_or_default();
            let run = runner.execute(
                &self.engine.build_tool(validator)?,
                &Invocation {
                    args,
                    input: input.clone(),
                    ..Invocation::default()
                },
            )?;
            let accepting_status = if validator.protocol == Protocol::Kattis {
                KATTIS_ACCEPTS
            } else {
                0
            };
            if run.status() == Some(accepting_status) {
                continue;
            }
            let reason = why_refused(&run)?;
            let message = format!("{} refuses it: {reason}", name_of(validator));
            return Ok(Some(Finding {
                line: line_named_in(&reason),
                ..self.illegal(&message)
            }));
        }
        Ok(None)
    }

    /// The generator's input for a seed; an illegal one is the generator's fault.
    pub fn run_generator(
        &self,
        runner: &mut Runner,
        generator: &Tool,
        seed: u64,
    ) -> Result<Vec<u8>> {
        self.run_generator_with(runner, generator, seed, &[])
    }

    /// `args` follow the seed.
    pub fn run_generator_with(
        &self,
        runner: &mut Runner,
        generator: &Tool,
        seed: u64,
        args: &[String],
    ) -> Result<Vec<u8>> {
        let invocation = Invocation {
            args: [seed.to_string()]
                .iter()
                .chain(args)
                .map(OsString::from)
                .collect(),
            ..Invocation::default()
        };
        let run = runner.execute(&self.engine.build_tool(generator)?, &invocation)?;
        let fault = |what: String| {
            Error::input(format!("for the seed {seed}, the generator {what}")).at(&generator.source)
        };
        if let Some(failure) = run.failure() {
            return Err(fault(format!("failed: {failure}")));
        }
        let input = self.tidied(&run.stdout.to_vec()?);
        match self
            .validate(runner, &input.clone().into(), self.usual_args())?
            .violation
        {
            Some(Finding {
                line: Some(line),
                message,
                ..
            }) => Err(fault(format!(
                "made an illegal input: line {line}: {message}"
            ))),
            Some(Finding { message, .. }) => {
                Err(fault(format!("made an illegal input: {message}")))
            }
            None => Ok(input),
        }
    }

    /// The spec's input for a seed, drawn again while the validators refuse it. `None` if they keep
    /// refusing.
    pub fn draw(
        &self,
        runner: &mut Runner,
        spec: &Spec,
        seed: u64,
        scale: Option<Scale>,
        draws: u64,
    ) -> Result<Option<Vec<u8>>> {
        for draw in 0..draws {
            let input = spec.generate(seed.wrapping_add(draw << 40), scale)?;
            if self.problem.validators.is_empty()
                || self
                    .ask_validators(runner, &input.clone().into(), self.usual_args())?
                    .is_none()
            {
                return Ok(Some(input));
            }
        }
        Ok(None)
    }

    /// The reference's answer. An interactor needs none.
    pub fn answer(&self, runner: &mut Runner, input: &Content) -> Result<Content> {
        if self.problem.makes_answers() {
            reference::answer(runner, self.problem, input)
        } else {
            Ok(Content::default())
        }
    }

    pub fn is_interactive(&self) -> bool {
        self.problem.interactor.is_some()
    }

    /// An input as it is stored.
    pub fn tidied(&self, input: &[u8]) -> Vec<u8> {
        let given = case::given_input(input);
        let by_spec = self
            .spec
            .as_ref()
            .and_then(|spec| spec.tidied(&case::plain_text(&given, || self.problem.region())));
        by_spec.unwrap_or_else(|| given.into_owned())
    }
}

impl InputCheck {
    /// What is untidy about how the input was saved, as one warning.
    pub fn format_warning(&self, inputs: &InputTools, input: &Content) -> Result<Option<Finding>> {
        const EXAMINED: usize = 64 << 20;
        let warning = |message: &str| Finding::warning(&inputs.problem.id, "untidy-file", message);
        let Some(validation) = &self.validation else {
            let head = input.head(EXAMINED)?;
            let whole_lines = head
                .iter()
                .rposition(|&byte| byte == b'\n')
                .filter(|_| head.len() == EXAMINED);
            let head = &head[..whole_lines.map_or(head.len(), |at| at + 1)];
            let message = "the file has a BOM or CRLF, or is UTF-16";
            return Ok((*case::given_input(head) != *head).then(|| warning(message)));
        };
        let words: Vec<&str> = validation
            .format_issues
            .iter()
            .map(|(issue, _)| issue.describe())
            .collect();
        Ok(validation
            .format_issues
            .first()
            .map(|(_, line)| warning(&words.join("; ")).line(*line)))
    }
}

/// What a validator said about an input, on one line, or else how it ended.
fn why_refused(run: &Execution) -> Result<String> {
    let stdout = run.stdout.head(1000)?;
    let all_output = || format!("{}\n{}", run.stderr, String::from_utf8_lossy(&stdout));
    let said = uncaught_exception(run.stderr.as_bytes()).unwrap_or_else(all_output);
    let said = Clip::of(said.trim().as_bytes(), 300).text;
    if said.is_empty() {
        return Ok(run
            .failure()
            .unwrap_or(format!("exit status 0, where {KATTIS_ACCEPTS} accepts")));
    }
    Ok(said.replace('\n', " "))
}

/// The 3 of `on line 3: ...`.
fn line_named_in(message: &str) -> Option<usize> {
    let (_, rest) = message.split_once("line ")?;
    rest.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

fn name_of(tool: &Tool) -> String {
    files::name_of(tool.source.file_name().unwrap_or_default().as_ref())
}
