//! A fault of a problem or of an input, as `verify` and `validate` report it.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::Error;

/// How serious a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Warning,
    Error,
}

/// A fault of a problem, with its file and line.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub problem: String,
    pub level: Level,
    /// A stable kebab-case name for the kind of fault.
    pub code: &'static str,
    #[serde(serialize_with = "serialize_path")]
    pub path: Option<PathBuf>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub message: String,
}

impl Finding {
    pub fn error(problem: &str, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            problem: problem.to_owned(),
            level: Level::Error,
            code,
            path: None,
            line: None,
            column: None,
            message: message.into(),
        }
    }

    pub fn warning(problem: &str, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            level: Level::Warning,
            ..Self::error(problem, code, message)
        }
    }

    pub fn from_error(problem: &str, code: &'static str, error: &Error) -> Self {
        let message = match &error.help {
            Some(help) => format!("{}; {help}", error.message),
            None => error.message.clone(),
        };
        Self {
            path: error.path.clone(),
            line: error.line,
            ..Self::error(problem, code, message)
        }
    }

    pub fn into_error(self) -> Error {
        let error = Error::input(self.message);
        let error = self.path.into_iter().fold(error, Error::at);
        self.line.into_iter().fold(error, Error::line)
    }

    pub fn at(self, path: impl AsRef<Path>) -> Self {
        Self {
            path: Some(path.as_ref().to_owned()),
            ..self
        }
    }

    pub fn line(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }
}

/// A path that is not UTF-8 must not fail a whole report.
fn serialize_path<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_deref()
        .map(Path::to_string_lossy)
        .serialize(serializer)
}
