//! Which Python programs can be forked from a running interpreter, and how that is started.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::language::definition::Language;
use crate::language::sources::Sources;
use crate::language::syntax::{self, Grammar, ImportKind};

/// The server's source, and the name under which Python loads it by itself.
pub const SOURCE: (&str, &str) = ("sitecustomize.py", include_str!("fork_server.py"));

/// Modules that work in a forked child as in a new process. `random` takes a new seed there.
const EVERYDAY: &str = "__future__ abc array bisect cmath collections copy dataclasses datetime decimal enum \
    fractions functools heapq io itertools json math operator os pprint queue random re statistics string sys \
    textwrap time typing";
/// Names by which a program could see its process, or when its garbage is collected.
const TELLING: &str = "getpid getppid getpgrp getpgid fork forkpty kill killpg system popen environ getenv modules \
    process_time process_time_ns thread_time times __del__ fdopen FileIO BufferedWriter TextIOWrapper";

/// Parts of the words by which a program can end with a status, or reach one of those.
const EXITING: [&str; 8] = [
    "exit", "Exit", "quit", "raise", "throw", "eval", "exec", "attr",
];

/// What the server must know of a program.
#[derive(Clone, Debug)]
pub struct Needs {
    preload: Vec<String>,
    /// A status cannot be seen from inside, so a child that may have one lets Python end by itself.
    may_have_status: bool,
}

pub fn suits(language: &Language) -> bool {
    let [program, flags @ .., main] = &language.run[..] else {
        return false;
    };
    language.grammar() == Some(Grammar::Python)
        && Path::new(program)
            .file_name()
            .is_some_and(|it| it.to_string_lossy().starts_with("python"))
        && flags.iter().all(|flag| flag == "-B" || flag == "-s")
        && main == "{main}"
}

/// `None` if the program could tell the difference.
pub fn needs(sources: &Sources) -> Option<Needs> {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bid\s*\(|=\s*id\b").expect("it is valid"));
    // What a file of its own still holds at the end is written or lost by the collector's order.
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bopen\s*\([^0]").expect("it is valid"));
    let outlines = || sources.files.iter().map(|file| file.outline());
    let mentions = |name: &str| outlines().any(|it| it.mentions.contains(name));
    let has = |pattern: &Regex| outlines().any(|it| pattern.is_match(&it.bare_code));
    let has_word =
        |word: &str| outlines().any(|it| syntax::words(&it.bare_code).any(|it| it == word));
    // An object without a hash of its own stands in a set by its address.
    let hashes_objects =
        has_word("class") && ["set", "frozenset", "hash"].into_iter().any(mentions);
    let depends_on_collector = has(&OPENING) || (has_word("yield") && has_word("finally"));
    let is_known =
        outlines().all(|it| it.is_complete && !it.loads_by_name && !it.changes_search_path);
    if !is_known
        || hashes_objects
        || depends_on_collector
        || has(&ADDRESS)
        || TELLING.split_whitespace().any(mentions)
    {
        return None;
    }
    let mut modules = Vec::new();
    for import in outlines()
        .flat_map(|it| &it.imports)
        .filter(|it| !it.path.contains('/'))
    {
        if sources.files.iter().any(|file| file.stem() == import.path) {
            continue;
        }
        EVERYDAY
            .split_whitespace()
            .find(|&name| name == import.path)?;
        modules.extend((import.kind == ImportKind::Always).then(|| import.path.clone()));
    }
    let mut texts = sources.files.iter().map(|file| file.text());
    Some(Needs {
        preload: modules,
        may_have_status: texts.any(|text| EXITING.iter().any(|part| text.contains(part))),
    })
}

pub fn apply(folder: &Path, needs: &Needs, env: &mut Vec<OsString>) {
    const NAME: &str = "PYTHONPATH=";
    let mut search_path = OsString::from_iter([NAME.as_ref(), folder.as_os_str()]);
    let present = env.iter().find_map(|it| it.to_str()?.strip_prefix(NAME));
    search_path.push(
        present
            .map(|folders| format!(":{folders}"))
            .unwrap_or_default(),
    );
    env.retain(|variable| !variable.as_encoded_bytes().starts_with(NAME.as_bytes()));
    env.extend([
        search_path,
        format!("JUDGE_PRELOAD={}", needs.preload.join(" ")).into(),
        format!("JUDGE_HAS_STATUS={}", needs.may_have_status).into(),
    ]);
}
