//! Where the cache is, and what its folders are called.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;

use crate::files::{RealPath, permissions};
use crate::model::{Error, PathContext, Result};
use crate::sandbox::name_for_programs;

/// The judge touches nothing in the cache's folder but this one, whose name changes with its
/// layout.
const LAYOUT: &str = "v1";
pub const TEMP: &str = "tmp";
pub const LOCK: &str = "lock";
pub const RESULTS: &str = "results";
pub const PROBES: &str = "probes";

/// The kinds of folder that the cache keeps.
#[derive(Clone, Copy)]
pub enum CacheKind {
    Builds,
    Accelerators,
    Cases,
}

impl CacheKind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::Accelerators => "aids",
            Self::Cases => "cases",
        }
    }
}

/// The cache's folder, which is created if need be.
pub fn home() -> Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("JUDGE_CACHE_DIR").filter(|value| !value.is_empty()) {
        let created = create_in(Path::new(&chosen));
        return created
            .map_err(|error| error.help("point JUDGE_CACHE_DIR at a folder that you can write"));
    }
    if let Ok(folders) = etcetera::choose_base_strategy()
        && let Ok(home) = create_in(&folders.cache_dir().join("judge"))
    {
        return Ok(home);
    }
    // Containers and batch jobs often have no home.
    match permissions::own_folder_in(&std::env::temp_dir(), "judge") {
        Some(fallback) => create_in(&fallback),
        None => Err(Error::machine("there is no folder for the cache")
            .help("set JUDGE_CACHE_DIR to one of your own")),
    }
}

fn create_in(folder: &Path) -> Result<PathBuf> {
    let home = folder.join(LAYOUT);
    fs::create_dir_all(folder)
        .and_then(|()| permissions::create_private_folder(&home))
        .and_then(|()| permissions::check_writable(&home))
        .and_then(|()| home.real_path())
        .map(name_for_programs)
        .cannot("create the cache in", folder)
}

/// Creates a folder of the cache, in place of any damage that stands there.
pub fn make_folder(path: &Path) -> std::io::Result<()> {
    fs::create_dir_all(path).or_else(|_| {
        let _ = fs::remove_file(path);
        fs::create_dir_all(path)
    })
}

/// Marks a file as used, so that it is trimmed last. An hour is fine enough.
pub fn touch(file: &File) {
    let age = file
        .metadata()
        .and_then(|metadata| metadata.modified())
        .map(|time| time.elapsed().unwrap_or_default());
    if age.is_ok_and(|age| age > Duration::from_secs(3600)) {
        let _ = file.set_modified(SystemTime::now());
    }
}
