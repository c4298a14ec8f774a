//! A graded class, as `results.json` holds it. The field names are the JSON interface.
//!
//! Every score in here is final and rounded. Each result also keeps the unrounded share that it
//! earned, so its score can be worked out again.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

use crate::files;
use crate::model::{
    Clip, Judgement, Locale, SandboxLevel, Verdict, round_score, round_score_of,
    serialize_optional_score, serialize_score, text,
};

/// The reason why a report or a screenshot is among the ignored files.
pub const BESIDE_PROGRAM: &str = "handed in beside the program";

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
}

/// A column of the gradebook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemSummary {
    pub id: String,
    pub title: String,
    #[serde(serialize_with = "serialize_exactly")]
    pub points: f64,
    /// BLAKE3 of the cases' names, inputs and answers.
    pub cases_hash: String,
    /// The names of the cases that students may see. All others are secret.
    pub samples: Vec<String>,
}

/// A row of the gradebook.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Student {
    /// The roster's id, else the platform's, else the folder's name. Unique, but not safe as a file
    /// name.
    pub id: String,
    /// Empty if nothing tells it.
    pub name: String,
    /// What else the download or the roster calls them: Canvas's `ID`, Moodle's participant, a user
    /// name.
    pub other_ids: Vec<String>,
    /// `None` if no roster was given.
    pub on_roster: Option<bool>,
}

/// The attempt that counts, of one student at one problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Graded {
    pub student: String,
    pub name: String,
    #[serde(flatten)]
    pub judgement: Judgement,
    /// The files that were judged, by their names within the submission.
    pub files: Vec<String>,
    /// `None` where the download does not tell.
    pub submitted_at: Option<Timestamp>,
    pub late: Option<Lateness>,
    /// The points that lateness cost.
    #[serde(serialize_with = "serialize_score")]
    pub penalty: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub correction: Option<Correction>,
    /// Every attempt, oldest first, the one that counts among them.
    pub attempts: Vec<Attempt>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    /// The teacher added the program with `--as-student`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub added_by_hand: bool,
    /// The hash of the cases that it was judged by, if they are no longer the problem's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases_hash: Option<String>,
    /// The final score before rounding, from which totals are added up.
    #[serde(skip)]
    pub unrounded_score: Option<f64>,
    /// Where each of `files` lies while the command runs.
    #[serde(skip)]
    pub locations: Vec<PathBuf>,
}

/// How late some work is, and what that costs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lateness {
    /// Minutes begun since the student's deadline; `None` if the platform only marks the work as
    /// late.
    pub minutes: Option<u64>,
    /// The share of the earned score that is taken off, from 0 to 100.
    #[serde(serialize_with = "serialize_exactly")]
    pub percent: f64,
}

/// What the teacher changed. The result's `score` already includes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// Stands in place of the judge's score and of any penalty.
    #[serde(serialize_with = "serialize_optional_score")]
    pub score: Option<f64>,
    /// Points added after any penalty; negative to take some off.
    #[serde(serialize_with = "serialize_optional_score")]
    pub adjust: Option<f64>,
    /// For the student to read.
    pub comment: Option<String>,
    /// What the judge had given when the teacher changed the score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_for: Option<Mark>,
}

/// One of the programs that a student handed in for a problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub submission: String,
    pub submitted_at: Option<Timestamp>,
    pub counts: bool,
    /// `None` if it was not judged.
    pub verdict: Option<Verdict>,
    /// After any penalty.
    #[serde(serialize_with = "serialize_optional_score")]
    pub score: Option<f64>,
}

/// A small, freshly generated input that the submission fails on. It is no secret case, so the
/// student may see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub verdict: Verdict,
}

/// A problem for which no program of a student's was found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Missing {
    pub student: String,
    pub problem: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub correction: Option<Correction>,
    /// Why the student may have handed it in all the same. There is then no score until a
    /// correction gives one. It is for the teacher's eyes only: it may name other students.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pending: Option<String>,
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

/// One line of a gradebook.
pub struct Row<'a> {
    pub student: &'a Student,
    /// One for each of `Results::problems`.
    pub cells: Vec<Cell<'a>>,
    /// What all problems are worth.
    points: f64,
}

/// One student's work at one problem.
#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Graded(&'a Graded),
    Missing(Option<&'a Correction>),
    /// No program was found, but that may not be the student's fault, and the teacher has given no
    /// score yet.
    Pending(&'a Missing),
}

impl Missing {
    pub fn cell(&self) -> Cell<'_> {
        let has_score = self
            .correction
            .as_ref()
            .is_some_and(|correction| correction.score.is_some());
        if self.pending.is_some() && !has_score {
            Cell::Pending(self)
        } else {
            Cell::Missing(self.correction.as_ref())
        }
    }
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
        self.warnings
            .sort_by_cached_key(|it| it.student.as_deref().map(row));
        let mut said = HashSet::new();
        self.warnings
            .retain(|it| said.insert((it.student.clone(), it.message.clone())));
        for files in [&mut self.unmatched, &mut self.ignored] {
            files.sort_by_cached_key(|it| (it.student.as_deref().map(row), it.path.clone()));
            files.dedup();
        }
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

impl Student {
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        [&self.id].into_iter().chain(&self.other_ids)
    }

    /// The name, or nothing if it only repeats the id.
    pub fn distinct_name(&self) -> &str {
        if self.name == self.id { "" } else { &self.name }
    }
}

