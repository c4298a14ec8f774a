//! `cases.toml` as it is written. The comments here are what editors show for each key.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::problem::settings::LimitsTable;

/// A list of cases.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "cases.toml")]
pub struct CaseListFile {
    #[serde(default)]
    #[schemars(with = "Vec<CaseTable>")]
    pub(super) case: Vec<Spanned<CaseTable>>,
}

/// Values by the names of files.
pub(super) type FileTable = BTreeMap<Spanned<String>, Spanned<Value>>;

/// One run of a program, or one call. What it does not mention is not checked, but for the exit status.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CaseTable {
    /// What results call it. Default: its number in this file.
    #[schemars(with = "Option<String>")]
    pub name: Option<Spanned<String>>,
    /// The program's arguments. No shell reads them.
    #[schemars(with = "Option<Vec<String>>")]
    pub args: Option<Spanned<Value>>,
    /// Its standard input. Default: nothing.
    #[schemars(with = "Option<Text>")]
    pub stdin: Option<Spanned<Value>>,
    /// The files in its current folder, by name. The key `from` gives all that a folder holds.
    #[schemars(with = "Option<BTreeMap<String, Text>>")]
    pub files: Option<FileTable>,
    /// For a call: statements in the submission's language that are run before it.
    #[schemars(with = "Option<String>")]
    pub setup: Option<Spanned<String>>,
    /// An expression in the submission's language, which is evaluated in place of its `main`.
    #[schemars(with = "Option<String>")]
    pub call: Option<Spanned<String>>,
    /// The value of the call, as that language would write it.
    #[schemars(with = "Option<Returned>")]
    pub returns: Option<Spanned<Value>>,
    /// The name of the exception that the call must raise.
    #[schemars(with = "Option<String>")]
    pub raises: Option<Spanned<String>>,
    /// What it must print.
    #[schemars(with = "Option<Expected>")]
    pub stdout: Option<Spanned<Value>>,
    /// What it must print on standard error.
    #[schemars(with = "Option<Expected>")]
    pub stderr: Option<Spanned<Value>>,
    /// The files that it must leave in its current folder, by name.
    #[schemars(with = "Option<BTreeMap<String, Expected>>")]
    pub writes: Option<FileTable>,
    /// Its exit status: a number, "nonzero" or "any". Default: 0.
    #[schemars(with = "Option<Status>")]
    pub exit: Option<Spanned<Value>>,
    /// The case's share within its group. Default: 1.
    #[schemars(with = "Option<f64>")]
    pub weight: Option<Spanned<f64>>,
    /// Shown to a student who fails the case, also if it is secret.
    pub hint: Option<String>,
    pub limits: Option<LimitsTable>,
}

/// A text, or the file that holds it.
#[derive(JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[expect(dead_code, reason = "it only describes a value to editors")]
enum Text {
    InPlace(String),
    File {
        /// A path from this file's folder.
        from: String,
    },
}

/// A text that the problem's checker compares, or what to search for.
#[derive(JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[expect(dead_code, reason = "it only describes a value to editors")]
enum Expected {
    Equal(Text),
    Search {
        /// A text, or several that are found in this order.
        contains: Option<OneOrMore>,
        /// A regular expression that is searched for.
        matches: Option<String>,
    },
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes a value to editors")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(dead_code, reason = "it only describes a value to editors")]
enum Status {
    Nonzero,
    Any,
    #[serde(untagged)]
    Number(u8),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes a value to editors")]
enum Returned {
    Written(String),
    Number(f64),
    Truth(bool),
}
