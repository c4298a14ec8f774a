//! Vets new inputs, answers them, tries the known solutions on them, and stores them as cases.

use std::fs;
use std::path::PathBuf;

use super::cases::complaint;
use super::{Observer, finding};
use crate::engine::{Case, Content, Event, Job, Mode, Runner};
use crate::files::case::plain_text;
use crate::model::{Blame, Error, Finding, PathContext, Result, Ruling, Verdict};
use crate::problem::SavedCase;
use crate::stress::{Catalogue, Destination, Inputs};

pub struct Candidate {
    /// Where it came from, for messages.
    pub origin: PathBuf,
    pub input: Content,
    pub answer: Option<Content>,
    /// The name that it would like.
    pub name: Option<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Offer<'a> {
    pub group: Option<&'a str>,
    /// A name that is taken is refused, not changed.
    pub keeps_names: bool,
    pub is_dry_run: bool,
}

pub struct Addition {
    pub origin: PathBuf,
    /// The case that it has become, unless a finding refused it.
    pub case: Option<SavedCase>,
    pub findings: Vec<Finding>,
    /// Each known solution, the verdict of its folder, and its verdict on this case.
    pub verdicts: Vec<(String, Verdict, Verdict)>,
}

struct Vetted {
    input: Content,
    answer: Option<Content>,
}

pub fn add(
    inputs: &Inputs,
    candidates: Vec<Candidate>,
    offer: Offer,
    observer: &dyn Observer,
) -> Result<Vec<Addition>> {
    let (engine, problem) = (inputs.engine, inputs.problem);
    let (mut destination, mut catalogue) =
        (Destination::new(problem, offer.group)?, Catalogue::of(engine, problem, |_| true)?);
    let (mut runner, mut additions, mut admitted) = (engine.runner(), Vec::new(), Vec::new());
    observer.expect(candidates.len());
    for candidate in candidates {
        let mut findings = Vec::new();
        let vetted = vet(inputs, &mut runner, &candidate, &destination, &catalogue, &mut findings)?;
        let taken =
            candidate.name.as_ref().filter(|name| vetted.is_some() && offer.keeps_names && !destination.is_free(name));
        findings.extend(taken.map(|name| {
            Finding::error(
                &problem.id,
                "name-taken",
                format!("there is a case `{name}` already; choose another --name"),
            )
        }));
        let mut case = None;
        if let Some(vetted) = vetted.filter(|_| taken.is_none()) {
            let reserved = destination.reserve(candidate.name.as_deref())?;
            catalogue.insert(&vetted.input, &reserved.name)?;
            admitted.push((additions.len(), reserved.clone(), vetted));
            case = Some(reserved);
        }
        observer.advance(&candidate.origin.to_string_lossy());
        let findings = findings.into_iter().map(|finding| finding.at(&candidate.origin)).collect();
        additions.push(Addition { origin: candidate.origin, case, findings, verdicts: Vec::new() });
    }
    if !admitted.is_empty() {
        try_solutions(inputs, &admitted, &mut additions, observer)?;
    }
    for (_, case, vetted) in admitted.iter().filter(|_| !offer.is_dry_run) {
        Destination::store(case, &vetted.input, vetted.answer.as_ref())?;
    }
    Ok(additions)
}

