//! Makes checking builds, once the toolchain has shown that it can.

use std::sync::Arc;

use serde::Serialize;

use super::builder::Builder;
use super::recipe::{BuildInfo, Recipe};
use crate::engine::executor::{Executor, Invocation};
use crate::engine::host::Host;
use crate::engine::once::Once;
use crate::engine::program::Program;
use crate::engine::toolchains::InstalledLanguage;
use crate::language::checking::{self, CheckReport, Variant};
use crate::language::{BuildFailure, Preparation};
use crate::model::{Clip, Defect, Error, PathContext, Result};
use crate::store::Key;

const LONGEST_COMPLAINT: usize = 600;

/// The checking builds of one batch of jobs.
#[derive(Default)]
pub struct CheckingBuilds {
    /// By toolchain.
    self_tests: Once<Key, Result<()>>,
}

#[derive(Serialize)]
struct PassedSelfTest(Key);

impl CheckingBuilds {
    /// `plain` is known to compile, so any failure is an error.
    pub fn build(
        &self,
        host: &Host,
        builder: &Builder,
        plain: &Recipe,
        variant: Variant,
    ) -> Result<Program> {
        let compiler = plain.base.as_ref().unwrap_or(&plain.installed);
        let test = || self_test(host, builder, compiler);
        self.self_tests.get(compiler.key, test)?;
        build(builder, plain, variant).map_err(|failure| match failure {
            BuildFailure::Rejected(words) => {
                Error::machine(format!("the checking build fails: {}", start_of(&words)))
            }
            BuildFailure::Broken(error) => error,
        })
    }
}

fn build(builder: &Builder, plain: &Recipe, variant: Variant) -> Result<Program, BuildFailure> {
    let compiler = plain.base.as_ref().unwrap_or(&plain.installed);
    let path = builder.build_object(Recipe::new(compiler.clone(), checking::support_sources()))?;
    let support = std::fs::read(&path).cannot("read", &path)?;
    let installed = builder.install(&checking::language(plain.language()))?;
    let attempt = |variant| {
        let sources = checking::sources(plain.language(), &plain.sources, support.clone(), variant);
        let recipe = Recipe {
            base: plain.base.clone(),
            allow_read: plain.allow_read.clone(),
            ..Recipe::new(installed.clone(), sources)
        };
        builder.build_or_load(recipe, true, &mut BuildInfo::default())
    };
    match (attempt(variant), variant) {
        (Err(BuildFailure::Rejected(_)), Variant::Unoptimised) => attempt(Variant::Optimised),
        (result, _) => result,
    }
}

/// A toolchain that reports nothing would pass every program, so it must find two known mistakes.
fn self_test(host: &Host, builder: &Builder, compiler: &Arc<InstalledLanguage>) -> Result<()> {
    let unusable = |said: &str| {
        let name = &compiler.language.name;
        Error::machine(format!(
            "the memory checks for {name} do not work here: {}",
            start_of(said)
        ))
        .help("install the compiler's sanitizers, which are libasan and libubsan for GCC")
    };
    let preparation = Preparation {
        language: &compiler.language,
        provided: &[],
        hint: &|| None,
    };
    let built = preparation
        .of_text(checking::SELF_TEST)
        .map(|sources| Recipe::new(compiler.clone(), sources))
        .and_then(|plain| build(builder, &plain, Variant::Unoptimised));
    let program = built.map_err(|failure| match failure {
        BuildFailure::Rejected(words) => unusable(&words),
        BuildFailure::Broken(error) => error,
    })?;
    let key = Key::for_input(&PassedSelfTest(program.key()));
    if host.store.recall(key) == Some(true) {
        return Ok(());
    }
    let run = Executor::new(host).execute(&program, &Invocation::default())?;
    let report = CheckReport::read(&run.stderr, program.sources()).unwrap_or_default();
    let line =
        |is_wanted: fn(Defect) -> bool| Some(report.first(is_wanted)?.line.clone()?.location.line);
    if (line(Defect::is_memory_error), line(Defect::is_leak)) != (Some(4), Some(3)) {
        return Err(unusable(&format!(
            "they miss a known mistake\n{}",
            run.stderr
        )));
    }
    host.store.remember(key, &true);
    Ok(())
}

fn start_of(words: &str) -> String {
    Clip::of(words.trim().as_bytes(), LONGEST_COMPLAINT).text
}
