//! The unpacked or copied files of a package.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

/// A temporary folder that stands for a package's folder or archive.
#[derive(Clone, Debug)]
pub struct Copies {
    pub folder: Arc<TempDir>,
    pub origin: PathBuf,
}

impl Copies {
    /// The path that a user knows for one of the copies.
    pub fn original(&self, path: &Path) -> PathBuf {
        let below = path.strip_prefix(self.folder.path());
        below.map_or_else(
            |_| path.to_owned(),
            |below| self.origin.components().chain(below.components()).collect(),
        )
    }
}
