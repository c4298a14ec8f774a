//! Chooses the files of a program from those that were handed in together.
//!
//! A program is a file that can start, with the files that it needs and no others. So a second
//! attempt, another problem's classes or a broken scrap beside it cannot make it fail to compile.
//! Both `run` and `grade` ask [`Project::choose`], so they build the same files.

mod case_names;
pub(super) mod data;
pub(super) mod driver;
mod index;
mod member;
mod scope;
mod search;
mod starts;

use std::cmp::Reverse;
use std::collections::HashSet;

pub use case_names::CaseNames;
pub use data::{DataFile, is_data};
use index::Index;
use member::Linkage;
pub use member::{Age, Member};
use search::{Need, Search};

use super::source_file::SourceFile;
use super::syntax::Grammar;
use crate::files::paths;

/// The files that were handed in together, which may be several programs and scraps.
pub struct Project<'a> {
    index: Index<'a>,
    data: Vec<DataFile>,
}

/// The files of one program, as positions in its project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// The sources that it names, in the order in which they were found.
    pub named: Vec<usize>,
    /// The sources that it may need, because something in it could not be parsed or is dynamic.
    pub possible: Vec<usize>,
    /// The sources that it loads whenever it runs, so that a mistake in one always stops it.
    pub certain: Vec<usize>,
    /// Positions among the data files.
    pub data: Vec<usize>,
    /// The folder in which the problem's provided files belong.
    pub root: String,
    /// The problem's own program starts, and uses these files.
    pub is_driven: bool,
}

impl Selection {
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.named.iter().chain(&self.possible).copied()
    }
}

impl<'a> Project<'a> {
    pub fn new(members: Vec<Member<'a>>, data: Vec<DataFile>) -> Self {
        Self {
            index: Index::new(members),
            data,
        }
    }

    pub fn members(&self) -> &[Member<'a>] {
        &self.index.members
    }

    pub fn can_start(&self, position: usize) -> bool {
        self.index.can_start[position]
    }

    /// The files that programs start from.
    pub fn starts(&self) -> Vec<usize> {
        if self.members().len() == 1 {
            vec![0]
        } else {
            starts::find(&self.index)
        }
    }

    /// The starts that are likeliest to be meant, if the project is to be one program.
    pub fn likeliest_starts(&self) -> Vec<usize> {
        let members = self.members();
        let mut starts = self.starts();
        let declares_entry = |member: &Member| {
            member
                .language
                .is_some_and(|it| it.declares_entry(member.file.outline()))
        };
        let preferences: [&dyn Fn(&Member) -> bool; 4] = [
            &|it| it.is_called_main(),
            &declares_entry,
            &|it| !it.is_auxiliary(),
            &|it| it.file.stem() == "index",
        ];
        for is_preferred in preferences {
            if starts.len() > 1 && starts.iter().any(|&start| is_preferred(&members[start])) {
                starts.retain(|&start| is_preferred(&members[start]));
            }
        }
        let is_replaced = |&start: &usize| {
            let (own, mut others) = (&members[start], starts.iter().map(|&other| &members[other]));
            others.any(|other| {
                other.age.version > own.age.version && other.lineage() == own.lineage()
            })
        };
        starts
            .iter()
            .copied()
            .filter(|start| !is_replaced(start))
            .collect()
    }

    /// The files of the program that `start` belongs to, where the problem gives `provided`
    /// sources.
    ///
    /// If one of those starts the program, the files are the ones that it needs. Otherwise they are
    /// `start` and all that it needs.
    pub fn choose(&self, start: &[usize], provided: &[SourceFile]) -> Selection {
        let members = self.members();
        let mut selection = match start {
            _ if members.len() == 1 => Selection {
                named: vec![0],
                certain: vec![0],
                root: members[0].file.folder().to_owned(),
                ..Selection::default()
            },
            [] => return Selection::default(),
            _ => self.for_driver(start, provided).unwrap_or_else(|| {
                self.selection(Search::new(&self.index, start[0], provided).run(start))
            }),
        };
        let program: Vec<&SourceFile> = selection
            .sources()
            .map(|it| &members[it].file)
            .chain(provided)
            .collect();
        selection.data = data::choose(&program, program[0].folder(), &self.data);
        selection
    }

