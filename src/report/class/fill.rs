//! Totals written into one column of a copy of the teacher's own sheet. Every other cell stays as
//! it is.
//!
//! A grade goes only into a row that is surely its student's, and only on the scale that the column
//! states.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::grade_column::{brightspace_points, grade_column, number_in, stated_points};
use super::worksheet_comment;
use crate::class::intake::is_full_korean_name;
use crate::class::results::{Cell, Layout, Results, Row, Student};
use crate::class::roster::{Columns, Identifiers, Roster, RosterEntry, RosterMatch};
use crate::files::sheet::{Edit, Spreadsheet, Value};
use crate::model::text::fold;
use crate::model::{Error, Result};

/// Starts the copy's name.
pub const PREFIX: &str = "filled-";

/// The flags `--fill-column` and `--fill-scale`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FillOptions {
    pub column: Option<String>,
    /// Convert totals to the points that the column is out of.
    pub scale: bool,
}

/// A sheet that has been checked and is ready to take grades.
pub struct Fill {
    book: Spreadsheet,
    sheet: usize,
    roster: Roster,
    column: usize,
    heading: String,
    /// What the column is out of, where totals are converted to that.
    scaled_to: Option<f64>,
    /// The most that the platform takes, where it drops a higher grade.
    ceiling: Option<f64>,
    /// Moodle's column `Grade can be changed`.
    changeable: Option<usize>,
    /// Moodle's column `Feedback comments`.
    comments: Option<usize>,
    pub(super) options: FillOptions,
}

/// What was written into a sheet, and what the teacher should look at.
#[derive(Clone, Debug, Default)]
pub struct Filled {
    pub file_name: String,
    pub heading: String,
    pub scaled_to: Option<f64>,
    pub grades: usize,
    /// Students, each with what became of their grade.
    pub remarks: Vec<(String, String)>,
    /// Rows of the sheet that no graded student has.
    pub untouched: Vec<String>,
}

/// Which students fit which rows of the sheet.
#[derive(Default)]
struct Claims<'a> {
    /// By the lines that list one student.
    by_lines: BTreeMap<&'a [usize], Vec<&'a Row<'a>>>,
    /// The first lines of students who may own work that was graded under another id.
    in_doubt: HashSet<usize>,
}

impl Filled {
    fn remark(&mut self, row: &Row, text: impl Into<String>) {
        self.remarks.push((row.student.id.clone(), text.into()));
    }
}

impl Fill {
    /// Finds every fault of the sheet that can be known before grading. `title` is the
    /// assignment's.
    pub fn open(
        path: &Path,
        options: FillOptions,
        title: Option<&str>,
        max_total: f64,
    ) -> Result<Self> {
        let fill = Self::of(Spreadsheet::read(path)?, options, title, max_total)
            .map_err(|error| error.at(path))?;
        let lines = fill.roster.entries.iter().flat_map(|entry| &entry.lines);
        let trial: Vec<Edit> = lines
            .map(|&line| Edit {
                line,
                column: fill.column,
                value: Value::Empty,
            })
            .collect();
        fill.book.edited(fill.sheet, &trial)?;
        Ok(fill)
    }

