//! Totals written into one column of a copy of the teacher's own sheet. Every other cell stays as it is.
//!
//! A grade goes only into a row that is surely its student's, and only on the scale that the column states.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use crate::class::intake::is_full_korean_name;
use crate::class::results::{Cell, Layout, Results, Row, Student};
use crate::class::roster::{Clues, Columns, Entry, Found, MAXIMUM_HEADERS, Roster};
use crate::files::sheet::{self, Book, Edit, Sheet};
use crate::model::text::fold;
use crate::model::{Error, Result};

/// Starts the copy's name.
pub const PREFIX: &str = "filled-";

const GRADE_HEADERS: [&str; 7] = ["grade", "score", "points", "성적", "점수", "bewertung", "punkte"];

#[derive(Clone, Debug, Default)]
pub struct FillOptions {
    pub column: Option<String>,
    /// Convert totals to the points that the column is out of.
    pub scale: bool,
}

pub struct Fill {
    book: Book,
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
}

#[derive(Debug, Default)]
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

impl Fill {
    /// Finds every fault of the sheet that can be known before grading. `title` is the assignment's.
    pub fn open(path: &Path, options: FillOptions, title: Option<&str>, max_total: f64) -> Result<Self> {
        let fill = Self::of(Book::read(path)?, options, title, max_total).map_err(|error| error.at(path))?;
        let lines = fill.roster.entries.iter().flat_map(|entry| &entry.lines);
        let trial: Vec<Edit> = lines.map(|&line| Edit { line, column: fill.column, number: None }).collect();
        fill.book.edited(fill.sheet, &trial)?;
        Ok(fill)
    }

