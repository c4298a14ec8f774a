//! What a normal form consists of.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

/// The same in every run.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// One program.
#[derive(Debug, Default)]
pub struct NormalForm<'a> {
    /// A loop or an `if` stands before the statements under it.
    pub statements: Vec<Statement<'a>>,
    pub comments: Vec<&'a str>,
}

/// A simple statement, or the head of a loop or a branch.
#[derive(Debug)]
pub struct Statement<'a> {
    pub term: Term<'a>,
    /// The variable that it gives a value, or an element or a field of which.
    pub(super) defines: Option<u64>,
    /// The position of the head that it stands under.
    pub(super) parent: Option<usize>,
    /// The variable that names its function.
    pub function: Option<u64>,
    /// The position of its file.
    pub file: usize,
    pub lines: RangeInclusive<usize>,
    pub(super) effect: Effect,
}

/// When a statement matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Always,
    /// If something reads the variable that it defines.
    IfRead,
    /// If a statement under it does.
    IfNotEmpty,
}

/// An expression.
#[derive(Clone, Debug, Default)]
pub struct Term<'a> {
    /// Its operator, its number, or a name from a library. It is the same for all of the program's
    /// own names, and for all strings.
    pub label: u64,
    /// As it is written, for a string or one of the program's own names.
    pub text: &'a str,
    /// Tells the program's own names apart, also where two are spelled alike.
    pub variable: Option<u64>,
    pub parts: Vec<Term<'a>>,
    /// Whether the order of its parts means nothing.
    pub is_commutative: bool,
}

impl<'a> Term<'a> {
    pub(super) fn new(label: impl Hash, parts: Vec<Self>) -> Self {
        Self {
            label: hash(label),
            parts,
            ..Self::default()
        }
    }

    pub(super) fn leaf(label: &str) -> Self {
        Self::new(label, Vec::new())
    }

    pub(super) fn own(text: &'a str, variable: u64) -> Self {
        Self {
            text,
            variable: Some(variable),
            ..Self::leaf("name")
        }
    }

    pub(super) fn string(text: &'a str) -> Self {
        Self {
            text,
            ..Self::leaf("string")
        }
    }

    /// Calls `visit` on itself and on every part within it.
    pub fn walk<'t>(&'t self, visit: &mut impl FnMut(&'t Self)) {
        visit(self);
        self.parts.iter().for_each(|part| part.walk(visit));
    }

    pub fn variables(&self) -> Vec<u64> {
        let mut variables = Vec::new();
        self.walk(&mut |term| variables.extend(term.variable));
        variables
    }
}
