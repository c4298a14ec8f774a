//! Tables as spreadsheets save them: read as text, and copied with some cells changed and all else
//! as it was.

mod delimited;
mod patch;
mod spreadsheet;
mod table;
mod workbook;

pub use spreadsheet::Spreadsheet;
pub use table::{Edit, Row, Sheet, Value, whole_number};
