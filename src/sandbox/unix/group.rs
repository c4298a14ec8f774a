//! A run's processes, as a process group.

use std::collections::HashMap;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Resource, Signal, kill_process, kill_process_group};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::sys::{self, Account};
use crate::model::Size;
use crate::sandbox::facts::Usage;
use crate::sandbox::{Exit, Request};

/// The group's leader. Its input closes when the judge ends in any way, and it then ends the group.
const KEEPER: &str = "trap '' HUP INT QUIT TERM; read line; kill -s KILL 0";
/// Finding a group's members means listing all processes of the machine.
const SEARCH_INTERVAL: Duration = Duration::from_millis(100);

/// A run's first process and its descendants. They end when the value is dropped.
pub struct ProcessTree {
    /// Until it is collected, no other group can have its id.
    keeper: Child,
    root: Child,
    ending: Option<(ExitStatus, Account)>,
    system: System,
    members: Vec<Pid>,
    next_search: Instant,
    /// What each member had used when it was last seen.
    cpu: HashMap<Pid, Duration>,
    peak_memory: u64,
}

impl ProcessTree {
    pub fn start(mut command: Command, request: &Request, scratch: Size) -> io::Result<Self> {
        let system = System::new().map_err(io::Error::other)?;
        let mut keeper = Command::new("/bin/sh")
            .args(["-c", KEEPER])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        if let Some(name) = &request.name {
            command.arg0(name);
        }
        let limits = [
            (Resource::Stack, request.caps.stack),
            (Resource::Fsize, scratch.0),
            (Resource::Core, 0),
        ];
        sys::limit(&mut command, limits);
        let spawned = command.process_group(keeper.id() as i32).spawn();
        let root = spawned.inspect_err(|_| drop(keeper.wait()))?;
        Ok(Self {
            members: vec![Pid::from_u32(root.id())],
            keeper,
            root,
            ending: None,
            system,
            next_search: Instant::now() + SEARCH_INTERVAL,
            cpu: HashMap::new(),
            peak_memory: 0,
        })
    }

    /// Whether the first process has.
    pub fn has_ended(&mut self) -> io::Result<bool> {
        if self.ending.is_none() {
            self.ending = sys::collect(self.root.id(), false)?;
        }
        Ok(self.ending.is_some())
    }

    /// macOS enforces no limit on memory, so it is sampled.
    pub fn usage(&mut self) -> Usage {
        if Instant::now() >= self.next_search {
            self.find_members();
            self.next_search = Instant::now() + SEARCH_INTERVAL;
        }
        let figures = ProcessRefreshKind::nothing().without_tasks();
        let members = ProcessesToUpdate::Some(&self.members);
        self.system
            .refresh_processes_specifics(members, true, figures.with_cpu().with_memory());
        let (mut memory, mut processes) = (0, 0);
        for member in self.members.iter().flat_map(|id| self.system.process(*id)) {
            let cpu = Duration::from_millis(member.accumulated_cpu_time());
            self.cpu.insert(member.pid(), cpu);
            memory += member.memory();
            processes += 1;
        }
        self.peak_memory = self.peak_memory.max(memory);
        Usage {
            cpu: self.cpu.values().sum(),
            memory: self.peak_memory,
            processes,
        }
    }

    fn find_members(&mut self) {
        let only_ids = ProcessRefreshKind::nothing().without_tasks();
        self.system
            .refresh_processes_specifics(ProcessesToUpdate::All, true, only_ids);
        let (group, root) = (self.keeper.id(), self.root.id());
        let is_member = |id: u32| id == root || (id != group && sys::group_of(id) == Some(group));
        let all = self.system.processes().keys().copied();
        self.members = all.filter(|id| is_member(id.as_u32())).collect();
    }

    /// Kills what is left, and tells how the first process has ended.
    pub fn end(&mut self) -> io::Result<(Exit, Usage)> {
        let id = rustix::process::Pid::from_child;
        let _ = kill_process_group(id(&self.keeper), Signal::KILL);
        if self.ending.is_none() {
            // It may have left the group.
            let _ = kill_process(id(&self.root), Signal::KILL);
            self.ending = sys::collect(self.root.id(), true)?;
        }
        let (status, account) = self.ending.ok_or(io::ErrorKind::NotFound)?;
        let exit = match status.signal() {
            Some(signal) => Exit::Signal(signal),
            None => Exit::Code(status.code().unwrap_or_default()),
        };
        // A process begins as a copy of the judge, and that copy counts towards its peak.
        let is_own_peak = account.peak_memory > sys::own_account().peak_memory;
        let own_peak = if is_own_peak { account.peak_memory } else { 0 };
        let usage = Usage {
            cpu: account.cpu.max(self.cpu.values().sum()),
            memory: self.peak_memory.max(own_peak),
            processes: 0,
        };
        Ok((exit, usage))
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        let _ = self.end();
        let _ = self.keeper.wait();
    }
}
