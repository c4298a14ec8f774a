//! Says whether files are legal inputs of a problem, and if not, where and why.

use std::path::{Path, PathBuf};

use super::destination::known_group;
use super::input_files::{InputFile, inputs_at};
use crate::engine::{Engine, Runner};
use crate::files::{self, RealPath};
use crate::model::{Error, Finding, Result};
use crate::problem::Problem;
use crate::search::{InputTools, in_parallel};

/// What was found in the files that a user named.
pub struct ValidationReport {
    pub files: Vec<ValidatedFile>,
    /// One for each path that could not be read. The others are checked all the same.
    pub unreadable: Vec<Error>,
}

/// One input, which is legal if none of its findings is an error.
pub struct ValidatedFile {
    pub path: PathBuf,
    pub findings: Vec<Finding>,
}

/// With a `group`, its constraints hold too.
pub fn validate(
    engine: &Engine,
    problem: &Problem,
    paths: &[PathBuf],
    group: Option<&str>,
) -> Result<ValidationReport> {
    let mut inputs = InputTools::open(engine, problem)?;
    if let Some(group) = group {
        inputs = inputs.within(&known_group(problem, group)?)?;
    }
    if !inputs.can_validate() {
        return Err(inputs.missing_tool("validator"));
    }
    let mut files = Vec::new();
    let mut unreadable = Vec::new();
    for path in paths {
        match inputs_at(engine, path) {
            Ok(found) => files.extend(found),
            Err(error) => unreadable.push(error),
        }
    }
    let files = in_parallel(engine, files, |runner, file| {
        validate_file(&inputs, runner, file)
    });
    Ok(ValidationReport {
        files: files.into_iter().collect::<Result<_>>()?,
        unreadable,
    })
}

fn validate_file(
    inputs: &InputTools,
    runner: &mut Runner,
    file: InputFile,
) -> Result<ValidatedFile> {
    let check = inputs.validate(runner, &file.content, inputs.usual_args())?;
    let format_warning = check.format_warning(inputs, &file.content)?;
    // A file that lies in a group is held to that group's constraints.
    let violation = match (check.violation, group_of(inputs.problem, &file.origin)) {
        (None, Some(group)) => inputs.breach_of_group(&group, &file.content)?,
        (violation, _) => violation,
    };
    let findings = violation.into_iter().chain(format_warning);
    let findings = findings.map(|finding| finding.at(&file.origin)).collect();
    Ok(ValidatedFile {
        path: file.origin,
        findings,
    })
}

fn group_of(problem: &Problem, path: &Path) -> Option<String> {
    let folder = std::path::absolute(path).ok()?.parent()?.real_path().ok()?;
    let below = folder.strip_prefix(problem.cases_folder.real_path().ok()?);
    below.ok().map(files::name_of)
}

impl ValidationReport {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.files.iter().flat_map(|file| &file.findings)
    }
}
