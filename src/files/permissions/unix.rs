//! Modes and owners.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

pub fn builder(mode: u32) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.permissions(Permissions::from_mode(mode));
    builder
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|metadata| metadata.mode() & 0o111 != 0)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Creates a file that is not there yet.
pub fn create_file(path: &Path, is_executable: bool) -> io::Result<File> {
    File::options()
        .write(true)
        .create_new(true)
        .mode(if is_executable { 0o755 } else { 0o644 })
        .open(path)
}

/// Makes a folder that only its owner may enter, unless it is there already.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Takes away all that others may do with a file or folder. Some file systems cannot, and say so at
/// every try.
pub fn make_private(path: &Path) {
    let mode = path
        .symlink_metadata()
        .ok()
        .filter(|it| !it.is_symlink())
        .map(|it| it.mode());
    if let Some(mode) = mode.filter(|mode| mode & 0o077 != 0) {
        let _ = fs::set_permissions(path, Permissions::from_mode(mode & 0o700));
    }
}

/// Fails unless this user may write to `path`.
pub fn check_writable(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?)
}

/// This user's own folder inside one that all users share. `None` if another user could have put
/// something there.
pub fn own_folder_in(shared: &Path, prefix: &str) -> Option<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let folder = shared.join(format!("{prefix}-{user}"));
    let _ = DirBuilder::new().mode(0o700).create(&folder);
    let metadata = folder.symlink_metadata().ok()?;
    (metadata.uid() == user && metadata.mode() & 0o022 == 0).then_some(folder)
}

/// The bytes that a file takes on the disk.
pub fn disk_usage(metadata: &Metadata) -> u64 {
    metadata.blocks() * 512
}

/// What tells a file from one that has taken its place.
pub fn identity(metadata: &Metadata) -> u64 {
    metadata.ino()
}

/// Opens a folder, so that its time can be set.
pub fn open_folder(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub fn open_folder_to_lock(path: &Path) -> io::Result<File> {
    File::open(path)
}
