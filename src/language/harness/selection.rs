//! Chooses the student's files for a harness by what they define, and not by their names.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::files::words;
use crate::language::project::{Member, Project, Selection};
use crate::language::source_file::SourceFile;
use crate::language::syntax::{self, Declaration, Grammar};

/// Signs of a student's own unit tests.
const FRAMEWORKS: [&str; 6] = [
    "org.junit",
    "gtest/",
    "catch.hpp",
    "catch2/",
    "import pytest",
    "unittest.TestCase",
];

struct Candidate<'a> {
    position: usize,
    member: &'a Member<'a>,
    /// What it defines, and what of that the harness uses.
    defined: BTreeSet<String>,
    used: BTreeSet<String>,
    /// The harness imports or includes it by its name.
    is_named: bool,
}

/// `code` is the teacher's. With `has_bare_calls`, it calls Java's methods without their class.
pub fn select(
    project: &Project,
    code: &str,
    has_bare_calls: bool,
    provided: &[SourceFile],
) -> Selection {
    let words: BTreeSet<&str> = syntax::words(code).filter(|word| *word != "main").collect();
    let is_replaced = |member: &Member| {
        provided.iter().any(|own| {
            own.base_name()
                .eq_ignore_ascii_case(member.file.base_name())
        })
    };
    let members = project
        .members()
        .iter()
        .enumerate()
        .filter(|(_, member)| !is_replaced(member));
    let mut candidates: Vec<Candidate> = members
        .map(|(position, member)| {
            let counts = |it: &Declaration| match (member.file.grammar(), &it.owners[..]) {
                (_, []) => it.name != "main",
                (Some(Grammar::Java), _) => {
                    it.is_type || (has_bare_calls && is_called_bare(code, &it.name))
                }
                (Some(Grammar::Cpp), [.., owner]) => {
                    it.header.contains("::") && words.contains(owner.as_str())
                }
                _ => false,
            };
            let declared: Vec<Declaration> = member
                .file
                .declarations()
                .into_iter()
                .filter(counts)
                .collect();
            let key = |it: &Declaration| match member.file.grammar() {
                Some(Grammar::Cpp) => format!("{}::{}", it.owners.join("::"), it.name),
                _ => it.name.clone(),
            };
            Candidate {
                defined: declared
                    .iter()
                    .filter(|it| it.owners.is_empty() || !it.is_type)
                    .map(key)
                    .collect(),
                used: declared
                    .iter()
                    .filter(|it| words.contains(it.name.as_str()))
                    .map(key)
                    .collect(),
                is_named: is_named_in(code, &member.file),
                position,
                member,
            }
        })
        .collect();
    candidates.sort_by_key(|it| Reverse(it.rank()));
    let (mut chosen, mut defined) = (Vec::new(), BTreeSet::new());
    let mut lineages = BTreeSet::new();
    for candidate in &candidates {
        let is_useful = candidate.is_named || !candidate.used.is_subset(&defined);
        let is_rival = !candidate.defined.is_disjoint(&defined) && !candidate.is_named;
        let is_needed = chosen.is_empty() || (is_useful && !is_rival && !candidate.is_test());
        let name = &candidate.member.file;
        let lineage = (
            words::versioned(name.stem()).0.to_lowercase(),
            name.path().extension(),
        );
        if is_needed && lineages.insert(lineage) {
            chosen.push(candidate.position);
            defined.extend(candidate.defined.union(&candidate.used).cloned());
        }
    }
    project.choose(&chosen, &[])
}

impl Candidate<'_> {
    fn is_test(&self) -> bool {
        let text = self.member.file.text();
        self.used.is_empty() && FRAMEWORKS.iter().any(|sign| text.contains(sign))
            || (words::is_auxiliary(self.member.file.stem()) && !self.is_named)
    }

    fn rank(&self) -> impl Ord + use<> {
        let age = self.member.age;
        let is_useful = !self.used.is_empty();
        (
            is_useful,
            !self.is_test(),
            age.version.max(0),
            age.upload,
            self.is_named,
            age.version,
            self.used.len(),
            age.modified,
        )
    }
}

fn is_named_in(code: &str, file: &SourceFile) -> bool {
    match file.grammar() {
        Some(Grammar::Python) => ["import", "from"].iter().any(|word| {
            let statement = format!("{word} {}", file.stem());
            code.lines().any(|line| {
                line.trim_start()
                    .strip_prefix(&statement)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', ',']))
            })
        }),
        _ => ['"', '/', '<']
            .iter()
            .any(|before| code.contains(&format!("{before}{}", file.base_name()))),
    }
}

/// The places at which `code` calls a function by `name` alone.
pub fn bare_calls<'a>(code: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_call = |at: &usize| code[at + name.len()..].trim_start().starts_with('(');
    bare_uses(code, name)
        .filter(is_call)
        .filter(|&at| !code[..at].trim_end().ends_with("new"))
}

/// The places at which `name` is a whole word, and no member of something.
pub fn bare_uses<'a>(code: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let places = code.match_indices(name).map(|(at, _)| at);
    places.filter(move |&at| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        !before.ends_with(is_letter)
            && !before.trim_end().ends_with(['.', ':'])
            && !after.starts_with(is_letter)
    })
}

fn is_called_bare(code: &str, name: &str) -> bool {
    bare_calls(code, name).next().is_some()
}
