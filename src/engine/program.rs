//! A built program, and the request that starts it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::launcher::Launcher;
use super::toolchains::InstalledLanguage;
use crate::language::{Language, Sources, Values};
use crate::model::{Allowance, Limits, Size};
use crate::problem::Problem;
use crate::sandbox::{Policy, Request, TEMP_FROM_WORK};
use crate::store::Key;

/// The room for a run's own files.
pub const SCRATCH: Size = Size::mib(64);

/// A submission or a problem's tool, built and ready to run. Its clones are the same program.
#[derive(Clone, Debug)]
pub struct Program(Arc<ProgramParts>);

/// What a [`Program`] is made of.
#[derive(Debug)]
pub(super) struct ProgramParts {
    /// The key of its recipe.
    pub key: Key,
    pub installed: Arc<InstalledLanguage>,
    pub sources: Sources,
    /// Where its file `main` or its class `class` is.
    pub folder: PathBuf,
    pub main: String,
    pub class: String,
    /// All that it may read beside its toolchain.
    pub read: Vec<PathBuf>,
    /// What each run finds in its current folder: the name there, and the file to copy.
    pub data_files: Vec<(PathBuf, PathBuf)>,
    pub launcher: Option<Launcher>,
}

impl From<ProgramParts> for Program {
    fn from(parts: ProgramParts) -> Self {
        Self(parts.into())
    }
}

impl Program {
    pub fn allowance(&self, problem: &Problem) -> Allowance {
        if problem.allowances {
            self.language().allowance
        } else {
            Allowance::NONE
        }
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn key(&self) -> Key {
        self.0.key
    }

    pub(super) fn installed(&self) -> &Arc<InstalledLanguage> {
        &self.0.installed
    }

    pub(super) fn language(&self) -> &Language {
        &self.0.installed.language
    }

    pub(super) fn sources(&self) -> &Sources {
        &self.0.sources
    }

    pub(super) fn folder(&self) -> &Path {
        &self.0.folder
    }

    /// The files for a run's current folder: those of the case, and the program's own data under
    /// other names.
    pub(super) fn files_with(&self, of_case: &[(PathBuf, PathBuf)]) -> Vec<(PathBuf, PathBuf)> {
        let is_free = |own: &Path| {
            !of_case
                .iter()
                .any(|(name, _)| name.starts_with(own) || own.starts_with(name))
        };
        self.0
            .data_files
            .iter()
            .filter(|(name, _)| is_free(name))
            .chain(of_case)
            .cloned()
            .collect()
    }

    pub(super) fn policy(&self, scratch: Size) -> Policy {
        let read = [&self.0.installed.toolchain.read[..], &self.0.read].concat();
        Policy {
            read,
            scratch,
            feigns_chmod: false,
        }
    }

    /// The launcher to try first, until a run with it has had to be done again.
    pub(super) fn launcher(&self) -> Option<&Launcher> {
        self.0
            .launcher
            .as_ref()
            .filter(|launcher| !launcher.is_retired())
    }

    /// Stops it at the `allowed` limits. `stated` is the memory limit before the language's
    /// allowance.
    pub(super) fn request(&self, args: &[OsString], stated: Size, allowed: Limits) -> Request {
        let ProgramParts {
            installed,
            folder,
            main,
            class,
            ..
        } = &*self.0;
        let values = Values {
            dir: Some(folder),
            temp: Some(Path::new(TEMP_FROM_WORK)),
            main,
            class,
            stated_memory: stated,
            memory: allowed.memory,
            ..Values::default()
        };
        let mut request = installed.request(&installed.language.run, &values, allowed);
        request.args.extend_from_slice(args);
        request
    }
}
