//! `judge cache`: where the cache is, how large, and emptying it.

use super::{Context, Format, Status};
use crate::model::Result;
use crate::model::text::printable;
use crate::store;

/// Show or clear the cache of builds and results
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge cache         show its folder, its size and its bound
  judge cache clear   empty it

JUDGE_CACHE_DIR moves the cache; cache_size in judge.toml bounds it.")]
pub struct Args {
    /// What to do
    #[arg(value_enum, default_value = "show")]
    action: Action,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Action {
    Show,
    Clear,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let (home, bound) = (store::home()?, context.workspace()?.config.cache_size());
        let freed = matches!(self.action, Action::Clear)
            .then(|| store::clear(&home))
            .transpose()?;
        let (size, folder) = (
            store::size(&home),
            home.parent().unwrap_or(&home).to_string_lossy(),
        );
        match (self.format, freed) {
            (Format::Json, _) => context.print_json(&serde_json::json!({
                "schema": crate::model::SCHEMA, "path": folder, "size_bytes": size.0, "bound_bytes": bound.0,
            }))?,
            (Format::Human, Some(freed)) => context.print(format!("Freed {freed} in {}\n", printable(&folder)))?,
            (Format::Human, None) => context.print(format!("{}: {size} of at most {bound}\n", printable(&folder)))?,
        }
        Ok(Status::Fine)
    }
}
