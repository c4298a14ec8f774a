//! Adds up what a run's processes use, from their CPU clocks and `/proc`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use libc::pid_t;

use crate::sandbox::linux::sys;

/// The tasks of one run, and what they have used so far.
#[derive(Default)]
pub struct Meter {
    pub processes: BTreeSet<pid_t>,
    pub threads: BTreeSet<pid_t>,
    /// Tasks inside `vfork`. Their memory shows in their child, and must not count twice.
    pub lending: BTreeSet<pid_t>,
    /// Anonymous shared mappings, at their full size: their pages can live on outside any resident
    /// set.
    pub shared: u64,
    pub peak: u64,
    pub stack: u64,
    ended_cpu: Duration,
    ended_wait: Duration,
    samples: u32,
    last_total: u64,
}

/// Beyond this, a proportional size takes too long to read at every sample.
const QUICK_TO_WALK: u64 = 32 << 20;
/// Page tables below this are nobody's trick, and are left out as the kernel's own peak leaves them
/// out.
const FREE_PAGE_TABLES: u64 = 2 << 20;

impl Meter {
    pub fn cpu(&self) -> Duration {
        self.ended_cpu
            + self
                .processes
                .iter()
                .filter_map(|&pid| sys::cpu_time(pid))
                .sum()
    }

    /// Books a task that has ended but is not yet collected. Its own clock is exact whoever reaps
    /// it, or fails to.
    pub fn end(&mut self, pid: pid_t) {
        self.threads.remove(&pid);
        self.lending.remove(&pid);
        if self.processes.remove(&pid) {
            self.ended_cpu += sys::cpu_time(pid).unwrap_or_default();
            if !self.processes.is_empty() {
                self.ended_wait += waited(pid);
            }
        }
    }

    /// About how long the run was ready but had no core.
    pub fn waited(&self) -> Duration {
        self.ended_wait + self.tasks().map(waited).max().unwrap_or_default()
    }

    /// The kernel's own mark of a process's peak, which no sample can miss. Unlike `ru_maxrss`, it
    /// starts anew with each program, and so holds nothing of the helper.
    pub fn read_peak(&mut self, task: pid_t) {
        self.peak = self.peak.max(number(&read(task, "status"), "VmHWM:") << 10);
    }

    pub fn sample_memory(&mut self, limit: u64, wants_peak: bool) {
        self.samples += 1;
        let lenders: Vec<u64> = self
            .lending
            .iter()
            .map(|task| number(&read(*task, "status"), "Tgid:"))
            .collect();
        let counted = self
            .processes
            .iter()
            .filter(|&&pid| !lenders.contains(&(pid as u64)));
        let sizes: Vec<Sizes> = counted.filter_map(|&pid| Sizes::of(pid)).collect();
        let sum = |part: fn(&Sizes) -> u64| sizes.iter().map(part).sum::<u64>();
        let unseen = self.shared.saturating_sub(sum(|size| size.shared));
        let resident = sum(|size| size.resident + size.elsewhere).saturating_add(unseen);
        let largest = sizes
            .iter()
            .map(|size| size.resident + size.elsewhere)
            .max()
            .unwrap_or(0);
        self.stack = sizes
            .iter()
            .map(|size| size.stack)
            .fold(self.stack, u64::max);
        self.peak = self.peak.max(largest).max(self.shared);
        if sizes.len() == 1 {
            self.peak = self.peak.max(resident);
        } else if resident > self.peak
            && (resident > limit
                || (wants_peak && (resident < QUICK_TO_WALK || self.samples % 16 < 2)))
        {
            // Forked processes share pages, so add up their shares. A fork between two readings
            // counts pages twice, so a total is believed only as far as two samples agree.
            let total = sum(|size| size.proportional() + size.elsewhere).saturating_add(unseen);
            self.peak = self
                .peak
                .max(total.min(std::mem::replace(&mut self.last_total, total)));
            return;
        }
        self.last_total = 0;
    }

    /// Whether nothing runs and some task is blocked on its standard input.
    pub fn awaits_input(&self) -> bool {
        let asleep = |task| {
            read(task, "status")
                .split("State:\t")
                .nth(1)
                .is_none_or(|s| s.starts_with(['S', 'Z']))
        };
        self.tasks().all(asleep) && self.tasks().any(is_reading)
    }

    pub fn tasks(&self) -> impl Iterator<Item = pid_t> {
        self.processes.iter().chain(&self.threads).copied()
    }
}

