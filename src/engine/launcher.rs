//! A quicker way to start a program, and the one rule for when its result stands.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::language::runtime::StartChanges;
use crate::model::Limits;
use crate::sandbox::{Facts, Request, Stop};

/// Beyond this share of a limit, what a launcher saves could decide a verdict.
const CLEAR: f64 = 0.75;

/// Starts one program with an accelerator. It is only ever a first try.
#[derive(Debug)]
pub struct Launcher {
    /// The accelerator's files, which the program may read.
    pub folder: PathBuf,
    changes: StartChanges,
    is_retired: AtomicBool,
}

impl Launcher {
    pub fn new(folder: PathBuf, changes: StartChanges) -> Self {
        Self {
            folder,
            changes,
            is_retired: false.into(),
        }
    }

    pub fn apply(&self, request: &mut Request) {
        if !self.changes.program.is_empty() {
            request
                .args
                .splice(..1, self.changes.program.iter().cloned());
        }
        request
            .env
            .extend(self.changes.variables.iter().map(OsString::from));
    }

    /// Whether a run that it started would surely have gone the same way without it.
    pub fn result_stands(facts: &Facts, stderr: &str, limits: Limits) -> bool {
        let is_well_within = facts.cpu < limits.time.0.mul_f64(CLEAR)
            && (facts.memory as f64) < limits.memory.0 as f64 * CLEAR;
        let is_runaway = matches!(facts.stop, Some(Stop::Cpu | Stop::Memory));
        is_runaway || (facts.succeeded() && stderr.is_empty() && is_well_within)
    }

    /// Ends its use, because a program whose run had to be repeated would mostly need that again.
    pub fn retire(&self) {
        self.is_retired.store(true, Ordering::Relaxed);
    }

    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Ordering::Relaxed)
    }
}
