//! What a person reads in a terminal.
//!
//! Colour follows `console`: on for a terminal, off for a pipe or under `NO_COLOR`, and it never
//! carries a meaning that the text lacks. What users wrote is made printable here, so callers pass
//! it raw.

mod block;
mod change;
mod deductions;
mod difference;
mod judgement;
mod markdown;
pub mod problem;
mod progress;
mod style;
mod table;
#[cfg(test)]
mod tests;

pub use block::{block, indented};
pub use change::{changed_lines, near_miss, no_near_miss};
pub use difference::{difference, later_differences};
pub use judgement::{View, judgements};
pub use progress::Progress;
pub use style::{one_line, shell_word, verdict, verdict_style, width};
pub use table::{Align, Cell, Table};
