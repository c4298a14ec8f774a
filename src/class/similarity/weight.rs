//! How much of two programs is shared, by the weights of their traits.

use std::iter::Sum;

/// A program counts as at least this large, so that a few shared lines are never all of it.
const LEAST_STRUCTURE: f32 = 10.0;
const LEAST_WORDING: f32 = 1.5;

/// The weight of some traits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weight {
    pub structure: f32,
    /// The same, with nearly all of it given to the rarest traits.
    pub rare_structure: f32,
    /// Of comments and strings.
    pub wording: f32,
    pub names: f32,
}

/// What two programs share.
#[derive(Clone, Copy, Debug)]
pub struct Overlap {
    pub shared: Weight,
    /// The size that it is measured against, which lies nearer to that of the smaller program.
    pub size: Weight,
}

impl Weight {
    fn zip(self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            structure: join(self.structure, other.structure),
            rare_structure: join(self.rare_structure, other.rare_structure),
            wording: join(self.wording, other.wording),
            names: join(self.names, other.names),
        }
    }

    /// Padding one of two programs must not hide that it holds all of the other.
    pub fn beside(self, other: Self) -> Self {
        let least = Self {
            structure: LEAST_STRUCTURE,
            rare_structure: LEAST_STRUCTURE,
            wording: LEAST_WORDING,
            names: LEAST_WORDING,
        };
        self.zip(other, |a, b| (a.min(b) * (a * b).sqrt()).sqrt())
            .zip(least, f32::max)
    }
}

impl Sum for Weight {
    fn sum<I: Iterator<Item = Self>>(weights: I) -> Self {
        weights.fold(Self::default(), |sum, next| sum.zip(next, |a, b| a + b))
    }
}

impl Overlap {
    /// Each from 0 to 1.
    pub fn share(self) -> Weight {
        self.shared
            .zip(self.size, |shared, size| (shared / size).min(1.0))
    }
}
