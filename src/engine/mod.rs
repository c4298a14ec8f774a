//! Schedules, builds, runs, checks and classifies. Every command that starts a program does so through here.

mod aids;
mod build;
mod case;
mod checker;
mod clues;
mod comparison;
mod compile;
mod content;
mod ending;
mod executor;
mod explain;
mod gate;
mod host;
mod load_case;
mod measure;
mod observation;
mod once;
mod output_hint;
mod program;
mod protocol;
mod runner;
mod schedule;
mod time_limit;
mod tools;

use std::path::Path;
use std::sync::{Arc, Mutex};

pub use build::Failure;
pub use case::Case;
pub use content::Content;
pub use executor::{Execution, Invocation};
use host::Host;
pub use host::Options;
use once::{Once, locked};
pub use program::Program;
pub use runner::Runner;
use schedule::Scheduler;
pub use schedule::{Event, Job, Mode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::language::Languages;
use crate::model::{Error, Judgement, Result, SandboxLevel};
use crate::problem::{Problem, SavedCase, Tool};
use crate::sandbox::Enforcement;
use crate::store::{CacheEntry, Key};
use crate::workspace::Workspace;

/// The one way in for every command that builds or runs a program.
pub struct Engine {
    languages: Languages,
    options: Options,
    toolchains: Once<Key, Result<Arc<tools::Tools>>>,
    own_programs: Once<Tool, Result<Program>>,
    /// Held while a key is compiled, so that equal sources are compiled once.
    compiling: Once<Key, Arc<Mutex<()>>>,
    aids: Once<Key, Option<CacheEntry<aids::Made>>>,
    compilers: Mutex<Arc<aids::WarmCompilers>>,
    /// Last, as it removes the temporary folder that the others use.
    host: Arc<Host>,
}

impl Engine {
    pub fn new(workspace: &Workspace, options: Options) -> Result<Self> {
        Ok(Self {
            languages: workspace.languages.clone(),
            options,
            toolchains: Once::default(),
            own_programs: Once::default(),
            compiling: Once::default(),
            aids: Once::default(),
            compilers: Mutex::default(),
            host: Arc::new(Host::open(workspace, options)?),
        })
    }

    /// One judgement for each job, in their order. `on_event` is called on this thread.
    pub fn judge(&self, jobs: &[Job], mode: Mode, on_event: &mut dyn FnMut(Event)) -> Vec<Judgement> {
        Scheduler::new(&self.host, self, jobs, mode).run(on_event)
    }

    /// Call it before judging: it fails for a problem that cannot be judged, and sets a time limit
    /// that is not stated. The times are kept in the cache, so the limit stays the same from run to run.
    pub fn infer_time_limit(&self, problem: &mut Problem) -> Result<()> {
        if let Some(obstacle) = problem.obstacle() {
            return Err(Error::input(&obstacle.message).at(obstacle.path.as_ref().unwrap_or(&problem.folder)));
        }
        time_limit::infer(problem, |jobs| self.judge(jobs, Mode { fail_fast: false, reuse_results: true }, &mut |_| {}))
    }

    /// One for each thread that runs programs.
    pub fn runner(&self) -> Runner<'_> {
        Runner::new(&self.host, self)
    }

    /// One of a problem's cases, ready to be run.
    pub fn load_case(&self, problem: &Problem, saved: &SavedCase) -> Result<Case> {
        load_case::load_case(self, problem, saved)
    }

    pub fn level(&self) -> SandboxLevel {
        self.host.sandbox.level()
    }

    pub fn enforcement(&self) -> Enforcement {
        self.host.sandbox.enforcement()
    }

    pub fn jobs(&self) -> usize {
        self.host.jobs
    }

    /// A folder out of every program's reach, which goes with the engine.
    pub fn temp_dir(&self) -> &Path {
        self.host.store.temp()
    }

    /// Keeps a folder, such as a class's, from programs even if it lies inside a toolchain's or a system folder.
    pub fn hide(&self, folder: &Path) {
        self.host.sandbox.hide(folder);
    }

    /// What `find` gave for this key, in this command or an earlier one.
    pub fn remembered<T: Serialize + DeserializeOwned>(&self, key: Key, find: impl FnOnce() -> Result<T>) -> Result<T> {
        let store = &self.host.store;
        store.recall(key).map_or_else(|| find().inspect(|found| store.remember(key, found)), Ok)
    }
}
