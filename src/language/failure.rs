//! Why a submission gave no program.

use std::path::Path;

use crate::model::Error;

/// Why there is no program.
#[derive(Clone, Debug)]
pub enum BuildFailure {
    /// The submission's fault, in the compiler's words: `CE`.
    Rejected(String),
    /// Anyone else's: `JE`.
    Broken(Error),
}

impl From<Error> for BuildFailure {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}

impl BuildFailure {
    /// As the error of a program that belongs to a problem.
    pub fn of(self, source: &Path) -> Error {
        match self {
            Self::Rejected(words) => {
                Error::input(format!("it does not compile:\n{words}")).at(source)
            }
            Self::Broken(error) => error,
        }
    }
}
