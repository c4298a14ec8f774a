//! Commands that bring problems in from other tools and take work out to them.

mod export;
mod feedback;
mod import;

use super::{Context, Status};
use crate::model::Result;

/// The commands that import and export.
#[derive(clap::Subcommand)]
pub enum Command {
    Import(import::Args),
    Export(export::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Status> {
        match self {
            Self::Import(args) => import::run(args, context),
            Self::Export(args) => export::run(&args, context),
        }
    }
}
