//! A built program, and the request that starts it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::aids::QuickStart;
use super::clues::Clues;
use super::tools::Tools;
use crate::language::Values;
use crate::model::{Allowance, Limits, Size};
use crate::problem::Problem;
use crate::sandbox::{Caps, Policy, Request, TEMP_FROM_WORK};
use crate::store::Key;

/// The room for a run's own files.
pub const SCRATCH: Size = Size::mib(64);

#[derive(Clone, Debug)]
pub struct Program(pub(super) Arc<Parts>);

#[derive(Debug)]
pub(super) struct Parts {
    pub key: Key,
    pub tools: Arc<Tools>,
    pub folder: PathBuf,
    pub main: String,
    pub class: String,
    /// All that it may read beside its toolchain.
    pub read: Vec<PathBuf>,
    pub clues: Clues,
    pub quick_start: Option<QuickStart>,
    pub starts_plainly: AtomicBool,
}

impl Program {
    pub fn allowance(&self, problem: &Problem) -> Allowance {
        if problem.allowances { self.0.tools.language.allowance } else { Allowance::NONE }
    }

    pub(super) fn policy(&self, scratch: Size) -> Policy {
        Policy { read: [&self.0.tools.toolchain.read[..], &self.0.read].concat(), scratch, feigns_chmod: false }
    }

    /// The aid to start it with, until a run with that has had to be done again.
    pub(super) fn quick_start(&self) -> Option<&QuickStart> {
        self.0.quick_start.as_ref().filter(|_| !self.0.starts_plainly.load(Ordering::Relaxed))
    }

    pub(super) fn start_plainly(&self) {
        self.0.starts_plainly.store(true, Ordering::Relaxed);
    }

    /// Stops it at the `allowed` limits. `stated` is the memory limit before the language's allowance.
    pub(super) fn request(&self, args: &[OsString], stated: Size, allowed: Limits) -> Request {
        let Parts { tools, folder, main, class, .. } = &*self.0;
        let values = Values {
            dir: Some(folder),
            temp: Some(Path::new(TEMP_FROM_WORK)),
            main,
            class,
            stated_memory: stated,
            memory: allowed.memory,
            ..Values::default()
        };
        let mut request = tools.request(&tools.language.run, &values, caps(allowed));
        request.args.extend_from_slice(args);
        request
    }
}

pub(super) fn caps(limits: Limits) -> Caps {
    // Beyond the memory limit, so that deep recursion always meets that first. Every thread reserves as much.
    let stack = (limits.memory.0.max(Size::mib(16).0) + Size::mib(8).0).min(Size::mib(2048).0);
    let wall = limits.time.0 * 2 + Duration::from_secs(1);
    Caps { cpu: limits.time.0, wall, patient: true, memory: limits.memory.0, stack }
}
