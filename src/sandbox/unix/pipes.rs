//! The judge's ends of a run's pipes. Neither ever blocks.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::process::Stdio;

use rustix::io::{ioctl_fionbio, ioctl_fionread};

/// What a run prints.
pub struct Outlet(PipeReader);

impl Outlet {
    /// Also returns the run's end.
    pub fn open() -> io::Result<(Self, Stdio)> {
        let (ours, theirs) = io::pipe()?;
        ioctl_fionbio(&ours, true)?;
        Ok((Self(ours), theirs.into()))
    }

    /// Fails with `WouldBlock` while the pipe is empty and open.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

/// What a run reads.
pub struct Inlet {
    ours: PipeWriter,
    /// On macOS, only this end tells how much the pipe holds.
    theirs: PipeReader,
}

impl Inlet {
    /// Also returns the run's end.
    pub fn open() -> io::Result<(Self, Stdio)> {
        let (theirs, ours) = io::pipe()?;
        ioctl_fionbio(&ours, true)?;
        let stream = theirs.try_clone()?.into();
        Ok((Self { ours, theirs }, stream))
    }

    /// Returns how many of the bytes there was room for.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        self.ours.write(bytes).unwrap_or(0)
    }

    pub fn has_unread(&self) -> bool {
        ioctl_fionread(&self.theirs).is_ok_and(|length| length > 0)
    }
}
