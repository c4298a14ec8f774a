//! Checking builds of C and C++ programs, which report their own memory errors, leaks and crashes.
//!
//! They use the compiler's AddressSanitizer and UndefinedBehaviorSanitizer, with `support.c`.

mod build;
mod report;

pub use build::{SELF_TEST, Variant, language, sources, suits, support_sources};
pub use report::CheckReport;
