//! How much each trait weighs. One that only two programs have weighs 1, and one that the whole
//! class has weighs nothing. As a reason for suspicion, it weighs nothing if half of the class has it.
//!
//! Many copies of one program would make its traits look common, and so hide each other. Such a
//! ring counts as two programs.

use super::clusters;
use super::pool::Pool;
use super::weight::Weight;
use crate::class::results::WordingKind;

/// So few programs show nothing to be common, even if they are half of a class.
const HANDFUL: usize = 4;
/// A program that is so many times smaller than the usual one is a stub, which shows nothing.
const STUB: usize = 8;
/// A ring's programs agree in this share of their uncommon traits, and in at least so many. That
/// is some twenty lines.
const RING_SHARE: f32 = 0.85;
const RING_TRAITS: f32 = 60.0;

/// Weighs the pool's traits. Returns for each member whether it counts as an attempt of its own.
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
        let is_common = in_class > HANDFUL && in_class * 2 >= class;
        let mut weight = Weight::default();
        match kind {
            None => {
                weight.structure = rarity(1.0) as f32;
                weight.rare_structure = if is_common {
                    0.0
                } else {
                    rarity(0.5).powf(1.5) as f32
                };
            }
            Some(WordingKind::Comment | WordingKind::String) => weight.wording = rarity(1.0) as f32,
            Some(WordingKind::Name) => weight.names = rarity(1.0) as f32,
            // Honest programs make the same mistakes.
            Some(WordingKind::Output) => {}
        }
        weight
    });
    counts
}

/// The chance that a program has a trait. The two that are being compared tell little of that.
fn frequency(holders: usize, programs: usize) -> f64 {
    (holders.max(2) as f64 - 1.5) / programs.max(2) as f64
}

fn independent(pool: &mut Pool) -> Vec<bool> {
    let class_size = pool.class_size();
    pool.weigh(|kind, holders| {
        let in_class = holders.partition_point(|&it| (it as usize) < class_size);
        Weight {
            structure: f32::from(kind.is_none()),
            rare_structure: f32::from(kind.is_none() && in_class * 2 < class_size),
            ..Weight::default()
        }
    });
    let is_copy = |&(a, b): &(usize, usize)| {
        let overlap = pool.overlap(a, b);
        overlap.shared.rare_structure >= RING_TRAITS && overlap.share().rare_structure >= RING_SHARE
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
    let sizes = Vec::from_iter(pool.sizes().map(|size| size.structure as usize));
    let mut of_class = sizes[..class_size].to_vec();
    let usual = *of_class.select_nth_unstable(class_size / 2).1;
    let mut counts = Vec::from_iter(sizes.iter().map(|size| size * STUB >= usual));
    for ring in clusters::of(copies) {
        ring.iter()
            .skip(2)
            .for_each(|&member| counts[member] = false);
    }
    counts
}
