//! Measuring the cache and taking things out of it. Whoever removes anything holds its lock alone.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;

use super::layout::{CacheKind, LOCK, RESULTS, TEMP};
use crate::files::permissions::disk_usage;
use crate::model::{Error, PathContext, Result, Size};
use crate::sandbox::{host_name, remove_tree};

pub(super) fn lock_file(home: &Path) -> Result<File> {
    let path = home.join(LOCK);
    let open = || {
        File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)
    };
    open()
        .inspect_err(|_| remove_tree(&path))
        .or_else(|_| open())
        .cannot("open", &path)
}

/// The start of the names of this machine's temporary folders.
pub(super) fn host() -> String {
    format!("{}-", host_name().replace('/', "_"))
}

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// Removes what killed judges left. Locks may not reach across NFS, so another machine's folders
/// get a day.
pub(super) fn sweep(home: &Path) {
    for temp in entries(home.join(TEMP)) {
        let is_ours = temp
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with(&host()));
        let age = temp
            .metadata()
            .and_then(|it| it.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if is_ours || age > Some(Duration::from_secs(24 * 3600)) {
            remove_tree(&temp);
        }
    }
}

/// The space that `path` takes on the disk.
pub fn size(path: &Path) -> Size {
    let all = WalkDir::new(path).into_iter().flatten();
    Size(
        all.filter_map(|entry| entry.path().symlink_metadata().ok())
            .map(|metadata| disk_usage(&metadata))
            .sum(),
    )
}

/// Removes what was used longest ago, until the rest fits in `bound`.
pub(super) fn trim(home: &Path, bound: Size) {
    let kinds = [
        CacheKind::Builds.name(),
        CacheKind::Accelerators.name(),
        CacheKind::Cases.name(),
        RESULTS,
    ];
    let kept = kinds.into_iter().flat_map(|kind| entries(home.join(kind)));
    let mut kept: Vec<_> = kept
        .map(|path| (path.metadata().and_then(|it| it.modified()).ok(), path))
        .collect();
    kept.sort_by(|a, b| b.cmp(a));
    let mut total = 0;
    for (_, path) in kept {
        total += size(&path).0;
        if total > bound.0 {
            remove_tree(&path);
        }
    }
}

/// Empties the cache, and returns the space that it took.
pub fn clear(home: &Path) -> Result<Size> {
    let lock = lock_file(home)?;
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        return Err(Error::input("another judge is using the cache")
            .at(home)
            .help("try again when it has finished"));
    }
    let contents = entries(home.to_owned()).filter(|path| !path.ends_with(LOCK));
    let mut freed = Size(0);
    for path in contents {
        freed.0 += size(&path).0;
        remove_tree(&path);
    }
    Ok(freed)
}
