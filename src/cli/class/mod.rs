//! Commands for grading a class.

mod args;
mod grade;
mod merge;
mod output;
mod review;
mod shard;
mod similar;

pub use args::ClassArgs;
pub use review::open_session;

use super::{Context, Status};
use crate::model::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Grade(Box<grade::Args>),
    Review(review::Args),
    Similar(similar::Args),
    Merge(merge::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Status> {
        match self {
            Self::Grade(args) => grade::run(&args, context),
            Self::Review(args) => review::run(&args, context),
            Self::Similar(args) => similar::run(&args, context),
            Self::Merge(args) => merge::run(&args, context),
        }
    }
}
