//! `balloons` in O(N log N): compute the next balloon's rank among those left, and select it by
//! rank.

use super::balloons;
use crate::model::Result;

pub fn solve(input: &[u8]) -> Result<Vec<u8>> {
    let moves = balloons::read(input)?;
    let mut remaining = Remaining::all(moves.len());
    let mut order = Vec::with_capacity(moves.len());
    let mut rank = 0;
    for left in (1..=moves.len() as i32).rev() {
        rank = i32::rem_euclid(rank, left);
        let balloon = remaining.take(rank as usize);
        order.push(balloon);
        // The popped balloon's successor has taken over its rank.
        rank += moves[balloon] - i32::from(moves[balloon] > 0);
    }
    Ok(balloons::write(&order))
}

/// A Fenwick tree: `counts[i]` is how many balloons remain of the `lowest_bit(i)` that end with the
/// i-th.
struct Remaining {
    counts: Vec<usize>,
}

impl Remaining {
    fn all(balloons: usize) -> Self {
        Self { counts: (0..=balloons).map(|node| node & node.wrapping_neg()).collect() }
    }

    /// Removes the balloon that has `rank` remaining ones before it, and returns its index.
    fn take(&mut self, mut rank: usize) -> usize {
        let mut passed = 0;
        for level in (0..=self.counts.len().ilog2()).rev() {
            match self.counts.get_mut(passed + (1 << level)) {
                Some(&mut count) if count <= rank => {
                    rank -= count;
                    passed += 1 << level;
                }
                // The nodes that the descent does not pass are exactly those that hold the balloon.
                Some(count) => *count -= 1,
                None => {}
            }
        }
        passed
    }
}
