//! Whether a framework for unit tests is installed.

use crate::engine::executor::Invocation;
use crate::engine::runner::Runner;
use crate::language::harness::Framework;
use crate::language::{BuildFailure, Language};
use crate::model::Result;

/// The error says how to install it.
pub fn require_framework(
    runner: &mut Runner,
    framework: Framework,
    language: &Language,
) -> Result<()> {
    let Some(probe) = framework.probe() else {
        return Framework::junit_jars(&['4', '5'], &[], language).map(drop);
    };
    let program = runner
        .builder
        .build_text(language, probe)
        .map_err(|failure| match failure {
            BuildFailure::Rejected(_) => framework.absence(""),
            BuildFailure::Broken(error) => error,
        })?;
    let failure = runner.execute(&program, &Invocation::default())?.failure();
    failure.map_or(Ok(()), |why| Err(framework.absence(&why)))
}
