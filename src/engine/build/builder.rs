//! Finds a recipe's build in the cache, or has it compiled.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::accelerators::Accelerators;
use super::compile::Compilation;
use super::exclusion;
use super::planner::Planner;
use super::recipe::{BuildInfo, BuildRecord, Recipe};
use super::sandbox::CompileFailure;
use super::self_test;
use crate::engine::host::Host;
use crate::engine::once::{Once, locked};
use crate::engine::program::Program;
use crate::engine::toolchains::{InstalledLanguage, Toolchains};
use crate::language::harness::{Call, Framework, Harness};
use crate::language::platform::LocalBuild;
use crate::language::runtime::{self, diagnostics};
use crate::language::{
    BuildFailure, Language, Languages, PROGRAM, Preparation, Submission, own_build,
};
use crate::model::Result;
use crate::problem::{CaseKind, Extent, Problem, Tool};
use crate::store::{CacheEntry, CacheKind, Key};

/// A problem's folder, its reference's source, and the call if the build is for that alone.
type ReferenceBuild = (PathBuf, PathBuf, CaseKind, Option<Call>);

/// Makes programs of submissions, and of a problem's own checkers, validators and generators.
pub struct Builder {
    pub accelerators: Accelerators,
    planner: Planner,
    tools: Once<Tool, Result<Program>>,
    references: Once<ReferenceBuild, Result<Program>>,
    /// The object files that are compiled once for all submissions, such as a suite's runner.
    objects: Once<Key, Result<Program, BuildFailure>>,
    unbuffered: Once<Key, Result<Option<Program>>>,
    /// Held while a recipe is compiled, so that equal sources are compiled once.
    compiling: Once<Key, Arc<Mutex<()>>>,
    /// Last, as it removes the temporary folder that the others use.
    host: Arc<Host>,
}

impl Builder {
    pub fn new(host: Arc<Host>, languages: Languages, uses_accelerators: bool) -> Self {
        Self {
            accelerators: Accelerators::new(host.clone(), uses_accelerators),
            planner: Planner {
                languages,
                toolchains: Toolchains::new(host.clone()),
            },
            tools: Once::default(),
            references: Once::default(),
            objects: Once::default(),
            unbuffered: Once::default(),
            compiling: Once::default(),
            host,
        }
    }

    /// Builds one submission by itself, for many runs.
    pub fn build(
        &self,
        problem: &Problem,
        submission: &Submission,
    ) -> Result<Program, BuildFailure> {
        let harness = problem.harness(problem.first_kind(), Extent::AllCases);
        self.build_in(problem, submission, harness)
    }

    fn build_in(
        &self,
        problem: &Problem,
        submission: &Submission,
        harness: Option<Harness>,
    ) -> Result<Program, BuildFailure> {
        let mut info = BuildInfo::default();
        let recipe = self.recipe(problem, submission, harness, &mut info)?;
        self.accelerators.expect_repeats(&recipe);
        self.build_or_load(recipe, true, &mut info)
    }

    /// Builds a problem's checker, interactor, validator or generator, once. Any failure is an
    /// error.
    pub fn build_tool(&self, tool: &Tool) -> Result<Program> {
        self.tools.get(tool.clone(), || {
            let recipe = self.planner.for_tool(tool);
            let built = recipe
                .and_then(|recipe| self.build_or_load(recipe, true, &mut BuildInfo::default()));
            built.map_err(|failure| failure.of(&tool.source))
        })
    }

    /// Builds a problem's reference solution for one kind of case, once. A `call` that the problem
    /// does not have gets a build of its own. Any failure is an error.
    pub fn build_reference(
        &self,
        problem: &Problem,
        source: &Path,
        kind: CaseKind,
        call: Option<&Call>,
    ) -> Result<Program> {
        let is_new = |call: &&Call| {
            !problem
                .cases
                .iter()
                .any(|case| case.name == call.case && case.call().as_ref() == Some(call))
        };
        let new_call = call.filter(is_new).cloned();
        let key = (
            problem.folder.clone(),
            source.to_owned(),
            kind,
            new_call.clone(),
        );
        self.references.get(key, || {
            let harness = match new_call {
                Some(call) => Some(Harness::Calls(vec![call])),
                None => problem.harness(kind, Extent::AllCases),
            };
            let built = self.build_in(problem, &Submission::at(source)?, harness);
            built.map_err(|failure| failure.of(source))
        })
    }

