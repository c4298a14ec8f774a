//! Runs a program on a case until the measurement can be trusted.
//!
//! A run is tried with the program's launcher, if it has one, and plainly unless that result
//! stands. A run that is near its time limit, or that the machine disturbed, is repeated while
//! nothing else runs.

use std::ops::RangeInclusive;

use super::case::Case;
use super::executor::{Executor, run_to_the_end};
use super::launcher::Launcher;
use super::observation::Observation;
use super::program::Program;
use super::protocol::{Attempt, Folder, Protocol};
use crate::model::{Limits, Result, Size};
use crate::sandbox::{Facts, Stop};

/// Neighbours on the machine can stretch CPU time by up to half, so between these shares of the
/// limit it is in doubt.
pub const NEAR: RangeInclusive<f64> = 0.9..=1.5;
/// An interaction that had a core for this share of its wall time was not held up by the machine.
const UNHINDERED: f64 = 0.75;
/// The most that the wall limit is multiplied by, for an interaction that was held up.
const MOST_STRETCH: f64 = 5.0;

/// A program, a case, and how the one is driven through the other.
#[derive(Clone, Copy)]
pub struct Experiment<'a> {
    pub protocol: &'a dyn Protocol,
    pub program: &'a Program,
    pub case: &'a Case,
    pub folder: Folder<'a>,
    /// With the language's allowance, and the cap on output worked out.
    pub limits: Limits,
}

/// The observation that counts.
pub struct Measurement {
    pub observation: Observation,
    /// The run was repeated alone.
    pub repeated: bool,
}

#[derive(Clone, Copy)]
enum Start<'a> {
    WithLauncher(&'a Launcher),
    Plain,
    /// While nothing else runs, with so many times the usual wall limit.
    Alone {
        stretch: f64,
    },
}

impl Experiment<'_> {
    pub fn measure(&self, executor: &mut Executor) -> Result<Measurement> {
        if let Some(launcher) = self.program.launcher().filter(|it| it.starts_sooner()) {
            match self.observe(executor, Start::WithLauncher(launcher)) {
                Ok(observation)
                    if observation.disturbance.is_none()
                        && (self.program.is_switched()
                            || Launcher::result_stands(
                                &observation.facts,
                                &observation.stderr,
                                self.limits,
                            )) =>
                {
                    return Ok(Measurement {
                        observation,
                        repeated: false,
                    });
                }
                _ => launcher.retire(),
            }
        }
        self.measure_plainly(executor)
    }

    pub fn measure_plainly(&self, executor: &mut Executor) -> Result<Measurement> {
        let first = match self.observe(executor, Start::Plain) {
            Ok(observation) if !self.is_in_doubt(&observation) => {
                return Ok(Measurement {
                    observation,
                    repeated: false,
                });
            }
            doubtful => doubtful.ok(),
        };
        // Every turn waits for a core again, and the sandbox can excuse only the program's own
        // waits.
        let busy_share = first
            .as_ref()
            .and_then(Observation::long_talk)
            .map_or(1.0, |talk| talk.busy_share);
        let stretch = busy_share.recip().clamp(1.0, MOST_STRETCH);
        let second = self
            .observe(executor, Start::Alone { stretch })
            .and_then(|observation| match observation.disturbance {
                Some(disturbance) => Err(disturbance.into_error()),
                None => Ok(observation),
            });
        // Noise only ever adds time, so a run that kept the limit once has kept it.
        let kept_limit =
            |run: &Observation| !run.is_over_time(self.limits) && run.disturbance.is_none();
        let observation = match first.filter(kept_limit) {
            Some(first) if !second.as_ref().is_ok_and(kept_limit) => first,
            _ => second?,
        };
        Ok(Measurement {
            observation,
            repeated: true,
        })
    }

    fn observe(&self, executor: &mut Executor, start: Start) -> Result<Observation> {
        let Self {
            protocol,
            program,
            case,
            folder,
            limits,
        } = *self;
        let mut request = program.request_for(case, limits)?;
        match start {
            Start::WithLauncher(launcher) => launcher.apply(&mut request),
            Start::Plain => {}
            Start::Alone { stretch } => request.caps.wall = request.caps.wall.mul_f64(stretch),
        }
        let alone = matches!(start, Start::Alone { .. });
        request.caps.patient = alone;
        let is_final = alone || program.loop_watch().expects_loop(case.stdin.size());
        request.caps.cpu = limits
            .time
            .0
            .mul_f64(if is_final { 1.0 } else { *NEAR.end() });
        let attempt = Attempt {
            program,
            case,
            folder,
            request,
            limits,
        };
        let _permit = executor
            .host
            .gate
            .enter(Size(limits.memory.0 + protocol.extra_memory(case).0), alone);
        let observation = run_to_the_end(
            || protocol.observe(executor, &attempt),
            |observation| observation.disturbance,
        )?;
        program
            .loop_watch()
            .note(&observation.facts, case.stdin.size());
        Ok(observation)
    }

    fn is_in_doubt(&self, observation: &Observation) -> bool {
        let Facts {
            stop,
            cpu,
            wall,
            waited,
            ..
        } = observation.facts;
        match stop {
            _ if observation.disturbance.is_some() => true,
            Some(Stop::Wall) => match observation.long_talk() {
                Some(talk) => talk.busy_share < UNHINDERED,
                None => cpu + waited > wall / 4,
            },
            None | Some(Stop::Ordered) => NEAR.contains(&cpu.div_duration_f64(self.limits.time.0)),
            Some(_) => false,
        }
    }
}
