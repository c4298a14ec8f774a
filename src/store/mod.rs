//! Everything disposable that the judge keeps: builds, case results, probes and aids.
//!
//! Each is a plain file or folder named by the hash of all that decides it. It appears by a rename or grows by an
//! append, and carries checksums. So a killed judge leaves nothing half true, judges need no lock to write, damage
//! reads as absence, and it works on NFS, where SQLite does not.

mod folders;
mod log;
mod upkeep;

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

pub use folders::{CacheEntry, CacheKind};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use upkeep::{clear, size};

use crate::model::{Error, PathContext, Result, Size};
use crate::sandbox::remove_tree;

/// The judge touches nothing in the cache's folder but this one, whose name changes with its layout.
const LAYOUT: &str = "v1";
const TEMP: &str = "tmp";
const LOCK: &str = "lock";

/// A hash of all that decides something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Key([u8; 16]);

impl Key {
    /// The key of a step whose whole input is `input`. Give a file's content as its `blake3::Hash`.
    pub fn for_input<T: Serialize>(input: &T) -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher.update(std::any::type_name::<T>().as_bytes());
        serde_json::to_writer(&mut hasher, input).expect("a step's input is plain data");
        let mut key = [0; 16];
        hasher.finalize_xof().fill(&mut key);
        Self(key)
    }

    pub fn of<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            hasher.update(&part.as_ref().len().to_le_bytes()).update(part.as_ref());
        }
        let mut key = [0; 16];
        hasher.finalize_xof().fill(&mut key);
        Self(key)
    }
}

impl AsRef<[u8]> for Key {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

pub fn hash_file(path: &Path) -> Result<blake3::Hash> {
    File::open(path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize())).cannot("read", path)
}

/// The cache's folder, which is created if need be.
pub fn home() -> Result<PathBuf> {
    let create = |folder: PathBuf| {
        let own = folder.join(LAYOUT);
        fs::create_dir_all(&folder)
            .and_then(|()| DirBuilder::new().recursive(true).mode(0o700).create(&own))
            .and_then(|()| Ok(rustix::fs::access(&own, rustix::fs::Access::WRITE_OK)?))
            .and_then(|()| own.canonicalize())
            .cannot("create the cache in", folder)
    };
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(chosen) = set("JUDGE_CACHE_DIR") {
        return create(chosen).map_err(|error| error.help("point JUDGE_CACHE_DIR at a folder that you can write"));
    }
    let usual = set("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    if let Some(Ok(home)) = usual.map(|caches| create(caches.join("judge"))) {
        return Ok(home);
    }
    // Containers and batch jobs often have no home. In a shared folder, only what this user owns can be trusted.
    let user = rustix::process::geteuid().as_raw();
    let fallback = std::env::temp_dir().join(format!("judge-{user}"));
    let _ = DirBuilder::new().mode(0o700).create(&fallback);
    if !fallback.symlink_metadata().is_ok_and(|it| it.uid() == user && it.mode() & 0o022 == 0) {
        return Err(Error::machine("there is no folder for the cache").help("set JUDGE_CACHE_DIR to one of your own"));
    }
    create(fallback)
}

pub struct Store {
    home: PathBuf,
    /// Where things are kept: `home`, or the temporary folder if they are not to last.
    root: PathBuf,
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
        }
        // A file system without locks still serves; nothing is then trimmed.
        let _ = lock.lock_shared();
        let temps = home.join(TEMP);
        let made = make_folder(&temps).and_then(|()| tempfile::TempDir::with_prefix_in(upkeep::host(), &temps));
        let temp = made.cannot("create a folder in", &temps)?.keep();
        let root = if lasting { home.clone() } else { temp.join("cache") };
        Ok(Self { home, root, temp, lock, bound, grew: AtomicBool::new(false) })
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
        unseal(fs::read(self.root.join("probes").join(key.to_string())).ok()?.as_slice())
    }

    pub fn remember(&self, key: Key, fact: &impl Serialize) {
        let folder = self.root.join("probes");
        let _ = make_folder(&folder);
        // What cannot be kept is learnt again.
        let _ = crate::files::replace(&folder.join(key.to_string()), &seal(fact));
    }

    fn note_growth(&self) {
        self.grew.store(true, Ordering::Relaxed);
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        remove_tree(&self.temp);
        if *self.grew.get_mut() && self.root == self.home && self.lock.try_lock().is_ok() {
            upkeep::trim(&self.home, self.bound);
        }
    }
}

/// Creates a folder of the cache, in place of any damage that stands there.
fn make_folder(path: &Path) -> std::io::Result<()> {
    fs::create_dir_all(path).or_else(|_| {
        let _ = fs::remove_file(path);
        fs::create_dir_all(path)
    })
}

/// One line: a checksum, then JSON.
fn seal(value: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_vec(value).unwrap_or_default();
    [Key::of([&json]).to_string().as_bytes(), b" ", &json].concat()
}

fn unseal<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let (checksum, json) = line.split_at_checked(32)?;
    let json = json.strip_prefix(b" ")?;
    (Key::of([json]).to_string().as_bytes() == checksum).then(|| serde_json::from_slice(json).ok())?
}
