//! `judge gen`

use super::common::any_seed;
use crate::authoring::generate::generate;
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Status};
use crate::model::Result;
use crate::spec::Scale;

/// Print a legal random input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge gen fireballs --seed 7                       the same input every time
  judge gen fireballs --set N=50 --set M=max         pin values
  judge gen fireballs --size tiny --set 'm <= 5'     narrow a range
  judge gen trees --size max | judge add trees -     store it as a case")]
pub struct Args {
    /// The problem's id, alias or folder
    problem: String,
    /// Fixes every random choice [default: a new one, which is shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// One more constraint, as input.spec would have it, or NAME=min or NAME=max; can be repeated
    #[arg(long = "set", value_name = "CONSTRAINT", allow_hyphen_values = true)]
    pins: Vec<String>,
    /// How large the input is [default: chosen by the seed]
    #[arg(long, value_enum)]
    size: Option<Scale>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let problem = workspace.problem(&self.problem)?;
        let engine = self.engine.start(&workspace)?;
        let seed = self.seed.unwrap_or_else(any_seed);
        let input = generate(&engine, &problem, seed, &self.pins, self.size)?;
        if self.seed.is_none() {
            context.tell(format!("generated with --seed {seed}"));
        }
        context.print(input).map(|()| Status::Fine)
    }
}
