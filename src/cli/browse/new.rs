//! `judge new`

use std::fs;
use std::path::Path;

use toml_edit::{Array, DocumentMut};

use super::schema::Kind;
use crate::cli::{Context, Status};
use crate::files;
use crate::model::text::{fold, nfc};
use crate::model::{Error, PathContext, Result};
use crate::problem;
use crate::report::terminal::{one_line, shell_word};

const FOLDERS: [&str; 4] = ["cases/sample", "cases/secret", "solutions/accepted", "solutions/wrong_answer"];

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
        let id = nfc(&self.id);
        let is_allowed = |c: char| c.is_alphanumeric() || "-_.+ ".contains(c);
        if !id.starts_with(char::is_alphanumeric) || !id.chars().all(is_allowed) || files::is_litter(&id) {
            let remedy = "start with a letter or digit, and use only those, - and _; put the full name in --title";
            return Err(Error::input(format!("`{id}` cannot be a problem's id")).help(remedy));
        }
        let workspace = context.workspace()?;
        let folder = workspace.problems_folder().join(&id);
        let names: Vec<&String> = [&id].into_iter().chain(&self.aliases).collect();
        for other in workspace.problem_paths()?.iter().filter_map(|path| problem::identify(path).ok()) {
            let is_taken = |name: &&&String| other.aliases.iter().chain([&other.id]).any(|its| fold(its) == fold(name));
            if let Some(name) = names.iter().find(is_taken) {
                let message = format!("`{name}` already names the problem `{}`", other.id);
                return Err(Error::input(message).help("choose another name"));
            }
        }
        let has_schema = workspace.root.join(Kind::Problem.path()).is_file();
        if !files::create_folder(&folder, |staged| self.fill(staged, &id, has_schema))? {
            return Err(Error::input("this already exists").at(&folder).help("choose another id"));
        }
        let (folder, id) = (one_line(&files::name_of(&folder)), shell_word(&id));
        context.print(format!(
            "created {folder}\n\nNext:\n  \
             1. describe the input in {folder}/input.spec\n  \
             2. put a right program in {folder}/solutions/accepted/\n  \
             3. judge add {id} FILE...\n  \
             4. judge verify {id}\n"
        ))?;
        Ok(Status::Fine)
    }

    fn fill(&self, folder: &Path, id: &str, has_schema: bool) -> Result<()> {
        let title = self.title.as_deref().map_or_else(|| id.to_owned(), nfc);
        let mut settings: DocumentMut = include_str!("templates/problem.toml")
            .parse()
            .map_err(|error| Error::machine(format!("the template of problem.toml is broken: {error}")))?;
        settings["title"] = toml_edit::value(&title);
        settings["aliases"] = toml_edit::value(Array::from_iter(self.aliases.iter().map(|alias| nfc(alias))));
        let mut settings = settings.to_string();
        if has_schema {
            settings.insert_str(0, &format!("#:schema ../../{}\n", Kind::Problem.path()));
        }
        let statement = include_str!("templates/statement.md").replace("{title}", &one_line(&title));
        let spec = include_str!("templates/input.spec");
        for (name, text) in [("problem.toml", &*settings), ("statement.md", &statement), ("input.spec", spec)] {
            files::replace(&folder.join(name), text.as_bytes())?;
        }
        FOLDERS.iter().try_for_each(|name| fs::create_dir_all(folder.join(name)).cannot("create the folder", folder))
    }
}
