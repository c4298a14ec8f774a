//! Makes a problem's folder from the templates, as `judge new` does.

use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut};

use super::schema::SchemaKind;
use crate::files;
use crate::model::text::{fold, nfc, printable};
use crate::model::{Error, PathContext, Result};
use crate::problem::{self, Identity};
use crate::workspace::Workspace;

const FOLDERS: [&str; 4] = [
    "cases/sample",
    "cases/secret",
    "solutions/accepted",
    "solutions/wrong_answer",
];

/// The names of a problem that is to be made. Fails if `id` cannot be a folder's name.
pub fn names(id: &str, title: Option<&str>, aliases: &[String]) -> Result<Identity> {
    let id = nfc(id);
    let is_allowed = |c: char| c.is_alphanumeric() || "-_.+ ".contains(c);
    if !id.starts_with(char::is_alphanumeric)
        || !id.chars().all(is_allowed)
        || files::is_litter(&id)
    {
        let remedy = "start with a letter or digit, and use only those, - and _; put the full name in --title";
        return Err(Error::input(format!("`{id}` cannot be a problem's id")).help(remedy));
    }
    Ok(Identity {
        title: nfc(title.unwrap_or(&id)),
        aliases: aliases.iter().map(|alias| nfc(alias)).collect(),
        id,
    })
}

/// Makes the problem, and returns its folder. Fails if another problem has its id or one of its
/// aliases.
pub fn create(workspace: &Workspace, names: &Identity) -> Result<PathBuf> {
    for other in workspace
        .problem_paths()?
        .iter()
        .filter_map(|path| problem::identify(path).ok())
    {
        let is_taken = |name: &&String| id_and_aliases(&other).any(|its| fold(its) == fold(name));
        if let Some(name) = id_and_aliases(names).find(is_taken) {
            let message = format!("`{name}` already names the problem `{}`", other.id);
            return Err(Error::input(message).help("choose another name"));
        }
    }
    let folder = workspace.problems_folder().join(&names.id);
    let has_schema = workspace.root.join(SchemaKind::Problem.path()).is_file();
    if !files::create_folder(&folder, |staged| fill(staged, names, has_schema))? {
        return Err(Error::input("this already exists")
            .at(&folder)
            .help("choose another id"));
    }
    Ok(folder)
}

fn id_and_aliases(names: &Identity) -> impl Iterator<Item = &String> {
    [&names.id].into_iter().chain(&names.aliases)
}

fn fill(folder: &Path, names: &Identity, has_schema: bool) -> Result<()> {
    let mut settings: DocumentMut =
        include_str!("templates/problem.toml")
            .parse()
            .map_err(|error| {
                Error::machine(format!("the template of problem.toml is broken: {error}"))
            })?;
    settings["title"] = toml_edit::value(&names.title);
    settings["aliases"] = toml_edit::value(Array::from_iter(&names.aliases));
    let mut settings = settings.to_string();
    if has_schema {
        settings.insert_str(
            0,
            &format!("#:schema ../../{}\n", SchemaKind::Problem.path()),
        );
    }
    let heading = printable(&names.title)
        .replace('\n', "\\n")
        .replace('\t', " ");
    let statement = include_str!("templates/statement.md").replace("{title}", &heading);
    let spec = include_str!("templates/input.spec");
    for (name, text) in [
        ("problem.toml", &*settings),
        ("statement.md", &statement),
        ("input.spec", spec),
    ] {
        files::replace(&folder.join(name), text.as_bytes())?;
    }
    FOLDERS.iter().try_for_each(|name| {
        fs::create_dir_all(folder.join(name)).cannot("create the folder", folder)
    })
}
