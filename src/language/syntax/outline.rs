//! The facts that a parse of one source gives.

use std::collections::BTreeSet;

/// What a source needs from other files, and what it offers to them.
///
/// Where `is_complete` is false, the lists may lack something. A reader must then treat what is
/// absent as unknown, not as false.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The whole text was understood.
    pub is_complete: bool,
    /// The text with its comments blanked out.
    pub code: String,
    /// The same with its string literals blanked out too.
    pub bare_code: String,
    pub imports: Vec<Import>,
    pub definitions: Vec<Definition>,
    /// What it says exists somewhere, as a prototype does.
    pub declarations: Vec<Symbol>,
    /// The functions that it calls by their plain names.
    pub calls: BTreeSet<String>,
    /// Every identifier.
    pub mentions: BTreeSet<String>,
    /// The contents of its string literals.
    pub strings: BTreeSet<String>,
    /// Java: its package, and the packages and classes that it imports.
    pub package: String,
    pub imported_names: Vec<String>,
    /// It loads code under names that it works out while it runs.
    pub loads_by_name: bool,
    /// It changes where imports are searched for.
    pub changes_search_path: bool,
    /// C and C++: something in it takes effect although no other file names it.
    pub acts_by_itself: bool,
    /// C and C++: its `main` stands under `#if`, so a build may leave that out.
    pub has_optional_main: bool,
    /// C and C++: the system headers that it includes before anything that could change them.
    pub leading_headers: Vec<String>,
    /// Java: it has methods outside any class, as Java 25 allows.
    pub is_compact: bool,
    /// JavaScript: it has `import` or `export` statements.
    pub is_ecmascript_module: bool,
}

/// A file that a source asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// As written, but with `/` between the parts of a Python module's name.
    pub path: String,
    pub kind: ImportKind,
}

/// How sure it is that an import reads one of the program's own files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    /// It is always carried out.
    Always,
    /// It stands in a function, a branch or a `try`.
    Sometimes,
    /// `#include <...>`
    System,
}

/// A function, a variable or a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The last part of its name. A function's ends in `()`.
    pub name: String,
    /// Tells overloads and members apart, as in `Ring::push(int)`.
    pub signature: String,
}

/// A symbol that a source defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub symbol: Symbol,
    pub visibility: Visibility,
}

/// Which files can use a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// Only its own file, and those that include it.
    File,
    Program,
    /// A Java type that is marked `public`.
    Public,
}

impl Symbol {
    pub fn plain(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            signature: name.to_owned(),
        }
    }
}

impl Outline {
    /// The definitions that other files can use.
    pub fn exports(&self) -> impl Iterator<Item = &Symbol> {
        let exported = self
            .definitions
            .iter()
            .filter(|it| it.visibility > Visibility::File);
        exported.map(|definition| &definition.symbol)
    }

    /// Whether a function of this name stands outside all braces, as it does where a definition in
    /// the old style of C was not understood.
    pub fn may_define(&self, function: &str) -> bool {
        let mut depth = 0_usize;
        let mut pieces = self.bare_code.split_inclusive(['{', '}']);
        self.mentions.contains(function)
            && pieces.any(|piece| {
                let is_head = depth == 0 && piece.ends_with('{');
                depth += usize::from(piece.ends_with('{'));
                depth = depth.saturating_sub(usize::from(piece.ends_with('}')));
                let mut before_brackets = piece.rsplit('(').skip(1);
                is_head && before_brackets.any(|text| words(text).last() == Some(function))
            })
    }

    pub fn mentions_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.mentions.contains(*name))
    }

    /// Takes all that could be an identifier or a file's name from text that was not parsed.
    pub(super) fn add_unparsed(&mut self, text: &str) {
        let is_gap = |c: char| c.is_whitespace() || "\"'`()<>=,;|&".contains(c);
        self.mentions.extend(words(text).map(String::from));
        let file_names = text.split(is_gap).filter(|token| token.contains('.'));
        self.strings.extend(file_names.map(String::from));
    }
}

/// The runs of letters, digits and underscores in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}
