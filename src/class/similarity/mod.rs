//! Finds copied work.
//!
//! Each `program` is reduced to a `fingerprint`. Those of one problem and language make a `pool`,
//! in which what they share is weighed by its `rarity`. `suspicion` picks the pairs that stand out from
//! the class, and `evidence` says where they match.

mod background;
mod clusters;
mod compare;
mod evidence;
mod fingerprint;
mod pool;
mod program;
mod rarity;
mod scale;
mod survey;
mod suspicion;
mod teams;
mod weight;
mod widespread;

pub use background::Background;
pub use compare::{Listing, compare};
pub use program::Program;
pub use survey::Survey;
