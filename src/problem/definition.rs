//! A loaded problem, and what can be asked of it without running anything.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::case::{CaseContent, CaseKind, CaseSettings, FilePair, SavedCase, SelfTest};
use super::case_list::{Data, Expectation};
use super::copies::Copies;
use super::defaults::{SPEC, UNSUPPORTED};
use super::generated::GeneratedCase;
use super::provided::ProvidedFiles;
use super::region::{self, Regions};
use super::rules::Marking;
use super::scoring::{self, Group};
use super::solution::{KnownSolution, Reference};
use super::suite::TestSuite;
use super::tool::{Checker, Tool};
use crate::check::{AnswerWords, Written};
use crate::files;
use crate::language::own_build::OwnBuild;
use crate::model::text::Region;
use crate::model::{CaseResult, Error, Finding, GroupScore, Level, Limits, Locale, Result, Size};

/// A problem that has been loaded, whatever its format on the disk.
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
    /// Those of the cases that are made on demand. `search::prepare` makes their files.
    pub generated: Vec<GeneratedCase>,
    /// The folders of the groups that are declared and have no case yet. Only a draft has any.
    pub empty_groups: Vec<String>,
    pub self_tests: Vec<SelfTest>,
    pub reference: Option<Reference>,
    pub solutions: Vec<KnownSolution>,
    pub spec: Option<PathBuf>,
    pub validators: Vec<Tool>,
    pub generator: Option<Tool>,
    pub provided: ProvidedFiles,
    /// How submissions are built, if not by their languages' compilers.
    pub build: Option<OwnBuild>,
    pub suite: Option<Arc<TestSuite>>,
    pub marking: Marking,
    /// Faults found while loading that do not stop a run.
    pub findings: Vec<Finding>,
    pub(super) scoring: Group,
    pub(super) copies: Option<Copies>,
    pub(super) region: OnceLock<Regions>,
    pub(super) answer_words: OnceLock<AnswerWords>,
}

impl Problem {
    /// The unrounded score for these results, which are matched to cases by name. A case without
    /// one has failed.
    pub fn score(&self, results: &[CaseResult]) -> f64 {
        self.scoring
            .grade(&scoring::credits(&self.cases, results))
            .score
    }

    /// What each group earns with these results. A package's rules do not add up in that way.
    pub fn group_scores(&self, results: &[CaseResult]) -> Vec<GroupScore> {
        if self.is_package {
            return Vec::new();
        }
        let credits = scoring::credits(&self.cases, results);
        self.scoring.scores_by_folder(&self.cases, &credits)
    }

    /// The words that its answers use, which are therefore no prompts.
    pub fn answer_words(&self) -> &AnswerWords {
        self.answer_words.get_or_init(|| {
            let mut words = AnswerWords::default();
            for head in self.answer_heads() {
                words.add(&files::case::plain_text(&head, || self.region()));
            }
            words
        })
    }

