//! Folders of files that were costly to make, each with a record of what it holds.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::key::{Key, hash_file};
use super::layout::{CacheKind, make_folder, touch};
use super::open::Store;
use super::seal::{seal, unseal};
use crate::files::permissions::{is_executable, make_executable, open_folder};
use crate::model::{PathContext, Result};
use crate::sandbox::remove_tree;

const MANIFEST: &str = "manifest";
const FILES: &str = "files";

/// A folder in the cache, and what is known about it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CacheEntry<T> {
    pub record: T,
    /// Each file's name and hash.
    files: Vec<(String, String)>,
    #[serde(skip)]
    pub folder: PathBuf,
}

impl<T> CacheEntry<T> {
    /// Whether every file is as it was put in. Ask before using them: finding a folder reads only
    /// its record.
    pub fn is_whole(&self) -> bool {
        self.files.iter().all(|(name, hash)| {
            let path = self.folder.join(name);
            is_executable(&path) && hash_file(&path).is_ok_and(|now| now.to_hex().as_str() == hash)
        })
    }
}

impl Store {
    fn place(&self, kind: CacheKind, key: Key) -> PathBuf {
        self.root.join(kind.name()).join(key.to_string())
    }

    pub fn find<T: DeserializeOwned>(&self, kind: CacheKind, key: Key) -> Option<CacheEntry<T>> {
        let place = self.place(kind, key);
        let kept: CacheEntry<T> = unseal(&fs::read(place.join(MANIFEST)).ok()?)?;
        touch(&open_folder(&place).ok()?);
        Some(CacheEntry {
            folder: place.join(FILES),
            ..kept
        })
    }

    /// Keeps a copy of the regular files below `from`, which may be untrusted but must be at rest.
    pub fn keep<T: Serialize + DeserializeOwned>(
        &self,
        kind: CacheKind,
        key: Key,
        record: T,
        from: Option<&Path>,
    ) -> Result<CacheEntry<T>> {
        let place = self.place(kind, key);
        let put = || -> io::Result<CacheEntry<T>> {
            let stage = tempfile::tempdir_in(self.temp())?;
            let folder = stage.path().join(FILES);
            fs::create_dir(&folder)?;
            let files = from.map_or(Ok(Vec::new()), |from| copy_regular_files(from, &folder))?;
            let kept = CacheEntry {
                record,
                files,
                folder: place.join(FILES),
            };
            fs::write(stage.path().join(MANIFEST), seal(&kept))?;
            make_folder(&self.root.join(kind.name()))?;
            if fs::rename(stage.path(), &place).is_err() {
                // Another judge was first, or what is there is damaged.
                if let Some(theirs) = self.find(kind, key).filter(CacheEntry::is_whole) {
                    return Ok(theirs);
                }
                remove_tree(&place);
                if let Err(error) = fs::rename(stage.path(), &place) {
                    return self
                        .find(kind, key)
                        .filter(CacheEntry::is_whole)
                        .ok_or(error);
                }
            }
            Ok(kept)
        };
        self.note_growth();
        put().cannot("write to the cache", self.home())
    }
}

fn copy_regular_files(from: &Path, to: &Path) -> io::Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        let Some(name) = entry.path().strip_prefix(from).ok().and_then(Path::to_str) else {
            continue;
        };
        let copy = to.join(name);
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if entry.file_type().is_file() {
            io::copy(&mut File::open(entry.path())?, &mut File::create(&copy)?)?;
            // Where the sandbox denies chmod, a linker cannot mark its own output.
            make_executable(&copy)?;
            let hash = blake3::Hasher::new()
                .update_reader(File::open(copy)?)?
                .finalize();
            files.push((name.to_owned(), hash.to_hex().to_string()));
        }
    }
    Ok(files)
}
