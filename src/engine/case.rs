//! A case as it is run: what goes into the program, and what is expected to come out.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::content::Content;
use crate::check::Pattern;
use crate::check::value::Outcome;
use crate::language::harness::Call;
use crate::model::Size;
use crate::problem::CaseSettings;

/// One test of a program. A pair of files is one way to make it; a generated input is another.
#[derive(Clone, Debug)]
pub struct Case {
    pub args: Vec<OsString>,
    pub stdin: Content,
    /// The files in the program's current folder: each one's name there, and its content.
    pub files: Vec<(PathBuf, Content)>,
    /// What a harness evaluates, in place of the program's `main`.
    pub call: Option<Call>,
    pub expected: Expected,
    /// Its limits, and how its texts are compared.
    pub settings: CaseSettings,
}

/// What a right program does on a case. What is `None` or not listed is not checked.
#[derive(Clone, Debug)]
pub struct Expected {
    pub stdout: Option<ExpectedText>,
    pub stderr: Option<ExpectedText>,
    /// The files that it must leave in its current folder, by name.
    pub writes: Vec<(PathBuf, ExpectedText)>,
    pub outcome: Option<Outcome>,
    /// The exit statuses that are right.
    pub exit: RangeInclusive<i32>,
}

/// What one stream or file must hold.
#[derive(Clone, Debug)]
pub enum ExpectedText {
    /// The problem's checker compares with it.
    Answer(Answer),
    /// Data that is not text, in which every byte counts.
    Bytes(Content),
    Pattern(Pattern),
}

impl ExpectedText {
    /// `None` if it is only searched.
    pub fn content(&self) -> Option<&Content> {
        match self {
            Self::Answer(Answer { text, .. }) | Self::Bytes(text) => Some(text),
            Self::Pattern(_) => None,
        }
    }
}

impl Expected {
    /// Those of the two streams and of the files.
    pub fn texts(&self) -> impl Iterator<Item = &ExpectedText> {
        let files = self.writes.iter().map(|(_, text)| text);
        self.stdout.iter().chain(&self.stderr).chain(files)
    }

    /// How much a right program prints and writes.
    pub fn size(&self) -> Size {
        Size(
            self.texts()
                .filter_map(ExpectedText::content)
                .map(|it| it.size().0)
                .sum(),
        )
    }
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
            call: None,
            expected: Expected {
                stdout: Some(ExpectedText::Answer(answer.into())),
                stderr: None,
                writes: Vec::new(),
                outcome: None,
                exit: 0..=0,
            },
            settings: settings.clone(),
        }
    }

    /// The expected standard output; empty if there is none.
    pub fn answer(&self) -> Content {
        let answer = self
            .expected
            .stdout
            .as_ref()
            .and_then(ExpectedText::content);
        answer.cloned().unwrap_or_default()
    }

    /// Whether a right program may well open a file.
    pub fn has_files(&self) -> bool {
        let has_args = self.settings.program_name.is_some() && !self.args.is_empty();
        has_args
            || self.call.is_some()
            || !self.files.is_empty()
            || !self.expected.writes.is_empty()
    }
}
