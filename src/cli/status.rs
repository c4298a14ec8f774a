//! The exit statuses.

use std::process::ExitCode;

/// How a command ended. Where several apply, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine,
    /// Something was judged and did not pass.
    Failed,
    /// Some result is `JE`, or the machine failed.
    JudgeError,
    /// Bad usage, or a problem or file that cannot be read.
    Unreadable,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Fine => 0,
            Status::Failed => 1,
            Status::Unreadable => 2,
            Status::JudgeError => 3,
        })
    }
}
