//! `judge add`

use std::path::PathBuf;

use super::common::{or_standard_input, status_of};
use crate::authoring::add::{AddRequest, add_files};
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Format, Status};
use crate::model::Result;
use crate::report::authoring::{self, FindingsDocument};
use crate::report::terminal::Progress;

/// Validate inputs, answer them with the reference, and store them as cases
#[derive(clap::Args)]
#[command(
    after_help = "An answer that lies beside its input (1.in and 1.out or 1.ans) must agree with the reference.

Examples:
  judge add trees edge.in                          store it as secret/edge
  judge add trees sent-in/ --dry-run               see what a folder of inputs would catch
  judge add trees example.in --sample              store a case that students see
  judge gen trees --size max | judge add trees - --name largest
  judge add wc --file a.txt -- -l a.txt            store a case with arguments and a file
  judge add wc                                     answer the cases in cases.toml that expect nothing"
)]
pub struct Args {
    /// The problem's id, alias or folder
    problem: String,
    /// Input files, folders of them, or a .toml list of cases; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The program's arguments, for a case in cases.toml
    #[arg(last = true, value_name = "ARG")]
    args: Vec<String>,
    /// A file that the program finds in its folder, for a case in cases.toml; can be repeated
    #[arg(long = "file", value_name = "PATH")]
    given: Vec<PathBuf>,
    /// The case's name [default: the file's, else the next number]
    #[arg(long)]
    name: Option<String>,
    /// The folder of cases to store in, such as secret/small [default: secret]
    #[arg(long)]
    group: Option<String>,
    /// Store as a sample, which students see
    #[arg(long, conflicts_with = "group")]
    sample: bool,
    /// The answer that you expect; the case is refused if the reference disagrees
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Only report; store nothing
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
        let request = AddRequest {
            problem: &self.problem,
            paths: &self.files,
            fallback: &|| or_standard_input(&[]),
            args: &self.args,
            files: &self.given,
            name: self.name.as_deref(),
            answer: self.answer.as_deref(),
            group: if self.sample {
                Some("sample")
            } else {
                self.group.as_deref()
            },
            is_dry_run: self.dry_run,
        };
        let additions = add_files(&workspace, &engine, &request, &Progress::new("adding"))?;
        match self.format {
            Format::Human => context.print(authoring::additions(&additions, self.dry_run))?,
            Format::Json => {
                context.print_json(&FindingsDocument::of_additions(&additions, self.dry_run))?
            }
        }
        Ok(status_of(
            additions.iter().flat_map(|addition| &addition.findings),
            false,
        ))
    }
}
