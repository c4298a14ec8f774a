//! Writes the driver that makes one of a problem's calls, which its argument chooses.

use std::collections::{BTreeMap, BTreeSet};

use super::parts::Call;
use super::selection::{bare_calls, bare_uses};
use crate::files::paths;
use crate::language::definition::Language;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::{Sources, Unit};
use crate::language::syntax::{self, Grammar};

/// The file from which a driver in Python or JavaScript reads the calls.
pub const CALLS: &str = "judge/calls.json";
/// What the judge puts before each file of JavaScript. It is no use of `eval` by the student.
pub const SCOPE_OPENING: &str = "globalThis.judgeScope?.(code => eval(code)); ";

/// The standard names that a call in C++ may use with no `#include`, and their headers.
const CPP_NAMES: &str = "string:string vector:vector deque:deque list:list map:map set:set unordered_map:unordered_map \
    unordered_set:unordered_set pair:utility make_pair:utility tuple:tuple array:array optional:optional";

/// All the teacher's code, to search for the names that it uses.
pub fn code(calls: &[Call]) -> String {
    calls.iter().map(|call| call.code() + "\n").collect()
}

/// A driver's text as it is written, with the place of each call in it.
struct Driver {
    name: &'static str,
    text: String,
    units: Vec<Unit>,
}

impl Driver {
    fn new(name: &'static str, text: impl Into<String>) -> Self {
        Self {
            name,
            text: text.into(),
            units: Vec::new(),
        }
    }

    fn add_unit(&mut self, call: &Call, body: &str) {
        let start = self.text.len();
        self.text += body;
        self.units.push(Unit {
            case: call.case.clone(),
            selector: self.units.len().to_string(),
            file: self.name.into(),
            body: start..self.text.len(),
            absent: None,
        });
    }
}

pub fn add_driver(
    calls: &[Call],
    language: &Language,
    sources: &mut Sources,
) -> Result<(), String> {
    let driver = match language.grammar() {
        Some(Grammar::Python) => script(
            calls,
            sources,
            "judge/calls.py",
            include_str!("drivers/calls.py"),
        ),
        Some(Grammar::JavaScript) => {
            open_scopes(sources);
            script(
                calls,
                sources,
                "judge/calls.cjs",
                include_str!("drivers/calls.cjs"),
            )
        }
        Some(Grammar::Java) => java(calls, sources),
        Some(grammar) => native(calls, grammar, language, sources),
        None => {
            return Err(format!(
                "this problem's calls work in Python, Java, C, C++ and JavaScript, and not in {}",
                language.name
            ));
        }
    };
    sources
        .files
        .push(SourceFile::generated(driver.name, &driver.text));
    sources.main = Some(driver.name.into());
    sources.units = Some(driver.units);
    Ok(())
}

/// For a language that can evaluate a text. The calls lie beside the driver.
fn script(calls: &[Call], sources: &mut Sources, name: &'static str, text: &str) -> Driver {
    let mut driver = Driver::new(name, text);
    calls.iter().for_each(|call| driver.add_unit(call, ""));
    let code = code(calls);
    let is_used = |file: &&SourceFile| {
        file.declarations()
            .iter()
            .any(|it| it.owners.is_empty() && syntax::words(&code).any(|word| word == it.name))
    };
    let others = sources.files.iter().skip(1).filter(is_used);
    let modules: Vec<&String> = sources
        .files
        .first()
        .into_iter()
        .chain(others)
        .map(|file| &file.name)
        .collect();
    let texts: Vec<_> = calls
        .iter()
        .map(|call| [&call.setup, &call.expression])
        .collect();
    let plan = serde_json::json!({"modules": modules, "calls": texts});
    sources
        .data
        .push(SourceFile::generated(CALLS, &plan.to_string()));
    driver
}

