//! Many edits in one source, of which a variable of the environment chooses one for each run.
//!
//! A compiler takes far longer than a small run, so this is what makes mutants affordable.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::edit::{Edit, Host, Role};
use crate::language::syntax::Grammar;

/// The variable that holds the number of the edit to make. With 0, none is made.
pub const SWITCH: &str = "JUDGE_MUTANT";

/// A program that runs all mutants of a shared build of Java in one JVM.
pub const JAVA_SIEVE: &str = include_str!("Sieve.java");

/// It includes no header, which could clash with the program's own names.
const NATIVE_SWITCH: &str = r#"
#ifndef JUDGE_SWITCH
#define JUDGE_SWITCH
extern char *judge_getenv(const char *) __asm__("getenv");
static int judge_mutant;
__attribute__((constructor(101))) static void judge_choose(void) {
    const char *digit = judge_getenv("JUDGE_MUTANT");
    while (digit && *digit) judge_mutant = judge_mutant * 10 + (*digit++ - '0');
}
#endif
"#;
const JAVA_SWITCH: &str = r#"
final class JudgeSwitch {
    static final int MUTANT = java.lang.Integer.parseInt(
        java.lang.System.getProperty("judge.mutant", java.lang.System.getenv("JUDGE_MUTANT")));
}
"#;

/// It leaves no name behind in the module, whose own code then runs in it.
const PYTHON_SWITCH: &str = r#"
exec(compile(
    (lambda source, start, end, new: source[:start] + new + source[end:])(
        SOURCE,
        *[(0, 0, ""), EDITS][int(__import__("os").environ.get("JUDGE_MUTANT", "0"))]),
    globals().get("__file__", "mutant"), "exec"))
"#;

/// Java reports these errors far from their cause. Each comes with the code whose change can cause it.
static FLOW_ERRORS: LazyLock<[(Regex, Regex); 2]> = LazyLock::new(|| {
    [
        (r"variable \w+ might|final variable", r"\w+\s*=[^=]"),
        (
            r"missing return|unreachable",
            r"\b(return|break|continue|throw|while|true)\b",
        ),
    ]
    .map(|(error, cause)| {
        [error, cause]
            .map(|it| Regex::new(it).expect("it is valid"))
            .into()
    })
});

/// A source with switches.
pub struct Schema {
    pub text: String,
    /// For each edit, the value of the switch that makes it.
    pub numbers: Vec<usize>,
    /// For each edit, the lines of `text` that hold its copy of the code.
    lines: Vec<RangeInclusive<usize>>,
    /// For each edit, the line at which its host's choice begins. A copy of the wrong type is
    /// reported there.
    heads: Vec<usize>,
}

/// What is put between two bytes of the source. Where several meet, they come in this order.
enum Insertion<'a> {
    Close(Role),
    Preamble,
    Open(&'a Host, &'a [usize]),
}

impl Schema {
    /// Each of `edits` must be one that can be switched.
    pub fn new(source: &str, grammar: Grammar, edits: &[&Edit]) -> Self {
        if grammar == Grammar::Python {
            return Self::of_python(source, edits);
        }
        let host = |index: usize| edits[index].host.as_ref();
        let mut order: Vec<usize> = (0..edits.len()).collect();
        order.sort_by_key(|&index| host(index).map(|it| (it.range.start, it.range.end)));
        let mut insertions = Vec::new();
        for alike in order.chunk_by(|&a, &b| host(a) == host(b)) {
            if let Some(host) = host(alike[0]) {
                let (start, end) = (host.range.start, host.range.end);
                insertions.push(((start, 2, Reverse(end)), Insertion::Open(host, alike)));
                insertions.push(((end, 0, Reverse(start)), Insertion::Close(host.role)));
            }
        }
        let (switch, preamble, place) = match grammar {
            Grammar::Java => ("JudgeSwitch.MUTANT", JAVA_SWITCH, source.len()),
            _ => (
                "judge_mutant",
                NATIVE_SWITCH,
                after_includes(source, grammar),
            ),
        };
        insertions.push(((place, 1, Reverse(0)), Insertion::Preamble));
        insertions.sort_by_key(|(order, _)| *order);

        let mut schema = Self {
            text: String::new(),
            numbers: vec![0; edits.len()],
            lines: vec![0..=0; edits.len()],
            heads: vec![0; edits.len()],
        };
        let (mut copied, mut numbered) = (0, 0);
        for ((at, ..), insertion) in insertions {
            schema.text += &source[copied..at];
            copied = at;
            match insertion {
                Insertion::Preamble => schema.text += preamble,
                Insertion::Close(Role::Statement) => schema.text += " }",
                Insertion::Close(_) => schema.text += "))",
                Insertion::Open(host, alike) => {
                    let copy =
                        |&index: &usize| (index, edits[index].apply_within(source, &host.range));
                    schema.open(
                        switch,
                        host.role,
                        numbered + 1,
                        alike.iter().map(copy).collect(),
                    );
                    numbered += alike.len();
                }
            }
        }
        schema.text += &source[copied..];
        schema
    }

