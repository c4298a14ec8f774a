//! Finds the inputs that a user names: a file, a folder of them, or `-` for standard input.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use walkdir::{DirEntry, WalkDir};

use crate::engine::{Content, Engine};
use crate::files;
use crate::model::{Error, PathContext, Result, text};

const STANDARD_INPUT: &str = "standard input";
/// How deep a folder of inputs is searched.
const DEEPEST: usize = 32;

/// An input that a user has named.
pub struct InputFile {
    /// Where it came from, for messages.
    pub origin: PathBuf,
    pub content: Content,
}

impl InputFile {
    fn on_disk(path: PathBuf) -> Self {
        Self {
            origin: path.clone(),
            content: Content::File(path),
        }
    }

    /// A pipe can be read only once, so it is copied.
    fn spooled(engine: &Engine, stream: &mut dyn io::Read, origin: &Path) -> Result<Self> {
        let mut copy =
            NamedTempFile::new_in(engine.temp_dir()).cannot("write in", engine.temp_dir())?;
        io::copy(stream, &mut copy).cannot("read", origin)?;
        Ok(Self {
            origin: origin.to_owned(),
            content: Content::Temporary(copy.into()),
        })
    }
}

pub fn inputs_at(engine: &Engine, path: &Path) -> Result<Vec<InputFile>> {
    if path == "-" {
        return Ok(vec![InputFile::spooled(
            engine,
            &mut io::stdin(),
            STANDARD_INPUT.as_ref(),
        )?]);
    }
    if path.is_dir() {
        return Ok(inputs_in_folder(path)?
            .into_iter()
            .map(InputFile::on_disk)
            .collect());
    }
    let mut file = File::open(path).cannot("read", path)?;
    let input = if path.is_file() {
        InputFile::on_disk(path.to_owned())
    } else {
        InputFile::spooled(engine, &mut file, path)?
    };
    Ok(vec![input])
}

/// The `.in` files, or if there are none, the `.txt` files and those without an extension.
fn inputs_in_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |entry: &DirEntry| {
        entry.depth() == 0 || !files::is_litter(&entry.file_name().to_string_lossy())
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(folder)
        .max_depth(DEEPEST)
        .into_iter()
        .filter_entry(is_wanted)
    {
        found.push(entry.cannot("read", folder)?.into_path());
    }
    found.retain(|file| file.is_file());
    let extension = |file: &Path| {
        file.extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    };
    let has_in_files = found.iter().any(|file| extension(file) == "in");
    let wanted: &[&str] = if has_in_files { &["in"] } else { &["txt", ""] };
    found.retain(|file| wanted.contains(&extension(file).as_str()));
    found.sort_by(|a, b| text::natural_cmp(&a.to_string_lossy(), &b.to_string_lossy()));
    if found.is_empty() {
        let error = Error::input("this folder holds no input").at(folder);
        return Err(error.help("name the inputs like 1.in, or name the files one by one"));
    }
    Ok(found)
}
