//! Runs on Windows and macOS: limited and measured, but able to do all that the user can.
//!
//! The thread that has started a run polls it. The system supplies a `ProcessTree` that ends with
//! its owner, and pipes that never block.

mod cell;
mod input;
mod levels;
mod long_runs;
mod relay;
mod run;
mod typist;

use std::path::PathBuf;

pub use cell::{Cell, remove_tree};
pub use input::Input;
pub use levels::Sandbox;
pub use long_runs::{ResidentRun, Server};
pub use relay::{Relay, Side};

#[cfg(unix)]
use super::unix as os;
#[cfg(windows)]
use super::windows as os;

pub const CAN_CONFINE: bool = false;

/// Call it first in `main`.
pub fn prepare_process() {
    os::prepare_process();
}

pub fn judge_binary() -> PathBuf {
    std::env::current_exe().unwrap_or_default()
}