/// The clean input and its answer, unless an error among `findings` refuses them.
fn vet(
    inputs: &Inputs,
    runner: &mut Runner,
    candidate: &Candidate,
    destination: &Destination,
    catalogue: &Catalogue,
    findings: &mut Vec<Finding>,
) -> Result<Option<Vetted>> {
    let (problem, neighbour) = (inputs.problem, destination.neighbour());
    let input = Content::from(inputs.tidied(&candidate.input.to_vec()?));
    let settings = neighbour.map_or(&problem.settings, |case| &case.settings);
    let given = candidate
        .answer
        .as_ref()
        .map(|answer| answer.to_vec())
        .transpose()?
        .map(|bytes| if settings.comparison.sees_line_ends() { bytes } else { plain_text(&bytes).into_owned() })
        .map(Content::from);
    let refusal = |code, message: String| Finding::error(&problem.id, code, message);
    let objection = match inputs
        .examine(runner, &input, neighbour.map_or(inputs.usual_args(), |case| &case.validator_args))?
        .objection
    {
        None if !inputs.can_validate() && input.size().0 == 0 => {
            Some(refusal("illegal-input", "the input is empty".into()))
        }
        None => catalogue
            .find(&input)?
            .map(|twin| refusal("duplicate-case", format!("this input is the same as that of {twin}"))),
        objection => objection,
    };
    if let Some(objection) = objection {
        findings.push(objection);
        return Ok(None);
    }
    if !inputs.can_validate() {
        findings.push(Finding::warning(
            &problem.id,
            "no-validator",
            "nothing has checked this input; describe inputs in input.spec",
        ));
    }
    if inputs.is_interactive() {
        return Ok(Some(Vetted { input, answer: given.or_else(|| problem.is_package.then(Content::default)) }));
    } else if problem.reference.is_none() && given.is_some() {
        findings.push(Finding::warning(
            &problem.id,
            "no-reference",
            "nothing has checked this answer; put a right program in solutions/accepted/",
        ));
        return Ok(Some(Vetted { input, answer: given }));
    }
    let answer = match runner.reference(problem, &input) {
        Ok(answer) => answer,
        Err(error) if error.blame == Blame::Machine || problem.reference.is_none() => return Err(error),
        Err(error) => {
            findings.push(Finding { line: None, ..finding(problem, "reference-failed", &error) });
            return Ok(None);
        }
    };
    let case = Case::of_pair(settings, input.clone(), answer.clone());
    let why = match given.map(|given| runner.check(problem, &case, &given)) {
        Some(Ruling::Failed { message }) => return Err(Error::machine(message)),
        ruling => ruling.and_then(complaint),
    };
    findings.extend(
        why.as_ref().map(|why| refusal("wrong-answer", format!("the reference rejects the given answer: {why}"))),
    );
    Ok(why.is_none().then_some(Vetted { input, answer: Some(answer) }))
}

fn try_solutions(
    inputs: &Inputs,
    admitted: &[(usize, SavedCase, Vetted)],
    additions: &mut [Addition],
    observer: &dyn Observer,
) -> Result<()> {
    let (engine, old) = (inputs.engine, inputs.problem.cases.len());
    let folder = tempfile::tempdir_in(engine.temp_dir()).cannot("create a folder in", engine.temp_dir())?;
    let mut problem = inputs.problem.clone();
    for (index, case, vetted) in admitted {
        let put = |extension: &str, content: &Content| {
            let path = folder.path().join(format!("{index}.{extension}"));
            fs::File::create(&path)
                .and_then(|mut file| content.copy_to(&mut file))
                .cannot("write", &path)
                .map(|()| path)
        };
        let answer = vetted.answer.as_ref().map(|answer| put("out", answer)).transpose()?;
        problem.cases.push(SavedCase { input: put("in", &vetted.input)?, answer, ..case.clone() });
    }
    let job = |solution| {
        Ok(Job { cases: Some((old..problem.cases.len()).collect()), ..Job::of_solution(&problem, solution)? })
    };
    let jobs = problem.solutions.iter().map(job).collect::<Result<Vec<_>>>()?;
    observer.expect(jobs.len());
    let judgements = engine.judge(&jobs, Mode::default(), &mut |event| {
        if let Event::Judged(judgement) = event {
            observer.advance(&judgement.submission);
        }
    });
    for (solution, judgement) in problem.solutions.iter().zip(&judgements) {
        for (at, (index, ..)) in admitted.iter().enumerate() {
            let (addition, result) =
                (&mut additions[*index], judgement.cases.get(old + at).filter(|result| result.verdict.is_some()));
            let verdict = result.and_then(|result| result.verdict).unwrap_or(judgement.verdict);
            let why = result.map_or(&judgement.message, |result| &result.message).lines().next().unwrap_or_default();
            let remark = match verdict {
                Verdict::JudgeError => {
                    Some(("untried-solution", format!("{} could not be tried: {why}", solution.name)))
                }
                _ if solution.verdict == Verdict::Accepted && verdict != Verdict::Accepted => {
                    Some(("accepted-disagrees", format!("{} disagrees, with {verdict}: {why}", solution.name)))
                }
                _ => None,
            };
            addition.findings.extend(
                remark.map(|(code, message)| Finding::warning(&problem.id, code, message).at(&addition.origin)),
            );
            addition.verdicts.push((solution.name.clone(), solution.verdict, verdict));
        }
    }
    Ok(())
}
