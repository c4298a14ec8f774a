//! Finds the calls and tests that would use a library's function or class in place of one that the
//! student never wrote.

use std::collections::BTreeSet;

use super::assembly::Harness;
use super::selection::{bare_calls, bare_uses};
use crate::language::source_file::SourceFile;
use crate::language::sources::Sources;
use crate::language::syntax::{self, Declaration, Grammar};

impl Harness {
    /// Marks the units that use a name which the `reference` defines and the submission does not.
    pub fn mark_absences(&self, sources: &mut Sources, reference: &[SourceFile]) {
        let top_level = |file: &SourceFile| {
            file.declarations()
                .into_iter()
                .filter(|it| it.owners.is_empty())
        };
        let is_provided = |file: &&SourceFile| {
            sources
                .files
                .iter()
                .any(|it| it.origin != file.origin && it.base_name() == file.base_name())
        };
        let own: BTreeSet<String> = sources
            .submitted()
            .flat_map(top_level)
            .map(|it| it.name)
            .collect();
        let is_java = sources
            .submitted()
            .any(|file| file.grammar() == Some(Grammar::Java));
        // A function can also be defined by a macro or an assignment, so any mention will do.
        let is_absent = |wanted: &Declaration| {
            let has = |file: &SourceFile| match is_java {
                true => file
                    .declarations()
                    .iter()
                    .any(|it| it.is_type && it.name == wanted.name),
                false => syntax::words(&file.outline().bare_code).any(|word| word == wanted.name),
            };
            wanted.name != "main" && !sources.submitted().any(has)
        };
        let absent: Vec<Declaration> = reference
            .iter()
            .filter(|file| !is_provided(file))
            .flat_map(top_level)
            .filter(is_absent)
            .collect();
        let mut units = sources.units.take().unwrap_or_default();
        for (position, unit) in units.iter_mut().enumerate().filter(|_| !absent.is_empty()) {
            let code = match self {
                Self::Calls(calls) => {
                    syntax::outline(
                        &calls[position].code(),
                        sources.submitted().find_map(SourceFile::grammar),
                    )
                    .bare_code
                }
                // A suite in Python or C++ names the file that it takes each function from.
                Self::Suite(_) if !is_java => break,
                Self::Suite(_) => code_for_test(sources, &unit.file, &unit.selector),
            };
            // The reference's helper may share its name with a library function that checks a result.
            let tests_other = !is_java && syntax::words(&code).any(|word| own.contains(word));
            let is_used = |it: &&Declaration| match it.is_type {
                true => {
                    bare_uses(&code, &it.name).next().is_some()
                        && !code.contains(&format!(".{};", it.name))
                }
                false => bare_calls(&code, &it.name).next().is_some(),
            };
            unit.absent = absent
                .iter()
                .find(is_used)
                .filter(|_| !tests_other)
                .map(|it| it.name.clone());
        }
        sources.units = Some(units);
    }
}

/// A Java test's file without the other tests.
fn code_for_test(sources: &Sources, file: &str, selector: &str) -> String {
    let Some(file) = sources.files.iter().find(|it| it.name == file) else {
        return String::new();
    };
    let is_other = |it: &Declaration| {
        it.annotations.iter().any(|mark| mark.name.contains("Test"))
            && !it.is_type
            && !selector.ends_with(&format!("#{}", it.name))
    };
    let others: Vec<_> = file
        .declarations()
        .into_iter()
        .filter(is_other)
        .map(|it| it.whole)
        .collect();
    syntax::blanked(&file.outline().bare_code, &others)
}
