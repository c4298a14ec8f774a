//! The report as `judge review` serves it: drawn by the same templates, with controls to edit it.

use std::collections::HashSet;

use askama::Template;

use super::detail::{Detail, Lookup, TableRow};
use super::html::Report;
pub use super::panel::Scope;
use super::written::Written;
use super::{concerns, feedback, similar};
use crate::class::marks::MarkBook;
use crate::class::results::Results;
use crate::model::{Error, Result};

/// The page's scripts, by the names under which they import each other.
pub const SCRIPTS: [(&str, &str); 6] = [
    ("report.js", include_str!("web/report.js")),
    ("review.js", include_str!("web/review.js")),
    ("controls.js", include_str!("web/controls.js")),
    ("keys.js", include_str!("web/keys.js")),
    ("session.js", include_str!("web/session.js")),
    ("redraw.js", include_str!("web/redraw.js")),
];

/// A class as it stands at one moment of its review.
pub struct View<'a> {
    pub results: &'a Results,
    pub book: &'a MarkBook,
    pub written: &'a Written,
    /// Grows with every change.
    pub version: u64,
}

impl View<'_> {
    /// The whole page, without any student's details.
    pub fn page(&self) -> Result<String> {
        let rows = self.results.rows();
        let concerns = concerns::of(self.results, &rows, self.written);
        let mut page = Report::new(self.results, &rows, concerns, Some(self.book));
        page.version = self.version;
        drawn(&page)
    }

    /// A student's details at one problem. Without one, it is the first that awaits review.
    pub fn work(&self, student: &str, problem: &str) -> Result<String> {
        let rows = self.results.rows();
        let place = self.place_of(student)?;
        let column = match problem {
            "" => rows[place]
                .cells
                .iter()
                .position(|cell| cell.awaits_review())
                .unwrap_or(0),
            _ => self.results.column(problem)?,
        };
        let lookup = Lookup::new(self.results, &rows, Some(self.book));
        drawn(&Detail::new(&lookup, &rows[place], place, Some(column)))
    }

    /// Some students' rows of the table.
    pub fn rows(&self, students: &[String]) -> Result<String> {
        let (rows, students) = (self.results.rows(), HashSet::<&String>::from_iter(students));
        let lookup = Lookup::new(self.results, &rows, Some(self.book));
        let wanted = rows
            .iter()
            .enumerate()
            .filter(|(_, it)| students.contains(&it.student.id));
        wanted
            .map(|(place, row)| drawn(&TableRow::new(&lookup, row, place)))
            .collect()
    }

    pub fn feedback(&self, student: &str) -> Result<String> {
        let (rows, place) = (self.results.rows(), self.place_of(student)?);
        drawn(&feedback::Pages::new(self.results).of(&rows[place]))
    }

    pub fn similar(&self) -> Result<String> {
        let page = similar::Page::of(self.results);
        drawn(&page.ok_or_else(|| Error::input("no pair of programs is suspect"))?)
    }

    fn place_of(&self, student: &str) -> Result<usize> {
        let place = self.results.students.iter().position(|it| it.id == student);
        place.ok_or_else(|| Error::input(format!("there is no student `{student}`")))
    }
}

/// Every student's page, in the students' order.
pub fn feedback_pages(results: &Results) -> Result<Vec<String>> {
    let pages = feedback::Pages::new(results);
    results
        .rows()
        .iter()
        .map(|row| drawn(&pages.of(row)))
        .collect()
}

fn drawn(template: &impl Template) -> Result<String> {
    let page = template.render();
    page.map_err(|error| Error::machine(format!("cannot draw the page: {error}")))
}
