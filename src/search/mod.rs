//! Searches for an input on which a program fails, and shrinks that input.
//!
//! `stress` drives the search and `shrink` the shrinking. Both try inputs through `probe`, on the
//! threads of `pool`. `harden` does the same for many programs at once, and `mutants` for the
//! edits of one.

mod case_index;
mod counterexample;
pub mod generated;
mod harden;
mod inputs;
mod mutants;
mod pool;
mod probe;
mod series;
mod set_cover;
mod shrink;
mod shrink_words;
mod stress;

pub use case_index::{CaseIndex, fingerprint};
pub use counterexample::{Counterexample, SearchEvent, SearchResult};
pub use generated::prepare;
pub use harden::{HardenOptions, Owner, Proposal, Suspect, harden};
pub use inputs::InputTools;
pub use mutants::{
    BoundedGroup, Change, NewCase, Strength, StrengthenOptions, Survivor, near_miss, strengthen,
};
pub use pool::in_parallel;
pub use probe::FailureScope;
pub use stress::{StressTest, fresh_counterexample};
