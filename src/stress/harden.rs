//! Finds the programs that pass every case and are wrong all the same, and the fewest new cases that expose them.

use std::cmp::Reverse;
use std::time::Duration;

use super::{Counterexample, Hunt, Inputs, Reach, in_parallel};
use crate::engine::{Case, Content, Program};
use crate::model::{Error, Result, Verdict};

/// A long input that catches one more program is not worth a short one's clarity.
const LONGEST_UNSHRUNK: usize = 64 << 10;

/// A program with full marks. Several students may have handed in the same.
pub struct Suspect {
    pub program: Program,
    /// Each student's id and submission.
    pub owners: Vec<(String, String)>,
}

pub struct Proposal {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// The suspects that fail on it, and how.
    pub exposes: Vec<(usize, Verdict)>,
}

#[derive(Default)]
pub struct Hardening {
    pub proposals: Vec<Proposal>,
    /// Suspects that could not be tried to the end, and why.
    pub troubles: Vec<(usize, Error)>,
}

struct Candidate {
    input: Content,
    answer: Content,
    exposes: Vec<(usize, Verdict)>,
}

/// Gives each suspect `time` of search. `done` is called after each.
pub fn harden(
    inputs: &Inputs,
    suspects: &[Suspect],
    (seed, time, reach): (u64, Duration, Reach),
    done: &dyn Fn(usize),
) -> Result<Hardening> {
    let (mut candidates, mut troubles) = (Vec::<Candidate>::new(), Vec::new());
    for (index, suspect) in suspects.iter().enumerate() {
        // Students make the same mistakes, so most wrong programs fall to an input that is known.
        if !candidates.iter().any(|candidate| candidate.exposes.iter().any(|(exposed, _)| *exposed == index)) {
            match (Hunt { seed, reach, ..Hunt::new(inputs, &suspect.program, time) }).search(&|_| {}) {
                Ok(outcome) => {
                    let Some(found) = outcome.counterexample else {
                        done(index);
                        continue;
                    };
                    let counts_slowness = reach == Reach::All || found.verdict() == Verdict::TimeLimit;
                    candidates.push(Candidate::new(inputs, suspects, &found, counts_slowness, index));
                    // The input as it was found is richer, and may catch other mistakes too.
                    if outcome.original != found.input && outcome.original.len() <= LONGEST_UNSHRUNK {
                        let expected =
                            inputs.answer(&mut inputs.engine.runner(), &outcome.original.clone().into())?.to_vec()?;
                        let unshrunk = Counterexample { input: outcome.original, expected, ..found };
                        candidates.push(Candidate::new(inputs, suspects, &unshrunk, counts_slowness, index));
                    }
                }
                Err(error) => troubles.push((index, error)),
            }
        }
        done(index);
    }
    let proposal = |at: usize| {
        let Candidate { input, answer, exposes, .. } = &candidates[at];
        Ok(Proposal { input: input.to_vec()?, answer: answer.to_vec()?, exposes: exposes.clone() })
    };
    let sets: Vec<(Vec<usize>, u64)> = candidates
        .iter()
        .map(|it| (it.exposes.iter().map(|(suspect, _)| *suspect).collect(), it.input.size().0))
        .collect();
    Ok(Hardening { proposals: cover(&sets).into_iter().map(proposal).collect::<Result<_>>()?, troubles })
}

impl Candidate {
    /// Tries the input that `finder` fails on with all the other suspects.
    fn new(
        inputs: &Inputs,
        suspects: &[Suspect],
        found: &Counterexample,
        counts_slowness: bool,
        finder: usize,
    ) -> Self {
        let (input, answer, problem) =
            (Content::from(found.input.clone()), Content::from(found.expected.clone()), inputs.problem);
        let case = Case::of_pair(&problem.settings, input.clone(), answer.clone());
        let verdicts = in_parallel(inputs.engine, suspects.iter().enumerate(), |runner, (index, suspect)| {
            let trial = || runner.trial(problem, &suspect.program, &case).result.verdict;
            let verdict = Some(found.verdict()).filter(|_| index == finder).or_else(trial)?;
            let is_excused = matches!(verdict, Verdict::Accepted | Verdict::JudgeError)
                || (verdict == Verdict::TimeLimit && !counts_slowness);
            (!is_excused).then_some((index, verdict))
        });
        Self { input, answer, exposes: verdicts.into_iter().flatten().collect() }
    }
}

/// The fewest of `sets` that hold all their members, and of those the lightest. Past some dozens of sets it settles
/// for the best that it has found, starting from a greedy choice.
fn cover(sets: &[(Vec<usize>, u64)]) -> Vec<usize> {
    fn extend(
        sets: &[(Vec<usize>, u64)],
        left: &[usize],
        chosen: &mut Vec<usize>,
        best: &mut Option<Vec<usize>>,
        steps: &mut usize,
    ) {
        let cost = |choice: &[usize]| (choice.len(), choice.iter().map(|&at| sets[at].1).sum::<u64>());
        if best.as_ref().is_some_and(|best| *steps == 0 || cost(chosen) >= cost(best)) {
            return;
        }
        *steps = steps.saturating_sub(1);
        let holders = |member: &usize| (0..sets.len()).filter(|&at| sets[at].0.contains(member)).collect::<Vec<_>>();
        let Some(mut options) = left.iter().map(holders).min_by_key(Vec::len) else {
            *best = Some(chosen.clone());
            return;
        };
        options
            .sort_by_key(|&at| (Reverse(left.iter().filter(|member| sets[at].0.contains(member)).count()), sets[at].1));
        for at in options {
            chosen.push(at);
            extend(
                sets,
                &left.iter().copied().filter(|member| !sets[at].0.contains(member)).collect::<Vec<_>>(),
                chosen,
                best,
                steps,
            );
            chosen.pop();
        }
    }
    let members: std::collections::BTreeSet<usize> = sets.iter().flat_map(|(members, _)| members).copied().collect();
    let mut best = None;
    extend(sets, &Vec::from_iter(members), &mut Vec::new(), &mut best, &mut 5000);
    best.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::cover;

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
        let mut chosen = cover(&sets);
        chosen.sort_unstable();
        assert_eq!(chosen, [1, 5]);
        assert!(cover(&[]).is_empty());
    }
}
