//! The controls with which one student's work at one problem is marked.

use std::collections::HashMap;

use askama::Template;
use serde::Deserialize;

use super::work::moment;
use super::{near_misses, patterns};
use crate::class::marks::MarkBook;
use crate::class::results::{Cell, Graded, ProblemSummary, Results};
use crate::model::{Cost, Deduction, DeductionKind, round_score};

const MOST_PHRASES: usize = 200;

/// Whom an edit is for, beside the student who is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Student,
    /// All who handed the work in together.
    Team,
    /// All whose programs fail in the same way.
    Mistake,
    /// All whose programs are one and the same edit from right.
    Edit,
}

/// The marks on one result, as fields to edit.
#[derive(Template)]
#[template(path = "panel.html")]
pub struct Panel<'a> {
    cell: Cell<'a>,
    items: Vec<Item>,
    rules: Vec<&'a Deduction>,
    score: String,
    adjust: String,
    comment: &'a str,
    /// `None` where no deadline applies.
    deadline: Option<Deadline>,
    team: usize,
    same_mistake: usize,
    same_edit: usize,
    /// `None` unless the work is a near miss, or has been given partial credit.
    credit: Option<String>,
    /// Another attempt may come to count when a penalty goes.
    has_rival_attempts: bool,
    /// Earlier comments, the most used first.
    phrases: Vec<&'a str>,
}

struct Item {
    name: String,
    cost: String,
    is_ticked: bool,
    /// It was added while marking, so it can be removed here.
    is_own: bool,
    uses: usize,
}

struct Deadline {
    extension: String,
    /// The one that applies without that.
    usual: String,
    handed_in: Option<String>,
    is_late: bool,
}

impl Scope {
    /// The ids of the others.
    pub fn others(self, results: &Results, student: &str, problem: &str) -> Vec<String> {
        let work = results
            .results
            .iter()
            .filter(|it| it.judgement.problem == problem);
        let Some(own) = work.clone().find(|graded| graded.student == student) else {
            return Vec::new();
        };
        let fails_alike = patterns::fails_like(own);
        let is_included = |other: &&Graded| match self {
            Self::Student => false,
            Self::Team => other.source() == own.source(),
            Self::Mistake => fails_alike(other),
            Self::Edit => near_misses::need_the_same_edit(own, other),
        };
        let others = work.filter(|other| other.student != student);
        others
            .filter(is_included)
            .map(|it| it.student.clone())
            .collect()
    }
}

impl<'a> Panel<'a> {
    pub fn new(
        results: &'a Results,
        book: &'a MarkBook,
        student: &str,
        problem: &ProblemSummary,
        cell: Cell<'a>,
    ) -> Self {
        let correction = cell.correction();
        let number = |points: Option<f64>| points.map(|it| it.to_string()).unwrap_or_default();
        let deductions = cell
            .graded()
            .into_iter()
            .flat_map(|it| &it.judgement.deductions);
        let size = |scope: Scope| scope.others(results, student, &problem.id).len() + 1;
        let attempts = cell
            .graded()
            .into_iter()
            .flat_map(|graded| &graded.attempts);
        Self {
            cell,
            items: items(book, student, problem),
            rules: deductions
                .filter(|it| it.kind == DeductionKind::Rule)
                .collect(),
            score: number(correction.and_then(|it| it.score)),
            adjust: number(correction.and_then(|it| it.adjust)),
            comment: correction
                .and_then(|it| it.comment.as_deref())
                .unwrap_or_default(),
            deadline: Deadline::of(results, book, student, cell),
            team: size(Scope::Team),
            same_mistake: size(Scope::Mistake),
            same_edit: size(Scope::Edit),
            credit: cell.graded().and_then(|graded| {
                let typed = near_misses::typed_credit(graded);
                (graded.judgement.near_miss.is_some() || !typed.is_empty()).then_some(typed)
            }),
            has_rival_attempts: attempts.filter(|it| it.verdict.is_some()).count() > 1,
            phrases: phrases(results),
        }
    }

    fn is_outdated(&self) -> bool {
        self.cell.marks().is_some_and(|marks| marks.outdated)
    }

    fn is_late_waived(&self) -> bool {
        self.cell.marks().is_some_and(|marks| marks.late_waived)
    }
}

impl Deadline {
    fn of(results: &Results, book: &MarkBook, student: &str, cell: Cell) -> Option<Self> {
        let graded = cell.graded();
        let granted = match cell.marks() {
            Some(marks) => marks.unmarked.extension,
            None => graded.and_then(|graded| graded.extension),
        };
        let (usual, extension) = (granted.or(results.deadline), book.extension(student));
        let is_late = graded.is_some_and(|graded| graded.late.is_some());
        let typed = |time: Option<_>| time.map(|it| results.local_time(it)).unwrap_or_default();
        (usual.is_some() || extension.is_some() || is_late).then(|| Self {
            extension: typed(extension),
            usual: typed(usual),
            handed_in: graded.and_then(|it| Some(moment(it.submitted_at?, results))),
            is_late,
        })
    }
}

fn items(book: &MarkBook, student: &str, problem: &ProblemSummary) -> Vec<Item> {
    let ticks = |id: &str| {
        book.work(id, &problem.id)
            .map_or(&[][..], |marks| &marks.rubric)
    };
    let all_ticks = Vec::from_iter(book.students.keys().flat_map(|id| ticks(id)));
    let items = book.rubric_of(problem).into_iter().map(|item| Item {
        cost: match item.cost {
            Some(Cost::Points(points)) => round_score(points).to_string(),
            Some(share) => share.to_string(),
            None => String::new(),
        },
        is_ticked: ticks(student).contains(&item.name),
        is_own: problem.rubric.iter().all(|listed| listed.name != item.name),
        uses: all_ticks.iter().filter(|name| ***name == item.name).count(),
        name: item.name,
    });
    items.collect()
}

fn phrases(results: &Results) -> Vec<&str> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for graded in &results.results {
        let overall = graded.correction.iter().flat_map(|it| &it.comment);
        let on_lines = super::source::comments(graded).map(|comment| &comment.text);
        for text in overall.chain(on_lines) {
            *uses.entry(text).or_default() += 1;
        }
    }
    let mut phrases = Vec::from_iter(uses);
    phrases.sort_by_key(|&(text, uses)| (std::cmp::Reverse(uses), text));
    phrases
        .into_iter()
        .take(MOST_PHRASES)
        .map(|(text, _)| text)
        .collect()
}
