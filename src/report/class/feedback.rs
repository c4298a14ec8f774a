//! A page for each student. It holds their own work and nothing of anyone else's; `work` decides
//! what a case may show.

use std::collections::HashMap;

use askama::Template;

use super::names::FEEDBACK;
use super::work::{Audience, CaseDetails, Heading, Legend, moment};
use crate::class::results::{Graded, Results, Row, file_stems};
use crate::model::Locale;

/// Marks a page as the judge's own, which a later run may remove.
pub const GENERATOR: &str = "judge feedback";
const MOST_EXPLAINED: usize = 20;

/// One student's feedback page.
#[derive(Template)]
#[template(path = "feedback.html")]
pub struct Page<'a> {
    pub file_stem: String,
    locale: Locale,
    assignment: Option<&'a str>,
    id: &'a str,
    name: &'a str,
    total: Option<f64>,
    max_total: f64,
    problems: Vec<Part<'a>>,
    /// Names only: a path or a reason can mention somebody else.
    ungraded_files: Vec<&'a str>,
    /// The names of the reports and pictures that came with the programs.
    documents: Vec<&'a str>,
}

struct Part<'a> {
    heading: Heading<'a>,
    outcome: Option<CaseDetails<'a>>,
    facts: Vec<(&'static str, String)>,
}

pub fn pages<'a>(results: &'a Results, rows: &'a [Row]) -> impl Iterator<Item = Page<'a>> {
    let locale = results.feedback.locale;
    let audience = Audience {
        locale,
        sees_secret_cases: results.feedback.reveal_secret,
        most_explained: MOST_EXPLAINED,
    };
    let mut ungraded: HashMap<_, Vec<_>> = HashMap::new();
    for file in &results.unmatched {
        ungraded
            .entry(file.student.as_deref())
            .or_default()
            .extend(file.path.rsplit('/').next());
    }
    let mut documents = results.documents();
    rows.iter()
        .zip(file_stems(&results.students))
        .map(move |(row, file_stem)| {
            let parts = results
                .problems
                .iter()
                .zip(&row.cells)
                .map(|(problem, &cell)| Part {
                    heading: Heading::new(problem, cell, locale),
                    outcome: cell
                        .graded()
                        .map(|graded| CaseDetails::new(problem, graded, audience)),
                    facts: cell
                        .graded()
                        .map(|graded| facts(results, graded, locale))
                        .unwrap_or_default(),
                });
            let paths = documents
                .remove(row.student.id.as_str())
                .unwrap_or_default();
            Page {
                documents: paths
                    .into_iter()
                    .filter_map(|path| path.rsplit('/').next())
                    .collect(),
                file_stem,
                locale,
                assignment: results.assignment.as_deref(),
                id: &row.student.id,
                name: row.student.distinct_name(),
                total: row.total(),
                max_total: results.max_total(),
                problems: parts.collect(),
                ungraded_files: ungraded
                    .remove(&Some(row.student.id.as_str()))
                    .unwrap_or_default(),
            }
        })
}

/// The conditions that a program was judged under.
pub fn facts(results: &Results, graded: &Graded, locale: Locale) -> Vec<(&'static str, String)> {
    let judgement = &graded.judgement;
    let facts = [
        (locale.pick("Files", "파일"), Some(graded.files.join(", "))),
        (
            locale.pick("Handed in", "제출 시각"),
            graded.submitted_at.map(|time| moment(time, results)),
        ),
        (
            locale.pick("Language", "언어"),
            judgement
                .toolchain
                .clone()
                .or_else(|| judgement.language.clone()),
        ),
        (
            locale.pick("Limits", "제한"),
            judgement.limits.as_ref().map(ToString::to_string),
        ),
    ];
    facts
        .into_iter()
        .filter_map(|(label, value)| Some((label, value.filter(|value| !value.is_empty())?)))
        .collect()
}

/// Within the output folder.
pub fn path(file_stem: &str) -> String {
    format!("{FEEDBACK}/{file_stem}.html")
}
