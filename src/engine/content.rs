//! An input, an answer or an output, wherever it is held. None is ever read whole into memory
//! unless it is small.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use crate::check::Source;
use crate::model::{PathContext, Result, Size};
use crate::sandbox::Output;

/// Bytes that lie in a file or in memory.
#[derive(Clone, Debug)]
pub enum Content {
    /// As it is on the disk. `CaseFiles` gives a case's files as programs get them.
    File(PathBuf),
    Bytes(Arc<[u8]>),
    Temporary(Arc<NamedTempFile>),
}

impl Default for Content {
    fn default() -> Self {
        Self::Bytes(Arc::default())
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl From<Output> for Content {
    fn from(output: Output) -> Self {
        match output {
            Output::Memory(bytes) => bytes.into(),
            Output::Spilled(file) => Self::Temporary(file.into()),
        }
    }
}

impl Content {
    fn place(&self) -> Result<&Path, &[u8]> {
        match self {
            Self::File(path) => Ok(path),
            Self::Temporary(file) => Ok(file.path()),
            Self::Bytes(bytes) => Err(bytes),
        }
    }

    pub fn open(&self) -> Result<Box<dyn Source + '_>> {
        Ok(match self.place() {
            Ok(path) => Box::new(File::open(path).cannot("read", path)?),
            Err(bytes) => Box::new(Cursor::new(bytes)),
        })
    }

    pub fn size(&self) -> Size {
        Size(self.place().map_or_else(
            |bytes| bytes.len() as u64,
            |path| path.metadata().map_or(0, |it| it.len()),
        ))
    }

    /// The first `limit` bytes.
    pub fn head(&self, limit: usize) -> Result<Cow<'_, [u8]>> {
        match self.place() {
            Ok(path) => {
                let mut head = Vec::with_capacity(limit.min(self.size().0 as usize) + 1);
                self.open()?
                    .take(limit as u64)
                    .read_to_end(&mut head)
                    .cannot("read", path)?;
                Ok(head.into())
            }
            Err(bytes) => Ok(bytes[..limit.min(bytes.len())].into()),
        }
    }

    pub fn to_vec(&self) -> Result<Vec<u8>> {
        Ok(self.head(usize::MAX)?.into_owned())
    }

    pub fn copy_to(&self, file: &mut File) -> io::Result<()> {
        match self.place() {
            Ok(path) => io::copy(&mut File::open(path)?, file).map(drop),
            Err(bytes) => file.write_all(bytes),
        }
    }
}
