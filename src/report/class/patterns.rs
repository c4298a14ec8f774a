//! Submissions to one problem that belong together: those that fail alike, and those that are the
//! same bytes.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use crate::class::results::Graded;
use crate::model::{CaseResult, DeductionKind, Hint, Judgement, Verdict};

/// All that tells one way of failing from another.
#[derive(PartialEq, Eq, Hash)]
enum Behaviour<'a> {
    Hinted(&'a [Hint]),
    Refused(&'a str),
    /// Each case's verdict, and its wrong output or the name of its crash.
    Ran(Vec<(Option<Verdict>, &'a str)>, Option<Hint>),
}

/// The wrong submissions, in groups that fail the same cases in the same way; the largest group
/// first.
pub fn failing_alike<'a>(work: &[&'a Graded]) -> Vec<Vec<&'a Graded>> {
    grouped(work.iter().copied(), |graded| behaviour(&graded.judgement))
}

/// A test of whether a submission is in one group with this one.
pub fn fails_like(graded: &Graded) -> impl Fn(&Graded) -> bool {
    let own = behaviour(&graded.judgement);
    move |other| {
        let may_be = own.is_some() && other.judgement.verdict == graded.judgement.verdict;
        may_be && behaviour(&other.judgement) == own
    }
}

/// The exception or the signal, without the values and names that differ from program to program.
pub fn crash_name(case: &CaseResult) -> &str {
    let name = case.message.split([':', '(']).next();
    name.unwrap_or_default().trim()
}

/// Groups of students with the same source. Those who handed in one submission together are no such
/// group.
pub fn identical<'a>(work: &[&'a Graded]) -> Vec<Vec<&'a Graded>> {
    let mut groups = grouped(work.iter().copied(), |graded| {
        graded.judgement.source_hash.as_deref()
    });
    groups.retain(|group| {
        group
            .iter()
            .any(|graded| graded.judgement.submission != group[0].judgement.submission)
    });
    groups
}

/// Each rule's name, with the submissions that break it and are not excused; the most broken first.
pub fn breaking_rules<'a>(work: &[&'a Graded]) -> Vec<(&'a str, Vec<&'a Graded>)> {
    let breaches = work.iter().flat_map(|&graded| {
        let deductions = graded.judgement.deductions.iter();
        let of_rules = deductions.filter(|it| it.kind == DeductionKind::Rule && !it.waived);
        of_rules.map(move |deduction| (&*deduction.name, graded))
    });
    let groups = grouped(breaches, |(name, _)| Some(name)).into_iter();
    groups
        .map(|group| (group[0].0, group.iter().map(|it| it.1).collect()))
        .collect()
}

/// Groups the items that have a key; the largest group first, and equals in order of appearance.
pub fn grouped<T: Copy, K: Eq + Hash>(
    items: impl Iterator<Item = T>,
    key: impl Fn(T) -> Option<K>,
) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    let mut positions = HashMap::new();
    for (key, item) in items.filter_map(|item| Some((key(item)?, item))) {
        let position = *positions.entry(key).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}

fn behaviour(judgement: &Judgement) -> Option<Behaviour<'_>> {
    fn outcome(case: &CaseResult) -> (Option<Verdict>, &str) {
        // How much a program printed before it was stopped is chance.
        let sign = match (case.verdict, &case.evidence) {
            (Some(Verdict::WrongAnswer | Verdict::PresentationError), Some(it)) => &it.output_hash,
            (Some(Verdict::RuntimeError), _) => crash_name(case),
            _ => "",
        };
        (case.verdict, sign)
    }
    match judgement.verdict {
        Verdict::Accepted | Verdict::JudgeError => None,
        _ if judgement.did_not_build() && judgement.hints.is_empty() => {
            Some(Behaviour::Refused(first_error(judgement)))
        }
        _ if judgement.did_not_build() => Some(Behaviour::Hinted(&judgement.hints)),
        _ => {
            let hint = judgement.deciding_case().and_then(|case| case.hint);
            Some(Behaviour::Ran(
                judgement.cases.iter().map(outcome).collect(),
                hint,
            ))
        }
    }
}

/// A compiler's first complaint, without the file and line.
pub fn first_error(judgement: &Judgement) -> &str {
    let message = &judgement.message;
    let complaint = message
        .lines()
        .find_map(|line| line.split_once("rror: ").or_else(|| line.split_once("]: ")));
    complaint
        .map_or_else(
            || message.lines().next().unwrap_or_default(),
            |(_, complaint)| complaint,
        )
        .trim()
}
