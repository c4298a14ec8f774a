//! Fresh results joined with the earlier ones that still stand.

use std::collections::{HashMap, HashSet};

use super::record::Index;
use super::results::{Graded, Missing, Results, Student, Unmatched, Warning};
use super::{score, students};
use crate::model::{SandboxLevel, after_deductions};

/// Students, each with a problem.
pub(super) type Pairs = HashSet<(String, String)>;

/// What becomes of an earlier result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Replaced,
    Kept,
    /// Nothing tells whether it or the fresh one is the later work, so the better one counts.
    Contested,
}

/// Renames the students of earlier results who are now known by other ids.
pub(super) fn follow_students(earlier: &mut Results, index: &mut Index, now: &[Student]) {
    let successors = students::successors(&earlier.students, now);
    let follow = |id: &mut String| {
        if let Some(&successor) = successors.get(id) {
            id.clone_from(&now[successor].id);
        }
    };
    earlier
        .students
        .iter_mut()
        .for_each(|student| follow(&mut student.id));
    earlier
        .results
        .iter_mut()
        .for_each(|graded| follow(&mut graded.student));
    earlier
        .missing
        .iter_mut()
        .for_each(|missing| follow(&mut missing.student));
    let files = earlier
        .unmatched
        .iter_mut()
        .chain(&mut earlier.ignored)
        .map(|file| &mut file.student);
    files
        .chain(
            earlier
                .warnings
                .iter_mut()
                .map(|warning| &mut warning.student),
        )
        .flatten()
        .for_each(follow);
    for (mut id, problems) in std::mem::take(&mut index.imported) {
        follow(&mut id);
        index.imported.entry(id).or_default().extend(problems);
    }
}

/// Puts into `fresh` the earlier results that stand, and returns the student and problem of each.
///
/// `fate` is given an earlier result and the fresh one for the same work. `unseen` are the students
/// of whom the run has seen no file, so that all that was said about them stays.
pub(super) fn keep(
    fresh: &mut Results,
    earlier: &Results,
    unseen: &HashSet<&str>,
    fate: impl Fn(&Graded, Option<&Graded>) -> Fate,
) -> Pairs {
    let made: HashMap<_, &Graded> = fresh
        .results
        .iter()
        .map(|graded| (graded.pair(), graded))
        .collect();
    let mut kept = Vec::new();
    for old in &earlier.results {
        let new = made.get(&old.pair()).copied();
        let stands = match (fate(old, new), new) {
            (Fate::Replaced, _) => false,
            (Fate::Contested, Some(new)) => contest(old, new, &mut fresh.warnings),
            (Fate::Kept | Fate::Contested, _) => true,
        };
        kept.extend(stands.then(|| old.clone()));
    }
    let pairs: HashSet<_> = kept.iter().map(Graded::pair).collect();
    fresh
        .results
        .retain(|graded| !pairs.contains(&graded.pair()));
    keep_columns(fresh, earlier, &mut kept);
    keep_remarks(fresh, earlier, unseen, &kept);

    let listed: HashSet<String> = fresh
        .students
        .iter()
        .map(|student| student.id.clone())
        .collect();
    let with_results: HashSet<&str> = kept.iter().map(|graded| graded.student.as_str()).collect();
    let stays =
        |id: &str| !listed.contains(id) && (unseen.contains(id) || with_results.contains(id));
    fresh.students.extend(
        earlier
            .students
            .iter()
            .filter(|student| stays(&student.id))
            .cloned(),
    );
    fresh.sandbox = kept
        .iter()
        .map(|graded| graded.judgement.sandbox)
        .fold(fresh.sandbox, SandboxLevel::weaker);
    fresh.results.append(&mut kept);
    fill_gaps(fresh, earlier, unseen);
    pairs
}

/// Whether the earlier result is the better one.
fn contest(old: &Graded, new: &Graded, warnings: &mut Vec<Warning>) -> bool {
    let worth = |graded: &Graded| {
        let (points, deductions) = (graded.judgement.max_score, &graded.judgement.deductions);
        let share = |earned| match points > 0.0 {
            true => after_deductions(earned, points, deductions) / points,
            false => earned,
        };
        Some(score::after_penalty(share(graded.earned()?), graded.late))
    };
    // An earlier score may be known only after rounding.
    let is_better = worth(old)
        .zip(worth(new))
        .is_some_and(|(old, new)| old > new + 1e-4);
    if is_better && old.judgement.source_hash != new.judgement.source_hash {
        let (problem, student) = (&old.judgement.problem, &old.student);
        let doubt = format!(
            "the program that was graded earlier for {problem} is not {}",
            new.judgement.submission
        );
        let remedy =
            format!("it scores more, so it counts until you grade with --student {student}");
        warnings.push(Warning::about(student, format!("{doubt}; {remedy}")));
        return true;
    }
    false
}

