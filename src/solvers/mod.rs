//! The built-in reference solvers: for each bundled problem, a fast method and a plain one.
//!
//! The solvers of a problem share the reading of its input and nothing else, so that their
//! agreement means something. To add one, write a file with a `solve` function and give it a line
//! below.

mod balloons;
mod fireballs;
mod numbers;
#[cfg(test)]
mod tests;

use crate::model::{Error, Result};

/// One built-in method for a bundled problem.
#[derive(Debug)]
pub struct Solver {
    pub problem: &'static str,
    pub name: &'static str,
    /// Turns an input into its answer. Refuses an input that breaks the problem's constraints.
    pub solve: fn(&[u8]) -> Result<Vec<u8>>,
}

macro_rules! solvers {
    ($($problem:literal / $name:literal => $module:ident,)*) => {
        $(mod $module;)*
        static SOLVERS: &[Solver] = &[$(Solver { problem: $problem, name: $name, solve: $module::solve }),*];
    };
}

// The first of a problem is its reference.
solvers! {
    "balloons" / "fenwick" => balloons_fenwick,
    "balloons" / "deque" => balloons_deque,
    "fireballs" / "flat" => fireballs_flat,
    "fireballs" / "grid" => fireballs_grid,
}

impl Solver {
    /// "balloons/deque"
    pub fn full_name(&self) -> String {
        format!("{}/{}", self.problem, self.name)
    }
}

/// A problem's solvers, the one to use as its reference first.
pub fn for_problem(problem: &str) -> impl Iterator<Item = &'static Solver> {
    SOLVERS
        .iter()
        .filter(move |solver| solver.problem == problem)
}

/// The solver called `balloons/deque`, or the reference of the problem called `balloons`.
pub fn find(name: &str) -> Result<&'static Solver> {
    SOLVERS
        .iter()
        .find(|solver| solver.problem == name || solver.full_name() == name)
        .ok_or_else(|| {
            let mut known: Vec<String> = SOLVERS
                .iter()
                .map(|solver| solver.problem.to_owned())
                .collect();
            known.dedup();
            known.extend(SOLVERS.iter().map(Solver::full_name));
            Error::input(format!("there is no built-in solver `{name}`"))
                .suggest(name, known.iter().map(String::as_str))
        })
}
