//! What decides whose a file is and which program it belongs to.

use super::catalog::Catalog;
use super::lists::ClassLists;
use crate::class::corrections::Corrections;
use crate::class::results::Student;
use crate::files::words;
use crate::language::Languages;
use crate::problem::ProvidedFiles;
use crate::workspace::assignment::AttemptPolicy;

/// The problems, languages, class lists and corrections by which downloads are sorted.
pub struct Rules<'a> {
    pub catalog: &'a Catalog,
    /// The problem of programs whose paths name none.
    pub only: Option<&'a str>,
    /// The files that a problem supplies, which may hold the `main` and say which of a student's
    /// are needed.
    pub provided: &'a dyn Fn(&str) -> ProvidedFiles,
    /// Whether a problem builds a submission's whole folder.
    pub has_own_build: &'a dyn Fn(&str) -> bool,
    /// Whether a problem calls a submission's functions, in whichever of its files they are.
    pub calls_functions: &'a dyn Fn(&str) -> bool,
    pub languages: &'a Languages,
    /// The ids of the accepted languages; empty for all.
    pub accepted: &'a [String],
    pub attempts: AttemptPolicy,
    pub rosters: &'a ClassLists,
    /// The sheets that were given to be filled, which tell names, groups and times.
    pub sheets: &'a ClassLists,
    pub corrections: &'a Corrections,
    /// Students who were graded earlier, and whose files may be in none of the downloads.
    pub known: &'a [Student],
}

impl Rules<'_> {
    pub(super) fn source_name(&self, name: &str) -> Option<String> {
        source_name(self.languages, name)
    }
}

/// The name under which a source or header is built: without a browser's ` (1)` or Notepad's
/// `.txt`.
pub(super) fn source_name(languages: &Languages, name: &str) -> Option<String> {
    let name = name.strip_suffix(".txt").unwrap_or(name);
    let is_known = languages.iter().any(|it| it.is_source(name.as_ref()))
        || languages.is_header(name.as_ref());
    let stem = words::split_extension(name).0;
    is_known.then(|| {
        format!(
            "{}{}",
            words::without_copy_number(stem).0,
            &name[stem.len()..]
        )
    })
}
