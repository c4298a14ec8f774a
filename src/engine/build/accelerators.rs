//! Decides which accelerators a batch repays, makes them, and uses them.
//!
//! An accelerator is only ever a first try. A compilation that fails with one is done again without
//! it, and so is a run whose result does not stand. One that cannot be made is simply absent.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::compile::Compilation;
use super::compile_servers::{CompileServers, FirstTry};
use super::recipe::Recipe;
use super::sandbox::{BuildSandbox, CompileFailure};
use crate::engine::host::Host;
use crate::engine::launcher::Launcher;
use crate::engine::once::{Once, locked};
use crate::engine::toolchains::InstalledLanguage;
use crate::language::runtime::{Accelerator, Artifact, compile_server};
use crate::store::{CacheEntry, CacheKind, Key};

/// The accelerators of one command.
pub struct Accelerators {
    host: Arc<Host>,
    is_enabled: bool,
    made: Once<Key, Option<CacheEntry<AcceleratorRecord>>>,
    servers: Mutex<Arc<CompileServers>>,
}

/// What the cache knows of an accelerator, beside its files.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct AcceleratorRecord {
    variables: Vec<String>,
}

#[derive(Serialize)]
struct AcceleratorInput<'a> {
    toolchain: Key,
    accelerator: &'a Accelerator,
}

/// An accelerator for one toolchain, to be made or found.
#[derive(Clone)]
pub struct AcceleratorOrder {
    pub key: Key,
    accelerator: Accelerator,
    installed: Arc<InstalledLanguage>,
}

/// The work that a batch has ahead of it, by the accelerators that would help.
#[derive(Default)]
pub struct Demand {
    uses: HashMap<Key, (AcceleratorOrder, usize)>,
    server_compilations: usize,
}

impl AcceleratorOrder {
    fn new(accelerator: Accelerator, recipe: &Recipe) -> Self {
        let key = Key::for_input(&AcceleratorInput {
            toolchain: recipe.installed.key,
            accelerator: &accelerator,
        });
        Self {
            key,
            accelerator,
            installed: recipe.installed.clone(),
        }
    }

    fn for_compiling(recipe: &Recipe) -> Option<Self> {
        Some(Self::new(
            Accelerator::for_compiling(recipe.language(), &recipe.sources)?,
            recipe,
        ))
    }

    fn for_starting(recipe: &Recipe) -> Option<Self> {
        Some(Self::new(
            Accelerator::for_starting(recipe.language())?,
            recipe,
        ))
    }
}

impl Demand {
    /// Counts one submission's work, and returns the keys of the accelerators that it could use.
    pub fn add(&mut self, recipe: &Recipe, must_compile: bool, runs: usize) -> Vec<Key> {
        self.server_compilations +=
            usize::from(must_compile && compile_server::suits(recipe.language()));
        let for_compiling = must_compile
            .then(|| AcceleratorOrder::for_compiling(recipe))
            .flatten();
        let wanted = [
            (for_compiling, 1),
            (AcceleratorOrder::for_starting(recipe), runs),
        ];
        let mut keys = Vec::new();
        for (order, uses) in wanted
            .into_iter()
            .filter_map(|(order, uses)| Some((order?, uses)))
        {
            keys.push(order.key);
            self.uses.entry(order.key).or_insert((order, 0)).1 += uses;
        }
        keys
    }
}

impl Accelerators {
    pub fn new(host: Arc<Host>, is_enabled: bool) -> Self {
        Self {
            host,
            is_enabled,
            made: Once::default(),
            servers: Mutex::default(),
        }
    }

    /// Gets ready for `demand`. Returns the accelerators that are worth making for it, the most
    /// wanted first.
    pub fn plan(&self, demand: Demand) -> Vec<AcceleratorOrder> {
        if !self.is_enabled {
            return Vec::new();
        }
        *locked(&self.servers) =
            CompileServers::new(demand.server_compilations, self.host.jobs).into();
        let times_repaid =
            |(order, uses): &(AcceleratorOrder, usize)| uses / order.accelerator.break_even();
        let mut worthwhile: Vec<_> = demand.uses.into_values().collect();
        worthwhile.retain(|wanted| times_repaid(wanted) > 0 && self.find(&wanted.0).is_none());
        worthwhile.sort_by_key(|wanted| Reverse(times_repaid(wanted)));
        worthwhile.into_iter().map(|(order, _)| order).collect()
    }

    pub fn make(&self, order: &AcceleratorOrder) {
        let make = || {
            let _permit = self.host.gate.enter(BuildSandbox::MEMORY, false);
            let mut sandbox = BuildSandbox::open(&self.host, &order.installed, None).ok()?;
            let (variables, files) = order
                .accelerator
                .make(&order.installed.language, &mut sandbox)?;
            let record = AcceleratorRecord { variables };
            self.host
                .store
                .keep(CacheKind::Accelerators, order.key, record, files.as_deref())
                .ok()
        };
        self.made.set(order.key, make());
    }

    /// For a program that will be run many times, but nobody knows how many: makes what costs next
    /// to nothing.
    pub(super) fn expect_repeats(&self, recipe: &Recipe) {
        if let Some(order) = AcceleratorOrder::for_starting(recipe)
            && self.is_enabled
            && order.accelerator.is_quick_to_make()
            && self.find(&order).is_none()
        {
            self.make(&order);
        }
    }

    /// For a compilation that was no part of the demand.
    pub fn expect_compilation(&self, recipe: &Recipe) {
        if compile_server::suits(recipe.language()) {
            locked(&self.servers).expect_another();
        }
    }

    /// The accelerator, if it has been made and is undamaged.
    fn find(&self, order: &AcceleratorOrder) -> Option<CacheEntry<AcceleratorRecord>> {
        let load = || {
            self.host
                .store
                .find(CacheKind::Accelerators, order.key)
                .filter(CacheEntry::is_whole)
        };
        self.is_enabled
            .then(|| self.made.get(order.key, load))
            .flatten()
    }

    /// `None` if no accelerator applies, or the compiler came to no end with it.
    pub(super) fn compile(&self, compilation: Compilation) -> Option<FirstTry> {
        if compile_server::suits(compilation.recipe.language()) {
            let servers = locked(&self.servers).clone();
            return servers.compile(compilation);
        }
        let order = AcceleratorOrder::for_compiling(compilation.recipe)?;
        let made = self.find(&order)?;
        let accelerated = Compilation {
            accelerator: Some((&order.accelerator, &made.folder)),
            ..compilation
        };
        match accelerated.run() {
            Ok(build) => Some(Ok(build)),
            Err(CompileFailure::Refused(message)) => Some(Err(message)),
            Err(_) => None,
        }
    }

    /// The launcher for a built program, if an accelerator has been made that can start it.
    pub(super) fn launcher(&self, recipe: &Recipe, artifact: &Artifact) -> Option<Launcher> {
        let order = AcceleratorOrder::for_starting(recipe)?;
        if !order.accelerator.can_start(&recipe.sources, artifact) {
            return None;
        }
        let made = self.find(&order)?;
        let changes = order
            .accelerator
            .start_changes(&made.folder, made.record.variables)?;
        Some(Launcher::new(made.folder, changes))
    }
}