    fn of(
        book: Spreadsheet,
        options: FillOptions,
        title: Option<&str>,
        max_total: f64,
    ) -> Result<Self> {
        let tables = book.sheets.iter().enumerate().filter_map(|(index, sheet)| {
            let columns = Columns::find(sheet)?;
            Some((index, sheet, &sheet.rows[columns.header?], columns))
        });
        let Some((index, sheet, header, columns)) =
            tables.rev().max_by_key(|table| table.3.strength())
        else {
            return Err(Error::input("no column of student numbers or names was found")
                .help("give --fill the sheet that the platform exports, or head the columns `id` and `name`"));
        };
        let column = grade_column(header, &columns, options.column.as_deref(), title)?;
        let heading = header.cell(column).to_owned();
        let points = stated_points(sheet, header, &columns, column);
        let scaled_to = match (points, options.scale) {
            (Some(points), _) if points == max_total => None,
            (Some(points), true) if points > 0.0 && max_total > 0.0 => Some(points),
            (Some(points), _) => {
                return Err(Error::input(format!(
                    "`{heading}` is out of {points}, but the grades are out of {max_total}"
                ))
                .help("add --fill-scale to convert them, or set the assignment's points in judge.toml"));
            }
            (None, true) => {
                return Err(Error::input(format!(
                    "the sheet does not say what `{heading}` is out of"
                ))
                .help("leave out --fill-scale, and set the assignment's points in judge.toml"));
            }
            (None, false) => None,
        };
        let is_capped = columns.worksheet.is_some() || brightspace_points(&heading).is_some();
        let ceiling = points.filter(|_| is_capped);
        let worksheet_column = |names: [&str; 2]| {
            let position = header
                .cells
                .iter()
                .position(|cell| names.contains(&fold(cell).as_str()));
            position.filter(|_| columns.worksheet.is_some())
        };
        if worksheet_column(["scale", "skala"]) == Some(column + 1) {
            return Err(Error::input(format!("`{heading}` takes the words of a scale, and Moodle would drop numbers"))
                .help("set the assignment's grade type to points in Moodle, and download the worksheet again"));
        }
        let changeable = worksheet_column(["gradecanbechanged", "bewertungkanngeändertwerden"]);
        let comments = header
            .cells
            .iter()
            .position(|it| worksheet_comment::is_heading(it));
        let comments = comments.filter(|&it| columns.worksheet.is_some() && it != column);
        let roster = Roster::of_sheet(sheet, &columns)?;
        Ok(Self {
            roster,
            sheet: index,
            column,
            heading,
            scaled_to,
            ceiling,
            changeable,
            comments,
            options,
            book,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.book.path
    }

    pub(super) fn name(&self) -> String {
        crate::files::name_of(self.path().file_name().unwrap_or_default().as_ref())
    }

    pub(super) fn apply(&self, results: &Results, rows: &[Row]) -> Result<(Filled, Vec<u8>)> {
        let (heading, scaled_to) = (self.heading.clone(), self.scaled_to);
        let mut filled = Filled {
            file_name: format!("{PREFIX}{}", self.name()),
            heading,
            scaled_to,
            ..Filled::default()
        };
        let claims = self.claim_rows(results.layout, rows, &mut filled);
        let with_ungraded_files = results.with_unmatched_files();
        let mut edits = Vec::new();
        for (&lines, claimants) in &claims.by_lines {
            let [row] = claimants[..] else {
                for row in claimants {
                    filled.remark(
                        row,
                        format!("not written: line {} fits another student too", lines[0]),
                    );
                }
                continue;
            };
            if !row.handed_in() && claims.in_doubt.contains(&lines[0]) {
                filled.remark(row, "not written: work under another id may be theirs");
                continue;
            }
            if row.cells.iter().any(|cell| cell.is_pending()) {
                filled.remark(row, "not written: their work is pending");
                continue;
            }
            if with_ungraded_files.contains(row.student.id.as_str())
                && row.cells.iter().any(is_plainly_missing)
            {
                filled.remark(
                    row,
                    "counts a problem as missing, though they have files that were not graded",
                );
            }
            let grade = self.grade_of(row, &mut filled);
            for &line in lines {
                if let Some(edit) = self.edit(line, row, grade, &mut filled) {
                    filled.grades += usize::from(grade.is_some());
                    edits.extend([edit].into_iter().chain(self.comment(line, results, row)));
                }
            }
        }
        let unclaimed = self
            .roster
            .entries
            .iter()
            .filter(|entry| !claims.by_lines.contains_key(&entry.lines[..]));
        filled.untouched = unclaimed
            .map(described)
            .chain(self.roster.notes.iter().cloned())
            .collect();
        Ok((filled, self.book.edited(self.sheet, &edits)?))
    }

    fn claim_rows<'a>(
        &'a self,
        layout: Layout,
        rows: &'a [Row<'a>],
        filled: &mut Filled,
    ) -> Claims<'a> {
        let mut uses_of_name: HashMap<&str, usize> = HashMap::new();
        for row in rows {
            *uses_of_name.entry(&row.student.name).or_default() += 1;
        }
        let mut claims = Claims::default();
        for row in rows {
            match self.find(
                row.student,
                layout,
                uses_of_name[row.student.name.as_str()] == 1,
            ) {
                RosterMatch::ById(entry) | RosterMatch::ByName(entry) => {
                    claims.by_lines.entry(&entry.lines).or_default().push(row)
                }
                RosterMatch::Unsure(entries) => {
                    if row.handed_in() {
                        claims
                            .in_doubt
                            .extend(entries.iter().map(|entry| entry.lines[0]));
                    }
                    let names: Vec<String> = entries.into_iter().map(described).collect();
                    filled.remark(row, format!("not written: may be {}", names.join(" or ")));
                }
                RosterMatch::Nobody => filled.remark(row, "not written: has no row in the sheet"),
            }
        }
        claims
    }

    /// The student's total on the column's scale. `None` after a judge error.
    fn grade_of(&self, row: &Row, filled: &mut Filled) -> Option<f64> {
        let total = self
            .scaled_to
            .map_or(row.total(), |points| row.total_out_of(points))?;
        match self.ceiling {
            Some(ceiling) if total > ceiling => {
                filled.remark(
                    row,
                    format!("{total} is written as {ceiling}, the most that the platform takes"),
                );
                Some(ceiling)
            }
            _ => Some(total),
        }
    }

    /// `None` if the cell on this line is to stay as it is.
    fn edit(
        &self,
        line: usize,
        row: &Row,
        grade: Option<f64>,
        filled: &mut Filled,
    ) -> Option<Edit> {
        if let Some(reason) = self.why_closed(line) {
            filled.remark(row, format!("not written: the sheet says {reason}"));
            return None;
        }
        if let Some(before) =
            number_in(self.cell(line, self.column)).filter(|&before| Some(before) != grade)
        {
            // The teacher may have graded work that never went through the download.
            if row.cells.iter().all(is_plainly_missing) {
                filled.remark(
                    row,
                    format!("the sheet's {before} stays, as the download has no program of theirs"),
                );
                return None;
            }
            let after = grade.map_or_else(|| "an empty cell".to_owned(), |grade| grade.to_string());
            filled.remark(row, format!("the sheet's {before} was replaced by {after}"));
        }
        Some(Edit {
            line,
            column: self.column,
            value: grade.into(),
        })
    }

    /// A comment that the teacher wrote in Moodle stays.
    fn comment(&self, line: usize, results: &Results, row: &Row) -> Option<Edit> {
        let column = self.comments?;
        let present = self.cell(line, column);
        (present.is_empty() || worksheet_comment::is_ours(present)).then(|| Edit {
            line,
            column,
            value: worksheet_comment::of(results, row).map_or(Value::Empty, Value::Text),
        })
    }

    fn find(&self, student: &Student, layout: Layout, has_own_name: bool) -> RosterMatch<'_> {
        let label = if student.name.is_empty() {
            &student.id
        } else {
            &student.name
        };
        let ids: Vec<&str> = [&student.id]
            .into_iter()
            .chain(&student.other_ids)
            .map(String::as_str)
            .collect();
        let by_ids = || {
            self.roster.find(&Identifiers {
                ids: &ids,
                platform_id: None,
                label,
            })
        };
        match layout {
            _ if student.on_roster == Some(true) => by_ids().checked_against(&student.name),
            Layout::Canvas | Layout::Moodle => self.roster.find(&Identifiers {
                ids: &[],
                platform_id: Some(&student.id),
                label,
            }),
            Layout::Brightspace => self.roster.find_by_full_name(label),
            // The word beside a typed number may be the name of the work.
            Layout::Plain if !(has_own_name && is_full_korean_name(&student.name)) => by_ids(),
            _ => by_ids().checked_against(&student.name),
        }
    }

    /// Why a row takes no grade.
    fn why_closed(&self, line: usize) -> Option<&'static str> {
        let is_locked = |column| matches!(fold(self.cell(line, column)).as_str(), "no" | "nein");
        match fold(self.cell(line, self.column)).as_str() {
            "ex" | "exempt" => Some("excused (EX)"),
            "na" => Some("that the work is not assigned to them (N/A)"),
            _ => self
                .changeable
                .is_some_and(is_locked)
                .then_some("that the grade cannot be changed"),
        }
    }

    fn cell(&self, line: usize, column: usize) -> &str {
        let rows = &self.book.sheets[self.sheet].rows;
        rows.binary_search_by_key(&line, |row| row.line)
            .map_or("", |index| rows[index].cell(column))
    }
}

fn is_plainly_missing(cell: &Cell) -> bool {
    matches!(cell, Cell::Missing(_)) && !cell.is_corrected()
}

fn described(entry: &RosterEntry) -> String {
    let name = if entry.name == entry.id {
        ""
    } else {
        &entry.name
    };
    format!(
        "{} (line {})",
        format!("{} {name}", entry.id).trim_end(),
        entry.lines[0]
    )
}
