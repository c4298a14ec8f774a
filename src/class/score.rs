//! From what the cases gave to the grade: points, then deductions, then lateness, then the teacher's
//! correction. Nothing is run.

use std::collections::{BTreeMap, HashMap};

use super::results::{Cell, Correction, Graded, Lateness, Mark, Results, Warning};
use crate::model::{Deduction, after_deductions, round_score, round_score_of};

const UNDER_CORRECTION: &str = "the result under the correction";

/// The teacher's corrections, by student and problem.
pub type CorrectionTable = BTreeMap<(String, String), Correction>;

/// What the late penalty leaves of some points.
pub fn after_penalty(points: f64, late: Option<Lateness>) -> f64 {
    points * (1.0 - late.map_or(0.0, |late| late.percent) / 100.0)
}

/// Marks the deductions that a correction waives, and no others.
pub fn waive(deductions: &mut [Deduction], correction: Option<&Correction>) {
    for deduction in deductions {
        deduction.waived = correction.is_some_and(|it| it.waives(&deduction.name));
    }
}

/// Works out every score in `results` anew, from what each program earned.
///
/// A correction is made for the result that the teacher saw, which is the one in the `earlier`
/// results. Wherever that result has changed since, a warning says so.
pub fn apply(results: &mut Results, corrections: &CorrectionTable, earlier: Option<&Results>) {
    let points: HashMap<&str, f64> = results
        .problems
        .iter()
        .map(|problem| (&*problem.id, problem.points))
        .collect();
    let seen = earlier.map(cells).unwrap_or_default();
    let mut warnings = Vec::new();
    let mut correction = |pair: (String, String), now: Mark| {
        let correction = corrections.get(&pair)?;
        let changes_score = correction.score.or(correction.adjust).is_some();
        let made_for = seen
            .get(&pair)
            .map_or(now, |&cell| made_for(correction, cell));
        if changes_score && made_for.score != now.score {
            let (student, problem) = &pair;
            let change =
                format!("{UNDER_CORRECTION} for {problem} has changed from {made_for} to {now}");
            warnings.push(Warning::about(
                student,
                format!("{change}; edit the row to keep it, or remove it"),
            ));
        }
        Some(Correction {
            made_for: changes_score.then_some(made_for),
            ..correction.clone()
        })
    };
    for graded in &mut results.results {
        let points = points[graded.judgement.problem.as_str()];
        score(graded, points, None);
        if let Some(correction) = correction(graded.pair(), uncorrected(Cell::Graded(graded))) {
            score(graded, points, Some(correction));
        }
    }
    for missing in &mut results.missing {
        let pair = (missing.student.clone(), missing.problem.clone());
        missing.correction = correction(pair, uncorrected(Cell::Missing(None)));
    }
    results
        .warnings
        .retain(|warning| !is_about_a_correction(warning));
    results.warnings.append(&mut warnings);
}

/// Works out one score anew, with the correction, lateness and deductions that it now has.
pub(super) fn rescore(graded: &mut Graded, points: f64) {
    let correction = graded.correction.take();
    score(graded, points, correction);
}

/// Whether `apply` makes the warning, so that it need not be kept from earlier results.
pub(super) fn is_about_a_correction(warning: &Warning) -> bool {
    warning.message.starts_with(UNDER_CORRECTION)
}

/// The rows of the corrections file that some results were scored with.
pub(super) fn corrections_in(results: &Results) -> CorrectionTable {
    cells(results)
        .into_iter()
        .filter_map(|(pair, cell)| Some((pair, cell.row_in_sheet()?.clone())))
        .collect()
}

fn cells(results: &Results) -> HashMap<(String, String), Cell<'_>> {
    let graded = results
        .results
        .iter()
        .map(|graded| (graded.pair(), Cell::Graded(graded)));
    graded
        .chain(
            results
                .missing
                .iter()
                .map(|it| ((it.student.clone(), it.problem.clone()), it.cell())),
        )
        .collect()
}

/// The result that a correction was made for. Editing its row makes it anew.
fn made_for(correction: &Correction, earlier: Cell) -> Mark {
    let is_same = |old: &&Correction| old.is_same_row_as(correction);
    earlier
        .correction()
        .filter(is_same)
        .and_then(|old| old.made_for)
        .unwrap_or_else(|| uncorrected(earlier))
}

fn uncorrected(cell: Cell) -> Mark {
    cell.graded()
        .map_or(Cell::Missing(None).mark(), |graded| Mark {
            score: graded.judgement.raw_score,
            ..cell.mark()
        })
}

fn score(graded: &mut Graded, points: f64, correction: Option<Correction>) {
    let round = |score: f64| round_score_of(score, points);
    let earned = graded.earned();
    let raw = earned.map(|earned| earned * points);
    let counted = graded.credited(points).or(earned);
    let deductions = &mut graded.judgement.deductions;
    waive(deductions, correction.as_ref());
    for deduction in deductions.iter_mut() {
        deduction.points = round_score(deduction.due(points));
    }
    let reduced = counted.map(|share| after_deductions(share, points, deductions));
    let penalised = reduced.map(|reduced| after_penalty(reduced, graded.late));
    let corrected = correction
        .as_ref()
        .map_or(penalised, |correction| correction.apply(penalised));
    let is_replaced = correction
        .as_ref()
        .is_some_and(|correction| correction.score.is_some());

    graded.penalty = match reduced.zip(penalised) {
        Some((before, after)) if !is_replaced => round_score(round(before) - round(after)),
        _ => 0.0,
    };
    for attempt in graded.attempts.iter_mut().filter(|attempt| attempt.counts) {
        attempt.score = penalised.map(round);
    }
    let groups = &mut graded.judgement.groups;
    let worth: f64 = groups.iter().map(|group| group.max_score).sum();
    if points > 0.0 && (worth - points).abs() > points * 1e-9 {
        for group in groups {
            group.score *= points / worth;
            group.max_score *= points / worth;
        }
    }
    graded.judgement.max_score = round_score(points);
    graded.judgement.raw_score = raw.map(round);
    graded.judgement.score = corrected.map(round);
    (
        graded.judgement.earned,
        graded.unrounded_score,
        graded.correction,
    ) = (earned, corrected, correction);
}
