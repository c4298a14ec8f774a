//! A graded class, as `results.json` holds it. The field names are the JSON interface.
//!
//! Every score in here is final and rounded. Each result also keeps the unrounded share that it
//! earned, so its score can be worked out again.

mod document;
mod row;
mod similar;
mod student;
mod work;

pub use document::{
    BESIDE_PROGRAM, FeedbackPolicy, LateTerms, Layout, ProblemSummary, Results, SET_ASIDE,
    Unmatched, Warning,
};
pub use row::{Cell, Row};
pub use similar::{Lines, Region, SharedWording, SimilarPair, WordingKind, clusters};
pub use student::{Student, file_stems};
pub use work::{
    Attempt, Correction, Counterexample, Graded, Lateness, LineComment, Mark, Marks, Missing,
    Unmarked,
};
