//! Which of a student's programs for one problem can count.
//!
//! A program is set aside only where it is clear that another replaces it. Where it is not, all
//! that remain are judged and the best counts, so that a doubt never costs the student anything.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::matching::Basis;
use super::program::{Program, Standing};
use crate::workspace::assignment::AttemptPolicy;

/// Past this, the oldest are not judged.
const MOST_JUDGED: usize = 20;
/// Copying a folder, and zip's two-second clock, set files this far apart that are of one age.
const SAME_AGE_SECONDS: i64 = 2;

impl Standing {
    fn handed_in(&self) -> (Option<Timestamp>, bool) {
        // Canvas marks single files as late, and those are ordered by their uploads.
        (
            self.stamp
                .time
                .and_then(|time| time.timestamp(Some(&TimeZone::UTC))),
            self.stamp.late && self.stamp.upload.is_none(),
        )
    }

    /// How plainly it is meant as the solution.
    fn rank(&self) -> (bool, u8) {
        (
            self.is_source,
            u8::from(self.basis > Basis::Context) + u8::from(self.can_start),
        )
    }

    fn is_later_than(&self, other: &Self) -> bool {
        if self.handed_in() != other.handed_in() {
            return self.handed_in() > other.handed_in();
        }
        let is_named = |it: &Self| it.basis == Basis::FileName && !it.is_auxiliary;
        if self.lineage != other.lineage && !(is_named(self) && is_named(other)) {
            return false;
        }
        if self.stamp.upload != other.stamp.upload {
            return self.stamp.upload > other.stamp.upload;
        }
        let by_mark = (self.version - other.version).signum();
        // A clock orders the versions of one file, not a solution and the template or exercise
        // beside it.
        if self.lineage != other.lineage && by_mark == 0 {
            return false;
        }
        let apart = self
            .modified
            .zip(other.modified)
            .map_or(0, |(own, theirs)| own.saturating_sub(theirs));
        let by_clock = if apart.unsigned_abs() > SAME_AGE_SECONDS.unsigned_abs() {
            apart.signum() as i32
        } else {
            0
        };
        by_mark + by_clock > 0
    }
}

/// Sorts `programs` oldest first and marks those that contend. Returns those that are no attempts
/// at all, each with the label of the program that was preferred.
pub fn rank(programs: &mut Vec<Program>, policy: AttemptPolicy) -> Vec<(Program, String)> {
    let mut by_download: BTreeMap<usize, Vec<Program>> = BTreeMap::new();
    for program in programs.drain(..) {
        by_download
            .entry(program.provenance.download)
            .or_default()
            .push(program);
    }
    let passed_over = by_download
        .values_mut()
        .flat_map(|group| rank_in_download(group, policy))
        .collect();

    // Only some downloads tell times, so this is no total order, and the standard sort may not be
    // used.
    let mut groups: Vec<Vec<Program>> = Vec::new();
    for group in by_download.into_values() {
        let is_earlier = |other: &Vec<Program>| precedence(other.last(), group.last()).is_le();
        let place = groups
            .iter()
            .rposition(is_earlier)
            .map_or(0, |index| index + 1);
        groups.insert(place, group);
    }
    let mut latest = groups.pop().unwrap_or_default();
    let is_pinned = latest
        .iter()
        .any(|it| it.provenance.by_hand || it.standing.basis == Basis::Teacher);
    let mut contents: HashSet<_> = latest
        .iter()
        .map(|program| program.provenance.content)
        .collect();
    let earlier = groups.into_iter().flatten();
    // Under `best`, a copy that came in time may be worth more than the same program handed in
    // late.
    let mut is_distinct = |program: &Program| {
        let is_as_late = |other: &Program| other.standing.stamp == program.standing.stamp;
        contents.insert(program.provenance.content) || !latest.iter().any(is_as_late)
    };
    for mut program in earlier.filter(|program| is_distinct(program)) {
        program.contends &= policy == AttemptPolicy::Best && !is_pinned;
        programs.push(program);
    }
    programs.append(&mut latest);
    passed_over
}

/// Which of two downloads' latest programs counts: what the teacher chose, then what the platform
/// says is later, then what reached the judge later.
fn precedence(a: Option<&Program>, b: Option<&Program>) -> Ordering {
    let Some((a, b)) = a.zip(b) else {
        return Ordering::Equal;
    };
    let weight = |it: &Program| {
        (
            it.provenance.by_hand,
            it.standing.basis == Basis::Teacher,
            it.standing.can_start,
        )
    };
    let times = a.standing.handed_in().0.zip(b.standing.handed_in().0);
    let uploads = a.standing.stamp.upload.zip(b.standing.stamp.upload);
    weight(a)
        .cmp(&weight(b))
        .then(times.map_or(Ordering::Equal, |(a, b)| a.cmp(&b)))
        .then(uploads.map_or(Ordering::Equal, |(a, b)| a.cmp(&b)))
        .then(a.provenance.arrival.cmp(&b.provenance.arrival))
}

fn rank_in_download(programs: &mut Vec<Program>, policy: AttemptPolicy) -> Vec<(Program, String)> {
    let is_better =
        |a: &Standing, b: &Standing| match (a.basis == Basis::Teacher, b.basis == Basis::Teacher) {
            (true, false) => true,
            (false, true) => false,
            // A program that was uploaded afterwards may be the real one, however it is named.
            _ if b.is_source
                && b.can_start
                && !b.is_auxiliary
                && b.stamp.upload > a.stamp.upload =>
            {
                false
            }
            _ => a.handed_in() == b.handed_in() && a.rank() > b.rank(),
        };
    let mut passed_over = Vec::new();
    for index in (0..programs.len()).rev() {
        if let Some(better) = programs
            .iter()
            .find(|other| is_better(&other.standing, &programs[index].standing))
        {
            let label = better.submission.label.clone();
            passed_over.push((programs.remove(index), label));
        }
    }
    programs.sort_by_key(|program| {
        let it = &program.standing;
        (it.handed_in(), it.stamp.upload, it.version)
    });
    let later = |program: &Program| {
        programs
            .iter()
            .filter(|other| other.standing.is_later_than(&program.standing))
            .count()
    };
    let successors: Vec<usize> = programs.iter().map(later).collect();
    let fewest = successors.iter().copied().min();
    let mut ranked: Vec<(usize, Program)> =
        successors.into_iter().zip(programs.drain(..)).collect();
    ranked.sort_by_key(|(successors, _)| std::cmp::Reverse(*successors));
    let first_judged = ranked.len().saturating_sub(MOST_JUDGED);
    for (index, (successors, mut program)) in ranked.into_iter().enumerate() {
        program.contends =
            index >= first_judged && (policy == AttemptPolicy::Best || Some(successors) == fewest);
        programs.push(program);
    }
    passed_over
}
