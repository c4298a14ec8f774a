//! The vocabulary that every other module shares. Nothing here does I/O.

mod cost;
mod deduction;
mod defect;
mod difference;
mod error;
mod finding;
mod hint;
mod judgement;
mod limits;
mod near_miss;
mod rounding;
pub mod text;
mod units;
mod verdict;

pub use cost::{Cost, RubricItem};
pub use deduction::{Breach, Deduction, DeductionKind, Location, after_deductions};
pub use defect::Defect;
pub use difference::{Difference, Window};
pub use error::{Blame, Error, PathContext, Result};
pub use finding::{Finding, Level};
pub use hint::{Hint, Locale};
pub use judgement::{
    CaseResult, Clip, Evidence, FileClip, GroupReason, GroupScore, Judgement, SCHEMA,
};
pub use limits::{Allowance, AppliedLimits, Limits, SandboxLevel};
pub use near_miss::NearMiss;
pub use rounding::{round_score, round_score_of, serialize_optional_score, serialize_score};
pub use units::{Size, Time};
pub use verdict::{Ending, Ruling, Verdict};

/// The operating system that this judge was built for.
pub const SYSTEM: &str = match (cfg!(windows), cfg!(target_os = "macos")) {
    (true, _) => "Windows",
    (_, true) => "macOS",
    _ => "Linux",
};
