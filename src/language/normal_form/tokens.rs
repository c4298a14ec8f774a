//! Reads a source that has no parse, by its tokens alone.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::form::{Effect, NormalForm, Statement, Term, hash};

/// Words that are the language's own in most languages.
const KEYWORDS: &str = "if else elif elsif unless for foreach while loop do in range match when switch case return \
    break continue fn fun func def sub end class struct impl new true false null nil and or not print println printf";
/// Words that only say how something is declared.
const MODIFIERS: &str = "let mut var val const my pub public private static final";
const RUN: usize = 5;
const LONGEST_STATEMENT: usize = 40;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"//.*|(?s:/\*.*?\*/)|#[ \t].*|"(?:[^"\\\n]|\\.)*"|(?:\w|[^\x00-\x7f])+|\n|\S"#;
    Regex::new(pattern).expect("it is valid")
});

/// A statement ends with its line, or at a semicolon or a brace.
pub fn read<'a>(file: usize, text: &'a str, form: &mut NormalForm<'a>) {
    let is_among = |words: &str, token: &str| words.split_ascii_whitespace().any(|it| it == token);
    let (mut parts, mut line, mut previous) = (Vec::new(), 1, "");
    for token in TOKEN.find_iter(text).map(|it| it.as_str()).chain(["\n"]) {
        let ends = matches!(token, "\n" | ";" | "{" | "}") || parts.len() == LONGEST_STATEMENT;
        if ends && !parts.is_empty() {
            form.statements
                .push(statement(std::mem::take(&mut parts), file, line));
        }
        match token {
            "\n" | ";" | "{" | "}" => {}
            _ if ["//", "/*", "# ", "#\t"]
                .iter()
                .any(|it| token.starts_with(it)) =>
            {
                form.comments.push(token)
            }
            _ if token.starts_with('"') => parts.push(Term::string(token.trim_matches('"'))),
            _ if is_among(MODIFIERS, token) => {}
            _ if token.starts_with(|it: char| it.is_alphabetic() || it == '_')
                && !matches!(previous, "." | ":")
                && !is_among(KEYWORDS, token) =>
            {
                parts.push(Term::own(token, hash(token)))
            }
            _ => parts.push(Term::leaf(token)),
        }
        line += token.matches('\n').count();
        previous = token;
    }
}

fn statement(parts: Vec<Term>, file: usize, line: usize) -> Statement {
    // Runs of a few tokens stand in for the expressions that a parse would give.
    let runs = parts
        .windows(RUN.min(parts.len()))
        .map(|run| Term::new("run", run.to_vec()));
    Statement {
        defines: None,
        term: Term::new("tokens", runs.collect()),
        parent: None,
        function: None,
        file,
        lines: line..=line,
        effect: Effect::Always,
    }
}
