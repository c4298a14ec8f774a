//! Decides which accelerators a batch repays, makes them, and uses them.
//!
//! An accelerator is only ever a first try. A compilation that fails with one is done again without
//! it, and so is a run whose result does not stand. One that cannot be made is simply absent.

use std::collections::BTreeMap;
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
use crate::model::SandboxLevel;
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
    /// Each with the positions of the needs that it could serve.
    orders: BTreeMap<String, (AcceleratorOrder, Vec<usize>)>,
    needs: Vec<Need>,
    server_compilations: usize,
}

/// One program's compilation, or its runs.
struct Need {
    uses: usize,
    /// What the best accelerator so far saves on each.
    saved: usize,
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

    fn for_compiling(recipe: &Recipe) -> Vec<Self> {
        let all = Accelerator::for_compiling(recipe.language(), &recipe.sources);
        all.into_iter().map(|it| Self::new(it, recipe)).collect()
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
        let mut keys = Vec::new();
        if must_compile {
            keys.extend(self.add_need(AcceleratorOrder::for_compiling(recipe), 1));
        }
        if runs > 0 {
            keys.extend(self.add_need(AcceleratorOrder::for_starting(recipe), runs));
        }
        keys
    }

    fn add_need(
        &mut self,
        orders: impl IntoIterator<Item = AcceleratorOrder>,
        uses: usize,
    ) -> Vec<Key> {
        let mut keys = Vec::new();
        for order in orders {
            keys.push(order.key);
            let wanted = self.orders.entry(order.key.to_string());
            wanted
                .or_insert((order, Vec::new()))
                .1
                .push(self.needs.len());
        }
        self.needs.push(Need { uses, saved: 0 });
        keys
    }

    /// Takes the accelerator that gains most, again and again, until none repays its making.
    fn worthwhile(mut self, is_made: impl Fn(&AcceleratorOrder) -> bool) -> Vec<AcceleratorOrder> {
        let (made, mut unmade): (Vec<_>, Vec<_>) = self
            .orders
            .into_values()
            .partition(|(order, _)| is_made(order));
        let serve = |needs: &mut [Need], (order, served): &(AcceleratorOrder, Vec<usize>)| {
            for &need in served {
                needs[need].saved = needs[need].saved.max(order.accelerator.saving());
            }
        };
        made.iter()
            .for_each(|wanted| serve(&mut self.needs, wanted));
        let mut chosen = Vec::new();
        loop {
            let gain = |(position, (order, served)): (usize, &(AcceleratorOrder, Vec<usize>))| {
                let saving = order.accelerator.saving();
                let needs = served.iter().map(|&need| &self.needs[need]);
                let saved: usize = needs
                    .map(|need| need.uses * saving.saturating_sub(need.saved))
                    .sum();
                Some((
                    saved.checked_sub(order.accelerator.break_even() * saving)?,
                    saving,
                    position,
                ))
            };
            let Some((.., best)) = unmade.iter().enumerate().filter_map(gain).max() else {
                return chosen;
            };
            let wanted = unmade.remove(best);
            serve(&mut self.needs, &wanted);
            chosen.push(wanted.0);
        }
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
        let mut orders = demand.worthwhile(|order| self.find(order).is_some());
        // A program that is built before its accelerator is there goes without it.
        let quick = orders.extract_if(.., |order| order.accelerator.is_quick_to_make());
        quick.for_each(|order| self.make(&order));
        orders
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
                .keep(CacheKind::Accelerators, order.key, record, Some(&files))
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
        let usable = |order: AcceleratorOrder| {
            let made = self.find(&order)?;
            let can_compile = order
                .accelerator
                .can_compile(&made.folder, compilation.sources);
            can_compile.then_some((order, made))
        };
        let (order, made) = AcceleratorOrder::for_compiling(compilation.recipe)
            .into_iter()
            .find_map(usable)?;
        let accelerated = Compilation {
            accelerator: Some((&order.accelerator, &made.folder)),
            ..compilation
        };
        let (sandbox, said) = match accelerated.compile() {
            Ok(compiled) => compiled,
            Err(CompileFailure::Refused(message)) => return Some(Err(message)),
            Err(_) => return None,
        };
        // Nobody reads the warnings of a mutant or of a harness.
        let is_read =
            !compilation.recipe.takes_first_refusal && compilation.sources.units.is_none();
        if is_read && order.accelerator.shows_in(&said) {
            return None;
        }
        accelerated.keep(&sandbox.folder, &said).ok().map(Ok)
    }

    /// The launcher for a built program, if an accelerator has been made that can start it.
    pub(super) fn launcher(&self, recipe: &Recipe, artifact: &Artifact) -> Option<Launcher> {
        let order = AcceleratorOrder::for_starting(recipe)?;
        if !order.accelerator.can_start(&recipe.sources, artifact) {
            return None;
        }
        let made = self.find(&order)?;
        let (accelerator, folder) = (&order.accelerator, made.folder);
        let changes = accelerator.start_changes(&folder, made.record.variables);
        // Unconfined, a resident's children might go unmeasured.
        let resident = accelerator
            .resident(&folder, recipe.language(), &recipe.sources, artifact)
            .filter(|_| self.host.sandbox.level() != SandboxLevel::None);
        Launcher::new(folder, changes, resident)
    }
}
