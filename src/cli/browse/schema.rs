//! `judge schema`

use crate::authoring::schema::SchemaKind;
use crate::cli::{Context, Status};
use crate::model::Result;

/// Print the JSON Schema of judge.toml or problem.toml, with which editors complete and check them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge schema judge > schemas/judge.json
  judge schema problem > schemas/problem.json

`judge init` writes both. A first line `#:schema PATH` in a TOML file tells an editor where to look.")]
pub struct Args {
    /// The kind of file
    file: SchemaKind,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.print(self.file.schema())?;
        Ok(Status::Fine)
    }
}