    fn for_driver(&self, start: &[usize], provided: &[SourceFile]) -> Option<Selection> {
        let anchor = &self.members()[start[0]];
        let can_start = |file: &SourceFile| match anchor.language {
            Some(language) if anchor.linkage() != Linkage::Imports => {
                language.is_source(file.path()) && language.declares_entry(file.outline())
            }
            _ => true,
        };
        if !provided.iter().any(can_start) {
            return None;
        }
        if let Some(java) = anchor
            .language
            .filter(|it| it.grammar() == Some(Grammar::Java))
            && start.iter().any(|&position| self.can_start(position))
        {
            let submitted = Vec::from_iter(self.members().iter().map(|member| &member.file));
            driver::java_driver(java, &Vec::from_iter(provided), &submitted)?;
        }
        let own = Search::new(&self.index, start[0], provided)
            .run(start)
            .found;
        let own: Vec<usize> = own.into_iter().map(|(position, _)| position).collect();
        let search = Search::new(&self.index, start[0], provided)
            .preferring(&own)
            .run(&[]);
        let selection = Selection {
            is_driven: true,
            ..self.selection(search)
        };
        // A driver that may load anything has not said which files it wants.
        let is_dynamic = provided.iter().any(|file| file.outline().loads_by_name);
        let is_found =
            !selection.named.is_empty() || (!selection.possible.is_empty() && !is_dynamic);
        is_found.then_some(selection)
    }

    fn selection(&self, search: Search) -> Selection {
        let with = |is_wanted: fn(Need) -> bool| {
            search
                .found
                .iter()
                .filter(|(_, need)| is_wanted(*need))
                .map(|(position, _)| *position)
                .collect()
        };
        let folders = search
            .found
            .iter()
            .map(|&(position, _)| self.members()[position].file.folder());
        let holds_all = folders.reduce(paths::common_folder).unwrap_or_default();
        // An import names a file by its path from the home folder, which must therefore stay.
        let keeps_home = search
            .found
            .first()
            .is_some_and(|&(first, _)| self.members()[first].linkage() == Linkage::Imports);
        Selection {
            named: with(|need| need > Need::Possible),
            possible: with(|need| need == Need::Possible),
            certain: with(|need| need == Need::Certain),
            root: if keeps_home {
                paths::common_folder(holds_all, search.scope.home)
            } else {
                holds_all
            }
            .to_owned(),
            ..Selection::default()
        }
    }

    /// Sorts the `loose` files, which no program uses, into sets that a problem's driver might
    /// call.
    pub fn libraries(&self, mut loose: Vec<usize>) -> Vec<Vec<usize>> {
        let members = self.members();
        loose.sort_by_key(|&position| {
            let member = &members[position];
            (
                member.file.folder(),
                member.language.is_none(),
                member.problems.is_empty(),
                Reverse(member.age),
            )
        });
        let mut used = HashSet::new();
        let mut libraries = Vec::new();
        for folder in loose.chunk_by(|&a, &b| members[a].file.folder() == members[b].file.folder())
        {
            for &first in folder {
                if used.contains(&first) {
                    continue;
                }
                let leader = &members[first];
                let mut lineages = HashSet::from([leader.lineage()]);
                let joins = |&other: &usize| {
                    let member = &members[other];
                    let is_alike = leader
                        .language
                        .map_or(member.is_header(), |it| it.takes(member.file.path()));
                    !used.contains(&other)
                        && is_alike
                        && !member.is_for_another_problem_than(leader)
                        && lineages.insert(member.lineage())
                };
                let files: Vec<usize> = [first]
                    .into_iter()
                    .chain(folder.iter().copied().filter(joins))
                    .collect();
                used.extend(self.choose(&files, &[]).named);
                libraries.push(files);
            }
        }
        libraries
    }
}
