//! A program's result on one case.

use std::time::Duration;

use super::content::Content;
use crate::model::{CaseResult, Error, Evidence, Verdict};

/// The result, with what the engine's callers need beside it.
pub struct Trial {
    /// Without a name or a group.
    pub result: CaseResult,
    pub output: Content,
    /// Whether the same run would give the same result later. It may not if the machine failed, or
    /// lacked something that the program asked for.
    pub is_lasting: bool,
}

impl Trial {
    /// A case that could not be judged.
    pub(super) fn of_error(error: &Error) -> Self {
        let result = CaseResult {
            verdict: Some(Verdict::JudgeError),
            message: error.to_string(),
            ..CaseResult::default()
        };
        Self {
            result,
            output: Content::default(),
            is_lasting: false,
        }
    }

    /// A call or a test that the compiler refused, in these words.
    pub(super) fn of_unbuilt(reason: &str, call: String) -> Self {
        let complaint = reason
            .lines()
            .find_map(|line| line.split_once("error: "))
            .map(|(_, words)| words);
        let mut message = complaint
            .or(reason.lines().next())
            .unwrap_or_default()
            .to_owned();
        if let Some(symbol) = reason
            .lines()
            .find_map(|line| line.trim().strip_prefix("symbol:"))
        {
            message += &format!(": {}", symbol.trim());
        }
        let evidence = Evidence {
            call,
            details: reason.to_owned(),
            ..Evidence::default()
        };
        let result = CaseResult {
            verdict: Some(Verdict::CompileError),
            message,
            evidence: Some(evidence.into()),
            ..CaseResult::default()
        };
        Self {
            result,
            output: Content::default(),
            is_lasting: true,
        }
    }
}

pub fn milliseconds(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e4).round() / 10.0
}
