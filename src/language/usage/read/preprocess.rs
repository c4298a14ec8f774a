//! Expands the program's own macros and drops dead branches, keeping every token on its line.
//!
//! The parser then sees `rep(i, n)` as the loop that it is, and never sees an unused macro.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::conditions::{GUESS, Truth, evaluate};
use super::tokens::{Origin, Token, tokens};
use crate::language::syntax::Grammar;
use crate::language::usage::source::Source;

/// A few macros can expand to more text than any machine holds.
const MOST_EXPANDED_TOKENS: usize = 400_000;
const DEEPEST_NESTING: usize = 40;

/// A source after preprocessing.
#[derive(Default)]
pub struct Expanded {
    pub text: String,
    pub origins: Vec<(Range<usize>, Origin)>,
    /// The system's headers, each with its line.
    pub includes: Vec<(String, usize)>,
    pub macros: Vec<String>,
    /// The words in branches that were dropped on a guess.
    pub doubtful_words: Vec<String>,
    pub is_cut_short: bool,
}

struct Macro {
    parameters: Option<Vec<Rc<str>>>,
    is_variadic: bool,
    body: Vec<Token>,
    is_doubtful: bool,
}

/// An `#if` that is open.
struct Branch {
    is_live: bool,
    was_taken: bool,
    is_sure: bool,
}

struct Preprocessor<'a> {
    sources: &'a [Source<'a>],
    grammar: Grammar,
    build_words: &'a HashSet<&'a str>,
    macros: HashMap<Rc<str>, Rc<Macro>>,
    included: HashSet<&'a str>,
    tokens_left: usize,
    is_cut_short: bool,
}

pub fn expand<'a>(
    source: &Source<'a>,
    sources: &'a [Source<'a>],
    grammar: Grammar,
    build_words: &'a HashSet<&'a str>,
) -> Expanded {
    let mut preprocessor = Preprocessor {
        sources,
        grammar,
        build_words,
        macros: HashMap::new(),
        included: HashSet::from([source.name]),
        tokens_left: MOST_EXPANDED_TOKENS,
        is_cut_short: false,
    };
    let (code, mut expanded) = preprocessor.run(source, 0);
    expanded.is_cut_short = preprocessor.is_cut_short;
    let (mut line, mut depth, mut last_origin) = (1, 0, Origin::default());
    for (at, token) in code.iter().enumerate() {
        let text = &mut expanded.text;
        text.extend((line..token.line).map(|_| '\n'));
        line = line.max(token.line);
        if token.follows_space || token.origin != last_origin {
            text.push(' ');
        }
        // The grammar of C does not know `main() {`, where the type is left out.
        let is_untyped = at == 0 || code[at - 1].is(";") || code[at - 1].is("}");
        if is_untyped && depth == 0 && grammar == Grammar::C && opens_function(&code[at..]) {
            text.push_str("int ");
        }
        depth += i32::from(token.is("{")) - i32::from(token.is("}"));
        let start = text.len();
        text.push_str(&token.text);
        if token.origin != Origin::default() {
            let range = start..text.len();
            expanded.origins.push((range, token.origin.clone()));
        }
        last_origin = token.origin.clone();
    }
    expanded
}

/// Whether the tokens start with `main`, or with `name(...) {`.
fn opens_function(tokens: &[Token]) -> bool {
    let has_body = || {
        let after = split_arguments(&tokens[1..], None).and_then(|(_, after)| after.first());
        after.is_some_and(|it| it.is("{"))
    };
    tokens[0].is("main") || (tokens[0].is_word() && has_body())
}

