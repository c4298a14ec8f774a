//! The standard names of each language, read from the files in `tables/`.
//!
//! A line of a table is `KIND PATH < BASES: NAMES`, and an indented line continues it. Paths have
//! dots in every language. The kinds are:
//!
//! - `keywords`, and `header` for the names that a C or C++ header declares;
//! - `module` and `type`, which list their members;
//! - `open`, a standard module that has more members than are listed;
//! - `package`, the same for one that must be installed.
//!
//! `name=RESULT` gives the type of a field or of a call's result. It is a type, an array of one,
//! `self`, or the number of a type argument. The member `[]` is a subscript, and `*` an item in a
//! loop.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use crate::language::syntax::Grammar;

pub const GRAMMARS: [Grammar; 5] = [
    Grammar::C,
    Grammar::Cpp,
    Grammar::Java,
    Grammar::Python,
    Grammar::JavaScript,
];

/// What a standard name stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Module,
    Open,
    Package,
    Type,
    /// A function, a field, or a type whose members are not listed.
    #[default]
    Plain,
}

/// One standard name.
#[derive(Debug, Default)]
pub struct Entry {
    pub kind: Kind,
    pub result: Option<&'static str>,
    pub header: Option<&'static str>,
    bases: Vec<&'static str>,
}

/// The standard names of one language.
#[derive(Debug, Default)]
pub struct Library {
    pub entries: BTreeMap<String, Entry>,
    pub keywords: BTreeSet<&'static str>,
    pub headers: BTreeSet<&'static str>,
    /// The paths of types, by their last name.
    types: BTreeMap<&'static str, &'static str>,
}

/// A path's owner, which may be empty, and its last name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}

pub fn join(owner: &str, name: &str) -> String {
    if owner.is_empty() {
        name.to_owned()
    } else {
        format!("{owner}.{name}")
    }
}

/// Whether `tail` is the path, or its last names.
pub fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', ':']))
}

pub fn is_below(path: &str, owner: &str) -> bool {
    path.strip_prefix(owner)
        .is_some_and(|rest| rest.starts_with('.'))
}

impl Library {
    pub fn of(grammar: Grammar) -> &'static Self {
        static ALL: [OnceLock<Library>; 5] = [const { OnceLock::new() }; 5];
        ALL[grammar as usize].get_or_init(|| {
            let mut library = Self::default();
            match grammar {
                Grammar::C | Grammar::Cpp => library.read(include_str!("tables/c.txt"), ""),
                Grammar::Java => library.read(include_str!("tables/java.txt"), ""),
                Grammar::Python => library.read(include_str!("tables/python.txt"), ""),
                Grammar::JavaScript => library.read(include_str!("tables/javascript.txt"), ""),
            }
            if grammar == Grammar::Cpp {
                library.read(include_str!("tables/cpp.txt"), "std");
            }
            library
        })
    }

    /// The names of the table's headers lie in `namespace`.
    fn read(&mut self, table: &'static str, namespace: &str) {
        let mut rows: Vec<Vec<&str>> = Vec::new();
        for line in table.lines().filter(|line| !line.starts_with('#')) {
            match rows.last_mut() {
                Some(row) if line.starts_with(' ') => row.extend(line.split_whitespace()),
                _ => rows.push(line.split_whitespace().collect()),
            }
        }
        for mut row in rows {
            let Some(colon) = row.iter().position(|word| word.ends_with(':')) else {
                continue;
            };
            row[colon] = row[colon].trim_end_matches(':');
            let (head, names) = row.split_at(colon + 1);
            let mut parts = head[1..].split(|word| *word == "<");
            let paths = parts.next().unwrap_or_default();
            let bases = parts.next().unwrap_or_default();
            let path = paths.first().copied().unwrap_or_default();
            let kind = match head[0] {
                "keywords" => {
                    self.keywords.extend(names);
                    continue;
                }
                "header" => {
                    self.headers.insert(path);
                    self.add_members(namespace, names, Some(path));
                    continue;
                }
                "type" => {
                    self.types.insert(split(path).1, path);
                    Kind::Type
                }
                "open" => Kind::Open,
                "package" => Kind::Package,
                _ => Kind::Module,
            };
            for path in paths {
                let entry = self.entries.entry((*path).to_owned()).or_default();
                (entry.kind, entry.bases) = (kind, bases.to_vec());
            }
            self.add_members(path, names, None);
        }
    }

    fn add_members(&mut self, owner: &str, names: &[&'static str], header: Option<&'static str>) {
        for word in names {
            let mut parts = word.split('=');
            let path = join(owner, parts.next().unwrap_or_default());
            let entry = self.entries.entry(path).or_default();
            (entry.result, entry.header) = (parts.next(), header);
        }
    }

    /// The path of a type as a table abbreviates it.
    pub fn full_name<'a>(&self, short: &'a str) -> &'a str {
        self.types.get(short).copied().unwrap_or(short)
    }

    pub fn kind(&self, path: &str) -> Option<Kind> {
        self.entries.get(path).map(|entry| entry.kind)
    }

    pub fn is_type(&self, path: &str) -> bool {
        self.kind(path) == Some(Kind::Type)
    }

    /// The owner, the type of the field that it may be, and all their bases.
    fn lineage<'a>(&self, owner: &'a str) -> Vec<&'a str> {
        let mut all = vec![owner];
        let mut next = 0;
        while let Some(path) = all.get(next) {
            if let Some(entry) = self.entries.get(*path) {
                let above = entry.bases.iter().chain(&entry.result);
                all.extend(above.map(|short| self.full_name(short)));
            }
            next += 1;
        }
        all
    }

    pub fn derives(&self, path: &str, base: &str) -> bool {
        self.lineage(path).contains(&base)
    }

    /// Finds inherited members too.
    pub fn find(&self, path: &str) -> Option<&Entry> {
        let (owner, name) = split(path);
        let mut owners = self.lineage(owner).into_iter();
        owners.find_map(|owner| self.entries.get(&join(owner, name)))
    }

    /// Whether names that the table lacks may lie below this path.
    pub fn is_open(&self, path: &str) -> bool {
        let owner = split(path).0;
        match self.entries.get(path) {
            Some(entry) if entry.kind == Kind::Plain => {
                entry.result.is_none() && !self.is_type(owner)
            }
            Some(entry) => matches!(entry.kind, Kind::Open | Kind::Package),
            None => !owner.is_empty() && self.is_open(owner),
        }
    }

    /// The types that declare a member of this name.
    pub fn owners_of(&self, member: &str) -> Vec<&'static str> {
        let declares = |path: &&str| self.entries.contains_key(&join(path, member));
        self.types.values().copied().filter(declares).collect()
    }

    /// The header that declares a name, or the type that the name is a member of.
    pub fn header_of(&self, path: &str) -> Option<&'static str> {
        let owner = split(path).0;
        let header = self.find(path).and_then(|entry| entry.header);
        header.or_else(|| self.entries.get(owner)?.header)
    }
}
