//! The cases of a problem.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::case_list::ListedCase;
use super::settings::LimitsTable;
use crate::check::{Comparison, Points, Written};
use crate::model::Limits;

/// A case as a problem holds it: its name, its files and its settings.
#[derive(Clone, Debug)]
pub struct SavedCase {
    /// The path below `cases/` without its extension, such as `secret/small/1`.
    pub name: String,
    /// The name's folder, such as `secret/small`.
    pub group: String,
    pub is_sample: bool,
    pub content: CaseContent,
    pub settings: CaseSettings,
    /// The arguments for each of the problem's validators, in their order; empty if there are none
    /// for any.
    pub validator_args: Vec<Vec<OsString>>,
}

/// How a case is written down.
#[derive(Clone, Debug)]
pub enum CaseContent {
    Pair(FilePair),
    Listed(Arc<ListedCase>),
}

/// A file of input, and the file with its answer.
#[derive(Clone, Debug)]
pub struct FilePair {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl SavedCase {
    pub fn pair(&self) -> Option<&FilePair> {
        match &self.content {
            CaseContent::Pair(pair) => Some(pair),
            CaseContent::Listed(_) => None,
        }
    }

    pub fn listed(&self) -> Option<&ListedCase> {
        match &self.content {
            CaseContent::Pair(_) => None,
            CaseContent::Listed(listed) => Some(listed),
        }
    }

    /// Whether it says anything of what a right program does.
    pub fn has_answer(&self) -> bool {
        match &self.content {
            CaseContent::Pair(pair) => pair.answer.is_some(),
            CaseContent::Listed(listed) => !listed.expects.is_empty(),
        }
    }

    /// Its share of its group, against the other cases there.
    pub fn weight(&self) -> f64 {
        self.listed()
            .and_then(|listed| listed.weight)
            .unwrap_or(1.0)
    }

    /// The file and the line to name in a message about it.
    pub fn place(&self) -> (&Path, Option<usize>) {
        match &self.content {
            CaseContent::Pair(pair) => (&pair.input, None),
            CaseContent::Listed(listed) => (
                &listed.place.file,
                Some(listed.place.line).filter(|&line| line > 0),
            ),
        }
    }
}

/// A case that tries the problem's own programs, and that no submission is judged on.
#[derive(Clone, Debug)]
pub struct SelfTest {
    pub case: SavedCase,
    /// An output for the checker. Without one, it is the input that the validators are tried on.
    pub output: Option<PathBuf>,
    /// Whether they must accept it or reject it.
    pub is_valid: bool,
}

/// What a group or a single case can set for itself. Stored results are keyed on it, so it holds
/// nothing else.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CaseSettings {
    /// What becomes of the file that a testlib interactor writes.
    pub written: Option<Written>,
    pub limits: Limits,
    /// Whether standard error and written files count towards the limit on output, as in a Kattis
    /// package.
    pub counts_all_output: bool,
    /// Used when the checker is `Checker::Builtin`.
    pub comparison: Comparison,
    pub checker_args: Vec<OsString>,
    pub interactor_args: Vec<OsString>,
    /// Those that the problem states for its checker and its interactor.
    pub checker_limits: LimitsTable,
    pub points: Points,
    /// The arguments that the submission is started with.
    pub program_args: Vec<OsString>,
    /// The command that starts a compiled program by hand, such as `./wc`. `None` if the case is no
    /// more than its standard input.
    pub program_name: Option<String>,
    pub input_mode: InputMode,
}

impl CaseSettings {
    /// These settings for a case in a list of the problem `id`.
    pub fn for_listed(&self, id: &str) -> Self {
        let name = self
            .program_name
            .clone()
            .unwrap_or_else(|| format!("./{id}"));
        Self {
            program_name: Some(name),
            ..self.clone()
        }
    }
}

/// How a program gets its standard input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum InputMode {
    #[default]
    AtOnce,
    /// At once too, but what the program prints to ask for it is no part of its answer.
    Prompted,
    /// Typed at a terminal, whose screen is the output.
    Terminal,
}
