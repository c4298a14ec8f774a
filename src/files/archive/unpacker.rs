//! Writing an archive's files into a folder, within limits, whatever its format.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use crate::files::permissions;
use crate::model::{Blame, Error, Result, Size};

/// How many folders deep an entry may lie.
pub const DEEPEST_PATH: usize = 32;

/// How much an archive may unpack to.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// All that comes out. Past it, the archive is refused.
    pub total: Size,
    /// One file. Past it, that file is refused.
    pub file: Size,
    /// Files and folders. Past it, the archive is refused.
    pub entries: usize,
}

/// A file or folder of an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnpackedEntry {
    /// Decoded and composed, with `/` between its parts. A written file lies at this path.
    pub path: String,
    /// In seconds, by the clock of whoever packed it.
    pub modified: Option<i64>,
    pub status: EntryStatus,
}

/// What became of an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryStatus {
    Written,
    Unwanted,
    /// A folder. It is made only if a file is written into it.
    Folder,
    /// Why it was not written.
    Refused(String),
}

/// One archive on its way into a folder.
pub struct Unpacker<'a> {
    pub into: &'a Path,
    pub stated: Limits,
    pub budget: &'a mut Limits,
    pub wanted: &'a dyn Fn(&str) -> bool,
    pub entries: Vec<UnpackedEntry>,
}

/// An entry as its archive describes it.
pub struct Member<R> {
    pub name: String,
    pub modified: Option<i64>,
    pub mode: u32,
    /// Its bytes, or why there are none.
    pub content: Result<R, String>,
}

impl Unpacker<'_> {
    pub fn count(&mut self, entries: usize) -> Result<()> {
        let too_many = || {
            Error::input(format!(
                "the archive holds more than {} files",
                self.stated.entries
            ))
        };
        self.budget.entries = self
            .budget
            .entries
            .checked_sub(entries)
            .ok_or_else(too_many)?;
        Ok(())
    }

    pub fn too_large(&self) -> Error {
        Error::input(format!(
            "the archive unpacks to more than {}",
            self.stated.total
        ))
    }

    pub fn add_folder(&mut self, name: &str) {
        self.entries
            .extend(enclosed(name).map(|path| UnpackedEntry {
                path,
                modified: None,
                status: EntryStatus::Folder,
            }));
    }

    pub fn add(
        &mut self,
        Member {
            name,
            modified,
            mode,
            content,
        }: Member<impl Read>,
    ) -> Result<()> {
        let (path, status) = match (enclosed(&name), content) {
            (Err(reason), _) => (
                name.chars().take(300).collect(),
                EntryStatus::Refused(reason),
            ),
            (Ok(path), _) if !(self.wanted)(&path) => (path, EntryStatus::Unwanted),
            (Ok(path), Err(reason)) => (path, EntryStatus::Refused(reason)),
            (Ok(path), Ok(content)) => {
                let status = self.write(&self.into.join(&path), mode, content)?;
                (path, status)
            }
        };
        self.entries.push(UnpackedEntry {
            path,
            modified,
            status,
        });
        Ok(())
    }

    fn write(&mut self, target: &Path, mode: u32, mut content: impl Read) -> Result<EntryStatus> {
        let create = || permissions::create_file(target, mode & 0o100 != 0);
        let created = create().or_else(|error| match (error.kind(), target.parent()) {
            (ErrorKind::NotFound, Some(folder)) => {
                fs::create_dir_all(folder).and_then(|()| create())
            }
            _ => Err(error),
        });
        let mut file = match created {
            Ok(file) => file,
            Err(error) => {
                return match error.kind() {
                    ErrorKind::AlreadyExists
                    | ErrorKind::NotADirectory
                    | ErrorKind::IsADirectory => Ok(EntryStatus::Refused(
                        "the archive holds another file of this name".into(),
                    )),
                    ErrorKind::InvalidFilename => {
                        Ok(EntryStatus::Refused("its name is too long".into()))
                    }
                    _ => Err(cannot_write(&error)),
                };
            }
        };
        let (mut buffer, mut written) = ([0; 32 << 10], 0);
        let reason = loop {
            let length = match content.read(&mut buffer) {
                Ok(0) => return Ok(EntryStatus::Written),
                Ok(length) => length,
                Err(error) => break format!("damaged ({error})"),
            };
            written += length as u64;
            self.budget.total.0 = self
                .budget
                .total
                .0
                .checked_sub(length as u64)
                .ok_or_else(|| self.too_large())?;
            if written > self.budget.file.0 {
                break format!("larger than {}", self.budget.file);
            }
            file.write_all(&buffer[..length])
                .map_err(|error| cannot_write(&error))?;
        };
        fs::remove_file(target).map_err(|error| cannot_write(&error))?;
        Ok(EntryStatus::Refused(reason))
    }
}

/// A failure to write is never the archive's fault, and must not read as if it were.
fn cannot_write(error: &io::Error) -> Error {
    let error = Error::io("unpack", error);
    if error.blame == Blame::Machine {
        error
    } else {
        Error::machine(&error.message)
    }
}

/// `name` as a path that stays inside the folder that it is joined to.
pub fn enclosed(name: &str) -> Result<String, String> {
    let parts: Vec<&str> = name
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let has_drive =
        matches!(name.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    if name.starts_with('/') || has_drive || parts.contains(&"..") {
        Err("its path leads outside the archive".into())
    } else if parts.is_empty() || name.contains('\0') {
        Err("it has no usable name".into())
    } else if parts.len() > DEEPEST_PATH {
        Err(format!("it lies more than {DEEPEST_PATH} folders deep"))
    } else {
        Ok(parts.join("/"))
    }
}
