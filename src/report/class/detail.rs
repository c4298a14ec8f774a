//! One student in the teacher's report: their row of the table, and their details.

use std::collections::HashMap;
use std::fmt::Write;

use askama::Template;

use super::near_misses::EditView;
use super::panel::Panel;
use super::source::{LooseComments, Showing, Source};
use super::work::{Audience, Badge, CaseDetails, Heading, moment};
use super::{feedback, patterns, statistics};
use crate::class::marks::MarkBook;
use crate::class::results::{
    Cell, Graded, ProblemSummary, Results, Row, Student, Unmatched, file_stems,
};
use crate::model::{Locale, Verdict};

/// Failed cases shown with their input and output, shared among the submissions that fail.
const MOST_EXPLAINED: usize = 3000;
const MOST_EXPLAINED_IN_REVIEW: usize = 50;
const MOST_TWINS: usize = 10;

/// The report holds every student's source, and a review only one student's at a time.
const IN_REPORT: Showing = Showing {
    most_files: 20,
    longest_file: 64 << 10,
    is_coloured: false,
    has_findings: true,
    locale: Locale::En,
};
const IN_REVIEW: Showing = Showing {
    most_files: 200,
    longest_file: 256 << 10,
    is_coloured: true,
    ..IN_REPORT
};

/// What a student's row and details need to know of the whole class.
pub struct Lookup<'a> {
    results: &'a Results,
    /// The marks, if they can be edited on this page.
    book: Option<&'a MarkBook>,
    /// By student and problem: the others who have that source.
    twins: HashMap<(&'a str, &'a str), Vec<&'a Graded>>,
    unmatched: HashMap<&'a str, Vec<&'a Unmatched>>,
    documents: HashMap<&'a str, Vec<&'a str>>,
    file_stems: Vec<String>,
    audience: Audience,
    pub has_names: bool,
}

/// A student's row of the table.
#[derive(Template)]
#[template(path = "row.html")]
pub struct TableRow<'a> {
    lookup: &'a Lookup<'a>,
    row: &'a Row<'a>,
    /// Among the students, from 0.
    place: usize,
}

/// All that the teacher sees of one student.
#[derive(Template)]
#[template(path = "detail.html")]
pub struct Detail<'a> {
    lookup: &'a Lookup<'a>,
    row: &'a Row<'a>,
    place: usize,
    /// The only problem that is shown.
    column: Option<usize>,
}

struct Part<'a> {
    problem: &'a ProblemSummary,
    cell: Cell<'a>,
    heading: Heading<'a>,
    sources: Vec<Source<'a>>,
    loose_comments: LooseComments<'a>,
    panel: Option<Panel<'a>>,
}

/// A link to a student's details, at a problem unless that is empty.
#[derive(Template)]
#[template(path = "link.html")]
pub struct Link<'a> {
    id: &'a str,
    name: &'a str,
    problem: &'a str,
}

/// A mark for each case in order: tall where it failed, low where it passed.
#[derive(Template)]
#[template(path = "strip.html")]
struct Strip {
    cases: usize,
    passed: String,
    failed: String,
}

impl<'a> Lookup<'a> {
    pub fn new(results: &'a Results, rows: &[Row<'a>], book: Option<&'a MarkBook>) -> Self {
        let mut twins = HashMap::new();
        for (column, problem) in results.problems.iter().enumerate() {
            for group in patterns::identical(&statistics::work_on(rows, column)) {
                for graded in &group {
                    let others = group
                        .iter()
                        .copied()
                        .filter(|it| it.student != graded.student);
                    let pair = (graded.student.as_str(), problem.id.as_str());
                    twins.insert(pair, others.take(MOST_TWINS).collect());
                }
            }
        }
        let mut unmatched: HashMap<_, Vec<_>> = HashMap::new();
        for file in &results.unmatched {
            let owner = file.student.as_deref().unwrap_or_default();
            unmatched.entry(owner).or_default().push(file);
        }
        let failing = results
            .results
            .iter()
            .filter(|it| it.judgement.verdict != Verdict::Accepted);
        let most_explained = match book {
            Some(_) => MOST_EXPLAINED_IN_REVIEW,
            None => (MOST_EXPLAINED / failing.count().max(1)).max(2),
        };
        Self {
            results,
            book,
            twins,
            unmatched,
            documents: results.documents(),
            file_stems: file_stems(&results.students),
            audience: Audience {
                locale: Locale::En,
                sees_secret_cases: true,
                most_explained,
            },
            has_names: rows
                .iter()
                .any(|row| !row.student.distinct_name().is_empty()),
        }
    }

    fn twins_of(&self, graded: &'a Graded) -> &[&'a Graded] {
        self.twins
            .get(&(graded.student.as_str(), graded.judgement.problem.as_str()))
            .map_or(&[], Vec::as_slice)
    }

    fn unmatched_of(&self, student: &Student) -> &[&'a Unmatched] {
        self.unmatched
            .get(student.id.as_str())
            .map_or(&[], Vec::as_slice)
    }

    /// The words that stand beside a score. Like all of a row's text, they can be searched for.
    fn tags(&self, cell: &Cell<'a>) -> impl Iterator<Item = &'static str> {
        let graded = cell.graded();
        let tags = [
            ("late", graded.is_some_and(|graded| graded.late.is_some())),
            (
                "deduction",
                graded.is_some_and(|graded| graded.judgement.has_deductions()),
            ),
            (
                "near miss",
                graded.is_some_and(|graded| graded.judgement.near_miss.is_some()),
            ),
            ("partial credit", cell.credit().is_some()),
            ("corrected", cell.is_corrected()),
            (
                "identical",
                graded.is_some_and(|graded| !self.twins_of(graded).is_empty()),
            ),
            ("reviewed", cell.is_reviewed()),
            (
                "changed since marked",
                cell.marks().is_some_and(|marks| marks.outdated),
            ),
            ("to review", self.book.is_some() && cell.awaits_review()),
        ];
        tags.into_iter()
            .filter_map(|(tag, applies)| applies.then_some(tag))
    }
}

