//! Each case on its own (legal, tidy, rightly answered), then all together (no duplicates, every bound reached).

use std::collections::HashMap;
use std::path::PathBuf;

use super::{Audit, JUDGE_ERROR, Verification, finding};
use crate::check::{Comparison, compare};
use crate::engine::{Case, Content, Runner};
use crate::files;
use crate::files::case::{ends_in_empty_line, plain_text};
use crate::model::{Error, Finding, Result, Ruling};
use crate::problem::{Reference, SavedCase};
use crate::solvers;
use crate::spec::{Scale, Validation};
use crate::stress::{Destination, fingerprint, in_parallel};

/// An answer's start shows how it was saved.
const EXAMINED: usize = 1 << 20;
const FIX: &str = "`judge verify --fix`";

#[derive(Default)]
struct Checked {
    findings: Vec<Finding>,
    fixed: Vec<PathBuf>,
    written_answer: Option<PathBuf>,
    fingerprint: Option<blake3::Hash>,
    validation: Option<Validation>,
}

/// Why a checker refused an output, if it did.
pub(super) fn complaint(ruling: Ruling) -> Option<String> {
    match ruling {
        Ruling::Accepted | Ruling::Scored { .. } => None,
        Ruling::Partial { message, .. }
        | Ruling::Wrong { message, .. }
        | Ruling::Layout { message, .. }
        | Ruling::Failed { message } => Some(message),
    }
}

fn are_identical(a: &Content, b: &Content) -> Result<bool> {
    let ruling =
        compare(&Comparison::Exact, a.open()?, b.open()?).map_err(|error| Error::io("compare outputs", &error))?;
    Ok(ruling == Ruling::Accepted)
}

