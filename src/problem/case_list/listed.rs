//! One case of a `cases.toml`, after it has been read.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::Serialize;

use crate::check::Pattern;
use crate::check::value::{self, Outcome};
use crate::files;
use crate::language::harness::Call;
use crate::model::{Result, Size};
use crate::problem::settings::LimitsTable;

/// The largest file that a case may name. A run has no room to write a larger one.
pub const LARGEST_FILE: Size = Size::mib(64);
pub const NONZERO_EXIT: RangeInclusive<i32> = 1..=255;
pub const ANY_EXIT: RangeInclusive<i32> = 0..=255;

/// What goes into a program, what must come out, and what that is worth. Its serialised form has
/// only what decides a verdict.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ListedCase {
    pub args: Vec<String>,
    pub stdin: Data,
    /// By their paths from the program's current folder.
    pub files: Vec<(String, Data)>,
    pub call: Option<CallText>,
    pub expects: Expectations,
    pub limits: LimitsTable,
    #[serde(skip)]
    pub weight: Option<f64>,
    #[serde(skip)]
    pub hint: Option<String>,
    #[serde(skip)]
    pub place: ListPlace,
}

/// Code in the submission's language, which is run in place of its `main`.
#[derive(Clone, Debug, Serialize)]
pub struct CallText {
    pub setup: String,
    pub expression: String,
}

/// Where a case stands.
#[derive(Clone, Debug, Default)]
pub struct ListPlace {
    pub file: PathBuf,
    pub line: usize,
    /// How many cases stand before it there.
    pub position: usize,
}

/// Bytes that stand in the list, or in a file that it names.
#[derive(Clone, Debug, Serialize)]
pub enum Data {
    Bytes(Vec<u8>),
    File {
        /// From the list's folder.
        name: String,
        #[serde(skip)]
        path: PathBuf,
    },
}

/// What a right program does. What is not mentioned is not checked, but for the exit status.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Expectations {
    pub stdout: Option<Expectation>,
    pub stderr: Option<Expectation>,
    pub writes: Vec<(String, Expectation)>,
    pub outcome: Option<Outcome>,
    /// `None` is 0.
    pub exit: Option<RangeInclusive<i32>>,
}

/// What one stream or file must hold.
#[derive(Clone, Debug, Serialize)]
pub enum Expectation {
    Equal(Data),
    Pattern(Pattern),
}

impl Default for Data {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

impl Data {
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::File { path, .. } => files::read_bytes(path, LARGEST_FILE).map(Cow::from),
        }
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Bytes(bytes) if bytes.is_empty())
    }
}

impl Expectations {
    pub fn is_empty(&self) -> bool {
        let Self {
            stdout,
            stderr,
            writes,
            outcome,
            exit,
        } = self;
        let checks_exit = exit.as_ref().is_some_and(|exit| *exit != ANY_EXIT);
        stdout.is_none()
            && stderr.is_none()
            && writes.is_empty()
            && outcome.is_none()
            && !checks_exit
    }
}

impl ListedCase {
    /// Whether it gives a program more than its standard input.
    pub fn has_more_than_streams(&self) -> bool {
        let has_files = !self.files.is_empty() || !self.expects.writes.is_empty();
        has_files || !self.args.is_empty() || self.call.is_some()
    }

    /// The keys by which it could expect something.
    pub fn keys_of_answers(&self) -> &'static str {
        match self.call {
            Some(_) => "`returns`, `raises` or `stdout`",
            None => "`stdout`, `stderr`, `writes` or `exit`",
        }
    }

    /// Its call as a driver makes it, for the case of this name.
    pub fn call_for(&self, case: &str) -> Option<Call> {
        let CallText { setup, expression } = self.call.clone()?;
        let returned = match &self.expects.outcome {
            Some(Outcome::Returns(text)) => value::parse(text).ok(),
            _ => None,
        };
        Some(Call {
            case: case.to_owned(),
            setup,
            expression,
            has_value: returned.is_some(),
            length: returned.and_then(|value| value.length()),
        })
    }

    /// The files that it names: each one's name from the list's folder, and its path.
    pub fn named_files(&self) -> impl Iterator<Item = (&str, &PathBuf)> {
        let Expectations {
            stdout,
            stderr,
            writes,
            ..
        } = &self.expects;
        let expected = stdout
            .iter()
            .chain(stderr)
            .chain(writes.iter().map(|(_, it)| it));
        let answers = expected.filter_map(|expectation| match expectation {
            Expectation::Equal(data) => Some(data),
            Expectation::Pattern(_) => None,
        });
        let given = self.files.iter().map(|(_, data)| data);
        [&self.stdin]
            .into_iter()
            .chain(given)
            .chain(answers)
            .filter_map(|data| match data {
                Data::File { name, path } => Some((name.as_str(), path)),
                Data::Bytes(_) => None,
            })
    }
}
