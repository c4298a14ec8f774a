//! Whether a case's answer is there, is cleanly saved, and agrees with a reference that can be
//! trusted.

use std::path::{Path, PathBuf};

use super::verifier::Verifier;
use crate::authoring::destination::Destination;
use crate::authoring::findings::{JUDGE_ERROR, finding_of_error, rejection};
use crate::check::{Comparison, compare};
use crate::engine::reference;
use crate::engine::{Case, Content, Runner};
use crate::files;
use crate::files::case::plain_text;
use crate::model::{Error, Finding, Result, Ruling};
use crate::problem::{FilePair, Reference, SavedCase};
use crate::solvers;

/// An answer's start shows how it was saved.
const EXAMINED: usize = 1 << 20;
pub const FIX: &str = "`judge verify --fix`";

/// The checks of one case in progress, and what they have found and changed.
pub struct CaseCheck<'a> {
    pub verifier: &'a Verifier<'a>,
    pub case: &'a SavedCase,
    pub pair: &'a FilePair,
    pub fix: bool,
    pub findings: Vec<Finding>,
    pub fixed: Vec<PathBuf>,
}

impl<'a> CaseCheck<'a> {
    pub fn new(
        verifier: &'a Verifier<'a>,
        case: &'a SavedCase,
        pair: &'a FilePair,
        fix: bool,
    ) -> Self {
        Self {
            verifier,
            case,
            pair,
            fix,
            findings: Vec::new(),
            fixed: Vec::new(),
        }
    }

    /// The reference is not run on an input that is not legal.
    pub fn check_answer(&mut self, runner: &mut Runner, is_legal: bool) -> Result<()> {
        let (verifier, case, pair) = (self.verifier, self.case, self.pair);
        let (engine, problem) = (verifier.inputs.engine, verifier.inputs.problem);
        // Where line ends count, a program that prints the answer's own would be wrong after
        // cleaning.
        if let Some(path) = pair
            .answer
            .as_ref()
            .filter(|_| !case.settings.comparison.sees_line_ends())
            .filter(|_| problem.generated_case(&case.name).is_none())
        {
            self.check_how_saved(path)?;
        }
        if verifier.inputs.is_interactive() {
            return Ok(());
        }
        let input = engine.case_input(problem, &pair.input)?;
        let output = if is_legal && problem.reference.is_some() {
            self.trusted_output(runner, &input)?
        } else {
            None
        };
        match (&pair.answer, output) {
            (Some(path), Some(output)) => {
                let ruling = runner.check(problem, &engine.load_case(problem, case)?, &output);
                if let Ruling::Failed { message } = ruling {
                    self.findings
                        .push(verifier.error(JUDGE_ERROR, path, message));
                } else if let Some(why) = rejection(ruling) {
                    let message = format!(
                        "the reference disagrees with this answer: {why}; if the reference is right, run `judge reanswer {}`",
                        problem.id
                    );
                    self.findings
                        .push(verifier.error("wrong-answer", path, message));
                }
            }
            (Some(_), None) => {}
            (None, Some(output)) if self.fix => {
                let path = Destination::answer_path(problem, &pair.input);
                if files::create_new(&path, &output.to_vec()?)? {
                    self.fixed.push(path);
                }
            }
            (None, output) => {
                let remedy = match output {
                    Some(_) => format!("{FIX} writes the reference's"),
                    None => "write it beside the input".into(),
                };
                let message = format!("the case {} has no answer; {remedy}", case.name);
                self.findings
                    .push(verifier.error("missing-answer", &pair.input, message));
            }
        }
        Ok(())
    }

