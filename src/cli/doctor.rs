//! `judge doctor`: what works on this machine, and the remedy for what does not.

use super::engine::EngineArgs;
use super::{Context, Format, Status};
use crate::engine::Engine;
use crate::language::{Language, Toolchain};
use crate::model::{Result, SCHEMA, SandboxLevel};
use crate::report::doctor::{Checkup, Health, LanguageHealth, Refusal};
use crate::report::terminal::Progress;

/// Check the sandbox and each language on this machine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge doctor                      show the sandbox level, and test every language through it
  judge doctor java python          test only these languages
  judge doctor --sandbox landlock   try one level

Exits with 3 if there is no sandbox or an installed language fails. A language that is not installed is no failure.")]
pub struct Args {
    /// The languages to test [default: all]
    #[arg(value_name = "LANGUAGE")]
    languages: Vec<String>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let named = self.languages.iter().map(|name| workspace.languages.named(name)).collect::<Result<Vec<_>>>()?;
        let languages = if named.is_empty() { workspace.languages.iter().collect() } else { named };
        let engine = self.engine.start(&workspace)?;
        let progress = Progress::new("testing");
        progress.set_total(languages.len());
        let examine = |language: &Language| (examine(&engine, language), progress.advance(&language.name)).0;
        // The engine admits as many at once as memory allows.
        let languages = std::thread::scope(|scope| {
            let threads: Vec<_> = languages.into_iter().map(|language| scope.spawn(|| examine(language))).collect();
            threads.into_iter().map(|thread| thread.join().expect("a self-test does not panic")).collect()
        });
        progress.finish();
        let refusal = |(level, reason): &(SandboxLevel, String)| Refusal {
            level: *level,
            reason: reason.clone(),
            remedy: NAMESPACES,
        };
        let enforcement = engine.enforcement();
        let checkup = Checkup {
            schema: SCHEMA,
            sandbox: enforcement.level,
            refused: enforcement.refusals.iter().map(refusal).collect(),
            kernel: enforcement.kernel,
            landlock_abi: enforcement.landlock_abi,
            jobs: engine.jobs(),
            warnings: enforcement.shortfalls,
            languages,
        };
        match self.format {
            Format::Human => context.print(checkup.to_string())?,
            Format::Json => context.print_json(&checkup)?,
        }
        let is_broken = checkup.languages.iter().any(|language| language.status == Health::Broken);
        Ok(if is_broken { Status::JudgeError } else { Status::Fine })
    }
}

const NAMESPACES: &str = "allow unprivileged user namespaces: on Ubuntu 24.04, set the sysctl \
    kernel.apparmor_restrict_unprivileged_userns to 0; in Docker, pass --security-opt for seccomp=unconfined, \
    apparmor=unconfined and systempaths=unconfined";

fn examine(engine: &Engine, language: &Language) -> LanguageHealth {
    let found = Toolchain::of(language).map_err(|error| (Health::Absent, error));
    let tested = found.and_then(|_| engine.self_test(language).map_err(|error| (Health::Broken, error)));
    let passed = if language.self_test.is_some() { Health::Ok } else { Health::Untested };
    let (status, version, error) =
        tested.map_or_else(|(status, error)| (status, None, Some(error)), |it| (passed, it, None));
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