    /// Builds one of the judge's own small programs.
    pub fn build_text(&self, language: &Language, text: &str) -> Result<Program, BuildFailure> {
        let preparation = Preparation {
            language,
            provided: &[],
            hint: &|| None,
        };
        let recipe = Recipe::new(
            self.planner.toolchains.find(language)?,
            preparation.of_text(text)?,
        );
        self.build_or_load(recipe, true, &mut BuildInfo::default())
    }

    pub fn languages(&self) -> &Languages {
        &self.planner.languages
    }

    /// The same program, made to hold back nothing that it prints. `None` if it needs no change
    /// for that, or does not compile with it.
    pub fn unbuffered(&self, program: &Program) -> Result<Option<Program>> {
        let flushing = runtime::of(program.language()).unbuffered(program.sources());
        let local = LocalBuild {
            language: program.language(),
            sources: flushing.as_ref().unwrap_or(program.sources()),
            version: None,
        };
        let Some(sources) = local.as_at_terminal().or(flushing) else {
            return Ok(None);
        };
        let built = self.unbuffered.get(program.key(), || {
            let recipe = Recipe::new(program.installed().clone(), sources);
            match self.build_or_load(recipe, true, &mut BuildInfo::default()) {
                Ok(program) => Ok(Some(program)),
                Err(BuildFailure::Rejected(_)) => Ok(None),
                Err(BuildFailure::Broken(error)) => Err(error),
            }
        });
        Ok(built?.map(|built| built.started_like(program)))
    }

    /// Fills in `info` as far as it gets, so that a failure can be reported with its language.
    pub fn recipe(
        &self,
        problem: &Problem,
        submission: &Submission,
        harness: Option<Harness>,
        info: &mut BuildInfo,
    ) -> Result<Recipe, BuildFailure> {
        match harness {
            Some(harness) => self.planner.for_harness(
                problem,
                submission,
                harness,
                &|framework, recipe| self.build_runner(framework, recipe),
                info,
            ),
            None => self.planner.for_submission(problem, submission, info),
        }
    }

    /// Returns its object file. It includes nothing but the framework, which is absent if it fails.
    fn build_runner(&self, framework: Framework, recipe: Recipe) -> Result<PathBuf> {
        self.build_object(recipe).map_err(|failure| match failure {
            BuildFailure::Rejected(words) => framework.absence(&words),
            BuildFailure::Broken(error) => error,
        })
    }

    pub(super) fn build_object(&self, recipe: Recipe) -> Result<PathBuf, BuildFailure> {
        let object = self.objects.get(recipe.key, || {
            self.build_or_load(recipe, true, &mut BuildInfo::default())
        });
        Ok(object?.file(PROGRAM))
    }

    /// A language as it is installed here. The error says what is missing.
    pub fn install(&self, language: &Language) -> Result<Arc<InstalledLanguage>> {
        self.planner.toolchains.find(language)
    }

    /// The hash that a judgement of these files would record.
    pub fn source_hash(&self, submission: &Submission) -> Option<String> {
        self.planner.source_hash(submission)
    }

    pub fn is_built(&self, recipe: &Recipe) -> bool {
        self.load(recipe).is_some()
    }

    /// Finds or makes the build. If it is not `to_run`, only its record is needed and its files go
    /// unchecked.
    pub fn build_or_load(
        &self,
        recipe: Recipe,
        to_run: bool,
        info: &mut BuildInfo,
    ) -> Result<Program, BuildFailure> {
        let load = || {
            self.load(&recipe)
                .filter(|build| !to_run || build.is_whole())
        };
        let build = load().map(Ok).unwrap_or_else(|| {
            let turn = self.compiling.get(recipe.key, Arc::default);
            let _turn = locked(&turn);
            load().map_or_else(|| self.compile(&recipe), Ok)
        });
        let failure = match build {
            Ok(CacheEntry {
                record: BuildRecord::Built { artifact, warnings },
                folder,
                ..
            }) => {
                info.notes.extend_from_slice(&artifact.notes);
                info.warnings = warnings;
                let launcher = to_run
                    .then(|| self.accelerators.launcher(&recipe, &artifact))
                    .flatten();
                return Ok(recipe.into_program(folder, artifact, launcher));
            }
            Ok(CacheEntry {
                record: BuildRecord::Rejected { message },
                ..
            }) => BuildFailure::Rejected(message),
            Err(failure) => failure,
        };
        if let BuildFailure::Rejected(message) = &failure {
            info.hints
                .extend(diagnostics::hints(message, &recipe.sources));
        }
        Err(failure)
    }

