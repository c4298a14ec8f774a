//! What `verify`, `validate`, `add`, `stress`, `strengthen` and `harden` print, for people and as
//! JSON.

mod answers;
mod counterexample;
mod findings;
mod harden;
mod json;
mod matrix;
mod strength;

pub use answers::{ReanswerDocument, reanswered};
pub use counterexample::{search, shrunk_case};
pub use findings::{additions, total, validations, verification};
pub use harden::{HardenDocument, after_hardening, hardened};
pub use json::{CounterexampleJson, FindingsDocument, StressDocument};
pub use strength::{StrengthDocument, strength};
