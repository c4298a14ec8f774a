//! `marks.json`: every mark of one assignment.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::class::corrections::Corrections;
use crate::class::intake::Catalog;
use crate::class::record::Record;
use crate::class::results::{Cell, Correction, LineComment, ProblemSummary, Student};
use crate::files;
use crate::model::{Cost, Error, Result, RubricItem, Size, round_score};

pub const FILE_NAME: &str = "marks.json";
const FORMAT: u32 = 1;
const LARGEST_FILE: Size = Size::mib(256);

/// The marks of one assignment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MarkBook {
    marks_format: u32,
    /// By problem, the items that were added to its rubric or given another cost.
    pub rubric: BTreeMap<String, Vec<OwnItem>>,
    pub placements: Vec<Placement>,
    /// By id.
    pub students: BTreeMap<String, StudentMarks>,
}

/// A rubric item as it was written while marking.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OwnItem {
    pub name: String,
    pub cost: Option<Cost>,
    /// The cost that the problem or the assignment gave the item then.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_place_of: Option<Cost>,
    /// What the problem was worth then.
    #[serde(default, skip_serializing_if = "is_default")]
    pub out_of: Option<f64>,
}

/// Whose a file or folder is and what it is for, as a row with a `path` says it in the corrections.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    pub path: String,
    /// Empty to leave it with its owner.
    pub student: String,
    /// Empty to let the judge find the problem, or `ignore`.
    pub problem: String,
}

/// One student's marks, with enough about the student to know them under another id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StudentMarks {
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub other_ids: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub extension: Option<Timestamp>,
    pub problems: BTreeMap<String, WorkMarks>,
}

/// The marks on one student's work at one problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WorkMarks {
    pub made_for: HandIn,
    #[serde(skip_serializing_if = "is_default")]
    pub reviewed: bool,
    /// The names of the ticked items.
    #[serde(skip_serializing_if = "is_default")]
    pub rubric: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub line_comments: Vec<LineComment>,
    #[serde(skip_serializing_if = "is_default")]
    pub late_waived: bool,
    /// Partial credit: the least that the cases count for.
    #[serde(skip_serializing_if = "is_default")]
    pub credit: Option<Cost>,
    #[serde(skip_serializing_if = "is_default")]
    pub score: Option<Setting<Option<f64>>>,
    #[serde(skip_serializing_if = "is_default")]
    pub adjust: Option<Setting<Option<f64>>>,
    #[serde(skip_serializing_if = "is_default")]
    pub comment: Option<Setting<Option<String>>>,
    #[serde(skip_serializing_if = "is_default")]
    pub waive: Option<Setting<Vec<String>>>,
}

/// The work that somebody was looking at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HandIn {
    /// Empty for missing work.
    pub source_hash: String,
    pub raw_score: Option<f64>,
    /// What the problem was worth.
    #[serde(skip_serializing_if = "is_default")]
    pub out_of: Option<f64>,
    /// Where the program lay in the download. It is empty for a team's, which never changes hands.
    #[serde(skip_serializing_if = "is_default")]
    pub path: String,
}

/// A value that the corrections file can give too. Whichever of the two was changed last counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setting<T: Default + PartialEq> {
    pub value: T,
    /// What the corrections file said at the time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_place_of: T,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl<T: Clone + Default + PartialEq> Setting<T> {
    /// `None` if the corrections file says the same.
    pub fn new(value: T, in_sheet: T) -> Option<Self> {
        (value != in_sheet).then_some(Self {
            value,
            in_place_of: in_sheet,
        })
    }

    /// Whether the corrections file has been given another value since.
    pub fn is_overruled_by(&self, in_sheet: &T) -> bool {
        !is_default(in_sheet) && *in_sheet != self.in_place_of && *in_sheet != self.value
    }
}

impl HandIn {
    pub fn of(cell: Cell) -> Self {
        let judgement = cell.graded().map(|graded| &graded.judgement);
        Self {
            source_hash: cell.source_hash().to_owned(),
            raw_score: judgement.and_then(|judgement| judgement.raw_score),
            ..Self::default()
        }
    }
}

impl WorkMarks {
    /// Whether it holds anything that the student sees.
    pub fn has_effect(&self) -> bool {
        let bare = Self {
            made_for: self.made_for.clone(),
            reviewed: self.reviewed,
            ..Self::default()
        };
        *self != bare
    }

