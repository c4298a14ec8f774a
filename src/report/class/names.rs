//! The names of the outputs, within a record's folder.

pub const REPORT: &str = "report.html";
/// A report that shows sources which the record does not have.
pub const EARLIER_REPORT: &str = "earlier-report.html";
pub const SIMILAR: &str = "similar.html";
pub const CSV: &str = "gradebook.csv";
pub const XLSX: &str = "gradebook.xlsx";
pub const FEEDBACK: &str = "feedback";
/// The folder for copies of outputs that the teacher has changed.
pub const EDITED: &str = "edited";
