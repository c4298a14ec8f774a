//! The output folder as the record of one assignment: its results, and a copy of all that was
//! handed in.
//!
//! Every run grades the record, not only the download that it is given. So a late hand-in, another
//! section or an appeal adds to the class, and reports need no download.

mod choice;
mod index;
mod lock;
mod stored;

pub use choice::{Candidate, Records};
pub use index::{HandedIn, Index};
pub use lock::Lock;
pub use stored::{FOLDER, RESULTS, Record, read_results};
