//! The one small edit that makes a wrong program right. The field names are the JSON interface.

use serde::{Deserialize, Serialize};

use super::text::count;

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
    /// How many generated inputs the edited program has passed too. With none, the edit may only fit
    /// the cases.
    pub fresh_inputs: usize,
}

impl NearMiss {
    /// What the edited program is known to pass.
    pub fn proof(&self) -> String {
        match self.fresh_inputs {
            0 => "every case; no other input could be tried".into(),
            inputs => format!("every case and {}", count(inputs, "generated input")),
        }
    }
}
