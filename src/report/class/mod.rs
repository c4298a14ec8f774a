//! What grading a class leaves behind: a summary in the terminal, and a folder of results for
//! teacher and students.
//!
//! Every output is a function of the results alone, with no clock in it, so the same results give
//! the same bytes.

mod concerns;
mod deductions;
mod feedback;
mod fill;
mod folder;
mod grade_column;
mod gradebook;
mod html;
mod names;
mod patterns;
mod publish;
mod quote;
mod statistics;
mod summary;
#[cfg(test)]
mod tests;
mod work;
mod written;

pub use fill::{Fill, FillOptions};
pub use folder::keep_private;
pub use publish::publish;
pub use quote::PlainText;
pub use summary::{announcements, changed, summary};
