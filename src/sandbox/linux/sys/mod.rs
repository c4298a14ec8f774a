//! The system calls that have no safe wrapper. This folder holds the crate's only `unsafe` code.
#![allow(unsafe_code)]

mod brokered;
mod pass;
mod process;
mod trace;

pub use brokered::BrokeredCall;
pub use pass::Pass;
pub use process::*;
pub use trace::{CALL_RETURNED, StoppedCall, Trace};
