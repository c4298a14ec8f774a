//! What the sandbox tells its caller: about one run, and about what it can enforce here.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::capture::Output;
use crate::model::{SandboxLevel, Size};

/// How a run's first process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// The number is the platform's own. `signal_name` and `signal_kind` read it.
    Signal(i32),
}

/// The kinds of fatal signal that point to a cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignalKind {
    BadMemoryAccess,
    Arithmetic,
    ForbiddenCall,
    Other,
}

/// Why a run was ended before it ended by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Tasks,
    Scratch,
    Sockets,
    /// It aimed a signal at a process outside the run.
    Trespass,
    /// The judge had no more use for it.
    Ordered,
    /// It got too little of a core even for a patient wall limit.
    Starved,
    /// Something outside, such as the kernel's out-of-memory killer, killed a process of it.
    Killed,
    /// The program needs a service that was left off for speed. Run it again: a new cell with the
    /// same policy has that service.
    Restart,
}

/// What a run did, over its whole process tree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Facts {
    pub exit: Exit,
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Time spent waiting for a core, or for the sandbox. Measured only at the wall limit.
    pub waited: Duration,
    /// It was blocked on reading when it met the wall limit.
    pub awaited_input: bool,
    pub memory: u64,
    /// The largest size at which the main stack was seen.
    pub stack: u64,
    /// Some process of it ran off the end of its stack.
    pub overflowed_stack: bool,
    pub used_scratch: bool,
    /// By how many bytes its files grew. Measured only for `Purpose::Program`.
    pub written: u64,
}

/// What a process tree has used so far.
#[cfg(any(not(target_os = "linux"), feature = "unconfined"))]
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// The most that was resident at one time.
    pub memory: u64,
    /// Those that are alive now.
    pub processes: usize,
}

impl Facts {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0) && self.stop.is_none()
    }
}

/// A finished run: what it did and what it printed.
#[derive(Debug)]
pub struct RunOutput {
    pub facts: Facts,
    pub stdout: Output,
    /// Its start and its end, if it was long.
    pub stderr: String,
    /// Its first megabyte, as it was printed.
    pub stderr_head: Vec<u8>,
    /// The length of all that it printed on standard error.
    pub stderr_size: Size,
    /// The judge did not read for a while, so the run may have waited through no fault of its own.
    pub judge_was_suspended: bool,
}

/// How one case went in a runtime that stays running.
#[derive(Debug)]
pub enum Turn {
    /// With status 0, within the caps, and with nothing on standard error.
    Finished {
        output: Box<RunOutput>,
        has_read_input: bool,
    },
    /// It ended in some other way, and left nothing behind.
    Failed,
    /// The runtime has ended, or must not be used again.
    Over,
}

/// A moment at which a run waited for input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ask {
    /// How many bytes it had printed by then.
    pub printed: usize,
    /// The part of the input that it was then given. Empty for the end of the input.
    pub typed: Range<usize>,
}

/// The time that a run had used when one of its laps began.
#[derive(Clone, Copy, Debug)]
pub struct Lap {
    pub cpu: Duration,
    pub wall: Duration,
}

/// What a run has left under one name in its folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LeftFile {
    Regular(Vec<u8>),
    Absent,
    /// A link, a folder or a pipe, or a file that the run has made unreadable.
    Unreadable,
    TooLarge,
}

/// What the sandbox can enforce on this machine.
#[derive(Clone, Debug)]
pub struct Enforcement {
    pub level: SandboxLevel,
    /// The stronger levels that were tried, and why each failed.
    pub refusals: Vec<(SandboxLevel, String)>,
    /// The release of the operating system's kernel.
    pub kernel: String,
    /// The kernel's version of Landlock, if it has one.
    pub landlock_abi: Option<u32>,
    /// What this machine or this shell keeps from programs, in a sentence each.
    pub shortfalls: Vec<String>,
}
