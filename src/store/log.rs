//! The results of one build's cases: a file that only grows, a line for each.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::key::Key;
use super::layout::{RESULTS, make_folder, touch};
use super::open::Store;
use super::seal::{seal, unseal};

/// The cached results of one build.
pub struct Log<'a> {
    store: &'a Store,
    path: PathBuf,
}

impl Store {
    pub fn log(&self, build: Key) -> Log<'_> {
        Log {
            store: self,
            path: self.root.join(RESULTS).join(build.to_string()),
        }
    }
}

impl Log<'_> {
    /// The results by their keys' text. Of two for one key the first counts, so a grade never
    /// changes by itself.
    pub fn read<T: DeserializeOwned>(&self) -> HashMap<String, T> {
        let mut bytes = Vec::new();
        let _ = File::open(&self.path)
            .inspect(touch)
            .and_then(|mut file| file.read_to_end(&mut bytes));
        bytes
            .rsplit(|&byte| byte == b'\n')
            .filter_map(unseal)
            .collect()
    }

    /// A result that cannot be kept is only run again.
    pub fn append(&self, key: Key, result: &impl Serialize) {
        // The line break comes first, to end whatever a killed judge left unfinished.
        let line = [&b"\n"[..], &seal(&(key.to_string(), result))].concat();
        let open = || File::options().append(true).create(true).open(&self.path);
        let file =
            open().or_else(|_| make_folder(&self.store.root.join(RESULTS)).and_then(|()| open()));
        let _ = file.and_then(|mut file| file.write_all(&line));
        self.store.note_growth();
    }
}
