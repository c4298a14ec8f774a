//! The last step of `strengthen`: the fewest and smallest cases that catch every exposed mutant.

use std::collections::BTreeSet;
use std::time::Instant;

use super::examples::Examples;
use super::expose::Hunt;
use super::trials::{Member, Population};
use crate::engine::{Case, Content, Runner};
use crate::model::{Blame, Error, Result};
use crate::search::inputs::InputTools;
use crate::search::pool::in_parallel;
use crate::search::set_cover::{WeightedSet, smallest_cover};
use crate::search::shrink::shrink_input;
use crate::spec::{Oracle, Remark, Scale, Spec, Stop};

/// How often an input for a group's bound is drawn, while it is refused or is a case already.
const DRAWS_FOR_A_BOUND: u64 = 8;

/// A group with constraints of its own.
pub struct BoundedGroup<'a> {
    pub name: &'a str,
    pub inputs: &'a InputTools<'a>,
    /// The indices of its cases.
    pub cases: Vec<usize>,
    /// The bounds of the whole problem, which a case of any group may reach.
    pub inherited: Vec<String>,
}

/// A case that the problem lacks.
pub struct NewCase {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// The mutants that it is needed for.
    pub(super) exposes: Vec<Member>,
    /// The bounds of the spec that it is needed for, such as `N = 1`.
    pub reaches: Vec<String>,
    /// The group that it must join, if the bounds are that group's own.
    pub group: Option<String>,
}

impl NewCase {
    fn of(case: &Case, exposes: Vec<Member>, reaches: Vec<String>) -> Result<Self> {
        Ok(Self {
            input: case.stdin.to_vec()?,
            answer: case.answer().to_vec()?,
            exposes,
            reaches,
            group: None,
        })
    }
}

/// Chooses among the examples until `choose_by`, and shrinks the chosen ones until `deadline`.
pub fn for_mutants(
    population: &Population,
    examples: &Examples,
    exposed: Vec<Hunt>,
    [choose_by, deadline]: [Instant; 2],
) -> Result<Vec<NewCase>> {
    let engine = examples.inputs.engine;
    let failures = exposed
        .iter()
        .flat_map(|hunt| &hunt.results)
        .filter(|(_, failed)| **failed);
    let finds: BTreeSet<usize> = failures.map(|(index, _)| *index).collect();
    // What was found late has caught a hard mutant, and is likely to catch the easy ones too.
    let hunts = in_parallel(engine, exposed, |runner, mut hunt| -> Result<Hunt> {
        for &index in finds
            .iter()
            .rev()
            .take_while(|_| Instant::now() < choose_by)
        {
            hunt.try_on(runner, population, examples, index)?;
        }
        Ok(hunt)
    });
    let hunts = hunts.into_iter().collect::<Result<Vec<_>>>()?;
    let found: Vec<_> = examples
        .made()
        .filter(|(index, _)| finds.contains(index))
        .collect();
    let sets = found.iter().map(|(index, example)| WeightedSet {
        members: (0..hunts.len())
            .filter(|&at| hunts[at].results.get(index) == Some(&true))
            .collect(),
        weight: example.case.stdin.size().0 as usize,
    });
    let mut chosen = Vec::new();
    for (set, own) in cover(&sets.collect::<Vec<_>>()) {
        let exposes = own.into_iter().map(|at| hunts[at].member).collect();
        chosen.push(NewCase::of(&found[set].1.case, exposes, Vec::new())?);
    }
    let rounds = chosen.len().div_ceil(engine.jobs());
    let shrunk = in_parallel(
        engine,
        chosen.into_iter().enumerate(),
        |runner, (at, case)| {
            let left = deadline.saturating_duration_since(Instant::now());
            let mut oracle = KillOracle {
                runner,
                population,
                examples,
                deadline: Instant::now() + left / (rounds - at / engine.jobs()) as u32,
                smallest: case,
                error: None,
            };
            shrink_input(examples.inputs, &oracle.smallest.input.clone(), &mut oracle);
            oracle.error.map_or(Ok(oracle.smallest), Err)
        },
    );
    let mut cases: Vec<NewCase> = Vec::new();
    for mut case in shrunk.into_iter().collect::<Result<Vec<_>>>()? {
        match cases.iter_mut().find(|twin| twin.input == case.input) {
            Some(twin) => twin.exposes.append(&mut case.exposes),
            None => cases.push(case),
        }
    }
    Ok(cases)
}

