//! What reading an input against a spec finds.

use super::lexer::Span;
use super::stream::FormatIssue;

/// The first thing that makes an input illegal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// Whether an input is legal, and what is untidy about how it was saved.
#[derive(Debug)]
pub struct Validation {
    pub violation: Option<Violation>,
    /// Each kind, with the line where it first shows.
    pub format_issues: Vec<(FormatIssue, usize)>,
    /// For each rule, whether some value has met its bound exactly.
    pub(super) reached: Vec<bool>,
}

/// A constraint that does not hold.
pub enum BrokenConstraint<'a> {
    Rule(usize),
    Pattern(&'a Span),
    Property { span: &'a Span, why: String },
}
