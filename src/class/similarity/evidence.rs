//! What a teacher can point at: the stretches of two programs that match, and their shared wording.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::fingerprint::Fingerprint;
use super::pool::Pool;
use crate::class::results::SharedWording;

/// This many statements may have been changed or inserted within one region.
const LONGEST_GAP: usize = 2;
/// A lighter match is an everyday line.
const LIGHTEST_REGION: f32 = 1.5;
/// A common trait proves nothing, but it tells which statements belong together.
const COMMON_WEIGHT: f32 = 0.001;
const MOST_OF_A_KIND: usize = 20;

/// Two members of a pool.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub pool: &'a Pool,
    pub members: [usize; 2],
    pub fingerprints: [&'a Fingerprint; 2],
}

/// Statements of one file that follow each other.
#[derive(Clone)]
pub struct Stretch {
    pub file: usize,
    pub lines: RangeInclusive<usize>,
    statements: RangeInclusive<usize>,
}

impl Pair<'_> {
    /// In the order of the first program.
    pub fn regions(self) -> Vec<[Stretch; 2]> {
        let stretches = |statements: [usize; 2]| {
            [0, 1].map(|side| Stretch::of(self.fingerprints[side], statements[side]))
        };
        let matches = self.matching_statements().into_iter();
        let matches = matches.map(|(statements, weight)| (stretches(statements), weight));
        // Two regions can grow towards each other, so they are joined once more.
        let mut regions = joined(joined(matches));
        regions.retain(|&(_, weight)| weight >= LIGHTEST_REGION);
        // A stray line may match something far away, within a region that is larger.
        let is_within =
            |[a, b]: &[Stretch; 2], [c, d]: &[Stretch; 2]| a.lies_within(c) || b.lies_within(d);
        let all = Vec::from_iter(regions.into_iter().map(|(region, _)| region));
        let is_stray = |region| all.iter().any(|other| is_within(region, other));
        all.iter()
            .filter(|region| !is_stray(region))
            .cloned()
            .collect()
    }

    /// Each statement goes with the one of the other program that it shares most with.
    fn matching_statements(self) -> Vec<([usize; 2], f32)> {
        let mut weights: BTreeMap<[usize; 2], f32> = BTreeMap::new();
        for shared in self.pool.shared_structure(self.members[0], self.members[1]) {
            let statement =
                |side: usize| self.fingerprints[side].structure[shared.positions[side]].1 as usize;
            *weights.entry([0, 1].map(statement)).or_default() +=
                shared.weight.rare_structure + COMMON_WEIGHT;
        }
        let mut matches = Vec::from_iter(weights);
        matches.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut is_taken = self.fingerprints.map(|it| vec![false; it.places.len()]);
        matches.retain(|&([a, b], _)| {
            let is_free = !is_taken[0][a] && !is_taken[1][b];
            is_taken[0][a] |= is_free;
            is_taken[1][b] |= is_free;
            is_free
        });
        matches.sort_unstable_by_key(|&(statements, _)| statements);
        matches
    }

    /// The most telling of the wording that no member outside the `cluster` has.
    pub fn wording(self, cluster: &BTreeSet<usize>) -> Vec<SharedWording> {
        let shared = self.pool.shared_wording(self.members[0], self.members[1]);
        let own = shared.filter(|it| {
            it.holders
                .iter()
                .all(|&holder| cluster.contains(&(holder as usize)))
        });
        let mut all = Vec::from_iter(own.map(|shared| {
            let wording = &self.fingerprints[0].wording[shared.positions[0]];
            SharedWording {
                kind: wording.kind,
                text: wording.text.to_string(),
                programs: shared.holders.len(),
            }
        }));
        all.sort_by_key(|it| (it.kind, it.programs, std::cmp::Reverse(it.text.len())));
        let kinds = all.chunk_by(|a, b| a.kind == b.kind);
        kinds
            .flat_map(|kind| kind.iter().take(MOST_OF_A_KIND).cloned())
            .collect()
    }
}

/// Joins the weighted matches that lie near each other in both programs.
fn joined(matches: impl IntoIterator<Item = ([Stretch; 2], f32)>) -> Vec<([Stretch; 2], f32)> {
    let mut regions: Vec<([Stretch; 2], f32)> = Vec::new();
    for (new, weight) in matches {
        let mut recent = regions.iter_mut().rev().take(LONGEST_GAP + 1);
        match recent.find(|(old, _)| old[0].is_near(&new[0]) && old[1].is_near(&new[1])) {
            Some((old, sum)) => {
                old.iter_mut()
                    .zip(&new)
                    .for_each(|(old, new)| old.extend(new));
                *sum += weight;
            }
            None => regions.push((new, weight)),
        }
    }
    regions
}

impl Stretch {
    fn of(program: &Fingerprint, statement: usize) -> Self {
        let (file, lines) = program.places[statement].clone();
        Self {
            file,
            lines,
            statements: statement..=statement,
        }
    }

    fn is_near(&self, other: &Self) -> bool {
        let reaches =
            |a: &Self, b: &Self| *b.statements.start() <= a.statements.end() + LONGEST_GAP + 1;
        self.file == other.file && reaches(self, other) && reaches(other, self)
    }

    fn lies_within(&self, other: &Self) -> bool {
        let (own, around) = (&self.statements, &other.statements);
        around.start() < own.start() && own.end() < around.end()
    }

    fn extend(&mut self, other: &Self) {
        let around = |a: &RangeInclusive<usize>, b: &RangeInclusive<usize>| {
            *a.start().min(b.start())..=*a.end().max(b.end())
        };
        self.lines = around(&self.lines, &other.lines);
        self.statements = around(&self.statements, &other.statements);
    }
}
