//! Submissions that are built by a command such as `make`, and not by their language's compiler.

mod files;
mod layouts;
mod rules;
mod sanitizer;
mod tools;
mod unbuilt;

pub use files::sources;
pub use layouts::{may_blame_layout, other_layouts};
pub use rules::OwnBuild;
pub use tools::{absent_tool, call_tools_by_name, compilers};
pub use unbuilt::{build_text, unbuilt_sources};
