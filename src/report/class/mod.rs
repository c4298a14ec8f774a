//! What grading a class leaves behind: a summary in the terminal, and a folder of results for
//! teacher and students.
//!
//! Every output is a function of the results alone, with no clock in it, so the same results give
//! the same bytes.

mod concern;
mod concerns;
mod deductions;
mod detail;
mod feedback;
mod fill;
mod folder;
mod grade_column;
mod gradebook;
mod html;
mod kept_sheets;
mod korean;
pub mod marking;
mod mistake;
mod names;
mod near_misses;
mod outputs;
mod panel;
mod patterns;
mod plain_text;
mod publish;
mod quote;
mod reasons;
mod reckoning;
pub mod similar;
mod source;
mod stamp;
mod statistics;
mod summary;
#[cfg(test)]
mod tests;
mod work;
mod worksheet_comment;
mod written;

pub use fill::{Fill, FillOptions};
pub use folder::keep_private;
pub use marking::feedback_pages;
pub use outputs::{Outputs, Summaries};
pub use plain_text::plain_text;
pub use publish::publish;
pub use quote::PlainText;
pub use summary::{announcements, changed, summary};
pub use written::Written;
