//! Judges many submissions on a few threads, and reports as it goes.

mod job;
mod queue;
mod results;
mod scheduler;

pub use job::{Event, Job, Mode};
pub use scheduler::Scheduler;
