//! What a person decides while reading the class's work, as `judge review` records it.
//!
//! Marks have a file of their own, which only the judge writes. The corrections file stays the
//! teacher's, so a spreadsheet that saves an old copy of it can never undo a mark.

mod book;
mod edit;
mod history;
mod overlay;
mod sheet;
mod typed;
mod workflow;

pub use book::{FILE_NAME, MarkBook};
pub use edit::{ClassEdit, WorkEdit};
pub use history::Direction;
pub(super) use overlay::{apply, strip};
pub use workflow::{Edited, MarkedClass};
