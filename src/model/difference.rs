//! The place at which a wrong output parts from the answer.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Where an output first differs from the answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub expected: Window,
    pub actual: Window,
}

/// A few hundred bytes of one side, around the first difference.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub text: String,
    /// The number of the line that `text` starts in, from 1.
    pub first_line: u64,
    /// The bytes of `text` that hold the differing token; empty where this side has ended.
    pub mark: Range<usize>,
    pub cut_before: bool,
    pub cut_after: bool,
}
