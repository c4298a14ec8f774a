//! Renames a student's classes and modules whose names the teacher's tests use for their own.

use std::collections::BTreeSet;

use crate::files::paths;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;
use crate::language::syntax::Grammar;

/// `tests` are the suite's sources, which are not yet among `sources`.
pub fn avoid_clashes(sources: &mut Sources, tests: &[SourceFile]) {
    let classes = |file: &SourceFile| {
        file.declarations()
            .into_iter()
            .filter(|it| it.is_type && it.owners.is_empty())
            .map(|it| it.name)
    };
    let clashes: BTreeSet<String> = match tests.first().and_then(SourceFile::grammar) {
        Some(Grammar::Java) => {
            let declared = tests.iter().flat_map(SourceFile::declarations);
            let marks = declared.flat_map(|it| it.annotations).map(|mark| mark.name);
            let taken: BTreeSet<String> = marks.chain(tests.iter().flat_map(classes)).collect();
            let is_taken = |name: &String| taken.contains(name);
            sources
                .submitted()
                .flat_map(classes)
                .filter(is_taken)
                .collect()
        }
        Some(Grammar::Python) => {
            let imported = sources
                .submitted()
                .flat_map(|file| &file.outline().imports)
                .map(|import| &import.path);
            let is_taken = |module: &&String| {
                tests.iter().any(|file| file.stem() == *module)
                    && sources.submitted().any(|file| file.stem() == *module)
            };
            imported.filter(is_taken).cloned().collect()
        }
        _ => BTreeSet::new(),
    };
    for old in clashes {
        let new = format!("{old}_own");
        for file in sources
            .files
            .iter_mut()
            .filter(|file| file.origin == Origin::Submitted)
        {
            rename(file, &old, &new);
        }
    }
}

fn rename(file: &mut SourceFile, old: &str, new: &str) {
    let (code, mut text) = (&file.outline().bare_code, file.text().into_owned());
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let is_name = |at: &usize| {
        !code[..*at].ends_with(|c| is_letter(c) || c == '.' || c == '@')
            && !code[at + old.len()..].starts_with(is_letter)
    };
    for at in code.rmatch_indices(old).map(|(at, _)| at).filter(is_name) {
        text.replace_range(at..at + old.len(), new);
    }
    if text != file.text() {
        file.set_text(text);
    }
    if file.stem() == old {
        file.name = paths::join(
            file.folder(),
            &format!("{new}.{}", paths::extension(&file.name)),
        );
    }
}
