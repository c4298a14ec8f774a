//! The workspace: `judge.toml` and the problems beside it.

pub mod assignment;
mod bundled;
mod config;

use std::path::{Path, PathBuf};

use assignment::Assignment;
pub use bundled::{BUNDLED, files_of};
pub use config::Config;

use crate::files::{self, RealPath, TomlFile, is_litter, name_of};
use crate::language::Languages;
use crate::model::text::{fold, natural_cmp};
use crate::model::{Error, Limits, PathContext, Result};
use crate::problem::{self, Defaults, Identity, Marking, Problem};

pub const SETTINGS: &str = "judge.toml";
pub const PROBLEMS: &str = "problems";

/// A folder of problems, with the settings and languages of its `judge.toml`.
pub struct Workspace {
    /// The folder with `judge.toml`; without one, the folder that was named, or the current one.
    pub root: PathBuf,
    /// `None` outside any workspace.
    pub file: Option<TomlFile>,
    pub config: Config,
    pub languages: Languages,
}

impl Workspace {
    /// The `named` workspace, or the nearest one at or above the current folder.
    pub fn open(named: Option<&Path>) -> Result<Self> {
        let root = match named {
            Some(file) if file.is_file() => {
                return Err(Error::input("a workspace is a folder")
                    .at(file)
                    .help("name the folder that holds judge.toml"));
            }
            Some(folder) => folder.real_path().cannot("open the workspace", folder)?,
            None => {
                let here = std::env::current_dir().cannot("read the current folder", ".")?;
                Self::around(&here).unwrap_or(&here).to_owned()
            }
        };
        let path = files::shortened(&root.join(SETTINGS));
        let file = path.exists().then(|| TomlFile::read(&path)).transpose()?;
        let empty = TomlFile::default();
        let settings = file.as_ref().unwrap_or(&empty);
        let config: Config = settings.parse()?;
        let languages = Languages::new(settings, &config.languages)?;
        Ok(Self {
            root,
            file,
            config,
            languages,
        })
    }

    /// The nearest workspace that `folder` lies in.
    pub fn around(folder: &Path) -> Option<&Path> {
        folder.ancestors().find(|it| it.join(SETTINGS).exists())
    }

    pub fn problems_folder(&self) -> PathBuf {
        files::shortened(&self.root.join(PROBLEMS))
    }

    /// The workspace's problems in natural order. Outside a workspace, and with no `problems/`
    /// here, the bundled ones.
    pub fn problem_paths(&self) -> Result<Vec<PathBuf>> {
        let own = problems_in(&self.problems_folder())?;
        if own.is_empty() && self.file.is_none() {
            problems_in(&bundled::unpack()?)
        } else {
            Ok(own)
        }
    }

    /// Refuses a problem whose folder is only a copy in the cache, where nothing may be saved.
    pub fn require_writable(&self, problem: &Problem) -> Result<()> {
        let id = &problem.id;
        if bundled::holds(&problem.folder) {
            let error = Error::input(format!(
                "`{id}` is the judge's own copy of a bundled problem, and cannot be changed"
            ));
            return Err(error.help("run `judge init` for a workspace with a copy of your own"));
        }
        if problem.is_unpacked() {
            return Err(
                Error::input(format!("`{id}` is an archive, and cannot be changed"))
                    .help("unpack it first"),
            );
        }
        Ok(())
    }

    pub fn load(&self, path: &Path) -> Result<Problem> {
        problem::load(path, &self.defaults())
    }

    fn defaults(&self) -> Defaults {
        Defaults {
            is_draft: false,
            limits: self.config.limits.over(Limits::default()),
            include_paths: self
                .config
                .include_paths
                .iter()
                .map(|folder| self.root.join(folder))
                .collect(),
            languages: self.language_ids(),
            extensions: self
                .languages
                .iter()
                .flat_map(|language| language.extensions.clone())
                .collect(),
            scratch: None,
        }
    }

    /// The rules and the rubric that an assignment adds to each of its problems.
    pub fn marking_of(&self, assignment: &Assignment) -> Result<Marking> {
        let Some(file) = &self.file else {
            return Ok(Marking::default());
        };
        let (rules, rubric) = (&assignment.rules, &assignment.rubric);
        Marking::read(file, rules, rubric, &self.language_ids())
    }

