//! Follows what a program's files need to the files that supply it.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::index::Index;
use super::member::Linkage;
use super::scope::Scope;
use crate::files::paths;
use crate::language::source_file::SourceFile;
use crate::language::syntax::{self, ImportKind};

/// How surely a program needs a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// Nothing shows that it is not needed.
    Possible,
    /// The program names it, in code that may not run.
    Named,
    Certain,
}

/// One search for the files of one program.
pub(super) struct Search<'a> {
    index: &'a Index<'a>,
    pub scope: Scope<'a>,
    /// The files that were found, in order.
    pub found: Vec<(usize, Need)>,
    /// The names and signatures that the found and the provided files define.
    defined: HashSet<&'a str>,
    has_taken_all: bool,
}

impl<'a> Search<'a> {
    /// For the program that the file at `anchor` belongs to.
    pub fn new(index: &'a Index<'a>, anchor: usize, provided: &'a [SourceFile]) -> Self {
        let scope = Scope::new(index, anchor, provided);
        let mut search = Self {
            index,
            scope,
            found: Vec::new(),
            defined: HashSet::new(),
            has_taken_all: false,
        };
        provided
            .iter()
            .for_each(|file| search.note_definitions(file));
        search
    }

    /// Of several files that would serve, the search takes one of `files`.
    pub fn preferring(mut self, files: &[usize]) -> Self {
        self.scope.preferred.extend(files);
        self
    }

    /// Finds all that `start` and the provided files need, and all that those need in turn.
    pub fn run(mut self, start: &[usize]) -> Self {
        start
            .iter()
            .for_each(|&position| self.take(position, Need::Certain));
        let provided = self.scope.provided;
        provided
            .iter()
            .for_each(|file| self.follow_imports(file, Need::Certain));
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
        search.follow_imports(&search.scope.anchor.file, Need::Certain);
        search.follow_names(&search.scope.anchor.file, Need::Certain);
        let named = search
            .found
            .into_iter()
            .skip(1)
            .filter(|&(_, need)| need > Need::Possible);
        named.map(|(position, _)| position).collect()
    }

    fn found_at(&self, place: usize) -> Option<(&'a SourceFile, Need)> {
        self.found
            .get(place)
            .map(|&(position, need)| (&self.index.members[position].file, need))
    }

    fn take(&mut self, position: usize, need: Need) {
        if self.scope.taken.insert(position) {
            self.found.push((position, need));
            self.note_definitions(&self.index.members[position].file);
        }
    }

    fn note_definitions(&mut self, file: &'a SourceFile) {
        let outline = file.outline();
        let is_header = self
            .scope
            .anchor
            .language
            .is_none_or(|language| language.is_header(file.path()));
        let all = outline
            .definitions
            .iter()
            .map(|definition| &definition.symbol);
        for symbol in all.filter(|_| is_header).chain(outline.exports()) {
            self.defined.extend([&*symbol.name, &*symbol.signature]);
        }
    }

    fn follow_imports(&mut self, user: &'a SourceFile, need: Need) {
        let outline = user.outline();
        self.scope.searches_anywhere |= outline.changes_search_path;
        for import in &outline.imports {
            let sureness = if import.kind == ImportKind::Sometimes {
                Need::Named
            } else {
                Need::Certain
            };
            if let Some(position) = self.scope.resolve(user, import) {
                self.take(position, need.min(sureness));
            }
        }
    }

