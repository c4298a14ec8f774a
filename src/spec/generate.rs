//! Generates a legal input from a seed, in as many attempts as that takes.

use super::compiled::Spec;
use super::distribution::{Distribution, MOST_VALUES};
use super::sampler::Scale::{Large, Max, Medium, Small, Tiny};
use super::sampler::{Sampler, Scale, Shape};
use super::writer::{DeadEnd, InputWriter};
use crate::model::{Error, Result};

const MOST_ATTEMPTS: usize = 200;
/// After this many attempts other scales are tried, as pins or constraints may rule one out.
const ATTEMPTS_AT_ONE_SCALE: usize = 12;
/// The most that one count may be, after each attempt that came out too long.
const SIZE_CAPS: [i128; 6] = [u32::MAX as i128, 1400, 120, 30, 8, 1];
/// After this many attempts that came out too long, the spec evidently demands a long input.
const ATTEMPTS_TO_STAY_SHORT: usize = 4;

/// The shapes that large graphs take, by their seeds. The others are random.
const SHAPES_BY_SEED: [Option<Shape>; 7] = [
    Some(Shape::Path),
    Some(Shape::ReversedPath),
    Some(Shape::Hub),
    None,
    None,
    Some(Shape::Star),
    None,
];
/// After this many attempts a shape that nobody asked for is given up.
const ATTEMPTS_IN_SHAPE: usize = 2;

impl Spec {
    /// The seeds from a multiple of this on make the hardest large inputs first.
    pub const SEED_CYCLE: u64 = 2 * SHAPES_BY_SEED.len() as u64;

    /// A legal input, the same for the same seed and scale on every machine. The seed chooses a
    /// scale if none is given.
    pub fn generate(&self, seed: u64, scale: Option<Scale>) -> Result<Vec<u8>> {
        let mut sampler = Sampler::new(seed);
        let by_seed = sampler.pick([
            Tiny, Tiny, Tiny, Small, Small, Small, Medium, Medium, Large, Max,
        ]);
        let mut dead_end = DeadEnd::TooLong;
        let mut long_attempts = 0;
        for attempt in 0..MOST_ATTEMPTS {
            let Some(&size_cap) = SIZE_CAPS.get(long_attempts) else {
                break;
            };
            let scale = if attempt < ATTEMPTS_AT_ONE_SCALE {
                scale.unwrap_or(by_seed)
            } else {
                sampler.pick([Tiny, Small, Small, Medium, Medium, Max])
            };
            let attempt_seed = sampler.between(0, u64::MAX.into()) as u64;
            let mut distribution =
                Distribution::new(self, Sampler::new(attempt_seed), scale, size_cap);
            let may_be_extreme = attempt - long_attempts < ATTEMPTS_IN_SHAPE;
            if may_be_extreme && scale == Max && seed.is_multiple_of(2) {
                distribution.raise_single_values();
            }
            let unasked = SHAPES_BY_SEED[(seed % SHAPES_BY_SEED.len() as u64) as usize];
            let unasked = unasked.filter(|_| may_be_extreme && scale >= Large && self.has_graph());
            if let Some(shape) = self.shape.or(unasked) {
                distribution.set_shape(shape);
            }
            dead_end = match InputWriter::write_input(
                self,
                distribution,
                None,
                long_attempts >= ATTEMPTS_TO_STAY_SHORT,
            ) {
                Ok(input) if self.is_legal(&input) => return Ok(input),
                Ok(_) => DeadEnd::Field(0),
                Err(dead_end) => dead_end,
            };
            if matches!(dead_end, DeadEnd::TooLong) {
                long_attempts += 1;
            }
        }
        Err(self.failure(dead_end).at(&self.path))
    }

    /// Whether the input has a tree or a graph that can be given a shape.
    pub(super) fn has_graph(&self) -> bool {
        self.graph.is_some() || self.collections.iter().any(|it| it.parents.is_some())
    }

    pub fn is_legal(&self, input: &[u8]) -> bool {
        self.validate(input)
            .is_ok_and(|validation| validation.violation.is_none())
    }

    fn failure(&self, dead_end: DeadEnd) -> Error {
        let span = match dead_end {
            DeadEnd::Field(field) => &self.fields[field].span,
            DeadEnd::Loop(index) => &self.loops[index].span,
            DeadEnd::TooLong => {
                return Error::input(format!("such an input has more than {MOST_VALUES} values"));
            }
        };
        let help = match self.shape {
            Some(shape) => format!("the constraints may rule out the shape `{shape}`; try another, or a generator program"),
            None => "the constraints, with those of --set, contradict each other or are rarely met by chance; \
                     a generator program can make such inputs".into(),
        };
        Error::input(format!(
            "found no legal input in {MOST_ATTEMPTS} attempts; the last got stuck here"
        ))
        .span(&self.text, span.clone())
        .help(help)
    }
}
