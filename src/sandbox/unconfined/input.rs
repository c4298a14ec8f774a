//! What a run reads.

use std::fs::File;
use std::io::{self, Seek};
use std::process::Stdio;

use crate::model::{Error, Result};

/// Standard input: a temporary file, which shares its offset with the run.
pub struct Input(File);

impl Input {
    pub fn empty() -> Result<Self> {
        Self::written_by(|_| Ok(()))
    }

    pub fn written_by(write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Self> {
        let make = || -> io::Result<Self> {
            let mut file = tempfile::tempfile()?;
            write(&mut file)?;
            file.rewind()?;
            Ok(Self(file))
        };
        make().map_err(|error| Error::machine(format!("cannot prepare the input: {error}")))
    }

    pub(super) fn stream(&self) -> io::Result<Stdio> {
        self.0.try_clone().map(Stdio::from)
    }

    pub fn was_read(&self) -> bool {
        (&self.0).stream_position().is_ok_and(|offset| offset > 0)
    }
}
