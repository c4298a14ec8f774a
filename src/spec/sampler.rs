//! Random choices that are the same on every machine, and the styles that make them good at finding
//! bugs.

use clap::ValueEnum;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How large a generated input is.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    ValueEnum,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    /// A handful of values
    Tiny,
    /// Lists of about ten
    Small,
    /// Lists of up to a hundred
    Medium,
    /// Any size that is legal
    Large,
    /// The largest size
    Max,
}

/// The form of a generated tree or graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// A path from the first vertex to the last, with the largest weights
    Path,
    /// A path whose vertices and edges are listed against its direction
    ReversedPath,
    /// The first vertex is joined to all others
    Star,
    /// A path that ends in a star
    Broom,
    /// A complete binary tree
    Binary,
    /// A vertex with many edges, to which ever shorter ways are found
    Hub,
}

/// A seeded source of random numbers.
pub struct Sampler(ChaCha8Rng);

impl Sampler {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// From `low` to `high`, both included; `low` if that range is empty.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let width = high.saturating_sub(low).max(0) as u128 + 1;
        let bits = u128::from(self.0.next_u64());
        // A narrow range is scaled from 64 bits, and a wide one takes 64 more.
        let offset = if width >> 32 == 0 {
            (bits * width) >> 64
        } else {
            (bits << 64 | u128::from(self.0.next_u64())) % width
        };
        low + offset as i128
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0, count as i128 - 1) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.below(N)]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }

    /// From 0 to `most`, with every number of digits about as likely.
    pub fn any_magnitude(&mut self, most: i128) -> i128 {
        let bits = self.between(1, i128::from(128 - most.max(1).leading_zeros()));
        self.between(0, most.min((1 << bits) - 1))
    }
}

/// How one variable's values are drawn throughout one input.
#[derive(Clone, Copy, Debug)]
pub enum Style {
    Uniform,
    AnyMagnitude,
    /// Within this distance of the legal value nearest to zero.
    Small(i128),
    Lowest(i128),
    Highest(i128),
    Ends,
    /// Within this distance above a spot that the second number fixes.
    Window(i128, u16),
    /// So many values, spread over the range.
    Few(i128, u16),
    /// Rising or falling through a list.
    Slope(bool),
    /// One value, now and then another.
    Mostly(u16),
    Mixed,
}

impl Style {
    pub fn choose(sampler: &mut Sampler, scale: Scale) -> Self {
        let (spot, reach) = (
            sampler.below(1 << 16) as u16,
            sampler.pick([0, 1, 1, 2, 3, 4, 9]),
        );
        match (sampler.below(20), scale) {
            (0..=6, Scale::Tiny | Scale::Small) => {
                Self::Small(sampler.pick([1, 2, 3, 5, 9, 9, 20]))
            }
            (0..=4, Scale::Max) => Self::Highest(sampler.pick([0, 0, 1, 9])),
            (0..=1, _) => Self::Small(sampler.pick([3, 9, 20, 100])),
            (2..=10, _) => Self::Uniform,
            (11, _) => Self::AnyMagnitude,
            (12, _) => Self::Lowest(reach),
            (13, _) => Self::Highest(reach),
            (14, _) => Self::Ends,
            (15, _) => Self::Window(reach, spot),
            (16, _) => Self::Few(reach + 1, spot),
            (17, _) => Self::Slope(spot % 2 == 0),
            (18, _) => Self::Mostly(spot),
            _ => Self::Mixed,
        }
    }

    /// `progress` is the round of the list being written, and its count.
    pub fn draw(
        self,
        sampler: &mut Sampler,
        (low, high): (i128, i128),
        progress: (usize, usize),
    ) -> i128 {
        let width = high - low;
        // A spot is a share of the width, in 65536ths. The width is split so that no product
        // overflows.
        let at = |spot: u16| {
            let of_high_bits = (width >> 16) * i128::from(spot);
            let of_low_bits = (((width & 0xffff) + 1) * i128::from(spot)) >> 16;
            low + of_high_bits + of_low_bits
        };
        let nearest_zero = 0.clamp(low, high);
        let drawn = match self {
            Self::Uniform => sampler.between(low, high),
            Self::AnyMagnitude if low < 0 && (high <= 0 || sampler.one_in(2)) => {
                nearest_zero - sampler.any_magnitude(nearest_zero - low)
            }
            Self::AnyMagnitude => nearest_zero + sampler.any_magnitude(high - nearest_zero),
            Self::Small(reach) => sampler.between(
                low.max(nearest_zero - reach),
                high.min(nearest_zero + reach),
            ),
            Self::Lowest(reach) => sampler.between(low, high.min(low + reach)),
            Self::Highest(reach) => sampler.between(low.max(high - reach), high),
            Self::Ends => sampler.pick([low, low, low + 1, high - 1, high, high, nearest_zero]),
            Self::Window(reach, spot) => {
                at(spot).min(high - reach).max(low) + sampler.between(0, reach.min(width))
            }
            Self::Few(count, spot) => {
                at(spot.wrapping_add((sampler.between(1, count) as u16).wrapping_mul(40_503)))
            }
            Self::Slope(_) | Self::Mostly(_) if progress.1 < 2 || sampler.one_in(8) => {
                sampler.between(low, high)
            }
            Self::Slope(rises) => {
                let (round, count) = progress;
                let rounds_done = round.min(count).saturating_sub(1) as u128;
                let spot = (rounds_done * 0xffff / (count as u128 - 1)) as u16;
                at(if rises { spot } else { !spot })
            }
            Self::Mostly(spot) => [low, high, at(spot)][usize::from(spot % 3)],
            Self::Mixed => {
                let style = sampler.pick([
                    Self::Uniform,
                    Self::Ends,
                    Self::Small(5),
                    Self::AnyMagnitude,
                ]);
                style.draw(sampler, (low, high), progress)
            }
        };
        drawn.clamp(low, high)
    }
}

impl std::fmt::Display for Scale {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(
            self.to_possible_value()
                .as_ref()
                .map_or("", |value| value.get_name()),
        )
    }
}
