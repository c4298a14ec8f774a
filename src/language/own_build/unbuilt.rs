//! Tells which sources a project's own build is unlikely to put into its program.

use crate::files::{kinds, paths};
use crate::language::definition::Language;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;
use crate::language::syntax::{self, Grammar};

/// With these, a build takes files that it does not name.
const WILDCARDS: [&str; 5] = ["*.", "/*", "find ", "$(shell", "aux_source_directory"];

/// The command that builds a program, with the build files and the scripts that it may read.
pub fn build_text(language: &Language, sources: &Sources) -> String {
    let is_read = |file: &&SourceFile| {
        language.has_own_build
            && (kinds::is_build_file(&file.name) || paths::extension(&file.name) == "sh")
    };
    let mut texts = language.compile.clone();
    texts.extend(
        sources
            .data
            .iter()
            .filter(is_read)
            .map(|it| it.text().into()),
    );
    texts.join("\n")
}

/// The names of the student's drafts and tests: sources that the build does not name, and programs
/// beside the one that is run.
pub fn unbuilt_sources<'a>(language: &Language, sources: &'a Sources) -> Vec<&'a str> {
    if !language.has_own_build {
        return Vec::new();
    }
    let text = build_text(language, sources);
    let is_source = |file: &&SourceFile| sources.compiled.contains(&file.name);
    let all = Vec::from_iter(sources.files.iter().filter(is_source));
    let mut unbuilt = Vec::new();
    if matches!(language.grammar(), Some(Grammar::C | Grammar::Cpp))
        && !WILDCARDS.iter().any(|sign| text.contains(sign))
    {
        let includes = sources.files.iter().map(|it| syntax::includes(&it.text()));
        let included = Vec::from_iter(includes.flatten().map(|it| it.path));
        let is_named = |file: &&SourceFile| {
            let mut words = text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
            let mut parts = stem(&file.name).split([' ', '.']);
            parts.next().is_some_and(|it| words.any(|word| word == it))
                || included.iter().any(|it| it.ends_with(file.base_name()))
        };
        // A build that names no source at all finds them in some other way.
        if all.iter().any(is_named) {
            unbuilt.extend(all.iter().copied().filter(|file| !is_named(file)));
        }
    }
    let is_start = |file: &&SourceFile| {
        language.declares_entry(file.outline()) && !unbuilt.iter().any(|it| it.name == file.name)
    };
    let starts = Vec::from_iter(all.iter().copied().filter(is_start));
    let program = stem(sources.main.as_deref().unwrap_or_default());
    let merit = |file: &SourceFile| {
        (
            !file.name.to_lowercase().contains("test"),
            file.origin == Origin::Provided,
            [program, "main", "Main"].contains(&stem(&file.name)),
        )
    };
    // A class of Java may have a `main` and be a part of another program.
    if language.grammar() != Some(Grammar::Java) {
        let best = starts.iter().map(|file| merit(file)).max();
        unbuilt.extend(starts.iter().filter(|file| Some(merit(file)) < best));
    } else if starts.iter().any(|file| merit(file).0) {
        unbuilt.extend(starts.iter().filter(|file| !merit(file).0));
    }
    unbuilt.iter().map(|file| file.name.as_str()).collect()
}

fn stem(path: &str) -> &str {
    let name = paths::base_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
