//! Columns that line up, whatever the width of their letters.

use std::fmt;

use console::Style;
use unicode_width::UnicodeWidthStr;

use super::{one_line, verdict_style};
use crate::model::Verdict;
use crate::model::text::nfc;

/// The side of its column that a cell keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// A cell's text, in pieces that each have a style. Made from any text or from a verdict.
#[derive(Clone, Debug, Default)]
pub struct Cell(Vec<(String, Style)>);

impl Cell {
    pub fn styled(text: impl AsRef<str>, style: Style) -> Self {
        // Terminals disagree on the width of decomposed Hangul.
        Self(vec![(one_line(&nfc(text.as_ref())), style)])
    }

    /// This cell's text followed by that of `more`.
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    fn width(&self) -> usize {
        self.0.iter().map(|(text, _)| text.width()).sum()
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::styled(text, Style::new())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Verdict> for Cell {
    fn from(verdict: Verdict) -> Self {
        Self::styled(verdict.code(), verdict_style(verdict))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .filter(|(text, _)| !text.is_empty())
            .try_for_each(|(text, style)| style.apply_to(text).fmt(f))
    }
}

/// Displays as lines that end in a newline and have no trailing blanks.
#[derive(Clone, Debug)]
pub struct Table {
    aligns: Vec<Align>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with these headings. If all are empty it has no heading row.
    pub fn new<S: AsRef<str>>(columns: impl IntoIterator<Item = (S, Align)>) -> Self {
        let heading = |(text, align)| (Cell::styled(text, Style::new().bold()), align);
        let (headings, aligns): (Vec<Cell>, _) = columns.into_iter().map(heading).unzip();
        let has_headings = headings.iter().any(|heading| heading.width() > 0);
        Self {
            aligns,
            rows: if has_headings {
                vec![headings]
            } else {
                Vec::new()
            },
        }
    }

    /// Adds a row, which may stop short of the last column.
    pub fn row<C: Into<Cell>>(&mut self, cells: impl IntoIterator<Item = C>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |column: usize| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(Cell::width)
                .max()
        };
        let widths: Vec<usize> = (0..self.aligns.len())
            .map(|column| widest(column).unwrap_or(0))
            .collect();
        for row in &self.rows {
            let columns = row
                .iter()
                .zip(&widths)
                .zip(&self.aligns)
                .filter(|((_, width), _)| **width > 0);
            let padded = columns.map(|((cell, width), align)| {
                let padding = " ".repeat(width - cell.width());
                match align {
                    Align::Left => format!("{cell}{padding}"),
                    Align::Right => format!("{padding}{cell}"),
                }
            });
            writeln!(f, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}
