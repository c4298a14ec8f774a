//! Checks a problem: its cases, reference, checker, known solutions and limits.
//!
//! A fault of the problem is a finding, and never stops the checks that do not depend on it.

mod answers;
mod bounds;
mod cases;
mod checker;
mod contents;
mod generated;
mod lists;
mod rules;
mod solutions;
mod suite;
mod timing;
mod verifier;
mod workflow;

pub use verifier::{Verification, VerifyOptions};
pub use workflow::{problems_to_verify, verify};
