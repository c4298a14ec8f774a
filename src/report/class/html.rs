//! `report.html`: one file for the teacher, which loads nothing from anywhere.
//!
//! All markup is made here. The page's script only sorts and filters rows, and opens a student's
//! details, which wait unparsed in the page so that a class of thousands loads at once.

use std::collections::HashMap;
use std::fmt::Write;

use askama::Template;

use super::concerns::{Concern, Gravity};
use super::quote::Quote;
use super::statistics::{self, CaseRate, Spread};
use super::work::{Audience, Badge, CaseDetails, Heading, Legend, compiler_quote, moment};
use super::{feedback, patterns};
use crate::class::results::{
    Cell, Graded, ProblemSummary, Results, Row, Student, Unmatched, file_stems,
};
use crate::model::text::count;
use crate::model::{Clip, Locale, Verdict};

const LONGEST_SOURCE: usize = 64 << 10;
const MOST_SOURCES: usize = 20;
/// Failed cases shown with their input and output, shared among the submissions that fail.
const MOST_EXPLAINED: usize = 3000;
const MOST_NAMED_CASES: usize = 6;
const MOST_TWINS: usize = 10;

/// The teacher's page about the whole class.
#[derive(Template)]
#[template(path = "report.html")]
pub struct Report<'a> {
    results: &'a Results,
    rows: &'a [Row<'a>],
    concerns: Vec<Concern<'a>>,
    spread: Option<Spread>,
    problems: Vec<ProblemView<'a>>,
    /// By student and problem: all who have that source.
    twins: HashMap<(&'a str, &'a str), Vec<&'a Graded>>,
    unmatched: HashMap<&'a str, Vec<&'a Unmatched>>,
    documents: HashMap<&'a str, Vec<&'a str>>,
    file_stems: Vec<String>,
    audience: Audience,
}

struct ProblemView<'a> {
    summary: &'a ProblemSummary,
    verdicts: Vec<(Verdict, usize)>,
    absences: Vec<String>,
    spread: Option<Spread>,
    /// Those that someone fails, the hardest first.
    failed_cases: Vec<CaseRate<'a>>,
    passed_by_all: usize,
    mistakes: Vec<Mistake<'a>>,
    /// The wrong submissions that fail like no other.
    singular: Vec<&'a Graded>,
}

struct Mistake<'a> {
    members: Vec<&'a Graded>,
    title: String,
    hint: Option<&'static str>,
    failed_cases: String,
    /// Which input the `quotes` are of: a counterexample, else the shortest case that fails.
    caption: String,
    message: &'a str,
    quotes: Vec<Quote<'a>>,
}

#[derive(Template)]
#[template(path = "detail.html")]
struct Detail<'a> {
    report: &'a Report<'a>,
    row: &'a Row<'a>,
    file_stem: &'a str,
}

#[derive(Template)]
#[template(path = "spread.html")]
struct Histogram<'a>(&'a Spread);

/// A link to a student's details, at a problem unless that is empty.
#[derive(Template)]
#[template(path = "link.html")]
struct Link<'a> {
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

impl<'a> Report<'a> {
    pub fn new(results: &'a Results, rows: &'a [Row<'a>], concerns: Vec<Concern<'a>>) -> Self {
        let (mut problems, mut twins) = (Vec::new(), HashMap::new());
        for (column, summary) in results.problems.iter().enumerate() {
            let work = statistics::work_on(rows, column);
            problems.push(ProblemView::new(
                summary,
                &work,
                statistics::absences(rows, column),
            ));
            for group in patterns::identical(&work) {
                for graded in &group {
                    let others = group
                        .iter()
                        .copied()
                        .filter(|other| other.student != graded.student);
                    twins.insert(
                        (graded.student.as_str(), summary.id.as_str()),
                        others.take(MOST_TWINS).collect(),
                    );
                }
            }
        }
        let mut unmatched: HashMap<_, Vec<_>> = HashMap::new();
        for file in &results.unmatched {
            unmatched
                .entry(file.student.as_deref().unwrap_or_default())
                .or_default()
                .push(file);
        }
        let failing = results
            .results
            .iter()
            .filter(|graded| graded.judgement.deciding_case().is_some())
            .count();
        let most_explained = (MOST_EXPLAINED / failing.max(1)).max(2);
        Self {
            spread: Spread::of_totals(rows, results.max_total()),
            file_stems: file_stems(&results.students),
            audience: Audience {
                locale: Locale::En,
                sees_secret_cases: true,
                most_explained,
            },
            results,
            rows,
            concerns,
            problems,
            twins,
            unmatched,
            documents: results.documents(),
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

    fn has_names(&self) -> bool {
        self.rows
            .iter()
            .any(|row| !row.student.distinct_name().is_empty())
    }

    fn details(&self) -> impl Iterator<Item = Detail<'_>> {
        self.rows
            .iter()
            .zip(&self.file_stems)
            .map(|(row, file_stem)| Detail {
                report: self,
                row,
                file_stem,
            })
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
            ("corrected", cell.is_corrected()),
            (
                "identical",
                graded.is_some_and(|graded| !self.twins_of(graded).is_empty()),
            ),
        ];
        tags.into_iter()
            .filter_map(|(tag, applies)| applies.then_some(tag))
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
            mistakes: shared.into_iter().map(Mistake::new).collect(),
            singular: singular.concat(),
        }
    }
}

