//! The whole of `results.json`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::path::PathBuf;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::row::{Cell, Row};
use super::similar::SimilarPair;
use super::student::Student;
use super::work::{Graded, Missing, serialize_exactly};
use crate::model::{Error, Locale, Result, RubricItem, SandboxLevel, round_score, text};
use crate::workspace::assignment::Zone;

/// The reason why a report or a screenshot is among the ignored files.
pub const BESIDE_PROGRAM: &str = "handed in beside the program";
/// The reason why a file that the teacher gave to `ignore` is among them.
pub const SET_ASIDE: &str = "set aside in the corrections file";

/// The grades of one assignment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub schema: u32,
    pub sandbox: SandboxLevel,
    /// The assignment's title, if one was graded.
    pub assignment: Option<String>,
    pub deadline: Option<Timestamp>,
    /// The assignment's: a name such as `Asia/Seoul`, or an offset such as `+09:00`.
    pub timezone: Option<String>,
    /// What lateness costs, so that an extension can be given without the assignment at hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late_terms: Option<LateTerms>,
    pub layout: Layout,
    pub feedback: FeedbackPolicy,
    /// In the order of a gradebook's columns.
    pub problems: Vec<ProblemSummary>,
    /// Everyone on the roster or in the download, in natural order of `id`.
    pub students: Vec<Student>,
    /// By student, then by problem. Each pair of them is either here or in `missing`, once.
    pub results: Vec<Graded>,
    pub missing: Vec<Missing>,
    /// Files that were not graded and that the teacher should look at.
    pub unmatched: Vec<Unmatched>,
    /// Files that need no look: build output, project settings, a platform's receipts, earlier
    /// attempts.
    pub ignored: Vec<Unmatched>,
    pub warnings: Vec<Warning>,
    /// The suspect pairs, the most similar first. `None` if the programs were not compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub similar: Option<Vec<SimilarPair>>,
}

/// An assignment's `late` table, in plain numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LateTerms {
    pub percent: f64,
    pub percent_per_day: f64,
    pub percent_per_hour: f64,
    pub max_percent: Option<f64>,
    pub grace_seconds: u64,
    pub cutoff_days: Option<u16>,
}

/// How the download was laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    Canvas,
    Moodle,
    Blackboard,
    Gradescope,
    Brightspace,
    Autolab,
    /// A folder, an archive or a file for each student.
    #[default]
    Plain,
    /// As the teacher's own pattern describes it.
    Pattern,
}

/// What the students' pages may show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeedbackPolicy {
    pub locale: Locale,
    /// Whether secret cases show more than their verdict.
    pub reveal_secret: bool,
    /// Whether a student is told the line of their near miss.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub near_misses: bool,
}

/// A column of the gradebook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemSummary {
    pub id: String,
    pub title: String,
    /// The heading of its Korean statement, where the students' pages are in Korean.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub korean_title: Option<String>,
    #[serde(serialize_with = "serialize_exactly")]
    pub points: f64,
    /// BLAKE3 of the cases' names, inputs and answers.
    pub cases_hash: String,
    /// The names of the cases that students may see. All others are secret.
    pub samples: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rubric: Vec<RubricItem>,
    /// By case, where the whole of a long input lies while the command runs.
    #[serde(skip)]
    pub inputs: BTreeMap<String, PathBuf>,
}

/// A file that was not graded, and why.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unmatched {
    /// `None` if the file is nobody's.
    pub student: Option<String>,
    /// Within the download; an archive reads as a folder.
    pub path: String,
    pub reason: String,
    /// The problem whose samples the program passes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
}

/// Something for the teacher's eyes only: it may name other students.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    pub message: String,
}

