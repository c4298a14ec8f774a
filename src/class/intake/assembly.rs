//! Sorting the source files of one hand-in into programs.
//!
//! A program is a file that can start, with the files that it needs and no others. So a second attempt, another
//! problem's classes or a broken scrap beside it cannot make it fail to compile.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::catalog::Catalog;
use super::delivery::{Item, Stamp};
use super::outline::{Linkage, Outline};
use super::tree::{folder_of, last_part};
use crate::files;
use crate::files::words;
use crate::language::{Language, Languages};
use crate::model::text;

const MOST_FILES_IN_A_PROGRAM: usize = 200;

/// A file that may be part of a program.
pub struct Source<'a> {
    pub item: &'a Item,
    pub location: &'a std::path::Path,
    pub modified: Option<i64>,
    pub stamp: Stamp,
    pub surroundings: &'a [String],
    /// The name that it is built under.
    pub name: String,
    /// `None` for a header and for an executable.
    pub language: Option<&'a Language>,
}

/// Indices of sources; the first is where the program starts.
pub struct Unit {
    pub files: Vec<usize>,
    /// False for files without a `main`, which a problem's driver may call.
    pub can_start: bool,
}

struct Part<'a> {
    source: &'a Source<'a>,
    outline: Outline,
    linkage: Linkage,
    can_start: bool,
    /// The problems that its own name mentions.
    problems: Vec<&'a str>,
}

struct Assembly<'a> {
    parts: Vec<Part<'a>>,
    by_import: HashMap<String, Vec<usize>>,
    by_offer: HashMap<String, Vec<usize>>,
    /// The folders that hold a file that can start, with how many.
    starts: HashMap<&'a str, usize>,
}

impl Source<'_> {
    pub fn stem(&self) -> &str {
        words::split_extension(&self.name).0
    }

    pub fn linkage(&self) -> Linkage {
        Linkage::of(words::split_extension(&self.name).1)
    }

    fn folder(&self) -> &str {
        folder_of(&self.item.path)
    }

    /// Equal for the versions of one file.
    fn identity(&self) -> (String, &str) {
        (words::versioned(self.stem()).0.to_lowercase(), words::split_extension(&self.name).1)
    }
}

pub fn is_header(languages: &Languages, name: &str) -> bool {
    languages.iter().any(|language| language.is_header(name.as_ref()))
}

pub fn assemble(sources: &[Source], catalog: &Catalog) -> Vec<Unit> {
    if let [_] = sources {
        return vec![Unit { files: vec![0], can_start: true }];
    }
    let assembly = Assembly::new(sources, catalog);
    let parts = &assembly.parts;
    let starters = (0..parts.len()).filter(|&index| parts[index].can_start);
    let mut units: Vec<Unit> =
        starters.map(|first| Unit { files: assembly.gather(vec![first]), can_start: true }).collect();

    // A class with a `main` for trying it out, or a module, is no program while a real one uses it.
    let is_auxiliary = |index: usize| words::is_auxiliary(sources[index].stem());
    let uses: HashSet<(usize, usize)> =
        units.iter().flat_map(|unit| unit.files[1..].iter().map(|&used| (unit.files[0], used))).collect();
    let serving = uses.iter().filter(|&&(user, used)| !is_auxiliary(user) && !uses.contains(&(used, user)));
    let serving: HashSet<usize> = serving.map(|&(_, used)| used).collect();
    units.retain(|unit| !serving.contains(&unit.files[0]) || !parts[unit.files[0]].problems.is_empty());

    let mut used: HashSet<usize> = units.iter().flat_map(|unit| unit.files.iter().copied()).collect();
    let mut loose: Vec<usize> = (0..parts.len()).filter(|index| !used.contains(index)).collect();
    loose.sort_by_key(|&index| {
        (sources[index].language.is_none(), parts[index].problems.is_empty(), Reverse(assembly.age(index)))
    });
    for &first in &loose {
        if used.contains(&first) {
            continue;
        }
        let mut files = vec![first];
        for &other in loose.iter().filter(|&other| !used.contains(other)) {
            if sources[other].folder() == sources[first].folder() && assembly.may_join(&files, other) {
                files.push(other);
            }
        }
        let files = assembly.gather(files);
        used.extend(&files);
        units.push(Unit { files, can_start: false });
    }
    units
}

