//! Windows has no modes. A file gets its rights from its folder, and a user's profile is private.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES,
};

pub fn builder(_mode: u32) -> tempfile::Builder<'static, 'static> {
    tempfile::Builder::new()
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// Creates a file that is not there yet.
pub fn create_file(path: &Path, _is_executable: bool) -> io::Result<File> {
    File::create_new(path)
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn make_private(_path: &Path) {}

/// Fails unless this user may write to the folder.
pub fn check_writable(path: &Path) -> io::Result<()> {
    tempfile::tempfile_in(path).map(drop)
}

/// The temporary folder is each user's own already.
pub fn own_folder_in(shared: &Path, prefix: &str) -> Option<PathBuf> {
    Some(shared.join(prefix))
}

pub fn disk_usage(metadata: &Metadata) -> u64 {
    metadata.len()
}

/// What tells a file from one that has taken its place.
pub fn identity(metadata: &Metadata) -> u64 {
    metadata.creation_time()
}

/// Opens a folder, so that its time can be set.
pub fn open_folder(path: &Path) -> io::Result<File> {
    File::options()
        .access_mode(FILE_READ_ATTRIBUTES | FILE_WRITE_ATTRIBUTES)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)
}

/// A folder cannot be locked, so a file that is named after it stands in.
pub fn open_folder_to_lock(path: &Path) -> io::Result<File> {
    let name = blake3::hash(dunce::canonicalize(path)?.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("judge-{}.lock", &name.to_hex()[..32]));
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
}
