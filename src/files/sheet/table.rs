//! The rows and cells of a sheet, whatever its format.

use std::collections::HashMap;

use crate::model::Error;

pub const MOST_CELLS: usize = 2_000_000;

/// One table of a file.
#[derive(Debug, Default)]
pub struct Sheet {
    /// Empty for text.
    pub name: String,
    /// Those that hold something.
    pub rows: Vec<Row>,
}

/// A row that holds something.
#[derive(Debug, Default)]
pub struct Row {
    /// The row's number in a workbook, or the line it starts on in text; from 1.
    pub line: usize,
    /// Trimmed and composed.
    pub cells: Vec<String>,
}

/// A new value for a cell.
#[derive(Clone, Debug)]
pub struct Edit {
    pub line: usize,
    pub column: usize,
    pub value: Value,
}

/// What is put into a cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Empty,
    Number(f64),
    /// One line, which must not start as a formula does.
    Text(String),
}

impl From<Option<f64>> for Value {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Empty, Self::Number)
    }
}

/// The edits to each line, from left to right.
pub fn by_line(edits: &[Edit]) -> HashMap<usize, Vec<&Edit>> {
    let mut lines: HashMap<usize, Vec<&Edit>> = HashMap::new();
    for edit in edits {
        lines.entry(edit.line).or_default().push(edit);
    }
    for edits in lines.values_mut() {
        edits.sort_by_key(|edit| edit.column);
    }
    lines
}

impl Row {
    /// Empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// A cell without the blanks and invisible characters around it.
pub fn tidy(cell: &str) -> String {
    let blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
    crate::model::text::nfc(cell.trim_matches(blank))
}

pub fn too_many_cells() -> Error {
    Error::input(format!("the table has more than {MOST_CELLS} cells"))
        .help("is it the right file?")
}

/// The digits of a whole number that a spreadsheet has given decimals or separators, as in
/// `20,260,001.0`.
pub fn whole_number(cell: &str) -> Option<String> {
    let whole = [".0", ".00", ",0"]
        .iter()
        .find_map(|end| cell.strip_suffix(end))
        .unwrap_or(cell);
    let groups: Vec<&str> = whole.split([',', '.', ' ']).collect();
    let is_digits =
        |group: &&str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    (groups.iter().all(is_digits) && groups[1..].iter().all(|group| group.len() == 3))
        .then(|| groups.concat())
}
