//! One student's work on one problem, as a page tells it.
//!
//! A template sees only the fields that are copied here, so a field that results gain later reaches
//! no student by accident. Of a concealed case only the verdict and its author's hint are copied:
//! its name, times, message, location, evidence and the judge's own hint can each carry its data.

use std::borrow::Cow;
use std::time::Duration;

use askama::Template;
use jiff::Timestamp;

use super::deductions::DeductionView;
use super::korean::in_locale;
use super::quote::Quote;
use super::reckoning::{self, GroupPoints};
use crate::class::results::{Cell, Graded, ProblemSummary, Results};
use crate::model::{CaseResult, Hint, Locale, Location, Size, Time, Verdict, round_score};

/// Who reads the page, and how much they may see.
#[derive(Clone, Copy)]
pub struct Audience {
    pub locale: Locale,
    pub sees_secret_cases: bool,
    /// How many failed cases are shown with their input and output.
    pub most_explained: usize,
}

/// A problem's title, with the student's verdict and score.
#[derive(Template)]
#[template(path = "heading.html")]
pub struct Heading<'a> {
    locale: Locale,
    title: &'a str,
    /// `None` for missing work.
    verdict: Option<Verdict>,
    score: Option<f64>,
    points: f64,
    /// How the score came about, where it is not simply what the cases gave.
    reckoning: Vec<String>,
    /// The student's own deadline.
    extension: Option<String>,
    comment: Option<&'a str>,
}

/// The hints, compiler messages and cases of one result.
#[derive(Template)]
#[template(path = "outcome.html")]
pub struct CaseDetails<'a> {
    locale: Locale,
    deductions: Vec<DeductionView<'a>>,
    hints: Vec<&'a str>,
    groups: Vec<GroupPoints<'a>>,
    /// How many failed cases earned something, where no group tells of that.
    partly_right: usize,
    compiler: Option<Quote<'a>>,
    counterexample: Option<Example<'a>>,
    cases: Vec<Case<'a>>,
    /// Numbered from 1. `None` where the case was not run.
    concealed: Vec<Option<Verdict>>,
    notes: Vec<Cow<'a, str>>,
}

struct Example<'a> {
    verdict: Verdict,
    message: Cow<'a, str>,
    quotes: Vec<Quote<'a>>,
}

struct Case<'a> {
    name: &'a str,
    verdict: Option<Verdict>,
    cpu: Time,
    wall: Time,
    memory: Size,
    repeated: bool,
    message: Cow<'a, str>,
    /// Where it crashed, and what happened there.
    crash: Option<(&'a Location, String)>,
    quotes: Vec<Quote<'a>>,
    /// Whether it is the failure to read first.
    open: bool,
}

/// A verdict's code, in its colour.
#[derive(Template)]
#[template(path = "badge.html")]
pub struct Badge {
    /// `None` for a case that was not run.
    verdict: Option<Verdict>,
    locale: Locale,
}

/// What each verdict's code stands for.
#[derive(Template)]
#[template(path = "legend.html")]
pub struct Legend(pub Locale);

impl Badge {
    pub fn new(verdict: &Verdict, locale: &Locale) -> Self {
        Self::of_case(&Some(*verdict), locale)
    }

    fn of_case(verdict: &Option<Verdict>, locale: &Locale) -> Self {
        Self {
            verdict: *verdict,
            locale: *locale,
        }
    }
}

