//! Who may do what with a file. Outside the sandbox, only this module knows how a system says that.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs::Metadata;
use std::time::SystemTime;

#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

pub use os::{
    check_writable, create_file, create_private_folder, disk_usage, is_executable, make_executable,
    make_private, open_folder, open_folder_to_lock, own_folder_in,
};

/// What a new file or folder is for. The user's umask narrows each of these.
#[derive(Clone, Copy)]
pub enum Access {
    OrdinaryFile,
    OrdinaryFolder,
    /// A file that only its owner may read.
    PrivateFile,
}

impl Access {
    /// The maker of a temporary file or folder that is to be kept.
    pub fn builder(self) -> tempfile::Builder<'static, 'static> {
        os::builder(match self {
            Self::OrdinaryFile => 0o666,
            Self::OrdinaryFolder => 0o777,
            Self::PrivateFile => 0o600,
        })
    }
}

/// A value that differs after a file is written or replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    identity: u64,
    length: u64,
    modified: Option<SystemTime>,
}

pub fn stamp(metadata: &Metadata) -> Stamp {
    Stamp {
        identity: os::identity(metadata),
        length: metadata.len(),
        modified: metadata.modified().ok(),
    }
}
