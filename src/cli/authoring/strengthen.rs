//! `judge strengthen`

use super::common::{announce_saved, status_of};
use crate::authoring::strengthen::{StrengthenRequest, Strengthened, strengthen};
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Format, Status};
use crate::model::{Result, Time};
use crate::report::authoring::{self, StrengthDocument};
use crate::report::terminal::Progress;

/// Measure the cases against mutants of the accepted solutions, and add those that are missing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge strengthen trees                     see which slips the cases would miss
  judge strengthen trees --save              add the cases that catch them
  judge strengthen trees --group small       measure one group, and keep to its constraints")]
pub struct Args {
    /// The problem's id, alias or folder
    problem: String,
    /// Add the new cases to the problem
    #[arg(long)]
    save: bool,
    /// Fixes the order of the mutants, and the inputs that are tried
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to take at most
    #[arg(long, default_value = "60s")]
    time: Time,
    /// The only folder of cases to measure and to save in [default: measure all]
    #[arg(long)]
    group: Option<String>,
    /// Show every mutant that passes the cases
    #[arg(short, long)]
    verbose: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let engine = self.engine.start(context, &workspace)?;
        let request = StrengthenRequest {
            problem: &self.problem,
            seed: self.seed,
            time: self.time.0,
            save: self.save,
            group: self.group.as_deref(),
        };
        let Strengthened {
            problem,
            strength,
            saved,
        } = strengthen(&workspace, &engine, &request, &Progress::new("mutating"))?;
        strength
            .warnings
            .iter()
            .for_each(|warning| context.warn(warning));
        let additions = saved.as_deref().unwrap_or_default();
        match self.format {
            Format::Human => context.print(authoring::strength(
                &problem,
                &strength,
                self.save,
                self.verbose,
            ))?,
            Format::Json => {
                context.print_json(&StrengthDocument::of(self.seed, &strength, additions))?
            }
        }
        let saved = saved?;
        announce_saved(context, &saved, self.format)?;
        Ok(match self.save || !strength.has_exposed() {
            true => status_of(saved.iter().flat_map(|it| &it.findings), false),
            false => Status::Failed,
        })
    }
}
