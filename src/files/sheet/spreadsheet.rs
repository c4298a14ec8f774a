//! A file of tables. Its bytes decide its format, not its name: platforms call tab-separated text
//! `.xls`.

use std::path::{Path, PathBuf};

use super::table::{Edit, Sheet};
use super::{delimited, patch, workbook};
use crate::files;
use crate::model::{Error, Result, Size};

const LARGEST_FILE: Size = Size::mib(16);

/// A CSV file or a workbook, with what is needed to write an edited copy of it.
pub struct Spreadsheet {
    pub path: PathBuf,
    /// The visible ones. DelimitedText has one.
    pub sheets: Vec<Sheet>,
    form: Form,
}

enum Form {
    Delimited(delimited::DelimitedText),
    Xlsx(Vec<u8>),
    /// `.xls`, `.xlsb` and `.ods`, which can be read only.
    OtherWorkbook,
}

impl Spreadsheet {
    pub fn read(path: &Path) -> Result<Self> {
        let (sheets, form) =
            parse(files::read_bytes(path, LARGEST_FILE)?).map_err(|error| error.at(path))?;
        Ok(Self {
            path: path.to_owned(),
            sheets,
            form,
        })
    }

    /// The file's bytes after `edits` to one of `sheets`, in the format and encoding that it came
    /// in.
    pub fn edited(&self, sheet: usize, edits: &[Edit]) -> Result<Vec<u8>> {
        let bytes = match &self.form {
            Form::Delimited(text) => text.edited(edits),
            Form::Xlsx(bytes) => patch::edited(bytes, &self.sheets[sheet].name, edits),
            Form::OtherWorkbook => Err(Error::input(
                "a workbook of this format cannot be filled in",
            )
            .help("save it as .xlsx or .csv")),
        };
        bytes.map_err(|error| error.at(&self.path))
    }
}

fn parse(bytes: Vec<u8>) -> Result<(Vec<Sheet>, Form)> {
    const ZIP: &[u8] = b"PK\x03\x04";
    const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
    if bytes.starts_with(ZIP) && workbook::is_xlsx(&bytes)? {
        Ok((workbook::read_xlsx(&bytes)?, Form::Xlsx(bytes)))
    } else if bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE) {
        Ok((workbook::read_other(&bytes)?, Form::OtherWorkbook))
    } else {
        let text = delimited::DelimitedText::decode(&bytes)?;
        Ok((vec![text.sheet()?], Form::Delimited(text)))
    }
}
