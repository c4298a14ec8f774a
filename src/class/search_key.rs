//! The key under which the cache keeps what a search has found out about one wrong program.

use serde::Serialize;

use super::results::Graded;
use crate::model::{AppliedLimits, Result};
use crate::store::{Key, hash_file};

/// All that a search depends on.
#[derive(Serialize)]
struct Search<'a> {
    kind: &'a str,
    problem: Key,
    /// The name and the hash of each source and data file.
    files: Vec<(&'a String, blake3::Hash)>,
    language: &'a Option<String>,
    toolchain: &'a Option<String>,
    limits: &'a Option<AppliedLimits>,
}

/// `kind` names the search, with a number that grows when it comes to find or tell more.
pub fn of(kind: &str, graded: &Graded, problem: Key) -> Result<Key> {
    let hashes = graded.locations.iter().map(|path| hash_file(path));
    let hashes = hashes.collect::<Result<Vec<_>>>()?;
    Ok(Key::for_input(&Search {
        kind,
        problem,
        files: graded.files.iter().zip(hashes).collect(),
        language: &graded.judgement.language,
        toolchain: &graded.judgement.toolchain,
        limits: &graded.judgement.limits,
    }))
}