impl Results {
    pub fn rows(&self) -> Vec<Row<'_>> {
        let graded = self
            .results
            .iter()
            .map(|it| ((&it.student, &it.judgement.problem), Cell::Graded(it)));
        let missing = self
            .missing
            .iter()
            .map(|it| ((&it.student, &it.problem), it.cell()));
        let cells: HashMap<_, _> = graded.chain(missing).collect();
        let cell = |student, problem| {
            cells
                .get(&(student, problem))
                .copied()
                .unwrap_or(Cell::Missing(None))
        };
        let rows = self.students.iter().map(|student| Row {
            student,
            cells: self
                .problems
                .iter()
                .map(|problem| cell(&student.id, &problem.id))
                .collect(),
            points: self.problems.iter().map(|problem| problem.points).sum(),
        });
        rows.collect()
    }

    /// Puts every list into its one order, so that a merged class reads as one that was graded at
    /// once.
    pub fn sort(&mut self) {
        self.students
            .sort_by(|a, b| text::natural_cmp(&a.id, &b.id));
        let rows: HashMap<&str, usize> = self
            .students
            .iter()
            .zip(0..)
            .map(|(it, row)| (it.id.as_str(), row))
            .collect();
        let row = |student: &str| rows.get(student).copied();
        let column = |problem: &str| self.problems.iter().position(|it| it.id == problem);
        self.results
            .sort_by_cached_key(|it| (row(&it.student), column(&it.judgement.problem)));
        self.missing
            .sort_by_cached_key(|it| (row(&it.student), column(&it.problem)));
        for files in [&mut self.unmatched, &mut self.ignored] {
            files.sort_by_cached_key(|it| (it.student.as_deref().map(row), it.path.clone()));
            files.dedup();
        }
        self.sort_warnings();
    }

    pub fn sort_warnings(&mut self) {
        let ids = self.students.iter().map(|student| student.id.as_str());
        let rows: HashMap<&str, usize> = ids.zip(0..).collect();
        self.warnings
            .sort_by_cached_key(|it| it.student.as_deref().map(|id| rows.get(id)));
        let mut said = HashSet::new();
        self.warnings
            .retain(|it| said.insert((it.student.clone(), it.message.clone())));
    }

    /// The place of a problem among `problems`.
    pub fn column(&self, id: &str) -> Result<usize> {
        let column = self.problems.iter().position(|problem| problem.id == id);
        column.ok_or_else(|| Error::input(format!("these grades have no problem `{id}`")))
    }

    pub fn problem(&self, id: &str) -> Result<&ProblemSummary> {
        Ok(&self.problems[self.column(id)?])
    }

    /// The assignment's zone, else that of this machine.
    pub fn zone(&self) -> TimeZone {
        let named = self.timezone.clone().map(Zone::try_from);
        named
            .and_then(Result::ok)
            .map_or_else(TimeZone::system, |zone| zone.0)
    }

    pub fn in_zone(&self, time: Timestamp) -> ZonedDateTime {
        time.to_zoned_datetime(self.zone())
    }

    /// A time as the teacher would type it.
    pub fn local_time(&self, time: Timestamp) -> String {
        self.in_zone(time).strftime("%Y-%m-%d %H:%M").to_string()
    }

    /// The owner and the path of every program, and of every file that is listed.
    pub fn files(&self) -> HashSet<(Option<String>, String)> {
        let listed = self
            .unmatched
            .iter()
            .chain(&self.ignored)
            .map(|file| (file.student.clone(), file.path.clone()));
        listed
            .chain(
                self.results
                    .iter()
                    .map(|it| (Some(it.student.clone()), it.judgement.submission.clone())),
            )
            .collect()
    }

    /// By student, the paths of the documents that came with their programs.
    pub fn documents(&self) -> HashMap<&str, Vec<&str>> {
        let mut documents: HashMap<&str, Vec<&str>> = HashMap::new();
        for file in self
            .ignored
            .iter()
            .filter(|file| file.reason == BESIDE_PROGRAM)
        {
            documents
                .entry(file.student.as_deref().unwrap_or_default())
                .or_default()
                .push(&file.path);
        }
        documents
    }

    /// The ids of the students who have any.
    pub fn with_unmatched_files(&self) -> HashSet<&str> {
        self.unmatched
            .iter()
            .filter_map(|file| file.student.as_deref())
            .collect()
    }

    pub fn max_total(&self) -> f64 {
        round_score(self.problems.iter().map(|problem| problem.points).sum())
    }
}

impl ProblemSummary {
    pub fn title_in(&self, locale: Locale) -> &str {
        locale.pick(
            &self.title,
            self.korean_title.as_ref().unwrap_or(&self.title),
        )
    }
}

impl Warning {
    pub fn general(message: impl Into<String>) -> Self {
        Self {
            student: None,
            message: message.into(),
        }
    }

    pub fn about(student: &str, message: impl Into<String>) -> Self {
        Self {
            student: Some(student.to_owned()),
            message: message.into(),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.student {
            Some(student) => write!(f, "{student}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}
