//! Puts a program's files into one folder, under the names that they are built by.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::assembly::Source;
use super::tree::Leaf;
use crate::files::paths;
use crate::model::{Error, Result};

/// The deepest folder that holds `root` and all the files.
pub fn top<'a>(files: &[&Source], root: &'a str) -> &'a str {
    let folders = files.iter().map(|file| file.folder());
    folders.fold(root, paths::common_folder)
}

/// The files' names below their [`top`], each short enough for any file system.
pub fn relative_names(files: &[&Source], root: &str) -> Vec<String> {
    const LONGEST_NAME: usize = 200;
    let top = top(files, root);
    let usable = |part: &str| {
        let start = (part.len().saturating_sub(LONGEST_NAME)..)
            .find(|&at| part.is_char_boundary(at))
            .unwrap_or(0);
        if part.trim_matches('.').is_empty() {
            "file".to_owned()
        } else {
            part[start..].to_owned()
        }
    };
    let name = |file: &&Source| {
        let folders = paths::below(file.folder(), top)
            .unwrap_or_default()
            .split('/')
            .filter(|part| !part.is_empty());
        folders
            .chain([file.name.as_str()])
            .map(usable)
            .collect::<Vec<_>>()
            .join("/")
    };
    files.iter().map(name).collect()
}

/// The folder in which the files already lie under their names, if there is one.
pub fn root_in_place(files: &[&Source], names: &[String]) -> Option<PathBuf> {
    let root = files[0]
        .location
        .ancestors()
        .nth(names[0].split('/').count())?;
    files
        .iter()
        .zip(names)
        .all(|(file, name)| root.join(name) == file.location)
        .then(|| root.to_owned())
}

/// Links or copies the files into the new folder `root`.
pub fn stage(root: &Path, files: &[&Source], names: &[String]) -> Result<()> {
    let mut placed = HashSet::new();
    for (file, name) in files
        .iter()
        .zip(names)
        .filter(|&(_, name)| placed.insert(name))
    {
        let target = root.join(name);
        // A build may require a report to be there, but it does not read it.
        let copy = |_| match file.item.leaf {
            Leaf::Packed => fs::write(&target, ""),
            _ => fs::copy(file.location, &target).map(drop),
        };
        fs::create_dir_all(root.join(paths::folder(name)))
            .and_then(|()| fs::hard_link(file.location, &target).or_else(copy))
            .map_err(|error| Error::machine(format!("cannot copy {}: {error}", file.item.path)))?;
    }
    Ok(())
}