impl<'a> Assembly<'a> {
    fn new(sources: &'a [Source<'a>], catalog: &'a Catalog) -> Self {
        let mut assembly =
            Self { parts: Vec::new(), by_import: HashMap::new(), by_offer: HashMap::new(), starts: HashMap::new() };
        for (index, source) in sources.iter().enumerate() {
            let bytes = files::read_bytes(source.location, files::TEXT_LIMIT).unwrap_or_default();
            let (text, linkage) = (text::decode(&bytes).0, source.linkage());
            let is_package = ["__init__", "mod", "index"].contains(&source.stem());
            let is_script = linkage == Linkage::Imports && !source.name.ends_with(".rs") && source.stem() != "__init__";
            let can_start = is_script || source.language.is_some_and(|language| language.declares_entry(&text));
            let outline = Outline::read(&text, linkage);
            let imported_as = if linkage == Linkage::Includes { &source.name } else { source.stem() };
            for name in [imported_as].into_iter().chain(is_package.then(|| last_part(source.folder()))) {
                assembly.by_import.entry(name.to_lowercase()).or_default().push(index);
            }
            for name in &outline.offers {
                assembly.by_offer.entry(name.clone()).or_default().push(index);
            }
            *assembly.starts.entry(source.folder()).or_default() += usize::from(can_start);
            assembly.parts.push(Part {
                source,
                outline,
                linkage,
                can_start,
                problems: catalog.problems_in(source.stem()),
            });
        }
        assembly
    }

    /// Greater for a later version.
    fn age(&self, index: usize) -> (Option<u64>, i32, Option<i64>) {
        let source = self.parts[index].source;
        (source.stamp.upload, source.item.version, source.modified)
    }

    /// `files`, and all that they need in turn.
    fn gather(&self, mut files: Vec<usize>) -> Vec<usize> {
        let mut next = 0;
        while let Some(&user) = files.get(next) {
            let part = &self.parts[user];
            for name in &part.outline.imports {
                let fits = |&other: &usize| part.linkage != Linkage::Imports || self.is_importable(files[0], other);
                let candidates = self.by_import.get(name).into_iter().flatten().copied().filter(fits);
                files.extend(self.nearest(&files, user, candidates));
            }
            let mut needs: Vec<&String> =
                part.outline.mentions.iter().filter(|it| self.by_offer.contains_key(*it)).collect();
            needs.sort_unstable();
            for name in needs {
                if !files.iter().any(|&file| self.parts[file].outline.defines.contains(name)) {
                    let candidates =
                        self.by_offer[name].iter().copied().filter(|&other| self.is_linkable(files[0], other));
                    files.extend(self.nearest(&files, user, candidates));
                }
            }
            if part.source.language.is_none() {
                files.extend(self.companion(&files, user));
            }
            next += 1;
        }
        files
    }

    /// The `ring.cpp` that goes with a `ring.h`.
    fn companion(&self, files: &[usize], header: usize) -> Option<usize> {
        let stem = self.parts[header].source.stem().to_lowercase();
        let named = ["c", "cc", "cpp", "cxx"].iter().filter_map(|it| self.by_import.get(&format!("{stem}.{it}")));
        self.nearest(files, header, named.flatten().copied().filter(|&other| !self.parts[other].can_start))
    }

    /// Of `candidates`, the newest of those nearest to `user`, unless the program has one of them already.
    fn nearest(&self, files: &[usize], user: usize, candidates: impl Iterator<Item = usize>) -> Option<usize> {
        let folder = |index: usize| self.parts[index].source.folder().split('/');
        let closeness = |&other: &usize| {
            let shared = folder(user).zip(folder(other)).take_while(|(a, b)| a == b).count();
            (shared, Reverse(folder(other).count()), files.contains(&other), self.age(other))
        };
        let best =
            candidates.filter(|&other| other != user && self.speaks_alike(files[0], other)).max_by_key(closeness)?;
        self.is_new(files, best).then_some(best)
    }

    fn speaks_alike(&self, first: usize, other: usize) -> bool {
        let name = self.parts[other].source.name.as_ref();
        match self.parts[first].source.language {
            Some(language) => language.takes(name),
            None => self.parts[other].source.language.is_none() && self.parts[other].linkage == Linkage::Includes,
        }
    }

    fn is_new(&self, files: &[usize], other: usize) -> bool {
        let source = self.parts[other].source;
        let is_version = |&file: &usize| {
            let known = self.parts[file].source;
            known.folder() == source.folder() && known.identity() == source.identity()
        };
        files.len() < MOST_FILES_IN_A_PROGRAM && !files.iter().any(is_version)
    }

    fn may_join(&self, files: &[usize], other: usize) -> bool {
        self.speaks_alike(files[0], other) && self.is_new(files, other) && !self.is_for_another_problem(files[0], other)
    }

    fn is_for_another_problem(&self, first: usize, other: usize) -> bool {
        let (own, theirs) = (&self.parts[first].problems, &self.parts[other].problems);
        !own.is_empty() && !theirs.is_empty() && own != theirs
    }

    fn is_importable(&self, first: usize, other: usize) -> bool {
        let (first, other) = (self.parts[first].source, self.parts[other].source);
        first.name.ends_with("js") || is_within(other.folder(), first.folder())
    }

    /// Whether a build of the project of `first` would take in `other`.
    fn is_linkable(&self, first: usize, other: usize) -> bool {
        let (home, part) = (self.parts[first].source.folder(), &self.parts[other]);
        let folder = part.source.folder();
        let project = home.rfind("/src").filter(|at| is_within(home, &home[..at + 4])).map_or(home, |at| &home[..at]);
        let is_another_program = folder != home && self.starts[folder] > usize::from(part.can_start);
        let has_second_main = part.can_start && part.linkage == Linkage::Includes;
        (is_within(folder, project) || is_within(home, folder))
            && !is_another_program
            && !has_second_main
            && !(part.can_start && self.is_for_another_problem(first, other))
    }
}

fn is_within(folder: &str, outer: &str) -> bool {
    outer.is_empty() || folder.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
