//! From a sheet's rows to students.

use std::collections::HashMap;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::columns::{ColumnKind, Columns};
use super::lookup::{Roster, RosterEntry};
use super::names;
use super::worksheet::split_participant;
use crate::files::sheet::{self, Row, Sheet, Spreadsheet};
use crate::model::text::fold;
use crate::model::{Error, Result};

/// Folded first cells of the rows that platforms and teachers put among the students.
const NOT_STUDENTS: [&str; 13] = [
    "pointspossible",
    "studenttest",
    "teststudent",
    "total",
    "totals",
    "sum",
    "average",
    "합계",
    "총계",
    "계",
    "총원",
    "평균",
    "배점",
];

/// Reads every sheet that lists students as fully as the best one does: a large course has a sheet
/// for each section.
fn of_all_sheets(book: &Spreadsheet) -> Result<Roster> {
    let mut tables: Vec<_> = book
        .sheets
        .iter()
        .filter_map(|sheet| Some((sheet, Columns::find(sheet)?)))
        .collect();
    let best = tables.iter().map(|(_, columns)| columns.strength()).max();
    tables.retain(|(_, columns)| Some(columns.strength()) == best);
    if tables.is_empty() {
        return Err(
            Error::input("no column of student numbers or names was found")
                .at(&book.path)
                .help("head the columns `id` and `name`, or `학번` and `이름`"),
        );
    }
    let mut reader = Reader::default();
    reader.roster.path.clone_from(&book.path);
    for (sheet, columns) in &tables {
        reader
            .sheet(sheet, columns)
            .map_err(|error| error.at(&book.path))?;
    }
    if tables.len() > 1 {
        let names: Vec<&str> = tables
            .iter()
            .map(|(sheet, _)| sheet.name.as_str())
            .collect();
        reader.roster.notes.push(format!(
            "the roster is the students of all these sheets: {}",
            names.join(", ")
        ));
    }
    reader.finish().map_err(|error| error.at(&book.path))
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        of_all_sheets(&Spreadsheet::read(path)?)
    }

    pub fn of_sheet(sheet: &Sheet, columns: &Columns) -> Result<Self> {
        let mut reader = Reader::default();
        reader.sheet(sheet, columns)?;
        reader.finish()
    }
}

#[derive(Default)]
struct Reader {
    roster: Roster,
    positions: HashMap<String, usize>,
}

impl Reader {
    fn sheet(&mut self, sheet: &Sheet, columns: &Columns) -> Result<()> {
        let header = columns.header.map(|index| &sheet.rows[index]);
        if let Some(header) = header {
            refuse_twin_tables(header, columns)?;
        }
        if let Some(worksheet) = &columns.worksheet {
            self.roster
                .participant_word
                .clone_from(&worksheet.participant_word);
        }
        for row in &sheet.rows[columns.first_student()..] {
            if header.is_none_or(|header| header.cells != row.cells)
                && !is_about_the_class(row, columns)
            {
                self.row(row, columns)
                    .map_err(|error| error.line(row.line))?;
            }
        }
        Ok(())
    }

