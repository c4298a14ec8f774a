//! Compilers that stay running from one submission to the next.
//!
//! Each is confined like any compiler, runs no submitted code, and sees one submission's files at a
//! time.

use std::fs;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::compile::Compilation;
use super::recipe::{BuildRecord, Recipe};
use super::sandbox::BuildSandbox;
use crate::engine::host::Host;
use crate::engine::once::locked;
use crate::language::Values;
use crate::language::runtime::compile_server::{self, Reply};
use crate::model::{Limits, Time};
use crate::sandbox::{Server, remove_tree};
use crate::store::CacheEntry;

/// Fewer compilations do not repay a server's start.
const FEWEST: usize = 3;
/// The compilations that repay one more server.
const SHARE: usize = 100;

/// What a compiler has made with an accelerator, or else its complaints.
pub type FirstTry = Result<CacheEntry<BuildRecord>, String>;

/// The servers for one batch of compilations.
#[derive(Default)]
pub struct CompileServers {
    places: Vec<Mutex<Option<CompileServer>>>,
    /// The compilations still to come. After the last, a server is let go.
    expected: AtomicUsize,
}

struct CompileServer {
    sandbox: BuildSandbox,
    server: Server,
}

impl CompileServers {
    pub fn new(compilations: usize, jobs: usize) -> Self {
        let places = if compilations < FEWEST {
            0
        } else {
            compilations.div_ceil(SHARE).min(jobs)
        };
        Self {
            places: (0..places).map(|_| Mutex::default()).collect(),
            expected: compilations.into(),
        }
    }

    /// For a compilation that the batch did not foresee.
    pub fn expect_another(&self) {
        self.expected.fetch_add(1, Relaxed);
    }

    /// The build or the compiler's complaints, if there is a server.
    pub fn compile(&self, compilation: Compilation) -> Option<FirstTry> {
        let Compilation { host, recipe, .. } = compilation;
        let expected = self
            .expected
            .fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1))
            .ok()?;
        let mut place = locked(&self.places[expected.checked_rem(self.places.len())?]);
        let _permit = host.gate.enter(BuildSandbox::MEMORY, false);
        let running = place
            .take()
            .filter(|server| server.sandbox.installed.key == recipe.installed.key);
        let Some(mut server) = running.or_else(|| CompileServer::start(host, recipe)) else {
            // One that does not start will not start for the next submission either.
            self.expected.store(0, Relaxed);
            return None;
        };
        let built = match server.compile(recipe)? {
            Reply::Compiled { diagnostics } => compilation
                .keep(&server.sandbox.folder, &diagnostics)
                .ok()
                .map(Ok),
            Reply::Refused { diagnostics } => Some(Err(diagnostics)),
            Reply::Broken => return None,
        };
        let is_needed_again = self.expected.load(Relaxed) >= self.places.len();
        *place = (is_needed_again && server.clear()).then_some(server);
        built
    }
}

impl CompileServer {
    fn start(host: &Host, recipe: &Recipe) -> Option<Self> {
        let installed = &recipe.installed;
        let mut sandbox = BuildSandbox::open(host, installed, None).ok()?;
        let (name, source) = compile_server::SOURCE;
        fs::write(sandbox.folder.join(name), source).ok()?;
        let (program, command) = compile_server::command(&installed.toolchain)?;
        let limits = Limits {
            time: Time::secs(24 * 3600),
            memory: BuildSandbox::MEMORY,
            output: None,
        };
        let mut request = installed.request(&command, &Values::default(), limits);
        request.args[0] = program.into();
        let server = Server::start(&mut sandbox.cell, &request).ok()?;
        let mut this = Self { sandbox, server };
        let is_ready = matches!(
            this.reply(installed.language.compile_time.0)?,
            Reply::Compiled { .. }
        );
        (is_ready && this.clear()).then_some(this)
    }

    fn compile(&mut self, recipe: &Recipe) -> Option<Reply> {
        recipe.sources.lay_out(&self.sandbox.folder).ok()?;
        self.server
            .send(&compile_server::request(
                recipe.language(),
                &recipe.sources,
            )?)
            .ok()?;
        self.reply(recipe.language().compile_time.0 / 4)
    }

    fn reply(&mut self, patience: Duration) -> Option<Reply> {
        let mut received = Vec::new();
        loop {
            received.extend(
                self.server
                    .receive(patience)
                    .filter(|bytes| !bytes.is_empty())?,
            );
            if let Some(reply) = compile_server::reply(&received) {
                return Some(reply);
            }
        }
    }

    /// Removes the last submission's files, and says whether the folder is now empty.
    fn clear(&self) -> bool {
        let entries = || self.sandbox.folder.read_dir();
        entries()
            .into_iter()
            .flatten()
            .flatten()
            .for_each(|entry| remove_tree(&entry.path()));
        entries().is_ok_and(|mut entries| entries.next().is_none())
    }
}
