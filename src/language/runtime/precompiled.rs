//! Precompiled headers for the sets of includes that a class's programs begin with.
//!
//! The standard lets its headers be included in any order and more than once. So a program may be
//! given beforehand any of those that it begins with, and that supplies nothing which it lacks.

use std::fs;
use std::path::Path;

use super::interface::BuildCommands;
use crate::files::paths;
use crate::language::command::Values;
use crate::language::definition::Language;
use crate::language::sources::Sources;

/// The source of a precompiled header, and the list of the files that went into it.
const PREFIX: &str = "prefix.hpp";
const DEPENDENCIES: &str = "prefix.d";
/// It holds all the others.
const EVERYTHING: &str = "bits/stdc++.h";
/// Beside a program's first header. The number of sets doubles with each.
const MOST_OTHERS: usize = 5;

/// The sets of headers that could be precompiled for these sources.
pub fn choices(language: &Language, sources: &Sources) -> Vec<Vec<String>> {
    let compiled = || {
        sources
            .files
            .iter()
            .filter(|file| sources.compiled.contains(&file.name))
    };
    if compiled().next().is_none() || !compiled().all(|file| language.is_source(file.path())) {
        return Vec::new();
    }
    let is_leading =
        |header: &&String| compiled().all(|file| file.outline().leading_headers.contains(header));
    let headers = Vec::from_iter(language.precompile.iter().filter(is_leading));
    let Some((&first, others)) = headers.split_first() else {
        return Vec::new();
    };
    let mut sets = vec![vec![first.clone()]];
    for &other in others
        .iter()
        .take(MOST_OTHERS)
        .filter(|_| first != EVERYTHING)
    {
        let larger = Vec::from_iter(
            sets.iter()
                .map(|set| [set, std::slice::from_ref(other)].concat()),
        );
        sets.extend(larger);
    }
    sets
}

/// About how long a set takes to read. The first header brings in much that the others need too.
pub fn weight(headers: &[String]) -> usize {
    match headers {
        [only] if only == EVERYTHING => 25,
        _ => 3 + headers.len(),
    }
}

/// Compiles the headers with the language's own flags.
pub fn make(
    language: &Language,
    headers: &[String],
    commands: &mut dyn BuildCommands,
) -> Option<()> {
    let source = String::from_iter(
        headers
            .iter()
            .map(|header| format!("#include <{header}>\n")),
    );
    fs::write(commands.folder().join(PREFIX), source).ok()?;
    let words = language.compile.iter();
    let words = words.map(|word| word.replace("{program}", &format!("{PREFIX}.gch")));
    let command = Vec::from_iter(words.chain(["-c", "-MD", "-MF", DEPENDENCIES].map(String::from)));
    let values = Values {
        sources: &[PREFIX],
        ..Values::default()
    };
    commands.output_of(&command, values).map(drop)
}

/// Whether a file of the program's could have stood in for one that the header in `folder` took
/// from the system.
pub fn is_shadowed(folder: &Path, sources: &Sources) -> bool {
    if sources.are_all_compiled() {
        return false;
    }
    let is_own = |path: &str| {
        let mut own = sources.files.iter().chain(&sources.data);
        own.any(|file| file.base_name() == paths::base_name(path))
    };
    fs::read_to_string(folder.join(DEPENDENCIES))
        .map_or(true, |list| list.split_whitespace().any(is_own))
}

/// A warning from within the library lists the includes that lead there, which should be the
/// program's own.
pub fn shows_in(said: &str) -> bool {
    said.contains(PREFIX)
}

/// The arguments that make a compiler use the header in `folder`.
pub fn args(folder: &Path) -> Vec<String> {
    vec![
        "-include".into(),
        folder.join(PREFIX).to_string_lossy().into(),
    ]
}
