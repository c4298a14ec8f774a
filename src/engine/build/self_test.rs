//! Proves that a toolchain works.
//!
//! A broken toolchain fails just as a broken submission does. So before the first `CE` or `RE` in a
//! language counts, that language must build and run a program that adds two numbers.

use std::sync::Arc;

use super::compile::Compilation;
use super::recipe::{BuildRecord, Recipe};
use crate::engine::executor::{Executor, Invocation};
use crate::engine::host::Host;
use crate::engine::toolchains::{InstalledLanguage, Variant};
use crate::language::{BuildFailure, Preparation};
use crate::model::Result;

/// The variant that works. The self-test is run only if it has never passed on this machine.
pub fn require(host: &Host, installed: &Arc<InstalledLanguage>) -> Result<Variant> {
    let remember = |variant: &Variant| host.store.remember(installed.self_test_key(), variant);
    installed
        .self_test
        .get_or_init(|| run(host, installed).inspect(remember))
        .clone()
}

/// Runs the self-test afresh, and returns the first variant that passes.
pub fn run(host: &Host, installed: &Arc<InstalledLanguage>) -> Result<Variant> {
    let Some(source) = &installed.language.self_test else {
        return Ok(Variant::Plain);
    };
    let passes = |variant| try_variant(host, installed, source, variant).map(|()| variant);
    match passes(Variant::Plain) {
        Err(_) if !installed.language.optional.is_empty() => passes(Variant::WithoutOptional),
        result => result,
    }
}

fn try_variant(
    host: &Host,
    installed: &Arc<InstalledLanguage>,
    source: &str,
    variant: Variant,
) -> Result<()> {
    let as_error = |failure| match failure {
        BuildFailure::Rejected(words) => installed.unusable("it does not compile", &words),
        BuildFailure::Broken(error) => error,
    };
    let preparation = Preparation {
        language: &installed.language,
        provided: &[],
        hint: &|| None,
    };
    let recipe = Recipe::new(
        installed.clone(),
        preparation.of_text(source).map_err(as_error)?,
    );
    let built = Compilation::new(host, &recipe, variant)
        .run()
        .map_err(|failure| as_error(failure.into()))?;
    let artifact = match built.record {
        BuildRecord::Built { artifact, .. } => artifact,
        BuildRecord::Rejected { message } => return Err(as_error(BuildFailure::Rejected(message))),
    };
    let program = recipe.into_program(built.folder, artifact, None);
    let invocation = Invocation {
        input: b"3 4\n".to_vec().into(),
        ..Invocation::default()
    };
    let run = Executor::new(host).execute(&program, &invocation)?;
    match run.failure() {
        Some(failure) => Err(installed.unusable(&failure, &run.stderr)),
        None if run.stdout.head(64)?.trim_ascii() == b"7" => Ok(()),
        None => Err(installed.unusable("it does not add 3 and 4", &run.stderr)),
    }
}
