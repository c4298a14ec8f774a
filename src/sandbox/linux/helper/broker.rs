//! Makes, in a run's place, the calls that are harmless only inside its scratch folder.
//!
//! Neither the filter nor Landlock can tell where a `connect` or a `chmod` leads. So the run's own
//! call never goes ahead. The helper copies the path, opens it, checks where the open file lies,
//! and acts on that open file. A run that changes the path meanwhile changes nothing.

use std::collections::HashMap;
use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use libc::{c_int, c_long, pid_t};

use super::confine::Helper;
use super::memory::TaskMemory;
use super::redirect::private_path;
use crate::sandbox::linux::sys::{self, BrokeredCall};

/// Serves the calls of one run.
pub struct Broker<'a> {
    helper: &'a Helper<'a>,
    /// The helper's copies of the run's sockets that are neither bound nor connected yet, by inode.
    unused_sockets: HashMap<u64, File>,
}

/// What a served call adds to the run's account.
#[derive(Default)]
pub struct Effect {
    pub made_socket: bool,
    pub touched_scratch: bool,
}

fn refused() -> io::Error {
    io::Error::from_raw_os_error(libc::EPERM)
}

impl<'a> Broker<'a> {
    pub fn new(helper: &'a Helper<'a>) -> Self {
        Self {
            helper,
            unused_sockets: HashMap::new(),
        }
    }

    /// Makes and answers the call that waits on the listener.
    pub fn serve(&mut self) -> Effect {
        let Some(listener) = self.helper.listener.as_ref().map(OwnedFd::as_fd) else {
            return Effect::default();
        };
        let Ok(call) = self.helper.pass.receive_call(listener) else {
            return Effect::default();
        };
        let made_socket = call.number == libc::SYS_socket;
        let result = match call.number {
            libc::SYS_socket => self.socket(listener, &call),
            libc::SYS_bind | libc::SYS_connect => self.bind_or_connect(&call).map(|()| 0),
            _ => self.change_metadata(&call).map(|()| 0),
        };
        let effect = Effect {
            made_socket,
            touched_scratch: !made_socket && result.is_ok(),
        };
        self.helper.pass.answer_call(listener, &call, result);
        effect
    }

    fn socket(&mut self, listener: BorrowedFd, call: &BrokeredCall) -> io::Result<c_long> {
        let has_flag = |flag: c_int| call.args[1] as c_int & flag != 0;
        let socket = File::from(self.helper.pass.socket(has_flag(libc::SOCK_NONBLOCK))?);
        let number = self.helper.pass.hand_over(
            listener,
            call,
            socket.as_fd(),
            has_flag(libc::SOCK_CLOEXEC),
        )?;
        self.unused_sockets.insert(socket.metadata()?.ino(), socket);
        Ok(number)
    }

    fn bind_or_connect(&mut self, call: &BrokeredCall) -> io::Result<()> {
        let [descriptor, address, length, ..] = call.args;
        let theirs = fs::metadata(descriptor_path(call.task, descriptor as c_int))?;
        let is_socket = theirs.file_type().is_socket();
        let socket = self
            .unused_sockets
            .get(&theirs.ino())
            .filter(|_| is_socket)
            .ok_or_else(refused)?;
        let path = socket_path(call.task, address, length as u32)?;
        if call.number == libc::SYS_bind {
            self.bind(call.task, socket.as_fd(), &path)?;
        } else {
            let target = self.open_in_scratch(&self.locate(call.task, libc::AT_FDCWD, &path), 0)?;
            self.helper
                .pass
                .connect(socket.as_fd(), own_path(&target).as_bytes())?;
        }
        // From now on, the socket must close when the run closes it.
        self.unused_sockets.remove(&theirs.ino());
        Ok(())
    }

    /// A socket is known by the very path that it was bound to, so no open folder can stand in for
    /// that. Instead, a child binds it under the run's own rules for making files.
    fn bind(&self, task: pid_t, socket: BorrowedFd, path: &Path) -> io::Result<()> {
        let path = private_path(self.helper, path).unwrap_or_else(|| path.to_owned());
        let current_folder = open_path(&descriptor_path(task, libc::AT_FDCWD), 0)?;
        let bind_confined = || {
            if let Some(ruleset) = &self.helper.ruleset {
                sys::landlock_restrict(ruleset.as_fd())?;
            }
            rustix::process::fchdir(&current_folder)?;
            self.helper.pass.bind(socket, path.as_os_str().as_bytes())
        };
        let Some(child) = sys::fork()? else {
            sys::exit_now(
                bind_confined()
                    .map_or_else(|error| error.raw_os_error().unwrap_or(libc::EPERM), |()| 0),
            );
        };
        match sys::collect(child)? {
            (0, _) => Ok(()),
            (status, _) if libc::WIFEXITED(status) => {
                Err(io::Error::from_raw_os_error(libc::WEXITSTATUS(status)))
            }
            _ => Err(refused()),
        }
    }

