//! Whether a language works on this machine. The field names are the JSON interface of `judge
//! doctor`.

use serde::Serialize;

use super::build::Builder;
use super::runner::Runner;
use super::suite;
use crate::language::harness::Framework;
use crate::language::{Language, Toolchain};

/// What a fresh self-test of one language found.
#[derive(Serialize)]
pub struct LanguageHealth {
    pub id: String,
    pub name: String,
    pub status: Health,
    pub version: Option<String>,
    pub allowance: String,
    pub message: Option<String>,
    pub remedy: Option<String>,
}

/// Whether a framework for unit tests is installed.
#[derive(Serialize)]
pub struct FrameworkHealth {
    pub name: &'static str,
    pub status: Health,
    pub remedy: Option<String>,
}

/// Whether a language is installed, and whether it passes its self-test.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Installed, but it has no self-test.
    Untested,
    Absent,
    Broken,
}

/// Tests the languages side by side, as many at once as memory allows. `on_done` is called as each
/// is done.
pub fn examine_all(
    builder: &Builder,
    languages: &[&Language],
    on_done: &(dyn Fn(&Language) + Sync),
) -> Vec<LanguageHealth> {
    let examine_and_tell = |language: &Language| {
        let health = examine(builder, language);
        on_done(language);
        health
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = languages
            .iter()
            .map(|language| scope.spawn(|| examine_and_tell(language)))
            .collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("a self-test does not panic"))
            .collect()
    })
}

fn examine(builder: &Builder, language: &Language) -> LanguageHealth {
    let (status, version, error) =
        match Toolchain::of(language, &|query| query.ask()).map(|_| builder.self_test(language)) {
            Err(error) => (Health::Absent, None, Some(error)),
            Ok(Err(error)) => (Health::Broken, None, Some(error)),
            Ok(Ok(version)) if language.self_test.is_none() => (Health::Untested, version, None),
            Ok(Ok(version)) => (Health::Ok, version, None),
        };
    LanguageHealth {
        id: language.id.clone(),
        name: language.name.clone(),
        status,
        version,
        allowance: language.allowance.to_string(),
        message: error.as_ref().map(|error| error.message.clone()),
        remedy: error.and_then(|error| error.help.clone()),
    }
}

/// Looks for the frameworks of those `languages` that work.
pub fn examine_frameworks(
    runner: &mut Runner,
    languages: &[LanguageHealth],
) -> Vec<FrameworkHealth> {
    let builder = runner.builder;
    let examine = |framework: Framework| {
        let health = languages
            .iter()
            .find(|it| it.id == framework.language() && it.status == Health::Ok)?;
        let found = suite::require_framework(
            runner,
            framework,
            builder.languages().named(&health.id).ok()?,
        );
        Some(FrameworkHealth {
            name: framework.name(),
            status: if found.is_ok() {
                Health::Ok
            } else {
                Health::Absent
            },
            remedy: found.err().and_then(|error| error.help.clone()),
        })
    };
    Framework::ALL.into_iter().filter_map(examine).collect()
}