impl Audit<'_> {
    /// Returns the cases that were given an answer, and its file.
    pub(super) fn cases(&self, fixes: bool, report: &mut Verification) -> Vec<(usize, PathBuf)> {
        let problem = self.inputs.problem;
        self.observer.expect(problem.cases.len());
        let checked = in_parallel(self.inputs.engine, &problem.cases, |runner, case| {
            let mut checked = Checked::default();
            let outcome = self
                .input(runner, case, fixes, &mut checked)
                .and_then(|is_legal| self.answer(runner, case, fixes, is_legal, &mut checked));
            checked.findings.extend(outcome.err().map(|error| finding(problem, "broken-program", &error)));
            self.observer.advance(&case.name);
            checked
        });
        let (mut first_with, mut validations, mut written) = (HashMap::new(), Vec::new(), Vec::new());
        for (index, (case, checked)) in problem.cases.iter().zip(checked).enumerate() {
            report.findings.extend(checked.findings);
            report.fixed.extend(checked.fixed);
            validations.extend(checked.validation);
            written.extend(checked.written_answer.map(|path| (index, path)));
            // Packages link one case into several groups on purpose.
            let Some(fingerprint) = checked.fingerprint.filter(|_| !case.input.is_symlink()) else { continue };
            let first: &SavedCase = first_with.entry((fingerprint, &case.settings.program_args)).or_insert(case);
            if first.name != case.name {
                report.findings.push(self.warning(
                    "duplicate-case",
                    &case.input,
                    format!("this input is the same as that of {}", first.name),
                ));
            }
        }
        if !validations.is_empty() {
            self.coverage(&validations, report);
        }
        written
    }

    /// Whether the input is legal.
    fn input(&self, runner: &mut Runner, case: &SavedCase, fixes: bool, checked: &mut Checked) -> Result<bool> {
        let saved = Content::File(case.input.clone());
        let given = self.inputs.engine.case_input(self.inputs.problem, &case.input)?;
        checked.fingerprint = Some(fingerprint(&given)?);
        if !self.inputs.can_validate() && matches!(&given, Content::Bytes(bytes) if ends_in_empty_line(bytes)) {
            let message = "the input ends in an empty line, on which many right programs crash; remove it, or if it belongs there, say so in input.spec";
            checked.findings.push(self.warning("empty-last-line", &case.input, message));
        }
        let examination = self.inputs.examine(runner, &saved, &case.validator_args).unwrap_or_else(|error| {
            checked.findings.push(finding(self.inputs.problem, "broken-program", &error));
            Default::default()
        });
        match examination.untidiness(&self.inputs, &saved)? {
            Some(_) if fixes => {
                files::replace(&case.input, &self.inputs.tidied(&saved.to_vec()?))?;
                checked.fixed.push(case.input.clone());
            }
            Some(untidy) => checked
                .findings
                .push(Finding { message: format!("{}; {FIX} cleans it", untidy.message), ..untidy.at(&case.input) }),
            None => {}
        }
        let is_legal = examination.objection.is_none();
        checked.findings.extend(examination.objection.map(|objection| objection.at(&case.input)));
        checked.validation = examination.validation;
        Ok(is_legal)
    }

    fn answer(
        &self,
        runner: &mut Runner,
        case: &SavedCase,
        fixes: bool,
        is_legal: bool,
        checked: &mut Checked,
    ) -> Result<()> {
        let (engine, problem) = (self.inputs.engine, self.inputs.problem);
        // Where line ends count, a program that prints the answer's own would be wrong after cleaning.
        if let Some(path) = case.answer.as_ref().filter(|_| !case.settings.comparison.sees_line_ends()) {
            let saved = Content::File(path.clone());
            let head = saved.head(EXAMINED)?;
            let head = &head
                [..if head.len() < EXAMINED { head.len() } else { head.iter().rposition(u8::is_ascii).unwrap_or(0) }];
            if *plain_text(head) != *head && fixes {
                files::replace(path, &plain_text(&saved.to_vec()?))?;
                checked.fixed.push(path.clone());
            } else if *plain_text(head) != *head {
                checked.findings.push(self.warning(
                    "untidy-file",
                    path,
                    format!("the file has a BOM, CRLF or another encoding than UTF-8; {FIX} cleans it"),
                ));
            }
        }
        if self.inputs.is_interactive() {
            return Ok(());
        }
        let input = engine.case_input(self.inputs.problem, &case.input)?;
        let given =
            if is_legal && problem.reference.is_some() { self.reference(runner, case, &input, checked)? } else { None };
        match (&case.answer, given) {
            (Some(path), Some(given)) => match runner.check(problem, &engine.load_case(problem, case)?, &given) {
                Ruling::Failed { message } => checked.findings.push(self.error(JUDGE_ERROR, path, message)),
                ruling => checked.findings.extend(complaint(ruling).map(|why| {
                    self.error("wrong-answer", path, format!("the reference disagrees with this answer: {why}"))
                })),
            },
            (Some(_), None) => {}
            (None, Some(given)) if fixes => {
                let path = Destination::answer_path(problem, &case.input);
                if files::create_new(&path, &given.to_vec()?)? {
                    checked.fixed.push(path.clone());
                    checked.written_answer = Some(path);
                }
            }
            (None, given) => {
                let remedy = if given.is_some() {
                    format!("{FIX} writes the reference's")
                } else {
                    "write it beside the input".into()
                };
                checked.findings.push(self.error(
                    "missing-answer",
                    &case.input,
                    format!("the case {} has no answer; {remedy}", case.name),
                ));
            }
        }
        Ok(())
    }

    /// The reference's answer, if it can be trusted: a second run, or each other built-in solver, must bear it out.
    fn reference(
        &self,
        runner: &mut Runner,
        case: &SavedCase,
        input: &Content,
        checked: &mut Checked,
    ) -> Result<Option<Content>> {
        let problem = self.inputs.problem;
        if let Some(Reference::Builtin(name)) = &problem.reference {
            solvers::find(name)?;
        }
        let first = match runner.reference(problem, input) {
            Ok(first) => first,
            Err(error) => {
                let mut failure = finding(problem, "reference-failed", &error);
                if failure.path.is_none() || failure.message.starts_with("the reference failed") {
                    failure = Finding { line: None, ..failure }.at(&case.input);
                }
                checked.findings.push(failure);
                return Ok(None);
            }
        };
        let objection = |runner: &mut Runner, other: &Content| {
            complaint(runner.check(problem, &Case::of_pair(&case.settings, input.clone(), first.clone()), other))
        };
        match &problem.reference {
            Some(Reference::Builtin(name)) => {
                let reference = solvers::find(name)?;
                for other in solvers::for_problem(reference.problem).filter(|other| other.name != reference.name) {
                    if let Some(why) = (other.solve)(&input.to_vec()?)
                        .map_or_else(|error| Some(error.to_string()), |given| objection(runner, &given.into()))
                    {
                        let message = format!(
                            "the built-in solvers {} and {} disagree: {why}",
                            reference.full_name(),
                            other.full_name()
                        );
                        checked.findings.push(self.error("solvers-disagree", &case.input, message));
                        return Ok(None);
                    }
                }
            }
            Some(Reference::Source(source)) => {
                let second = runner.reference(problem, input).unwrap_or_default();
                if !are_identical(&first, &second)? {
                    let message = "the reference is not deterministic: two runs on one input gave different outputs";
                    if objection(runner, &second).is_some() {
                        checked.findings.push(self.error(
                            "nondeterministic-reference",
                            source,
                            format!("{message}, of which the checker accepts only one"),
                        ));
                        return Ok(None);
                    }
                    checked.findings.push(self.warning("nondeterministic-reference", source, message));
                }
            }
            None => {}
        }
        Ok(Some(first))
    }

    /// Reports the bounds that no case reaches although some legal input does.
    fn coverage(&self, validations: &[Validation], report: &mut Verification) {
        let problem = self.inputs.problem;
        let Some((spec, path)) = self.inputs.spec.as_ref().zip(problem.spec.as_ref()) else { return };
        for remark in spec.unreached(validations) {
            let Ok(pinned) = spec.pinned(std::slice::from_ref(&remark.text)) else { continue };
            let reaches = |seed: &u64| {
                let input = pinned.generate(*seed, Some(Scale::Tiny)).ok()?;
                let still_unreached = spec.unreached(&[spec.validate(&input[..]).ok()?]);
                Some((!still_unreached.contains(&remark)).then_some(*seed))
            };
            if let Some(seed) = (1..=8).map_while(|seed| reaches(&seed)).flatten().next() {
                let (id, bound) = (&problem.id, &remark.text);
                let message = format!(
                    "no case has {bound}; add one with `judge gen {id} --set '{bound}' --size tiny --seed {seed} | judge add {id} -`"
                );
                report.findings.push(self.warning("unreached-bound", path, message).line(remark.line));
            }
        }
    }
}
