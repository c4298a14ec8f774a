//! A run's processes, as a job object.

use std::io;
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

use super::exception::exit_of;
use super::sys::{self, Job};
use crate::model::Size;
use crate::sandbox::facts::Usage;
use crate::sandbox::{Exit, Request};

/// How long killed processes get to go. Until then they hold their files open.
const TIME_TO_DIE: Duration = Duration::from_secs(2);

/// A run's first process and its descendants. They end when the value is dropped, or the judge ends.
pub struct ProcessTree {
    job: Job,
    root: Child,
    cpu: Duration,
    peak_memory: u64,
}

impl ProcessTree {
    /// On Windows, a program's file sets the size of its stack, and its path is its name.
    pub fn start(mut command: Command, _request: &Request, _scratch: Size) -> io::Result<Self> {
        let job = Job::create()?;
        // Were it running, it could start a child before it is in the job.
        let mut root = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        job.admit(root.as_handle())
            .and_then(|()| sys::resume(root.as_handle()))
            .inspect_err(|_| drop(root.kill()))?;
        Ok(Self {
            job,
            root,
            cpu: Duration::ZERO,
            peak_memory: 0,
        })
    }

    /// Whether the first process has.
    pub fn has_ended(&mut self) -> io::Result<bool> {
        self.root.try_wait().map(|status| status.is_some())
    }

    /// A job's own memory limit would count pages that were never touched, which Linux does not.
    /// So the working sets are sampled.
    pub fn usage(&mut self) -> Usage {
        let members: Vec<OwnedHandle> = self.job.members();
        let mut together = 0;
        for set in members.iter().map(|it| sys::working_set(it.as_handle())) {
            together += set.now;
            self.peak_memory = self.peak_memory.max(set.peak).max(together);
        }
        // Wine, on which this is tested, keeps no account for a job.
        let of_threads = members.iter().map(|it| sys::cpu_of_threads(it.as_handle()));
        self.cpu = self.cpu.max(self.job.cpu()).max(of_threads.sum());
        Usage {
            cpu: self.cpu,
            memory: self.peak_memory,
            processes: members.len(),
        }
    }

    /// Kills what is left, and tells how the first process has ended.
    pub fn end(&mut self) -> io::Result<(Exit, Usage)> {
        self.job.terminate()?;
        let status = self.root.wait()?;
        let deadline = Instant::now() + TIME_TO_DIE;
        while !self.job.members().is_empty() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        let last_peak = sys::working_set(self.root.as_handle()).peak;
        self.peak_memory = self.peak_memory.max(last_peak);
        Ok((exit_of(status.code().unwrap_or_default()), self.usage()))
    }
}
