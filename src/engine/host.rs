//! The parts of this machine that all builds and runs of one command share.

use std::sync::Arc;

use super::gate::Gate;
use super::once::Once;
use crate::check::Dialogue;
use crate::model::{Result, SandboxLevel};
use crate::sandbox::Sandbox;
use crate::store::{Key, Store};
use crate::workspace::Workspace;

/// How the user wants programs to be run.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// `None` is one for each core.
    pub jobs: Option<usize>,
    pub cache: bool,
    /// `None` is the strongest that works.
    pub sandbox: Option<SandboxLevel>,
    pub accelerators: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            jobs: None,
            cache: true,
            sandbox: None,
            accelerators: true,
        }
    }
}

/// The sandbox, the cache, and the cores and memory that runs compete for.
pub struct Host {
    /// How many programs may run at once.
    pub jobs: usize,
    pub gate: Gate,
    pub sandbox: Sandbox,
    /// How each program prompted on the cases that it was tried on for that.
    pub dialogues: Once<Key, Result<Vec<Arc<Dialogue>>>>,
    /// Last, as it removes the temporary folder that the others use.
    pub store: Store,
}

impl Host {
    pub fn open(workspace: &Workspace, options: Options) -> Result<Self> {
        let store = Store::open(options.cache, workspace.config.cache_size())?;
        let sandbox = Sandbox::open(options.sandbox, store.temp())?;
        sandbox.hide(store.home());
        sandbox.hide(&workspace.problems_folder());
        let workspace_root = workspace.file.is_some().then(|| workspace.root.clone());
        for folder in workspace_root.into_iter().chain(std::env::home_dir()) {
            // Service accounts have homes such as /usr/sbin or /bin.
            if !folder.ends_with("bin") && !folder.ends_with("sbin") {
                sandbox.hide(&folder);
            }
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Self {
            jobs: options.jobs.unwrap_or_else(cores),
            gate: Gate::new(),
            sandbox,
            dialogues: Once::default(),
            store,
        })
    }
}
