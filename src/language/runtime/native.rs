//! What C and C++ need beyond commands: includes and libraries as other systems find them.

use std::collections::HashSet;

use regex_lite::Regex;

use super::interface::Runtime;
use crate::files::paths;
use crate::language::source_file::SourceFile;
use crate::language::sources::Sources;
use crate::language::syntax::{self, Grammar, ImportKind};

const MOST_INCLUDES: usize = 256;

/// Headers that others bring with them in some versions of GCC only, and the names that show that
/// one is missing.
const UNRELIABLE_HEADERS: [(&str, &str); 6] = [
    (
        "algorithm",
        "sort stable_sort reverse find find_if count count_if min_element max_element unique \
         binary_search upper_bound next_permutation remove remove_if transform for_each rotate \
         all_of any_of none_of clamp nth_element make_heap push_heap pop_heap",
    ),
    ("cassert", "assert"),
    (
        "cstdint",
        "int8_t int16_t int32_t int64_t intptr_t intmax_t uint8_t uint16_t uint32_t uint64_t \
         uintptr_t uintmax_t INT32_MAX INT32_MIN INT64_MAX INT64_MIN UINT32_MAX UINT64_MAX",
    ),
    ("limits", "numeric_limits"),
    ("string", "string wstring to_string stoi stol stoll stod"),
    ("tuple", "tuple make_tuple tie"),
];

/// C and C++.
pub struct Native;

impl Runtime for Native {
    fn adapt(&self, sources: &mut Sources) {
        sources.extra_args = link_args(sources);
        if sources.files.len() > 1 {
            mend_includes(sources);
        }
    }

    /// C's streams show a prompt when they read from a terminal, and so do those of C++ while they
    /// go through C's. A program can turn either off.
    fn unbuffered(&self, sources: &Sources) -> Option<Sources> {
        let call = Regex::new(r"\bsync_with_stdio\s*\(\s*(\w)").expect("it is valid");
        let buffer =
            Regex::new(r"\b(setvbuf\s*\(\s*stdout\s*,[^;]*)\b_IOFBF\b").expect("it is valid");
        sources.rewritten(|text| {
            let synchronised = call.replace_all(text, "sync_with_stdio(true || $1");
            let rewritten = buffer.replace_all(&synchronised, "${1}_IONBF");
            (rewritten != text).then(|| rewritten.into_owned())
        })
    }

    fn repair(&self, sources: &Sources, message: &str) -> Option<Sources> {
        if !sources.files.iter().any(|file| {
            file.grammar() == Some(Grammar::Cpp) && sources.compiled.contains(&file.name)
        }) {
            return None;
        }
        let mut repaired = sources.clone();
        let errors = message
            .lines()
            .filter_map(|line| line.split_once("error: "));
        let named: HashSet<&str> = errors.flat_map(|(_, text)| syntax::words(text)).collect();
        for (header, names) in UNRELIABLE_HEADERS {
            if names.split(' ').any(|name| named.contains(name))
                || message.contains(&format!("defined in header ‘<{header}>’"))
            {
                repaired
                    .extra_args
                    .extend(["-include".into(), header.into()]);
                repaired.notes.push(format!(
                    "included <{header}>, which some versions of GCC include by themselves"
                ));
            }
        }
        (repaired.extra_args != sources.extra_args).then_some(repaired)
    }
}

/// The arguments that link the provided objects and libraries.
fn link_args(sources: &Sources) -> Vec<String> {
    let objects = sources.provided_with(|name| paths::extension(name) == "o");
    let archives = sources.provided_with(|name| paths::extension(name) == "a");
    let mut args: Vec<String> = objects
        .iter()
        .map(|file| format!("./{}", file.name))
        .collect();
    // Archives may need each other, in any order.
    args.extend((!archives.is_empty()).then(|| "-Wl,--start-group".into()));
    args.extend(archives.iter().map(|file| format!("./{}", file.name)));
    args.extend((!archives.is_empty()).then(|| "-Wl,--end-group".into()));
    for shared in sources.provided_with(|name| name.ends_with(".so") || name.contains(".so.")) {
        let (folder, name) = (shared.folder(), shared.base_name());
        if !archives
            .iter()
            .any(|archive| name.starts_with(&format!("{}.", archive.stem())))
        {
            args.push(format!("-L./{folder}"));
            args.push(format!("-l:{name}"));
            args.push(format!("-Wl,-rpath,$ORIGIN/{folder}"));
        }
    }
    args.extend((!args.is_empty()).then(|| "-lm".into()));
    args
}

/// Windows and macOS find `list.h` for `#include "List.h"`, and Windows for `"lib\list.h"` too.
pub fn mend_includes(sources: &mut Sources) {
    for position in 0..sources.files.len() {
        let includes = syntax::includes(&sources.files[position].text());
        let quoted = includes.iter().filter(|it| it.kind != ImportKind::System);
        for include in quoted.take(MOST_INCLUDES) {
            let written = &include.path;
            let Some(found) = found_only_elsewhere(written, &sources.files) else {
                continue;
            };
            let file = &mut sources.files[position];
            let up = "../".repeat(file.name.matches('/').count());
            let text = file
                .text()
                .replace(&format!("\"{written}\""), &format!("\"{up}{found}\""));
            file.set_text(text);
            let note = format!("{}: took {found} for #include \"{written}\"", file.name);
            sources.notes.push(note);
        }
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
