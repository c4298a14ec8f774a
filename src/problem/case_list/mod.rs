//! `cases.toml`: cases with arguments, files, exit statuses or calls, listed in one file.

mod call;
mod edit;
mod format;
mod listed;
mod read;

pub use edit::{Editor, Revision};
pub use format::CaseListFile;
pub use listed::{Data, Expectation, Expectations, LARGEST_FILE, ListPlace, ListedCase};
pub use read::read;

/// The name of the file, in any folder of cases.
pub const FILE_NAME: &str = "cases.toml";
