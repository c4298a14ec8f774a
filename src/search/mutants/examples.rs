//! Two seeded series of generated cases, one small and one large, each made when it is first needed.

use std::collections::HashSet;
use std::io::Write;
use std::sync::{Mutex, OnceLock, PoisonError};

use tempfile::NamedTempFile;

use super::trials::Touchstone;
use crate::engine::{Case, Content, Runner};
use crate::model::{Blame, PathContext, Result};
use crate::search::inputs::InputTools;
use crate::spec::Scale::{self, Large, Max, Medium, Small, Tiny};
use crate::spec::Spec;

/// The length of each series.
pub const SMALL_INPUTS: usize = 1000;
pub const LARGE_INPUTS: usize = 40;
/// So many of the programs' own integers get an input each.
const MOST_FAVOURITES: usize = 60;
/// A longer input waits on the disk.
const LONGEST_IN_MEMORY: usize = 256 << 10;

/// Makes the generated cases of one problem.
pub struct Examples<'a> {
    pub inputs: &'a InputTools<'a>,
    seed: u64,
    /// Whether an input could be stored among the cases.
    pub is_wanted: &'a (dyn Fn(&[u8]) -> bool + Sync),
    /// For each bound of the spec, the spec in which it is reached.
    at_bounds: Vec<Spec>,
    /// For each favoured integer, the spec of inputs that are full of it. The last mixes them all.
    favouring: Vec<Spec>,
    /// The small series, and then the large one.
    made: Vec<OnceLock<Result<Option<Touchstone>>>>,
    /// The hashes of the inputs. Small ones repeat often, and each is run only once.
    seen: Mutex<HashSet<blake3::Hash>>,
}

impl<'a> Examples<'a> {
    pub fn new(
        inputs: &'a InputTools<'a>,
        seed: u64,
        is_wanted: &'a (dyn Fn(&[u8]) -> bool + Sync),
    ) -> Self {
        Self {
            inputs,
            seed,
            is_wanted,
            at_bounds: inputs.spec.iter().flat_map(Spec::at_bounds).collect(),
            favouring: Vec::new(),
            made: (0..SMALL_INPUTS + LARGE_INPUTS)
                .map(|_| OnceLock::new())
                .collect(),
            seen: Mutex::default(),
        }
    }

    /// Puts these integers into every other one of the first small inputs, in this order.
    pub fn favouring(mut self, values: &[i128]) -> Self {
        if let Some(spec) = &self.inputs.spec {
            let fitting = values
                .iter()
                .filter_map(|&it| Some((it, spec.favouring(&[it])?)));
            let (values, specs): (Vec<_>, Vec<_>) = fitting.take(MOST_FAVOURITES).unzip();
            self.favouring = specs;
            self.favouring.extend(spec.favouring(&values));
        }
        self
    }

    /// Once each favourite has had its input, they take only every eighth.
    fn favouring_at(&self, index: usize) -> Option<&Spec> {
        if !(1..SMALL_INPUTS).contains(&index) || index % 2 == 1 {
            return None;
        }
        let later = match index % 16 {
            0 => self.favouring.last(),
            8 => self
                .favouring
                .get((index / 16).checked_rem(self.favouring.len())?),
            _ => None,
        };
        self.favouring.get(index / 2 - 1).or(later)
    }

    /// Whether the problem can make up inputs and answer them.
    pub fn can_be_made(inputs: &InputTools) -> bool {
        let problem = inputs.problem;
        inputs.can_generate() && (problem.reference.is_some() || !problem.makes_answers())
    }

    /// The case at `index`, which `prepare` completes the first time. `None` if no input came of it.
    pub fn get(
        &self,
        runner: &mut Runner,
        index: usize,
        prepare: impl FnOnce(Case) -> Touchstone,
    ) -> Result<Option<&Touchstone>> {
        let made = self.made[index].get_or_init(|| Ok(self.make(runner, index)?.map(prepare)));
        made.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    /// Those that have been made so far, with their indices.
    pub fn made(&self) -> impl Iterator<Item = (usize, &Touchstone)> {
        let all = self.made.iter().enumerate();
        all.filter_map(|(index, made)| Some((index, made.get()?.as_ref().ok()?.as_ref()?)))
    }

    /// The indices of the first small and large inputs that aim at each bound of the spec.
    pub fn aimed_at_bounds(&self) -> impl Iterator<Item = usize> + use<> {
        let small = (1..SMALL_INPUTS).step_by(4).take(self.at_bounds.len());
        small.chain(SMALL_INPUTS..SMALL_INPUTS + 2)
    }

    /// The case at `index`, which is not kept. `None` if its input has been made before.
    pub fn make(&self, runner: &mut Runner, index: usize) -> Result<Option<Case>> {
        let is_new = |input: &[u8]| {
            let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
            seen.insert(blake3::hash(input))
        };
        match self.input(runner, index)? {
            Some(input) if is_new(&input) && (self.is_wanted)(&input) => {
                self.answered(runner, input).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// A legal input with the reference's answer.
    pub fn answered(&self, runner: &mut Runner, input: Vec<u8>) -> Result<Case> {
        let input = if input.len() > LONGEST_IN_MEMORY {
            let temp = self.inputs.engine.temp_dir();
            let mut file = NamedTempFile::new_in(temp).cannot("write in", temp)?;
            file.write_all(&input).cannot("write in", temp)?;
            Content::Temporary(file.into())
        } else {
            input.into()
        };
        let answer = self
            .inputs
            .answer(runner, &input)
            .map_err(|error| match error.help {
                None => error
                    .help("the input is legal; `judge stress` can look for a small one like it"),
                Some(_) => error,
            })?;
        Ok(Case::of_pair(&self.inputs.problem.settings, input, answer))
    }

    fn input(&self, runner: &mut Runner, index: usize) -> Result<Option<Vec<u8>>> {
        let (inputs, seed) = (self.inputs, self.seed.wrapping_add(index as u64));
        let spec = inputs
            .spec
            .as_ref()
            .filter(|_| inputs.generator.is_none() || index % 3 != 2);
        let spec = self.favouring_at(index).or(spec);
        match (spec, inputs.generator) {
            (Some(spec), _) => {
                let turn = (index / 4).checked_rem(self.at_bounds.len());
                let pinned = turn
                    .filter(|_| index % 4 == 1)
                    .map(|turn| &self.at_bounds[turn]);
                let scale = Some(scale_at(index));
                match inputs.draw(runner, pinned.unwrap_or(spec), seed, scale, 1) {
                    Err(error)
                        if error.blame != Blame::Machine && (pinned.is_some() || index > 0) =>
                    {
                        Ok(None)
                    }
                    drawn => drawn,
                }
            }
            (None, Some(generator)) => inputs.run_generator(runner, generator, seed).map(Some),
            (None, None) => Ok(None),
        }
    }
}

fn scale_at(index: usize) -> Scale {
    match index.checked_sub(SMALL_INPUTS) {
        Some(large) => [Max, Max, Large][large % 3],
        None => [Small, Tiny, Small, Medium, Small, Tiny, Medium][index % 7],
    }
}
