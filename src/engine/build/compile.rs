//! One attempt to compile a recipe and to put the result into the cache.

use std::collections::BTreeMap;
use std::path::Path;

use super::recipe::{BuildRecord, Recipe};
use super::sandbox::{BuildSandbox, CompileFailure, shortened};
use crate::engine::host::Host;
use crate::engine::toolchains::Variant;
use crate::language::harness::RUNNER_OBJECT;
use crate::language::own_build::OwnBuild;
use crate::language::platform::{self, LocalBuild};
use crate::language::runtime::{self, Accelerator, diagnostics};
use crate::language::{Sources, Values};
use crate::model::PathContext;
use crate::store::{CacheEntry, CacheKind};

static NO_UNITS: BTreeMap<usize, String> = BTreeMap::new();

/// A recipe, and how it is to be compiled this time.
#[derive(Clone, Copy)]
pub struct Compilation<'a> {
    pub host: &'a Host,
    pub recipe: &'a Recipe,
    pub variant: Variant,
    /// The recipe's own, or a repaired copy of them.
    pub sources: &'a Sources,
    /// The units of a harness that those leave out, by their positions, with the reasons.
    pub unbuilt: &'a BTreeMap<usize, String>,
    /// An accelerator, and the folder of its files.
    pub accelerator: Option<(&'a Accelerator, &'a Path)>,
    /// Nothing else may run meanwhile.
    pub alone: bool,
}

impl<'a> Compilation<'a> {
    pub fn new(host: &'a Host, recipe: &'a Recipe, variant: Variant) -> Self {
        Self {
            host,
            recipe,
            variant,
            sources: &recipe.sources,
            unbuilt: &NO_UNITS,
            accelerator: None,
            alone: false,
        }
    }

    /// Runs the language's syntax check and its compiler.
    pub fn run(self) -> Result<CacheEntry<BuildRecord>, CompileFailure> {
        let (host, language) = (self.host, self.recipe.language());
        if language.compile.is_empty() && language.check.is_empty() {
            let folder =
                tempfile::tempdir_in(host.store.temp()).cannot("write in", host.store.temp())?;
            self.sources.lay_out(folder.path())?;
            self.local().prepare(folder.path(), Vec::new())?;
            return self.keep(folder.path(), "");
        }
        let (sandbox, said) = self.compile()?;
        self.keep(&sandbox.folder, &said)
    }

    /// Returns where the build lies, and what the compiler said. Nothing is kept.
    pub fn compile(self) -> Result<(BuildSandbox, String), CompileFailure> {
        let Self {
            host,
            recipe,
            sources,
            ..
        } = self;
        let language = recipe.language();
        if let Some(message) = self.local().refusal() {
            return Err(CompileFailure::Refused(message));
        }
        let _permit = host.gate.enter(BuildSandbox::MEMORY, self.alone);
        let mut sandbox = BuildSandbox::open(
            host,
            &recipe.installed,
            self.accelerator.map(|(_, folder)| folder),
        )?;
        sandbox.is_for_harness = sources.units.is_some();
        sources.lay_out(&sandbox.folder)?;
        let command = self.local().prepare(&sandbox.folder, self.command())?;
        let compiled: Vec<&str> = sources.compiled.iter().map(String::as_str).collect();
        let includes = &sources.include_args(language);
        let main = sources.main.as_deref().unwrap_or_default();
        let values = Values {
            sources: &compiled,
            includes,
            main,
            ..Values::default()
        };
        let mut said = Vec::new();
        for one in compiled.chunks(1).filter(|_| !language.check.is_empty()) {
            said.push(
                sandbox
                    .run(
                        &language.check,
                        Values {
                            sources: one,
                            ..values
                        },
                    )?
                    .stderr,
            );
        }
        if !language.compile.is_empty() {
            said.push(sandbox.run(&command, values)?.stderr);
            platform::enlarge_stacks(&sandbox.folder);
        }
        said.retain(|words| !words.is_empty());
        Ok((sandbox, said.join("\n")))
    }

    fn local(&self) -> LocalBuild<'a> {
        LocalBuild {
            language: self.recipe.language(),
            sources: self.sources,
            version: self.recipe.installed.version.as_deref(),
        }
    }

    fn command(&self) -> Vec<String> {
        let language = self.recipe.language();
        let mut command = language.compile.clone();
        if self.variant == Variant::WithoutOptional || self.sources.needs_shared_library() {
            command.retain(|word| !language.optional.contains(word));
        }
        command.extend(
            self.accelerator
                .into_iter()
                .flat_map(|(accelerator, folder)| accelerator.compile_args(folder)),
        );
        command.extend_from_slice(&self.sources.extra_args);
        command
    }

    /// Keeps what a compiler that succeeded has left in `folder`, with what it `said`.
    pub fn keep(
        self,
        folder: &Path,
        said: &str,
    ) -> Result<CacheEntry<BuildRecord>, CompileFailure> {
        let Self {
            host,
            recipe,
            sources,
            ..
        } = self;
        let language = recipe.language();
        let inspected = match language.has_own_build {
            true => OwnBuild::inspect(language, sources, folder),
            false => runtime::of(language).inspect(sources, folder),
        };
        let mut artifact = inspected.map_err(CompileFailure::Refused)?;
        sources.remove_withheld(folder);
        let repairs = &sources.notes[recipe.sources.notes.len()..];
        artifact.notes.splice(..0, repairs.iter().cloned());
        artifact.notes.extend(self.local().cautions());
        artifact.unbuilt.clone_from(self.unbuilt);
        // A warning can quote a secret test, and the runner is linked in by now.
        let said = if sources.units.is_some() { "" } else { said };
        if sources.units.is_some() {
            let _ = std::fs::remove_file(folder.join(RUNNER_OBJECT));
        }
        let record = BuildRecord::Built {
            artifact,
            warnings: shortened(&diagnostics::own_warnings(said, sources)),
        };
        Ok(host.store.keep(
            CacheKind::Builds,
            recipe.build_key(self.variant),
            record,
            Some(folder),
        )?)
    }
}
