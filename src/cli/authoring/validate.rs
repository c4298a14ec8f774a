//! `judge validate`

use std::path::PathBuf;

use super::common::{or_standard_input, status_of};
use crate::authoring::validate::validate;
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Format, Status};
use crate::model::Result;
use crate::report::authoring::{self, FindingsDocument};

/// Say whether each file is a legal input, and if not, where and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge validate fireballs new.in           check one file
  judge validate fireballs sent-in/         check every input in a folder
  python3 gen.py | judge validate trees -   check standard input")]
pub struct Args {
    /// The problem's id, alias or folder
    problem: String,
    /// Input files or folders of them; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Hold the inputs to the constraints of this group too
    #[arg(long)]
    group: Option<String>,
    /// Fail on warnings too, such as CRLF or trailing blanks
    #[arg(long)]
    strict: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let problem = workspace.draft(&self.problem)?;
        let engine = self.engine.start(context, &workspace)?;
        let report = validate(
            &engine,
            &problem,
            &or_standard_input(&self.files)?,
            self.group.as_deref(),
        )?;
        let mut status = status_of(report.findings(), self.strict);
        for error in &report.unreadable {
            status = status.max(context.report(error));
        }
        match self.format {
            Format::Human => context.print(authoring::validations(&report.files))?,
            Format::Json => context.print_json(&FindingsDocument::of(report.findings()))?,
        }
        Ok(status)
    }
}