    fn language_ids(&self) -> Vec<String> {
        self.languages.iter().map(|it| it.id.clone()).collect()
    }

    /// The problem with this id, alias, title or path.
    pub fn problem(&self, name: &str) -> Result<Problem> {
        self.load(&self.path_of(name)?)
    }

    /// A problem that is to get new cases. Its groups may be empty, so it cannot score.
    pub fn draft(&self, name: &str) -> Result<Problem> {
        let defaults = Defaults {
            is_draft: true,
            ..self.defaults()
        };
        problem::load(&self.path_of(name)?, &defaults)
    }

    fn path_of(&self, name: &str) -> Result<PathBuf> {
        let (own, as_path) = (self.problems_folder().join(name), Path::new(name));
        let is_path = name.contains('/') || name.starts_with('.');
        if !is_path && !name.is_empty() && problem::is_problem(&own) {
            return Ok(own);
        }
        if is_path && as_path.exists() {
            return Ok(as_path.to_owned());
        }
        let mut known = problems_in(&self.problems_folder())?;
        let mut found = find(name, &known)?;
        if found.is_none() && problem::is_problem(as_path) {
            return Ok(as_path.to_owned());
        }
        if found.is_none() && self.file.is_none() {
            let bundled = problems_in(&bundled::unpack()?)?;
            found = find(name, &bundled)?;
            known.extend(bundled);
        }
        found.ok_or_else(|| no_problem(name, &known))
    }
}

fn problems_in(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = folder
        .read_dir()
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        .cannot("read", folder)?;
    let entries = entries
        .into_iter()
        .filter(|entry| !is_litter(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| problem::is_problem(path))
        .collect();
    paths.sort_by(|a, b| natural_cmp(&name_of(a), &name_of(b)));
    Ok(paths)
}

fn other_names(identity: &Identity) -> impl Iterator<Item = &String> {
    identity.aliases.iter().chain([&identity.title])
}

fn find(name: &str, paths: &[PathBuf]) -> Result<Option<PathBuf>> {
    // A broken problem still answers to its folder's name, so that its error is shown, and stands
    // in no other's way.
    let identify = |path: &PathBuf| {
        let id = name_of(Path::new(path.file_name().unwrap_or_default()));
        problem::identify(path).unwrap_or(Identity {
            title: id.clone(),
            id,
            aliases: Vec::new(),
        })
    };
    let identified: Vec<_> = paths.iter().map(|path| (path, identify(path))).collect();
    let wanted = fold(name);
    let tests: [&dyn Fn(&Identity) -> bool; 2] = [&|it| fold(&it.id) == wanted, &|it| {
        other_names(it).any(|other| fold(other) == wanted)
    }];
    for is_match in tests {
        match &identified
            .iter()
            .filter(|(_, identity)| is_match(identity))
            .collect::<Vec<_>>()[..]
        {
            [] => {}
            [(path, _)] => return Ok(Some(path.to_path_buf())),
            several => {
                let ids: Vec<_> = several.iter().map(|(_, identity)| &*identity.id).collect();
                let error = Error::input(format!("`{name}` is a name of more than one problem"));
                return Err(error.help(format!("use its id: {}", ids.join(" or "))));
            }
        }
    }
    Ok(None)
}

fn no_problem(name: &str, paths: &[PathBuf]) -> Error {
    let (identities, broken): (Vec<_>, Vec<_>) = paths
        .iter()
        .map(|path| problem::identify(path))
        .partition(Result::is_ok);
    let identities: Vec<_> = identities.into_iter().flatten().collect();
    let error = Error::input(format!("there is no problem `{name}`"));
    let names = identities
        .iter()
        .flat_map(|identity| [&identity.id].into_iter().chain(other_names(identity)));
    match (
        crate::model::text::nearest(name, names.map(String::as_str)),
        broken.into_iter().find_map(Result::err),
    ) {
        (Some(nearest), _) => error.suggest(name, [nearest]),
        // The name may be an alias of the problem that cannot be read.
        (None, Some(unreadable)) => unreadable,
        (None, None) if paths.is_empty() => {
            error.help("make one with `judge new`, or get the bundled ones with `judge init`")
        }
        (None, None) => error.suggest(name, identities.iter().map(|identity| &*identity.id)),
    }
}
