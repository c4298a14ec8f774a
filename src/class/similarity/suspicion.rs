//! Which pairs are too close for chance, measured against how close this class's programs usually are.

use std::collections::BTreeSet;

use super::pool::Pool;
use super::weight::Overlap;

/// Sharing this many traits that nobody else has is half of a proof. It is some ten lines.
const HALF_PROOF: f32 = 28.0;
/// A comment or a string that nobody else has is worth so many of those traits.
const WORDING_PROOF: f32 = 5.0;
/// What is usual is judged by each program's third nearest classmate, because the two nearer ones
/// may be its copies.
const USUAL_RANK: usize = 3;
const LOWEST_FENCE: f32 = 0.35;

/// The pairs that stand out in one pool.
pub struct Suspicion {
    /// Of members, the lower one first. In a very large cluster, each has only its nearest.
    pub pairs: BTreeSet<(usize, usize)>,
    fence: f32,
    half_proof: f32,
}

impl Suspicion {
    /// Only the `independent` members show what is usual. `may_pair` says whose likeness is of
    /// interest.
    pub fn new(pool: &Pool, independent: &[bool], may_pair: impl Fn(usize, usize) -> bool) -> Self {
        // Where nobody else is there to have them, even everyday lines look rare.
        let half_proof = HALF_PROOF * (1.0 + (2.0 / pool.class_size().max(2) as f32).powi(2));
        let (mut close, mut usual) = (Vec::new(), Vec::new());
        for (own, neighbours) in pool.neighbours().enumerate() {
            let mut classmates = Vec::new();
            for other in neighbours.into_iter().filter(|&other| may_pair(own, other)) {
                let pair = (own.min(other), own.max(other));
                let closeness = closeness(pool.overlap(pair.0, pair.1), half_proof);
                classmates
                    .extend((other < pool.class_size() && independent[other]).then_some(closeness));
                close.extend((closeness > LOWEST_FENCE).then_some((pair, closeness)));
            }
            classmates.sort_unstable_by(|a, b| b.total_cmp(a));
            let third = classmates.get(USUAL_RANK - 1).copied().unwrap_or(0.0);
            usual.extend(independent[own].then_some(third));
        }
        let fence = fence(usual);
        close.retain(|&(_, closeness)| closeness > fence);
        Self {
            pairs: close.into_iter().map(|(pair, _)| pair).collect(),
            fence,
            half_proof,
        }
    }

    pub fn is_raised_by(&self, overlap: Overlap) -> bool {
        closeness(overlap, self.half_proof) > self.fence
    }
}

/// Like the similarity, but it also asks that much is shared, and it trusts only what is rare.
fn closeness(overlap: Overlap, half_proof: f32) -> f32 {
    let (shared, share) = (overlap.shared, overlap.share());
    // Two students who keep one editor's comments, and have nothing else in common, are not close.
    let wording = share.wording * share.rare_structure.sqrt();
    let proof = shared.rare_structure + WORDING_PROOF * shared.wording * share.wording;
    // Names often come from the statement, so they add only where nearly all are the same.
    let proof = proof + WORDING_PROOF * shared.names * (share.names * share.structure).powi(4);
    let alike = 1.0 - (1.0 - share.rare_structure) * (1.0 - wording / 2.0);
    alike * proof.powi(2) / (proof.powi(2) + half_proof.powi(2))
}

/// A small class shows little of what is common, so it needs a wider margin.
fn fence(mut usual: Vec<f32>) -> f32 {
    usual.sort_unstable_by(f32::total_cmp);
    let median = usual.get(usual.len() / 2).copied().unwrap_or(0.0);
    LOWEST_FENCE + 0.75 * median + 0.8 / usual.len().max(2) as f32
}
