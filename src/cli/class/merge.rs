//! `judge merge`

use std::path::PathBuf;

use super::output::OutputArgs;
use crate::class::record::Lock;
use crate::class::{Revision, share};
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
    let out = args.output.folder();
    let shares = share::find(if args.shares.is_empty() { std::slice::from_ref(&out.path) } else { &args.shares })?;
    let _lock = Lock::acquire(&out.path)?;
    args.output.publish(context, Revision::of_shares(&shares, &out, args.output.afresh)?)
}