    fn check_how_saved(&mut self, path: &Path) -> Result<()> {
        let problem = self.verifier.inputs.problem;
        let saved = Content::File(path.to_owned());
        let head = saved.head(EXAMINED)?;
        // A head must not end in the middle of a character.
        let end = if head.len() < EXAMINED {
            head.len()
        } else {
            head.iter().rposition(u8::is_ascii).unwrap_or(0)
        };
        if *plain_text(&head[..end], || problem.region()) == head[..end] {
            return Ok(());
        }
        if self.fix {
            files::replace(path, &plain_text(&saved.to_vec()?, || problem.region()))?;
            self.fixed.push(path.to_owned());
        } else {
            let message =
                format!("the file has a BOM, CRLF or another encoding than UTF-8; {FIX} cleans it");
            self.findings
                .push(self.verifier.warning("untidy-file", path, message));
        }
        Ok(())
    }

    /// The reference's output, if a second run or each other built-in solver agrees with it.
    fn trusted_output(&mut self, runner: &mut Runner, input: &Content) -> Result<Option<Content>> {
        let problem = self.verifier.inputs.problem;
        if let Some(Reference::Builtin(name)) = &problem.reference {
            solvers::find(name)?;
        }
        let output = match reference::answer(runner, problem, input) {
            Ok(output) => output,
            Err(error) => {
                let mut failure = finding_of_error(problem, "reference-failed", &error);
                if failure.path.is_none() || failure.message.starts_with("the reference failed") {
                    failure = Finding {
                        line: None,
                        ..failure
                    }
                    .at(&self.pair.input);
                }
                self.findings.push(failure);
                return Ok(None);
            }
        };
        let is_trusted = match &problem.reference {
            Some(Reference::Builtin(name)) => {
                self.do_solvers_agree(runner, name, input, &output)?
            }
            Some(Reference::Source(source)) => {
                self.does_second_run_agree(runner, source, input, &output)?
            }
            None => true,
        };
        Ok(is_trusted.then_some(output))
    }

    fn do_solvers_agree(
        &mut self,
        runner: &mut Runner,
        name: &str,
        input: &Content,
        output: &Content,
    ) -> Result<bool> {
        let reference = solvers::find(name)?;
        for other in
            solvers::for_problem(reference.problem).filter(|other| other.name != reference.name)
        {
            let disagreement = match (other.solve)(&input.to_vec()?) {
                Ok(other_output) => {
                    self.why_rejected(runner, [input, output, &other_output.into()])
                }
                Err(error) => Some(error.to_string()),
            };
            if let Some(why) = disagreement {
                let (one, other) = (reference.full_name(), other.full_name());
                let message = format!("the built-in solvers {one} and {other} disagree: {why}");
                self.findings.push(self.verifier.error(
                    "solvers-disagree",
                    &self.pair.input,
                    message,
                ));
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn does_second_run_agree(
        &mut self,
        runner: &mut Runner,
        source: &Path,
        input: &Content,
        output: &Content,
    ) -> Result<bool> {
        const CODE: &str = "nondeterministic-reference";
        let second =
            reference::answer(runner, self.verifier.inputs.problem, input).unwrap_or_default();
        if are_identical(output, &second)? {
            return Ok(true);
        }
        let message =
            "the reference is not deterministic: two runs on one input gave different outputs";
        let agrees = self
            .why_rejected(runner, [input, output, &second])
            .is_none();
        self.findings.push(if agrees {
            self.verifier.warning(CODE, source, message)
        } else {
            self.verifier.error(
                CODE,
                source,
                format!("{message}, of which the checker accepts only one"),
            )
        });
        Ok(agrees)
    }

    fn why_rejected(
        &self,
        runner: &Runner,
        [input, answer, output]: [&Content; 3],
    ) -> Option<String> {
        let case = Case::of_pair(&self.case.settings, input.clone(), answer.clone());
        rejection(runner.check(self.verifier.inputs.problem, &case, output))
    }
}

fn are_identical(a: &Content, b: &Content) -> Result<bool> {
    let ruling = compare(&Comparison::Exact, a.open()?, b.open()?);
    Ok(ruling.map_err(|error| Error::io("compare outputs", &error))? == Ruling::Accepted)
}
