//! One source among those that were handed in together.

use crate::files::{paths, words};
use crate::language::definition::{EntryPoint, Language};
use crate::language::source_file::SourceFile;
use crate::language::syntax::Grammar;

/// A source, a header, a script or an executable, with what is known of it from outside.
pub struct Member<'a> {
    pub file: SourceFile,
    /// `None` for a header, an executable, and a script in no known language.
    pub language: Option<&'a Language>,
    pub age: Age,
    /// The problems that its own name mentions.
    pub problems: Vec<&'a str>,
}

/// Orders the versions of one file. The later is the greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Age {
    /// A platform's number for the upload.
    pub upload: Option<u64>,
    /// The place in time that marks such as `_old` and `(2)` give it.
    pub version: i32,
    /// In seconds since 1970.
    pub modified: Option<i64>,
}

/// How the files of a language come together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Linkage {
    /// By `#include`, and by the linker, which finds a function in any file.
    Includes,
    /// By the compiler, which finds a type or a function in any file.
    Names,
    /// By naming the file, as in Python, JavaScript and Rust.
    Imports,
}

impl Age {
    pub fn of_path(path: &str, modified: Option<i64>) -> Self {
        let marks = path
            .split('/')
            .map(|part| words::versioned(paths::stem(part)).1);
        Self {
            upload: None,
            version: marks.sum(),
            modified,
        }
    }
}

impl Linkage {
    pub fn of(file: &SourceFile, language: Option<&Language>) -> Self {
        match file.grammar() {
            Some(Grammar::C | Grammar::Cpp) => Self::Includes,
            Some(Grammar::Java) => Self::Names,
            None if language.is_some_and(|it| it.entry_point != EntryPoint::File) => Self::Names,
            _ => Self::Imports,
        }
    }
}

impl Member<'_> {
    pub(super) fn linkage(&self) -> Linkage {
        Linkage::of(&self.file, self.language)
    }

    pub fn is_header(&self) -> bool {
        self.language.is_none() && self.file.grammar().is_some()
    }

    /// Whether it could be started. Any script can, but a compiled source needs its `main`.
    pub(super) fn can_start(&self) -> bool {
        match self.language {
            None => !self.is_header(),
            Some(language) if language.compile.is_empty() => self.file.stem() != "__init__",
            Some(language) => language.declares_entry(self.file.outline()),
        }
    }

    pub(super) fn is_called_main(&self) -> bool {
        ["main", "__main__"]
            .iter()
            .any(|name| self.file.stem().eq_ignore_ascii_case(name))
    }

    /// Whether its name is that of a tester or a generator.
    pub(super) fn is_auxiliary(&self) -> bool {
        words::is_auxiliary(self.file.stem())
    }

    pub(super) fn is_for_another_problem_than(&self, other: &Self) -> bool {
        !self.problems.is_empty() && !other.problems.is_empty() && self.problems != other.problems
    }

    /// Equal for the versions of one file.
    pub(super) fn lineage(&self) -> (&str, String, &str) {
        let unversioned = words::versioned(self.file.stem()).0.to_lowercase();
        (
            self.file.folder(),
            unversioned,
            paths::extension(&self.file.name),
        )
    }
}
