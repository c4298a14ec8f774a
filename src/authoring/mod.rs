//! The workflows of whoever makes a problem, one file for each command. None of them prints.

pub mod add;
mod add_listed;
pub mod addition;
mod admission;
mod destination;
mod findings;
pub mod generate;
pub mod harden;
mod input_files;
pub mod new_problem;
pub mod new_workspace;
mod progress;
pub mod reanswer;
mod recording;
pub mod run;
pub mod schema;
pub mod shrink;
pub mod solve;
pub mod strengthen;
pub mod stress;
pub mod validate;
pub mod verify;

pub use findings::{JUDGE_ERROR, UNREADABLE};
pub use progress::Observer;