    /// The rules that were waived while marking, if that stands in place of the student's `row`.
    pub fn waiver(&self, row: Option<&Correction>) -> Option<Correction> {
        let stands = |it: &&Setting<_>| row.is_none_or(|row| !it.is_overruled_by(&row.waive));
        Some(Correction {
            waive: self.waive.as_ref().filter(stands)?.value.clone(),
            ..Correction::default()
        })
    }

    pub fn is_empty(&self) -> bool {
        !self.reviewed && !self.has_effect()
    }
}

impl MarkBook {
    /// The marks of a record, which need not have any.
    pub fn of_record(record: &Record) -> Result<Self> {
        let book = Self::read(&record.folder)?;
        if record.replaces_another && !book.is_empty() {
            let message = "these marks belong to the assignment that would be replaced";
            let error = Error::input(message).at(record.folder.join(FILE_NAME));
            return Err(error.help("move the file away, or choose another --out"));
        }
        Ok(book)
    }

    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let bytes = files::read_bytes(&path, LARGEST_FILE)?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let book: Self = serde_json::from_slice(json).map_err(|error| {
            Error::input(format!("the marks cannot be read: {error}"))
                .at(&path)
                .line(error.line())
                .help("mend the file or put back a copy of it; moving it away drops every mark")
        })?;
        if book.marks_format > FORMAT {
            let error = Error::input("these marks are from a later judge").at(&path);
            return Err(error.help("update the judge"));
        }
        Ok(book)
    }

    /// Returns once the marks are on the disk, for nothing could make them again.
    pub fn write(&mut self, folder: &Path) -> Result<()> {
        self.marks_format = FORMAT;
        files::replace_private(&folder.join(FILE_NAME), |file| {
            serde_json::to_writer_pretty(&mut *file, self).map_err(io::Error::from)?;
            writeln!(file)?;
            file.flush()?;
            file.get_ref().sync_data()
        })
    }

    /// They come last, so they outweigh a row for the same path.
    pub fn add_placements(
        &self,
        rows: &mut Corrections,
        folder: &Path,
        catalog: &Catalog,
    ) -> Result<()> {
        let file = files::shortened(&folder.join(FILE_NAME));
        for it in &self.placements {
            rows.place([&it.student, &it.problem, &it.path], &file, catalog)?;
        }
        Ok(())
    }

    fn is_empty(&self) -> bool {
        self.rubric.is_empty() && self.placements.is_empty() && self.students.is_empty()
    }

    pub fn work(&self, student: &str, problem: &str) -> Option<&WorkMarks> {
        self.students.get(student)?.problems.get(problem)
    }

    pub fn extension(&self, student: &str) -> Option<Timestamp> {
        self.students.get(student)?.extension
    }

    /// The problem's own rubric with what was changed while marking. Of two costs, the one that was
    /// changed last counts. A cost keeps its share when the problem's points change.
    pub fn rubric_of(&self, problem: &ProblemSummary) -> Vec<RubricItem> {
        let mut items = problem.rubric.clone();
        let due = |cost: Option<Cost>| cost.map(|cost| round_score(cost.points(problem.points)));
        for own in self.rubric.get(&problem.id).into_iter().flatten() {
            let then = own.out_of.filter(|&points| points > 0.0);
            let factor = then.map_or(1.0, |then| problem.points / then);
            let [cost, in_place_of] =
                [own.cost, own.in_place_of].map(|it| Some(it?.scaled(factor)));
            match items.iter_mut().find(|item| item.name == own.name) {
                Some(item) if due(item.cost) == due(in_place_of) => item.cost = cost,
                Some(_) => {}
                // It has been taken out of the rubric since.
                None if own.in_place_of.is_some() => {}
                None => items.push(RubricItem {
                    name: own.name.clone(),
                    cost,
                }),
            }
        }
        items
    }

    /// The student's entry, which is made if there is none.
    pub fn entry(&mut self, student: &Student) -> &mut StudentMarks {
        let marks = self.students.entry(student.id.clone()).or_default();
        marks.name.clone_from(&student.name);
        marks.other_ids.clone_from(&student.other_ids);
        marks
    }

    /// Drops the entries that say nothing.
    pub fn prune(&mut self) {
        self.rubric.retain(|_, items| !items.is_empty());
        self.students.retain(|_, marks| {
            marks.problems.retain(|_, work| !work.is_empty());
            marks.extension.is_some() || !marks.problems.is_empty()
        });
    }
}