impl Row<'_> {
    pub fn handed_in(&self) -> bool {
        self.cells.iter().any(|cell| cell.graded().is_some())
    }

    /// `None` while any cell has no score.
    pub fn total(&self) -> Option<f64> {
        self.total_out_of(self.points)
    }

    /// The total on another scale. It is rounded once, and never up to full marks.
    pub fn total_out_of(&self, points: f64) -> Option<f64> {
        let unrounded = |cell: &Cell| {
            cell.graded()
                .and_then(|graded| graded.unrounded_score)
                .or(cell.score())
        };
        let total: f64 = self.cells.iter().map(unrounded).sum::<Option<f64>>()?;
        Some(round_score_of(
            if points == self.points {
                total
            } else {
                total * points / self.points
            },
            points,
        ))
    }
}

impl<'a> Cell<'a> {
    pub fn graded(self) -> Option<&'a Graded> {
        match self {
            Self::Graded(graded) => Some(graded),
            Self::Missing(_) | Self::Pending(_) => None,
        }
    }

    pub fn mark(self) -> Mark {
        Mark {
            verdict: self.graded().map(|graded| graded.judgement.verdict),
            score: self.score(),
        }
    }

    pub fn is_pending(self) -> bool {
        matches!(self, Self::Pending(_))
    }

    /// The word that stands in place of a verdict where there is no program.
    pub fn absence(self) -> &'static str {
        if self.is_pending() {
            "pending"
        } else {
            "missing"
        }
    }

    /// Whether the teacher changed the score. A comment alone does not.
    pub fn is_corrected(self) -> bool {
        self.correction()
            .is_some_and(|correction| correction.score.or(correction.adjust).is_some())
    }

    /// `None` for a `JE` and for pending work. Missing work is worth nothing unless the teacher
    /// says otherwise.
    pub fn score(self) -> Option<f64> {
        match self {
            Self::Graded(graded) => graded.judgement.score,
            Self::Pending(_) => None,
            Self::Missing(None) => Some(0.0),
            Self::Missing(Some(correction)) => correction.apply(Some(0.0)).map(round_score),
        }
    }

    pub fn correction(self) -> Option<&'a Correction> {
        match self {
            Self::Graded(graded) => graded.correction.as_ref(),
            Self::Missing(correction) => correction,
            Self::Pending(missing) => missing.correction.as_ref(),
        }
    }
}

impl Correction {
    pub fn apply(&self, earned: Option<f64>) -> Option<f64> {
        self.score
            .or(earned)
            .map(|score| (score + self.adjust.unwrap_or(0.0)).max(0.0))
    }
}

impl Graded {
    /// Its student and problem.
    pub fn pair(&self) -> (String, String) {
        (self.student.clone(), self.judgement.problem.clone())
    }

    /// The path and the hash of its program.
    pub fn source(&self) -> (String, Option<String>) {
        (
            self.judgement.submission.clone(),
            self.judgement.source_hash.clone(),
        )
    }

    /// The share of the problem that the cases gave. Stored results need not state it.
    pub fn earned(&self) -> Option<f64> {
        let Judgement {
            earned,
            raw_score,
            max_score,
            ..
        } = self.judgement;
        earned.or(raw_score.map(|raw| {
            if max_score > 0.0 {
                raw / max_score
            } else {
                0.0
            }
        }))
    }

    /// Reads the judged files one at a time: each one's name and its first `limit` bytes, decoded
    /// for display. The text is `None` for an executable, and for a file that can no longer be
    /// read.
    pub fn sources(&self, limit: usize) -> impl Iterator<Item = (&str, Option<Clip>)> {
        // A short text is shown as it was read for compiling.
        let was_korean = self
            .judgement
            .notes
            .iter()
            .any(|note| note.contains("from CP949"));
        let hint = was_korean.then_some(text::Region::Korea);
        self.files.iter().enumerate().map(move |(index, name)| {
            let bytes = self
                .locations
                .get(index)
                .and_then(|path| files::read_bytes(path, files::TEXT_LIMIT).ok());
            let clip = bytes.and_then(|bytes| {
                let decoded = text::decode_with_hint(&bytes, hint).0;
                (!decoded.contains('\0'))
                    .then(|| Clip::of(text::unix_newlines(&decoded).as_bytes(), limit))
            });
            (name.as_str(), clip)
        })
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

/// A verdict with its score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// `None` for missing work.
    pub verdict: Option<Verdict>,
    /// `None` for a `JE`.
    #[serde(serialize_with = "serialize_optional_score")]
    pub score: Option<f64>,
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = self
            .score
            .map(|score| format!("{score} "))
            .unwrap_or_default();
        write!(
            f,
            "{score}{}",
            self.verdict.map_or("missing", Verdict::code)
        )
    }
}

/// Writes a number that scores are worked out from without rounding it, and a whole one as an
/// integer.
fn serialize_exactly<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if (number - round_score(*number)).abs() < 1e-9 {
        serialize_score(number, serializer)
    } else {
        serializer.serialize_f64(*number)
    }
}

/// For each student, their id as a file name. One that had to be changed, or that differs from
/// another only in case, gains a hash, so that no two students share a file on any file system.
pub fn file_stems(students: &[Student]) -> Vec<String> {
    const LONGEST_STEM: usize = 120;
    let mut spellings: HashMap<String, usize> = HashMap::new();
    students
        .iter()
        .for_each(|student| *spellings.entry(student.id.to_lowercase()).or_default() += 1);
    let stem = |id: &str| {
        let safe = id.trim_start_matches(['.', '-']).replace(
            |c: char| !c.is_alphanumeric() && !" -_.@()".contains(c),
            "_",
        );
        let safe = Clip::of(safe.as_bytes(), LONGEST_STEM).text;
        if safe == id && !id.is_empty() && spellings[&id.to_lowercase()] == 1 {
            return safe;
        }
        format!("{safe}~{}", &blake3::hash(id.as_bytes()).to_hex()[..12])
    };
    students.iter().map(|student| stem(&student.id)).collect()
}