    /// A program that edits the source and runs that. An edit that is no Python fails only then.
    fn of_python(source: &str, edits: &[&Edit]) -> Self {
        let literal = |text: &str| serde_json::Value::from(text).to_string();
        let letters = |bytes: usize| source[..bytes].chars().count();
        let entry = |edit: &&Edit| {
            let (start, end) = (letters(edit.range.start), letters(edit.range.end));
            format!("({start}, {end}, {})", literal(&edit.replacement))
        };
        let entries = Vec::from_iter(edits.iter().map(entry)).join(", ");
        let (head, tail) = PYTHON_SWITCH.split_once("SOURCE").unwrap_or_default();
        Self {
            text: [head, &literal(source), &tail.replace("EDITS", &entries)].concat(),
            numbers: (1..=edits.len()).collect(),
            lines: Vec::new(),
            heads: Vec::new(),
        }
    }

    /// Writes the edited copies of one host, and leaves the way open for the original. One test
    /// passes over them all, so that a hot loop stays quick.
    fn open(&mut self, switch: &str, role: Role, first: usize, copies: Vec<(usize, String)>) {
        let last = first + copies.len() - 1;
        let is_here = format!("{switch} >= {first} && {switch} <= {last}");
        let truth = if role == Role::Condition { "!!" } else { "" };
        self.text += &match role {
            Role::Statement => format!("{{ if ({is_here}) {{\n"),
            _ => format!("({is_here} ? (\n"),
        };
        let mut line = 1 + self.text.matches('\n').count();
        let head = line - 1;
        for (number, (index, code)) in (first..).zip(copies) {
            let copy = match (role, number == last) {
                (Role::Statement, false) => {
                    format!("if ({switch} == {number}) {{ {code} }} else\n")
                }
                (Role::Statement, true) => format!("{{ {code} }}\n"),
                (_, false) => format!("{switch} == {number} ? {truth}({code}) :\n"),
                (_, true) => format!("{truth}({code})\n"),
            };
            let height = copy.matches('\n').count();
            (self.numbers[index], self.lines[index]) = (number, line..=line + height - 1);
            self.heads[index] = head;
            line += height;
            self.text += &copy;
        }
        self.text += &match role {
            Role::Statement => "} else ".to_owned(),
            _ => format!(") : {truth}("),
        };
    }

    /// The edits in whose code a compiler has found errors. `file` is the source's name.
    pub fn blamed(&self, file: &str, message: &str) -> Vec<usize> {
        let start = format!("{file}:");
        let is_error = |line: &&str| line.contains("error") || line.contains("required from here");
        let number = |line: &str| line.split_once(&start)?.1.split(':').next()?.parse().ok();
        let lines: Vec<usize> = message
            .lines()
            .filter(is_error)
            .filter_map(number)
            .collect();
        let is_blamed = |&index: &usize| {
            let is_its =
                |line: &usize| self.lines[index].contains(line) || self.heads[index] == *line;
            lines.iter().any(is_its)
        };
        (0..self.lines.len()).filter(is_blamed).collect()
    }
}

/// The edits that may have caused an error in the flow of a Java program.
pub fn blamed_for_flow(source: &str, edits: &[&Edit], message: &str) -> Vec<usize> {
    let reported = FLOW_ERRORS
        .iter()
        .filter(|(error, _)| error.is_match(message));
    let causes = Vec::from_iter(reported.map(|(_, cause)| cause));
    let changes = |edit: &Edit, cause: &Regex| {
        let lines = edit.lines(source);
        let edited = edit.apply_within(source, &lines);
        let before = cause
            .find_iter(&source[lines])
            .map(|it| it.as_str().trim_end());
        before.ne(cause.find_iter(&edited).map(|it| it.as_str().trim_end()))
    };
    let is_blamed = |&index: &usize| causes.iter().any(|cause| changes(edits[index], cause));
    (0..edits.len()).filter(is_blamed).collect()
}

/// A precompiled header is used only if nothing comes before it.
fn after_includes(source: &str, grammar: Grammar) -> usize {
    let Some(tree) = grammar.parse(source) else {
        return 0;
    };
    let mut cursor = tree.walk();
    let mut parts = tree.root_node().children(&mut cursor);
    let code = parts.find(|it| !["comment", "preproc_include"].contains(&it.kind()));
    code.map_or(0, |it| it.start_byte())
}
