//! Gives a run a `/tmp` and a `/dev/shm` of its own where there is no mount namespace.
//!
//! The C library names these folders whatever `TMPDIR` says: `tmpfile` the one, and the semaphores
//! of Python's `multiprocessing` the other. The real ones are shared, so they stay closed. Instead,
//! the path in a call is replaced by one in the scratch folder. Landlock then checks the new path,
//! so nothing here can widen what a run may reach.

use std::collections::HashMap;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use libc::{c_long, pid_t};

use super::confine::Helper;
use super::memory::TaskMemory;
use crate::model::SandboxLevel;
use crate::sandbox::linux::sys::StoppedCall;

const SHARED_FOLDERS: [&str; 2] = ["/tmp", "/dev/shm"];
/// A function may keep data in so many bytes below its stack pointer.
const RED_ZONE: u64 = 128;

/// The path in the scratch folder that stands for `path`, if `path` lies in a shared folder.
pub fn private_path(helper: &Helper, path: &Path) -> Option<PathBuf> {
    let shared = SHARED_FOLDERS
        .iter()
        .find(|folder| path.starts_with(folder))?;
    // The cache or a toolchain can lie in `/tmp` too.
    let leads_to_scratch = path.starts_with(&helper.scratch) || helper.scratch.starts_with(path);
    let is_meant = path != Path::new(shared) && (leads_to_scratch || helper.view.touches(path));
    if helper.level != SandboxLevel::Landlock || is_meant {
        return None;
    }
    let mut private = helper.scratch.clone().into_os_string();
    private.push(path);
    Some(private.into())
}

/// Which arguments of a call are paths.
fn path_arguments(call: c_long) -> &'static [usize] {
    use libc::*;
    #[allow(non_upper_case_globals, reason = "these are the kernel's names")]
    match call {
        SYS_chdir | SYS_execve | SYS_statfs => &[0],
        SYS_openat | SYS_mkdirat | SYS_mknodat | SYS_unlinkat | SYS_readlinkat => &[1],
        SYS_newfstatat | SYS_statx | SYS_faccessat | SYS_faccessat2 => &[1],
        SYS_linkat | SYS_renameat | SYS_renameat2 => &[1, 3],
        SYS_symlinkat => &[0, 2],
        #[cfg(target_arch = "x86_64")]
        SYS_open | SYS_creat | SYS_mkdir | SYS_mknod | SYS_unlink | SYS_rmdir => &[0],
        #[cfg(target_arch = "x86_64")]
        SYS_stat | SYS_lstat | SYS_access | SYS_readlink => &[0],
        #[cfg(target_arch = "x86_64")]
        SYS_link | SYS_rename | SYS_symlink => &[0, 1],
        _ => &[],
    }
}

/// Replaces the paths in one run's calls, and undoes that when each call returns.
pub struct Redirector<'a> {
    helper: &'a Helper<'a>,
    in_progress: HashMap<pid_t, Replaced>,
}

/// What a task had before its call was changed.
struct Replaced {
    is_exec: bool,
    /// The index and the value of each argument.
    arguments: Vec<(usize, u64)>,
    /// The bytes below the stack that now hold the new paths, and their address.
    bytes: Vec<u8>,
    address: u64,
}

impl<'a> Redirector<'a> {
    pub fn new(helper: &'a Helper<'a>) -> Self {
        Self {
            helper,
            in_progress: HashMap::new(),
        }
    }

    /// Returns whether the call was changed. If so, call `restore` when it has returned.
    pub fn redirect(&mut self, task: pid_t, call: &StoppedCall) -> bool {
        if self.helper.level != SandboxLevel::Landlock || path_arguments(call.number).is_empty() {
            return false;
        }
        // A call that cannot be changed goes ahead as it is, and Landlock refuses it.
        let Ok(Some(replaced)) = self.replace_paths(task, call) else {
            return false;
        };
        self.in_progress.insert(task, replaced);
        true
    }

    fn replace_paths(&self, task: pid_t, call: &StoppedCall) -> io::Result<Option<Replaced>> {
        let memory = TaskMemory::for_writing(task)?;
        let (mut strings, mut offsets) = (Vec::new(), Vec::new());
        for &index in path_arguments(call.number) {
            if let Some(private) = private_path(self.helper, &memory.read_path(call.args[index])?) {
                offsets.push((index, strings.len() as u64));
                strings.extend_from_slice(private.as_os_str().as_bytes());
                strings.push(0);
            }
        }
        if offsets.is_empty() {
            return Ok(None);
        }
        let address = call
            .stack_pointer
            .saturating_sub(RED_ZONE + strings.len() as u64);
        let mut bytes = vec![0; strings.len()];
        memory.read(address, &mut bytes)?;
        memory.write(address, &strings)?;
        self.helper.pass.edit_registers(task, |registers| {
            offsets
                .iter()
                .for_each(|&(index, offset)| registers.set_argument(index, address + offset));
        })?;
        let arguments = offsets
            .iter()
            .map(|&(index, _)| (index, call.args[index]))
            .collect();
        Ok(Some(Replaced {
            is_exec: call.number == libc::SYS_execve,
            arguments,
            bytes,
            address,
        }))
    }

    /// Compilers count on a call leaving its arguments as they were.
    pub fn restore(&mut self, task: pid_t) {
        let Some(Replaced {
            is_exec,
            arguments,
            bytes,
            address,
        }) = self.in_progress.remove(&task)
        else {
            return;
        };
        let _ = self.helper.pass.edit_registers(task, |registers| {
            let runs_new_program = is_exec && registers.result() == 0;
            if !runs_new_program {
                arguments
                    .iter()
                    .for_each(|&(index, value)| registers.restore_argument(index, value));
                let _ =
                    TaskMemory::for_writing(task).and_then(|memory| memory.write(address, &bytes));
            }
        });
    }
}
