//! One writer at a time in an output folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::files;
use crate::model::{PathContext, Result};

/// The right to change an output folder and the records in it. It is held from reading the record
/// to writing it.
pub struct Lock {
    /// The folder, if it was made for this run.
    created: Option<PathBuf>,
    _folder: File,
}

impl Lock {
    /// Waits for any other judge. Fails at once if the folder cannot be written, so that no grading
    /// is wasted.
    pub fn acquire(folder: &Path) -> Result<Self> {
        let created = (!folder.exists()).then(|| folder.to_owned());
        files::create_private_folder(folder)?;
        let handle = files::permissions::open_folder_to_lock(folder).cannot("open", folder)?;
        // Some network file systems have no locks. Each file is still replaced whole there.
        let _ = handle.lock();
        let lock = Self {
            created,
            _folder: handle,
        };
        let probe = tempfile::tempfile_in(folder).cannot("write in", folder);
        probe
            .map_err(|error| error.help("make it writable, or choose another folder with --out"))?;
        Ok(lock)
    }
}

impl Drop for Lock {
    /// A run that failed leaves no empty folder behind. One that holds anything cannot be removed
    /// this way.
    fn drop(&mut self) {
        if let Some(folder) = &self.created {
            let _ = fs::remove_dir(folder);
        }
    }
}
