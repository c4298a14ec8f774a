//! How much a search may still do.

use std::time::{Duration, Instant};

use crate::engine::Engine;

/// Programs that sleep use no CPU time, so a budget also ends after so many times its length.
const LONGEST_WAIT: u32 = 6;

/// An amount of CPU time for builds and runs. A student's chance then depends neither on the number
/// of cores nor on what else the machine is doing.
pub struct Budget<'a> {
    engine: &'a Engine,
    cpu_end: Duration,
    wall_end: Instant,
}

impl<'a> Budget<'a> {
    pub fn start(engine: &'a Engine, cpu: Duration) -> Self {
        Self {
            engine,
            cpu_end: engine.cpu_used() + cpu,
            wall_end: Instant::now() + cpu * LONGEST_WAIT,
        }
    }

    pub fn extended(&self, cpu: Duration) -> Self {
        Self {
            engine: self.engine,
            cpu_end: self.cpu_end + cpu,
            wall_end: self.wall_end + cpu * LONGEST_WAIT,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.engine.cpu_used() > self.cpu_end || Instant::now() > self.wall_end
    }
}
