//! Tells that a folder's outputs are just what a run would write, so that it need not make them.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::folder::{Folder, MANIFEST};
use crate::class::{Revision, record};
use crate::store::{Key, hash_file};
use crate::{files, sandbox};

/// Within the record's own folder.
const FILE_NAME: &str = "stamp";

/// The hash of all that goes into the outputs.
pub struct Stamp(Key);

impl Stamp {
    /// For a revision that has been saved.
    pub fn of(revision: &Revision, finds_copies: bool) -> Option<Self> {
        let (judge, folder) = (sandbox::judge_build()?, revision.record.folder.as_os_str());
        Some(Self(Key::for_input(&(
            revision.key(),
            finds_copies,
            judge,
            folder,
        ))))
    }

    pub fn is_on(&self, folder: &Folder) -> bool {
        let is_present = |text| fs::read_to_string(path(&folder.root)).is_ok_and(|it| it == text);
        self.text(&folder.root).is_some_and(is_present) && folder.is_untouched()
    }

    /// Without it, the next run only takes longer.
    pub fn put_on(&self, root: &Path) {
        if let Some(text) = self.text(root) {
            let _ = files::replace_private(&path(root), |file| file.write_all(text.as_bytes()));
        }
    }

    /// It covers the manifest, so whatever else writes an output voids it.
    fn text(&self, root: &Path) -> Option<String> {
        let manifest = hash_file(&root.join(record::FOLDER).join(MANIFEST)).ok()?;
        Some(Key::for_input(&(self.0, manifest)).to_string())
    }
}

fn path(root: &Path) -> PathBuf {
    root.join(record::FOLDER).join(FILE_NAME)
}
