//! What Rust needs beyond commands.

use super::interface::Runtime;
use crate::language::sources::Sources;
use crate::language::syntax;

/// It has no line break, so that the program's lines keep their numbers.
const FLUSHING_PRINT: &str = "macro_rules! print { ($($word:tt)*) => {{ \
    let _ = std::io::Write::write_fmt(&mut std::io::stdout(), format_args!($($word)*)); \
    let _ = std::io::Write::flush(&mut std::io::stdout()); }} } ";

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
