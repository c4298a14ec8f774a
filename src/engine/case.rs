//! A case as it is run: what goes into the program, and what is expected to come out.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::content::Content;
use crate::problem::CaseSettings;

/// One test of a program. A pair of files is one way to make it; a generated input is another.
#[derive(Clone, Debug)]
pub struct Case {
    pub args: Vec<OsString>,
    pub stdin: Content,
    /// The files in the program's current folder: each one's name there, and the file to copy.
    pub files: Vec<(PathBuf, PathBuf)>,
    pub expected: Expected,
    /// Its limits, and how its texts are compared.
    pub settings: CaseSettings,
}

/// What a right program does on a case. What is `None` or not listed is not checked.
#[derive(Clone, Debug)]
pub struct Expected {
    pub stdout: Option<Answer>,
    pub stderr: Option<Answer>,
    /// The files that it must leave in its current folder, by name.
    pub writes: Vec<(PathBuf, Answer)>,
    /// The exit statuses that are right.
    pub exit: RangeInclusive<i32>,
}

/// A text that is expected.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// As UTF-8 with Unix line ends, unless it is not text.
    pub text: Content,
    /// The bytes that its author saved, where they differ from `text`. They are right too.
    pub saved: Option<Content>,
}

impl From<Content> for Answer {
    fn from(text: Content) -> Self {
        Self { text, saved: None }
    }
}

impl Case {
    /// The classic case: the program reads `input`, prints `answer`, and exits with 0.
    pub fn of_pair(settings: &CaseSettings, input: Content, answer: impl Into<Answer>) -> Self {
        Self {
            args: settings.program_args.clone(),
            stdin: input,
            files: Vec::new(),
            expected: Expected {
                stdout: Some(answer.into()),
                stderr: None,
                writes: Vec::new(),
                exit: 0..=0,
            },
            settings: settings.clone(),
        }
    }

    /// The expected standard output; empty if there is none.
    pub fn answer(&self) -> Content {
        self.expected
            .stdout
            .as_ref()
            .map(|answer| answer.text.clone())
            .unwrap_or_default()
    }
}
