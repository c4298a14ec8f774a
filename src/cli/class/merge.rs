//! `judge merge`

use std::path::PathBuf;

use super::output::OutputArgs;
use crate::class::workflow;
use crate::cli::{Context, Status};
use crate::model::Result;

const EXAMPLES: &str = "\
Examples:
  judge merge                                Join the shares in grades/
  judge merge artifacts/ --out grades        Join shares that CI jobs left in other folders
  judge merge --fill canvas.csv              Also fill in the platform's sheet";

/// Join the shares of `grade --shard` into the outputs of one run
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Shares, or folders that hold them [default: the output folder]
    #[arg(value_name = "SHARES")]
    shares: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let (revision, _lock) =
        workflow::merge(&args.shares, &args.output.folder(), args.output.afresh)?;
    args.output.publish(context, revision)
}
