//! Problems, loaded into one shape whatever their format on disk.
//!
//! Loading runs no program and reads no case. A fault that would change a grade is an error; any other is a finding.

mod case;
mod excerpt;
mod expectation;
mod folder;
mod groups;
mod judging;
mod kattis;
mod native;
mod region;
mod scoring;
mod settings;
mod tool;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use case::{CaseSettings, SavedCase, SelfTest};
pub use excerpt::{Extent, Part, Parts, limits_table};
pub use expectation::Expectation;
pub use folder::{Entry, files_below};
use region::Regions;
use scoring::Group;
pub use settings::{LimitsTable, ProblemFile};
use tempfile::TempDir;
pub use tool::{Checker, Tool};

use crate::check::Written;
use crate::files::{self, archive};
use crate::model::text::Region;
use crate::model::{CaseResult, Error, Finding, Level, Limits, Locale, Result, Size, Verdict};

/// What an archive of a problem may unpack to.
pub const ARCHIVE_LIMITS: archive::Limits =
    archive::Limits { total: Size::mib(4096), file: Size::mib(2048), entries: 100_000 };
/// What a problem is worth unless it says otherwise.
const DEFAULT_POINTS: f64 = 100.0;
/// The code of a finding about a feature that the judge does not have.
const UNSUPPORTED: &str = "unsupported";

/// What the workspace gives to every problem.
#[derive(Clone, Debug, Default)]
pub struct Defaults {
    pub limits: Limits,
    /// Folders to search for the headers that a problem's own programs include.
    pub include_paths: Vec<PathBuf>,
    /// The ids of the known languages.
    pub languages: Vec<String>,
    /// The extensions of their source files, in lower case and without the dot.
    pub extensions: Vec<String>,
    /// Where a zipped package is unpacked; `None` is the system's temporary folder.
    pub scratch: Option<PathBuf>,
}

/// The names that a problem goes by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub id: String,
    pub title: String,
    pub aliases: Vec<String>,
}

/// Whether `path` is meant as a problem, sound or not.
pub fn is_problem(path: &Path) -> bool {
    kattis::is_package(path) || native::is_problem(path)
}

/// Reads a problem's names and nothing else.
pub fn identify(path: &Path) -> Result<Identity> {
    if kattis::is_package(path) { kattis::identify(path) } else { native::identify(path) }
}

pub fn load(path: &Path, defaults: &Defaults) -> Result<Problem> {
    if kattis::is_package(path) { kattis::load(path, defaults) } else { native::load(path, defaults) }
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub folder: PathBuf,
    /// Whether it is a Kattis package.
    pub is_package: bool,
    pub title: String,
    pub aliases: Vec<String>,
    /// Where the problem comes from, in its author's words.
    pub source: Option<String>,
    pub statements: Vec<(Locale, PathBuf)>,
    pub max_score: f64,
    pub limits: Limits,
    /// Whether languages widen the limits. Kattis packages give every language the same.
    pub allowances: bool,
    /// The time limit is not stated: it follows from the accepted solutions' times.
    pub inferred_time: Option<TimeInference>,
    /// The ids of the languages that submissions may be in, if not all.
    pub languages: Option<Vec<String>>,
    /// The most that a submission's files may hold together.
    pub code_limit: Option<Size>,
    pub checker: Checker,
    /// The program that a submission talks with, if the problem is interactive.
    pub interactor: Option<Tool>,
    /// The settings for an input that is not one of the cases.
    pub settings: CaseSettings,
    /// The folder that the cases' names start from. It need not exist yet.
    pub cases_folder: PathBuf,
    /// In case order: samples first, then natural order.
    pub cases: Vec<SavedCase>,
    pub self_tests: Vec<SelfTest>,
    pub reference: Option<Reference>,
    pub solutions: Vec<KnownSolution>,
    pub spec: Option<PathBuf>,
    pub validators: Vec<Tool>,
    pub generator: Option<Tool>,
    pub provided: Vec<ProvidedFiles>,
    /// Faults found while loading that do not stop a run.
    pub findings: Vec<Finding>,
    scoring: Group,
    copies: Option<Copies>,
    region: OnceLock<Regions>,
}

impl Problem {
    /// The unrounded score for these results, which are matched to cases by name. A case without one has failed.
    pub fn score(&self, results: &[CaseResult]) -> f64 {
        self.scoring.grade(&scoring::credits(&self.cases, results)).score
    }

    /// Where its cases were probably written. The first call reads the starts of its answers.
    pub fn region(&self) -> Option<Region> {
        self.regions().of_cases
    }

    /// The hint for decoding a source that is handed in for it.
    pub fn region_of_sources(&self) -> Option<Region> {
        self.regions().of_sources
    }

    fn regions(&self) -> &Regions {
        self.region.get_or_init(|| {
            let answers = self.cases.iter().filter_map(|case| case.answer.as_deref());
            region::find(answers, &self.title, self.statements.iter().map(|(_, path)| &**path))
        })
    }

