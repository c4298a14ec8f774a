//! `judge import`

use std::path::PathBuf;

use crate::cli::{Context, Status};
use crate::exchange::import::{ImportRequest, import};
use crate::model::text::count;
use crate::model::{Result, Size, Time};
use crate::report::terminal::{one_line, shell_word};

const EXAMPLES: &str = "\
Examples:
  judge import tests.zip stack --samples 2 --time 1s   Cases such as 1.in and 1.out, or input1.txt and output1.txt
  judge import watermelon.json                         What Competitive Companion sends
  judge import tests/ reverse                          Cases with 1.args, 1.err and 1.rc too
  judge import autograding.json hello                  GitHub Classroom's input and output tests";

/// Make a problem from a folder or zip of cases, or from Competitive Companion's or GitHub
/// Classroom's JSON
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder or an archive of cases, or a JSON file; - reads JSON from standard input
    source: PathBuf,
    /// The new problem's id [default: from the source's name]
    id: Option<String>,
    /// The problem's title
    #[arg(long)]
    title: Option<String>,
    /// Show the first N cases to students, beside those that are named as samples
    #[arg(long, value_name = "N", default_value_t = 0)]
    samples: usize,
    /// The time limit, such as 2s
    #[arg(long)]
    time: Option<Time>,
    /// The memory limit, such as 256MB
    #[arg(long, value_name = "SIZE")]
    memory: Option<Size>,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args {
        source,
        id,
        title,
        samples,
        time,
        memory,
    } = args;
    let imported = import(
        &context.workspace()?,
        ImportRequest {
            source,
            id,
            title,
            samples,
            time,
            memory,
        },
    )?;
    for warning in &imported.warnings {
        context.warn(warning);
    }
    let samples = count(imported.samples, "sample");
    let secrets = count(imported.secret_cases, "secret case");
    let folder = one_line(&crate::files::name_of(&imported.folder));
    let id = shell_word(&imported.id);
    context.print(format!(
        "made {folder} with {samples} and {secrets}\ntry it: judge run {id} FILE\n"
    ))?;
    Ok(Status::Fine)
}
