//! What writing a class's outputs did, for the summary and the report to tell.

use std::path::PathBuf;

use super::fill::Filled;

/// What became of the files in a record's folder.
#[derive(Clone, Debug, Default)]
pub struct Written {
    pub(super) folder: PathBuf,
    pub(super) filled: Vec<Filled>,
    /// The new names of sheets that an earlier run filled with grades that have since changed.
    pub(super) outdated: Vec<String>,
    /// The name of each output that the teacher had edited, and that of its copy.
    pub(super) edited: Vec<(String, String)>,
}

impl Written {
    /// Takes in what a later writing to the same folder did.
    pub fn add(&mut self, later: Self) {
        (self.folder, self.filled) = (later.folder, later.filled);
        self.outdated.extend(later.outdated);
        self.edited.extend(later.edited);
    }
}
