//! How much each trait weighs. One that only two programs have weighs 1, and one that half of the
//! class has weighs nothing.
//!
//! Many copies of one program would make its traits look common, and so hide each other. Such a
//! ring counts as two programs.

use super::clusters;
use super::pool::Pool;
use crate::class::results::WordingKind;

/// So few programs show nothing to be common, even if they are half of a class.
const HANDFUL: usize = 4;
/// A program that more of the class has is the textbook's.
const LARGEST_RING: f64 = 0.4;
/// A ring's programs agree in this share of their uncommon traits, and in at least so many. That
/// is some twenty lines.
const RING_SHARE: f64 = 0.85;
const RING_TRAITS: f64 = 60.0;

/// Weighs the pool's traits. Returns for each member whether it counts as written independently.
pub fn weigh(pool: &mut Pool) -> Vec<bool> {
    let counts = independent(pool);
    let class_size = pool.class_size();
    let count = |members: &[bool]| members.iter().filter(|&&it| it).count();
    let (class, everyone) = (count(&counts[..class_size]), count(&counts));
    pool.weigh(|kind, holders| {
        let holders = holders
            .iter()
            .map(|&it| it as usize)
            .filter(|&it| counts[it]);
        let in_class = holders.clone().filter(|&it| it < class_size).count();
        // Guests can show that something is common. Many of them may be for other problems, so
        // they cannot show that it is rare.
        let own = frequency(in_class, class).max(frequency(holders.count(), everyone));
        let rarity = |commonest: f64| {
            (commonest / own).ln().max(0.0) / (commonest / frequency(2, class)).ln()
        };
        match kind {
            _ if in_class > HANDFUL && in_class * 2 >= class => 0.0,
            None => rarity(0.5),
            Some(WordingKind::Comment | WordingKind::String) => rarity(1.0),
            // Honest programs take their names from the statement, and make the same mistakes.
            Some(WordingKind::Name | WordingKind::Output) => 0.0,
        }
    });
    counts
}

/// The chance that a program has a trait. The two that are being compared tell little of that.
fn frequency(holders: usize, programs: usize) -> f64 {
    (holders.max(2) as f64 - 1.5) / programs.max(2) as f64
}

fn independent(pool: &mut Pool) -> Vec<bool> {
    let class_size = pool.class_size();
    pool.weigh(|_, holders| {
        let in_class = holders.partition_point(|&it| (it as usize) < class_size);
        f64::from(in_class as f64 <= LARGEST_RING * class_size as f64)
    });
    let is_copy = |&(a, b): &(usize, usize)| {
        let overlap = pool.overlap(a, b);
        overlap.shared.structure >= RING_TRAITS && overlap.share().structure >= RING_SHARE
    };
    let mut copies = Vec::new();
    for (own, neighbours) in pool.neighbours().enumerate() {
        copies.extend(
            neighbours
                .into_iter()
                .map(|other| (own, other))
                .filter(is_copy),
        );
    }
    let mut counts = vec![true; pool.size()];
    for ring in clusters::of(copies) {
        ring.iter()
            .skip(2)
            .for_each(|&member| counts[member] = false);
    }
    counts
}
