//! Runs one command under limits and returns facts. It knows no problem and no verdict.
//!
//! The names that this file exports are the whole interface to the operating system. `linux`
//! confines its runs. Everywhere else `unconfined` only limits them, with the means of `unix` or
//! `windows`. The feature `unconfined` builds that on Linux too, so that it can be tested there.

mod capture;
#[cfg_attr(
    any(not(target_os = "linux"), feature = "unconfined"),
    allow(dead_code, reason = "only the confining sandbox learns all of these")
)]
mod facts;
mod folder;
mod machine;
mod request;
mod usage;

#[cfg(all(target_os = "linux", not(feature = "unconfined")))]
mod linux;
#[cfg(all(target_os = "linux", not(feature = "unconfined")))]
use linux as platform;

#[cfg(any(not(target_os = "linux"), feature = "unconfined"))]
mod unconfined;
#[cfg(any(not(target_os = "linux"), feature = "unconfined"))]
use unconfined as platform;

#[cfg(unix)]
mod signal;
#[cfg(all(unix, any(not(target_os = "linux"), feature = "unconfined")))]
mod unix;
#[cfg(windows)]
mod windows;

pub use capture::Output;
pub use facts::{Ask, Enforcement, Exit, Facts, Lap, LeftFile, RunOutput, SignalKind, Stop, Turn};
pub use machine::{free_memory, host_name};
pub use platform::{
    CAN_CONFINE, Cell, Input, Relay, ResidentRun, Sandbox, Server, Side, prepare_process,
    remove_tree,
};
pub use request::{
    Caps, Laps, MOST_FILES, MOST_PROCESSES, MOST_THREADS, Policy, Purpose, Request, TEMP_FROM_WORK,
    Terminal, Typing, WORK_FOLDER,
};
#[cfg(unix)]
pub use signal::{signal_kind, signal_name};
pub use usage::cpu_used;
#[cfg(windows)]
pub use windows::{name_for_programs, signal_kind, signal_name};

/// On Unix, programs can use any name of a folder.
#[cfg(unix)]
pub fn name_for_programs(folder: std::path::PathBuf) -> std::path::PathBuf {
    folder
}

/// The size and time of the running binary, which tell it from another build.
pub fn judge_build() -> Option<(u64, std::time::SystemTime)> {
    let binary = platform::judge_binary().metadata().ok()?;
    Some((binary.len(), binary.modified().ok()?))
}
