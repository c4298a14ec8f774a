//! The cells of a workbook, as the text that a spreadsheet shows.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::table::{MOST_CELLS, Row, Sheet, tidy, too_many_cells};
use crate::model::{Error, Result, Size};

const LARGEST_UNPACKED: Size = Size::mib(128);

/// Also refuses a zip of any kind that unpacks to more than a workbook could need.
pub fn is_xlsx(bytes: &[u8]) -> Result<bool> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut room = LARGEST_UNPACKED.0;
    for index in 0..zip.len() {
        let mut part = zip.by_index(index).map_err(unreadable)?.take(room + 1);
        room = room
            .checked_sub(io::copy(&mut part, &mut io::sink()).map_err(unreadable)?)
            .ok_or_else(|| {
                Error::input(format!(
                    "the workbook unpacks to more than {LARGEST_UNPACKED}"
                ))
                .help("is it the right file?")
            })?;
    }
    Ok(zip.index_for_name("xl/workbook.xml").is_some())
}

pub fn read_xlsx(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut collector = Collector::default();
    for name in visible(book.sheets_metadata()) {
        let mut cells = book.worksheet_cells_reader(&name).map_err(unreadable)?;
        let formats = cells.styles().iter().map(|style| {
            style
                .number_format
                .as_ref()
                .map(|it| it.format_code.as_str())
        });
        // The format 00000000 is how a sheet shows leading zeros that its numbers do not have.
        let widths: Vec<usize> = formats
            .map(|code| {
                code.filter(|code| code.bytes().all(|byte| byte == b'0'))
                    .map_or(0, str::len)
            })
            .collect();
        collector.sheets.push(Sheet {
            name,
            rows: Vec::new(),
        });
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
            let (row, column) = cell.get_position();
            let text = shown(
                &cell.get_value().clone().into(),
                widths.get(style).copied().unwrap_or(0),
            );
            collector.put(row as usize, column as usize, text)?;
        }
    }
    Ok(collector.sheets)
}

pub fn read_other(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        Error::input("this is not a workbook, or it is damaged or locked with a password")
            .help("save it again as .xlsx or .csv, without a password")
    })?;
    let mut collector = Collector::default();
    for name in visible(book.sheets_metadata()) {
        let range = book.worksheet_range(&name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        collector.sheets.push(Sheet {
            name,
            rows: Vec::new(),
        });
        for (row, column, value) in range.used_cells() {
            collector.put(top as usize + row, left as usize + column, shown(value, 0))?;
        }
    }
    Ok(collector.sheets)
}

pub fn unreadable(cause: impl Display) -> Error {
    Error::input(format!("the workbook cannot be read: {cause}"))
        .help("save it again as .xlsx or .csv")
}

fn visible(sheets: &[calamine::Sheet]) -> Vec<String> {
    let shown = sheets
        .iter()
        .filter(|it| it.visible == SheetVisible::Visible && it.typ == SheetType::WorkSheet);
    shown.map(|sheet| sheet.name.clone()).collect()
}

fn shown(value: &Data, digits: usize) -> String {
    match value {
        Data::Float(_) | Data::Int(_) => format!("{:0>digits$}", value.to_string()),
        _ => tidy(&value.to_string()),
    }
}

/// Gathers cells, which come row by row, into the last of `sheets`.
#[derive(Default)]
struct Collector {
    sheets: Vec<Sheet>,
    cells: usize,
}

impl Collector {
    fn put(&mut self, row: usize, column: usize, text: String) -> Result<()> {
        let Some(Sheet { rows, .. }) = self.sheets.last_mut().filter(|_| !text.is_empty()) else {
            return Ok(());
        };
        let mut current = rows.pop_if(|last| last.line == row + 1).unwrap_or(Row {
            line: row + 1,
            cells: Vec::new(),
        });
        self.cells += (column + 1).saturating_sub(current.cells.len());
        if self.cells > MOST_CELLS {
            return Err(too_many_cells());
        }
        current
            .cells
            .resize(current.cells.len().max(column + 1), String::new());
        current.cells[column] = text;
        rows.push(current);
        Ok(())
    }
}