impl<'a> TableRow<'a> {
    pub fn new(lookup: &'a Lookup<'a>, row: &'a Row<'a>, place: usize) -> Self {
        Self { lookup, row, place }
    }
}

impl<'a> Detail<'a> {
    pub fn new(
        lookup: &'a Lookup<'a>,
        row: &'a Row<'a>,
        place: usize,
        column: Option<usize>,
    ) -> Self {
        Self {
            lookup,
            row,
            place,
            column,
        }
    }

    fn parts(&self) -> impl Iterator<Item = Part<'a>> {
        let Lookup { results, book, .. } = *self.lookup;
        let showing = if book.is_some() { IN_REVIEW } else { IN_REPORT };
        let cells = results.problems.iter().zip(&self.row.cells).enumerate();
        let shown = cells.filter(|(column, _)| self.column.is_none_or(|only| only == *column));
        shown.map(move |(_, (problem, &cell))| {
            let sources = cell.graded().map(|graded| Source::all_of(graded, showing));
            let (sources, student) = (sources.unwrap_or_default(), &self.row.student.id);
            Part {
                problem,
                cell,
                heading: Heading::new(results, problem, cell, Locale::En),
                loose_comments: LooseComments::new(cell, &sources, book.is_some(), Locale::En),
                sources,
                panel: book.map(|book| Panel::new(results, book, student, problem, cell)),
            }
        })
    }

    /// What gives the student away, for the page to hide.
    fn identity(&self) -> String {
        let student = self.row.student;
        Vec::from_iter(student.ids().chain([&student.name]).map(String::as_str)).join("\n")
    }

    fn warnings(&self) -> impl Iterator<Item = &'a str> {
        let all = self.lookup.results.warnings.iter();
        let own = all.filter(|it| it.student.as_ref() == Some(&self.row.student.id));
        own.map(|warning| warning.message.as_str())
    }

    fn outcome(&self, problem: &ProblemSummary, graded: &'a Graded) -> CaseDetails<'a> {
        CaseDetails::new(problem, graded, self.lookup.audience)
    }

    fn facts(&self, graded: &Graded) -> Vec<(&'static str, String)> {
        let mut facts = vec![("Submission", graded.judgement.submission.clone())];
        facts.extend(feedback::facts(self.lookup.results, graded, Locale::En));
        facts.extend(
            graded
                .attempts
                .iter()
                .filter(|attempt| !attempt.counts)
                .map(|attempt| {
                    let mut parts = vec![attempt.submission.clone()];
                    parts.extend(
                        attempt
                            .submitted_at
                            .map(|time| moment(time, self.lookup.results)),
                    );
                    parts.extend(
                        attempt
                            .verdict
                            .zip(attempt.score)
                            .map(|(verdict, score)| format!("{verdict} {score}")),
                    );
                    ("Other attempt", parts.join(", "))
                }),
        );
        facts.extend(
            graded
                .judgement
                .source_hash
                .as_ref()
                .map(|hash| ("Source hash", format!("{hash:.16}"))),
        );
        facts
    }
}

impl<'a> Link<'a> {
    pub fn to(student: &'a Student, problem: &'a str) -> Self {
        Self {
            id: &student.id,
            name: student.distinct_name(),
            problem,
        }
    }

    pub fn to_work(graded: &'a Graded) -> Self {
        let name = if graded.name == graded.student {
            ""
        } else {
            &graded.name
        };
        Self {
            id: &graded.student,
            name,
            problem: &graded.judgement.problem,
        }
    }
}

impl Strip {
    fn new(graded: &Graded) -> Self {
        let cases = &graded.judgement.cases;
        let mut strip = Self {
            cases: cases.len(),
            passed: String::new(),
            failed: String::new(),
        };
        let mut start = 0;
        for run in cases.chunk_by(|a, b| a.verdict == b.verdict) {
            let _ = match run[0].verdict {
                Some(Verdict::Accepted) => write!(strip.passed, "M{start} 10h{}", run.len()),
                None | Some(Verdict::JudgeError) => Ok(()),
                Some(_) => write!(strip.failed, "M{start} 6h{}", run.len()),
            };
            start += run.len();
        }
        strip
    }
}