    /// Fails unless a program's language passes its self-test, so that its crash can be called its
    /// own.
    pub fn require_self_test(&self, program: &Program) -> Result<()> {
        self_test::require(&self.host, program.installed()).map(drop)
    }

    /// Builds and runs a language's self-test afresh, and returns its version.
    pub fn self_test(&self, language: &Language) -> Result<Option<String>> {
        let installed = self.planner.toolchains.find(language)?;
        self_test::run(&self.host, &installed)?;
        Ok(installed.version.clone())
    }

    fn load(&self, recipe: &Recipe) -> Option<CacheEntry<BuildRecord>> {
        self.host.store.find(
            CacheKind::Builds,
            recipe.build_key(recipe.installed.variant()),
        )
    }

    fn compile(&self, recipe: &Recipe) -> Result<CacheEntry<BuildRecord>, BuildFailure> {
        let mut compilation = Compilation::new(&self.host, recipe, recipe.installed.variant());
        let can_repair = |message: &str| {
            runtime::of(recipe.language())
                .repair(&recipe.sources, message)
                .is_some()
        };
        match self.accelerators.compile(compilation) {
            Some(Ok(build)) => return Ok(build),
            Some(Err(message)) if recipe.takes_first_refusal && !can_repair(&message) => {
                return Err(BuildFailure::Rejected(message));
            }
            _ => {}
        }
        let mut result = compilation.run();
        if let Err(CompileFailure::Broken(_)) = result {
            result = Compilation {
                alone: true,
                ..compilation
            }
            .run();
        }
        if let Err(CompileFailure::Refused(_) | CompileFailure::Stopped(_)) = result {
            if let Some(base) = &recipe.base {
                self_test::require(&self.host, base)?;
            }
            let working = self_test::require(&self.host, &recipe.installed)?;
            if working != compilation.variant {
                compilation.variant = working;
                result = compilation.run();
            }
        }
        match result {
            Err(CompileFailure::Refused(message)) => self.after_refusal(compilation, message),
            other => Ok(other?),
        }
    }

    /// Tries the runtime's repair, and otherwise records the refusal if it would be the same
    /// tomorrow.
    fn after_refusal(
        &self,
        compilation: Compilation,
        mut message: String,
    ) -> Result<CacheEntry<BuildRecord>, BuildFailure> {
        let recipe = compilation.recipe;
        let mut is_lasting = !diagnostics::may_lack_dependency(recipe.language(), &message);
        if recipe.language().has_own_build {
            if let Some(error) = own_build::absent_tool(&message) {
                return Err(error.into());
            }
            for sources in &own_build::other_layouts(&recipe.sources) {
                let again = match (Compilation {
                    sources,
                    ..compilation
                })
                .run()
                {
                    Err(CompileFailure::Refused(again)) => again,
                    other => return Ok(other?),
                };
                if let Some(error) = own_build::absent_tool(&again) {
                    return Err(error.into());
                }
                is_lasting &= !diagnostics::may_lack_dependency(recipe.language(), &again);
                if own_build::may_blame_layout(&message) {
                    message = again;
                }
            }
        } else if recipe.sources.units.is_some() {
            match exclusion::compile_the_rest(compilation, message) {
                Err(CompileFailure::Refused(again)) => message = again,
                other => return Ok(other?),
            }
        } else if let Some(sources) =
            runtime::of(recipe.language()).repair(&recipe.sources, &message)
        {
            match (Compilation {
                sources: &sources,
                ..compilation
            })
            .run()
            {
                Err(CompileFailure::Refused(again)) => {
                    is_lasting &= !diagnostics::may_lack_dependency(recipe.language(), &again)
                }
                other => return Ok(other?),
            }
        }
        if !is_lasting {
            return Err(BuildFailure::Rejected(message));
        }
        let key = recipe.build_key(compilation.variant);
        Ok(self.host.store.keep(
            CacheKind::Builds,
            key,
            BuildRecord::Rejected { message },
            None,
        )?)
    }
}
