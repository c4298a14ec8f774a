//! `judge new`

use crate::authoring::new_problem;
use crate::cli::{Context, Status};
use crate::files;
use crate::model::Result;
use crate::report::terminal::{one_line, shell_word};

/// Start a problem: a folder with its settings, statement and input.spec to fill in
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge new stack
  judge new trees --title \"나무 재테크\" --alias 16235")]
pub struct Args {
    /// The problem's id, which is its folder's name
    id: String,
    /// The name that people know it by [default: its id]
    #[arg(long)]
    title: Option<String>,
    /// Another name that commands and students' files may use; can be repeated
    #[arg(long = "alias", value_name = "NAME")]
    aliases: Vec<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let names = new_problem::names(&self.id, self.title.as_deref(), &self.aliases)?;
        let folder = new_problem::create(&context.workspace()?, &names)?;
        let (folder, id) = (one_line(&files::name_of(&folder)), shell_word(&names.id));
        context.print(format!(
            "created {folder}\n\nNext:\n  \
             1. describe the input in {folder}/input.spec\n  \
             2. put a right program in {folder}/solutions/accepted/\n  \
             3. judge add {id} FILE...\n  \
             4. judge verify {id}\n"
        ))?;
        Ok(Status::Fine)
    }
}