impl Legend {
    fn entries(&self) -> [(Badge, &'static str); 9] {
        use Verdict::*;
        [
            Accepted,
            WrongAnswer,
            PresentationError,
            TimeLimit,
            MemoryLimit,
            OutputLimit,
            RuntimeError,
            CompileError,
            JudgeError,
        ]
        .map(|verdict| (Badge::new(&verdict, &self.0), verdict.name(self.0)))
    }
}

impl<'a> Heading<'a> {
    pub fn new(
        results: &Results,
        problem: &'a ProblemSummary,
        cell: Cell<'a>,
        locale: Locale,
    ) -> Self {
        Self {
            locale,
            title: problem.title_in(locale),
            verdict: cell.graded().map(|graded| graded.judgement.verdict),
            score: cell.score(),
            points: round_score(problem.points),
            reckoning: reckoning::steps(cell, locale),
            extension: cell
                .graded()
                .and_then(|it| Some(moment(it.extension?, results))),
            comment: cell
                .correction()
                .and_then(|correction| correction.comment.as_deref()),
        }
    }
}

impl<'a> CaseDetails<'a> {
    pub fn new(problem: &ProblemSummary, graded: &'a Graded, audience: Audience) -> Self {
        let (judgement, locale) = (&graded.judgement, audience.locale);
        let is_open = |case: &String| audience.sees_secret_cases || problem.samples.contains(case);
        let is_shown = |case: &&CaseResult| is_open(&case.name);
        let deductions = judgement.deductions.iter().map(|deduction| {
            let is_concealed = !deduction.case.iter().all(is_open);
            DeductionView::new(deduction, is_concealed, locale)
        });
        // What a failed checker said is for the teacher to mend, not for the student to read.
        let is_explained =
            |case: &CaseResult| case.failed() && case.verdict != Some(Verdict::JudgeError);
        let compiled = !judgement.did_not_build();
        let (shown, concealed): (Vec<_>, Vec<_>) = judgement
            .cases
            .iter()
            .filter(|_| compiled)
            .partition(is_shown);

        let mut hints: Vec<Hint> = judgement
            .hints
            .iter()
            .copied()
            .chain(shown.iter().filter_map(|it| it.hint))
            .collect();
        hints.sort();
        hints.dedup();
        let mut explained = 0;
        let cases = shown.into_iter().map(|case| {
            explained += usize::from(is_explained(case));
            let evidence = case
                .evidence
                .as_deref()
                .filter(|_| is_explained(case) && explained <= audience.most_explained);
            Case {
                name: &case.name,
                verdict: case.verdict,
                cpu: time(case.cpu_ms),
                wall: time(case.wall_ms),
                memory: Size::kib(case.memory_kib),
                repeated: case.repeated,
                message: if is_explained(case) {
                    in_locale(&case.message, locale)
                } else {
                    "".into()
                },
                crash: case.location.as_ref().map(|location| {
                    let cause = case.cause.map(|cause| cause.text(locale));
                    (location, cause.unwrap_or_default())
                }),
                quotes: evidence
                    .map(|evidence| Quote::of_evidence(evidence, locale))
                    .unwrap_or_default(),
                open: is_explained(case) && explained == 1,
            }
        });
        let partly_right = judgement
            .cases
            .iter()
            .filter(|it| it.failed() && it.credit > 0.0);
        let title = locale.pick("The compiler's warnings", "컴파일러 경고");
        let warnings = (!judgement.warnings.is_empty())
            .then(|| Quote::text(title, &judgement.warnings, false, locale));
        Self {
            locale,
            deductions: deductions.collect(),
            hints: hints
                .into_iter()
                .map(|hint| hint.text(locale))
                .chain(judgement.case_hints())
                .collect(),
            groups: reckoning::groups(judgement, locale),
            partly_right: partly_right.filter(|_| judgement.groups.is_empty()).count(),
            compiler: if compiled {
                warnings
            } else {
                Some(compiler_quote(graded, locale))
            },
            counterexample: graded.counterexample.as_ref().map(|found| Example {
                verdict: found.verdict,
                message: in_locale(&found.message, locale),
                quotes: Quote::of_counterexample(found, locale),
            }),
            cases: cases.collect(),
            concealed: concealed.into_iter().map(|case| case.verdict).collect(),
            notes: judgement
                .notes
                .iter()
                .map(|it| in_locale(it, locale))
                .collect(),
        }
    }

    fn shown_tally(&self) -> String {
        reckoning::tally(self.cases.iter().map(|case| case.verdict), self.locale)
    }

    fn concealed_tally(&self) -> String {
        reckoning::tally(self.concealed.iter().copied(), self.locale)
    }
}

pub fn compiler_quote(graded: &Graded, locale: Locale) -> Quote<'_> {
    Quote::message(
        locale.pick("Compiler", "컴파일러 메시지"),
        &graded.judgement.message,
        locale,
    )
}

fn time(milliseconds: f64) -> Time {
    Time(Duration::try_from_secs_f64(milliseconds / 1e3).unwrap_or_default())
}

/// In the assignment's zone, else in that of the machine that grades. The zone is named.
pub fn moment(timestamp: Timestamp, results: &Results) -> String {
    let time = results.in_zone(timestamp);
    time.strftime("%Y-%m-%d %H:%M %Z").to_string()
}
