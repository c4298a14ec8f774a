//! A name in a rule, and the check that it means something.

use std::fmt;

use super::library::{GRAMMARS, Kind, Library, ends_with, split};
use super::meaning::{Form, Pattern};
use super::program::Term;
use super::read;
use super::source::{Setting, Source};
use crate::language::syntax::{Grammar, words};

pub const LOOP: &str = "loop";
pub const RECURSION: &str = "recursion";
const LONGEST_NAME: usize = 200;

/// A name in a rule: a type, function, method, module, keyword, `loop` or `recursion`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feature {
    written: String,
    pub(super) pattern: Pattern,
}

impl Feature {
    /// The error is one sentence on why the text cannot be a name at all.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Err("A name cannot be empty.".to_owned());
        }
        if text.contains(char::is_whitespace) {
            return Err(format!(
                "`{text}` has a space in it, so give each name by itself."
            ));
        }
        let pattern = (text.len() <= LONGEST_NAME).then(|| Pattern::parse(text));
        let pattern = pattern.flatten().ok_or_else(|| {
            format!(
                "`{text}` is not written like a name, \
                 such as `goto`, `std::sort`, `java.util.*` or `<algorithm>`."
            )
        })?;
        Ok(Self {
            written: text.to_owned(),
            pattern,
        })
    }

    /// A sentence for `verify` if no language knows the name and `teacher` does not declare it.
    pub fn unknown(&self, teacher: &[Source]) -> Option<String> {
        if self.is_standard() || GRAMMARS.iter().any(|it| self.is_in(teacher, *it)) {
            return None;
        }
        let hint = self.nearest().map(|it| format!(" Did you mean `{it}`?"));
        Some(format!(
            "`{self}` is no standard name that the judge knows, \
             and no provided file or reference solution has it.{}",
            hint.unwrap_or_default()
        ))
    }

    pub(super) fn is_standard(&self) -> bool {
        let is_known = |grammar: &Grammar| self.pattern.meaning(*grammar).is_known();
        matches!(self.written.as_str(), LOOP | RECURSION) || GRAMMARS.iter().any(is_known)
    }

    /// Whether the teacher's files in one language declare the name, or import it.
    fn is_in(&self, teacher: &[Source], grammar: Grammar) -> bool {
        let mut sources = teacher.to_vec();
        sources.retain(|source| source.grammar == grammar);
        let is_file = |name: &str| {
            let stem = |it: &&str| it.rsplit_once('.').is_some_and(|it| it.0 == name);
            let mut names = sources.iter().filter_map(|it| it.name.rsplit('/').next());
            names.any(|it| it == name || stem(&it))
        };
        let last = match &self.pattern {
            Pattern::Header(header) if is_file(header) => return true,
            Pattern::Path { path, .. } if is_file(path) => return true,
            Pattern::Header(path) | Pattern::Path { path, .. } => path,
        };
        let is_written = |word: &str| sources.iter().any(|it| words(it.text).any(|it| it == word));
        let program = words(last)
            .any(is_written)
            .then(|| read::program(&sources, &Setting::default()));
        let Some(program) = program.flatten() else {
            return false;
        };
        let Pattern::Path { path, .. } = &self.pattern else {
            return program.includes.iter().any(|(header, _)| header == last);
        };
        let root = path.split('.').next().unwrap_or_default();
        let is_imported = program.terms.iter().any(|term| match term {
            Term::Import(import, _) => {
                let module = import.split('.').next().unwrap_or_default();
                let is_strange =
                    program.is_dynamic() && Library::of(grammar).kind(module).is_none();
                ends_with(import, path) || (is_strange && ends_with(module, root))
            }
            _ => false,
        });
        let name = split(path).1;
        let is_used = program
            .references
            .iter()
            .any(|(term, _)| program.last_name(*term) == name);
        let is_there = program.declared.contains(name) || is_used;
        is_imported || (is_there && (path.split('.').all(is_written) || root == "java"))
    }

    /// The standard name that is most like this one, spelled in the same way.
    fn nearest(&self) -> Option<String> {
        let libraries = GRAMMARS
            .into_iter()
            .filter(|it| self.pattern.suits(*it))
            .map(Library::of);
        let mut names: Vec<String> = Vec::new();
        let wanted = match &self.pattern {
            Pattern::Header(header) => {
                names.extend(
                    libraries
                        .flat_map(|it| &it.headers)
                        .map(|it| (*it).to_owned()),
                );
                header
            }
            Pattern::Path { path, .. } => {
                names.extend([LOOP, RECURSION].map(String::from));
                for library in libraries {
                    names.extend(library.keywords.iter().map(|it| (*it).to_owned()));
                    names.extend(spellings(library, path));
                }
                path
            }
        };
        let distance =
            |name: &String| strsim::osa_distance(&name.to_lowercase(), &wanted.to_lowercase());
        let nearest = names
            .into_iter()
            .min_by_key(|it| (distance(it), strsim::osa_distance(it, wanted)))?;
        let is_near = distance(&nearest) <= (split(wanted).1.chars().count() / 3).clamp(1, 3);
        is_near.then(|| match &self.pattern {
            Pattern::Header(_) => format!("<{nearest}>"),
            Pattern::Path {
                form: Form::Cpp, ..
            } => nearest.replace('.', "::"),
            Pattern::Path {
                form: Form::Wildcard,
                ..
            } => format!("{nearest}.*"),
            Pattern::Path { .. } => nearest,
        })
    }
}

/// The standard names, each with as many of its parts as `like` has.
fn spellings<'a>(library: &'a Library, like: &str) -> impl Iterator<Item = String> + 'a {
    let dots = like.matches('.').count();
    let has_node = like.starts_with("node:");
    let named = library
        .entries
        .iter()
        .filter(|(path, _)| !path.ends_with([']', '*']));
    named.filter_map(move |(path, entry)| {
        let start = path.rmatch_indices('.').nth(dots).map_or(0, |it| it.0 + 1);
        let tail = if has_node {
            path
        } else {
            path[start..].trim_start_matches("node:")
        };
        (start == 0 || entry.kind != Kind::Module).then(|| tail.to_owned())
    })
}

impl fmt::Display for Feature {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.written)
    }
}
