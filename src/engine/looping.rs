//! Tells a program that loops for ever from one that is merely slow.
//!
//! A run usually goes on past its time limit, to show whether a busy machine explains that. A program
//! that has shown several times that it does not, and has never ended, is stopped at the limit.

use std::sync::Mutex;

use super::once::locked;
use crate::model::Size;
use crate::sandbox::{Facts, Stop};

const TIMEOUTS_OF_A_LOOP: usize = 3;

/// How a program's runs have ended so far.
#[derive(Debug, Default)]
pub struct LoopWatch(Mutex<Endings>);

#[derive(Debug, Default)]
struct Endings {
    /// The size of the input of each run that was stopped for its CPU time.
    timeouts: Vec<Size>,
    has_ended_otherwise: bool,
}

impl LoopWatch {
    pub fn note(&self, facts: &Facts, input: Size) {
        let mut endings = locked(&self.0);
        match facts.stop {
            Some(Stop::Cpu) => endings.timeouts.push(input),
            _ => endings.has_ended_otherwise = true,
        }
    }

    /// Only the timeouts on inputs that are no larger say something about this one.
    pub fn expects_loop(&self, input: Size) -> bool {
        let endings = locked(&self.0);
        let telling = endings.timeouts.iter().filter(|&&size| size <= input);
        !endings.has_ended_otherwise && telling.count() >= TIMEOUTS_OF_A_LOOP
    }
}
