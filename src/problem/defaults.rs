//! What the loaders of all formats start from.

use std::path::PathBuf;

use crate::files::archive;
use crate::model::{Limits, Size};

/// What an archive of a problem may unpack to.
pub const ARCHIVE_LIMITS: archive::Limits = archive::Limits {
    total: Size::mib(4096),
    file: Size::mib(2048),
    entries: 100_000,
};
/// What a problem is worth unless it says otherwise.
pub const DEFAULT_POINTS: f64 = 100.0;
/// The code of a finding about a feature that the judge does not have.
pub const UNSUPPORTED: &str = "unsupported";

/// What the workspace gives to every problem.
#[derive(Clone, Debug, Default)]
pub struct Defaults {
    pub limits: Limits,
    /// Folders to search for the headers that a problem's own programs include.
    pub include_paths: Vec<PathBuf>,
    /// The ids of the known languages.
    pub languages: Vec<String>,
    /// The extensions of their source files, in lower case and without the dot.
    pub extensions: Vec<String>,
    /// Where a zipped package is unpacked; `None` is the system's temporary folder.
    pub scratch: Option<PathBuf>,
    /// The problem is loaded to get new cases, and not to judge by, so a group may be empty.
    pub is_draft: bool,
}

/// The names that a problem goes by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub id: String,
    pub title: String,
    pub aliases: Vec<String>,
}

/// The file that describes the inputs of a problem, or constrains those of a group.
pub const SPEC: &str = "input.spec";
