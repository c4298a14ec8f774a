//! Answers a case of a `cases.toml` again. It checks the same things as before, and a pattern
//! stays as its author wrote it.

use std::path::PathBuf;

use super::change::{AnswerChange, Update};
use crate::check::value::Outcome;
use crate::engine::{Runner, reference};
use crate::model::{Error, Result};
use crate::problem::case_list::{Data, Expectation, ListedCase, Revision};
use crate::problem::{CaseContent, Problem, SavedCase};
use crate::search::InputTools;

/// Nothing changes if the reference passes the case as it stands.
pub fn revise(
    inputs: &InputTools,
    runner: &mut Runner,
    case: &SavedCase,
    listed: &ListedCase,
) -> Result<Vec<(AnswerChange, Update)>> {
    let (engine, problem) = (inputs.engine, inputs.problem);
    if !case.has_answer() {
        return Err(Error::input("it expects nothing")
            .help("`judge verify --fix` records what the reference does"));
    }
    let loaded = engine.load_case(problem, case)?;
    if reference::objection(runner, problem, &loaded)?.is_none() {
        return Ok(Vec::new());
    }
    let recorded = reference::record(runner, problem, &loaded)?;
    let (mut revised, mut changes) = (listed.clone(), Vec::new());
    let expects = &mut revised.expects;
    let in_list = |revision| Update::Listed(listed.place.clone(), revision);

    let streams = [
        ("stdout", &mut expects.stdout, &recorded.stdout),
        ("stderr", &mut expects.stderr, &recorded.stderr),
    ];
    let streams = streams
        .into_iter()
        .filter_map(|(key, old, new)| Some((key, None, old.as_mut()?, new.as_ref())));
    let written = expects.writes.iter_mut().filter_map(|(file, old)| {
        let (_, new) = recorded.writes.iter().find(|(name, _)| name == file)?;
        Some(("writes", Some(file.clone()), old, Some(new)))
    });
    for (key, file, old, new) in streams.chain(written) {
        let Expectation::Equal(data) = old else {
            continue;
        };
        let bytes = match new {
            Some(Expectation::Equal(new)) => new.bytes()?.into_owned(),
            _ => Vec::new(),
        };
        if *data.bytes()? == bytes {
            continue;
        }
        let change = AnswerChange::between(
            &case.name,
            file.as_deref().unwrap_or(key),
            Some(&data.bytes()?),
            &bytes,
        );
        let update = match std::mem::replace(data, Data::Bytes(bytes.clone())) {
            Data::File { path, .. } if !is_shared(problem, &path) => {
                Update::File(path, bytes.into())
            }
            _ => in_list(Revision::Text { key, file, bytes }),
        };
        changes.push((change, update));
    }

    let change_of = |part: &str, before: String, after: String| {
        let change = AnswerChange {
            before: Some(before),
            after: Some(after),
            ..AnswerChange::unknown(&case.name, part)
        };
        Some(change).filter(|change| change.before != change.after)
    };
    if let Some((old, new)) = expects.outcome.as_mut().zip(recorded.outcome) {
        let change = change_of("call", describe(old), describe(&new));
        changes.extend(change.map(|change| (change, in_list(Revision::Outcome(new.clone())))));
        *old = new;
    }
    let (allowed, status) = (
        expects.exit.clone().unwrap_or(0..=0),
        recorded.exit.map_or(0, |exit| *exit.start()),
    );
    if !allowed.contains(&status) {
        let before = if allowed.start() == allowed.end() {
            allowed.start().to_string()
        } else {
            "nonzero".into()
        };
        let change = change_of("exit", before, status.to_string());
        changes.extend(change.map(|change| (change, in_list(Revision::Exit(status)))));
        expects.exit = Some(status..=status);
    }

    let revised = SavedCase {
        content: CaseContent::Listed(revised.into()),
        ..case.clone()
    };
    match reference::objection(runner, problem, &engine.load_case(problem, &revised)?)? {
        None => Ok(changes),
        Some(why) => Err(Error::input(format!(
            "the reference does not pass it even with new answers: {why}"
        ))
        .help("correct the case by hand")),
    }
}

fn describe(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Returns(value) => format!("returns {value}"),
        Outcome::Raises(name) => format!("raises {name}"),
    }
}

/// Whether a file has another use, which a new answer in it would spoil.
fn is_shared(problem: &Problem, path: &PathBuf) -> bool {
    let named = problem
        .cases
        .iter()
        .filter_map(SavedCase::listed)
        .flat_map(ListedCase::named_files);
    let pairs = problem.cases.iter().filter_map(SavedCase::pair);
    let all = named
        .map(|(_, path)| path)
        .chain(pairs.flat_map(|pair| pair.answer.iter().chain([&pair.input])));
    all.filter(|other| *other == path).count() > 1
}
