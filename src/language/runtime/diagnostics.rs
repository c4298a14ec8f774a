//! Reads what compilers say.

use crate::language::definition::Language;
use crate::language::source_file::Origin;
use crate::language::sources::Sources;
use crate::model::Hint;

/// How compilers and linkers say that a header, a library or a package is not there.
const MISSING_DEPENDENCY: [&str; 13] = [
    "No such file or directory",
    "Permission denied",
    "file not found",
    "cannot find -l",
    "undefined reference",
    "undefined symbol",
    "Undefined symbols",
    "does not exist",
    "cannot access",
    "cannot find package",
    "can't find crate",
    "unresolved reference",
    "Cannot find module",
];

/// Warnings that seldom mean a bug, and would bury those that do.
const HARMLESS: [&str; 10] = [
    "[-Wunused-variable",
    "[-Wunused-but-set-",
    "[-Wunused-function",
    "[-Wunused-result",
    "[-Wunused-l",
    "[-Wsign-compare",
    "[-Wunknown-pragmas",
    "[-Wreorder",
    "[-Wcomment",
    "Note: ",
];

/// A compiler's output without its remarks on options that only other versions of it know.
pub fn without_option_remarks(output: &str) -> String {
    let is_remark = |line: &str| {
        line.starts_with("cc1")
            && (line.contains("-fpermissive") || line.contains("-Wno-template-body"))
    };
    let mut lines: Vec<&str> = output.lines().filter(|line| !is_remark(line)).collect();
    // This heading may have had nothing else under it.
    lines.pop_if(|line| *line == "At global scope:" || *line == "At top level:");
    lines.join("\n")
}

/// What a compiler that succeeded said of likely bugs, less what is about the problem's files, which
/// may be secret.
pub fn own_warnings(output: &str, sources: &Sources) -> String {
    let mut shown = Vec::new();
    // Lines such as "In function 'main'" lead up to a warning, and are shown only with one.
    let mut lead = None;
    let (mut is_own, mut is_about_a_bug) = (true, true);
    for line in output.lines() {
        let place = line
            .trim_start()
            .trim_start_matches("In file included ")
            .trim_start_matches("from ");
        let (place, words) = place
            .trim_start_matches("./")
            .split_once(':')
            .unwrap_or_default();
        if let Some(file) = sources.files.iter().find(|file| file.name == place) {
            is_own = file.origin == Origin::Submitted;
        }
        let is_lead = ["In ", "At "]
            .iter()
            .any(|it| line.starts_with(it) || words.trim_start().starts_with(it));
        if line.contains("warning: ") && !line.starts_with(' ') || line.starts_with("Note: ") {
            is_about_a_bug = !HARMLESS.iter().any(|sign| line.contains(sign));
        }
        if is_lead && !line.starts_with(' ') {
            lead = is_own.then_some(line);
        } else if is_own && is_about_a_bug {
            shown.extend(lead.take());
            shown.push(line);
        }
    }
    shown.join("\n").trim().to_owned()
}

/// Whether something that this machine lacks, and may get later, could be why a build was refused.
pub fn may_lack_dependency(language: &Language, message: &str) -> bool {
    let is_class_path =
        |word: &String| ["-cp", "-classpath", "--class-path", "CLASSPATH"].contains(&word.as_str());
    let has_libraries = !language.read.is_empty()
        || language
            .compile
            .iter()
            .chain(language.env.keys())
            .any(is_class_path);
    has_libraries
        || MISSING_DEPENDENCY
            .iter()
            .any(|words| message.contains(words))
}

/// The common causes that a compiler's message points to.
pub fn hints(message: &str, sources: &Sources) -> Vec<Hint> {
    const CAUSES: [(Hint, &[&str]); 2] = [
        (
            Hint::MicrosoftFunctions,
            &[
                "scanf_s", "printf_s", "gets_s", "cpy_s", "cat_s", "open_s", "strtok_s",
            ],
        ),
        (
            Hint::WindowsHeader,
            &["conio.h", "windows.h", "stdafx.h", "pch.h", "tchar.h"],
        ),
    ];
    const ODD_CHARACTER: [&str; 5] = [
        "invalid character",
        "invalid non-printable",
        "illegal character",
        "stray",
        "not valid in an identifier",
    ];
    let message = message.to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| message.contains(sign));
    let mut hints: Vec<Hint> = CAUSES
        .iter()
        .filter(|(_, signs)| says(signs))
        .map(|(hint, _)| *hint)
        .collect();
    let was_guessed =
        |repair: &String| repair.starts_with("converted from") && !repair.ends_with("UTF-16");
    if says(&ODD_CHARACTER)
        && sources
            .submitted()
            .flat_map(|file| &file.repairs)
            .any(was_guessed)
    {
        hints.push(Hint::Encoding);
    }
    hints
}
