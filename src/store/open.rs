//! The cache while one command uses it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::key::Key;
use super::layout::{PROBES, TEMP, home, make_folder};
use super::seal::{seal, unseal};
use super::upkeep;
use crate::model::{PathContext, Result, Size};
use crate::sandbox::remove_tree;

/// An open cache, with a temporary folder of its own.
pub struct Store {
    home: PathBuf,
    /// Where things are kept: `home`, or the temporary folder if they are not to last.
    pub(super) root: PathBuf,
    temp: PathBuf,
    /// Shared by every judge that is using the cache. Only one that has it alone removes anything.
    lock: File,
    bound: Size,
    grew: AtomicBool,
}

impl Store {
    pub fn open(lasting: bool, bound: Size) -> Result<Self> {
        let home = home()?;
        let lock = upkeep::lock_file(&home)?;
        if lock.try_lock().is_ok() {
            upkeep::sweep(&home);
            // Windows adds a second lock to the first, where Unix replaces it.
            let _ = lock.unlock();
        }
        // A file system without locks still serves; nothing is then trimmed.
        let _ = lock.lock_shared();
        let temps = home.join(TEMP);
        let made = make_folder(&temps)
            .and_then(|()| tempfile::TempDir::with_prefix_in(upkeep::host(), &temps));
        let temp = made.cannot("create a folder in", &temps)?.keep();
        let root = if lasting {
            home.clone()
        } else {
            temp.join("cache")
        };
        Ok(Self {
            home,
            root,
            temp,
            lock,
            bound,
            grew: AtomicBool::new(false),
        })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// A folder that goes when the store is closed, or after a crash when it is next opened.
    pub fn temp(&self) -> &Path {
        &self.temp
    }

    /// A small fact about this machine that took time to learn.
    pub fn recall<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        unseal(
            fs::read(self.root.join(PROBES).join(key.to_string()))
                .ok()?
                .as_slice(),
        )
    }

    pub fn remember(&self, key: Key, fact: &impl Serialize) {
        let folder = self.root.join(PROBES);
        let _ = make_folder(&folder);
        // What cannot be kept is learnt again.
        let _ = crate::files::replace(&folder.join(key.to_string()), &seal(fact));
    }

    pub(super) fn note_growth(&self) {
        self.grew.store(true, Ordering::Relaxed);
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        remove_tree(&self.temp);
        let _ = self.lock.unlock();
        if *self.grew.get_mut() && self.root == self.home && self.lock.try_lock().is_ok() {
            upkeep::trim(&self.home, self.bound);
        }
    }
}
