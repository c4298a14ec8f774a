//! What a run reads.

use std::fs::{File, FileTimes};
use std::io::{self, Seek};
use std::os::fd::OwnedFd;
use std::time::SystemTime;

use rustix::fs::{MemfdFlags, SealFlags};

use crate::model::{Error, Result};

/// Standard input: a sealed memory file. Unlike a pipe it can be sought and mapped, unlike a file
/// outside it can be opened again as `/dev/stdin`, and it leads nowhere.
pub struct Input(File);

impl Input {
    pub fn empty() -> Result<Self> {
        Self::written_by(|_| Ok(()))
    }

    pub fn written_by(write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Self> {
        let make = || -> io::Result<Self> {
            let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
            let mut file = File::from(rustix::fs::memfd_create("input", flags)?);
            write(&mut file)?;
            file.rewind()?;
            let seals = SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE;
            rustix::fs::fcntl_add_seals(&file, seals)?;
            file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH))?;
            Ok(Self(file))
        };
        make().map_err(|error| Error::machine(format!("cannot prepare the input: {error}")))
    }

    pub(super) fn descriptor(&self) -> io::Result<OwnedFd> {
        self.0.try_clone().map(OwnedFd::from)
    }

    /// Whether a run has read it. The time of access shows that, however the run opened it.
    pub fn was_read(&self) -> bool {
        let accessed = self.0.metadata().and_then(|file| file.accessed());
        accessed.ok() != Some(SystemTime::UNIX_EPOCH)
    }
}
