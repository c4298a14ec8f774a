//! A batch judge and grader. Its interface is the `judge` command; the library is that command.

mod authoring;
mod check;
mod class;
mod cli;
mod engine;
mod exchange;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(all(test, not(fuzzing)))]
mod fuzzing;
mod language;
mod model;
mod problem;
mod report;
mod review;
mod sandbox;
mod search;
mod solvers;
mod spec;
mod store;
mod workspace;

/// Runs the `judge` command with the process's arguments.
pub fn main() -> std::process::ExitCode {
    sandbox::prepare_process();
    cli::main()
}
