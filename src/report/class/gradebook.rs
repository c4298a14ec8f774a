//! A row for each student and a column for each problem, as CSV and as a workbook. No cell is ever
//! a formula.

use std::io::{self, Write};

use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatBorder, Workbook, Worksheet, XlsxError,
};
use unicode_width::UnicodeWidthStr;

use crate::class::results::{Cell, Results, Row};
use crate::model::text::printable;
use crate::model::{Clip, Deduction, Error, Result};

/// Well below the 32,767 characters that a cell can hold.
const LONGEST_TEXT: usize = 8000;

pub struct Gradebook {
    grades: Table,
    verdicts: Table,
}

/// The first row is the header.
type Table = Vec<Vec<Value>>;

#[derive(Clone)]
enum Value {
    Text(String),
    /// `None` leaves the cell empty.
    Score(Option<f64>),
}

impl Gradebook {
    pub fn new(results: &Results, rows: &[Row]) -> Self {
        let problems = results.problems.iter().map(|problem| heading(&problem.id));
        let header = Vec::from_iter([text("student"), text("name")].into_iter().chain(problems));
        let mut grades = vec![[header.clone(), vec![text("total"), text("notes")]].concat()];
        let mut verdicts = vec![header];
        let ungraded = results.with_unmatched_files();
        for row in rows {
            let who = || [text(&row.student.id), text(&row.student.name)].into_iter();
            let scores = row
                .cells
                .iter()
                .map(|cell| cell.score())
                .chain([row.total()])
                .map(Value::Score);
            let notes = notes(results, row, ungraded.contains(row.student.id.as_str()));
            grades.push(who().chain(scores).chain([text(&notes)]).collect());
            let codes = row.cells.iter().map(|cell| {
                cell.graded()
                    .map_or(cell.absence(), |it| it.judgement.verdict.code())
            });
            verdicts.push(who().chain(codes.map(text)).collect());
        }
        Self { grades, verdicts }
    }

    pub fn write_csv(&self, file: &mut dyn Write) -> io::Result<()> {
        // Without the mark, Excel reads the file in the system's code page and garbles Hangul.
        file.write_all("\u{feff}".as_bytes())?;
        let mut writer = csv::WriterBuilder::new()
            .terminator(csv::Terminator::CRLF)
            .from_writer(file);
        for row in &self.grades {
            writer.write_record(row.iter().map(|value| match value {
                Value::Text(text) => defused(text),
                Value::Score(score) => score.map(|score| score.to_string()).unwrap_or_default(),
            }))?;
        }
        writer.flush()
    }

    pub fn xlsx(&self) -> Result<Vec<u8>> {
        let build = || {
            let mut book = Workbook::new();
            let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
            book.set_properties(&DocProperties::new().set_creation_datetime(&created));
            write_sheet(book.add_worksheet().set_name("Grades")?, &self.grades)?;
            write_sheet(book.add_worksheet().set_name("Verdicts")?, &self.verdicts)?;
            book.save_to_buffer()
        };
        build().map_err(|error| Error::machine(format!("cannot make the gradebook: {error}")))
    }
}

/// A problem's column must not be taken for one of the gradebook's own.
fn heading(problem: &str) -> Value {
    match ["student", "name", "total", "notes"].contains(&problem.to_lowercase().as_str()) {
        true => text(&format!("{problem} (problem)")),
        false => text(problem),
    }
}

fn text(text: &str) -> Value {
    Value::Text(
        Clip::of(
            printable(text).replace(['\n', '\t'], " ").as_bytes(),
            LONGEST_TEXT,
        )
        .text,
    )
}

/// Why a number is not simply what the cases gave.
fn notes(results: &Results, row: &Row, has_ungraded_files: bool) -> String {
    let mut notes = Vec::new();
    for (problem, cell) in results.problems.iter().zip(&row.cells) {
        let deductions = cell.graded().into_iter();
        let deductions = deductions.flat_map(|graded| &graded.judgement.deductions);
        let credit = cell.credit().map(|it| format!("partial credit ({it})"));
        let mut remarks = Vec::from_iter(credit.into_iter().chain(deductions.map(remark)));
        match cell {
            Cell::Missing(_) => remarks.push("missing".to_owned()),
            Cell::Pending(_) => remarks.push("NOT GRADED (pending)".to_owned()),
            Cell::Graded(_) if cell.score().is_none() => {
                remarks.push("NOT GRADED (judge error)".to_owned())
            }
            Cell::Graded(graded) if graded.penalty > 0.0 => {
                remarks.push(format!("late (-{})", graded.penalty))
            }
            Cell::Graded(graded) => remarks.extend(graded.late.map(|_| "late".to_owned())),
        }
        let is_outdated = cell.marks().is_some_and(|marks| marks.outdated);
        remarks.extend(is_outdated.then(|| "changed since it was marked".to_owned()));
        remarks.extend(cell.is_corrected().then(|| "corrected".to_owned()));
        notes.extend(
            (!remarks.is_empty()).then(|| format!("{}: {}", problem.id, remarks.join(", "))),
        );
    }
    notes.extend(has_ungraded_files.then(|| "has files that were not graded".to_owned()));
    notes.extend((row.student.on_roster == Some(false)).then(|| "not on the roster".to_owned()));
    notes.join(". ")
}

/// "no leaks at list.c:12 (-5)"
fn remark(deduction: &Deduction) -> String {
    let cost = match deduction.points {
        _ if deduction.waived => "waived".to_owned(),
        0.0 => "flagged".to_owned(),
        points => format!("-{points}"),
    };
    match deduction.place().as_str() {
        "" => format!("{} ({cost})", deduction.name),
        place => format!("{} at {place} ({cost})", deduction.name),
    }
}

/// Puts an apostrophe before what a spreadsheet would evaluate: at the start, and after a
/// semicolon, where the Excel of many countries starts a new cell.
fn defused(text: &str) -> String {
    let defuse = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    text.split_inclusive(';').map(defuse).collect()
}

fn write_sheet(sheet: &mut Worksheet, table: &Table) -> Result<(), XlsxError> {
    let heading = Format::new()
        .set_bold()
        .set_border_bottom(FormatBorder::Thin);
    // As text, a student number keeps its zeros and a name like `=A1` stays a name, also when the
    // cell is edited.
    let plain = Format::new().set_num_format("@");
    let mut widths = vec![0; table[0].len()];
    for (row, values) in (0..).zip(table) {
        for ((column, value), width) in (0..).zip(values).zip(&mut widths) {
            match value {
                Value::Text(text) => {
                    *width = text.width().max(*width);
                    sheet.write_string_with_format(
                        row,
                        column,
                        text,
                        if row == 0 { &heading } else { &plain },
                    )?;
                }
                Value::Score(Some(score)) => drop(sheet.write_number(row, column, *score)?),
                Value::Score(None) => {}
            }
        }
    }
    for (column, width) in (0..).zip(&widths) {
        sheet.set_column_width(column, (width + 4).min(60) as f64)?;
    }
    sheet
        .set_freeze_panes(1, 2)?
        .autofilter(0, 0, table.len() as u32 - 1, widths.len() as u16 - 1)
        .map(drop)
}
