//! The one small edit that makes a wrong program right. The field names are the JSON interface.

use serde::{Deserialize, Serialize};

/// An edit of one line, with which a wrong program passes every case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NearMiss {
    pub file: String,
    pub line: usize,
    /// The whole line as it is.
    pub before: String,
    /// The whole line as it should be. It can quote the answer to a secret case.
    pub after: String,
    /// The edit in a few words, which are the same for students who made the same slip.
    pub edit: String,
}
