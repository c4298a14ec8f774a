//! What Windows offers for an unconfined run: a job object and pipes.

mod exception;
mod job;
mod pipes;
mod sys;

use std::path::PathBuf;

pub use exception::{STACK_OVERFLOW, signal_kind, signal_name};
pub use job::ProcessTree;
pub use pipes::{Inlet, Outlet};

use crate::model::Size;

/// Without these, the system's own libraries and its shell do not work.
pub const INHERITED_VARIABLES: [&str; 6] = [
    "SystemRoot",
    "SystemDrive",
    "windir",
    "ComSpec",
    "PATHEXT",
    "JAVA_HOME",
];
pub const HOME_VARIABLES: [&str; 2] = ["HOME", "USERPROFILE"];
pub const TEMP_VARIABLES: [&str; 3] = ["TMPDIR", "TEMP", "TMP"];

/// What the system's libraries take in any process. A static program on Linux has none of it.
pub const SYSTEM_MEMORY: Size = Size::mib(8);

pub fn prepare_process() {
    sys::show_no_error_boxes();
}

/// Another name for a folder. Java and GCC can name only what the system's code page can spell, and
/// an English Windows cannot spell a user's name in Hangul.
pub fn name_for_programs(folder: PathBuf) -> PathBuf {
    let is_plain = folder.as_os_str().is_ascii();
    let short = (!is_plain).then(|| sys::short_path(&folder)).flatten();
    short.unwrap_or(folder)
}
