//! Runs the teacher's unit tests. One process serves many cases, each under its own limits.

mod batch;
mod events;
mod presence;
mod series;

pub use batch::run_one;
pub use presence::require_framework;
pub use series::run_tests;
