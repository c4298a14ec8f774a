//! Grading a class: from a platform's download to one result for each student and problem.
//!
//! A `Plan` says who handed in what, in the download and in the output folder's `record`. `grade`
//! judges it, and a `Revision` joins the results with those that the record keeps. `workflow` does
//! all three, and `share` cuts the work up for several machines.

mod additions;
pub mod addresses;
pub mod changes;
mod class_lists;
mod columns;
pub mod corrections;
mod counterexamples;
mod dates;
mod grading;
mod history;
pub mod intake;
pub mod marks;
mod near_misses;
mod placement;
mod plan;
mod problem_index;
pub mod record;
mod refusals;
mod request;
pub mod results;
mod revision;
pub mod roster;
mod scope;
pub mod score;
mod search_key;
mod selection;
pub mod shard;
pub mod share;
pub mod similarity;
mod sorting;
mod students;
mod terms;
pub mod workflow;

pub use grading::grade;
pub use plan::Plan;
pub use problem_index::problem_named_in;
pub use request::{Judging, OutputFolder, RecordUse, Request};
pub use revision::Revision;
pub use selection::Selection;
