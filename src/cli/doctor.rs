//! `judge doctor`: what works on this machine, and the remedy for what does not.

use super::engine::EngineArgs;
use super::{Context, Format, Status};
use crate::engine::Health;
use crate::model::Result;
use crate::report::doctor::Checkup;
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
        let named = self
            .languages
            .iter()
            .map(|name| workspace.languages.named(name))
            .collect::<Result<Vec<_>>>()?;
        let languages = if named.is_empty() {
            workspace.languages.iter().collect()
        } else {
            named
        };
        let engine = self.engine.start(context, &workspace)?;
        let progress = Progress::new("testing");
        progress.set_total(languages.len());
        let languages =
            engine.examine_languages(&languages, &|language| progress.advance(&language.name));
        progress.finish();
        let checkup = Checkup::new(&engine, languages);
        match self.format {
            Format::Human => context.print(checkup.to_string())?,
            Format::Json => context.print_json(&checkup)?,
        }
        let is_broken = checkup
            .languages
            .iter()
            .any(|language| language.status == Health::Broken);
        Ok(if is_broken {
            Status::JudgeError
        } else {
            Status::Fine
        })
    }
}
