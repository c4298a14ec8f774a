//! `judge init`

use std::path::{Path, PathBuf};

use crate::authoring::new_workspace;
use crate::cli::{Context, Status};
use crate::files;
use crate::model::Result;
use crate::report::terminal::{Align, Table, shell_word};

/// Start a workspace, with the bundled problems and an example class. Overwrites nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge init
  judge init data-structures --bare")]
pub struct Args {
    /// The folder, which may be new or already in use [default: the current one]
    dir: Option<PathBuf>,
    /// Write only judge.toml and the schemas
    #[arg(long)]
    bare: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let named = self.dir.as_deref().or(context.named_workspace());
        let mut table = Table::new([("", Align::Left); 3]);
        for part in new_workspace::create(named.unwrap_or(Path::new(".")), self.bare)? {
            let (action, reason) = if part.is_new {
                ("created", "")
            } else {
                ("kept", "(it was there already)")
            };
            table.row([action, &files::name_of(&part.path), reason]);
        }
        let mut next = Vec::from_iter(
            named.map(|folder| format!("cd {}", shell_word(&files::name_of(folder)))),
        );
        if !self.bare {
            next.extend(["judge grade examples/class", "judge show balloons"].map(String::from));
        }
        next.push("judge new ID".into());
        context.print(format!("{table}\nTry:\n  {}\n", next.join("\n  ")))?;
        Ok(Status::Fine)
    }
}
