//! A page for each student. It holds their own work and nothing of anyone else's; `work` decides
//! what a case may show.

use std::collections::{HashMap, HashSet};

use askama::Template;

use super::names::FEEDBACK;
use super::near_misses::NearLine;
use super::reasons;
use super::source::{self, LooseComments, Showing, Source};
use super::work::{Audience, CaseDetails, Heading, Legend, moment};
use crate::class::results::{Cell, Graded, ProblemSummary, Results, Row, SET_ASIDE, Unmatched};
use crate::model::Locale;

/// Marks a page as the judge's own, which a later run may remove.
pub const GENERATOR: &str = "judge feedback";
const MOST_EXPLAINED: usize = 20;
const LONGEST_SOURCE: usize = 256 << 10;

/// One student's feedback page.
#[derive(Template)]
#[template(path = "feedback.html")]
pub struct Page<'a> {
    locale: Locale,
    assignment: Option<&'a str>,
    id: &'a str,
    name: &'a str,
    total: Option<f64>,
    max_total: f64,
    problems: Vec<Part<'a>>,
    /// Each one's name and reason. A path, or the teacher's reason, can mention somebody else.
    ungraded_files: Vec<(&'a str, &'static str)>,
    /// The names of the reports and pictures that came with the programs.
    documents: Vec<&'a str>,
}

struct Part<'a> {
    heading: Heading<'a>,
    near_line: Option<NearLine<'a>>,
    outcome: Option<CaseDetails<'a>>,
    /// The files that have comments.
    sources: Vec<Source<'a>>,
    loose_comments: LooseComments<'a>,
    facts: Vec<(&'static str, String)>,
}

/// Makes the pages of one class.
pub struct Pages<'a> {
    results: &'a Results,
    ungraded: HashMap<Option<&'a str>, Vec<&'a Unmatched>>,
    documents: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Pages<'a> {
    pub fn new(results: &'a Results) -> Self {
        let mut ungraded: HashMap<_, Vec<_>> = HashMap::new();
        // What was set aside needs telling only where it may have left a problem without a program.
        let incomplete: HashSet<_> = results.missing.iter().map(|it| Some(&it.student)).collect();
        let is_missed =
            |it: &&Unmatched| it.reason == SET_ASIDE && incomplete.contains(&it.student.as_ref());
        let set_aside = results.ignored.iter().filter(is_missed);
        for file in results.unmatched.iter().chain(set_aside) {
            ungraded
                .entry(file.student.as_deref())
                .or_default()
                .push(file);
        }
        Self {
            results,
            ungraded,
            documents: results.documents(),
        }
    }

    pub fn of(&self, row: &Row<'a>) -> Page<'a> {
        let (results, id) = (self.results, row.student.id.as_str());
        let locale = results.feedback.locale;
        let name_of = |path: &'a str| path.rsplit('/').next().unwrap_or(path);
        let explained = |file: &&'a Unmatched| {
            (
                name_of(&file.path),
                reasons::for_student(&file.reason, locale),
            )
        };
        let cells = results.problems.iter().zip(&row.cells);
        Page {
            locale,
            assignment: results.assignment.as_deref(),
            id,
            name: row.student.distinct_name(),
            total: row.total(),
            max_total: results.max_total(),
            problems: cells
                .map(|(problem, &cell)| self.part(problem, cell))
                .collect(),
            ungraded_files: self
                .ungraded
                .get(&Some(id))
                .into_iter()
                .flatten()
                .map(explained)
                .collect(),
            documents: self
                .documents
                .get(id)
                .into_iter()
                .flatten()
                .map(|path| name_of(path))
                .collect(),
        }
    }

    fn part(&self, problem: &'a ProblemSummary, cell: Cell<'a>) -> Part<'a> {
        let (results, locale) = (self.results, self.results.feedback.locale);
        let audience = Audience {
            locale,
            sees_secret_cases: results.feedback.reveal_secret,
            most_explained: MOST_EXPLAINED,
        };
        let showing = Showing {
            most_files: usize::MAX,
            longest_file: LONGEST_SOURCE,
            is_coloured: true,
            has_findings: false,
            locale,
        };
        let graded = cell.graded();
        let commented = graded.filter(|graded| source::comments(graded).next().is_some());
        let mut sources = commented
            .map(|it| Source::all_of(it, showing))
            .unwrap_or_default();
        sources.retain(Source::has_comments);
        Part {
            heading: Heading::new(results, problem, cell, locale),
            near_line: graded
                .and_then(|graded| graded.judgement.near_miss.as_ref())
                .filter(|_| results.feedback.near_misses)
                .map(|near_miss| NearLine::new(near_miss, locale)),
            outcome: graded.map(|graded| CaseDetails::new(problem, graded, audience)),
            loose_comments: LooseComments::new(cell, &sources, false, locale),
            sources,
            facts: graded
                .map(|it| facts(results, it, locale))
                .unwrap_or_default(),
        }
    }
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
            judgement.limits.as_ref().map(|limits| {
                let english = limits.to_string();
                let korean = english.replace("time", "시간").replace("memory", "메모리");
                locale.pick(english, korean)
            }),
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
