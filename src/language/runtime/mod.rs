//! What is particular to native code, the JVM, Python and Node, beyond their commands.

mod accelerator;
pub mod class_file;
pub mod compile_server;
pub mod crash;
pub mod diagnostics;
mod identity_hash;
mod interface;
mod jvm;
mod native;
mod node;
mod precompiled;
mod python;
mod resident;
mod rust;
mod slim_jvm;
pub mod trace;

pub use accelerator::{Accelerator, StartChanges};
pub use interface::{Artifact, BuildCommands, Runtime};
pub(super) use native::mend_includes;
pub use resident::Resident;

use super::definition::{EntryPoint, Language};
use super::syntax::Grammar;

/// A language of which the judge knows only the commands.
struct Generic;

impl Runtime for Generic {}

pub fn of(language: &Language) -> &'static dyn Runtime {
    match language.grammar() {
        _ if language.entry_point == EntryPoint::Class => &jvm::Jvm,
        Some(Grammar::C | Grammar::Cpp) => &native::Native,
        Some(Grammar::Python) => &python::Python,
        Some(Grammar::JavaScript) => &node::Node,
        None if language.is_source("main.rs".as_ref()) => &rust::Rust,
        Some(Grammar::Java) | None => &Generic,
    }
}
