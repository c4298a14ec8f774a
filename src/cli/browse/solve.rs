//! `judge solve`

use std::io;
use std::path::PathBuf;

use crate::authoring::solve;
use crate::cli::{Context, EngineArgs, Status};
use crate::model::Result;

/// Print the reference's answer to an input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  printf '5\\n3 2 1 -3 -1\\n' | judge solve balloons
  judge solve fireballs my.in > my.out")]
pub struct Args {
    /// An id, an alias, or the path of a problem's folder
    problem: String,
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let problem = workspace.draft(&self.problem)?;
        if let Some(answer) = solve::with_builtin(&problem, &self.file)? {
            context.print(answer)?;
        } else {
            let engine = self.engine.start(context, &workspace)?;
            let answer = solve::with_program(&engine, &problem, &self.file)?;
            let mut answer = answer.open()?;
            context.print_with(|stdout| io::copy(&mut answer, stdout).map(drop))?;
        }
        Ok(Status::Fine)
    }
}
