//! Lays the marks over results that have been scored, and takes them off again. Nothing is run.
//!
//! A marked result keeps what it was without its marks, so this can be done any number of times.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;

use super::book::{FILE_NAME, HandIn, MarkBook, Setting, WorkMarks};
use crate::class::results::{Cell, Correction, Graded, Marks, Results, Unmarked, Warning};
use crate::class::score;
use crate::class::terms::Deadlines;
use crate::model::{Deduction, DeductionKind, RubricItem, round_score};

/// Starts every warning that is made here.
const ABOUT_MARKS: &str = "the marks for";

/// What the marks on one result are laid over.
struct Overlay<'a> {
    marks: &'a WorkMarks,
    student: &'a str,
    problem: &'a str,
    /// What the problem is worth.
    points: f64,
    warnings: &'a mut Vec<Warning>,
}

/// Puts the marks into `results`, in place of any that they had, and has those results scored again.
pub fn apply(results: &mut Results, book: &MarkBook) {
    let deadlines = Deadlines::of_results(results);
    let problems: HashMap<&str, (f64, Vec<RubricItem>)> = results
        .problems
        .iter()
        .map(|problem| (&*problem.id, (problem.points, book.rubric_of(problem))))
        .collect();
    let mut warnings = unused(results, book);
    let no_marks = WorkMarks::default();
    for graded in &mut results.results {
        let (student, problem) = graded.pair();
        let (marks, extension) = (book.work(&student, &problem), book.extension(&student));
        let is_marked = marks.is_some() || extension.is_some();
        let was_marked = strip_one(graded);
        let Some((points, rubric)) = problems.get(&*problem).filter(|_| was_marked || is_marked)
        else {
            continue;
        };
        score::rescore(graded, *points);
        if is_marked {
            let mut overlay = Overlay {
                marks: marks.unwrap_or(&no_marks),
                student: &student,
                problem: &problem,
                points: *points,
                warnings: &mut warnings,
            };
            overlay.onto(graded, rubric, extension, &deadlines);
            score::rescore(graded, *points);
        }
    }
    for missing in &mut results.missing {
        if let Some(marks) = missing.marks.take() {
            missing.correction = marks.unmarked.correction;
        }
        let Some(marks) = book.work(&missing.student, &missing.problem) else {
            continue;
        };
        let mut overlay = Overlay {
            marks,
            student: &missing.student,
            problem: &missing.problem,
            points: problems.get(&*missing.problem).map_or(0.0, |it| it.0),
            warnings: &mut warnings,
        };
        let unmarked = Unmarked {
            correction: missing.correction.clone(),
            ..Unmarked::default()
        };
        missing.correction = overlay.correction(missing.correction.take());
        missing.marks = Some(overlay.summary(&HandIn::default(), unmarked));
    }
    results.warnings.retain(|warning| !is_about_marks(warning));
    results.warnings.append(&mut warnings);
    results.sort_warnings();
}

/// Takes the marks off. The results are then to be scored again.
pub fn strip(results: &mut Results) {
    for graded in &mut results.results {
        strip_one(graded);
    }
    for missing in &mut results.missing {
        if let Some(marks) = missing.marks.take() {
            missing.correction = marks.unmarked.correction;
        }
    }
    results.warnings.retain(|warning| !is_about_marks(warning));
}

fn is_about_marks(warning: &Warning) -> bool {
    warning.message.starts_with(ABOUT_MARKS)
}

/// Returns whether it had marks.
fn strip_one(graded: &mut Graded) -> bool {
    let Some(marks) = graded.marks.take() else {
        return false;
    };
    graded.correction = marks.unmarked.correction;
    graded.late = marks.unmarked.late;
    graded.extension = marks.unmarked.extension;
    let deductions = &mut graded.judgement.deductions;
    deductions.retain(|deduction| deduction.kind != DeductionKind::Rubric);
    true
}

/// Warns of the marks whose student or problem is not in the results.
fn unused(results: &Results, book: &MarkBook) -> Vec<Warning> {
    let students: HashSet<&String> = results.students.iter().map(|it| &it.id).collect();
    let mut warnings = Vec::new();
    for (id, marks) in &book.students {
        let used = marks.problems.iter().filter(|(_, work)| work.has_effect());
        if students.contains(id) {
            let is_gone = |problem: &&String| results.problems.iter().all(|it| it.id != **problem);
            warnings.extend(
                used.map(|(problem, _)| problem)
                    .filter(is_gone)
                    .map(|problem| {
                        let why = "are not applied, because that problem is not being graded";
                        Warning::about(id, format!("{ABOUT_MARKS} {problem} {why}"))
                    }),
            );
        } else if used.count() > 0 || marks.extension.is_some() {
            warnings.push(Warning::general(format!(
                "{ABOUT_MARKS} {id} are not applied, because that student is no longer graded here; \
                 mend the id and the name in {FILE_NAME}, or remove the entry"
            )));
        }
    }
    warnings
}