impl Preprocessor<'_> {
    /// A header, whose `depth` is above 0, is read only for its macros.
    fn run(&mut self, source: &Source, depth: usize) -> (Vec<Token>, Expanded) {
        let (mut code, mut waiting, mut notes) = (Vec::new(), Vec::new(), Expanded::default());
        let mut branches: Vec<Branch> = Vec::new();
        for line in tokens(source.text).chunk_by(|_, next| !next.starts_line) {
            let is_live = branches.iter().all(|it| it.is_live);
            let is_sure = branches.iter().all(|it| it.is_sure);
            let is_dead = branches.iter().any(|it| it.is_sure && !it.is_live);
            if !is_live && !is_dead {
                let words = line.iter().filter(|it| it.is_word());
                let words = words.map(|it| it.text.to_string());
                notes.doubtful_words.extend(words);
            }
            if !line[0].is("#") {
                for token in line.iter().filter(|_| is_live && depth == 0) {
                    waiting.push(token.clone());
                    let last = waiting.len() - 1;
                    waiting[last].origin.is_doubtful = !is_sure;
                }
                continue;
            }
            code.extend(self.expand(&std::mem::take(&mut waiting), &mut Vec::new()));
            let [_, directive, rest @ ..] = line else {
                continue;
            };
            match (&*directive.text, rest) {
                ("if" | "ifdef" | "ifndef", _) if branches.len() > DEEPEST_NESTING => {
                    self.is_cut_short = true;
                    break;
                }
                ("if" | "ifdef" | "ifndef" | "elif" | "else" | "endif", _) => {
                    self.branch(&directive.text, rest, &mut branches);
                }
                _ if !is_live => {}
                ("define", [name, rest @ ..]) => {
                    notes.macros.push(name.text.to_string());
                    let definition = define(rest, source.is_provided || !is_sure);
                    self.macros.insert(name.text.clone(), Rc::new(definition));
                }
                ("undef", [name, ..]) => _ = self.macros.remove(&name.text),
                ("include", _) => {
                    let path = String::from_iter(rest.iter().map(|it| &*it.text));
                    let path = path.trim_matches(['<', '>', '"']);
                    if !self.include(path, depth) {
                        notes.includes.push((path.to_owned(), directive.line));
                    }
                }
                _ => {}
            }
        }
        code.extend(self.expand(&waiting, &mut Vec::new()));
        (code, notes)
    }

    /// Returns whether the header is one of the program's.
    fn include(&mut self, path: &str, depth: usize) -> bool {
        let base = |path: &str| path.rsplit(['/', '\\']).next().map(str::to_lowercase);
        let Some(header) = self.sources.iter().find(|it| base(it.name) == base(path)) else {
            return false;
        };
        if depth < DEEPEST_NESTING && self.included.insert(header.name) {
            self.run(header, depth + 1);
        }
        true
    }

    fn branch(&mut self, directive: &str, condition: &[Token], branches: &mut Vec<Branch>) {
        let name = condition.first().map_or("", |it| &it.text);
        let truth = match directive {
            "endif" => {
                branches.pop();
                return;
            }
            "else" => Truth::sure(true),
            "ifdef" => self.is_defined(name),
            "ifndef" => self.is_defined(name).not(),
            _ => {
                let condition = self.expand(condition, &mut Vec::new());
                evaluate(&condition, &|name| self.is_defined(name))
            }
        };
        let earlier = (!directive.starts_with("if")).then(|| branches.pop());
        let earlier = earlier.flatten();
        let (was_taken, was_sure) = earlier.map_or((false, true), |it| (it.was_taken, it.is_sure));
        branches.push(Branch {
            is_live: truth.holds && !was_taken,
            was_taken: truth.holds || was_taken,
            is_sure: was_sure && (was_taken || truth.is_sure),
        });
    }

    fn is_defined(&self, name: &str) -> Truth {
        match name {
            _ if self.macros.contains_key(name) => Truth::sure(true),
            "__cplusplus" => Truth::sure(self.grammar == Grammar::Cpp),
            _ if self.build_words.contains(name) => GUESS,
            _ => Truth::of_foreign(name),
        }
    }

    /// `active` has the macros that are being expanded, which do not expand again.
    fn expand(&mut self, input: &[Token], active: &mut Vec<Rc<str>>) -> Vec<Token> {
        let mut output: Vec<Token> = Vec::new();
        let mut rest = input;
        while let [token, after @ ..] = rest {
            rest = after;
            let is_tested = output.iter().rev().take(2).any(|it| it.is("defined"));
            let found = self.macros.get(&token.text).cloned();
            let Some(found) = found.filter(|_| !is_tested && !active.contains(&token.text)) else {
                output.push(token.clone());
                continue;
            };
            if self.is_cut_short || active.len() > DEEPEST_NESTING {
                self.is_cut_short = true;
                output.push(token.clone());
                continue;
            }
            let mut arguments = Vec::new();
            if let Some(parameters) = &found.parameters {
                let most = found.is_variadic.then_some(parameters.len());
                let call = split_arguments(rest, most);
                // An open call is searched to the end of the input.
                let is_open = rest.first().is_some_and(|it| it.is("("));
                let Some((written, after)) = call else {
                    self.spend(if is_open { rest.len() } else { 0 });
                    output.push(token.clone());
                    continue;
                };
                rest = after;
                active.push("".into());
                arguments.extend(written.iter().map(|it| (*it, self.expand(it, active))));
                active.pop();
            }
            let body = self.substitute(&found, token, &arguments);
            active.push(token.text.clone());
            output.extend(self.expand(&body, active));
            active.pop();
        }
        output
    }

    fn spend(&mut self, tokens: usize) {
        self.tokens_left = self.tokens_left.saturating_sub(tokens);
        self.is_cut_short |= self.tokens_left == 0;
    }

    /// Each argument is given as it is written and as it expands.
    fn substitute(
        &mut self,
        definition: &Macro,
        call: &Token,
        arguments: &[(&[Token], Vec<Token>)],
    ) -> Vec<Token> {
        let origin = Origin {
            macro_name: call.origin.macro_name.clone().or(Some(call.text.clone())),
            is_doubtful: call.origin.is_doubtful || definition.is_doubtful,
        };
        let body = &definition.body;
        let mut output: Vec<Token> = Vec::new();
        for (at, token) in body.iter().enumerate() {
            if token.is("#") || token.is("##") || self.is_cut_short {
                continue;
            }
            let follows = |sign| at > 0 && body[at - 1].is(sign);
            let is_pasted = follows("##") || body.get(at + 1).is_some_and(|it| it.is("##"));
            let mut parameters = definition.parameters.iter().flatten();
            let index = parameters.position(|name| *name == token.text);
            let own = |text: Rc<str>| Token {
                text,
                line: call.line,
                origin: origin.clone(),
                ..token.clone()
            };
            let mut added = match index.map(|index| arguments.get(index)) {
                None => vec![own(token.text.clone())],
                Some(_) if follows("#") => vec![own("\"\"".into())],
                Some(Some((written, _))) if is_pasted => written.to_vec(),
                Some(Some((_, expanded))) => expanded.clone(),
                Some(None) => Vec::new(),
            };
            self.spend(added.len() + 1);
            if let Some(first) = added.first_mut() {
                first.follows_space |= index.is_some() || at == 0;
            }
            match output.last_mut() {
                // `, ##__VA_ARGS__` drops its comma when there are no arguments.
                Some(last) if follows("##") && last.is(",") => {
                    output.truncate(output.len() - usize::from(added.is_empty()));
                }
                Some(last) if follows("##") && !added.is_empty() => {
                    *last = own(format!("{}{}", last.text, added.remove(0).text).into());
                    last.follows_space = true;
                    self.spend(last.text.len());
                }
                _ => {}
            }
            output.append(&mut added);
        }
        output
    }
}

