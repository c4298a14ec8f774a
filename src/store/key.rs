//! The names that things are kept under.

use std::fs::File;
use std::path::Path;

use serde::Serialize;

use crate::model::{PathContext, Result};

/// A hash of all that decides something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Key([u8; 16]);

impl Key {
    /// The key of a step whose whole input is `input`. Give a file's content as its `blake3::Hash`.
    pub fn for_input<T: Serialize>(input: &T) -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher.update(std::any::type_name::<T>().as_bytes());
        hasher.update(&serde_json::to_vec(input).expect("a step's input is plain data"));
        let mut key = [0; 16];
        hasher.finalize_xof().fill(&mut key);
        Self(key)
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

pub fn hash_file(path: &Path) -> Result<blake3::Hash> {
    File::open(path)
        .and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()))
        .cannot("read", path)
}
