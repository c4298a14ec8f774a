//! Decides whether one input may become a case, and finds its answer.

use std::path::PathBuf;

use super::destination::Destination;
use super::findings::{finding_of_error, rejection};
use crate::engine::reference;
use crate::engine::{Case, Content, Runner};
use crate::files::case::plain_text;
use crate::model::{Blame, Error, Finding, Result, Ruling};
use crate::problem::generated::InputRecipe;
use crate::search::{CaseIndex, InputTools};

/// An input that is offered as a case.
pub struct Candidate {
    /// Where it came from, for messages.
    pub origin: PathBuf,
    pub input: Content,
    /// The answer that the user expects.
    pub answer: Option<Content>,
    /// The name that the case should have if it is free.
    pub name: Option<String>,
    /// What made it, if it is to be made on demand.
    pub recipe: Option<InputRecipe>,
}

/// A legal, new input and its answer, as they are to be stored.
pub struct AdmittedInput {
    pub input: Content,
    pub answer: Option<Content>,
}

/// `None` if an error among `findings` refuses the candidate.
pub fn admit(
    inputs: &InputTools,
    runner: &mut Runner,
    candidate: &Candidate,
    destination: &Destination,
    known: &CaseIndex,
    findings: &mut Vec<Finding>,
) -> Result<Option<AdmittedInput>> {
    let problem = inputs.problem;
    let input = Content::from(inputs.tidied(&candidate.input.to_vec()?));
    let settings = destination
        .neighbour()
        .map_or(&problem.settings, |case| &case.settings);
    let given = match candidate.answer.as_ref().map(Content::to_vec).transpose()? {
        Some(bytes) if settings.comparison.sees_line_ends() => Some(Content::from(bytes)),
        Some(bytes) => Some(Content::from(
            plain_text(&bytes, || problem.region()).into_owned(),
        )),
        None => None,
    };
    if let Some(refusal) = refusal_of_input(inputs, runner, &input, destination, known)? {
        findings.push(refusal);
        return Ok(None);
    }
    if !inputs.can_validate() && problem.specs_of_group(destination.group()).is_empty() {
        let message = "nothing has checked this input; describe inputs in input.spec";
        findings.push(Finding::warning(&problem.id, "no-validator", message));
    }
    if !problem.makes_answers() {
        let answer = given.or_else(|| problem.is_package.then(Content::default));
        return Ok(Some(AdmittedInput { input, answer }));
    }
    if problem.reference.is_none() && given.is_some() {
        let message = "nothing has checked this answer; put a right program in solutions/accepted/";
        findings.push(Finding::warning(&problem.id, "no-reference", message));
        return Ok(Some(AdmittedInput {
            input,
            answer: given,
        }));
    }
    let answer = match reference::answer(runner, problem, &input) {
        Ok(answer) => answer,
        Err(error) if error.blame == Blame::Machine || problem.reference.is_none() => {
            return Err(error);
        }
        Err(error) => {
            findings.push(Finding {
                line: None,
                ..finding_of_error(problem, "reference-failed", &error)
            });
            return Ok(None);
        }
    };
    if let Some(given) = given {
        let case = Case::of_pair(settings, input.clone(), answer.clone());
        let ruling = runner.check(problem, &case, &given);
        if let Ruling::Failed { message } = ruling {
            return Err(Error::machine(message));
        }
        if let Some(why) = rejection(ruling) {
            let message = format!("the reference rejects the given answer: {why}");
            findings.push(Finding::error(&problem.id, "wrong-answer", message));
            return Ok(None);
        }
    }
    Ok(Some(AdmittedInput {
        input,
        answer: Some(answer),
    }))
}

/// Why an input is illegal or adds nothing.
fn refusal_of_input(
    inputs: &InputTools,
    runner: &mut Runner,
    input: &Content,
    destination: &Destination,
    known: &CaseIndex,
) -> Result<Option<Finding>> {
    let id = &inputs.problem.id;
    let validator_args = destination
        .neighbour()
        .map_or(inputs.usual_args(), |case| &case.validator_args);
    if let Some(violation) = inputs.validate(runner, input, validator_args)?.violation {
        return Ok(Some(violation));
    }
    if let Some(breach) = inputs.breach_of_group(destination.group(), input)? {
        return Ok(Some(breach));
    }
    if !inputs.can_validate() && input.size().0 == 0 {
        return Ok(Some(Finding::error(
            id,
            "illegal-input",
            "the input is empty",
        )));
    }
    let duplicate = |twin| {
        Finding::error(
            id,
            "duplicate-case",
            format!("this input is the same as that of {twin}"),
        )
    };
    Ok(known.find(input)?.map(duplicate))
}
