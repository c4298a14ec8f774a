//! `judge list`

use serde_json::json;

use crate::cli::{Context, Format, Status};
use crate::model::{Result, SCHEMA};
use crate::report::problem::ProblemListing;
use crate::report::terminal::problem::listings;

/// List the problems, with their limits and cases
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge list
  judge list --format json")]
pub struct Args {
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let (mut problems, mut status) = (Vec::new(), Status::Fine);
        for path in workspace.problem_paths()? {
            match workspace.load(&path) {
                Ok(problem) => problems.push(ProblemListing::of(&problem)),
                Err(error) => status = status.max(context.report(&error)),
            }
        }
        match self.format {
            Format::Json => context.print_json(&json!({"schema": SCHEMA, "problems": problems}))?,
            Format::Human if !problems.is_empty() => context.print(listings(&problems))?,
            Format::Human if status == Status::Fine => {
                context.tell("no problems yet: `judge new ID` starts one, and `judge init` adds the bundled ones");
            }
            Format::Human => {}
        }
        Ok(status)
    }
}
