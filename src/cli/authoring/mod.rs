//! Commands for whoever makes a problem.

mod add;
mod common;
mod generate;
mod harden;
mod reanswer;
mod strengthen;
mod stress;
mod validate;
mod verify;

use super::{Context, Status};
use crate::model::Result;

/// The commands for whoever makes a problem.
#[derive(clap::Subcommand)]
pub enum Command {
    Verify(verify::Args),
    Validate(validate::Args),
    Add(add::Args),
    Gen(generate::Args),
    Reanswer(reanswer::Args),
    Stress(stress::Args),
    Strengthen(strengthen::Args),
    Harden(Box<harden::Args>),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Status> {
        match self {
            Self::Verify(args) => args.run(context),
            Self::Validate(args) => args.run(context),
            Self::Add(args) => args.run(context),
            Self::Gen(args) => args.run(context),
            Self::Reanswer(args) => args.run(context),
            Self::Stress(args) => args.run(context),
            Self::Strengthen(args) => args.run(context),
            Self::Harden(args) => args.run(context),
        }
    }
}
