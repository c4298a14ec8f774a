//! Which file a name means, as seen from one program.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::index::{Index, project_folder};
use super::member::{Linkage, Member};
use crate::files::paths;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::syntax::{Grammar, Import};

/// The files that one program can reach, and which of them it has taken.
pub(super) struct Scope<'a> {
    pub index: &'a Index<'a>,
    /// A file of the program, which tells its language and its problem.
    pub anchor: &'a Member<'a>,
    /// The folder that the program starts in, where provided files are laid.
    pub home: &'a str,
    pub provided: &'a [SourceFile],
    /// Of several files that would serve, these are chosen.
    pub preferred: HashSet<usize>,
    pub taken: HashSet<usize>,
    /// The program changes where imports are searched for.
    pub searches_anywhere: bool,
}

impl<'a> Scope<'a> {
    pub fn new(index: &'a Index<'a>, anchor: usize, provided: &'a [SourceFile]) -> Self {
        let anchor = &index.members[anchor];
        let (preferred, taken) = Default::default();
        Self {
            index,
            anchor,
            home: anchor.file.folder(),
            provided,
            preferred,
            taken,
            searches_anywhere: false,
        }
    }

    /// The file that an import means: at its very path, or else under its name.
    pub fn resolve(&mut self, user: &SourceFile, import: &Import) -> Option<usize> {
        let written = import.path.to_lowercase().replace('\\', "/");
        let is_python = user.grammar() == Some(Grammar::Python);
        let is_from_home = is_python && !written.starts_with('.');
        let base = if is_from_home {
            self.home
        } else {
            self.folder_of(user)
        };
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
        if is_driver && self.taken.is_empty() {
            self.home = import_root(&self.index.members[position].file, &written)?;
        }
        Some(position)
    }

    /// Java: the files that define the types which `user` means by `name`, one for each package.
    pub fn type_definers(&self, user: &SourceFile, name: &str) -> Vec<usize> {
        let outline = user.outline();
        let package_of = |position: usize| &self.index.members[position].file.outline().package;
        let is_imported = |&position: &usize| {
            let package = package_of(position);
            let is_qualified = || outline.bare_code.contains(&format!("{package}.{name}"));
            !package.is_empty() && (outline.imported_names.contains(package) || is_qualified())
        };
        let definers = || self.index.by_symbol.get(name);
        let linkable = || definers().filter(|&position| self.is_linkable(position));
        // Outside the project, a class such as `Stack` is rather another problem's than the one
        // that is meant.
        let may_be_outside =
            |&position: &usize| !self.index.can_start[position] && !is_library_class(name);
        let packages: BTreeSet<&String> = definers().filter(is_imported).map(package_of).collect();
        let in_package =
            |package: &String| self.best(user, definers().filter(|&it| package_of(it) == package));
        let mut found: Vec<usize> = packages.into_iter().filter_map(in_package).collect();
        found.extend(self.best(
            user,
            linkable().filter(|&position| *package_of(position) == outline.package),
        ));
        if found.is_empty() {
            found.extend(
                self.best(user, linkable())
                    .or_else(|| self.best(user, definers().filter(may_be_outside))),
            );
        }
        found
    }

    /// C and C++: the file that defines a symbol with this name or signature.
    pub fn definer(&self, user: &SourceFile, symbol: &str) -> Option<usize> {
        self.best(
            user,
            self.index
                .by_symbol
                .get(symbol)
                .filter(|&position| self.is_linkable(position)),
        )
    }

    /// Of `candidates`, the newest of those that lie nearest to `user`.
    pub fn best(
        &self,
        user: &SourceFile,
        candidates: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        let merit = |&position: &usize| {
            let member = &self.index.members[position];
            let folder = member.file.folder();
            let shared = paths::common_folder(self.folder_of(user), folder).len();
            let nearness = (
                shared,
                Reverse(folder.matches('/').count()),
                folder.len() == shared,
            );
            let is_wanted = (
                self.taken.contains(&position),
                self.preferred.contains(&position),
            );
            (
                is_wanted.1,
                nearness,
                is_wanted.0,
                !self.index.can_start[position],
                member.age,
            )
        };
        candidates
            .filter(|&position| self.is_usable(position))
            .max_by_key(merit)
    }

    fn folder_of<'u>(&self, user: &'u SourceFile) -> &'u str
    where
        'a: 'u,
    {
        if user.origin == Origin::Provided {
            self.home
        } else {
            user.folder()
        }
    }

    /// Whether a file is in the program's language, and the problem has none of its name.
    pub fn is_usable(&self, position: usize) -> bool {
        let member = &self.index.members[position];
        let name = member.file.base_name();
        let is_taken = match self.anchor.language {
            Some(language) => language.takes(member.file.path()),
            None if self.anchor.is_header() => member.is_header(),
            None => member.language.is_none() && !member.is_header(),
        };
        is_taken
            && !self
                .provided
                .iter()
                .any(|own| own.base_name().eq_ignore_ascii_case(name))
    }

    /// Whether the problem's own `main` runs in place of the student's.
    fn has_provided_main(&self) -> bool {
        let mut defined = self
            .provided
            .iter()
            .flat_map(|file| file.outline().exports());
        defined.any(|symbol| symbol.name == "main()")
    }

    /// Whether a build of the program's project would take in a file.
    pub fn is_linkable(&self, position: usize) -> bool {
        let member = &self.index.members[position];
        let folder = member.file.folder();
        let is_in_project = paths::is_within(folder, project_folder(self.home))
            || paths::is_within(self.home, folder);
        if member.linkage() == Linkage::Imports || self.taken.contains(&position) {
            return is_in_project;
        }
        let is_in_another_program =
            folder != self.home && self.index.lies_beside_a_program(position);
        let is_another_program = self.index.can_start[position]
            && match member.linkage() {
                Linkage::Includes => {
                    !member.file.outline().has_optional_main && !self.has_provided_main()
                }
                _ => member.is_for_another_problem_than(self.anchor),
            };
        is_in_project && !is_in_another_program && !is_another_program
    }
}

/// The folder from which the Python module `written`, in lower case, means `file`.
fn import_root<'a>(file: &'a SourceFile, written: &str) -> Option<&'a str> {
    let mut root = if file.stem() == "__init__" {
        file.folder()
    } else {
        paths::without_extension(&file.name)
    };
    for part in written.rsplit('/') {
        if paths::base_name(root).to_lowercase() != part {
            return None;
        }
        root = paths::folder(root);
    }
    Some(root)
}

/// Whether a class of Java's own library has this name, and students write their own too.
fn is_library_class(name: &str) -> bool {
    const NAMES: &str = "ArrayDeque ArrayList Arrays Date Deque File HashMap HashSet Iterator LinkedList List Map Math \
        Point PriorityQueue Queue Random Scanner Set Stack String TreeMap TreeSet Vector";
    NAMES.split(' ').any(|known| known == name)
}
