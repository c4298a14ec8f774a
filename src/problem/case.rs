//! The cases of a problem.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::Serialize;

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
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub settings: CaseSettings,
    /// The arguments for each of the problem's validators, in their order; empty if there are none
    /// for any.
    pub validator_args: Vec<Vec<OsString>>,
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
}