    /// The start of each expected standard output.
    fn answer_heads(&self) -> impl Iterator<Item = Vec<u8>> {
        self.cases.iter().filter_map(|case| match &case.content {
            CaseContent::Pair(pair) => pair.answer.as_deref().map(region::head),
            CaseContent::Listed(listed) => Some(match listed.expects.stdout.as_ref()? {
                Expectation::Equal(Data::Bytes(bytes)) => bytes.clone(),
                Expectation::Equal(Data::File { path, .. }) => region::head(path),
                Expectation::Pattern(pattern) => pattern.contains.join(" ").into(),
            }),
            CaseContent::Test(_) => None,
        })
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
            region::find(
                self.answer_heads(),
                &self.title,
                self.statements.iter().map(|(_, path)| &**path),
            )
        })
    }

    /// The reason, if there is one, why no submission can be judged rightly.
    pub fn obstacle(&self) -> Option<&Finding> {
        self.findings
            .iter()
            .find(|finding| finding.code == UNSUPPORTED && finding.level == Level::Error)
    }

    /// The findings that whoever judges should hear of: grades may not be what the problem's author
    /// meant.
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
        self.findings
            .iter()
            .filter(|finding| CODES.contains(&finding.code))
            .map(|finding| {
                let line = finding
                    .line
                    .map(|line| format!(":{line}"))
                    .unwrap_or_default();
                format!(
                    "{}{line}: {}",
                    files::shortened(finding.path.as_ref().unwrap_or(&self.folder)).display(),
                    finding.message
                )
            })
    }

    /// Whether its cases were unpacked from an archive, so that nothing written beside them would
    /// last.
    pub fn is_unpacked(&self) -> bool {
        self.copies
            .as_ref()
            .is_some_and(|copies| self.cases_folder.starts_with(copies.folder.path()))
    }

    pub fn generated_case(&self, name: &str) -> Option<&GeneratedCase> {
        self.generated.iter().find(|case| case.name == name)
    }

    /// Gives a case that is made on demand the files that were made for it.
    pub fn set_files(&mut self, name: &str, pair: FilePair) {
        if let Some(case) = self.cases.iter_mut().find(|case| case.name == name) {
            case.content = CaseContent::Pair(pair);
        }
        self.region.take();
        self.answer_words.take();
    }

    /// A finding about a file that the judge has unpacked, copied or made, moved to the file that its
    /// reader knows.
    pub fn at_original(&self, finding: Finding) -> Finding {
        let is_about = |case: &&SavedCase| {
            let pair = case.pair().filter(|_| finding.path.is_some());
            pair.is_some_and(|pair| {
                finding.path.as_ref() == Some(&pair.input) || finding.path == pair.answer
            })
        };
        if let Some(case) = self
            .cases
            .iter()
            .find(is_about)
            .and_then(|case| self.generated_case(&case.name))
        {
            let line = finding
                .line
                .map(|line| format!(", line {line}"))
                .unwrap_or_default();
            return Finding {
                message: format!("{}{line}: {}", case.name, finding.message),
                path: Some(case.place.file.clone()),
                line: Some(case.place.line),
                column: None,
                ..finding
            };
        }
        match (&self.copies, &finding.path) {
            (Some(copies), Some(path)) => Finding {
                path: Some(copies.original(path)),
                ..finding
            },
            _ => finding,
        }
    }

    /// Fails unless there is something to judge by: the `chosen` cases, or all, each with its
    /// answer.
    pub fn require_answers(&self, chosen: Option<&[usize]>) -> Result<()> {
        if self.cases.is_empty() {
            let error = Error::input(format!("the problem `{}` has no cases", self.id));
            return Err(error
                .at(&self.cases_folder)
                .help("add some with `judge add`"));
        }
        let cases = self
            .cases
            .iter()
            .enumerate()
            .filter(|(index, _)| chosen.is_none_or(|chosen| chosen.contains(index)));
        match cases.map(|(_, case)| case).find(|case| !case.has_answer()) {
            Some(case) if let Some(listed) = case.listed() => {
                let error = Error::input(format!("the case {} expects nothing", case.name));
                let help = format!(
                    "give it {}, or run `judge verify --fix`",
                    listed.keys_of_answers()
                );
                Err(error
                    .at(&listed.place.file)
                    .line(listed.place.line)
                    .help(help))
            }
            Some(case) if self.needs_answer(case) => {
                let error = Error::input(format!("the case {} has no answer", case.name));
                Err(error
                    .at(case.place().0)
                    .help("write its .out file, or run `judge verify --fix`"))
            }
            _ => Ok(()),
        }
    }

    /// An interactor needs no answer, and neither does a checker program that follows one.
    fn needs_answer(&self, case: &SavedCase) -> bool {
        let is_compared =
            case.settings.written == Some(Written::Compare) && self.checker.tool().is_none();
        self.interactor.is_none() || is_compared
    }

    /// Whether the reference is asked for the answer to a new input. After an interaction, the
    /// answer is the file that the interactor writes, and it matters only if a checker reads that
    /// file.
    pub fn makes_answers(&self) -> bool {
        let can_do_without = self.checker.tool().is_some() && self.reference.is_none();
        self.interactor.is_none()
            || (self.settings.written == Some(Written::Compare) && !can_do_without)
    }

    /// The files that constrain the inputs of a group further, the outermost first.
    pub fn specs_of_group(&self, group: &str) -> Vec<PathBuf> {
        let mut folder = self.cases_folder.clone();
        let below = group
            .split('/')
            .filter(|part| !part.is_empty() && !self.is_package);
        let specs = below.map(|part| {
            folder.push(part);
            folder.join(SPEC)
        });
        specs.filter(|spec| spec.is_file()).collect()
    }

    /// The programs without which it cannot be judged: its checker and its interactor.
    pub fn judging_tools(&self) -> impl Iterator<Item = &Tool> {
        self.checker.tool().into_iter().chain(&self.interactor)
    }

    /// The problem with one case, worth all of it, in place of its own.
    pub fn with_only_case(self, name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        let (group, settings) = ("input".into(), self.settings.clone());
        let case = SavedCase {
            name,
            group,
            is_sample: true,
            content: CaseContent::Pair(FilePair { input, answer }),
            settings,
            validator_args: Vec::new(),
        };
        let scoring = Group {
            members: vec![scoring::Member::case(0, self.max_score)],
            ..Group::default()
        };
        Self {
            cases: vec![case],
            generated: Vec::new(),
            scoring,
            ..self
        }
    }

    /// Fails if an input alone would not be a case like the others.
    pub fn require_plain_inputs(&self) -> Result<()> {
        match self.cases.first() {
            Some(first) if !self.cases.iter().any(SavedCase::is_plain_input) => {
                let in_list = "write new cases in cases.toml, and let `judge verify --fix` record their answers";
                let (what, help) = match first.kind() {
                    CaseKind::Program => ("has arguments or files", in_list),
                    CaseKind::Call => ("calls a function", in_list),
                    CaseKind::Test => ("is a unit test", "add a test to the suite"),
                };
                let message = format!(
                    "every case of `{}` {what}, and the judge can make up only standard input",
                    self.id
                );
                Err(Error::input(message).at(first.place().0).help(help))
            }
            _ => Ok(()),
        }
    }
}

/// How a time limit that is not stated follows from the slowest accepted solution.
#[derive(Clone, Copy, Debug)]
pub struct TimeInference {
    pub multiplier: f64,
    pub resolution: std::time::Duration,
}
