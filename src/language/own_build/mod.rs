//! Submissions that are built by a command such as `make`, and not by their language's compiler.

mod files;
mod rules;

pub use files::sources;
pub use rules::{OwnBuild, absent_tool};