impl Overlay<'_> {
    fn onto(
        &mut self,
        graded: &mut Graded,
        rubric: &[RubricItem],
        extension: Option<Timestamp>,
        deadlines: &Deadlines,
    ) {
        let unmarked = Unmarked {
            correction: graded.correction.clone(),
            late: graded.late,
            extension: graded.extension,
        };
        graded.marks = Some(self.summary(&HandIn::of(Cell::Graded(graded)), unmarked));
        graded.correction = self.correction(graded.correction.take());
        graded.extension = extension.or(graded.extension);
        graded.late = deadlines.eased(
            graded.late,
            graded.submitted_at,
            extension,
            self.marks.late_waived,
        );
        let marks = self.marks;
        let ticked = rubric.iter().filter(|it| marks.rubric.contains(&it.name));
        graded
            .judgement
            .deductions
            .extend(ticked.map(|item| Deduction {
                kind: DeductionKind::Rubric,
                name: item.name.clone(),
                cost: item.cost,
                ..Deduction::default()
            }));
        for name in &marks.rubric {
            if rubric.iter().all(|item| item.name != *name) {
                self.warn(&format!(
                    "tick `{name}`, which the rubric no longer has, so it costs nothing"
                ));
            }
        }
    }

    /// What the results tell of the marks, beside their effect on the score.
    fn summary(&mut self, now: &HandIn, unmarked: Unmarked) -> Box<Marks> {
        let marks = self.marks;
        let is_replaced = !marks.is_empty() && marks.made_for.source_hash != now.source_hash;
        let sets_points = marks.score.is_some() || marks.adjust.is_some();
        let is_rescored = sets_points && marks.made_for.raw_score != now.raw_score;
        let worth = round_score(self.points);
        let other_worth = marks
            .made_for
            .out_of
            .filter(|&it| (sets_points || marks.credit.is_some()) && it != worth);
        let remedy = "they still count; check them in `judge review`";
        if is_replaced && marks.has_effect() {
            self.warn(&format!(
                "were made on a hand-in that has since been replaced, and {remedy}"
            ));
        } else if let Some(then) = other_worth {
            self.warn(&format!(
                "were made when it was worth {then} points, not {worth}, and {remedy}"
            ));
        } else if is_rescored {
            let shown = |score: Option<f64>| score.map_or("no score".into(), |it| it.to_string());
            let (then, now) = (shown(marks.made_for.raw_score), shown(now.raw_score));
            self.warn(&format!(
                "were made when the cases gave {then}, not {now}, and {remedy}"
            ));
        }
        let is_outdated = is_replaced || is_rescored || other_worth.is_some();
        Box::new(Marks {
            reviewed: marks.reviewed && !is_outdated,
            outdated: is_outdated,
            late_waived: marks.late_waived,
            credit: marks.credit,
            line_comments: marks.line_comments.clone(),
            unmarked,
        })
    }

    /// The row of the corrections file, with the values that were set while marking.
    fn correction(&mut self, row: Option<Correction>) -> Option<Correction> {
        let mut row = row.unwrap_or_default();
        let (marks, seen) = (self.marks, row.rounded());
        self.set(&mut row.score, &marks.score, &seen.score, "score");
        self.set(&mut row.adjust, &marks.adjust, &seen.adjust, "adjustment");
        self.set(&mut row.comment, &marks.comment, &seen.comment, "comment");
        self.set(&mut row.waive, &marks.waive, &seen.waive, "waiver");
        let says_nothing = row.is_same_row_as(&Correction::default());
        (!says_nothing).then_some(row)
    }

    fn set<T: Clone + Default + PartialEq>(
        &mut self,
        field: &mut T,
        setting: &Option<Setting<T>>,
        in_sheet: &T,
        name: &str,
    ) {
        match setting {
            Some(setting) if setting.is_overruled_by(in_sheet) => self.warn(&format!(
                "give way to the {name} in the corrections file, which was written later"
            )),
            Some(setting) => field.clone_from(&setting.value),
            None => {}
        }
    }

    fn warn(&mut self, predicate: &str) {
        let message = format!("{ABOUT_MARKS} {} {predicate}", self.problem);
        self.warnings.push(Warning::about(self.student, message));
    }
}
