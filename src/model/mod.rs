//! The vocabulary that every other module shares. Nothing here does I/O.

mod difference;
mod error;
mod finding;
mod hint;
mod judgement;
mod limits;
pub mod text;
mod units;
mod verdict;

pub use difference::{Difference, Window};
pub use error::{Blame, Error, PathContext, Result};
pub use finding::{Finding, Level};
pub use hint::{Hint, Locale};
pub use judgement::{
    CaseResult, Clip, Evidence, FileClip, GroupScore, Judgement, SCHEMA, round_score,
    round_score_of, serialize_optional_score, serialize_score,
};
pub use limits::{Allowance, AppliedLimits, Limits, SandboxLevel};
pub use units::{Size, Time};
pub use verdict::{Ending, Ruling, Verdict};
