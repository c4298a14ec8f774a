//! What a source, a compiler's message or a run's standard error gives away about a failure.

use crate::check::uncaught_exception;
use crate::language::{Origin, Sources};
use crate::model::{Clip, Hint};

/// What a source gives away before it is run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clues {
    pub names_data_file: bool,
}

impl Clues {
    pub fn of(sources: &Sources) -> Self {
        let mut clues = Self::default();
        for file in sources.files.iter().filter(|file| file.origin == Origin::Submitted) {
            let has = |endings: &[&str]| {
                let code = file.text().lines().filter(|line| !line.trim_start().starts_with(['#', '/', '*']));
                code.into_iter().any(|line| endings.iter().any(|ending| line.contains(ending)))
            };
            let has_switch = ["ONLINE_JUDGE", "/dev/stdin"].iter().any(|switch| file.text().contains(switch));
            clues.names_data_file |= !has_switch && has(&[".txt\"", ".txt'", ".in\"", ".in'", ".inp\""]);
        }
        clues
    }
}

pub(super) fn exception(stderr: &str) -> Option<String> {
    let line_after = |start: &str| stderr.split_once(start).map(|(_, rest)| rest.lines());
    let cpp =
        line_after("terminate called after throwing an instance of ").map(|lines| lines.take(2).collect::<String>());
    let rust = || Some(format!("panic: {}", line_after(" panicked at ")?.nth(1)?));
    let assertion = || stderr.lines().find(|line| line.contains("Assertion `")).map(String::from);
    let found = uncaught_exception(stderr.as_bytes()).or(cpp).or_else(rust).or_else(assertion)?;
    let found = found.strip_prefix("Exception in thread \"main\" ").unwrap_or(&found).replace("'  what(): ", "':");
    Some(Clip::of(found.as_bytes(), 200).text)
}

pub(super) fn compile_hints(message: &str) -> impl Iterator<Item = Hint> {
    let causes: [(Hint, &[&str]); 2] = [
        (Hint::MicrosoftFunctions, &["scanf_s", "printf_s", "gets_s", "cpy_s", "cat_s", "open_s", "strtok_s"]),
        (Hint::WindowsHeader, &["conio.h", "windows.h", "stdafx.h", "pch.h", "tchar.h"]),
    ];
    let message = message.to_lowercase();
    causes.into_iter().filter(move |(_, signs)| signs.iter().any(|sign| message.contains(sign))).map(|(hint, _)| hint)
}

/// Words on standard error, and the cause that each points to. The first that is found counts.
pub(super) const SIGNS: [(Hint, &[&str]); 6] = [
    (Hint::MissingModule, &["ModuleNotFoundError", "Cannot find module", "ERR_MODULE_NOT_FOUND"]),
    (Hint::DeepRecursion, &["RecursionError", "StackOverflowError", "Maximum call stack", "stack overflow"]),
    (Hint::DivisionByZero, &["ZeroDivisionError", "/ by zero", "divide by zero", "divisor of zero"]),
    (
        Hint::InputFormat,
        &["NumberFormatException", "InputMismatchException", "Scanner.throwFor", "Tokenizer.nextToken"],
    ),
    (Hint::InputFormat, &["EOFError", "invalid literal for int", "values to unpack", "ParseIntError"]),
    (Hint::IndexOutOfRange, &["IndexError", "IndexOutOfBounds", "out_of_range", "index out of"]),
];
