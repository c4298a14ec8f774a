//! The calls that the filter keeps for the helper.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use libc::{c_int, c_long, c_ulong, pid_t, sock_filter};

use super::process::checked;

/// The helper lives under the filter that its runs inherit. This random number, passed as a sixth
/// argument that the kernel ignores, lets the helper's own calls through. A run has lost it by the
/// time its program starts.
#[derive(Clone, Copy)]
pub struct Pass(pub u64);

impl Pass {
    pub fn new() -> io::Result<Self> {
        let mut number = 0u64;
        // SAFETY: the kernel writes at most the eight bytes of `number`.
        checked(unsafe { libc::getrandom((&raw mut number).cast(), 8, 0) } as c_long)?;
        Ok(Self(number))
    }

    /// # Safety
    /// `args` must be sound for the system call `number`. There are five at most.
    pub(super) unsafe fn call(self, number: c_long, args: &[usize]) -> io::Result<c_long> {
        let arg = |index: usize| args.get(index).copied().unwrap_or(0);
        // SAFETY: the caller's promise.
        checked(unsafe { libc::syscall(number, arg(0), arg(1), arg(2), arg(3), arg(4), self.0) })
    }

    /// A negative `target` is a process group. A target that has gone is no error.
    pub fn kill(self, target: pid_t) {
        // SAFETY: it takes numbers only.
        let _ = unsafe { self.call(libc::SYS_kill, &[target as usize, libc::SIGKILL as usize]) };
    }

    pub fn lead_group(self, pid: pid_t) -> io::Result<()> {
        // SAFETY: it takes numbers only.
        unsafe { self.call(libc::SYS_setpgid, &[pid as usize, pid as usize]) }.map(drop)
    }

    /// Keeps a task on one core. A task that has gone is no error.
    pub fn pin(self, task: pid_t, core: usize) {
        let mut cores = vec![0u64; core / 64 + 1];
        cores[core / 64] = 1 << (core % 64);
        let args = [task as usize, size_of_val(&*cores), cores.as_ptr() as usize];
        // SAFETY: the kernel reads no more than the size that it is given.
        let _ = unsafe { self.call(libc::SYS_sched_setaffinity, &args) };
    }

    /// Fails if the file is open or mapped through any other descriptor, in any process.
    pub fn require_sole_use(self, file: BorrowedFd) -> io::Result<()> {
        let args = [
            file.as_raw_fd() as usize,
            libc::F_SETLEASE as usize,
            libc::F_WRLCK as usize,
        ];
        // SAFETY: it takes numbers only.
        unsafe { self.call(libc::SYS_fcntl, &args) }.map(drop)
    }

    pub fn add_filter(self, filter: &[sock_filter]) -> io::Result<()> {
        self.install(filter, 0).map(drop)
    }

    /// Adds a filter, and returns the descriptor on which the calls that it hands to the helper
    /// arrive.
    pub fn add_filter_with_listener(self, filter: &[sock_filter]) -> io::Result<OwnedFd> {
        let listen = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        // From Linux 5.19 on, a signal need not interrupt a call that the helper has begun to make.
        let listener = self
            .install(
                filter,
                listen | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
            )
            .or_else(|_| self.install(filter, listen))?;
        // SAFETY: the descriptor is new, and has no other owner.
        Ok(unsafe { OwnedFd::from_raw_fd(listener as c_int) })
    }

    fn install(self, filter: &[sock_filter], flags: c_ulong) -> io::Result<c_long> {
        let program = libc::sock_fprog {
            len: filter.len() as u16,
            filter: filter.as_ptr().cast_mut(),
        };
        // Without this flag, kernels before 5.16 slow a filtered program's arithmetic to guard it
        // against itself.
        let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        let args = [
            libc::SECCOMP_SET_MODE_FILTER as usize,
            flags as usize,
            &raw const program as usize,
        ];
        // SAFETY: the kernel only reads the program, which outlives the call.
        unsafe { self.call(libc::SYS_seccomp, &args) }
    }
}
