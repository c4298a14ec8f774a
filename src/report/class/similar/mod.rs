//! Copied work, for the terminal and as a page that shows the programs side by side.

mod page;
mod terminal;
mod words;

pub use page::{Page, write_page};
pub use terminal::{Document, text};
pub(super) use words::{CAUTION, gist};
