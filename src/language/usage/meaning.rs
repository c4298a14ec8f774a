//! Reads the name in a rule, and works out which standard names it stands for in one language.

use super::library::{Kind, Library, ends_with, join, split};
use crate::language::syntax::Grammar;

/// A rule that says `set` or `list` means a type, never Java's `List.set`.
const NEVER_METHODS: [&str; 3] = ["set", "list", "array"];

/// The name in a rule, without the differences between spellings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// As in `string.h` and `<algorithm>`.
    Header(String),
    /// Names joined by dots.
    Path { path: String, form: Form },
}

/// What the spelling of a path tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// It has `::`.
    Cpp,
    /// It has `.prototype.` or `node:`.
    JavaScript,
    /// It ends in `.*`.
    Wildcard,
}

/// What a path stands for in one language.
#[derive(Debug, Default)]
pub struct Meaning {
    pub is_keyword: bool,
    pub paths: Vec<String>,
    /// Methods that share their name with a function, which the rule more likely means.
    pub doubtful_paths: Vec<String>,
    pub header: Option<String>,
}

impl Meaning {
    pub fn is_known(&self) -> bool {
        self.is_keyword || !self.paths.is_empty() || self.header.is_some()
    }
}

/// `cstring` is `string.h`.
pub fn plain_header(header: &str) -> String {
    let of_c = header.strip_prefix('c').map(|rest| format!("{rest}.h"));
    let of_c = of_c.filter(|it| Library::of(Grammar::C).headers.contains(it.as_str()));
    of_c.unwrap_or_else(|| header.to_owned())
}

impl Pattern {
    pub fn parse(text: &str) -> Option<Self> {
        let is_word = |word: &str, others: &str| {
            let is_allowed =
                |c: char| c.is_alphanumeric() || "_$".contains(c) || others.contains(c);
            !word.is_empty() && word.chars().all(is_allowed)
        };
        let bracketed = text.strip_prefix('<').and_then(|it| it.strip_suffix('>'));
        let is_file = text.ends_with(".h") || text.ends_with(".hpp");
        if let Some(header) = bracketed.or(is_file.then_some(text)) {
            let is_valid = header.split(['.', '/']).all(|it| is_word(it, "+-"));
            return is_valid.then(|| Self::Header(plain_header(header)));
        }
        let text = text.strip_suffix("()").unwrap_or(text);
        let (module, prefix) = text
            .strip_prefix("node:")
            .map_or((text, ""), |it| (it, "node:"));
        let form = match text {
            _ if text.ends_with(".*") => Form::Wildcard,
            _ if text.contains("::") => Form::Cpp,
            _ if text.contains(".prototype.") || !prefix.is_empty() => Form::JavaScript,
            _ => Form::Plain,
        };
        let path = module.strip_suffix(".*").unwrap_or(module);
        let path = path.strip_prefix("::").unwrap_or(path);
        let path = path.replace("::", ".").replace(".prototype.", ".");
        let (path, others) = match prefix {
            "" => (path, ""),
            _ => (path.replace('/', "."), "-"),
        };
        let is_name =
            |it: &str| is_word(it, others) && !it.starts_with(|c: char| c.is_ascii_digit());
        let is_valid = path.split('.').all(is_name);
        let path = format!("{prefix}{path}");
        is_valid.then_some(Self::Path { path, form })
    }

    /// Whether the spelling allows for this language.
    pub fn suits(&self, grammar: Grammar) -> bool {
        let is_native = matches!(grammar, Grammar::C | Grammar::Cpp);
        match self {
            Self::Header(_) => is_native,
            Self::Path { path, form } => match form {
                Form::Cpp => grammar == Grammar::Cpp,
                Form::JavaScript => grammar == Grammar::JavaScript,
                Form::Wildcard => !is_native,
                Form::Plain => !is_native || !path.contains('.'),
            },
        }
    }

    pub fn meaning(&self, grammar: Grammar) -> Meaning {
        let library = Library::of(grammar);
        let mut meaning = Meaning::default();
        match self {
            _ if !self.suits(grammar) => {}
            Self::Header(header) => {
                let is_all = header == "bits/stdc++.h" && grammar == Grammar::Cpp;
                let is_known = is_all || library.headers.contains(header.as_str());
                meaning.header = is_known.then(|| header.clone());
            }
            Self::Path { path, .. } if library.keywords.contains(path.as_str()) => {
                meaning.is_keyword = true;
            }
            Self::Path { path, .. } => {
                meaning.paths = paths(library, path);
                if !path.contains('.') {
                    set_methods_aside(library, path, &mut meaning);
                }
                let header = plain_header(path);
                let is_header =
                    meaning.paths.is_empty() && library.headers.contains(header.as_str());
                meaning.header = is_header.then_some(header);
            }
        }
        meaning
    }
}

/// The standard names that end in this path.
fn paths(library: &Library, tail: &str) -> Vec<String> {
    let is_module = |kind| matches!(kind, Kind::Module | Kind::Open | Kind::Package);
    let entries = library.entries.iter().filter(|(path, entry)| {
        // `stream` and `math` are no names of Java's packages.
        let is_partial = path.starts_with("java.") && is_module(entry.kind) && *path != tail;
        ends_with(path, tail) && !is_partial
    });
    let mut found = Vec::from_iter(entries.map(|(path, _)| path.clone()));
    let (owner, name) = split(tail);
    if !found.is_empty() || owner.is_empty() {
        return found;
    }
    if owner == "std" && library.kind(name).is_some() {
        return vec![name.to_owned()];
    }
    for owner in paths(library, owner) {
        let path = join(&owner, name);
        if library.find(&path).is_some() || library.is_open(&owner) {
            found.push(path);
        }
    }
    found
}

fn set_methods_aside(library: &Library, name: &str, meaning: &mut Meaning) {
    let is_free = |path: &String| matches!(split(path).0, "" | "std");
    if NEVER_METHODS.contains(&name) || meaning.paths.iter().any(is_free) {
        let paths = std::mem::take(&mut meaning.paths).into_iter();
        (meaning.doubtful_paths, meaning.paths) =
            paths.partition(|it| library.is_type(split(it).0));
    }
    if NEVER_METHODS.contains(&name) {
        meaning.doubtful_paths.clear();
    }
}
