//! Makes a case of each test in a suite.

use std::collections::HashMap;

use super::files::{TestFile, TestSuite};
use crate::files::paths;
use crate::language::harness::{FoundTest, Framework};
use crate::model::{Error, Finding, Result};
use crate::problem::case::{CaseContent, CaseSettings, SavedCase, UnitTest};
use crate::problem::folder;

/// The cases in the order of their files. A test that is switched off is none.
pub fn cases(
    suite: &TestSuite,
    settings: &CaseSettings,
    id: &str,
    findings: &mut Vec<Finding>,
) -> Result<Vec<SavedCase>> {
    let tests = || {
        suite
            .files
            .iter()
            .flat_map(|file| file.tests.iter().map(move |test| (file, test)))
    };
    let has_weights = tests().any(|(_, test)| test.weight.is_some());
    let (mut cases, mut seen) = (Vec::new(), HashMap::new());
    for (file, test) in tests().filter(|(_, test)| !test.is_disabled) {
        let name = suite.case_name(file, test);
        // Only Python tells two tests of one name apart by their files.
        let identity = if suite.framework.language() == "python" {
            &name
        } else {
            &test.selector
        };
        if let Some(other) = seen.insert(identity.clone(), &file.name) {
            let error = at(
                Error::input(format!("{other} has a test called `{}` too", test.name)),
                file,
                test,
            );
            return Err(error.help("rename one of the two tests, or its class"));
        }
        cases.push(SavedCase {
            group: folder::group_of(&name).to_owned(),
            is_sample: suite.is_sample(file, test),
            content: CaseContent::Test(UnitTest {
                path: file.path.clone(),
                line: line_of(file, test),
                weight: has_weights.then(|| weight(file, test)).transpose()?,
                code: code_of(file, test),
            }),
            settings: settings.clone(),
            validator_args: Vec::new(),
            name,
        });
    }
    for file in suite
        .files
        .iter()
        .filter(|file| seems_to_lack_tests(suite.framework, file))
    {
        let message = format!(
            "no test for {} was found in this file, so nothing in it counts",
            suite.framework.name()
        );
        findings.push(Finding::warning(id, "ignored-file", message).at(&file.path));
    }
    Ok(cases)
}

fn seems_to_lack_tests(framework: Framework, file: &TestFile) -> bool {
    let stem = paths::stem(&file.name);
    let is_named_so = stem.starts_with("test_")
        || ["_test", "Test", "Tests"]
            .iter()
            .any(|end| stem.ends_with(end));
    is_named_so
        && file.tests.is_empty()
        && framework.may_hold_tests(&file.name)
        && !file.text().contains("abstract class")
}

fn line_of(file: &TestFile, test: &FoundTest) -> usize {
    file.text()[..test.whole.start].matches('\n').count() + 1
}

fn at(error: Error, file: &TestFile, test: &FoundTest) -> Error {
    error.at(&file.path).line(line_of(file, test))
}

/// From the start of its first line, so that all lines are indented alike.
fn code_of(file: &TestFile, test: &FoundTest) -> String {
    let before = &file.text()[..test.whole.start];
    file.text()[before.trim_end_matches([' ', '\t']).len()..test.whole.end].to_owned()
}

/// As on Gradescope, a test without a weight earns nothing where others have one.
fn weight(file: &TestFile, test: &FoundTest) -> Result<f64> {
    let Some(written) = &test.weight else {
        return Ok(0.0);
    };
    let weight = written
        .trim()
        .parse()
        .ok()
        .filter(|weight| (0.0..=1e6).contains(weight));
    weight.ok_or_else(|| {
        let error = Error::input(format!(
            "the weight `{written}` is not a plain number from 0 up"
        ));
        at(error, file, test).help("write the number itself, as in @weight(2.5)")
    })
}
