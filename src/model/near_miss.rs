//! The one small edit that makes a wrong program right. The field names are the JSON interface.

use serde::{Deserialize, Serialize};

/// An edit of one line, with which a wrong program passes every case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NearMiss {
    pub file: String,
    pub line: usize,
    /// The whole line as it is, and as it should be.
    pub before: String,
    pub after: String,
    /// The part of the line that changes, and what it becomes.
    #[serde(default)]
    pub from: String,
    #[serde(default)]
    pub to: String,
}

impl NearMiss {
    /// The edit in a few words. Students who made the same slip have the same words.
    pub fn summary(&self) -> String {
        let (from, to) = (self.from.trim(), self.to.trim());
        let squeezed = |code: &str| code.split_whitespace().collect::<String>();
        match (to.strip_prefix(from), from.strip_prefix(to)) {
            _ if self.before.trim() == self.after.trim() => "change the indentation".into(),
            _ if ["", ";", "pass"].contains(&to) => format!("remove `{from}`"),
            (Some(added @ (" + 1" | " - 1" | " = 0")), _) => format!("add `{}`", added.trim()),
            (_, Some(rest)) if ["+1", "-1"].contains(&&*squeezed(rest)) => {
                format!("remove `{}`", squeezed(rest))
            }
            _ => format!("`{}` → `{}`", self.from, self.to),
        }
    }
}
