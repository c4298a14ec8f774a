//! Pairs the files of a folder into cases, however they are named.

use std::collections::BTreeMap;
use std::path::Path;

use super::draft::{Draft, DraftCase, DraftContent, warning};
use super::naming::{self, Role};
use super::run_folder;
use crate::model::{Error, Result, text};
use crate::problem::{self, NamedPath, Part};

/// Files by their role and the name of their case.
type CaseFiles<'a> = BTreeMap<(Role, String), &'a NamedPath>;

pub fn read(folder: &Path, name: &str) -> Result<Draft> {
    let files = problem::files_below(folder, &[])?;
    if files
        .iter()
        .any(|file| file.name.rsplit('/').next() == Some("problem.yaml"))
    {
        let error = Error::input(
            "this is a Kattis package, and importing would lose its limits and validators",
        );
        return Err(error.help("put it in problems/ as it is, or give its path to `judge run`"));
    }
    if run_folder::is_one(&files) {
        return run_folder::read(folder, name, &files);
    }
    let (mut case_files, others) = sort_files(&files)?;
    let inputs = case_files.keys().filter(|(role, _)| *role == Role::Input);
    let mut names: Vec<String> = inputs.map(|(_, case)| case.clone()).collect();
    names.sort_by(|a, b| text::natural_cmp(a, b));
    let wrapper_length = naming::shared_folders(&names).len();

    let mut draft = Draft {
        name: name.to_owned(),
        ..Draft::default()
    };
    let mut unanswered = Vec::new();
    for case in &names {
        let Some(input) = case_files.remove(&(Role::Input, case.clone())) else {
            continue;
        };
        let answer = case_files.remove(&(Role::Answer, case.clone()));
        if answer.is_none() {
            unanswered.push(input.name.as_str());
        }
        let case = &case[wrapper_length..];
        let name = naming::without_visibility(case);
        draft.cases.push(DraftCase {
            name: if name.is_empty() { "1" } else { name }.to_owned(),
            is_sample: naming::is_sample(case),
            content: DraftContent::Pair {
                input: Part::File(input.path.clone()),
                answer: answer.map(|file| Part::File(file.path.clone())),
            },
        });
    }
    if draft.cases.is_empty() {
        let help = "name them 1.in and 1.out, or input1.txt and output1.txt, or put them in input/ and output/";
        return Err(Error::input("there are no cases here").help(help));
    }
    let lone_answers: Vec<&str> = case_files.values().map(|file| file.name.as_str()).collect();
    let warnings = [
        warning(
            "these inputs have no answer; add it, or a reference and run `judge verify --fix`",
            &unanswered,
        ),
        warning("left out, as answers without an input", &lone_answers),
        warning("left out, as not named like a case", &others),
    ];
    draft.warnings.extend(warnings.into_iter().flatten());
    Ok(draft)
}

/// The files that are named like part of a case, and the names of the others.
fn sort_files(files: &[NamedPath]) -> Result<(CaseFiles<'_>, Vec<&str>)> {
    let mut case_files = CaseFiles::new();
    let mut others = Vec::new();
    for file in files {
        let Some(key) = naming::read(&file.name) else {
            others.push(file.name.as_str());
            continue;
        };
        if let Some(earlier) = case_files.insert(key, file)
            && !have_same_bytes(earlier, file)
        {
            let message = format!(
                "{} and {} differ, and are named as the same file of one case",
                earlier.name, file.name
            );
            return Err(Error::input(message).help("remove or rename one of them"));
        }
    }
    Ok((case_files, others))
}

fn have_same_bytes(a: &NamedPath, b: &NamedPath) -> bool {
    let hash = |file: &NamedPath| {
        Some(
            blake3::Hasher::new()
                .update_reader(std::fs::File::open(&file.path).ok()?)
                .ok()?
                .finalize(),
        )
    };
    hash(a).is_some_and(|a| Some(a) == hash(b))
}
