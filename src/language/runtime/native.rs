//! What C and C++ need beyond commands: includes as other systems find them, and precompiled
//! headers.

use std::fs;
use std::path::Path;

use super::interface::{BuildCommands, Runtime};
use crate::files::paths;
use crate::language::command::Values;
use crate::language::definition::Language;
use crate::language::source_file::SourceFile;
use crate::language::sources::Sources;
use crate::language::syntax::{self, Grammar, ImportKind};

/// The source of a precompiled header.
const PREFIX: &str = "prefix.hpp";
const MOST_INCLUDES: usize = 256;

/// Headers that `<iostream>` brings with it in some versions of GCC only, and signs that one is
/// missing.
const UNRELIABLE_HEADERS: [(&str, &[&str]); 3] = [
    (
        "cstdint",
        &[
            "<cstdint>",
            "int8_t",
            "int16_t",
            "int32_t",
            "int64_t",
            "intptr_t",
            "intmax_t",
        ],
    ),
    ("limits", &["numeric_limits"]),
    ("tuple", &["tuple"]),
];

/// C and C++.
pub struct Native;

impl Runtime for Native {
    /// Windows and macOS find `list.h` for `#include "List.h"`, and Windows for `"lib\list.h"` too.
    fn adapt(&self, sources: &mut Sources) {
        if sources.files.len() == 1 {
            return;
        }
        for position in 0..sources.files.len() {
            let includes = syntax::includes(&sources.files[position].text());
            for include in includes
                .iter()
                .filter(|it| it.kind != ImportKind::System)
                .take(MOST_INCLUDES)
            {
                let written = &include.path;
                let Some(found) = found_only_elsewhere(written, &sources.files) else {
                    continue;
                };
                let file = &mut sources.files[position];
                let up = "../".repeat(file.name.matches('/').count());
                file.set_text(
                    file.text()
                        .replace(&format!("\"{written}\""), &format!("\"{up}{found}\"")),
                );
                sources.notes.push(format!(
                    "{}: took {found} for #include \"{written}\"",
                    file.name
                ));
            }
        }
    }

    fn repair(&self, sources: &Sources, message: &str) -> Option<Sources> {
        if !sources.files.iter().any(|file| {
            file.grammar() == Some(Grammar::Cpp) && sources.compiled.contains(&file.name)
        }) {
            return None;
        }
        let mut repaired = sources.clone();
        for (header, signs) in UNRELIABLE_HEADERS {
            let is_sign = |line: &str| {
                line.contains("error: ") && signs.iter().any(|sign| line.contains(sign))
            };
            if message.lines().any(is_sign) || message.contains(&format!("#include <{header}>'")) {
                repaired
                    .extra_args
                    .extend(["-include".into(), header.into()]);
                repaired.notes.push(format!(
                    "included <{header}>, which some versions of GCC include by themselves"
                ));
            }
        }
        (!repaired.extra_args.is_empty()).then_some(repaired)
    }
}

/// The name of the file that an include means, if the compiler would not find it as it is written.
fn found_only_elsewhere(written: &str, files: &[SourceFile]) -> Option<String> {
    let (folder, name) = written.split_at(written.rfind(['/', '\\']).map_or(0, |at| at + 1));
    let is_reachable = |file: &SourceFile| folder.starts_with('.') || file.name.ends_with(written);
    if !folder.contains('\\')
        && files
            .iter()
            .any(|file| file.base_name() == name && is_reachable(file))
    {
        return None;
    }
    let exact = files.iter().find(|file| file.base_name() == name);
    let found = exact.or_else(|| {
        files
            .iter()
            .find(|file| paths::base_name(&file.name).eq_ignore_ascii_case(name))
    })?;
    Some(found.name.clone())
}

/// The header that every source begins with, if the language precompiles it.
///
/// Including that header once more beforehand can supply nothing and change nothing.
pub fn leading_header(language: &Language, sources: &Sources) -> Option<String> {
    // A submission's own header could stand in for one that the precompiled header took from the
    // system.
    if language.precompile.is_empty() || !sources.are_all_compiled() {
        return None;
    }
    let mut headers = sources.files.iter().map(|file| {
        let header = file.outline().leading_header.as_ref();
        header.filter(|_| language.is_source(file.path()))
    });
    let first = headers.next()??;
    (language.precompile.contains(first) && headers.all(|other| other == Some(first)))
        .then(|| first.clone())
}

/// Compiles a header with the language's own flags.
pub fn precompile(
    language: &Language,
    header: &str,
    commands: &mut dyn BuildCommands,
) -> Option<()> {
    fs::write(
        commands.folder().join(PREFIX),
        format!("#include <{header}>\n"),
    )
    .ok()?;
    let words = language
        .compile
        .iter()
        .map(|word| word.replace("{program}", &format!("{PREFIX}.gch")));
    let command: Vec<String> = words.chain(["-c".into()]).collect();
    commands
        .output_of(
            &command,
            Values {
                sources: &[PREFIX],
                ..Values::default()
            },
        )
        .map(drop)
}

/// The arguments that make a compiler use the header that was precompiled into `folder`.
pub fn precompiled_header_args(folder: &Path) -> Vec<String> {
    vec![
        "-include".into(),
        folder.join(PREFIX).to_string_lossy().into(),
    ]
}
