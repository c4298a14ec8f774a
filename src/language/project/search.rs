//! Follows what a program's files need to the files that supply it.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::index::{Index, project_folder};
use super::member::{Linkage, Member};
use crate::files::paths;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::syntax::{self, Grammar, Import, ImportKind};

/// How surely a program needs a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// Nothing shows that it is not needed.
    Possible,
    /// The program names it, in code that may not run.
    Named,
    Certain,
}

/// One search, for the program that `anchor` belongs to.
pub(super) struct Search<'a> {
    index: &'a Index<'a>,
    anchor: &'a Member<'a>,
    /// The folder that the program starts in, where provided files are laid.
    pub home: &'a str,
    provided: &'a [SourceFile],
    /// Of several files that would serve, these are taken.
    preferred: HashSet<usize>,
    /// The files that were found, in order.
    pub found: Vec<(usize, Need)>,
    taken: HashSet<usize>,
    /// The names and signatures that the found and the provided files define.
    defined: HashSet<&'a str>,
    searches_anywhere: bool,
    has_taken_all: bool,
}

impl<'a> Search<'a> {
    pub fn new(index: &'a Index<'a>, anchor: usize, provided: &'a [SourceFile]) -> Self {
        let anchor = &index.members[anchor];
        let mut search = Self {
            index,
            anchor,
            home: anchor.file.folder(),
            provided,
            preferred: HashSet::new(),
            found: Vec::new(),
            taken: HashSet::new(),
            defined: HashSet::new(),
            searches_anywhere: false,
            has_taken_all: false,
        };
        provided.iter().for_each(|file| search.note_definitions(file));
        search
    }

    pub fn preferring(self, files: &[usize]) -> Self {
        Self { preferred: files.iter().copied().collect(), ..self }
    }

    /// Finds all that `start` and the provided files need, and all that those need in turn.
    pub fn run(mut self, start: &[usize]) -> Self {
        start.iter().for_each(|&position| self.take(position, Need::Certain));
        let provided = self.provided;
        provided.iter().for_each(|file| self.follow_imports(file, Need::Certain));
        let mut unlinked = provided.iter().map(|file| (file, Need::Certain));
        let (mut imported, mut linked) = (0, 0);
        // All imports come first, because an included file may define what a later one would.
        loop {
            if let Some(user) = self.found_at(imported) {
                imported += 1;
                self.follow_imports(user.0, user.1);
            } else if let Some(user) = unlinked.next() {
                self.follow_names(user.0, user.1);
            } else if let Some(user) = self.found_at(linked) {
                linked += 1;
                self.follow_names(user.0, user.1);
            } else {
                return self;
            }
        }
    }

    /// The files that the one at `position` names itself.
    pub fn direct_uses(index: &'a Index<'a>, position: usize) -> Vec<usize> {
        let mut search = Self::new(index, position, &[]);
        // What is only possible does not count here, and would take long to list.
        search.has_taken_all = true;
        search.take(position, Need::Certain);
        search.follow_imports(&search.anchor.file, Need::Certain);
        search.follow_names(&search.anchor.file, Need::Certain);
        let named = search.found.into_iter().skip(1).filter(|&(_, need)| need > Need::Possible);
        named.map(|(position, _)| position).collect()
    }

    fn found_at(&self, place: usize) -> Option<(&'a SourceFile, Need)> {
        self.found.get(place).map(|&(position, need)| (&self.index.members[position].file, need))
    }

    fn take(&mut self, position: usize, need: Need) {
        if self.taken.insert(position) {
            self.found.push((position, need));
            self.note_definitions(&self.index.members[position].file);
        }
    }

    fn note_definitions(&mut self, file: &'a SourceFile) {
        let outline = file.outline();
        let is_header = self.anchor.language.is_none_or(|language| language.is_header(file.path()));
        let all = outline.definitions.iter().map(|definition| &definition.symbol);
        for symbol in all.filter(|_| is_header).chain(outline.exports()) {
            self.defined.extend([&*symbol.name, &*symbol.signature]);
        }
    }

    fn follow_imports(&mut self, user: &'a SourceFile, need: Need) {
        let outline = user.outline();
        self.searches_anywhere |= outline.changes_search_path;
        for import in &outline.imports {
            let sureness = if import.kind == ImportKind::Sometimes { Need::Named } else { Need::Certain };
            if let Some(position) = self.resolve(user, import) {
                self.take(position, need.min(sureness));
            }
        }
    }

    fn follow_names(&mut self, user: &'a SourceFile, need: Need) {
        match Linkage::of(user, self.anchor.language) {
            Linkage::Includes => self.link(user, need),
            Linkage::Names if user.grammar().is_some() => self.find_types(user, need),
            Linkage::Names => {
                self.guess_by_words(user, need);
                self.take_all();
            }
            Linkage::Imports => self.guess_by_words(user, Need::Possible),
        }
        if user.outline().loads_by_name {
            self.guess_by_words(user, Need::Possible);
            self.take_all();
        }
    }