/// Adds the columns of kept results, and says where a problem is no longer what they were judged
/// by.
fn keep_columns(fresh: &mut Results, earlier: &Results, kept: &mut [Graded]) {
    for column in &earlier.problems {
        let mut theirs: Vec<_> = kept
            .iter_mut()
            .filter(|graded| graded.judgement.problem == column.id)
            .collect();
        let present = fresh
            .problems
            .iter()
            .find(|problem| problem.id == column.id)
            .cloned();
        let cases_hash = present
            .as_ref()
            .map_or(&column.cases_hash, |problem| &problem.cases_hash);
        for graded in &mut theirs {
            let judged_by = graded
                .cases_hash
                .take()
                .unwrap_or_else(|| column.cases_hash.clone());
            graded.cases_hash = Some(judged_by).filter(|hash| hash != cases_hash);
        }
        if theirs.iter().any(|graded| graded.cases_hash.is_some()) {
            let message =
                "has changed since the other students were graded; grade the whole class again";
            fresh
                .warnings
                .push(Warning::general(format!("{} {message}", column.id)));
        }
        if present.is_none() && !theirs.is_empty() {
            let message =
                "could not be graded again, so its earlier grades stay; --afresh removes them";
            fresh
                .warnings
                .push(Warning::general(format!("{} {message}", column.id)));
            fresh.problems.push(column.clone());
        }
    }
}

/// Keeps the listed files and the warnings that only grading a student's work would bring back.
fn keep_remarks(fresh: &mut Results, earlier: &Results, unseen: &HashSet<&str>, kept: &[Graded]) {
    let is_unseen =
        |student: &Option<String>| student.as_deref().is_some_and(|id| unseen.contains(id));
    let mut attempts: HashSet<(&str, &str)> = HashSet::new();
    let mut notes: HashMap<&str, Vec<&String>> = HashMap::new();
    for graded in kept {
        attempts.extend(
            graded
                .attempts
                .iter()
                .map(|attempt| (&*graded.student, &*attempt.submission)),
        );
        notes
            .entry(&graded.student)
            .or_default()
            .extend(&graded.judgement.notes);
    }
    let is_attempt = |file: &Unmatched| {
        file.student
            .as_deref()
            .is_some_and(|id| attempts.contains(&(id, &file.path)))
    };
    fresh.unmatched.retain(|file| !is_attempt(file));
    fresh.unmatched.extend(
        earlier
            .unmatched
            .iter()
            .filter(|file| is_unseen(&file.student))
            .cloned(),
    );
    fresh.ignored.extend(
        earlier
            .ignored
            .iter()
            .filter(|file| is_unseen(&file.student) || is_attempt(file))
            .cloned(),
    );

    let explains_a_note = |warning: &Warning| {
        let notes = warning
            .student
            .as_deref()
            .and_then(|student| notes.get(student));
        notes
            .into_iter()
            .flatten()
            .any(|note| warning.message.starts_with(*note))
    };
    let still_holds = |warning: &&Warning| {
        !score::is_about_a_correction(warning)
            && (is_unseen(&warning.student) || explains_a_note(warning))
    };
    fresh
        .warnings
        .extend(earlier.warnings.iter().filter(still_holds).cloned());
}

/// Gives each pair of a student and a problem its one entry.
fn fill_gaps(results: &mut Results, earlier: &Results, unseen: &HashSet<&str>) {
    let by_pair = |missing: Missing| ((missing.student.clone(), missing.problem.clone()), missing);
    let mut known: HashMap<_, _> = results.missing.drain(..).map(by_pair).collect();
    let of_unseen = earlier
        .missing
        .iter()
        .filter(|missing| unseen.contains(missing.student.as_str()));
    for (pair, old) in of_unseen.cloned().map(by_pair) {
        let pending = known
            .remove(&pair)
            .and_then(|new| new.pending)
            .or(old.pending.clone());
        known.insert(pair, Missing { pending, ..old });
    }
    let graded: HashSet<_> = results.results.iter().map(Graded::pair).collect();
    for student in &results.students {
        for problem in &results.problems {
            let pair = (student.id.clone(), problem.id.clone());
            if !graded.contains(&pair) {
                let blank = || Missing {
                    student: student.id.clone(),
                    problem: problem.id.clone(),
                    ..Missing::default()
                };
                results
                    .missing
                    .push(known.remove(&pair).unwrap_or_else(blank));
            }
        }
    }
}