/// Lets the driver evaluate code in each file's own scope, so that nothing need be exported.
fn open_scopes(sources: &mut Sources) {
    for file in sources
        .files
        .iter_mut()
        .filter(|file| file.origin == Origin::Submitted)
    {
        let text = file.text();
        let text = text
            .strip_prefix("#!")
            .map_or(text.to_string(), |rest| format!("//{rest}"));
        let is_strict = text
            .trim_start()
            .trim_start_matches(['"', '\''])
            .starts_with("use strict");
        file.set_text(format!(
            "{}{SCOPE_OPENING}{text}",
            if is_strict { "'use strict'; " } else { "" }
        ));
    }
}

fn java(calls: &[Call], sources: &mut Sources) -> Driver {
    let package = sources
        .files
        .first()
        .map(|file| file.outline().package.clone())
        .unwrap_or_default();
    let statement = if package.is_empty() {
        String::new()
    } else {
        format!("package {package}; ")
    };
    let results = statement.clone() + include_str!("drivers/JudgeCall.java");
    let mut driver = Driver::new("JudgeCalls.java", statement);
    let packages: BTreeSet<&String> = sources
        .files
        .iter()
        .map(|file| &file.outline().package)
        .collect();
    for other in packages
        .into_iter()
        .filter(|other| !other.is_empty() && **other != package)
    {
        driver.text += &format!("import {other}.*; ");
    }
    driver.text += "import java.util.*;\npublic class JudgeCalls {\n";
    driver.text +=
        "public static void main(String[] args) { JudgeCall.make(JudgeCalls.class, args[0]); }\n";
    for (number, call) in calls.iter().enumerate() {
        let (setup, expression) = (
            qualified(&call.setup, sources),
            qualified(&call.expression, sources),
        );
        let last = match call.has_value {
            true => format!("JudgeCall.value =\n{expression}\n;"),
            false => format!("\n{expression}\n;"),
        };
        driver.text += &format!("static void call{number}() throws Throwable {{\n");
        driver.add_unit(
            call,
            &format!("{setup}\n;JudgeCall.hasBegun = true; {last}\n"),
        );
        driver.text += "}\n";
    }
    driver.text += "}\n";
    sources
        .files
        .push(SourceFile::generated("JudgeCall.java", &results));
    driver
}

/// Puts its class before each method or nested class that `code` names without one. So the student's
/// class may have any name.
fn qualified(code: &str, sources: &Sources) -> String {
    let bare = syntax::outline(code, Some(Grammar::Java)).bare_code;
    let declared: Vec<_> = sources
        .submitted()
        .flat_map(SourceFile::declarations)
        .collect();
    let is_top_level = |name: &str| {
        declared
            .iter()
            .any(|it| it.owners.is_empty() && it.name == name)
    };
    let mut prefixes = BTreeMap::new();
    for member in declared
        .iter()
        .filter(|it| it.owners.len() == 1 && !is_top_level(&it.name))
    {
        let owner = &member.owners[0];
        let (places, prefix): (Vec<usize>, _) = match member.is_type {
            true => (
                bare_uses(&bare, &member.name).collect(),
                format!("{owner}."),
            ),
            false if member.has_modifier("static") => (
                bare_calls(&bare, &member.name).collect(),
                format!("{owner}."),
            ),
            false => (
                bare_calls(&bare, &member.name).collect(),
                format!("new {owner}()."),
            ),
        };
        for at in places {
            prefixes.entry(at).or_insert(prefix.clone());
        }
    }
    let mut code = code.to_owned();
    prefixes
        .iter()
        .rev()
        .for_each(|(at, prefix)| code.insert_str(*at, prefix));
    code
}

