//! The problems inside the binary, which work outside any workspace.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, File, include_dir};

use crate::model::Result;
use crate::store::{self, Key};

pub static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");

/// Every file below an embedded folder.
pub fn files_of<'a>(folder: &Dir<'a>) -> Vec<&'a File<'a>> {
    let below = |entry: &'a DirEntry<'a>| match entry {
        DirEntry::Dir(folder) => files_of(folder),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(below).collect()
}

/// Lays the problems out in the cache, mending whatever differs, and returns their folder.
pub fn unpack() -> Result<PathBuf> {
    let files = files_of(&BUNDLED);
    let contents: Vec<_> = files
        .iter()
        .map(|file| (file.path(), blake3::hash(file.contents())))
        .collect();
    let key = Key::for_input(&contents);
    let folder = home()?.join(key.to_string());
    for file in files {
        let path = folder.join(file.path());
        if !fs::read(&path).is_ok_and(|bytes| bytes == file.contents()) {
            crate::files::replace(&path, file.contents())?;
        }
    }
    Ok(folder)
}

pub fn holds(path: &Path) -> bool {
    home().is_ok_and(|home| path.starts_with(home))
}

fn home() -> Result<PathBuf> {
    Ok(store::home()?.join("bundled"))
}
