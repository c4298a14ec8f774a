//! Problems, loaded into one shape whatever their format on disk.
//!
//! Loading runs no program and reads no case. A fault that would change a grade is an error; any
//! other is a finding.

mod build;
mod case;
mod case_folder;
pub mod case_list;
mod copies;
mod defaults;
mod definition;
mod digest;
mod excerpt;
mod expectation;
mod folder;
pub mod generated;
mod groups;
mod harness;
mod judging;
mod kattis;
mod known_solutions;
mod load;
mod native;
mod provided;
mod region;
mod rule_names;
mod rules;
mod scoring;
mod settings;
mod solution;
mod suite;
mod tool;

pub use case::{
    CaseContent, CaseKind, CaseSettings, Extent, FilePair, InputMode, SavedCase, SelfTest,
};
use copies::Copies;
pub use defaults::{ARCHIVE_LIMITS, Defaults, Identity};
use defaults::{DEFAULT_POINTS, UNSUPPORTED};
pub use definition::{Problem, TimeInference};
pub use excerpt::{Part, Parts, limits_table};
pub use folder::{NamedPath, files_below};
pub use load::{identify, is_problem, load};
pub use provided::ProvidedFiles;
pub use rules::{Check, Marking, Rule, RuleTable, is_same_name};
pub use settings::{LimitsTable, ProblemFile};
pub use solution::{KnownSolution, Reference};
pub use suite::TestSuite;
pub use tool::{Checker, Tool};