    fn of(book: Book, options: FillOptions, title: Option<&str>, max_total: f64) -> Result<Self> {
        let tables = book.sheets.iter().enumerate().filter_map(|(index, sheet)| {
            let columns = Columns::find(sheet)?;
            Some((index, sheet, &sheet.rows[columns.header?], columns))
        });
        let Some((index, sheet, header, columns)) = tables.rev().max_by_key(|table| table.3.strength()) else {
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
                return Err(Error::input(format!("the sheet does not say what `{heading}` is out of"))
                    .help("leave out --fill-scale, and set the assignment's points in judge.toml"));
            }
            (None, false) => None,
        };
        let is_capped = columns.worksheet.is_some() || brightspace_points(&heading).is_some();
        let ceiling = points.filter(|_| is_capped);
        let worksheet_column = |names: [&str; 2]| {
            let position = header.cells.iter().position(|cell| names.contains(&fold(cell).as_str()));
            position.filter(|_| columns.worksheet.is_some())
        };
        if worksheet_column(["scale", "skala"]) == Some(column + 1) {
            return Err(Error::input(format!("`{heading}` takes the words of a scale, and Moodle would drop numbers"))
                .help("set the assignment's grade type to points in Moodle, and download the worksheet again"));
        }
        let changeable = worksheet_column(["gradecanbechanged", "bewertungkanngeändertwerden"]);
        let roster = Roster::of_sheet(sheet, &columns)?;
        Ok(Self { roster, sheet: index, column, heading, scaled_to, ceiling, changeable, book })
    }

    pub(super) fn path(&self) -> &Path {
        &self.book.path
    }

    pub(super) fn apply(&self, results: &Results, rows: &[Row]) -> Result<(Filled, Vec<u8>)> {
        let name = crate::files::name_of(self.path().file_name().unwrap_or_default().as_ref());
        let (heading, scaled_to) = (self.heading.clone(), self.scaled_to);
        let mut filled = Filled { file_name: format!("{PREFIX}{name}"), heading, scaled_to, ..Filled::default() };
        let mut remark = |row: &Row, text: String| filled.remarks.push((row.student.id.clone(), text));

        let mut claims: BTreeMap<&[usize], Vec<&Row>> = BTreeMap::new();
        let mut in_doubt = HashSet::new();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for row in rows {
            *uses.entry(&row.student.name).or_default() += 1;
        }
        for row in rows {
            match self.find(row.student, results.layout, uses[row.student.name.as_str()] == 1) {
                Found::ById(entry) | Found::ByName(entry) => claims.entry(&entry.lines).or_default().push(row),
                Found::Unsure(entries) => {
                    in_doubt.extend(entries.iter().filter(|_| row.handed_in()).map(|entry| entry.lines[0]));
                    let names: Vec<String> = entries.into_iter().map(described).collect();
                    remark(row, format!("not written: may be {}", names.join(" or ")));
                }
                Found::Nobody => remark(row, "not written: has no row in the sheet".to_owned()),
            }
        }
        let with_ungraded_files = results.with_unmatched_files();
        let is_plainly_missing = |cell: &Cell| matches!(cell, Cell::Missing(_)) && !cell.is_corrected();
        let mut edits = Vec::new();
        for (&lines, claimants) in &claims {
            let [row] = claimants[..] else {
                let text = format!("not written: line {} fits another student too", lines[0]);
                claimants.iter().for_each(|row| remark(row, text.clone()));
                continue;
            };
            if !row.handed_in() && in_doubt.contains(&lines[0]) {
                remark(row, "not written: work under another id may be theirs".to_owned());
                continue;
            }
            if row.cells.iter().any(|cell| cell.is_pending()) {
                remark(row, "not written: their work is pending".to_owned());
                continue;
            }
            if with_ungraded_files.contains(row.student.id.as_str()) && row.cells.iter().any(is_plainly_missing) {
                remark(row, "counts a problem as missing, though they have files that were not graded".to_owned());
            }
            let number = self.scaled_to.map_or(row.total(), |points| row.total_out_of(points));
            let excess = number.zip(self.ceiling).filter(|(number, ceiling)| number > ceiling);
            if let Some((number, ceiling)) = excess {
                remark(row, format!("{number} is written as {ceiling}, the most that the platform takes"));
            }
            let number = excess.map(|(_, ceiling)| ceiling).or(number);
            for &line in lines {
                if let Some(reason) = self.why_closed(line) {
                    remark(row, format!("not written: the sheet says {reason}"));
                    continue;
                }
                let before = self.cell(line, self.column);
                if let Some(before) = number_in(before).filter(|&before| Some(before) != number) {
                    // The teacher may have graded work that never went through the download.
                    if row.cells.iter().all(is_plainly_missing) {
                        remark(row, format!("the sheet's {before} stays, as the download has no program of theirs"));
                        continue;
                    }
                    let after = number.map_or_else(|| "an empty cell".to_owned(), |number| number.to_string());
                    remark(row, format!("the sheet's {before} was replaced by {after}"));
                }
                edits.push(Edit { line, column: self.column, number });
            }
        }
        filled.grades = edits.iter().filter(|edit| edit.number.is_some()).count();
        let unclaimed = self.roster.entries.iter().filter(|entry| !claims.contains_key(&entry.lines[..]));
        filled.untouched = unclaimed.map(described).chain(self.roster.notes.iter().cloned()).collect();
        Ok((filled, self.book.edited(self.sheet, &edits)?))
    }

    fn find(&self, student: &Student, layout: Layout, has_own_name: bool) -> Found<'_> {
        let label = if student.name.is_empty() { &student.id } else { &student.name };
        let ids: Vec<&str> = [&student.id].into_iter().chain(&student.other_ids).map(String::as_str).collect();
        let by_ids = || self.roster.find(&Clues { ids: &ids, platform_id: None, label });
        match layout {
            _ if student.on_roster == Some(true) => by_ids().checked_against(&student.name),
            Layout::Canvas | Layout::Moodle => {
                self.roster.find(&Clues { ids: &[], platform_id: Some(&student.id), label })
            }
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
            _ => self.changeable.is_some_and(is_locked).then_some("that the grade cannot be changed"),
        }
    }

    fn cell(&self, line: usize, column: usize) -> &str {
        let rows = &self.book.sheets[self.sheet].rows;
        rows.binary_search_by_key(&line, |row| row.line).map_or("", |index| rows[index].cell(column))
    }
}

fn described(entry: &Entry) -> String {
    let name = if entry.name == entry.id { "" } else { &entry.name };
    format!("{} (line {})", format!("{} {name}", entry.id).trim_end(), entry.lines[0])
}

/// The title in Canvas's `Title (123)` or Blackboard's `Title [Total Pts: 100 Score] |123`, or before Brightspace's
/// `Points Grade`.
fn platform_title(heading: &str) -> Option<&str> {
    if let Some((title, _)) = heading.split_once(" Points Grade") {
        return Some(title);
    }
    let is_id = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if let Some((title, _)) = heading.rsplit_once('|').filter(|(_, id)| is_id(id)) {
        // Blackboard's own totals are "up to" so many points.
        return (!title.contains("up to")).then(|| title.rsplit_once('[').map_or(title, |it| it.0));
    }
    heading.strip_suffix([')', '）'])?.rsplit_once(['(', '（']).filter(|(_, id)| is_id(id)).map(|(title, _)| title)
}

