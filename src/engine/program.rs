//! A built program, and the request that starts it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case::Case;
use super::content::Content;
use super::launcher::Launcher;
use super::looping::LoopWatch;
use super::toolchains::InstalledLanguage;
use crate::language::{Language, Origin, SourceFile, Sources, Unit, Values};
use crate::model::{Allowance, Error, Limits, Result, Size};
use crate::problem::Problem;
use crate::sandbox::{Policy, Request, TEMP_FROM_WORK};
use crate::store::Key;

/// The room for a run's own files.
pub const SCRATCH: Size = Size::mib(64);

/// A submission or a problem's tool, built and ready to run. Its clones are the same program.
#[derive(Clone, Debug)]
pub struct Program(Arc<ProgramParts>, Option<Variable>);

/// `NAME=value`, for the environment of each run.
type Variable = Arc<str>;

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
    pub libraries: Vec<String>,
    /// The units of its harness that did not compile, by their positions, with the reasons.
    pub unbuilt: BTreeMap<usize, String>,
    /// All that it may read beside its toolchain.
    pub read: Vec<PathBuf>,
    /// What each run finds in its current folder.
    pub data_files: Vec<DataFile>,
    pub launcher: Option<Launcher>,
    pub loop_watch: LoopWatch,
}

/// A file that came with a program, under one of the names that a run finds it by.
#[derive(Debug)]
pub(super) struct DataFile {
    pub name: PathBuf,
    pub source: PathBuf,
    pub origin: Origin,
}

impl From<ProgramParts> for Program {
    fn from(parts: ProgramParts) -> Self {
        Self(parts.into(), None)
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

    /// With the language's allowance, and the cap on output worked out.
    pub(super) fn limits_on(&self, problem: &Problem, case: &Case) -> Limits {
        let mut limits = self.allowance(problem).apply(case.settings.limits);
        limits.output = Some(limits.output_cap(case.expected.size()));
        limits
    }

    pub(super) fn loop_watch(&self) -> &LoopWatch {
        &self.0.loop_watch
    }

    /// The sources that its author wrote, each with its position among all of them.
    pub fn own_sources(&self) -> impl Iterator<Item = (usize, &SourceFile)> {
        let Sources { files, twins, .. } = self.sources();
        let is_copy = |file: &SourceFile| twins.iter().any(|[copy, _]| *copy == file.name);
        let all = files.iter().enumerate();
        all.filter(move |(_, file)| file.origin == Origin::Submitted && !is_copy(file))
    }

    pub fn source(&self, position: usize) -> &SourceFile {
        &self.sources().files[position]
    }

    /// The same build, started with one more variable in its environment.
    pub fn with_variable(&self, name: &str, value: &str) -> Self {
        Self(self.0.clone(), Some(format!("{name}={value}").into()))
    }

    /// Whether it is one of many mutants in a shared build. No verdict rests on such a run.
    pub(super) fn is_switched(&self) -> bool {
        self.1.is_some()
    }

    /// This build, started with the variable that `other` has.
    pub(super) fn started_like(self, other: &Self) -> Self {
        Self(self.0, other.1.clone())
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn main_class(&self) -> &str {
        &self.0.class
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

    /// The calls or the tests of its harness.
    pub(super) fn units(&self) -> &[Unit] {
        self.0.sources.units.as_deref().unwrap_or_default()
    }

    /// The one of them that a case runs, with its position.
    pub(super) fn unit(&self, case: &str) -> Result<(usize, &Unit)> {
        let found = self
            .units()
            .iter()
            .enumerate()
            .find(|(_, unit)| unit.case == case);
        found.ok_or_else(|| Error::machine(format!("the build lacks {case}")))
    }

    /// Why this case's call or test cannot be run, mostly in the compiler's words.
    pub(super) fn why_unbuilt(&self, case: &str) -> Option<String> {
        let (position, unit) = self.unit(case).ok()?;
        let absence = || {
            unit.absent
                .as_ref()
                .map(|name| format!("the submission does not define `{name}`"))
        };
        self.0.unbuilt.get(&position).cloned().or_else(absence)
    }

    /// The path of a file in its build.
    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.0.folder.join(name)
    }

    /// What it printed, less the folder in the paths of its own files.
    pub(super) fn without_folder(&self, printed: &[u8]) -> Vec<u8> {
        let folder = self.0.folder.join("");
        let folder = folder.as_os_str().as_encoded_bytes();
        let (mut kept, mut from) = (Vec::new(), 0);
        for at in memchr::memmem::find_iter(printed, folder) {
            kept.extend_from_slice(&printed[from..at]);
            from = at + folder.len();
        }
        [&kept, &printed[from..]].concat()
    }

    /// Whether it is an executable itself, with no interpreter to start it.
    pub(super) fn is_started_directly(&self) -> bool {
        self.language().run[0].starts_with('{')
    }

    /// The words with which a person starts it. `name` is the one for an executable.
    pub(super) fn typed_as<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        let run = &self.language().run;
        let has = |word: &str| run.iter().any(|it| it == word);
        match &*run[0] {
            _ if self.is_started_directly() => vec![name],
            runtime if has("{class}") => vec![runtime, &self.0.class],
            runtime if has("{main}") && has("-jar") => vec![runtime, "-jar", &self.0.main],
            runtime if has("{main}") => vec![runtime, &self.0.main],
            _ => vec![name],
        }
    }

    /// The data files that the student handed in.
    pub(super) fn own_data(&self) -> Vec<&Path> {
        let own = self
            .0
            .data_files
            .iter()
            .filter(|file| file.origin == Origin::Submitted);
        let mut sources: Vec<&Path> = own.map(|file| &*file.source).collect();
        sources.dedup();
        sources
    }

    /// The files for a run's current folder: those of the case, and under other names the program's
    /// data that is not `withheld`.
    pub(super) fn files_with(
        &self,
        of_case: &[(PathBuf, Content)],
        withheld: &[&Path],
    ) -> Vec<(PathBuf, Content)> {
        let is_free = |own: &Path| {
            !of_case
                .iter()
                .any(|(name, _)| name.starts_with(own) || own.starts_with(name))
        };
        self.0
            .data_files
            .iter()
            .filter(|file| is_free(&file.name) && !withheld.contains(&&*file.source))
            .map(|file| (file.name.clone(), Content::File(file.source.clone())))
            .chain(of_case.iter().cloned())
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

    /// Starts it on a case.
    pub(super) fn request_for(&self, case: &Case, allowed: Limits) -> Result<Request> {
        let mut request = self.request(&case.args, case.settings.limits.memory, allowed);
        if let Some(call) = &case.call {
            request
                .args
                .push(self.unit(&call.case)?.0.to_string().into());
        }
        if self.is_started_directly() {
            request.name = case.settings.program_name.as_ref().map(Into::into);
        }
        Ok(request)
    }

    /// Stops it at the `allowed` limits. `stated` is the memory limit before the language's
    /// allowance.
    pub(super) fn request(&self, args: &[OsString], stated: Size, allowed: Limits) -> Request {
        let ProgramParts {
            installed,
            folder,
            main,
            class,
            libraries,
            ..
        } = &*self.0;
        let values = Values {
            dir: Some(folder),
            temp: Some(Path::new(TEMP_FROM_WORK)),
            main,
            class,
            libraries,
            stated_memory: stated,
            memory: allowed.memory,
            ..Values::default()
        };
        let mut request = installed.request(&installed.language.run, &values, allowed);
        request.args.extend_from_slice(args);
        request.env.extend(self.1.as_deref().map(OsString::from));
        request
    }
}
