//! What `verify`, `validate`, `add`, `stress` and `harden` print, for people and as JSON.

mod counterexample;
mod findings;
mod harden;
mod json;

pub use counterexample::{search, shrunk_case};
pub use findings::{additions, total, validations, verification};
pub use harden::{HardenDocument, after_hardening, hardened};
pub use json::{CounterexampleJson, FindingsDocument, StressDocument};