    fn row(&mut self, row: &Row, columns: &Columns) -> Result<()> {
        let name = columns.name_in(row);
        let mut ids = Vec::new();
        for (kind, column) in columns.ids() {
            let is_participant = kind == ColumnKind::Participant && columns.worksheet.is_some();
            let number = split_participant(row.cell(column))
                .filter(|_| is_participant)
                .map(|(_, number)| number);
            ids.extend(id_in(number.unwrap_or(row.cell(column)), kind)?.map(|id| (kind, id)));
        }
        let (has_ids, has_names) = columns.strength();
        let id = match ids.first() {
            // A remark below the table starts in the first column, which is often that of the
            // numbers.
            Some((_, id))
                if !(has_names && name.is_empty() && id.contains(' ') && ids.len() == 1) =>
            {
                id.clone()
            }
            None if fold(&name).is_empty() => return Ok(()),
            None if !has_ids => name.clone(),
            _ => {
                let text = ids.first().map_or(&name, |(_, id)| id);
                let note = format!(
                    "line {} of the roster (`{text}`) has no student number and was skipped",
                    row.line
                );
                self.roster.notes.push(note);
                return Ok(());
            }
        };
        let Roster {
            entries,
            by_id,
            by_name,
            ..
        } = &mut self.roster;
        let index = *self.positions.entry(id.clone()).or_insert(entries.len());
        match entries.get(index) {
            None => entries.push(RosterEntry {
                id,
                name: name.clone(),
                ..RosterEntry::default()
            }),
            Some(twin) if !has_ids => {
                return Err(
                    Error::input(format!("`{name}` is on line {} too", twin.lines[0]))
                        .help("add a column `학번` or `id` that tells the two apart"),
                );
            }
            Some(twin) if fold(&twin.name) != fold(&name) => {
                let message = format!(
                    "`{id}` is {name} here, but {} on line {}",
                    twin.name, twin.lines[0]
                );
                return Err(Error::input(message).help("give each student a number of their own"));
            }
            Some(_) => {}
        }
        let entry = &mut entries[index];
        entry.lines.push(row.line);
        entry.groups.extend(
            columns
                .group
                .map(|column| row.cell(column).to_owned())
                .filter(|group| !group.is_empty()),
        );
        if let Some(worksheet) = &columns.worksheet {
            entry.submitted = worksheet.submitted_in(row);
            entry.extension = worksheet.extension_in(row);
        }
        for (kind, id) in ids {
            if kind.is_platform_id() {
                entry.platform_id = Some(id.clone());
            }
            let mailbox = id.split_once('@').map(|(mailbox, _)| mailbox);
            for key in [id.as_str()]
                .into_iter()
                .chain(mailbox)
                .map(names::id_key)
                .filter(|key| !key.is_empty())
            {
                by_id.entry(key).or_default().push((index, kind));
            }
            if !entry.ids().any(|known| *known == id) {
                entry.other_ids.push(id);
            }
        }
        for key in names::whole_keys(&name)
            .into_iter()
            .chain(names::part_keys(&name))
        {
            by_name.entry(key).or_default().insert(index);
        }
        Ok(())
    }

    fn finish(self) -> Result<Roster> {
        if self.roster.entries.is_empty() {
            return Err(Error::input("there are no students below the header")
                .help("is it the right file?"));
        }
        Ok(self.roster)
    }
}

fn is_about_the_class(row: &Row, columns: &Columns) -> bool {
    let first = row
        .cells
        .iter()
        .map(|cell| fold(cell))
        .find(|cell| !cell.is_empty())
        .unwrap_or_default();
    let name = fold(&columns.name_in(row));
    // 계 and Sum are family names too.
    let is_family_name = name != first && name.contains(&first);
    NOT_STUDENTS.contains(&first.as_str()) && !is_family_name
}

fn refuse_twin_tables(header: &Row, columns: &Columns) -> Result<()> {
    let titles: Vec<&str> = columns
        .ids()
        .map(|(_, column)| header.cell(column))
        .collect();
    match titles.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(
            Error::input(format!("two columns are headed `{}`", pair[0]))
                .line(header.line)
                .help("put all students in one list, one below the other"),
        ),
        None => Ok(()),
    }
}

/// An id without what spreadsheets add to numbers. `None` for an empty cell.
fn id_in(cell: &str, kind: ColumnKind) -> Result<Option<String>> {
    let cell: String = cell.trim_start_matches(['\'', '#']).nfkc().collect();
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if matches!(
        fold(&cell).as_str(),
        "" | "na" | "nan" | "null" | "ref" | "value" | "없음"
    ) {
        return Ok(None);
    }
    if let Some((mantissa, exponent)) = cell.to_uppercase().split_once("E+")
        && let (digits, Ok(exponent)) =
            (mantissa.replace(['.', ','], ""), exponent.parse::<usize>())
        && is_digits(&digits)
    {
        if digits.len() - 1 == exponent {
            return Ok(Some(digits));
        }
        return Err(Error::input(format!(
            "`{cell}` is a number that a spreadsheet has rounded"
        ))
        .help("format the column as text and save again, or use the .xlsx itself"));
    }
    if kind == ColumnKind::Participant
        && let Some(number) = cell
            .rsplit(|c: char| !c.is_ascii_digit())
            .next()
            .filter(|number| !number.is_empty())
        && cell
            .strip_suffix(number)
            .is_some_and(|word| word.ends_with(|c: char| !c.is_ascii_graphic()))
    {
        return Ok(Some(number.to_owned()));
    }
    Ok(Some(sheet::whole_number(&cell).unwrap_or(cell)))
}
