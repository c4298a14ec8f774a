//! The problems that the names in a download can mean.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::intake::Catalog;
use crate::engine::Engine;
use crate::files;
use crate::model::{Error, Result};
use crate::problem::{self, Problem, ProvidedFiles};
use crate::search;
use crate::workspace::Workspace;

/// The workspace's problems, of which only those that matter are loaded.
pub(super) struct ProblemIndex<'a> {
    workspace: &'a Workspace,
    /// With one, a problem is made ready for judging as it is loaded.
    engine: Option<&'a Engine>,
    pub catalog: Catalog,
    problems: Vec<Listed>,
}

struct Listed {
    id: String,
    path: PathBuf,
    /// The problem as it was read, if that has happened already.
    read: Option<Problem>,
    ready: OnceCell<Result<Problem>>,
}

impl<'a> ProblemIndex<'a> {
    /// With nothing `chosen`, every problem may be graded.
    pub fn new(
        workspace: &'a Workspace,
        chosen: &[Problem],
        engine: Option<&'a Engine>,
    ) -> Result<Self> {
        let mut index = Self {
            workspace,
            engine,
            catalog: Catalog::default(),
            problems: Vec::new(),
        };
        for problem in chosen {
            index.catalog.add(
                &problem.id,
                problem
                    .aliases
                    .iter()
                    .chain([&problem.title])
                    .map(String::as_str),
                true,
            );
            index.list(
                problem.id.clone(),
                problem.folder.clone(),
                Some(problem.clone()),
            );
        }
        for path in workspace.problem_paths()? {
            // A problem that cannot be read matters only if somebody handed it in, and then loading
            // it says why.
            let (id, names) = match problem::identify(&path) {
                Ok(identity) => (
                    identity.id,
                    [identity.aliases, vec![identity.title]].concat(),
                ),
                Err(error) if chosen.is_empty() => return Err(error),
                Err(_) => (
                    files::name_of(path.file_name().unwrap_or_default().as_ref()),
                    Vec::new(),
                ),
            };
            if chosen.iter().all(|known| known.id != id) {
                index
                    .catalog
                    .add(&id, names.iter().map(String::as_str), chosen.is_empty());
                index.list(id, path, None);
            }
        }
        Ok(index)
    }

    fn list(&mut self, id: String, path: PathBuf, read: Option<Problem>) {
        self.problems.push(Listed {
            id,
            path,
            read,
            ready: OnceCell::new(),
        });
    }

    pub fn require_any(self) -> Result<Self> {
        if self.problems.is_empty() {
            let error = Error::input("the workspace has no problems");
            return Err(error.help("make one with `judge new`, or name one with --problem"));
        }
        Ok(self)
    }

    /// The ids of the problems that may be graded.
    pub fn graded(&self) -> Vec<&str> {
        self.catalog
            .ids()
            .filter(|id| self.catalog.is_graded(id))
            .collect()
    }

    /// The problem of programs whose paths name none, if just one may be graded.
    pub fn only(&self) -> Option<&str> {
        let graded = self.graded();
        graded.first().copied().filter(|_| graded.len() == 1)
    }

    /// The files that a problem supplies to each submission.
    pub fn provided(&self, id: &str) -> ProvidedFiles {
        self.load(id)
            .map(|problem| problem.provided.clone())
            .unwrap_or_default()
    }

    /// Whether a problem's submissions are built by a command of its own.
    pub fn has_own_build(&self, id: &str) -> bool {
        self.load(id).is_ok_and(|problem| problem.build.is_some())
    }

    /// With an engine, a problem that nobody could be judged by is an error.
    pub fn load(&self, id: &str) -> Result<&Problem> {
        let listed = self.problems.iter().find(|listed| listed.id == id);
        let listed = listed.ok_or_else(|| Error::input(format!("there is no problem `{id}`")))?;
        let ready = listed.ready.get_or_init(|| {
            let mut problem = listed
                .read
                .clone()
                .map_or_else(|| self.workspace.load(&listed.path), Ok)?;
            if let Some(engine) = self.engine {
                problem.require_answers(None)?;
                search::prepare(engine, &mut problem)?;
            }
            Ok(problem)
        });
        ready.as_ref().map_err(Error::clone)
    }
}

/// The problem that a file's name says, or else the nearest of the folders above it within the
/// workspace.
pub fn problem_named_in(workspace: &Workspace, path: &Path) -> Result<Option<Problem>> {
    let index = ProblemIndex::new(workspace, &[], None)?.require_any()?;
    let within = path
        .strip_prefix(workspace.root.parent().unwrap_or(&workspace.root))
        .unwrap_or(path);
    let within = if path.is_dir() {
        within.to_owned()
    } else {
        within.with_extension("")
    };
    let mut found = within
        .iter()
        .rev()
        .map(|name| index.catalog.problems_in(&files::name_of(name.as_ref())));
    match found.find(|problems| !problems.is_empty()).as_deref() {
        Some([id]) => index.load(id).cloned().map(Some),
        _ => Ok(None),
    }
}
