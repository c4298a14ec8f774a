//! Grading a class: from a platform's download to one result for each student and problem.
//!
//! A `Plan` says who handed in what and runs nothing. `grade` judges it. `history` sets the results beside earlier
//! ones, and `share` cuts the work up for several machines and joins it again.

pub mod corrections;
mod counterexamples;
mod dates;
mod grading;
pub mod history;
pub mod intake;
mod plan;
pub mod results;
pub mod roster;
mod selection;
pub mod share;
mod shelf;
mod students;
mod terms;

pub use grading::grade;
pub use plan::{Plan, Request};
pub use selection::Selection;
pub use shelf::problem_named_in;
