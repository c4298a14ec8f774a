//! Puts files into a cell's working folder before a run, and takes them from it afterwards.
//!
//! No process of the run is left by then, but whatever it made is untrusted.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::{Cell, LeftFile};
use crate::model::Size;

fn stays_inside(name: &Path) -> bool {
    name.components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

impl Cell {
    /// Makes a file that the next run finds, and may change. The cell is then not fresh, so each
    /// run gets clean files.
    pub fn give_file(
        &mut self,
        name: &Path,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<()> {
        if !stays_inside(name) {
            return Err(io::Error::other(
                "its name leads out of the program's folder",
            ));
        }
        let path = self.work_folder().join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::create(path)?;
        write(&mut file)?;
        self.note_given(file.metadata()?.len());
        Ok(())
    }

    /// What the last run left under `name`. No link is followed, and only a regular file is opened.
    pub fn left_file(&mut self, name: &Path, most: Size) -> LeftFile {
        let mut path = self.work_folder();
        for part in name.components() {
            path.push(part);
            if path.is_symlink() {
                return LeftFile::Unreadable;
            }
        }
        let metadata = path.symlink_metadata().ok().filter(|_| stays_inside(name));
        match metadata {
            None => LeftFile::Absent,
            Some(file) if !file.is_file() => LeftFile::Unreadable,
            Some(file) if file.len() > most.0 => LeftFile::TooLarge,
            Some(_) => {
                let mut bytes = Vec::new();
                File::open(path)
                    .and_then(|file| file.take(most.0).read_to_end(&mut bytes))
                    .map_or(LeftFile::Unreadable, |_| LeftFile::Regular(bytes))
            }
        }
    }

    /// The names of the regular files in the working folder and below it, in order.
    pub fn file_names(&mut self) -> Vec<PathBuf> {
        let folder = self.work_folder();
        let entries = WalkDir::new(&folder)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        entries
            .filter(|entry| entry.file_type().is_file())
            .filter_map(|entry| Some(entry.path().strip_prefix(&folder).ok()?.to_owned()))
            .collect()
    }
}
