//! `judge new`

use crate::authoring::new_problem::{self, Style};
use crate::cli::{Context, Status};
use crate::files;
use crate::model::Result;
use crate::report::terminal::{one_line, shell_word};

/// Start a problem: a folder with its settings, statement and cases to fill in
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge new stack
  judge new trees --title \"나무 재테크\" --alias 16235
  judge new wc --style make")]
pub struct Args {
    /// The problem's id, which is its folder's name
    id: String,
    /// The name that people know it by [default: its id]
    #[arg(long)]
    title: Option<String>,
    /// Another name that commands and students' files may use; can be repeated
    #[arg(long = "alias", value_name = "NAME")]
    aliases: Vec<String>,
    /// The style of assignment to start from
    #[arg(long, value_enum, default_value_t)]
    style: Style,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let names = new_problem::names(&self.id, self.title.as_deref(), &self.aliases)?;
        let folder = new_problem::create(&context.workspace()?, &names, self.style)?;
        let (folder, id) = (one_line(&files::name_of(&folder)), shell_word(&names.id));
        let solve = format!("put a right program in {folder}/solutions/accepted/");
        let mut steps = match self.style {
            Style::Io => vec![
                format!("describe the input in {folder}/input.spec"),
                solve,
                format!("judge add {id} FILE..."),
                format!("judge verify {id}"),
            ],
            _ => vec![
                format!(
                    "write cases in {folder}/cases/sample/cases.toml and cases/secret/cases.toml"
                ),
                solve,
                format!("judge verify {id} --fix"),
            ],
        };
        if self.style == Style::Library {
            steps.insert(0, format!("put the course's files in {folder}/provided/"));
        }
        let steps: String = (1..)
            .zip(steps)
            .map(|(number, step)| format!("  {number}. {step}\n"))
            .collect();
        context.print(format!("created {folder}\n\nNext:\n{steps}"))?;
        Ok(Status::Fine)
    }
}
