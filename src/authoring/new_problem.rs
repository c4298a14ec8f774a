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

const STATEMENT: &str = include_str!("templates/statement.md");
const FOLDERS: [&str; 4] = [
    "cases/sample",
    "cases/secret",
    "solutions/accepted",
    "solutions/wrong_answer",
];

/// A style of assignment, for which there is a template.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// Standard input and output, in pairs of files
    #[default]
    Io,
    /// Arguments, messages and exit statuses
    Arguments,
    /// Files that the program reads and writes
    Files,
    /// A program that asks for its input in any words
    Prompts,
    /// The very screen that the handout shows
    Terminal,
    /// A project that is built by its own Makefile
    Make,
    /// A project that is built by CMake
    Cmake,
    /// A program that uses the course's library
    Library,
    /// Functions or classes, which each case calls
    Calls,
    /// Unit tests for pytest, unittest, JUnit, GoogleTest or Catch2
    Suite,
}

impl Style {
    /// What it adds to `problem.toml`, which ends in `[checker]`.
    fn settings(self) -> &'static str {
        match self {
            Self::Io | Self::Arguments | Self::Files | Self::Library | Self::Calls => "",
            Self::Suite => include_str!("templates/suite/settings.toml"),
            Self::Prompts => include_str!("templates/prompts/settings.toml"),
            Self::Terminal => include_str!("templates/terminal/settings.toml"),
            Self::Make => include_str!("templates/make/settings.toml"),
            Self::Cmake => include_str!("templates/cmake/settings.toml"),
        }
    }

    /// The comments that its lists of cases start with.
    fn list(self) -> Option<&'static str> {
        match self {
            Self::Io | Self::Suite => None,
            Self::Calls => Some(include_str!("templates/calls/list.toml")),
            Self::Arguments | Self::Make | Self::Cmake => {
                Some(include_str!("templates/arguments/list.toml"))
            }
            Self::Files => Some(include_str!("templates/files/list.toml")),
            Self::Prompts | Self::Library => Some(include_str!("templates/prompts/list.toml")),
            Self::Terminal => Some(include_str!("templates/terminal/list.toml")),
        }
    }
}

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
pub fn create(workspace: &Workspace, names: &Identity, style: Style) -> Result<PathBuf> {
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
    // `up` leads from the file's folder to the workspace's.
    let schema_line = |kind: SchemaKind, up: &str| match workspace.root.join(kind.path()).is_file()
    {
        true => format!("#:schema {up}/{}\n", kind.path()),
        false => String::new(),
    };
    if !files::create_folder(&folder, |staged| fill(staged, names, style, &schema_line))? {
        return Err(Error::input("this already exists")
            .at(&folder)
            .help("choose another id"));
    }
    Ok(folder)
}

/// Whether a line of a statement is one that its author was meant to replace.
pub fn is_from_template(line: &str) -> bool {
    let line = line.trim();
    !line.is_empty() && !line.starts_with('#') && STATEMENT.lines().any(|own| own == line)
}

fn id_and_aliases(names: &Identity) -> impl Iterator<Item = &String> {
    [&names.id].into_iter().chain(&names.aliases)
}

fn fill(
    folder: &Path,
    names: &Identity,
    style: Style,
    schema_line: &dyn Fn(SchemaKind, &str) -> String,
) -> Result<()> {
    let mut settings: DocumentMut =
        include_str!("templates/problem.toml")
            .parse()
            .map_err(|error| {
                Error::machine(format!("the template of problem.toml is broken: {error}"))
            })?;
    settings["title"] = toml_edit::value(&names.title);
    settings["aliases"] = toml_edit::value(Array::from_iter(&names.aliases));
    let additions = style.settings().replace("{id}", &names.id);
    let settings = format!(
        "{}{settings}{additions}",
        schema_line(SchemaKind::Problem, "../..")
    );
    let heading = printable(&names.title)
        .replace('\n', "\\n")
        .replace('\t', " ");
    let statement = STATEMENT.replace("{title}", &heading);
    let mut texts = vec![("problem.toml", settings), ("statement.md", statement)];
    match style.list() {
        None if style == Style::Suite => texts.push((
            "tests/sample/test_example.py",
            include_str!("templates/suite/test_example.py").into(),
        )),
        None => texts.push(("input.spec", include_str!("templates/input.spec").into())),
        Some(list) => {
            let list = schema_line(SchemaKind::Cases, "../../../..") + list;
            texts.extend(
                ["cases/sample/cases.toml", "cases/secret/cases.toml"]
                    .map(|name| (name, list.clone())),
            );
        }
    }
    if style == Style::Library {
        fs::create_dir_all(folder.join("provided")).cannot("create the folder", folder)?;
    }
    for (name, text) in texts {
        files::replace(&folder.join(name), text.as_bytes())?;
    }
    let is_needed = |name: &&&str| style != Style::Suite || !name.starts_with("cases");
    FOLDERS.iter().filter(is_needed).try_for_each(|name| {
        fs::create_dir_all(folder.join(name)).cannot("create the folder", folder)
    })
}
