//! Tells whether an input is one of a problem's cases already.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};

use crate::engine::{Content, Engine};
use crate::model::{Error, Result};
use crate::problem::{CaseContent, Problem, SavedCase};

/// A hash of an input's lines that ignores blanks at their ends and empty lines at its own.
pub fn fingerprint(input: &Content) -> Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    // They count only once more text follows them.
    let mut line_breaks = 0;
    for line in BufReader::new(input.open()?).split(b'\n') {
        let line = line.map_err(|error| Error::io("read an input", &error))?;
        let line = line.trim_ascii_end();
        if !line.is_empty() {
            hasher.update(&b"\n".repeat(line_breaks));
            hasher.update(line);
            line_breaks = 0;
        }
        line_breaks += 1;
    }
    Ok(hasher.finalize())
}

/// The names of cases by their inputs.
#[derive(Default)]
pub struct CaseIndex(HashMap<blake3::Hash, String>);

impl CaseIndex {
    pub fn of(
        engine: &Engine,
        problem: &Problem,
        is_wanted: fn(&SavedCase) -> bool,
    ) -> Result<Self> {
        let mut index = Self::default();
        for case in problem.cases.iter().filter(|case| is_wanted(case)) {
            let input = match &case.content {
                CaseContent::Pair(pair) => engine.case_input(problem, &pair.input)?,
                CaseContent::Listed(listed) if case.is_plain_input() => {
                    listed.stdin.bytes()?.into_owned().into()
                }
                _ => continue,
            };
            index.insert(&input, &case.name)?;
        }
        Ok(index)
    }

    pub fn insert(&mut self, input: &Content, name: &str) -> Result<()> {
        self.0
            .entry(fingerprint(input)?)
            .or_insert_with(|| name.to_owned());
        Ok(())
    }

    pub fn find(&self, input: &Content) -> Result<Option<&str>> {
        Ok(self.0.get(&fingerprint(input)?).map(String::as_str))
    }
}
