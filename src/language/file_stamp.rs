//! What tells cheaply that a file has changed.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::Serialize;

/// A file as it is now.
#[derive(Serialize)]
pub struct FileStamp {
    path: OsString,
    size: u64,
    modified: Option<Duration>,
}

impl FileStamp {
    pub fn of(path: PathBuf) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let modified = metadata
            .modified()
            .ok()
            .and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        Some(Self {
            path: path.into(),
            size: metadata.len(),
            modified,
        })
    }
}
