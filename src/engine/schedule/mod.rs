//! Judges many submissions on a few threads, and reports as it goes.

mod checks;
mod inspection;
mod job;
mod part;
mod queue;
mod results;
mod review;
mod scheduler;

pub use job::{Event, Job, Mode};
pub use scheduler::Scheduler;
