//! What any Unix offers for an unconfined run: a process group, resource limits and pipes.

mod group;
mod pipes;
mod sys;

pub use group::ProcessTree;
pub use pipes::{Inlet, Outlet};

use crate::model::Size;

/// Apple's `gcc`, `python3` and `java` only pass a call on, to where these say.
pub const INHERITED_VARIABLES: [&str; 3] = ["DEVELOPER_DIR", "SDKROOT", "JAVA_HOME"];
pub const HOME_VARIABLES: [&str; 1] = ["HOME"];
pub const TEMP_VARIABLES: [&str; 1] = ["TMPDIR"];
/// No signal means only that.
pub const STACK_OVERFLOW: Option<i32> = None;
/// What the system's libraries take in any process. A static program on Linux has none of it.
pub const SYSTEM_MEMORY: Size = Size::mib(4);

pub fn prepare_process() {}
