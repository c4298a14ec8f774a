//! Small edits of a source in C, C++, Java or Python. Nothing here builds or runs one.
//!
//! The edits that make a right program wrong are nearly those that make a wrong one right, so one
//! catalogue serves both aims. `schema` puts many edits into one program, behind a switch.

mod catalogue;
mod edit;
mod expressions;
mod names;
mod schema;
mod statements;
mod strings;
#[cfg(test)]
mod tests;
mod tree;

pub use catalogue::edits;
pub use edit::{Aim, Edit, Mismatch, Slip};
pub use schema::{JAVA_SIEVE, SWITCH, Schema, blamed_for_flow};