impl<'a> Mistake<'a> {
    fn new(members: Vec<&'a Graded>) -> Self {
        let judgement = &members[0].judgement;
        let failed: Vec<_> = judgement
            .cases
            .iter()
            .filter(|case| case.failed())
            .collect();
        let hint = judgement
            .deciding_case()
            .and_then(|case| case.hint)
            .or(judgement.hints.first().copied());
        let counterexamples = members
            .iter()
            .filter_map(|graded| graded.counterexample.as_ref());
        let explained = failed
            .iter()
            .filter_map(|case| Some((case, case.evidence.as_deref()?)));
        let (caption, message, quotes) =
            if let Some(found) = counterexamples.min_by_key(|found| found.input.len()) {
                (
                    "A small input that shows it".to_owned(),
                    "",
                    Quote::of_counterexample(found, Locale::En),
                )
            } else if let Some((case, evidence)) =
                explained.min_by_key(|(_, it)| (it.input.cut, it.input.text.len()))
            {
                (
                    format!("On {}", case.name),
                    case.message.as_str(),
                    Quote::of_evidence(evidence, Locale::En),
                )
            } else {
                (
                    String::new(),
                    "",
                    Vec::from_iter(
                        failed
                            .is_empty()
                            .then(|| compiler_quote(members[0], Locale::En)),
                    ),
                )
            };
        let share = format!(
            "{} of {}",
            failed.len(),
            count(judgement.cases.len(), "case")
        );
        let title = match judgement.verdict {
            _ if judgement.did_not_build() => {
                patterns::first_error(judgement).chars().take(200).collect()
            }
            Verdict::WrongAnswer | Verdict::PresentationError => {
                format!("the same wrong output on {share}")
            }
            verdict => format!("{} on the same {share}", verdict.name(Locale::En)),
        };
        let mut names: Vec<String> = failed
            .iter()
            .take(MOST_NAMED_CASES)
            .map(|case| case.name.clone())
            .collect();
        names.extend(
            (failed.len() > names.len())
                .then(|| format!("and {} more", failed.len() - names.len())),
        );
        Self {
            title,
            hint: hint.map(|hint| hint.text(Locale::En)),
            failed_cases: names.join(", "),
            caption,
            message,
            quotes,
            members,
        }
    }
}

impl<'a> Detail<'a> {
    fn parts(&self) -> impl Iterator<Item = (&'a ProblemSummary, Heading<'a>, Option<&'a Graded>)> {
        let cells = self.report.results.problems.iter().zip(&self.row.cells);
        cells.map(|(problem, &cell)| {
            (
                problem,
                Heading::new(problem, cell, Locale::En),
                cell.graded(),
            )
        })
    }

    fn warnings(&self) -> impl Iterator<Item = &'a str> {
        let own = self
            .report
            .results
            .warnings
            .iter()
            .filter(|it| it.student.as_ref() == Some(&self.row.student.id));
        own.map(|warning| warning.message.as_str())
    }

    fn outcome(&self, problem: &ProblemSummary, graded: &'a Graded) -> CaseDetails<'a> {
        CaseDetails::new(problem, graded, self.report.audience)
    }

    fn facts(&self, graded: &Graded) -> Vec<(&'static str, String)> {
        let mut facts = vec![("Submission", graded.judgement.submission.clone())];
        facts.extend(feedback::facts(self.report.results, graded, Locale::En));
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
                            .map(|time| moment(time, self.report.results)),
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

    /// Each file's name, its text, and the numbers of its lines.
    fn sources(&self, graded: &'a Graded) -> impl Iterator<Item = (&'a str, Option<Clip>, String)> {
        graded
            .sources(LONGEST_SOURCE)
            .take(MOST_SOURCES)
            .map(|(name, clip)| {
                let lines = clip.as_ref().map_or(0, |clip| clip.text.lines().count());
                (
                    name,
                    clip,
                    (1..=lines).map(|line| line.to_string() + "\n").collect(),
                )
            })
    }
}

impl<'a> Link<'a> {
    fn to(student: &'a Student, problem: &'a str) -> Self {
        Self {
            id: &student.id,
            name: student.distinct_name(),
            problem,
        }
    }

    fn to_work(graded: &'a Graded) -> Self {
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
