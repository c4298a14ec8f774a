//! Reading what users saved, and writing so that nothing is ever half there.

pub mod archive;
mod atomic;
pub mod case;
pub mod kinds;
pub mod paths;
pub mod permissions;
pub mod sheet;
mod toml_file;
pub mod words;

use std::fs::File;
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::UNIX_EPOCH;

pub use atomic::{
    create_folder, create_new, create_private_folder, is_staged, replace, replace_private,
    replace_with, stage, stage_private,
};
pub use permissions::make_private;
pub use toml_file::TomlFile;

use crate::model::{Error, PathContext, Result, Size, text};

/// The largest settings file, spec or statement.
pub const TEXT_LIMIT: Size = Size::mib(4);

/// Reads a whole file, refusing one larger than `limit`.
pub fn read_bytes(path: &Path, limit: Size) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(limit.0) as usize + 1);
            file.take(limit.0 + 1).read_to_end(&mut bytes)
        })
        .cannot("read", path)?;
    if bytes.len() as u64 > limit.0 {
        return Err(Error::input(format!("the file is larger than {limit}"))
            .at(path)
            .help("is it the right file?"));
    }
    Ok(bytes)
}

/// Opens a file that was named on the command line, where `-` is standard input.
pub fn open_or_stdin(path: &Path) -> Result<Box<dyn Read>> {
    Ok(if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).cannot("read", path)?)
    })
}

/// Reads a file that a person typed, in whatever encoding and with whatever line ends.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_bytes(path, TEXT_LIMIT)?;
    Ok(text::unix_newlines(&text::decode(&bytes).0).into_owned())
}

/// A name from the file system as text: composed, decoded if Korean Windows wrote it, and with `/`
/// between its parts.
pub fn name_of(path: &Path) -> String {
    text::decode_file_name(path.as_os_str().as_encoded_bytes()).replace(MAIN_SEPARATOR, "/")
}

/// `canonicalize`, without the prefix on Windows that compilers and people do not understand.
pub trait RealPath {
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// When a file was last changed, in seconds since 1970.
pub fn modified_time(path: &Path) -> Option<i64> {
    let modified = path
        .metadata()
        .and_then(|metadata| metadata.modified())
        .ok()?;
    modified
        .duration_since(UNIX_EPOCH)
        .ok()?
        .as_secs()
        .try_into()
        .ok()
}

/// `path` relative to the current folder if it lies below it, which reads better in a message.
pub fn shortened(path: &Path) -> PathBuf {
    let below = std::env::current_dir()
        .ok()
        .and_then(|here| path.strip_prefix(here).ok());
    match below {
        Some(rest) if rest.as_os_str().is_empty() => ".".into(),
        Some(rest) => rest.to_owned(),
        None => path.to_owned(),
    }
}

/// Whether a file or folder name is one that operating systems and tools leave behind.
pub fn is_litter(name: &str) -> bool {
    const LITTER: [&str; 5] = [
        "__macosx",
        "thumbs.db",
        "desktop.ini",
        "__pycache__",
        "node_modules",
    ];
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || name.ends_with(":Zone.Identifier")
        || LITTER
            .iter()
            .any(|litter| name.eq_ignore_ascii_case(litter))
}