/// Makes the examples that `for_bounds` will choose from, so that a long search cannot crowd them out.
pub fn prepare_bounds(
    population: &Population,
    examples: &Examples,
    deadline: Instant,
) -> Result<()> {
    let indices = examples
        .aimed_at_bounds()
        .take_while(|_| Instant::now() < deadline);
    let make = |runner: &mut Runner, index| {
        examples
            .get(runner, index, |case| population.touchstone(case))
            .map(drop)
    };
    in_parallel(examples.inputs.engine, indices, make)
        .into_iter()
        .collect()
}

/// The fewest examples that reach the bounds which none of the `present` inputs does. A mutant
/// stands for one slip; these are for the mistakes that no single edit makes.
pub fn for_bounds(
    spec: &Spec,
    examples: &Examples,
    present: &[Content],
    taken: &[Content],
) -> Result<Vec<NewCase>> {
    let unreached = unreached_by(spec, present)?;
    let usable = examples
        .made()
        .filter(|(_, it)| !unreached.is_empty() && it.failed_by().count() == 0)
        .filter(|(_, it)| !is_among(&it.case.stdin, taken));
    let cases: Vec<&Case> = usable.map(|(_, example)| &example.case).collect();
    let mut sets = Vec::new();
    for case in &cases {
        let missed = unreached_by(spec, std::slice::from_ref(&case.stdin))?;
        sets.push(WeightedSet {
            members: (0..unreached.len())
                .filter(|&at| !missed.contains(&unreached[at]))
                .collect(),
            weight: dullness(&case.stdin.to_vec()?),
        });
    }
    let new_case = |(set, own): (usize, Vec<usize>)| {
        let reaches = own.into_iter().map(|at| unreached[at].text.clone());
        NewCase::of(cases[set], Vec::new(), reaches.collect())
    };
    cover(&sets).into_iter().map(new_case).collect()
}

/// The size, times how often a word repeats. The shortest input at a bound has only small values,
/// and would let through the slips that no mutant stands for.
fn dullness(input: &[u8]) -> usize {
    let words = input.split(u8::is_ascii_whitespace);
    let distinct = std::collections::HashSet::<&[u8]>::from_iter(words.clone()).len();
    input.len().saturating_mul(words.count()) / distinct
}

/// Small cases for the bounds that a group adds, and that none of its `present` inputs reaches.
pub fn for_group(
    group: &BoundedGroup,
    examples: &Examples,
    present: &[Content],
    taken: &[Content],
    seed: u64,
    deadline: Instant,
) -> Result<Vec<NewCase>> {
    let (inputs, mut cases) = (group.inputs, Vec::new());
    let Some(spec) = &inputs.spec else {
        return Ok(cases);
    };
    let mut runner = inputs.engine.runner();
    let mut open = unreached_by(spec, present)?;
    open.retain(|bound| !group.inherited.contains(&bound.text));
    for bound in Vec::from_iter(open.iter().map(|it| it.text.clone())) {
        if Instant::now() > deadline || open.iter().all(|it| it.text != bound) {
            continue;
        }
        let Some(input) = new_input_at(&bound, inputs, &mut runner, taken, seed)? else {
            continue;
        };
        let missed = unreached_by(spec, &[input.clone().into()])?;
        let reached = open.extract_if(.., |bound| !missed.contains(bound));
        let reaches: Vec<String> = reached.map(|bound| bound.text).collect();
        if !reaches.is_empty() {
            cases.push(NewCase {
                group: Some(group.name.to_owned()),
                ..NewCase::of(&examples.answered(&mut runner, input)?, Vec::new(), reaches)?
            });
        }
    }
    Ok(cases)
}