    /// The file that an import means: at its very path, or else under its name.
    fn resolve(&mut self, user: &SourceFile, import: &Import) -> Option<usize> {
        let written = import.path.to_lowercase().replace('\\', "/");
        let is_python = user.grammar() == Some(Grammar::Python);
        let is_from_home = is_python && !written.starts_with('.');
        let base = if is_from_home { self.home } else { self.folder_of(user) };
        let path = paths::resolve(&base.to_lowercase(), &written);
        let exact = path.and_then(|path| self.best(user, self.index.by_path.get(&path)));
        let by_name = self.index.by_name.get(paths::base_name(&written));
        if exact.is_some() || !is_python {
            return exact.or_else(|| self.best(user, by_name));
        }
        // Python looks in the folder of the file that it starts, unless the program says otherwise.
        let is_driver = user.origin == Origin::Provided;
        let is_in_reach = |&position: &usize| {
            let root = import_root(&self.index.members[position].file, &written);
            root.is_some_and(|root| match is_driver {
                true => paths::is_within(root, self.home) || paths::is_within(self.home, root),
                false => self.searches_anywhere || root == user.folder(),
            })
        };
        let position = self.best(user, by_name.filter(is_in_reach))?;
        if is_driver && self.found.is_empty() {
            self.home = import_root(&self.index.members[position].file, &written)?;
        }
        Some(position)
    }

    /// C and C++: takes the files that define what `user` declares or calls.
    fn link(&mut self, user: &'a SourceFile, need: Need) {
        let outline = user.outline();
        let own = outline.definitions.iter().flat_map(|it| [&*it.symbol.name, &*it.symbol.signature]);
        let own: HashSet<&str> = own.collect();
        for symbol in &outline.declarations {
            let is_defined = |key: &str| own.contains(key) || self.defined.contains(key);
            if is_defined(&symbol.signature) {
                continue;
            }
            // A typedef can spell one signature in two ways, so the name alone is tried next.
            let by_name = || self.definer(user, &symbol.name).filter(|_| !is_defined(&symbol.name));
            match self.definer(user, &symbol.signature).or_else(by_name) {
                Some(position) => self.take(position, need),
                None if is_defined(&symbol.name) => {}
                None => self.take_unclear(|file| file.outline().mentions.contains(symbol.name.trim_end_matches("()"))),
            }
        }
        let called = if outline.is_complete { &outline.calls } else { &outline.mentions };
        for name in called.iter().map(|name| format!("{name}()")) {
            if !own.contains(&*name)
                && !self.defined.contains(&*name)
                && let Some(position) = self.definer(user, &name)
            {
                self.take(position, need);
            }
        }
        if self.anchor.language.is_some_and(|language| language.is_header(user.path())) {
            self.take_implementation(user, need);
        }
    }

    /// Takes the `ring.cpp` that goes with a `ring.h`, and what includes that header to act by itself.
    fn take_implementation(&mut self, header: &SourceFile, need: Need) {
        let stem = header.stem().to_lowercase();
        let names = ["c", "cc", "cpp", "cxx"].map(|extension| format!("{stem}.{extension}"));
        let named = names.iter().flat_map(|name| self.index.by_name.get(name));
        let is_new = |&position: &usize| {
            let mut exports = self.index.members[position].file.outline().exports();
            !self.index.can_start[position] && !exports.any(|it| self.defined.contains(&*it.signature))
        };
        if let Some(position) = self.best(header, named.filter(is_new)) {
            self.take(position, need);
        }
        self.take_unclear(|file| {
            let mut includes = file.outline().imports.iter();
            file.outline().acts_by_itself && includes.any(|it| paths::base_name(&it.path) == header.base_name())
        });
    }

    /// Java: takes the files that define the types which `user` mentions.
    fn find_types(&mut self, user: &'a SourceFile, need: Need) {
        let outline = user.outline();
        let own = outline.definitions.iter().map(|definition| &*definition.symbol.name);
        let of_library = outline.imported_names.iter().filter(|name| name.starts_with("java."));
        let of_problem = self.provided.iter().flat_map(|file| file.outline().exports()).map(|it| &*it.name);
        let known: HashSet<&str> = own.chain(of_problem).chain(of_library.map(|it| paths::extension(it))).collect();
        for name in outline.mentions.iter().filter(|name| !known.contains(name.as_str())) {
            let mut definers: Vec<usize> = self.index.by_symbol.get(name).filter(|&it| self.is_linkable(it)).collect();
            let is_visible = |&position: &usize| {
                let package = &self.index.members[position].file.outline().package;
                let qualified = format!("{package}.{name}");
                *package == outline.package
                    || outline.imported_names.contains(package)
                    || outline.bare_code.contains(&qualified)
            };
            if definers.iter().any(is_visible) {
                definers.retain(is_visible);
            }
            if let Some(position) = self.best(user, definers.into_iter()) {
                self.take(position, need);
            }
        }
    }

