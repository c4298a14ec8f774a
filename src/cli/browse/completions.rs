//! `judge completions`

use clap_complete::Shell;

use crate::cli::{Context, Status};
use crate::model::Result;

/// Print a script that makes a shell complete the judge's commands
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge completions bash > ~/.local/share/bash-completion/completions/judge
  judge completions zsh > ~/.zfunc/_judge
  judge completions fish > ~/.config/fish/completions/judge.fish")]
pub struct Args {
    /// The shell to write for
    shell: Shell,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        // The generator panics if a write fails, so it must not see a pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut context.commands(), "judge", &mut script);
        context.print(script)?;
        Ok(Status::Fine)
    }
}
