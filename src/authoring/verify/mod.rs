//! Checks a problem: its cases, reference, checker, known solutions and limits.
//!
//! A fault of the problem is a finding, and never stops the checks that do not depend on it.

mod answers;
mod cases;
mod checker;
mod contents;
mod lists;
mod rules;
mod solutions;
mod suite;
mod timing;
mod verifier;
mod workflow;

pub use verifier::Verification;
pub use workflow::{problems_to_verify, verify};
