//! What goes into the analysis, and what comes out.

use crate::language::syntax::Grammar;

/// One file of a program.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub grammar: Grammar,
    /// The teacher's file declares names, but nothing in it is a use.
    pub is_provided: bool,
}

/// One place where a student's file uses a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub file: String,
    pub line: usize,
    /// The student's spelling, such as `dq` for `collections.deque`.
    pub written: String,
}

/// Whether a program uses a name. `forbid` is broken on `Used`, and `require` only on `Unused`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// At least one use, in order of file and line.
    Used(Vec<Use>),
    Unused,
    /// The name belongs to another language than the program's.
    NotOfThisLanguage,
    /// No use is sure, and neither is its absence.
    Unknown,
}
