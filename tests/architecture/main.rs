//! Imports point one way, only the top layers print, and only the sandbox knows the operating
//! system.

mod imports;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use imports::{Crate, Module, circles, without_comments};
use walkdir::WalkDir;

const FROM_TOP: &str = "cli review report exchange authoring class search engine workspace problem check spec solvers store language sandbox files model";

/// Every file of the library but those that hold only tests.
fn sources() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = BTreeMap::new();
    for path in WalkDir::new(&root)
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
    {
        let name = path.strip_prefix(&root).unwrap().to_string_lossy();
        let Some(name) = name
            .strip_suffix(".rs")
            .filter(|name| *name != "main" && !name.ends_with("tests"))
        else {
            continue;
        };
        let module = if name == "lib" {
            ""
        } else {
            name.trim_end_matches("/mod")
        };
        sources.insert(
            module.replace('/', "::"),
            fs::read_to_string(&path).unwrap(),
        );
    }
    sources
}

/// A module's place in `FROM_TOP`. The root and the fuzz targets stand above them all.
fn depth(module: &str) -> usize {
    match module.split("::").next().unwrap() {
        "" | "fuzzing" => 0,
        layer => FROM_TOP
            .split(' ')
            .position(|known| known == layer)
            .expect("every layer is listed"),
    }
}

/// The `words` that are in the code of modules that are not `allowed` to have them.
fn misplaced(words: &[&str], allowed: impl Fn(&str) -> bool) -> Vec<String> {
    let find = |(module, source): (Module, String)| {
        let code = without_comments(&source);
        Some(format!(
            "{module}: {}",
            words.iter().find(|word| code.contains(*word))?
        ))
    };
    sources()
        .into_iter()
        .filter(|(module, _)| !allowed(module))
        .filter_map(find)
        .collect()
}

#[test]
fn a_module_uses_only_those_below_it() {
    let mut faults = Vec::new();
    for (module, used) in Crate::parse(&sources()).dependencies() {
        let above = used.iter().filter(|other| depth(other) < depth(module));
        faults.extend(above.map(|other| format!("{module} uses {other}")));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let found = circles(&Crate::parse(&sources()).dependencies());
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn only_the_top_layers_print() {
    assert_eq!(
        misplaced(&["print!", "println!", "io::stdout("], |module| depth(
            module
        ) <= depth(
            "report"
        )),
        [""; 0]
    );
}

#[test]
fn a_systems_calls_are_known_only_to_the_sandbox_and_to_file_permissions() {
    let words = [
        "os::unix",
        "os::linux",
        "os::fd",
        "os::windows",
        "windows_sys::",
        "libc::",
        "rustix::",
        "landlock::",
        "\"/proc/",
        "\"/sys/",
    ];
    let places = ["linux", "unix", "windows", "signal"].map(|it| format!("sandbox::{it}"));
    let allowed = |module: &str| {
        places.iter().any(|it| module.starts_with(it)) || module.starts_with("files::permissions")
    };
    assert_eq!(misplaced(&words, allowed), [""; 0]);
}

#[test]
fn unsafe_code_is_only_in_the_sandboxs_system_calls() {
    let allowed = |module: &str| module.starts_with("sandbox::") && module.contains("::sys");
    assert_eq!(
        misplaced(&["unsafe_code", "unsafe {", "unsafe fn"], allowed),
        [""; 0]
    );
}

#[test]
fn a_circle_is_seen_through_braces_re_exports_and_paths() {
    let files = [
        ("", "mod a;\nmod b;\nmod c;"),
        ("a", "mod inner;\npub use inner::Thing;"),
        (
            "a::inner",
            "use crate::{b::{self, Other}, c};\npub struct Thing(Other);",
        ),
        (
            "b",
            "use super::c;\npub struct Other;\nfn call() { c::work() }",
        ),
        (
            "c",
            "// crate::b::Other\npub fn work() -> crate::a::Thing { \"crate::b::Other\" }",
        ),
    ];
    let sources = files
        .map(|(module, source)| (module.to_owned(), source.to_owned()))
        .into();
    let found = circles(&Crate::parse(&sources).dependencies());
    assert_eq!(Vec::from_iter(found), ["a::inner -> b -> c -> a::inner"]);
}
