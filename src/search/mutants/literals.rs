//! The integers that programs name. A slip at a boundary shows only on an input that holds one.

use std::collections::HashSet;

use super::trials::{Member, Population};

/// The integers in the programs, each with its neighbours. Those in the survivors' lines come first.
pub fn telling_values(population: &Population, survivors: &[Member]) -> Vec<i128> {
    let mut literals = Vec::new();
    for member in survivors {
        let change = population.families[member.family].change(member.mutant);
        literals.extend(integers_in(&change.before));
    }
    for family in &population.families {
        for (_, source) in family.original.own_sources() {
            literals.extend(integers_in(&source.text()));
        }
    }
    // Every program has these, and chance gives them often.
    literals.sort_by_key(|literal| literal.abs() <= 1);
    let mut seen = HashSet::new();
    let values = literals.into_iter().flat_map(|it| [it, it + 1, it - 1]);
    values.filter(|value| seen.insert(*value)).collect()
}

/// A number after a minus counts with both signs, as the minus may subtract.
fn integers_in(code: &str) -> Vec<i128> {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let (mut integers, mut follows_minus) = (Vec::new(), false);
    for piece in code.split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        let digits = word.trim_end_matches(['l', 'L', 'u', 'U']).replace('_', "");
        if let Ok(number) = digits.parse::<u64>().map(i128::from) {
            integers.extend(follows_minus.then_some(-number));
            integers.push(number);
        }
        follows_minus = piece.ends_with('-');
    }
    integers
}
