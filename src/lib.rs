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
    if !cfg!(windows) {
        return cli::main();
    }
    // The limits on nesting count on the 8 MB of stack that other systems give the first thread.
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    let ended = thread.spawn(cli::main).map(|thread| thread.join());
    ended.ok().and_then(Result::ok).unwrap_or(101.into())
}
