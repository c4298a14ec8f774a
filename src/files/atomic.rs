//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::permissions::{self, Access};
use crate::model::{PathContext, Result};

const STAGED: &str = ".judge-staged-";

/// Puts `bytes` at `path`, in place of what is there.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

/// Puts what `write` writes at `path`, in place of what is there.
pub fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    stage(path, write)?
        .persist(path)
        .map(drop)
        .cannot("write", path)
}

/// As `replace_with`, for a file that only its owner may read.
pub fn replace_private(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    stage_private(path, write)?
        .persist(path)
        .map(drop)
        .cannot("write", path)
}

/// Makes a folder that only its owner may enter, unless it is there already. The folders above it
/// are ordinary.
pub fn create_private_folder(path: &Path) -> Result<()> {
    made_parent(path)?;
    permissions::create_private_folder(path).cannot("create the folder", path)
}

/// Puts `bytes` at `path` unless something is there already. Returns whether it did.
pub fn create_new(path: &Path, bytes: &[u8]) -> Result<bool> {
    match stage(path, |file| file.write_all(bytes))?.persist_noclobber(path) {
        Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        outcome => outcome.map(|_| true).cannot("write", path),
    }
}

/// Puts the folder that `fill` makes at `path` unless something is there already. Returns whether
/// it did.
pub fn create_folder(path: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let staged = Access::OrdinaryFolder
        .builder()
        .prefix(STAGED)
        .tempdir_in(made_parent(path)?)
        .cannot("create the folder", path)?;
    fill(staged.path())?;
    fs::rename(staged.path(), path)
        .map(|()| true)
        .cannot("create the folder", path)
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

fn made_parent(path: &Path) -> Result<&Path> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)
        .map(|()| folder)
        .cannot("create the folder", folder)
}

/// Whether `path` is a file that `stage` made. One that stays was left by a process that was
/// killed.
pub fn is_staged(path: &Path) -> bool {
    path.file_name()
        .and_then(|name| name.to_str())
        .is_some_and(|name| name.starts_with(STAGED))
}

/// As `stage`, for a file that only its owner may read.
pub fn stage_private(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<NamedTempFile> {
    create_private_folder(folder_of(path))?;
    stage_with_access(path, Access::PrivateFile, write)
}

/// Writes a hidden file beside `path`, ready to take its place.
pub fn stage(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<NamedTempFile> {
    stage_with_access(path, Access::OrdinaryFile, write)
}

fn stage_with_access(
    path: &Path,
    access: Access,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<NamedTempFile> {
    let staged = access
        .builder()
        .prefix(STAGED)
        .tempfile_in(made_parent(path)?)
        .cannot("write", path)?;
    let mut writer = BufWriter::new(staged.as_file());
    write(&mut writer)
        .and_then(|()| writer.flush())
        .cannot("write", path)?;
    drop(writer);
    Ok(staged)
}
