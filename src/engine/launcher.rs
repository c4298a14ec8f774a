//! The quicker ways to start a program, and the rules for when their results stand.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::language::runtime::{Resident, StartChanges};
use crate::model::Limits;
use crate::sandbox::{Facts, Request, Stop};

/// Beyond this share of a limit, what a launcher saves could decide a verdict.
const CLEAR: f64 = 0.75;
/// The same for a runtime that has run the program before.
const FAR_INSIDE: f64 = 1.0 / 3.0;
/// A longer run gains little by it.
const LONGEST_RESIDENT_RUN: Duration = Duration::from_millis(400);

/// Starts one program with an accelerator. It is only ever a first try.
#[derive(Debug)]
pub struct Launcher {
    /// The accelerator's files, which the program may read.
    pub folder: PathBuf,
    changes: Option<StartChanges>,
    resident: Option<Resident>,
    is_retired: AtomicBool,
}

impl Launcher {
    /// `None` if it would change nothing.
    pub fn new(
        folder: PathBuf,
        changes: Option<StartChanges>,
        resident: Option<Resident>,
    ) -> Option<Self> {
        (changes.is_some() || resident.is_some()).then(|| Self {
            folder,
            changes,
            resident,
            is_retired: false.into(),
        })
    }

    pub fn starts_sooner(&self) -> bool {
        self.changes.is_some()
    }

    pub fn has_resident(&self) -> bool {
        self.resident.is_some()
    }

    pub fn apply(&self, request: &mut Request) {
        let Some(changes) = &self.changes else {
            return;
        };
        if !changes.program.is_empty() {
            request.args.splice(..1, changes.program.iter().cloned());
        }
        request
            .env
            .extend(changes.variables.iter().map(OsString::from));
    }

    /// Makes the request start the resident runtime, and stop it where no result would stand.
    pub fn apply_resident(&self, request: &mut Request, limits: Limits) {
        self.apply(request);
        if let Some(resident) = &self.resident {
            resident.apply(&mut request.args, &mut request.env);
        }
        let caps = &mut request.caps;
        caps.cpu = limits.time.0.mul_f64(FAR_INSIDE).min(LONGEST_RESIDENT_RUN);
        caps.wall = caps.wall.mul_f64(FAR_INSIDE);
        caps.memory = (limits.memory.0 as f64 * FAR_INSIDE) as u64;
        caps.patient = false;
    }

    /// Whether a run that it started would surely have gone the same way without it.
    pub fn result_stands(facts: &Facts, stderr: &str, limits: Limits) -> bool {
        let is_runaway = matches!(facts.stop, Some(Stop::Cpu | Stop::Memory));
        is_runaway || Self::is_uneventful(facts, stderr, limits)
    }

    /// Whether a run ended well, and not near a limit.
    pub fn is_uneventful(facts: &Facts, stderr: &str, limits: Limits) -> bool {
        let is_well_within = facts.cpu < limits.time.0.mul_f64(CLEAR)
            && (facts.memory as f64) < limits.memory.0 as f64 * CLEAR;
        facts.succeeded() && stderr.is_empty() && is_well_within
    }

    /// Ends its use, because a program whose run had to be repeated would mostly need that again.
    pub fn retire(&self) {
        self.is_retired.store(true, Ordering::Relaxed);
    }

    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Ordering::Relaxed)
    }
}
