//! What a problem puts into a harness.

use std::collections::BTreeMap;

use serde::Serialize;

use super::framework::Framework;

/// Where a driver writes what a call came to, in the run's current folder.
pub const RESULT_FILE: &str = ".judge-result";

/// An expression to evaluate. What it should give is no part of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Call {
    /// The name of its case.
    pub case: String,
    pub setup: String,
    pub expression: String,
    /// Whether the expression must have a value, as a call of a `void` function has not.
    pub has_value: bool,
    /// How many items to read, if its value is a pointer in C or C++.
    pub length: Option<usize>,
}

impl Call {
    /// Its setup and then its expression, as a person would type them.
    pub fn code(&self) -> String {
        format!("{}\n{}", self.setup, self.expression)
            .trim()
            .to_owned()
    }
}

/// The teacher's unit tests.
#[derive(Clone, Debug)]
pub struct Suite {
    pub framework: Framework,
    pub files: Vec<SuiteFile>,
    /// The names of the cases, by each test's file and selector.
    pub cases: BTreeMap<(String, String), String>,
    /// The framework's jars, where the problem does not provide them.
    pub jars: Vec<String>,
}

/// A source or a data file of a suite.
#[derive(Clone, Debug)]
pub struct SuiteFile {
    /// Its path from the problem's folder.
    pub name: String,
    /// A source is UTF-8.
    pub bytes: Vec<u8>,
}
