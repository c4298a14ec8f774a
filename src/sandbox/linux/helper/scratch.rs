//! Measures a scratch folder. One that lies on the disk has no mount to limit it.

use std::collections::HashMap;
use std::fs::File;
use std::io::ErrorKind;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::sandbox::MOST_FILES;
use crate::sandbox::linux::wire::{TEMP, WORK};

/// The folders that a run can write, inside the scratch folder.
pub const WRITABLE: [&str; 3] = [WORK, TEMP, "dev/shm"];

/// The length of all files in these folders.
pub fn total_length(folders: &[PathBuf]) -> u64 {
    let entries = folders.iter().flat_map(WalkDir::new).take(2 * MOST_FILES).flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
}

/// Every file that was seen in the folder, by inode. Each is held open, since one that is removed while the run
/// still has it open or mapped goes on taking space.
#[derive(Default)]
pub struct Files(HashMap<u64, File>);

impl Files {
    /// Whether the folder has outgrown `size` or `MOST_FILES`, or hides some part of itself.
    pub fn exceed(&mut self, folder: &Path, size: u64) -> bool {
        let mut names = 0;
        let looked = self.look(folder, &mut names);
        let bytes: u64 = self.0.values().filter_map(|file| file.metadata().ok()).map(|file| file.blocks() * 512).sum();
        looked.is_err() || names.max(self.0.len()) > MOST_FILES || bytes > size
    }

    fn look(&mut self, folder: &Path, names: &mut usize) -> std::io::Result<()> {
        use std::os::unix::fs::DirEntryExt;
        for entry in folder.read_dir()? {
            let entry = entry?;
            *names += 1;
            let seen = match entry.file_type() {
                _ if *names > MOST_FILES => return Ok(()),
                Ok(kind) if kind.is_dir() => self.look(&entry.path(), names),
                _ if self.0.contains_key(&entry.ino()) => Ok(()),
                _ => File::options()
                    .read(true)
                    .custom_flags(libc::O_PATH | libc::O_NOFOLLOW)
                    .open(entry.path())
                    .map(|file| _ = self.0.insert(entry.ino(), file)),
            };
            // The run goes on meanwhile, and may remove what was just listed.
            seen.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
        }
        Ok(())
    }
}
