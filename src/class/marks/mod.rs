//! What a person decides while reading the class's work, as `judge review` records it.
//!
//! Marks have a file of their own, which only the judge writes. The corrections file stays the
//! teacher's, so a spreadsheet that saves an old copy of it can never undo a mark.

mod book;
mod class_edit;
mod edit;
mod follow;
mod history;
mod overlay;
mod sheet;
mod typed;
mod workflow;

pub use book::{FILE_NAME, MarkBook};
pub use class_edit::ClassEdit;
pub use edit::WorkEdit;
pub use history::Direction;
pub(super) use overlay::{apply, strip};
pub use workflow::{Edited, MarkedClass};