    /// The reason, if there is one, why no submission can be judged rightly.
    pub fn obstacle(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.code == UNSUPPORTED && finding.level == Level::Error)
    }

    /// The findings that whoever judges should hear of: grades may not be what the problem's author meant.
    pub fn cautions(&self) -> impl Iterator<Item = String> {
        const CODES: [&str; 10] = [
            "default-time-limit",
            "ignored-file",
            "ignored-name",
            "missing-input",
            "unbounded-score",
            "unknown-data",
            "unknown-key",
            "unread-settings",
            "unused-include",
            "unused-validator",
        ];
        self.findings.iter().filter(|finding| CODES.contains(&finding.code)).map(|finding| {
            let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
            format!(
                "{}{line}: {}",
                files::shortened(finding.path.as_ref().unwrap_or(&self.folder)).display(),
                finding.message
            )
        })
    }

    /// Whether its cases were unpacked from an archive, so that nothing written beside them would last.
    pub fn is_unpacked(&self) -> bool {
        self.copies.as_ref().is_some_and(|copies| self.cases_folder.starts_with(copies.folder.path()))
    }

    /// A finding about a file that loading has unpacked or copied, moved to the file that its reader knows.
    pub fn at_original(&self, finding: Finding) -> Finding {
        match (&self.copies, &finding.path) {
            (Some(copies), Some(path)) => Finding { path: Some(copies.original(path)), ..finding },
            _ => finding,
        }
    }

    /// Fails unless there is something to judge by: the `chosen` cases, or all, each with its answer.
    pub fn require_answers(&self, chosen: Option<&[usize]>) -> Result<()> {
        if self.cases.is_empty() {
            let error = Error::input(format!("the problem `{}` has no cases", self.id));
            return Err(error.at(&self.cases_folder).help("add some with `judge add`"));
        }
        let cases =
            self.cases.iter().enumerate().filter(|(index, _)| chosen.is_none_or(|chosen| chosen.contains(index)));
        match cases.map(|(_, case)| case).find(|case| case.answer.is_none()) {
            Some(case) if self.needs_answer(case) => {
                let error = Error::input(format!("the case {} has no answer", case.name));
                Err(error.at(&case.input).help("write its .out file, or run `judge verify --fix`"))
            }
            _ => Ok(()),
        }
    }

    /// An interactor needs no answer, and neither does a checker program that follows one.
    fn needs_answer(&self, case: &SavedCase) -> bool {
        let is_compared = case.settings.written == Some(Written::Compare) && self.checker.tool().is_none();
        self.interactor.is_none() || is_compared
    }

    /// The programs without which it cannot be judged: its checker and its interactor.
    pub fn judging_tools(&self) -> impl Iterator<Item = &Tool> {
        self.checker.tool().into_iter().chain(&self.interactor)
    }

    /// The problem with one case, worth all of it, in place of its own.
    pub fn with_only_case(self, name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        let (group, settings) = ("input".into(), self.settings.clone());
        let case = SavedCase { name, group, is_sample: true, input, answer, settings, validator_args: Vec::new() };
        let scoring = Group { members: vec![scoring::Member::case(0, self.max_score)], ..Group::default() };
        Self { cases: vec![case], scoring, ..self }
    }

    /// The folder of files that are built with a submission in this language.
    pub fn provided_for(&self, language: &str) -> Option<&Path> {
        ProvidedFiles::folder_for(&self.provided, language)
    }
}

/// A temporary folder that stands for a package's folder or archive.
#[derive(Clone, Debug)]
struct Copies {
    folder: Arc<TempDir>,
    origin: PathBuf,
}

impl Copies {
    fn original(&self, path: &Path) -> PathBuf {
        let below = path.strip_prefix(self.folder.path());
        below.map_or_else(|_| path.to_owned(), |below| self.origin.components().chain(below.components()).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reference {
    /// The name after `builtin:`.
    Builtin(String),
    Source(PathBuf),
}

#[derive(Clone, Debug)]
pub struct KnownSolution {
    /// The path below `solutions/`, such as `wrong_answer/parity.py`.
    pub name: String,
    pub source: PathBuf,
    /// Its language's id and its main file or class, where the problem states them.
    pub language: Option<String>,
    pub entry: Option<String>,
    /// The verdict that its folder names.
    pub verdict: Verdict,
    /// A Kattis package's finer rules, which hold in place of `verdict`. See `Problem::surprise`.
    pub expectations: Option<Vec<Expectation>>,
}

/// Files that are built with every submission and that it cannot replace.
#[derive(Clone, Debug)]
pub struct ProvidedFiles {
    /// A language's id; `None` serves the languages that have no folder of their own.
    pub language: Option<String>,
    pub folder: PathBuf,
}

impl ProvidedFiles {
    /// Of a problem's folders of provided files, the one that serves this language.
    pub fn folder_for<'a>(all: &'a [Self], language: &str) -> Option<&'a Path> {
        let serving = |language: Option<&str>| all.iter().find(|files| files.language.as_deref() == language);
        serving(Some(language)).or_else(|| serving(None)).map(|files| &*files.folder)
    }
}

/// How a time limit that is not stated follows from the slowest accepted solution.
#[derive(Clone, Copy, Debug)]
pub struct TimeInference {
    pub multiplier: f64,
    pub resolution: std::time::Duration,
}
