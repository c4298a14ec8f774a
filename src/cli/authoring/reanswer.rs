//! `judge reanswer`

use super::common::status_of;
use crate::authoring::reanswer::reanswer;
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Format, Status};
use crate::model::Result;
use crate::report::authoring::{self, ReanswerDocument};
use crate::report::terminal::Progress;

/// Answer every case again with the reference, and show which answers change
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge reanswer trees --dry-run    see what a corrected reference changes
  judge reanswer trees              store its answers")]
pub struct Args {
    /// The problem's id, alias or folder
    problem: String,
    /// Only report, and exit with 1 if an answer would change
    #[arg(long)]
    dry_run: bool,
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
        let report = reanswer(
            &workspace,
            &engine,
            &self.problem,
            self.dry_run,
            &Progress::new("answering"),
        )?;
        match self.format {
            Format::Human => context.print(authoring::reanswered(&report))?,
            Format::Json => context.print_json(&ReanswerDocument::of(&report))?,
        }
        let is_stale = !report.is_stored && !report.changes.is_empty();
        let least = if is_stale {
            Status::Failed
        } else {
            Status::Fine
        };
        Ok(status_of(&report.findings, false).max(least))
    }
}
