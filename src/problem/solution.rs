//! The solutions that come with a problem, and what is expected of them.

use std::path::PathBuf;

use crate::model::Verdict::{self, Accepted, RuntimeError, TimeLimit, WrongAnswer};

/// The program that makes a problem's answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reference {
    /// The name after `builtin:`.
    Builtin(String),
    Source(PathBuf),
}

/// A program that comes with a problem, and whose verdict is known.
#[derive(Clone, Debug)]
pub struct KnownSolution {
    /// The path below `solutions/`, such as `wrong_answer/parity.py`.
    pub name: String,
    pub source: PathBuf,
    /// Its language's id and its main file or class, where the problem states them.
    pub language: Option<String>,
    pub entry: Option<String>,
    /// The verdict that its folder names.
    pub verdict: Verdict,
    /// A Kattis package's finer rules, which hold in place of `verdict`. See `Problem::surprise`.
    pub expectations: Option<Vec<Expectation>>,
    /// The least and the most that it must earn, where `problem.toml` says so.
    pub points: Option<(f64, f64)>,
}

/// One of a Kattis package's rules about a solution's results.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// The group or pattern that the rule is for; empty for the whole problem.
    pub group: String,
    pub cases: Vec<usize>,
    /// Each of the cases has one of these verdicts.
    pub permitted: Vec<Verdict>,
    /// Some case has one of these.
    pub required: Vec<Verdict>,
    pub score: Option<ScoreRule>,
    /// The checker says this about some case.
    pub message: String,
    /// Whether the rule, if it forbids `TLE`, bounds an inferred time limit from below.
    pub may_set_time: bool,
}

/// The score that a solution must get.
#[derive(Clone, Copy, Debug)]
pub enum ScoreRule {
    Between(f64, f64),
    /// Accepted by the grader, without the best score.
    Partial {
        minimizes: bool,
    },
}

impl Default for Expectation {
    fn default() -> Self {
        let any = vec![Accepted, WrongAnswer, TimeLimit, RuntimeError];
        Self {
            group: String::new(),
            cases: Vec::new(),
            permitted: any.clone(),
            required: any,
            score: None,
            message: String::new(),
            may_set_time: true,
        }
    }
}
