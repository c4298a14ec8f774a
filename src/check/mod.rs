//! Deciding whether an output is right: built-in comparisons, and the protocols of checker
//! programs.
//!
//! Comparisons read bytes, never text, and hold a few buffers however long an output, a line or a
//! token is.

mod builtin;
mod cursor;
mod difference;
mod layout;
mod number;
mod pair;
mod protocol;
#[cfg(test)]
mod tests;
mod tokens;

pub use builtin::{Comparison, compare};
pub use cursor::Source;
pub use number::Tolerance;
pub use protocol::{
    Call, CheckerExit, INTERACTOR_OUTPUT, Paths, Points, Protocol, Role, Written,
    uncaught_exception,
};
pub use tokens::TokenRules;
