//! `report.html`: one file for the teacher, which loads nothing from anywhere.
//!
//! All markup is made here. The page's script only sorts and filters rows, and opens a student's
//! details, which wait unparsed in the page so that a class of thousands loads at once.

use askama::Template;
use rayon::prelude::*;

use super::concern::{Concern, Gravity};
use super::detail::{Detail, Link, Lookup, TableRow};
use super::mistake::Mistake;
use super::near_misses::{self, EditGroup, EditView};
use super::patterns;
use super::statistics::{self, CaseRate, Spread};
use super::work::{Badge, Legend, moment};
use crate::class::marks::MarkBook;
use crate::class::results::{Graded, ProblemSummary, Results, Row};
use crate::model::text::count;
use crate::model::{Locale, Verdict};

/// The teacher's page about the whole class.
#[derive(Template)]
#[template(path = "report.html")]
pub struct Report<'a> {
    results: &'a Results,
    rows: &'a [Row<'a>],
    concerns: Vec<Concern<'a>>,
    spread: Option<Spread>,
    problems: Vec<ProblemView<'a>>,
    lookup: Lookup<'a>,
    book: Option<&'a MarkBook>,
    /// The state of a review that the page shows.
    pub version: u64,
}

struct ProblemView<'a> {
    summary: &'a ProblemSummary,
    verdicts: Vec<(Verdict, usize)>,
    absences: Vec<String>,
    spread: Option<Spread>,
    /// Those that someone fails, the hardest first.
    failed_cases: Vec<CaseRate<'a>>,
    passed_by_all: usize,
    near_misses: Vec<EditGroup<'a>>,
    mistakes: Vec<Mistake<'a>>,
    /// The wrong submissions that fail like no other.
    singular: Vec<&'a Graded>,
}

#[derive(Template)]
#[template(path = "spread.html")]
struct Histogram<'a>(&'a Spread);

impl<'a> Report<'a> {
    /// With a `book`, it is the page on which the marks are edited.
    pub fn new(
        results: &'a Results,
        rows: &'a [Row<'a>],
        concerns: Vec<Concern<'a>>,
        book: Option<&'a MarkBook>,
    ) -> Self {
        let problems = results
            .problems
            .iter()
            .enumerate()
            .map(|(column, summary)| {
                let work = statistics::work_on(rows, column);
                ProblemView::new(summary, &work, statistics::absences(rows, column))
            });
        Self {
            spread: Spread::of_totals(rows, results.max_total()),
            problems: problems.collect(),
            lookup: Lookup::new(results, rows, book),
            results,
            rows,
            concerns,
            book,
            version: 0,
        }
    }

    fn title(&self) -> &str {
        self.results.assignment.as_deref().unwrap_or("Class report")
    }

    fn subtitle(&self) -> String {
        let results = self.results;
        let mut parts = vec![
            count(self.rows.len(), "student"),
            count(results.problems.len(), "problem"),
        ];
        parts.push(format!("{} points", results.max_total()));
        parts.extend(
            results
                .deadline
                .map(|deadline| format!("due {}", moment(deadline, results))),
        );
        parts.join(" · ")
    }

    /// Each student's id and the markup of their details. None in a review, which asks for each when
    /// it is opened.
    fn details(&self) -> impl Iterator<Item = (&str, String)> {
        const AT_ONCE: usize = 128;
        let rows = if self.book.is_none() { self.rows } else { &[] };
        let detail = move |place: usize| {
            let row = &rows[place];
            let markup = Detail::new(&self.lookup, row, place, None).to_string();
            (row.student.id.as_str(), markup)
        };
        (0..rows.len()).step_by(AT_ONCE).flat_map(move |first| {
            let places = first..rows.len().min(first + AT_ONCE);
            places.into_par_iter().map(detail).collect::<Vec<_>>()
        })
    }

    fn table_rows(&self) -> impl Iterator<Item = TableRow<'_>> {
        let rows = self.rows.iter().enumerate();
        rows.map(|(place, row)| TableRow::new(&self.lookup, row, place))
    }
}

impl<'a> ProblemView<'a> {
    fn new(summary: &'a ProblemSummary, work: &[&'a Graded], absences: Vec<String>) -> Self {
        let mut failed_cases = statistics::case_rates(work);
        let passed_by_all = failed_cases
            .iter()
            .filter(|rate| rate.failed == 0 && rate.ran > 0)
            .count();
        failed_cases.retain(|rate| rate.failed > 0);
        failed_cases.sort_by_key(|rate| std::cmp::Reverse(rate.percent()));
        let (shared, singular): (Vec<_>, Vec<_>) = patterns::failing_alike(work)
            .into_iter()
            .partition(|it| it.len() > 1);
        Self {
            summary,
            verdicts: statistics::verdict_counts(work),
            absences,
            spread: Spread::of_problem(work, crate::model::round_score(summary.points)),
            failed_cases,
            passed_by_all,
            near_misses: near_misses::by_edit(work),
            mistakes: shared
                .into_iter()
                .map(|it| Mistake::new(summary, it))
                .collect(),
            singular: singular.concat(),
        }
    }
}
