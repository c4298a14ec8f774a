//! Chooses the fewest sets that together hold all members, by branch and bound.

use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Past this many steps the best cover so far is taken. The first one found is the greedy one.
const MOST_STEPS: usize = 5000;

/// A set, and what it costs to choose it.
pub struct WeightedSet {
    pub members: Vec<usize>,
    pub weight: usize,
}

struct Search<'a> {
    sets: &'a [WeightedSet],
    chosen: Vec<usize>,
    best: Option<Vec<usize>>,
    steps_left: usize,
}

/// The indices of the fewest `sets` that hold all their members, and of such choices the lightest.
pub fn smallest_cover(sets: &[WeightedSet]) -> Vec<usize> {
    let members: BTreeSet<usize> = sets.iter().flat_map(|set| &set.members).copied().collect();
    let mut search = Search {
        sets,
        chosen: Vec::new(),
        best: None,
        steps_left: MOST_STEPS,
    };
    search.extend(&Vec::from_iter(members));
    search.best.unwrap_or_default()
}

impl Search<'_> {
    fn cost(&self, choice: &[usize]) -> (usize, usize) {
        (
            choice.len(),
            choice.iter().map(|&set| self.sets[set].weight).sum(),
        )
    }

    fn extend(&mut self, uncovered: &[usize]) {
        if let Some(best) = &self.best
            && (self.steps_left == 0 || self.cost(&self.chosen) >= self.cost(best))
        {
            return;
        }
        self.steps_left = self.steps_left.saturating_sub(1);
        let sets = self.sets;
        let holders = |member: &usize| {
            (0..sets.len())
                .filter(|&set| sets[set].members.contains(member))
                .collect()
        };
        // The member that the fewest sets hold leaves the fewest branches.
        let Some(mut options) = uncovered.iter().map(holders).min_by_key(Vec::<usize>::len) else {
            self.best = Some(self.chosen.clone());
            return;
        };
        let gain = |set: usize| {
            uncovered
                .iter()
                .filter(|member| sets[set].members.contains(member))
                .count()
        };
        options.sort_by_key(|&set| (Reverse(gain(set)), sets[set].weight));
        for set in options {
            let rest: Vec<usize> = uncovered
                .iter()
                .copied()
                .filter(|member| !sets[set].members.contains(member))
                .collect();
            self.chosen.push(set);
            self.extend(&rest);
            self.chosen.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cover_is_least_where_greed_is_not() {
        let sets = [
            (vec![1, 2, 4, 5], 1),
            (vec![1, 2, 3], 9),
            (vec![4, 5, 6], 9),
            (vec![3], 1),
            (vec![6], 1),
            (vec![4, 5, 6], 2),
        ];
        let mut chosen =
            smallest_cover(&sets.map(|(members, weight)| WeightedSet { members, weight }));
        chosen.sort_unstable();
        assert_eq!(chosen, [1, 5]);
        assert!(smallest_cover(&[]).is_empty());
    }
}
