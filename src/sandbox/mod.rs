//! Runs one command under limits and returns facts. It knows no problem and no verdict.
//!
//! The names that this file exports are the whole interface to the operating system. `request`,
//! `facts`, `capture` and `usage` are the same everywhere. A platform supplies the second list of
//! names.

mod capture;
mod facts;
#[cfg(target_os = "linux")]
mod linux;
mod request;
mod usage;

pub use capture::Output;
pub use facts::{Ask, Enforcement, Exit, Facts, Lap, LeftFile, RunOutput, SignalKind, Stop, Turn};
#[cfg(target_os = "linux")]
pub use linux::{
    Cell, Input, Relay, ResidentRun, Sandbox, Server, Side, free_memory, host_name, judge_binary,
    prepare_process, remove_tree, signal_kind, signal_name,
};
pub use request::{
    Caps, Laps, MOST_FILES, MOST_PROCESSES, MOST_THREADS, Policy, Purpose, Request, TEMP_FROM_WORK,
    Terminal, Typing, WORK_FOLDER,
};
pub use usage::cpu_used;
