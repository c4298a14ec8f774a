//! The judge's ends of a run's pipes. Neither ever blocks.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::windows::io::OwnedHandle;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Sender};

use super::sys;

/// A pipe of the usual 4 KB would hold a program up whenever the judge naps.
const CAPACITY: usize = 1 << 20;

/// What a run prints.
pub struct Outlet(PipeReader);

impl Outlet {
    /// Also returns the run's end.
    pub fn open() -> io::Result<(Self, Stdio)> {
        let (ours, theirs) = sys::pipe(CAPACITY)?;
        Ok((Self(ours.into()), theirs.into()))
    }

    /// Fails with `WouldBlock` while the pipe is empty and open.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match sys::bytes_in_pipe(&self.0) {
            Ok(0) => Err(ErrorKind::WouldBlock.into()),
            Ok(_) => self.0.read(buffer),
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(0),
            Err(error) => Err(error),
        }
    }
}

/// What a run reads. A thread writes to the pipe, and closes it after the last of what it was sent.
pub struct Inlet {
    queue: Sender<Vec<u8>>,
    unread: Arc<AtomicUsize>,
}

impl Inlet {
    /// Also returns the run's end.
    pub fn open() -> io::Result<(Self, Stdio)> {
        let (theirs, ours): (OwnedHandle, _) = sys::pipe(CAPACITY)?;
        let (queue, pieces) = mpsc::channel::<Vec<u8>>();
        let unread = Arc::new(AtomicUsize::new(0));
        let (mut pipe, count) = (File::from(ours), unread.clone());
        std::thread::Builder::new().spawn(move || -> io::Result<()> {
            for piece in pieces {
                pipe.write_all(&piece)?;
                // On a pipe, this returns when the other end has read everything.
                pipe.sync_all()?;
                count.fetch_sub(piece.len(), SeqCst);
            }
            Ok(())
        })?;
        Ok((Self { queue, unread }, theirs.into()))
    }

    /// Returns how many of the bytes there was room for.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        let length = bytes.len().min(CAPACITY - self.unread.load(SeqCst));
        if length > 0 {
            self.unread.fetch_add(length, SeqCst);
            // If the run has closed its input, the bytes stay unread.
            let _ = self.queue.send(bytes[..length].to_vec());
        }
        length
    }

    pub fn has_unread(&self) -> bool {
        self.unread.load(SeqCst) > 0
    }
}
