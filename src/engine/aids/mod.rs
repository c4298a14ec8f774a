//! What makes compiling and starting cheaper, and changes no result.
//!
//! An aid is only ever a first try. Whatever fails with one, or comes near a limit, is done again without it, and
//! an aid that cannot be made is simply absent.

mod header;
mod javac;
mod runtime;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

pub(super) use header::with_header;
pub(super) use javac::WarmCompilers;
use serde::{Deserialize, Serialize};

use super::build::Plan;
use super::compile::{Record, Workshop};
use super::tools::Tools;
use super::{Engine, locked};
use crate::language::{Sources, Values};
use crate::sandbox::Request;
use crate::store::{CacheEntry, CacheKind, Key};

/// An aid that is made once and kept in the cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Aid {
    /// This header, precompiled.
    Header(String),
    /// A Java runtime of the base module alone, with a class-data archive.
    Runtime,
    /// What the language's `quick_start` command printed.
    Variables,
}

/// What the cache knows of an aid, beside its files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Made {
    variables: Vec<String>,
}

/// How a program is started with an aid.
#[derive(Debug)]
pub(super) struct QuickStart {
    pub folder: PathBuf,
    program: Option<PathBuf>,
    variables: Vec<OsString>,
}

impl QuickStart {
    pub fn apply(&self, request: &mut Request) {
        if let Some(program) = &self.program {
            request.args.splice(..1, [program.into()].into_iter().chain(runtime::FLAGS.map(OsString::from)));
        }
        request.env.extend_from_slice(&self.variables);
    }
}

impl Aid {
    fn for_starting(tools: &Tools) -> Option<Self> {
        let has_command = !tools.language.quick_start.is_empty();
        has_command.then_some(Self::Variables).or(runtime::suits(&tools.language).then_some(Self::Runtime))
    }

    /// From so many compilations or runs on, it saves more than it costs to make.
    fn break_even(&self) -> usize {
        match self {
            Self::Header(_) | Self::Variables => 4,
            Self::Runtime => 150,
        }
    }

    fn key(&self, tools: &Tools) -> Key {
        let recipe = match self {
            Self::Header(name) => name.clone(),
            Self::Runtime => runtime::TRAINING.to_owned(),
            Self::Variables => format!("{:?}", tools.language.quick_start),
        };
        Key::of([b"aid", tools.key.as_ref(), recipe.as_bytes()])
    }
}

/// The work that a batch has ahead of it, by the aids that would help.
#[derive(Default)]
pub(super) struct Demand {
    uses: HashMap<Key, (Order, usize)>,
    java_compilations: usize,
}

/// An aid to make.
#[derive(Clone)]
pub(super) struct Order {
    pub key: Key,
    aid: Aid,
    tools: Arc<Tools>,
}

impl Demand {
    /// Counts one submission's work, and returns the keys of the aids that it could use.
    pub fn add(&mut self, plan: &Plan, must_compile: bool, runs: usize) -> Vec<Key> {
        self.java_compilations += usize::from(must_compile && javac::suits(&plan.tools.language));
        let header = header::leading(plan).filter(|_| must_compile).map(|name| (Aid::Header(name), 1));
        let uses = header.into_iter().chain(Aid::for_starting(&plan.tools).map(|aid| (aid, runs)));
        let count = |(aid, uses): (Aid, usize)| {
            let key = aid.key(&plan.tools);
            self.uses.entry(key).or_insert_with(|| (Order { key, aid, tools: plan.tools.clone() }, 0)).1 += uses;
            key
        };
        uses.map(count).collect()
    }
}

impl Engine {
    /// Gets ready for `demand`. Returns the aids that are worth making for it, the most wanted first.
    pub(super) fn expect(&self, demand: Demand) -> Vec<Order> {
        if !self.options.aids {
            return Vec::new();
        }
        *locked(&self.compilers) = WarmCompilers::new(demand.java_compilations, self.host.jobs).into();
        let mut worthwhile: Vec<_> = demand.uses.into_values().collect();
        worthwhile
            .retain(|(order, uses)| *uses >= order.aid.break_even() && self.aid(&order.tools, &order.aid).is_none());
        worthwhile.sort_by_key(|(order, uses)| std::cmp::Reverse(uses / order.aid.break_even()));
        worthwhile.into_iter().map(|(order, _)| order).collect()
    }

    /// For a program that will be run many times, but nobody knows how many: makes the aid that costs next to nothing.
    pub(super) fn expect_repeats(&self, tools: &Arc<Tools>) {
        let aid = Aid::Variables;
        if self.options.aids && Aid::for_starting(tools).as_ref() == Some(&aid) && self.aid(tools, &aid).is_none() {
            self.make_aid(&Order { key: aid.key(tools), aid, tools: tools.clone() });
        }
    }

    pub(super) fn make_aid(&self, Order { key, aid, tools }: &Order) {
        let make = || {
            let _permit = self.host.gate.enter(Workshop::MEMORY, false);
            let mut workshop = self.workshop(tools, None).ok()?;
            let (made, files) = match aid {
                Aid::Header(name) => (Made::default(), Some(header::precompile(&mut workshop, name)?)),
                Aid::Runtime => (Made::default(), Some(runtime::link(&mut workshop)?)),
                Aid::Variables => {
                    let printed = workshop.run(&tools.language.quick_start, Values::default()).ok()?;
                    (Made { variables: printed.lines().map(String::from).collect() }, None)
                }
            };
            self.host.store.keep(CacheKind::Aids, *key, made, files.as_deref()).ok()
        };
        self.aids.set(*key, make());
    }

    /// The aid, if it has been made and is undamaged.
    fn aid(&self, tools: &Tools, aid: &Aid) -> Option<CacheEntry<Made>> {
        let key = self.options.aids.then(|| aid.key(tools))?;
        self.aids.get(key, || self.host.store.find(CacheKind::Aids, key).filter(CacheEntry::is_whole))
    }

    pub(super) fn quick_start(&self, tools: &Tools, sources: &Sources, build: &Record) -> Option<QuickStart> {
        let aid = Aid::for_starting(tools)?;
        if aid == Aid::Runtime && !runtime::is_enough_for(sources, build) {
            return None;
        }
        let CacheEntry { folder, record, .. } = self.aid(tools, &aid)?;
        let program = (aid == Aid::Runtime).then(|| folder.join(runtime::LAUNCHER));
        let variables: Vec<_> = record.variables.into_iter().map(OsString::from).collect();
        (program.is_some() || !variables.is_empty()).then_some(QuickStart { folder, program, variables })
    }

    /// The build, if an aid applies and the sources compile with it.
    pub(super) fn compile_with_aid(&self, plan: &Plan) -> Option<CacheEntry<Record>> {
        if javac::suits(&plan.tools.language) {
            let compilers = locked(&self.compilers).clone();
            return compilers.compile(self, plan);
        }
        let header = self.aid(&plan.tools, &Aid::Header(header::leading(plan)?))?;
        self.compile_with_header(plan, &header.folder)
    }
}
