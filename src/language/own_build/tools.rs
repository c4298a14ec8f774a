//! The compilers and build tools that a project's own build calls.

use std::collections::BTreeSet;

use regex_lite::Regex;

use crate::files::kinds;
use crate::language::definition::Language;
use crate::language::sources::Sources;
use crate::language::toolchain;
use crate::model::Error;

/// Their names, with or without a version. Any other absent command is the student's mistake.
const TOOL: &str = r"(?:(?:clang|[gc])\+\+|clang|g?cc|[cg]?make|ninja|javac|jar|flex|bison|lex|yacc|nasm)(?:-\d[\d.]*)?";

fn regex(pattern: &str) -> Regex {
    Regex::new(&pattern.replace("TOOL", TOOL)).expect("it is valid")
}

/// The tools that some commands and a project's build files name.
fn named(commands: &[Vec<String>], sources: &Sources) -> BTreeSet<String> {
    let build_files = sources.data.iter();
    let build_files = build_files.filter(|file| kinds::is_build_file(&file.name));
    let mut texts: Vec<String> = build_files.map(|file| file.text().into()).collect();
    texts.extend(commands.concat());
    let (tool, is_part) = (regex("^TOOL$"), |c: char| {
        c.is_alphanumeric() || "+-._/".contains(c)
    });
    let words = texts.iter().flat_map(|text| text.split(|c| !is_part(c)));
    let tools = words.filter(|word| tool.is_match(word));
    tools.map(String::from).collect()
}

/// The tools that a build names and that it would not find in the system's folders, but only on
/// the judge's own `PATH`.
pub fn outside_system(commands: &[Vec<String>], sources: &Sources) -> BTreeSet<String> {
    let mut tools = named(commands, sources);
    tools.retain(|name| toolchain::outside_system(name).is_some());
    tools
}

/// The compilers of C and C++ that a build in `language` may call.
pub fn compilers(language: &Language, sources: &Sources) -> BTreeSet<String> {
    let mut sources = sources.clone();
    call_tools_by_name(&mut sources);
    let mut tools = named(std::slice::from_ref(&language.compile), &sources);
    tools.retain(|name| ["cc", "++", "clang"].iter().any(|part| name.contains(part)));
    tools.extend(["cc", "c++", "gcc", "g++"].map(String::from));
    tools
}

/// Turns `/usr/bin/gcc` in the build files into `gcc`, so that the search path decides what runs.
pub fn call_tools_by_name(sources: &mut Sources) {
    let by_path = regex(r#"(?m)(^|[\s="'(@])(?:/usr|/usr/local)?/bin/(TOOL|strip)($|[\s"')])"#);
    let files = sources.data.iter_mut();
    for file in files.filter(|file| kinds::is_build_file(&file.name)) {
        file.set_text(by_path.replace_all(&file.text(), "$1$2$3").into_owned());
    }
}

/// The error for a build that has failed with `message` for want of a tool, if it has.
pub fn absent_tool(message: &str) -> Option<Error> {
    let complaints = [
        r"(?m)^(?:g?make\S*|\S*sh(?:: (?:line )?\d+)?): (?:/usr/bin/)?(TOOL): (?:No such file|[Cc]ommand not found|not found)",
        r"CMAKE_\w+_COMPILER:\s+(TOOL)\s+is not a full path and was not found",
    ];
    let found = complaints
        .iter()
        .find_map(|it| regex(it).captures(message))?;
    let tool = found.get(1)?.as_str();
    Some(match toolchain::outside_system(tool) {
        Some(path) => Error::machine(format!(
            "the build needs `{tool}`, and {} is outside the folders that it may read",
            path.display()
        ))
        .help(format!(
            "list `{tool}` as `needs` of the language in judge.toml"
        )),
        None => Error::machine(format!("the build needs `{tool}`, which is not installed"))
            .help("install it, and run the same command again"),
    })
}
