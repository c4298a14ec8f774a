//! Makes the case that is run from what a problem holds for it.

use std::ffi::OsString;
use std::path::Path;

use super::case::{Answer, Case, Expected, ExpectedText};
use super::case_files::CaseFiles;
use super::content::Content;
use crate::files::{case, kinds, paths};
use crate::model::{Result, text};
use crate::problem::case_list::{Data, Expectation, ListedCase};
use crate::problem::{CaseContent, CaseSettings, FilePair, Problem, SavedCase};

pub fn load_case(temp: &Path, problem: &Problem, saved: &SavedCase) -> Result<Case> {
    let files = CaseFiles { problem, temp };
    match &saved.content {
        CaseContent::Pair(pair) => of_pair(files, pair, &saved.settings),
        CaseContent::Listed(listed) => Ok(Case {
            call: saved.call(),
            ..of_listed(files, listed, &saved.settings)?
        }),
        // All that it gives and expects is in the build.
        CaseContent::Test(_) => {
            let mut case = Case::of_pair(&saved.settings, Content::default(), Answer::default());
            case.expected.stdout = None;
            case.args = vec![saved.name.clone().into()];
            Ok(case)
        }
    }
}

/// A pair without an answer file expects an empty answer.
fn of_pair(files: CaseFiles, pair: &FilePair, settings: &CaseSettings) -> Result<Case> {
    let answer = pair
        .answer
        .as_ref()
        .map(|path| answer_at(files, path))
        .transpose()?;
    Ok(Case::of_pair(
        settings,
        files.input(&pair.input)?,
        answer.unwrap_or_default(),
    ))
}

fn answer_at(files: CaseFiles, path: &Path) -> Result<Answer> {
    let (text, as_saved) = (files.answer(path)?, Content::File(path.to_owned()));
    // Dropping a carriage return or a byte order mark changes the length, and so does decoding.
    Ok(Answer {
        saved: (as_saved.size() != text.size()).then_some(as_saved),
        text,
    })
}

fn of_listed(files: CaseFiles, listed: &ListedCase, settings: &CaseSettings) -> Result<Case> {
    let expects = &listed.expects;
    let of_stream = |stream: &Option<Expectation>| {
        stream
            .as_ref()
            .map(|it| expected_text(files, "", it))
            .transpose()
    };
    let of_file =
        |(name, it): &(String, Expectation)| Ok((name.into(), expected_text(files, name, it)?));
    Ok(Case {
        args: listed.args.iter().map(OsString::from).collect(),
        stdin: content(&listed.stdin),
        files: listed
            .files
            .iter()
            .map(|(name, data)| (name.into(), content(data)))
            .collect(),
        call: None,
        expected: Expected {
            stdout: of_stream(&expects.stdout)?,
            stderr: of_stream(&expects.stderr)?,
            writes: expects.writes.iter().map(of_file).collect::<Result<_>>()?,
            outcome: expects.outcome.clone(),
            exit: expects.exit.clone().unwrap_or(0..=0),
        },
        settings: settings.clone(),
    })
}

fn content(data: &Data) -> Content {
    match data {
        Data::Bytes(bytes) => bytes.clone().into(),
        Data::File { path, .. } => Content::File(path.clone()),
    }
}

/// `name` is that of the file that the program writes, or empty for a stream.
fn expected_text(files: CaseFiles, name: &str, expectation: &Expectation) -> Result<ExpectedText> {
    let data = match expectation {
        Expectation::Equal(data) => data,
        Expectation::Pattern(pattern) => return Ok(ExpectedText::Pattern(pattern.clone())),
    };
    let bytes = data.bytes()?;
    let may_be_text = paths::extension(name).is_empty() || kinds::is_plain_data(name);
    let is_binary = match may_be_text {
        true => text::is_binary(&bytes) && !case::is_utf16(&bytes),
        false => text::is_binary(&bytes) || str::from_utf8(&bytes).is_err(),
    };
    Ok(match data {
        _ if is_binary && files.problem.checker.tool().is_none() => {
            ExpectedText::Bytes(content(data))
        }
        Data::File { path, .. } if !is_binary => ExpectedText::Answer(answer_at(files, path)?),
        _ => ExpectedText::Answer(content(data).into()),
    })
}
