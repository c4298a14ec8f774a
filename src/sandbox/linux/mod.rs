//! The sandbox on Linux.
//!
//! Namespaces and a seccomp filter cost more to set up than a small program costs to run, so they
//! belong to a [`Cell`]: a helper process that is set up once for one program and forks each of its
//! runs. The helper is this same binary, freshly executed, so that a run inherits nothing of the
//! judge, not even its size.

mod cell;
mod helper;
mod inherited;
mod input;
mod keyboard;
mod levels;
mod relay;
mod resident;
mod server;
mod sys;
mod typist;
mod view;
mod wire;

pub use cell::{Cell, judge_binary};
pub use input::Input;
pub use levels::Sandbox;
pub use relay::{Relay, Side};
pub use resident::ResidentRun;
pub use server::Server;
pub use view::remove_tree;

pub const CAN_CONFINE: bool = true;

/// Call it first in `main`. If this process was started as a cell's helper, it never returns.
pub fn prepare_process() {
    helper::serve_if_asked();
    sys::ignore_file_size_signal();
    inherited::lift();
}
