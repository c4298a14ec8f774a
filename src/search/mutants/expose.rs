//! The second step of `strengthen`: a legal input for each mutant that today's cases miss.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::examples::{Examples, LARGE_INPUTS, SMALL_INPUTS};
use super::trials::{Member, Population};
use crate::engine::Runner;
use crate::model::Result;
use crate::search::pool::in_parallel;

/// How long one mutant is tried before the one that has had least time takes over.
const SLICE: Duration = Duration::from_millis(60);
/// A mutant that has not come so far in the small series has not been searched.
const FEWEST_INPUTS: usize = 16;

/// The search for an input that one mutant fails on.
pub struct Hunt {
    pub member: Member,
    /// For each example that it was run on, whether it failed there.
    pub results: BTreeMap<usize, bool>,
    /// How far it has come in the small and in the large series, and the time that each has taken.
    series: [(usize, Duration); 2],
}

/// The hunts that no thread is working on, and the examples that have exposed some mutant.
struct HuntQueue {
    waiting: Vec<Hunt>,
    finds: Vec<usize>,
}

impl Hunt {
    pub fn is_exposed(&self) -> bool {
        self.results.values().any(|&has_failed| has_failed)
    }

    /// How many examples it has passed.
    pub fn passed(&self) -> usize {
        self.results.values().filter(|failed| !**failed).count()
    }

    /// Whether the time ran out before anything could be said of the mutant.
    pub fn is_untried(&self) -> bool {
        !self.is_exposed() && (self.series[0].0 < FEWEST_INPUTS || self.passed() == 0)
    }

    /// Whether it has come to the end of both series.
    pub fn is_complete(&self) -> bool {
        self.series.map(|(done, _)| done) == [SMALL_INPUTS, LARGE_INPUTS]
    }

    /// Repeats its failures with a plain build, which serves for all later runs. `None` if that
    /// does not compile.
    fn confirmed(
        mut self,
        runner: &mut Runner,
        population: &Population,
        examples: &Examples,
    ) -> Result<Option<Self>> {
        let family = &population.families[self.member.family];
        if family.built_alone(self.member.mutant)?.is_none() {
            return Ok(None);
        }
        let (failures, passes): (BTreeMap<_, _>, _) =
            self.results.iter().partition(|(_, failed)| **failed);
        self.results = passes;
        for index in failures.into_keys() {
            self.try_on(runner, population, examples, index)?;
        }
        Ok(Some(self))
    }

    /// What has exposed another mutant comes first. Then small inputs get twice the time of large
    /// ones.
    fn next(&mut self, finds: &[usize]) -> Option<usize> {
        if let Some(&find) = finds.iter().find(|find| !self.results.contains_key(find)) {
            return Some(find);
        }
        let [(small, small_time), (large, large_time)] = &mut self.series;
        let is_turn_of_large =
            *small == SMALL_INPUTS || (*small >= 8 && *large_time * 2 < *small_time);
        if is_turn_of_large && *large < LARGE_INPUTS {
            *large += 1;
            return Some(SMALL_INPUTS + *large - 1);
        }
        (*small < SMALL_INPUTS).then(|| std::mem::replace(small, *small + 1))
    }

    /// Runs the mutant on one example, unless that has been done.
    pub fn try_on(
        &mut self,
        runner: &mut Runner,
        population: &Population,
        examples: &Examples,
        index: usize,
    ) -> Result<bool> {
        if let Some(&has_failed) = self.results.get(&index) {
            return Ok(has_failed);
        }
        let start = Instant::now();
        let has_failed = match examples.get(runner, index, |case| population.touchstone(case))? {
            // That a known looper loops again needs no second proof.
            Some(example) if self.is_exposed() => {
                population.fate(runner, self.member, example)?.is_caught()
            }
            Some(example) => population.surely_fails(runner, self.member, example)?,
            None => return Ok(false),
        };
        self.series[usize::from(index >= SMALL_INPUTS)].1 += start.elapsed();
        self.results.insert(index, has_failed);
        Ok(has_failed)
    }
}

/// Searches until `search_by`, and confirms what it has found with plain builds until `confirm_by`.
pub fn expose(
    population: &Population,
    examples: &Examples,
    survivors: &[Member],
    [search_by, confirm_by]: [Instant; 2],
    done: &(dyn Fn(&str) + Sync),
) -> Result<Vec<Hunt>> {
    let hunt = |&member: &Member| Hunt {
        member,
        results: BTreeMap::new(),
        series: Default::default(),
    };
    let hunts = survivors.iter().map(hunt).collect();
    let (mut exposed, mut hunts): (Vec<_>, Vec<_>) =
        search(population, examples, hunts, search_by, done)?
            .into_iter()
            .partition(Hunt::is_exposed);
    // Only in C and C++ does a stray index meet whatever the build has put there.
    exposed.sort_by_key(|hunt| !population.families[hunt.member.family].is_native());
    let confirm = |runner: &mut Runner, hunt: Hunt| match Instant::now() < confirm_by {
        true => hunt.confirmed(runner, population, examples),
        false => Ok(Some(hunt)),
    };
    let mut refuted = Vec::new();
    for hunt in in_parallel(examples.inputs.engine, exposed, confirm) {
        match hunt? {
            Some(hunt) if hunt.is_exposed() => hunts.push(hunt),
            hunt => refuted.extend(hunt),
        }
    }
    hunts.extend(search(population, examples, refuted, confirm_by, done)?);
    hunts.sort_by_key(|hunt| hunt.member);
    Ok(hunts)
}

/// Goes on with each hunt until its mutant is exposed, has passed every example, or `deadline` comes.
fn search(
    population: &Population,
    examples: &Examples,
    waiting: Vec<Hunt>,
    deadline: Instant,
    done: &(dyn Fn(&str) + Sync),
) -> Result<Vec<Hunt>> {
    let queue = Mutex::new(HuntQueue {
        waiting,
        finds: Vec::new(),
    });
    let locked_queue = || {
        queue
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner())
    };
    let take = || {
        let mut queue = locked_queue();
        let spent = |&at: &usize| queue.waiting[at].series[0].1 + queue.waiting[at].series[1].1;
        let neediest = (0..queue.waiting.len()).min_by_key(spent)?;
        (Instant::now() < deadline).then(|| (queue.waiting.remove(neediest), queue.finds.clone()))
    };
    let work = |runner: &mut Runner, _| -> Result<Vec<Hunt>> {
        let mut finished = Vec::new();
        while let Some((mut hunt, finds)) = take() {
            let (end, mut is_over) = (Instant::now() + SLICE, false);
            while !is_over && Instant::now() < end {
                match hunt.next(&finds) {
                    Some(index) if hunt.try_on(runner, population, examples, index)? => {
                        locked_queue()
                            .finds
                            .extend((!finds.contains(&index)).then_some(index));
                        is_over = true;
                    }
                    next => is_over = next.is_none(),
                }
            }
            done("searching");
            match is_over {
                true => finished.push(hunt),
                false => locked_queue().waiting.push(hunt),
            }
        }
        Ok(finished)
    };
    let engine = examples.inputs.engine;
    let mut hunts = Vec::new();
    for finished in in_parallel(engine, 0..engine.jobs(), work) {
        hunts.extend(finished?);
    }
    hunts.append(&mut locked_queue().waiting);
    Ok(hunts)
}