/// Whether a sleeping task waits for its standard input. Where that cannot be seen, being asleep
/// has to do.
fn is_reading(task: pid_t) -> bool {
    let call = read(task, "syscall");
    let mut fields = call.split_whitespace();
    let number = fields.next().map(str::parse);
    let descriptor = fields
        .next()
        .and_then(|field| u32::from_str_radix(field.strip_prefix("0x")?, 16).ok());
    let is_input = match number {
        None | Some(Ok(libc::SYS_ppoll | libc::SYS_pselect6)) => None,
        Some(Ok(libc::SYS_read | libc::SYS_readv)) => descriptor.and_then(|it| is_input(task, it)),
        Some(Ok(libc::SYS_epoll_pwait)) => descriptor.and_then(|set| watches_input(task, set)),
        #[cfg(target_arch = "x86_64")]
        Some(Ok(libc::SYS_poll | libc::SYS_select)) => None,
        #[cfg(target_arch = "x86_64")]
        Some(Ok(libc::SYS_epoll_wait)) => descriptor.and_then(|set| watches_input(task, set)),
        // The file says `running` if the task has woken since.
        Some(_) => Some(false),
    };
    is_input.unwrap_or(true)
}

fn inode(task: pid_t, descriptor: u32) -> Option<u64> {
    let file = fs::metadata(format!("/proc/{task}/fd/{descriptor}")).ok()?;
    Some(file.ino())
}

/// A shell also reads what its children print.
fn is_input(task: pid_t, descriptor: u32) -> Option<bool> {
    Some(descriptor == 0 || inode(task, descriptor)? == inode(task, 0)?)
}

/// Whether an epoll set holds the standard input, under any number. Node has a thread that waits in
/// a set of its own from the start, long before the program asks for anything.
fn watches_input(task: pid_t, set: u32) -> Option<bool> {
    let watched = fs::read_to_string(format!("/proc/{task}/fdinfo/{set}")).ok()?;
    Some(watched.contains(&format!(" ino:{:x} ", inode(task, 0)?)))
}

struct Sizes {
    task: pid_t,
    resident: u64,
    shared: u64,
    /// In swap and page tables.
    elsewhere: u64,
    stack: u64,
}

impl Sizes {
    fn of(pid: pid_t) -> Option<Self> {
        // A process whose first thread has exited shows its memory only through the others.
        Self::through(pid).or_else(|| {
            let threads = fs::read_dir(format!("/proc/{pid}/task")).ok()?.flatten();
            threads
                .filter_map(|thread| thread.file_name().to_str()?.parse().ok())
                .find_map(Self::through)
        })
    }

    fn through(task: pid_t) -> Option<Self> {
        let status = read(task, "status");
        let bytes = |field| number(&status, field) << 10;
        status.contains("\nVmRSS:").then(|| Self {
            task,
            resident: bytes("VmRSS:"),
            shared: bytes("RssShmem:"),
            elsewhere: bytes("VmSwap:") + bytes("VmPTE:").saturating_sub(FREE_PAGE_TABLES),
            stack: bytes("VmStk:"),
        })
    }

    fn proportional(&self) -> u64 {
        match number(&read(self.task, "smaps_rollup"), "Pss:") {
            0 => Self::through(self.task).map_or(0, |now| now.resident),
            kib => kib << 10,
        }
    }
}

/// Whether a process has yet to start a program of its own.
pub fn has_no_program_yet(pid: pid_t) -> bool {
    const FORKED_WITHOUT_EXEC: u64 = 0x40;
    let stat = read(pid, "stat");
    let flags = stat
        .rsplit_once(") ")
        .and_then(|(_, fields)| fields.split(' ').nth(6)?.parse::<u64>().ok());
    flags.is_some_and(|flags| flags & FORKED_WITHOUT_EXEC != 0)
}

/// How long a task has been ready without a core.
fn waited(task: pid_t) -> Duration {
    Duration::from_nanos(
        read(task, "schedstat")
            .split(' ')
            .nth(1)
            .and_then(|ns| ns.parse().ok())
            .unwrap_or(0),
    )
}

/// How long the helper has been running, or ready to run.
pub fn helper_time() -> Duration {
    let statistics = fs::read_to_string("/proc/self/schedstat").unwrap_or_default();
    Duration::from_nanos(
        statistics
            .split(' ')
            .take(2)
            .filter_map(|ns| ns.parse::<u64>().ok())
            .sum(),
    )
}

/// Empty for a task that has gone. A task names itself, with any bytes.
fn read(task: pid_t, file: &str) -> String {
    let mut bytes = Vec::with_capacity(4096);
    let _ = File::open(format!("/proc/{task}/{file}"))
        .and_then(|file| file.take(1 << 20).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

fn number(text: &str, field: &str) -> u64 {
    let value = text.split('\n').find_map(|line| {
        line.strip_prefix(field)?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    });
    value.unwrap_or(0)
}
