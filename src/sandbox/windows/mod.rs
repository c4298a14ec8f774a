//! What Windows offers for an unconfined run: a job object and pipes.

mod exception;
mod job;
mod pipes;
mod sys;

pub use exception::{STACK_OVERFLOW, signal_kind, signal_name};
pub use job::ProcessTree;
pub use pipes::{Inlet, Outlet};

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

pub fn prepare_process() {
    sys::show_no_error_boxes();
}
