//! Reads and writes the memory of a task that waits in a call.
//!
//! The run's other threads can change that memory at any time. So no decision about what a run may
//! do rests on it: the helper acts on its own copy, or Landlock checks the call afterwards.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use libc::pid_t;

/// The memory of one task.
pub struct TaskMemory(File);

impl TaskMemory {
    pub fn for_reading(task: pid_t) -> io::Result<Self> {
        File::open(format!("/proc/{task}/mem")).map(Self)
    }

    pub fn for_writing(task: pid_t) -> io::Result<Self> {
        File::options()
            .read(true)
            .write(true)
            .open(format!("/proc/{task}/mem"))
            .map(Self)
    }

    pub fn read(&self, address: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.0.read_exact_at(bytes, address)
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all_at(bytes, address)
    }

    /// The string at `address`, up to its zero.
    pub fn read_path(&self, address: u64) -> io::Result<PathBuf> {
        let mut bytes = vec![0; libc::PATH_MAX as usize];
        // The read comes back short where the task's memory ends.
        let length = self.0.read_at(&mut bytes, address)?;
        let end = memchr::memchr(0, &bytes[..length])
            .ok_or(io::Error::from_raw_os_error(libc::ENAMETOOLONG))?;
        bytes.truncate(end);
        Ok(OsString::from_vec(bytes).into())
    }
}
