//! Receiving a call that the filter hands to the helper, making it in the run's place, and
//! answering.

use std::ffi::CStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use libc::{c_int, c_long, pid_t};

use super::pass::Pass;

/// A call that a task of the run has made. The task waits until it is answered.
pub struct BrokeredCall {
    id: u64,
    pub task: pid_t,
    pub number: c_long,
    pub args: [u64; 6],
}

impl Pass {
    /// # Safety
    /// `T` must be the structure that `request` reads or writes.
    unsafe fn control<T>(
        self,
        listener: BorrowedFd,
        request: libc::Ioctl,
        data: *mut T,
    ) -> io::Result<c_long> {
        // SAFETY: the caller's promise.
        unsafe {
            self.call(
                libc::SYS_ioctl,
                &[
                    listener.as_raw_fd() as usize,
                    request as usize,
                    data as usize,
                ],
            )
        }
    }

    pub fn receive_call(self, listener: BorrowedFd) -> io::Result<BrokeredCall> {
        let mut call = MaybeUninit::<libc::seccomp_notif>::zeroed();
        // SAFETY: zeros are a valid `seccomp_notif`, and this request writes one.
        let call = unsafe {
            self.control(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, call.as_mut_ptr())?;
            call.assume_init()
        };
        Ok(BrokeredCall {
            id: call.id,
            task: call.pid as pid_t,
            number: call.data.nr.into(),
            args: call.data.args,
        })
    }

    /// Ends the call with this result. A task that has gone meanwhile is no error.
    pub fn answer_call(
        self,
        listener: BorrowedFd,
        call: &BrokeredCall,
        result: io::Result<c_long>,
    ) {
        let (val, error) = match result {
            Ok(value) => (value, 0),
            Err(error) => (0, -error.raw_os_error().unwrap_or(libc::EPERM)),
        };
        let mut answer = libc::seccomp_notif_resp {
            id: call.id,
            val,
            error,
            flags: 0,
        };
        // SAFETY: this request reads a `seccomp_notif_resp`.
        let _ = unsafe { self.control(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut answer) };
    }

    /// Gives the calling task a copy of `descriptor`, and returns its number there.
    pub fn hand_over(
        self,
        listener: BorrowedFd,
        call: &BrokeredCall,
        descriptor: BorrowedFd,
        closes_on_exec: bool,
    ) -> io::Result<c_long> {
        let mut copy = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: descriptor.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if closes_on_exec {
                libc::O_CLOEXEC as u32
            } else {
                0
            },
        };
        // SAFETY: this request reads a `seccomp_notif_addfd`.
        unsafe { self.control(listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw mut copy) }
    }

    /// A new local stream socket.
    pub fn socket(self, is_nonblocking: bool) -> io::Result<OwnedFd> {
        let kind = libc::SOCK_STREAM
            | libc::SOCK_CLOEXEC
            | if is_nonblocking {
                libc::SOCK_NONBLOCK
            } else {
                0
            };
        // SAFETY: the call takes numbers only, and the new descriptor has no other owner.
        unsafe {
            let descriptor =
                self.call(libc::SYS_socket, &[libc::AF_UNIX as usize, kind as usize])?;
            Ok(OwnedFd::from_raw_fd(descriptor as c_int))
        }
    }

    pub fn bind(self, socket: BorrowedFd, path: &[u8]) -> io::Result<()> {
        self.with_address(libc::SYS_bind, socket, path)
    }

    /// Connects, but gives up at once if the other end's queue is full: the helper must never hang.
    pub fn connect(self, socket: BorrowedFd, path: &[u8]) -> io::Result<()> {
        self.set_send_timeout(socket, 1000)?;
        let connected = self.with_address(libc::SYS_connect, socket, path);
        self.set_send_timeout(socket, 0)?;
        connected
    }

    fn with_address(self, call: c_long, socket: BorrowedFd, path: &[u8]) -> io::Result<()> {
        let address = [&(libc::AF_UNIX as u16).to_ne_bytes(), path].concat();
        // SAFETY: the kernel reads no more than the length that it is given.
        unsafe {
            self.call(
                call,
                &[
                    socket.as_raw_fd() as usize,
                    address.as_ptr() as usize,
                    address.len(),
                ],
            )
        }
        .map(drop)
    }

    fn set_send_timeout(self, socket: BorrowedFd, microseconds: i64) -> io::Result<()> {
        let timeout = libc::timeval {
            tv_sec: 0,
            tv_usec: microseconds,
        };
        let (level, option) = (libc::SOL_SOCKET as usize, libc::SO_SNDTIMEO as usize);
        let args = [
            socket.as_raw_fd() as usize,
            level,
            option,
            &raw const timeout as usize,
            size_of_val(&timeout),
        ];
        // SAFETY: the kernel reads no more than the length that it is given.
        unsafe { self.call(libc::SYS_setsockopt, &args) }.map(drop)
    }

    pub fn set_mode(self, path: &CStr, mode: u32) -> io::Result<()> {
        let args = [
            libc::AT_FDCWD as usize,
            path.as_ptr() as usize,
            mode as usize,
        ];
        // SAFETY: the kernel reads the path, which ends in a zero.
        unsafe { self.call(libc::SYS_fchmodat, &args) }.map(drop)
    }

    /// `times` are the bytes of two `timespec`s. `None` is now.
    pub fn set_times(self, path: &CStr, times: Option<&[u8; 32]>) -> io::Result<()> {
        let args = [
            libc::AT_FDCWD as usize,
            path.as_ptr() as usize,
            times.map_or(0, |times| times.as_ptr() as usize),
        ];
        // SAFETY: the kernel reads the path, which ends in a zero, and 32 bytes of times unless
        // that pointer is null.
        unsafe { self.call(libc::SYS_utimensat, &args) }.map(drop)
    }
}
