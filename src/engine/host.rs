//! The parts of this machine that all builds and runs of one command share.

use std::sync::Arc;

use super::gate::Gate;
use super::once::Once;
use crate::check::Dialogue;
use crate::model::{Error, Result, SandboxLevel};
use crate::sandbox::{CAN_CONFINE, Sandbox};
use crate::store::{Key, Store};
use crate::workspace::Workspace;

/// Whose programs a command runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authors {
    /// The user's own, and those of the user's problems.
    User,
    Others,
}

/// How the user wants programs to be run.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// `None` is one for each core.
    pub jobs: Option<usize>,
    pub cache: bool,
    /// `None` is the strongest that works.
    pub sandbox: Option<SandboxLevel>,
    pub accelerators: bool,
    pub authors: Authors,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            jobs: None,
            cache: true,
            sandbox: None,
            accelerators: true,
            authors: Authors::Others,
        }
    }
}

/// The sandbox, the cache, and the cores and memory that runs compete for.
pub struct Host {
    /// How many programs may run at once.
    pub jobs: usize,
    pub authors: Authors,
    pub gate: Gate,
    pub sandbox: Sandbox,
    /// How each program prompted on the cases that it was tried on for that.
    pub dialogues: Once<Key, Result<Vec<Arc<Dialogue>>>>,
    /// Last, as it removes the temporary folder that the others use.
    pub store: Store,
}

impl Host {
    pub fn open(workspace: &Workspace, options: Options) -> Result<Self> {
        if !CAN_CONFINE && options.authors == Authors::Others && options.sandbox.is_none() {
            let why =
                "this runs other people's programs, and only on Linux can the judge confine them";
            return Err(Error::machine(why).help(
                "run it in WSL2 or Docker; or, only for code that you trust, pass --sandbox none",
            ));
        }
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
            authors: options.authors,
            gate: Gate::new(),
            sandbox,
            dialogues: Once::default(),
            store,
        })
    }
}