fn grade_column(header: &sheet::Row, columns: &Columns, asked: Option<&str>, title: Option<&str>) -> Result<usize> {
    let headed = header.cells.iter().map(String::as_str).enumerate();
    let others: Vec<(usize, &str)> = headed.filter(|&(at, text)| !text.is_empty() && !columns.identifies(at)).collect();
    let those = |test: &dyn Fn(&str) -> bool| others.iter().copied().filter(|(_, text)| test(text)).collect::<Vec<_>>();
    let called =
        |name: &str| those(&|text| [text, platform_title(text).unwrap_or(text)].map(fold).contains(&fold(name)));
    let assignments = those(&|text| platform_title(text).is_some());
    let called_grade = those(&|text| GRADE_HEADERS.contains(&fold(text).as_str()));
    // In a language that is not known here, Moodle's grade is the column before its maximum.
    let worksheet_maximum = columns.worksheet.as_ref().and_then(|worksheet| worksheet.maximum);
    let before_maximum = others.iter().copied().filter(|&(at, _)| Some(at + 1) == worksheet_maximum).collect();
    let choices = match asked {
        Some(asked) => vec![those(&|text| text == asked), called(asked)],
        None => vec![title.map(called).unwrap_or_default(), assignments.clone(), called_grade, before_maximum],
    };
    let best = choices.into_iter().find(|choice| !choice.is_empty()).unwrap_or_default();
    if let [(column, _)] = best[..] {
        return Ok(column);
    }
    let message = match asked {
        Some(asked) if best.is_empty() => format!("no column of grades is headed `{asked}`"),
        _ => "cannot tell which column the grades go in".to_owned(),
    };
    let offered = [best, assignments, others].into_iter().find(|list| !list.is_empty()).unwrap_or_default();
    let offered: Vec<String> = offered.iter().take(30).map(|(_, text)| format!("`{text}`")).collect();
    Err(Error::input(message).line(header.line).help(match offered.is_empty() {
        true => "add a column headed `score` or `점수`".to_owned(),
        false => format!("give --fill-column one of: {}", offered.join(", ")),
    }))
}

fn maximum_column(header: &sheet::Row, columns: &Columns) -> Option<usize> {
    let named = || header.cells.iter().position(|cell| MAXIMUM_HEADERS.contains(&fold(cell).as_str()));
    columns.worksheet.as_ref().and_then(|worksheet| worksheet.maximum).or_else(named)
}

/// The points in `Title Points Grade <Numeric MaxPoints:100 Weight:10>`.
fn brightspace_points(heading: &str) -> Option<f64> {
    number_in(heading.split_once("MaxPoints:")?.1.split([' ', '>']).next()?)
}

/// What a column is out of: Blackboard says so in the heading, Canvas in a row, and Moodle in a column.
fn stated_points(sheet: &Sheet, header: &sheet::Row, columns: &Columns, column: usize) -> Option<f64> {
    let below = || sheet.rows.iter().filter(|row| row.line > header.line);
    let in_heading = || {
        let (_, bracketed) = header.cell(column).rsplit_once('|')?.0.rsplit_once('[')?;
        bracketed.split([' ', ']', ':']).find_map(number_in)
    };
    let in_row = || {
        let is_label = |cell: &String| matches!(fold(cell).as_str(), "pointspossible" | "배점");
        number_in(below().take(3).find(|row| row.cells.iter().any(is_label))?.cell(column))
    };
    let in_column = || {
        let maximum = maximum_column(header, columns)?;
        below().find_map(|row| number_in(row.cell(maximum)))
    };
    in_heading().or_else(|| brightspace_points(header.cell(column))).or_else(in_row).or_else(in_column)
}

/// Reads `100.00`, `100,00` and `1,000.00`.
fn number_in(cell: &str) -> Option<f64> {
    let groups_thousands = cell.contains('.') || cell.rsplit_once(',').is_some_and(|(_, end)| end.len() == 3);
    cell.replace(',', if groups_thousands { "" } else { "." }).parse().ok().filter(|number: &f64| number.is_finite())
}
