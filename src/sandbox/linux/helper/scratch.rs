//! Measures a scratch folder. One that lies on the disk has no mount to limit it.

use std::collections::HashMap;
use std::ffi::CString;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::sandbox::MOST_FILES;
use crate::sandbox::linux::sys::Pass;
use crate::sandbox::linux::wire::{TEMP, WORK};

/// The folders that a run can write, inside the scratch folder.
pub const WRITABLE: [&str; 3] = [WORK, TEMP, "dev/shm"];

/// The length of all files in these folders.
pub fn total_length(folders: &[PathBuf]) -> u64 {
    let entries = folders
        .iter()
        .flat_map(WalkDir::new)
        .take(2 * MOST_FILES)
        .flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|file| file.metadata().ok())
        .map(|metadata| metadata.len())
        .sum()
}

/// Every file that was seen in the folder, by inode. Each is held open, since one that is removed
/// while the run still has it open or mapped goes on taking space.
#[derive(Default)]
pub struct Files(HashMap<u64, File>);

impl Files {
    /// Whether the folder has outgrown `size` or `MOST_FILES`, or hides some part of itself.
    pub fn exceed(&mut self, folder: &Path, size: u64, pass: Pass) -> bool {
        let mut names = 0;
        if self.look(folder, &mut names).is_err() || names > MOST_FILES {
            return true;
        }
        if self.fit_in(size) {
            return false;
        }
        self.0
            .retain(|_, file| release_if_gone(file, pass).is_err());
        !self.fit_in(size)
    }

    fn fit_in(&self, size: u64) -> bool {
        let bytes: u64 = self
            .0
            .values()
            .filter_map(|file| file.metadata().ok())
            .map(|file| file.blocks() * 512)
            .sum();
        self.0.len() <= MOST_FILES && bytes <= size
    }

    fn look(&mut self, folder: &Path, names: &mut usize) -> io::Result<()> {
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
            seen.or_else(|error| {
                if error.kind() == ErrorKind::NotFound {
                    Ok(())
                } else {
                    Err(error)
                }
            })?;
        }
        Ok(())
    }
}

/// Succeeds if the run has removed this file and has it neither open nor mapped. The file is then
/// emptied and closed to everyone, because a descriptor that only names it could open it again.
fn release_if_gone(held: &File, pass: Pass) -> io::Result<()> {
    let metadata = held.metadata()?;
    if metadata.nlink() > 0 {
        return Err(ErrorKind::AlreadyExists.into());
    }
    if !metadata.is_file() {
        return Ok(());
    }
    let path = format!("/proc/self/fd/{}", held.as_raw_fd());
    let set_mode = |mode| pass.set_mode(&CString::new(&*path)?, mode);
    set_mode(0o600)?;
    let released = File::options().write(true).open(&path).and_then(|file| {
        set_mode(0)?;
        pass.require_sole_use(file.as_fd())?;
        file.set_len(0)
    });
    released.inspect_err(|_| _ = set_mode(metadata.mode() & 0o777))
}
