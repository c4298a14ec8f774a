//! Finds a project's files by path, by name and by what they define, without a search through all.

use std::collections::HashMap;

use super::member::{Linkage, Member};
use crate::files::paths;

/// Files that stand for their folder in an import.
const PACKAGE_FILES: [&str; 3] = ["__init__", "index", "mod"];

/// Positions of members under some key.
#[derive(Default)]
pub(super) struct Lookup(HashMap<String, Vec<usize>>);

/// A project's members, and the ways to find them.
pub(super) struct Index<'a> {
    pub members: Vec<Member<'a>>,
    pub can_start: Vec<bool>,
    /// In lower case: each path by which an import can mean the file.
    pub by_path: Lookup,
    /// The last part of each such path.
    pub by_name: Lookup,
    /// The name and the signature of each symbol that other files can use.
    pub by_symbol: Lookup,
    /// The files that may be needed although nothing that was parsed says so.
    pub unclear: Vec<usize>,
    /// How many files that can start each folder holds.
    starts_in: HashMap<String, usize>,
}

impl Lookup {
    pub fn get(&self, key: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.0.get(key).into_iter().flatten().copied()
    }

    fn add(&mut self, key: &str, position: usize) {
        let positions = self.0.entry(key.to_owned()).or_default();
        if positions.last() != Some(&position) {
            positions.push(position);
        }
    }
}

impl<'a> Index<'a> {
    pub fn new(members: Vec<Member<'a>>) -> Self {
        // A lone file is the whole program, whatever it holds, and is not parsed.
        let is_lone = members.len() == 1;
        let mut index = Self {
            members: Vec::new(),
            can_start: members
                .iter()
                .map(|member| is_lone || member.can_start())
                .collect(),
            by_path: Lookup::default(),
            by_name: Lookup::default(),
            by_symbol: Lookup::default(),
            unclear: Vec::new(),
            starts_in: HashMap::new(),
        };
        for (position, member) in members.iter().enumerate() {
            index.add_paths(position, member);
            if !is_lone && member.language.is_some() && member.linkage() != Linkage::Imports {
                index.add_symbols(position, member);
            }
            let starts = index
                .starts_in
                .entry(member.file.folder().to_owned())
                .or_default();
            *starts += usize::from(index.can_start[position]);
        }
        Self { members, ..index }
    }

    fn add_paths(&mut self, position: usize, member: &Member) {
        let path = member.file.name.to_lowercase();
        let is_module = member.linkage() != Linkage::Includes;
        let is_package = is_module && PACKAGE_FILES.contains(&member.file.stem());
        let module = is_module.then(|| paths::without_extension(&path));
        let package = is_package.then(|| paths::folder(&path));
        for key in [Some(&*path), module, package].into_iter().flatten() {
            self.by_path.add(key, position);
            self.by_name.add(paths::base_name(key), position);
        }
    }

    fn add_symbols(&mut self, position: usize, member: &Member) {
        let outline = member.file.outline();
        for symbol in outline.exports() {
            self.by_symbol.add(&symbol.name, position);
            self.by_symbol.add(&symbol.signature, position);
        }
        if !outline.is_complete {
            self.by_symbol.add(member.file.stem(), position);
        }
        if !outline.is_complete || outline.acts_by_itself {
            self.unclear.push(position);
        }
    }

    /// Whether the folder of a file holds another file that can start.
    pub fn lies_beside_a_program(&self, position: usize) -> bool {
        self.starts_in[self.members[position].file.folder()] > usize::from(self.can_start[position])
    }
}

/// The folder that an IDE would call the project of a program in `home`: the one that holds `src`.
pub(super) fn project_folder(home: &str) -> &str {
    let mut folder = home;
    while !folder.is_empty() {
        if paths::base_name(folder) == "src" {
            return paths::folder(folder);
        }
        folder = paths::folder(folder);
    }
    home
}
