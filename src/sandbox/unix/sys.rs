//! The calls that have no safe wrapper.
#![allow(unsafe_code, reason = "each block says why it is sound")]

use std::io;
use std::mem::MaybeUninit;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Gives the command's process these soft limits, or its hard ones where those are lower.
pub fn limit<const N: usize>(command: &mut Command, limits: [(Resource, u64); N]) {
    let apply = move || {
        for (resource, value) in limits {
            let maximum = getrlimit(resource).maximum;
            let current = Some(value.min(maximum.unwrap_or(u64::MAX)));
            // A system that refuses one keeps its own, and the judge's sampling still applies.
            let _ = setrlimit(resource, Rlimit { current, maximum });
        }
        Ok(())
    };
    // SAFETY: between fork and exec, the closure makes only system calls and allocates nothing.
    unsafe { command.pre_exec(apply) };
}

/// What the system has counted for a process and for the children that it has waited for.
#[derive(Clone, Copy)]
pub struct Account {
    pub cpu: Duration,
    pub peak_memory: u64,
}

impl From<libc::rusage> for Account {
    fn from(used: libc::rusage) -> Self {
        let time = |it: libc::timeval| Duration::new(it.tv_sec as u64, it.tv_usec as u32 * 1000);
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        Self {
            cpu: time(used.ru_utime) + time(used.ru_stime),
            peak_memory: used.ru_maxrss as u64 * unit,
        }
    }
}

/// Collects a child that has ended. `None` if it has not, and the call is not to `block`.
pub fn collect(child: u32, block: bool) -> io::Result<Option<(ExitStatus, Account)>> {
    let (mut status, mut used) = (0, MaybeUninit::<libc::rusage>::zeroed());
    let options = if block { 0 } else { libc::WNOHANG };
    // SAFETY: both pointers are to live locals, and zeroes are a valid `rusage`.
    let (found, used) = unsafe {
        let found = libc::wait4(child as i32, &mut status, options, used.as_mut_ptr());
        (found, used.assume_init())
    };
    match found {
        -1 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        _ => Ok(Some((ExitStatus::from_raw(status), used.into()))),
    }
}

pub fn own_account() -> Account {
    let mut used = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the pointer is to a live local, and zeroes are a valid `rusage`.
    unsafe {
        libc::getrusage(libc::RUSAGE_SELF, used.as_mut_ptr());
        used.assume_init().into()
    }
}

/// The process group of a process, if that is alive.
pub fn group_of(process: u32) -> Option<u32> {
    // SAFETY: the call takes no pointer. Unlike rustix's, it allows the kernel's own group 0.
    u32::try_from(unsafe { libc::getpgid(process as i32) }).ok()
}
