//! Says whether files are legal inputs of a problem, and if not, where and why.

use std::path::PathBuf;

use super::input_files::{InputFile, inputs_at};
use crate::engine::{Engine, Runner};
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

pub fn validate(engine: &Engine, problem: &Problem, paths: &[PathBuf]) -> Result<ValidationReport> {
    let inputs = InputTools::open(engine, problem)?;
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
    let findings = check.violation.into_iter().chain(format_warning);
    let findings = findings.map(|finding| finding.at(&file.origin)).collect();
    Ok(ValidatedFile {
        path: file.origin,
        findings,
    })
}

impl ValidationReport {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.files.iter().flat_map(|file| &file.findings)
    }
}
