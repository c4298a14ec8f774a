//! The helper's errors, which are sentences that it sends to the judge.

use std::io;

use crate::model::Error;

/// The result of a step. A failure is in words for the user.
pub type Step<T> = Result<T, String>;

/// Names the step that an I/O error is about: `fork().doing("start a process")?`.
pub trait Doing<T> {
    fn doing(self, what: &str) -> Step<T>;
}

impl<T, E: Into<io::Error>> Doing<T> for Result<T, E> {
    fn doing(self, what: &str) -> Step<T> {
        self.map_err(|error| Error::io(what, &error.into()).message.clone())
    }
}
