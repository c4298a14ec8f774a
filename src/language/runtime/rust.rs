//! What Rust needs beyond commands.

use super::interface::Runtime;
use crate::language::sources::Sources;
use crate::language::syntax;

/// A macro in place of the standard one. It is one line, so that the program's keep their numbers.
const FLUSHING_PRINT: &str = include_str!("flushing_print.txt").trim_ascii_end();

/// Rust, built by `rustc`.
pub struct Rust;

impl Runtime for Rust {
    /// Rust holds back an unfinished line, also at a terminal.
    fn unbuffered(&self, sources: &Sources) -> Option<Sources> {
        sources.rewritten(|text| {
            syntax::words(text)
                .any(|word| word == "print")
                .then(|| format!("{FLUSHING_PRINT}{text}"))
        })
    }
}
