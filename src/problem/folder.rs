//! Looking through a problem's folder: what every format needs.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Defaults, Tool};
use crate::check::Protocol;
use crate::files::{self, RealPath};
use crate::language::syntax;
use crate::model::{Error, PathContext, Result, text};

const DEEPEST_FOLDER: usize = 32;
const MOST_FILES: usize = 200_000;

/// A file or folder, under the name that people see.
#[derive(Clone, Debug)]
pub struct NamedPath {
    pub name: String,
    pub path: PathBuf,
}

/// The last part of `path`, which may be `.` or end in `..`.
pub fn own_name(path: &Path) -> Result<String> {
    let named = if path.file_name().is_some() {
        path.to_owned()
    } else {
        path.real_path().cannot("read", path)?
    };
    Ok(files::name_of(Path::new(
        named.file_name().unwrap_or_default(),
    )))
}

/// What lies directly in `folder`, in natural order and without litter. An absent folder is empty.
pub fn entries(folder: &Path) -> Result<Vec<NamedPath>> {
    let mut found = Vec::new();
    if folder.is_dir() {
        for entry in fs::read_dir(folder).cannot("read", folder)? {
            let entry = entry.cannot("read", folder)?;
            found.push(NamedPath {
                name: files::name_of(entry.file_name().as_ref()),
                path: entry.path(),
            });
        }
    }
    found.retain(|entry| !files::is_litter(&entry.name));
    found.sort_by(|a, b| text::natural_cmp(&a.name, &b.name));
    Ok(found)
}

/// The files at any depth below `folder`, but for its subfolders in `skipped`, named by their paths
/// from it.
pub fn files_below(folder: &Path, skipped: &[&str]) -> Result<Vec<NamedPath>> {
    let mut found = Vec::new();
    if !folder.is_dir() {
        return Ok(found);
    }
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| {
            let name = files::name_of(entry.file_name().as_ref());
            !(files::is_litter(&name) || entry.depth() == 1 && skipped.contains(&&*name))
        });
    for (count, entry) in walk.enumerate() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                // Editors mark an open file with a hidden link to nothing.
                if files::is_litter(&own_name(&path)?) {
                    continue;
                }
                return Err(error).cannot("read", path);
            }
        };
        if entry.depth() > DEEPEST_FOLDER || count == MOST_FILES {
            return Err(too_large(folder));
        }
        if entry.file_type().is_file() {
            let name = files::name_of(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
            found.push(NamedPath {
                name,
                path: entry.into_path(),
            });
        }
    }
    found.sort_by(|a, b| text::natural_cmp(&a.name, &b.name));
    Ok(found)
}

/// Refuses a folder whose name from the problem's has too many parts, as one that links to itself
/// soon has.
pub fn check_depth(name: &str, folder: &Path) -> Result<()> {
    if name.matches('/').count() < DEEPEST_FOLDER {
        Ok(())
    } else {
        Err(too_large(folder))
    }
}

fn too_large(folder: &Path) -> Error {
    let message =
        format!("more than {MOST_FILES} files, or folders more than {DEEPEST_FOLDER} deep");
    Error::input(message)
        .at(folder)
        .help("is it the right folder?")
}

/// A program's files: itself, or all below it.
pub fn program_files(program: &Path) -> Result<Vec<PathBuf>> {
    match program.is_dir() {
        true => Ok(files_below(program, &[])?
            .into_iter()
            .map(|entry| entry.path)
            .collect()),
        false => Ok(vec![program.to_owned()]),
    }
}

/// Whether the case or group `name` is `group` or lies below it.
pub fn is_within(name: &str, group: &str) -> bool {
    name.strip_prefix(group)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `secret/small` for `secret/small/1`.
pub fn group_of(case: &str) -> &str {
    case.rsplit_once('/').map_or("", |(group, _)| group)
}

/// Whether a file among programs is only there to be read.
pub fn is_document(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with("readme")
        || [".md", ".txt", ".pdf"]
            .iter()
            .any(|extension| name.ends_with(extension))
}

/// A program of the problem, with the headers that it includes from beside it, the problem or the
/// workspace's paths.
pub fn tool(
    source: PathBuf,
    protocol: Protocol,
    problem: &Path,
    defaults: &Defaults,
) -> Result<Tool> {
    let own = [
        source.parent().unwrap_or(problem).to_owned(),
        problem.to_owned(),
        problem.join("include"),
    ];
    let mut unread = program_files(&source)?;
    let mut headers = Vec::new();
    while let Some(file) = unread.pop() {
        // What cannot be read as a source, such as a large executable, includes nothing.
        let includes = syntax::includes(&files::read_text(&file).unwrap_or_default());
        let names = includes.iter().map(|include| &include.path);
        for name in names.filter(|name| name.contains('.') && !name.contains('/')) {
            let mut places = own
                .iter()
                .chain(&defaults.include_paths)
                .map(|folder| folder.join(name));
            if let Some(header) = places.find(|path| path.is_file())
                && !source.join(name).is_file()
                && !headers.contains(&header)
            {
                headers.push(header.clone());
                unread.push(header);
            }
        }
    }
    Ok(Tool {
        source,
        protocol,
        headers,
    })
}
