//! The `#!` line of a script.

use std::path::{Path, PathBuf};

use crate::files::name_of;
use crate::model::text::decode;

/// The interpreter that a script names on its first line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shebang {
    /// A path, or after `env` a name.
    pub interpreter: PathBuf,
    pub args: Vec<String>,
}

impl Shebang {
    /// The most of a file that needs reading to find its `#!` line.
    pub const LONGEST: u64 = 512;

    /// Reads the start of a file.
    pub fn of(head: &[u8]) -> Option<Self> {
        if !head.starts_with(b"#!") && !head.starts_with(b"\xef\xbb\xbf#!") && !head.contains(&0) {
            return None;
        }
        let text = decode(head).0;
        let mut words = text.lines().next()?.strip_prefix("#!")?.split_whitespace();
        let first = words.next()?;
        let interpreter = if first.ends_with("/env") {
            words.find(|word| !word.starts_with('-'))?
        } else {
            first
        };
        Some(Self {
            interpreter: interpreter.into(),
            args: words.map(String::from).collect(),
        })
    }

    pub fn name(&self) -> String {
        name_of(Path::new(self.interpreter.file_name().unwrap_or_default()))
    }
}