    fn change_metadata(&self, call: &BrokeredCall) -> io::Result<()> {
        let memory = TaskMemory::for_reading(call.task)?;
        let open = |folder: u64, name: u64, flags: c_int| {
            // Without a name, the call is about the descriptor itself.
            let name = if name == 0 {
                PathBuf::new()
            } else {
                memory.read_path(name)?
            };
            self.open_in_scratch(&self.locate(call.task, folder as c_int, &name), flags)
        };
        let [first, second, third, fourth, ..] = call.args;
        match call.number {
            libc::SYS_fchmod => self.set_mode(&open(first, 0, 0)?, second),
            libc::SYS_fchmodat => self.set_mode(&open(first, second, 0)?, third),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => self.set_mode(&open(libc::AT_FDCWD as u64, first, 0)?, second),
            libc::SYS_utimensat => {
                let follows_links = fourth as c_int & libc::AT_SYMLINK_NOFOLLOW == 0;
                let file = open(
                    first,
                    second,
                    if follows_links { 0 } else { libc::O_NOFOLLOW },
                )?;
                let mut times = [0; 32];
                let are_given = third != 0;
                if are_given {
                    memory.read(third, &mut times)?;
                }
                if file.metadata()?.is_symlink() {
                    return Ok(());
                }
                self.helper
                    .pass
                    .set_times(&CString::new(own_path(&file))?, are_given.then_some(&times))
            }
            _ => Err(refused()),
        }
    }

    fn set_mode(&self, file: &File, mode: u64) -> io::Result<()> {
        let metadata = file.metadata()?;
        // This is how a removed file that the helper no longer measures is kept closed.
        if metadata.nlink() == 0 && metadata.mode() & 0o777 == 0 {
            return Err(refused());
        }
        // A folder stays open to the helper, which has to measure it.
        let kept = if metadata.is_dir() { 0o500 } else { 0 };
        self.helper
            .pass
            .set_mode(&CString::new(own_path(file))?, mode as u32 & 0o777 | kept)
    }

    /// The helper's path to what a task calls `name`, seen from its descriptor `folder`.
    fn locate(&self, task: pid_t, folder: c_int, name: &Path) -> PathBuf {
        let folder = descriptor_path(task, folder);
        match private_path(self.helper, name) {
            Some(private) => private,
            None if name.as_os_str().is_empty() => folder,
            None => folder.join(name),
        }
    }

    fn open_in_scratch(&self, path: &Path, flags: c_int) -> io::Result<File> {
        let file = open_path(path, flags)?;
        let real = fs::read_link(own_path(&file))?;
        let is_inside = self
            .helper
            .writable
            .iter()
            .any(|folder| real.starts_with(folder));
        if is_inside { Ok(file) } else { Err(refused()) }
    }
}

/// The path in a `sockaddr_un`. An abstract name is refused, as all runs would share it.
fn socket_path(task: pid_t, address: u64, length: u32) -> io::Result<PathBuf> {
    let mut bytes = vec![0; size_of::<libc::sockaddr_un>().min(length as usize)];
    TaskMemory::for_reading(task)?.read(address, &mut bytes)?;
    let name = bytes
        .strip_prefix(&(libc::AF_UNIX as u16).to_ne_bytes())
        .ok_or_else(refused)?;
    let path = name
        .split(|&byte| byte == 0)
        .next()
        .filter(|path| !path.is_empty())
        .ok_or_else(refused)?;
    Ok(OsStr::from_bytes(path).into())
}

fn descriptor_path(task: pid_t, descriptor: c_int) -> PathBuf {
    match descriptor {
        libc::AT_FDCWD => format!("/proc/{task}/cwd").into(),
        _ => format!("/proc/{task}/fd/{descriptor}").into(),
    }
}

/// Opens a file only to hold on to it, not to read or write it.
fn open_path(path: &Path, flags: c_int) -> io::Result<File> {
    File::options()
        .read(true)
        .custom_flags(libc::O_PATH | flags)
        .open(path)
}

/// A path that leads to this open file whatever is renamed meanwhile.
fn own_path(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