    /// Takes the files whose names stand in a string of `user`'s, or anywhere in it if it was not parsed.
    fn guess_by_words(&mut self, user: &'a SourceFile, need: Need) {
        let outline = user.outline();
        let mut names: Vec<&str> = outline.strings.iter().map(|string| paths::base_name(string)).collect();
        if outline.loads_by_name {
            names.extend(outline.strings.iter().flat_map(|string| syntax::words(string)));
        } else {
            names.retain(|name| name.contains('.'));
        }
        if !outline.is_complete {
            names.extend(outline.mentions.iter().map(String::as_str));
        }
        for name in names.into_iter().map(str::to_lowercase) {
            if let Some(position) = self.best(user, self.index.by_name.get(&name).filter(|&it| self.is_linkable(it))) {
                self.take(position, need);
            }
        }
    }

    /// Takes every file of the project but other programs, for a program whose needs are unknown.
    fn take_all(&mut self) {
        if std::mem::replace(&mut self.has_taken_all, true) {
            return;
        }
        let members = &self.index.members;
        let mut lineages: HashSet<_> = self.taken.iter().map(|&position| members[position].lineage()).collect();
        let mut newest_first = Vec::from_iter(0..members.len());
        newest_first.sort_by_key(|&position| Reverse(members[position].age));
        for position in newest_first {
            let member = &members[position];
            let is_program = self.index.can_start[position] && member.linkage() != Linkage::Imports;
            if !is_program
                && self.is_usable(position)
                && self.is_linkable(position)
                && lineages.insert(member.lineage())
            {
                self.take(position, Need::Possible);
            }
        }
    }

    /// Takes the `wanted` ones of the files that the parse leaves in doubt, unless they would clash.
    fn take_unclear(&mut self, wanted: impl Fn(&SourceFile) -> bool) {
        for &position in &self.index.unclear {
            let file = &self.index.members[position].file;
            let clashes = || file.outline().exports().any(|symbol| self.defined.contains(&*symbol.signature));
            if self.is_usable(position) && self.is_linkable(position) && wanted(file) && !clashes() {
                self.take(position, Need::Possible);
            }
        }
    }

    fn definer(&self, user: &SourceFile, symbol: &str) -> Option<usize> {
        self.best(user, self.index.by_symbol.get(symbol).filter(|&position| self.is_linkable(position)))
    }

    /// Of `candidates`, the newest of those that lie nearest to `user`.
    fn best(&self, user: &SourceFile, candidates: impl Iterator<Item = usize>) -> Option<usize> {
        let merit = |&position: &usize| {
            let member = &self.index.members[position];
            let folder = member.file.folder();
            let shared = paths::common_folder(self.folder_of(user), folder).len();
            let nearness = (shared, Reverse(folder.matches('/').count()), folder.len() == shared);
            let is_wanted = (self.taken.contains(&position), self.preferred.contains(&position));
            (is_wanted.1, nearness, is_wanted.0, !self.index.can_start[position], member.age)
        };
        candidates.filter(|&position| self.is_usable(position)).max_by_key(merit)
    }

    fn folder_of<'u>(&self, user: &'u SourceFile) -> &'u str
    where
        'a: 'u,
    {
        if user.origin == Origin::Provided { self.home } else { user.folder() }
    }

    /// Whether a file is in the program's language, and the problem has none of its name.
    fn is_usable(&self, position: usize) -> bool {
        let member = &self.index.members[position];
        let name = member.file.base_name();
        let is_taken = match self.anchor.language {
            Some(language) => language.takes(member.file.path()),
            None if self.anchor.is_header() => member.is_header(),
            None => member.language.is_none() && !member.is_header(),
        };
        is_taken && !self.provided.iter().any(|own| own.base_name().eq_ignore_ascii_case(name))
    }

    /// Whether a build of the program's project would take in a file.
    fn is_linkable(&self, position: usize) -> bool {
        let member = &self.index.members[position];
        let folder = member.file.folder();
        let is_in_project = paths::is_within(folder, project_folder(self.home)) || paths::is_within(self.home, folder);
        if member.linkage() == Linkage::Imports || self.taken.contains(&position) {
            return is_in_project;
        }
        let is_in_another_program = folder != self.home && self.index.lies_beside_a_program(position);
        let is_another_program = self.index.can_start[position]
            && match member.linkage() {
                Linkage::Includes => !member.file.outline().has_optional_main,
                _ => member.is_for_another_problem_than(self.anchor),
            };
        is_in_project && !is_in_another_program && !is_another_program
    }
}

/// The folder from which the Python module `written`, in lower case, means `file`.
fn import_root<'a>(file: &'a SourceFile, written: &str) -> Option<&'a str> {
    let mut root = if file.stem() == "__init__" { file.folder() } else { paths::without_extension(&file.name) };
    for part in written.rsplit('/') {
        if paths::base_name(root).to_lowercase() != part {
            return None;
        }
        root = paths::folder(root);
    }
    Some(root)
}
