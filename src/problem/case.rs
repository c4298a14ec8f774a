//! The cases of a problem.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::case_list::ListedCase;
use super::settings::LimitsTable;
use crate::check::{Comparison, Points, Written};
use crate::language::harness::Call;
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
    Test(UnitTest),
}

/// What runs a case. The cases of one kind share a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CaseKind {
    /// The submission's own `main`.
    Program,
    Call,
    Test,
}

/// Which of a problem's cases a build or an excerpt holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Samples,
    AllCases,
}

/// One test of the problem's suite.
#[derive(Clone, Debug)]
pub struct UnitTest {
    pub path: PathBuf,
    pub line: usize,
    /// Set where the suite gives its tests weights.
    pub weight: Option<f64>,
    /// Its own lines.
    pub code: String,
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
            _ => None,
        }
    }

    pub fn listed(&self) -> Option<&ListedCase> {
        match &self.content {
            CaseContent::Listed(listed) => Some(listed),
            _ => None,
        }
    }

    pub fn kind(&self) -> CaseKind {
        match &self.content {
            CaseContent::Listed(listed) if listed.call.is_some() => CaseKind::Call,
            CaseContent::Pair(_) | CaseContent::Listed(_) => CaseKind::Program,
            CaseContent::Test(_) => CaseKind::Test,
        }
    }

    pub fn call(&self) -> Option<Call> {
        self.listed()?.call_for(&self.name)
    }

    /// Whether all that it gives a program is standard input.
    pub fn is_plain_input(&self) -> bool {
        self.kind() == CaseKind::Program
            && !self.listed().is_some_and(ListedCase::has_more_than_streams)
    }

    /// Whether it says anything of what a right program does.
    pub fn has_answer(&self) -> bool {
        match &self.content {
            CaseContent::Pair(pair) => pair.answer.is_some(),
            CaseContent::Listed(listed) => !listed.expects.is_empty(),
            CaseContent::Test(_) => true,
        }
    }

    /// Its share of its group, against the other cases there.
    pub fn weight(&self) -> f64 {
        let stated = match &self.content {
            CaseContent::Pair(_) => None,
            CaseContent::Listed(listed) => listed.weight,
            CaseContent::Test(test) => test.weight,
        };
        stated.unwrap_or(1.0)
    }

    /// A sample earns nothing beside secret cases, unless it is a test that its suite gives points.
    pub fn is_only_an_example(&self) -> bool {
        self.is_sample && !matches!(&self.content, CaseContent::Test(test) if test.weight.is_some())
    }

    /// The file and the line to name in a message about it.
    pub fn place(&self) -> (&Path, Option<usize>) {
        match &self.content {
            CaseContent::Pair(pair) => (&pair.input, None),
            CaseContent::Listed(listed) => (
                &listed.place.file,
                Some(listed.place.line).filter(|&line| line > 0),
            ),
            CaseContent::Test(test) => (&test.path, Some(test.line)),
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
