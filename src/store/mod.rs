//! Everything disposable that the judge keeps: builds, case results, probes and accelerators.
//!
//! Each is a plain file or folder named by the hash of all that decides it. It appears by a rename
//! or grows by an append, and carries checksums. So a killed judge leaves nothing half true, judges
//! need no lock to write, damage reads as absence, and it works on NFS, where SQLite does not.

mod folders;
mod key;
mod layout;
mod log;
mod open;
mod seal;
mod upkeep;

pub use folders::CacheEntry;
pub use key::{Key, hash_file};
pub use layout::{CacheKind, home};
pub use open::Store;
pub use upkeep::{clear, size};
