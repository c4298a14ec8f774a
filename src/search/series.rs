//! The series of inputs that a search draws from, and how they share its time.
//!
//! One large input can cost as much as a thousand small ones, so turns go by time and not by count.
//! Each series follows from the seed alone.

use std::time::Duration;

use super::probe::Probe;
use crate::spec::{Scale, Spec};

/// A kind of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Small,
    Medium,
    Large,
    Generator,
}

/// How far a search has come with one kind of input.
pub struct Series {
    pub source: Source,
    seed: u64,
    /// How many of its inputs have been tried, and the time that they took.
    pub done: u64,
    pub spent: Duration,
}

impl Series {
    pub fn new(source: Source, seed: u64) -> Self {
        let seed = match source {
            Source::Large => seed % (1 << 32) * 100 * Spec::SEED_CYCLE,
            _ => seed,
        };
        Self {
            source,
            seed,
            done: 0,
            spent: Duration::ZERO,
        }
    }

    /// The inputs that have not been tried, in their order.
    pub fn rest(&self) -> impl Iterator<Item = Probe> + use<> {
        let (source, first_seed) = (self.source, self.seed);
        (self.done..).map(move |index| {
            let seed = first_seed.wrapping_add(index);
            let scale = match source {
                Source::Generator => return Probe::Generate { seed },
                Source::Small if index < 2 || index % 3 == 1 => Scale::Tiny,
                Source::Small => Scale::Small,
                Source::Medium => Scale::Medium,
                Source::Large if index % 5 == 4 => Scale::Large,
                Source::Large => Scale::Max,
            };
            Probe::Draw { seed, scale }
        })
    }

    /// How many inputs one turn gives each thread.
    pub fn turn_length(&self) -> usize {
        match self.source {
            Source::Small => 16,
            Source::Medium | Source::Generator => 4,
            Source::Large => 1,
        }
    }

    /// The series with the least of this has the next turn.
    pub fn used_share(&self) -> Duration {
        match self.source {
            Source::Medium => self.spent * 4,
            Source::Small | Source::Generator => self.spent * 2,
            Source::Large => self.spent,
        }
    }
}
