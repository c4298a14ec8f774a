//! One student's result at one problem.

use std::fmt;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

use crate::files;
use crate::model::{
    Clip, Cost, Difference, Judgement, Verdict, round_score, serialize_optional_score,
    serialize_score, text,
};
use crate::problem::is_same_name;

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
    /// The student's own deadline, if they were given one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extension: Option<Timestamp>,
    /// The points that lateness cost.
    #[serde(serialize_with = "serialize_score")]
    pub penalty: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub correction: Option<Correction>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks: Option<Box<Marks>>,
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
    /// The names of the rules that cost this student nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waive: Vec<String>,
    /// What the judge had given when the teacher changed the score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_for: Option<Mark>,
}

/// The marks that a person has made on a result. Its score, deductions, lateness and correction
/// already include them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub reviewed: bool,
    /// They were made for another hand-in, or for another score from the cases.
    pub outdated: bool,
    pub late_waived: bool,
    /// The least that the cases count for, before deductions and lateness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credit: Option<Cost>,
    pub line_comments: Vec<LineComment>,
    pub unmarked: Unmarked,
}

/// What a result would have without its marks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Unmarked {
    pub correction: Option<Correction>,
    pub late: Option<Lateness>,
    pub extension: Option<Timestamp>,
}

/// A comment on one line of a student's source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineComment {
    /// That of the hand-in on which it was made.
    pub source_hash: String,
    pub file: String,
    pub line: usize,
    /// The line itself, by which the comment still makes sense once the hand-in is replaced.
    pub code: String,
    pub text: String,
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
    /// What went wrong, as a case would say it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}

/// A problem for which no program of a student's was found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Missing {
    pub student: String,
    pub problem: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub correction: Option<Correction>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks: Option<Box<Marks>>,
    /// Why the student may have handed it in all the same. There is then no score until a
    /// correction gives one. It is for the teacher's eyes only: it may name other students.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pending: Option<String>,
}

impl Correction {
    /// Whether the teacher wrote the same for both. A stored correction has rounded numbers.
    pub fn is_same_row_as(&self, other: &Self) -> bool {
        let rounded = |it: &Self| [it.score, it.adjust].map(|points| points.map(round_score));
        rounded(self) == rounded(other)
            && self.comment == other.comment
            && self.waive == other.waive
    }

    /// As it reads once it has been stored.
    pub fn rounded(&self) -> Self {
        Self {
            score: self.score.map(round_score),
            adjust: self.adjust.map(round_score),
            ..self.clone()
        }
    }

    pub fn waives(&self, rule: &str) -> bool {
        self.waive.iter().any(|name| is_same_name(name, rule))
    }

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

    /// The share of a problem worth `points` that was given as partial credit, if that is more than
    /// the cases gave.
    pub fn credited(&self, points: f64) -> Option<f64> {
        let credit = self.marks.as_ref()?.credit.filter(|_| points > 0.0)?;
        let share = (credit.points(points) / points).min(1.0);
        (share > self.earned()?).then_some(share)
    }

    /// The hint by which a short text is shown as it was read for compiling.
    pub fn region(&self) -> Option<text::Region> {
        let mut notes = self.judgement.notes.iter();
        let was_korean = notes.any(|note| note.contains("from CP949"));
        was_korean.then_some(text::Region::Korea)
    }

    /// The text of a line, counted from 1.
    pub fn source_line(&self, file: &str, line: usize) -> Option<String> {
        let (_, clip) = self.sources(usize::MAX).find(|(name, _)| *name == file)?;
        Some(clip?.text.lines().nth(line.checked_sub(1)?)?.to_owned())
    }

    /// Reads the judged files one at a time: each one's name and its first `limit` bytes, decoded
    /// for display. The text is `None` for an executable, and for a file that can no longer be
    /// read.
    pub fn sources(&self, limit: usize) -> impl Iterator<Item = (&str, Option<Clip>)> {
        let hint = self.region();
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
pub(super) fn serialize_exactly<S: Serializer>(
    number: &f64,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if (number - round_score(*number)).abs() < 1e-9 {
        serialize_score(number, serializer)
    } else {
        serializer.serialize_f64(*number)
    }
}
