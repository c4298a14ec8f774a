//! Writing a list of files as a new folder or a zip.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::files::{self, permissions};
use crate::model::{Error, PathContext, Result};
use crate::problem::{Part, Parts};

/// Writes a zip if `path` is named like one, in place of any that is there; else a new folder.
pub fn write(parts: &Parts, path: &Path) -> Result<()> {
    let is_zip = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    if is_zip {
        write_zip(parts, path)
    } else {
        write_folder(parts, path)
    }
}

pub fn write_zip(parts: &Parts, path: &Path) -> Result<()> {
    check_readable(parts)?;
    files::replace_with(path, |file| {
        let mut zip = ZipWriter::new(file);
        for (name, part) in parts {
            let mode = if is_executable(part) { 0o755 } else { 0o644 };
            // In an entry from Windows, `unzip` ignores the mode and garbles Hangul.
            let options = SimpleFileOptions::default()
                .system(zip::System::Unix)
                .unix_permissions(mode);
            zip.start_file(name, options)?;
            copy(part, &mut zip)?;
        }
        Ok(zip.finish().map(drop)?)
    })
}

/// The folder must be absent or empty: what a person has put there is never replaced.
pub fn write_folder(parts: &Parts, path: &Path) -> Result<()> {
    let write = |staged: &Path, name: &str, part: &Part| {
        let target = staged.join(name);
        let mut file = fs::create_dir_all(target.parent().unwrap_or(staged))
            .and_then(|()| File::create_new(&target))?;
        copy(part, &mut file)?;
        if is_executable(part) {
            permissions::make_executable(&target)
        } else {
            Ok(())
        }
    };
    check_readable(parts)?;
    // This succeeds on an empty folder only.
    let _ = fs::remove_dir(path);
    let is_made = files::create_folder(path, |staged| {
        parts
            .iter()
            .try_for_each(|(name, part)| write(staged, name, part).cannot("write", path.join(name)))
    })?;
    is_made.then_some(()).ok_or_else(|| {
        Error::input("this exists already")
            .at(path)
            .help("remove it, or choose another name")
    })
}

/// Otherwise what is being written would be blamed for a file that cannot be read.
fn check_readable(parts: &Parts) -> Result<()> {
    parts.values().try_for_each(|part| match part {
        Part::File(source) => File::open(source).map(drop).cannot("read", source),
        Part::Text(_) | Part::Bytes(_) => Ok(()),
    })
}

fn copy(part: &Part, into: &mut impl Write) -> io::Result<()> {
    match part {
        Part::File(source) => io::copy(&mut File::open(source)?, into).map(drop),
        Part::Text(text) => into.write_all(text.as_bytes()),
        Part::Bytes(bytes) => into.write_all(bytes),
    }
}

fn is_executable(part: &Part) -> bool {
    match part {
        // The cache marks all its files as executable, and so those of a generated case.
        Part::File(source) if source.ends_with("case.in") || source.ends_with("case.out") => false,
        Part::File(source) if cfg!(windows) => {
            let mut head = [0; 4];
            let _ = File::open(source).and_then(|mut file| file.read_exact(&mut head));
            head.starts_with(b"#!") || files::kinds::system_of_program(&head).is_some()
        }
        Part::File(source) => permissions::is_executable(source),
        Part::Text(text) => text.starts_with("#!"),
        Part::Bytes(_) => false,
    }
}
