//! What a search finds, and what it reports on the way.

use crate::model::{CaseResult, Verdict};

/// An input on which a program fails, with the right output and the program's own.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    pub result: CaseResult,
}

/// How a search or a shrinking ended.
#[derive(Debug, Default)]
pub struct SearchResult {
    /// The inputs that the program was judged on, up to the first that failed.
    pub tried: usize,
    pub counterexample: Option<Counterexample>,
    /// The failing input before it was shrunk.
    pub original: Vec<u8>,
    /// Time ran out while shrinking.
    pub is_unfinished: bool,
}

/// One input was tried, in the search or in the shrinking.
pub enum SearchEvent {
    Tried,
    Shrunk { bytes: usize },
}

impl Counterexample {
    pub fn verdict(&self) -> Verdict {
        self.result.verdict.unwrap_or(Verdict::JudgeError)
    }

    /// Whether both have the same verdict and, for a crash, the same exception or signal.
    pub(super) fn fails_like(&self, other: &Self) -> bool {
        self.verdict() == other.verdict() && self.crash_name() == other.crash_name()
    }

    fn crash_name(&self) -> Option<&str> {
        let name = self.result.message.split([':', '(']).next();
        name.filter(|_| self.verdict() == Verdict::RuntimeError)
    }

    pub(super) fn word_count(&self) -> usize {
        self.input
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
            .count()
    }
}
