//! Unpacking zip, 7z and tar archives that may be hostile.
//!
//! Only folders and regular files are ever made, so no entry can lead a later one outside. Limits
//! are held against the bytes that really come out, not against the sizes that the archive claims.

mod formats;
mod unpacker;

use std::path::Path;

use unpacker::Unpacker;
pub use unpacker::{DEEPEST_PATH, EntryStatus, Limits, UnpackedEntry, enclosed};

use crate::model::{Error, Result};

/// Those of the archives that `unpack` reads.
pub const EXTENSIONS: [&str; 9] = [
    ".zip", ".7z", ".tar.gz", ".tgz", ".tar.xz", ".txz", ".tar.bz2", ".tbz2", ".tar",
];

/// Whether a file's name says that it is an archive that `unpack` reads.
pub fn is_archive(name: &str) -> bool {
    stem(name).is_some()
}

/// An archive's name without its extension.
pub fn stem(name: &str) -> Option<&str> {
    EXTENSIONS.iter().find_map(|extension| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
        end.eq_ignore_ascii_case(extension).then_some(stem)
    })
}

/// Unpacks all of `archive` into the empty folder `into`. Any file that has to be refused is an
/// error.
pub fn unpack(archive: &Path, into: &Path, mut limits: Limits) -> Result<()> {
    for entry in unpack_some(archive, into, &mut limits, &|_| true)? {
        if let EntryStatus::Refused(reason) = entry.status {
            return Err(
                Error::input(format!("cannot unpack {}: {reason}", entry.path)).at(archive),
            );
        }
    }
    Ok(())
}

/// Unpacks the files whose paths are `wanted`, and accounts for every file. What came out is taken
/// off `budget`, on failure too, so that archives within archives can share one.
pub fn unpack_some(
    archive: &Path,
    into: &Path,
    budget: &mut Limits,
    wanted: &dyn Fn(&str) -> bool,
) -> Result<Vec<UnpackedEntry>> {
    let mut unpacker = Unpacker {
        into,
        stated: *budget,
        budget,
        wanted,
        entries: Vec::new(),
    };
    formats::read(archive, &mut unpacker).map_err(|error| error.at(archive))?;
    Ok(unpacker.entries)
}
