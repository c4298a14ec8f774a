//! Turns errors and a checker's rulings into findings about a problem.

use crate::model::{Blame, Error, Finding, Ruling};
use crate::problem::Problem;

/// The code of a finding that is the judge's or the machine's fault, not the problem's.
pub const JUDGE_ERROR: &str = "judge-error";
/// The code of a finding about a problem or spec that cannot be read.
pub const UNREADABLE: &str = "unreadable";

/// `code` is for an error that is the problem's own.
pub fn finding_of_error(problem: &Problem, code: &'static str, error: &Error) -> Finding {
    let code = if error.blame == Blame::Machine {
        JUDGE_ERROR
    } else {
        code
    };
    Finding::from_error(&problem.id, code, error)
}

/// Why a checker refused an output, if it did.
pub fn rejection(ruling: Ruling) -> Option<String> {
    match ruling {
        Ruling::Accepted | Ruling::Scored { .. } => None,
        Ruling::Partial { message, .. }
        | Ruling::Wrong { message, .. }
        | Ruling::Layout { message, .. }
        | Ruling::Failed { message } => Some(message),
    }
}