    fn follow_names(&mut self, user: &'a SourceFile, need: Need) {
        match Linkage::of(user, self.scope.anchor.language) {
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

    /// C and C++: takes the files that define what `user` declares or calls.
    fn link(&mut self, user: &'a SourceFile, need: Need) {
        let outline = user.outline();
        let own = outline
            .definitions
            .iter()
            .flat_map(|it| [&*it.symbol.name, &*it.symbol.signature]);
        let own: HashSet<&str> = own.collect();
        for symbol in &outline.declarations {
            let is_defined = |key: &str| own.contains(key) || self.defined.contains(key);
            if is_defined(&symbol.signature) {
                continue;
            }
            // A typedef can spell one signature in two ways, so the name alone is tried next.
            let by_name = || {
                self.scope
                    .definer(user, &symbol.name)
                    .filter(|_| !is_defined(&symbol.name))
            };
            let outside = || {
                let definers = self
                    .index
                    .by_symbol
                    .get(&symbol.name)
                    .filter(|&it| !self.index.can_start[it]);
                self.scope
                    .best(user, definers)
                    .filter(|_| !is_defined(&symbol.name))
            };
            match self
                .scope
                .definer(user, &symbol.signature)
                .or_else(by_name)
                .or_else(outside)
            {
                Some(position) => self.take(position, need),
                None if is_defined(&symbol.name) => {}
                None => self.take_unclear(|file| {
                    file.outline()
                        .mentions
                        .contains(symbol.name.trim_end_matches("()"))
                }),
            }
        }
        let called = if outline.is_complete {
            &outline.calls
        } else {
            &outline.mentions
        };
        for name in called {
            let function = format!("{name}()");
            if own.contains(&*function) || self.defined.contains(&*function) {
                continue;
            }
            match self.scope.definer(user, &function) {
                Some(position) => self.take(position, need),
                None => self.take_unclear(|file| file.outline().may_define(name)),
            }
        }
        // Nothing names a file that registers itself with the program.
        self.take_unclear(|file| {
            let mut wanted = file.outline().declarations.iter();
            file.outline().acts_by_itself && wanted.any(|symbol| own.contains(&*symbol.name))
        });
        if self
            .scope
            .anchor
            .language
            .is_some_and(|language| language.is_header(user.path()))
        {
            self.take_implementation(user, need);
        }
    }

    /// Takes the `ring.cpp` that goes with a `ring.h`, and what includes that header to act by
    /// itself.
    fn take_implementation(&mut self, header: &SourceFile, need: Need) {
        let stem = header.stem().to_lowercase();
        let names = ["c", "cc", "cpp", "cxx"].map(|extension| format!("{stem}.{extension}"));
        let named = names.iter().flat_map(|name| self.index.by_name.get(name));
        let is_new = |&position: &usize| {
            let mut exports = self.index.members[position].file.outline().exports();
            !self.index.can_start[position]
                && !exports.any(|it| self.defined.contains(&*it.signature))
        };
        if let Some(position) = self.scope.best(header, named.filter(is_new)) {
            self.take(position, need);
        }
        self.take_unclear(|file| {
            let mut includes = file.outline().imports.iter();
            file.outline().acts_by_itself
                && includes.any(|it| paths::base_name(&it.path) == header.base_name())
        });
    }

    /// Java: takes the files that define the types which `user` mentions.
    fn find_types(&mut self, user: &'a SourceFile, need: Need) {
        let outline = user.outline();
        let own = outline
            .definitions
            .iter()
            .map(|definition| &*definition.symbol.name);
        let of_library = outline
            .imported_names
            .iter()
            .filter(|name| name.starts_with("java."));
        let of_problem = self
            .scope
            .provided
            .iter()
            .flat_map(|file| file.outline().exports())
            .map(|it| &*it.name);
        let known: HashSet<&str> = own
            .chain(of_problem)
            .chain(of_library.map(|it| paths::extension(it)))
            .collect();
        for name in outline
            .mentions
            .iter()
            .filter(|name| !known.contains(name.as_str()))
        {
            for position in self.scope.type_definers(user, name) {
                self.take(position, need);
            }
        }
    }

    /// Takes the files whose names stand in a string of `user`'s, or anywhere in it if it was not
    /// parsed.
    fn guess_by_words(&mut self, user: &'a SourceFile, need: Need) {
        let outline = user.outline();
        let tokens = outline
            .strings
            .iter()
            .flat_map(|string| string.split_whitespace());
        let mut names: Vec<&str> = tokens.map(paths::base_name).collect();
        if outline.loads_by_name {
            names.extend(
                outline
                    .strings
                    .iter()
                    .flat_map(|string| syntax::words(string)),
            );
        } else {
            names.retain(|name| name.contains('.'));
        }
        if !outline.is_complete {
            names.extend(outline.mentions.iter().map(String::as_str));
        }
        for name in names.into_iter().map(str::to_lowercase) {
            let is_in_reach = |&position: &usize| {
                self.scope.is_linkable(position) || !self.index.can_start[position]
            };
            if let Some(position) = self
                .scope
                .best(user, self.index.by_name.get(&name).filter(is_in_reach))
            {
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
        let mut lineages: HashSet<_> = self
            .scope
            .taken
            .iter()
            .map(|&position| members[position].lineage())
            .collect();
        let mut newest_first = Vec::from_iter(0..members.len());
        newest_first.sort_by_key(|&position| Reverse(members[position].age));
        for position in newest_first {
            let member = &members[position];
            let is_program = self.index.can_start[position] && member.linkage() != Linkage::Imports;
            if !is_program
                && self.scope.is_usable(position)
                && self.scope.is_linkable(position)
                && lineages.insert(member.lineage())
            {
                self.take(position, Need::Possible);
            }
        }
    }

    /// Takes the `wanted` ones of the files that the parse leaves in doubt, unless they would
    /// clash.
    fn take_unclear(&mut self, wanted: impl Fn(&SourceFile) -> bool) {
        for &position in &self.index.unclear {
            let file = &self.index.members[position].file;
            let clashes = || {
                file.outline()
                    .exports()
                    .any(|symbol| self.defined.contains(&*symbol.signature))
            };
            if self.scope.is_usable(position)
                && self.scope.is_linkable(position)
                && wanted(file)
                && !clashes()
            {
                self.take(position, Need::Possible);
            }
        }
    }
}
