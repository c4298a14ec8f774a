//! Finds the answers that change, and stores all of them or none.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::change::{AnswerChange, Update};
use super::listed;
use crate::authoring::destination::Destination;
use crate::authoring::findings::{finding_of_error, rejection};
use crate::authoring::progress::Observer;
use crate::authoring::recording::at_case;
use crate::engine::{Case, Content, Engine, Runner};
use crate::files::{self, paths};
use crate::model::{Error, Finding, Result};
use crate::problem::case_list::Editor;
use crate::problem::generated::{self, GeneratedCase};
use crate::problem::{CaseContent, FilePair, SavedCase};
use crate::search::generated::{kept, make};
use crate::search::{InputTools, in_parallel};
use crate::workspace::Workspace;

/// What answering a problem's cases again has found.
pub struct Reanswered {
    pub problem: String,
    pub cases: usize,
    pub changes: Vec<AnswerChange>,
    /// The cases that could not be answered. If there is one, nothing is stored.
    pub findings: Vec<Finding>,
    pub is_stored: bool,
}

/// An answer stays as it is if the checker takes it and the reference's output for equal.
pub fn reanswer(
    workspace: &Workspace,
    engine: &Engine,
    name: &str,
    is_dry_run: bool,
    observer: &dyn Observer,
) -> Result<Reanswered> {
    let problem = workspace.draft(name)?;
    if !is_dry_run {
        workspace.require_writable(&problem)?;
    }
    if problem.reference.is_none() && problem.makes_answers() {
        let error = Error::input(format!(
            "the problem `{}` has no reference solution",
            problem.id
        ));
        return Err(error
            .at(&problem.folder)
            .help("put a right program in solutions/accepted/"));
    }
    let inputs = InputTools::open(engine, &problem)?;
    observer.expect(problem.cases.len());
    let revised = in_parallel(engine, &problem.cases, |runner, case| {
        observer.advance(&case.name);
        match (&case.content, problem.generated_case(&case.name)) {
            (_, Some(generated)) => {
                revise_generated(&inputs, runner, generated).map(Vec::from_iter)
            }
            (CaseContent::Pair(pair), _) => {
                revise_pair(&inputs, runner, case, pair).map(Vec::from_iter)
            }
            (CaseContent::Listed(listed), _) => listed::revise(&inputs, runner, case, listed),
            (CaseContent::Test(_), _) => Ok(Vec::new()),
        }
    });
    let (mut all, mut findings) = (Vec::new(), Vec::new());
    for (case, revised) in problem.cases.iter().zip(revised) {
        match revised {
            Ok(revised) => all.extend(revised),
            Err(error) => {
                let mut finding = finding_of_error(&problem, "not-answered", &error);
                if problem.generated_case(&case.name).is_none() {
                    finding.message =
                        format!("{} cannot be answered: {}", case.name, finding.message);
                    finding = at_case(finding, case);
                }
                findings.push(finding);
            }
        }
    }
    let is_stored = !is_dry_run && findings.is_empty();
    if is_stored {
        store(&all)?;
    }
    Ok(Reanswered {
        problem: problem.id.clone(),
        cases: problem.cases.len(),
        changes: all.into_iter().map(|(change, _)| change).collect(),
        findings,
        is_stored,
    })
}

fn revise_pair(
    inputs: &InputTools,
    runner: &mut Runner,
    case: &SavedCase,
    pair: &FilePair,
) -> Result<Option<(AnswerChange, Update)>> {
    let (engine, problem) = (inputs.engine, inputs.problem);
    if !problem.makes_answers() {
        return Ok(None);
    }
    let saved = Content::File(pair.input.clone());
    if let Some(violation) = inputs
        .validate(runner, &saved, &case.validator_args)?
        .violation
    {
        return Err(Error::input(format!(
            "its input is not legal: {}",
            violation.message
        )));
    }
    let old = engine.load_case(problem, case)?;
    let output = inputs.answer(runner, &old.stdin)?;
    // A checker program may trust its answer, so each must pass beside the other.
    let new = Case::of_pair(&case.settings, old.stdin.clone(), output.clone());
    let passes =
        |case: &Case, output: &Content| rejection(runner.check(problem, case, output)).is_none();
    if pair.answer.is_some() && passes(&old, &output) && passes(&new, &old.answer()) {
        return Ok(None);
    }
    if let Some(why) = rejection(runner.check(problem, &new, &output)) {
        return Err(Error::input(format!(
            "the checker refuses the reference's output: {why}"
        )));
    }
    let before = pair
        .answer
        .as_ref()
        .map(|_| old.answer().to_vec())
        .transpose()?;
    let change = AnswerChange::between(&case.name, "answer", before.as_deref(), &output.to_vec()?);
    let path = pair
        .answer
        .clone()
        .unwrap_or_else(|| Destination::answer_path(problem, &pair.input));
    Ok(Some((change, Update::File(path, output))))
}

fn revise_generated(
    inputs: &InputTools,
    runner: &mut Runner,
    case: &GeneratedCase,
) -> Result<Option<(AnswerChange, Update)>> {
    let made = make(inputs.engine, inputs.problem, runner, case)?;
    let read = |files: FilePair| Content::File(files.answer?).to_vec().ok();
    let change = match (case.checksums, read(made.files)) {
        (Some(old), _) if old == made.checksums => return Ok(None),
        (Some(old), Some(after)) if old.input == made.checksums.input => {
            let before = kept(inputs.engine, case).and_then(read);
            match before {
                Some(before) => AnswerChange::between(&case.name, "answer", Some(&before), &after),
                None => AnswerChange::unknown(&case.name, "answer"),
            }
        }
        _ => AnswerChange::unknown(&case.name, "input"),
    };
    let recorded = GeneratedCase {
        checksums: Some(made.checksums),
        ..case.clone()
    };
    Ok(Some((change, Update::Checksums(recorded))))
}

fn store(all: &[(AnswerChange, Update)]) -> Result<()> {
    let (mut editors, mut checksums) = (BTreeMap::new(), Vec::new());
    for (change, update) in all {
        match update {
            Update::File(path, content) => files::replace(path, &content.to_vec()?)?,
            Update::Checksums(case) => checksums.push(case.clone()),
            Update::Listed(place, revision) => {
                let editor = match editors.entry(&place.file) {
                    Entry::Occupied(open) => open.into_mut(),
                    Entry::Vacant(entry) => entry.insert(Editor::open(&place.file)?),
                };
                editor.revise(place.position, paths::base_name(&change.case), revision)?;
            }
        }
    }
    editors.into_values().try_for_each(Editor::save)?;
    generated::record(&checksums).map(drop)
}
