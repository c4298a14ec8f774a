//! Arguments and exit status, one file a command.

mod authoring;
mod browse;
mod cache;
mod ci;
mod class;
mod context;
mod doctor;
mod engine;
mod exchange;
mod run;
mod status;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use context::{Context, Format};
use engine::EngineArgs;
use status::Status;

use crate::model::{Blame, Result};

const HELP_LAYOUT: &str = "\
{about-with-newline}
{usage-heading} {usage}

Start with these:
  judge init course                 Make a workspace, with problems and a class to try
  judge new stack                   Start a problem of your own
  judge run stack Main.java         Judge one program
  judge grade download.zip          Grade a class
  judge review                      Mark it in the browser

{all-args}";

/// A batch judge and grader: grade a class, validate test cases, check reference solutions in CI.
#[derive(Parser)]
#[command(name = "judge", version, max_term_width = 100, help_template = HELP_LAYOUT)]
struct Cli {
    /// The workspace [default: the nearest folder, from here up, with a judge.toml]
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        help_heading = "Global options"
    )]
    workspace: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Run(run::Args),
    #[command(flatten)]
    Class(class::Command),
    #[command(flatten)]
    Authoring(authoring::Command),
    #[command(flatten)]
    Browse(browse::Command),
    #[command(flatten)]
    Exchange(exchange::Command),
    Doctor(doctor::Args),
    Cache(cache::Args),
}

pub fn main() -> ExitCode {
    // Shells on Windows leave `*.in` for the program to expand.
    let cli = Cli::parse_from(wild::args_os());
    let context = Context::new(cli.workspace, Cli::command);
    match cli.command.run(&context) {
        Ok(status) => status.into(),
        // What a shell reports for a program that SIGPIPE ended.
        Err(error) if error.blame == Blame::ClosedPipe => ExitCode::from(141),
        Err(error) => context.report(&error).into(),
    }
}

impl Command {
    fn run(self, context: &Context) -> Result<Status> {
        match self {
            Self::Run(args) => args.run(context),
            Self::Doctor(args) => args.run(context),
            Self::Cache(args) => args.run(context),
            Self::Class(command) => command.run(context),
            Self::Authoring(command) => command.run(context),
            Self::Browse(command) => command.run(context),
            Self::Exchange(command) => command.run(context),
        }
    }
}
