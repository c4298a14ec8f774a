//! Runs a table of programs.

use crate::language::syntax::Grammar;
use crate::language::usage::{Answer, Feature, Setting, Source, Usage};

/// A program, and names that each follow a sign: `+` for used, `-` for unused, `?` for unknown,
/// `~` for used in code that is not run, and `/` for a name of another language.
pub type Row = (&'static str, &'static str);

/// A line `@@ NAME` starts another file, which is the teacher's if it lies in `provided/`.
pub fn sources<'a>(first_name: &'a str, text: &'a str) -> Vec<Source<'a>> {
    let file = |(index, part): (usize, &'a str)| {
        let named = part.split_once('\n').filter(|_| index > 0);
        let (name, text) = named.unwrap_or((first_name, part));
        Source {
            name,
            text,
            grammar: Grammar::of_extension(name.rsplit('.').next().unwrap()).unwrap(),
            is_provided: name.starts_with("provided/"),
        }
    };
    text.split("\n@@ ").enumerate().map(file).collect()
}

pub fn find(file: &str, text: &str, name: &str) -> Answer {
    Usage::of(&sources(file, text)).find(&Feature::parse(name).unwrap())
}

pub fn check(file: &str, rows: &[Row]) {
    check_in(&Setting::default(), file, rows);
}

pub fn check_in(setting: &Setting, file: &str, rows: &[Row]) {
    let mut faults = Vec::new();
    for (text, expected) in rows {
        let usage = Usage::in_setting(&sources(file, text), setting);
        for word in expected.split_whitespace() {
            let answer = usage.find(&Feature::parse(&word[1..]).unwrap());
            let sign = match answer {
                Answer::Used(_) => '+',
                Answer::Unused => '-',
                Answer::Unknown => '?',
                Answer::NotRun(_) => '~',
                Answer::NotOfThisLanguage => '/',
            };
            if !word.starts_with(sign) {
                faults.push(format!("{word} but {answer:?} in: {text}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