fn native(calls: &[Call], grammar: Grammar, language: &Language, sources: &mut Sources) -> Driver {
    let code = code(calls);
    let words: BTreeSet<&str> = syntax::words(&code).collect();
    let (name, values) = match grammar {
        Grammar::C => ("judge_calls.c", include_str!("drivers/values_c.h")),
        _ => ("judge_calls.cpp", include_str!("drivers/values_cpp.h")),
    };
    let mut driver = Driver::new(name, "");
    let declared: BTreeSet<String> = sources
        .files
        .iter()
        .flat_map(SourceFile::declarations)
        .map(|it| it.name)
        .collect();
    let mut usings = String::new();
    for (name, header) in CPP_NAMES
        .split_whitespace()
        .filter_map(|pair| pair.split_once(':'))
    {
        let is_standard = code.contains(&format!("std::{name}"));
        let is_bare = words.contains(name)
            && !declared.contains(name)
            && code.contains(&format!(
                "{name}{}",
                if name == "string" { "" } else { "<" }
            ));
        if grammar == Grammar::Cpp && (is_standard || is_bare) {
            driver.text += &format!("#include <{header}>\n");
            usings.extend(is_bare.then(|| format!("using std::{name}; ")));
        }
    }
    // A student who does not include <stdlib.h> is free to write a `div`.
    let defined = Vec::from_iter(
        sources
            .submitted()
            .flat_map(SourceFile::declarations)
            .filter(|it| grammar == Grammar::C && !it.is_type),
    );
    driver.text.extend(
        defined
            .iter()
            .map(|it| format!("#define {0} judge_library_{0}\n", it.name)),
    );
    driver.text += "#include <stdio.h>\n#include <stdlib.h>\n";
    driver
        .text
        .extend(defined.iter().map(|it| format!("#undef {}\n", it.name)));
    driver.text += "#include \"judge_call.h\"\n#include \"judge_values.h\"\n";
    for file in included_files(&words, language, sources) {
        driver.text += &format!("#include \"{file}\"\n");
    }
    for (number, call) in calls.iter().enumerate() {
        let Call {
            setup, expression, ..
        } = call;
        let last = match call.has_value {
            true => format!(
                "JUDGE_RETURN({}, (\n{expression}\n));",
                call.length.map_or(-1, |length| length as i64)
            ),
            false => format!("(void)(\n{expression}\n);"),
        };
        driver.text += &format!(
            "static __attribute__((noinline)) void judge_call_{number}(void) {{ {usings}\n"
        );
        driver.add_unit(call, &format!("{setup}\n;judge_has_begun = 1; {last}\n"));
        // A case in C cannot free what it has made, and what its variables still hold is no leak.
        driver.text += match grammar {
            Grammar::C => "judge_exit(); }\n",
            _ => "}\n",
        };
    }
    let choices: String = (0..calls.len())
        .map(|it| format!("case {it}: judge_call_{it}(); break;\n"))
        .collect();
    driver.text += &format!(
        "static void judge_make(long judge_number) {{ switch (judge_number) {{\n{choices}}} }}\n"
    );
    sources.files.push(SourceFile::generated(
        "judge_call.h",
        include_str!("drivers/call.h"),
    ));
    sources
        .files
        .push(SourceFile::generated("judge_values.h", values));
    driver
}

/// The files that show the driver the student's definitions: one source, as it may hold templates
/// and static functions, and the headers that it does not include itself.
fn included_files(words: &BTreeSet<&str>, language: &Language, sources: &Sources) -> Vec<String> {
    let is_used = |file: &&SourceFile| {
        file.outline()
            .mentions
            .iter()
            .any(|name| words.contains(name.as_str()))
    };
    let source = sources
        .submitted()
        .find(|file| !language.is_header(file.path()));
    let headers = sources
        .files
        .iter()
        .filter(|file| language.is_header(file.path()))
        .filter(is_used);
    let mut files: Vec<&SourceFile> = headers.chain(source).collect();
    let mut covered: BTreeSet<&str> = BTreeSet::new();
    let mut unread = files.clone();
    while let Some(file) = unread.pop() {
        for name in file
            .outline()
            .imports
            .iter()
            .map(|it| paths::base_name(&it.path))
        {
            if covered.insert(name) {
                unread.extend(sources.files.iter().filter(|file| file.base_name() == name));
            }
        }
    }
    // A header and a source that include each other are entered by the header.
    let outermost: Vec<&SourceFile> = files
        .iter()
        .copied()
        .filter(|file| !covered.contains(file.base_name()))
        .collect();
    files.truncate(1);
    let files = if outermost.is_empty() {
        files
    } else {
        outermost
    };
    files.into_iter().map(|file| file.name.clone()).collect()
}
