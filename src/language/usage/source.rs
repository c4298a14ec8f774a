//! What goes into the analysis, and what comes out.

use std::collections::HashSet;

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

/// How a program is built and run, where that is not simply from all its sources and its start.
#[derive(Clone, Debug, Default)]
pub struct Setting<'a> {
    /// The words of its build. Any of them may be a macro that the build defines.
    pub build_words: HashSet<&'a str>,
    /// The names of the files that the build leaves out.
    pub unbuilt_files: Vec<&'a str>,
    /// The words of the teacher's calls, tests or driver, if those run it in place of its `main`.
    pub teachers_words: Option<HashSet<&'a str>>,
    /// Whether that code runs the student's `main` too.
    pub tests_run_main: bool,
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
    /// Every use is in code that the cases do not seem to run, as this one is.
    NotRun(Use),
    /// The name belongs to another language than the program's.
    NotOfThisLanguage,
    /// No use is sure, and neither is its absence.
    Unknown,
}
