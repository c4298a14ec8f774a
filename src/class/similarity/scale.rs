//! The similarity of two programs, on a scale that means the same in every class.
//!
//! Where a problem leaves little freedom, even unrelated programs share much. The scale is then
//! stretched, so that such a pair gets a low number and a copy still gets a high one.

use super::pool::Pool;
use super::weight::Overlap;

/// The most that an unrelated pair gets. A quarter of all pairs are taken to be unrelated.
const UNRELATED: f64 = 0.05;
/// A smaller class may have no such pairs.
const SMALLEST_CLASS: usize = 6;
const MOST_SAMPLED: usize = 40;

/// The scale of one pool.
pub struct Scale {
    /// What the odds of a raw similarity are multiplied by.
    factor: f64,
}

impl Scale {
    pub fn of(pool: &Pool, independent: &[bool]) -> Self {
        let class = Vec::from_iter((0..pool.class_size()).filter(|&it| independent[it]));
        if class.len() < SMALLEST_CLASS {
            return Self { factor: 1.0 };
        }
        let sample = Vec::from_iter(class.iter().step_by(class.len().div_ceil(MOST_SAMPLED)));
        let pairs = (0..sample.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let mut all = Vec::from_iter(pairs.map(|(a, b)| raw(pool.overlap(*sample[a], *sample[b]))));
        all.sort_unstable_by(f64::total_cmp);
        let odds = |share: f64| share / (1.0 - share);
        Self {
            factor: odds(UNRELATED) / odds(all[all.len() / 4].clamp(UNRELATED, 0.5)),
        }
    }

    /// From 0 to 1, with five decimals.
    pub fn similarity(&self, overlap: Overlap) -> f64 {
        let raw = raw(overlap);
        let scaled = self.factor * raw / (self.factor * raw + 1.0 - raw);
        (scaled * 1e5).round() / 1e5
    }
}

/// Shared comments and strings close up to half of the gap that the structure leaves.
fn raw(overlap: Overlap) -> f64 {
    let share = overlap.share();
    f64::from(1.0 - (1.0 - share.structure) * (1.0 - share.wording / 2.0))
}