/// `rest` is what follows the macro's name.
fn define(rest: &[Token], is_doubtful: bool) -> Macro {
    let is_function = rest
        .first()
        .is_some_and(|it| it.is("(") && !it.follows_space);
    let close = rest
        .iter()
        .position(|it| it.is(")"))
        .filter(|_| is_function);
    let (head, body) = rest.split_at(close.map_or(0, |close| close + 1));
    let words = head.iter().filter(|it| it.is_word());
    let mut parameters = Vec::from_iter(words.map(|it| it.text.clone()));
    let dots = head.iter().position(|it| it.is("."));
    if dots.is_some_and(|at| !head[at - 1].is_word()) {
        parameters.push("__VA_ARGS__".into());
    }
    Macro {
        parameters: close.map(|_| parameters),
        is_variadic: dots.is_some(),
        body: body.to_vec(),
        is_doubtful,
    }
}

/// The arguments that `tokens` starts with, and what follows them.
fn split_arguments(tokens: &[Token], most: Option<usize>) -> Option<(Vec<&[Token]>, &[Token])> {
    tokens.first().filter(|it| it.is("("))?;
    let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        if depth == 0 || (depth == 1 && token.is(",") && most != Some(arguments.len() + 1)) {
            arguments.push(&tokens[start..at]);
            start = at + 1;
        }
        if depth == 0 {
            return Some((arguments, &tokens[start..]));
        }
    }
    None
}
