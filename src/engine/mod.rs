//! Schedules, builds, runs, checks and classifies. Every command that starts a program does so
//! through here.

mod build;
mod case;
mod case_files;
mod checker;
mod checking_run;
mod comparison;
mod content;
mod ending;
mod executor;
mod explain;
mod gate;
mod health;
mod host;
mod launcher;
mod lint;
mod load_case;
mod looping;
mod measure;
mod observation;
mod once;
mod output_hint;
mod program;
mod prompting;
mod protocol;
pub mod reference;
mod rules;
mod runner;
mod schedule;
mod series;
mod sieve;
mod suite;
mod time_limit;
mod toolchains;
mod trial;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use build::Builder;
pub use build::edited::Workload;
pub use case::Case;
use case_files::CaseFiles;
pub use content::Content;
pub use executor::{Execution, Invocation};
pub use health::{FrameworkHealth, Health, LanguageHealth};
use host::Host;
pub use host::{Authors, Options};
pub use program::Program;
pub use rules::is_about_unchecked_rule;
pub use runner::Runner;
use schedule::Scheduler;
pub use schedule::{Event, Job, Mode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::language::{BuildFailure, Language, Submission};
use crate::model::{Error, Judgement, Result, SandboxLevel};
use crate::problem::{Problem, SavedCase, Tool};
use crate::sandbox::{self, Enforcement};
use crate::store::{CacheEntry, CacheKind, Key};
use crate::workspace::Workspace;

/// The one way in for every command that builds or runs a program.
pub struct Engine {
    builder: Builder,
    /// Last, as it removes the temporary folder that the others use.
    host: Arc<Host>,
}

impl Engine {
    pub fn new(workspace: &Workspace, options: Options) -> Result<Self> {
        let host = Arc::new(Host::open(workspace, options)?);
        Ok(Self {
            builder: Builder::new(
                host.clone(),
                workspace.languages.clone(),
                options.accelerators && sandbox::CAN_CONFINE,
            ),
            host,
        })
    }

    /// Builds one submission by itself, for many runs.
    pub fn build(
        &self,
        problem: &Problem,
        submission: &Submission,
    ) -> Result<Program, BuildFailure> {
        self.builder.build(problem, submission)
    }

    /// Builds `program` again, with `text` in place of its source at `position`. A draft is
    /// compiled sooner, and may run a little slower.
    pub fn build_edited(
        &self,
        program: &Program,
        position: usize,
        text: String,
        is_draft: bool,
    ) -> Result<Program, BuildFailure> {
        build::edited::build(&self.builder, program, position, text, is_draft)
    }

    /// Gets ready for the builds and runs of some programs' mutants.
    pub fn expect_edits(&self, workloads: &[Workload]) {
        build::edited::expect(&self.builder, workloads);
    }

    /// The CPU time of all builds and runs so far. A busy machine hardly changes it.
    pub fn cpu_used(&self) -> Duration {
        sandbox::cpu_used()
    }

    /// Builds a problem's checker, interactor, validator or generator, once.
    pub fn build_tool(&self, tool: &Tool) -> Result<Program> {
        self.builder.build_tool(tool)
    }

    /// Runs each language's self-test afresh. `on_done` is called as each is done.
    pub fn examine_languages(
        &self,
        languages: &[&Language],
        on_done: &(dyn Fn(&Language) + Sync),
    ) -> Vec<LanguageHealth> {
        health::examine_all(&self.builder, languages, on_done)
    }

    /// Looks for the frameworks for unit tests in those `languages` that work.
    pub fn examine_frameworks(&self, languages: &[LanguageHealth]) -> Vec<FrameworkHealth> {
        health::examine_frameworks(&mut self.runner(), languages)
    }

    /// The hash that a judgement of these files would record.
    pub fn source_hash(&self, submission: &Submission) -> Option<String> {
        self.builder.source_hash(submission)
    }

    /// One judgement for each job, in their order. `on_event` is called on this thread.
    pub fn judge(
        &self,
        jobs: &[Job],
        mode: Mode,
        on_event: &mut dyn FnMut(Event),
    ) -> Vec<Judgement> {
        Scheduler::new(&self.host, &self.builder, jobs, mode).run(on_event)
    }

    /// Call it before judging: it fails for a problem that cannot be judged, and sets a time limit
    /// that is not stated. The times are kept in the cache, so the limit stays the same from run to
    /// run.
    pub fn infer_time_limit(&self, problem: &mut Problem) -> Result<()> {
        if let Some(obstacle) = problem.obstacle() {
            return Err(Error::input(&obstacle.message)
                .at(obstacle.path.as_ref().unwrap_or(&problem.folder)));
        }
        time_limit::infer(problem, |jobs| {
            self.judge(
                jobs,
                Mode {
                    fail_fast: false,
                    reuse_results: true,
                    inspects: false,
                },
                &mut |_| {},
            )
        })
    }

    /// One for each thread that runs programs.
    pub fn runner(&self) -> Runner<'_> {
        Runner::new(&self.host, &self.builder)
    }

    /// One of a problem's cases, ready to be run.
    pub fn load_case(&self, problem: &Problem, saved: &SavedCase) -> Result<Case> {
        load_case::load_case(self.temp_dir(), problem, saved)
    }

    /// The input that is saved at `path`, as programs get it.
    pub fn case_input(&self, problem: &Problem, path: &Path) -> Result<Content> {
        CaseFiles {
            problem,
            temp: self.temp_dir(),
        }
        .input(path)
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

    /// Keeps a folder, such as a class's, from programs even if it lies inside a toolchain's or a
    /// system folder.
    pub fn hide(&self, folder: &Path) {
        self.host.sandbox.hide(folder);
    }

    /// The folder in which the cache has the files of a case, if they are all undamaged.
    pub fn kept_case(&self, key: Key) -> Option<PathBuf> {
        let kept = self.host.store.find::<()>(CacheKind::Cases, key);
        kept.filter(CacheEntry::is_whole).map(|kept| kept.folder)
    }

    /// Copies the files of a case into the cache, and returns their folder there.
    pub fn keep_case(&self, key: Key, from: &Path) -> Result<PathBuf> {
        Ok(self
            .host
            .store
            .keep(CacheKind::Cases, key, (), Some(from))?
            .folder)
    }

    /// What `find` gave for this key, in this command or an earlier one.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        key: Key,
        find: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let store = &self.host.store;
        store
            .recall(key)
            .map_or_else(|| find().inspect(|found| store.remember(key, found)), Ok)
    }
}
