//! The programs that belong to a problem.

use std::path::PathBuf;

use crate::check::Protocol;

/// What says whether an output is right.
#[derive(Clone, Debug)]
pub enum Checker {
    /// The comparison in each case's settings.
    Builtin,
    Program(Tool),
}

impl Checker {
    pub fn tool(&self) -> Option<&Tool> {
        match self {
            Self::Builtin => None,
            Self::Program(tool) => Some(tool),
        }
    }
}

/// A program that belongs to the problem: a checker, interactor, validator or generator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tool {
    /// A source file, a source folder or an executable.
    pub source: PathBuf,
    pub protocol: Protocol,
    /// Headers such as `testlib.h` that are built with it.
    pub headers: Vec<PathBuf>,
}

impl Tool {
    /// Whether it is a folder that a script `build` makes ready, or that a script `run` starts.
    pub fn has_scripts(&self) -> bool {
        ["build", "run"]
            .iter()
            .any(|script| self.source.join(script).is_file())
    }
}
