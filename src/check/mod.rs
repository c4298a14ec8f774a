//! Deciding whether an output is right: built-in comparisons, and the protocols of checker
//! programs.
//!
//! Comparisons read bytes, never text. Those of tokens, lines and bytes hold a few buffers however
//! long an output, a line or a token is.

mod binary;
mod builtin;
mod cursor;
mod difference;
mod layout;
mod number;
mod numbers;
mod pair;
mod pattern;
mod prompts;
mod protocol;
#[cfg(test)]
mod tests;
mod tokens;
pub mod value;

pub use binary::compare_bytes;
pub use builtin::{Comparison, compare};
pub use cursor::Source;
pub use number::Tolerance;
pub use pattern::Pattern;
pub use prompts::{AnswerWords, Dialogue};
pub use protocol::{
    Call, CheckerExit, INTERACTOR_OUTPUT, Paths, Points, Protocol, Role, Written,
    uncaught_exception,
};
pub use tokens::TokenRules;