/// `None` if the other constraints rule the bound out, or leave only inputs that are `taken`.
fn new_input_at(
    bound: &str,
    inputs: &InputTools,
    runner: &mut Runner,
    taken: &[Content],
    seed: u64,
) -> Result<Option<Vec<u8>>> {
    let Some(Ok(pinned)) = inputs
        .spec
        .as_ref()
        .map(|it| it.pinned(&[bound.to_owned()]))
    else {
        return Ok(None);
    };
    for draw in 0..DRAWS_FOR_A_BOUND {
        match inputs.draw(
            runner,
            &pinned,
            seed.wrapping_add(draw),
            Some(Scale::Tiny),
            1,
        ) {
            Ok(Some(input)) if !is_among(&input.clone().into(), taken) => return Ok(Some(input)),
            Ok(_) => {}
            Err(error) if error.blame == Blame::Machine => return Err(error),
            Err(_) => break,
        }
    }
    Ok(None)
}

/// A problem stores no input twice, even in different groups.
fn is_among(input: &Content, taken: &[Content]) -> bool {
    let mut alike = taken.iter().filter(|it| it.size() == input.size());
    alike.any(|it| it.to_vec().ok() == input.to_vec().ok())
}

fn unreached_by(spec: &Spec, inputs: &[Content]) -> Result<Vec<Remark>> {
    let read = |input: &Content| {
        spec.validate(input.open()?)
            .map_err(|error| Error::io("read an input", &error))
    };
    Ok(spec.unreached(&inputs.iter().map(read).collect::<Result<Vec<_>>>()?))
}

/// The fewest sets, lightest first, each with the members that no earlier one holds.
fn cover(sets: &[WeightedSet]) -> Vec<(usize, Vec<usize>)> {
    let (mut chosen, mut covered) = (smallest_cover(sets), BTreeSet::new());
    chosen.sort_by_key(|&set| sets[set].weight);
    let with_own = |set: usize| {
        let members = sets[set].members.iter().copied();
        (
            set,
            members.filter(|member| covered.insert(*member)).collect(),
        )
    };
    chosen.into_iter().map(with_own).collect()
}

/// Tells a shrinker which inputs still catch all of a case's mutants.
struct KillOracle<'a, 'r> {
    runner: &'a mut Runner<'r>,
    population: &'a Population<'a>,
    examples: &'a Examples<'a>,
    deadline: Instant,
    smallest: NewCase,
    error: Option<Error>,
}

impl KillOracle<'_, '_> {
    fn catches_all(&mut self, input: &[u8]) -> Result<bool> {
        let inputs = self.examples.inputs;
        let refusal =
            inputs.ask_validators(self.runner, &input.to_vec().into(), inputs.usual_args())?;
        if refusal.is_some() || !(self.examples.is_wanted)(input) {
            return Ok(false);
        }
        let example = match self.examples.answered(self.runner, input.to_vec()) {
            Ok(case) => self.population.touchstone(case),
            Err(error) if error.blame == Blame::Machine => return Err(error),
            Err(_) => return Ok(false),
        };
        let members = &mut self.smallest.exposes;
        for at in 0..members.len() {
            let is_late = Instant::now() > self.deadline;
            if is_late
                || !self
                    .population
                    .fate(self.runner, members[at], &example)?
                    .is_caught()
            {
                // The one that got away is the likeliest to do so again.
                members[..=at].rotate_right(1);
                return Ok(false);
            }
        }
        self.smallest = NewCase::of(&example.case, std::mem::take(members), Vec::new())?;
        Ok(true)
    }
}

impl Oracle for KillOracle<'_, '_> {
    fn width(&self) -> usize {
        1
    }

    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Result<Option<usize>, Stop> {
        for (at, input) in inputs.iter().enumerate() {
            if Instant::now() > self.deadline {
                return Err(Stop);
            }
            match self.catches_all(input) {
                Ok(true) => return Ok(Some(at)),
                Ok(false) => {}
                Err(error) => {
                    self.error = Some(error);
                    return Err(Stop);
                }
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn varied_values_are_preferred_to_short_ones_but_not_to_a_small_input() {
        let input = |value: fn(usize) -> usize| {
            String::from_iter((0..1000).map(|at| format!("{} ", value(at))))
        };
        let (varied, short) = (input(|at| at), input(|at| at % 3));
        assert!(dullness(varied.as_bytes()) < dullness(short.as_bytes()));
        assert!(dullness(b"2\n1 1\n") < dullness(varied.as_bytes()));
    }
}
