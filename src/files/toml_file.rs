//! TOML files whose mistakes are shown in place.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::model::{Error, Result};

/// Rust's names for things, and those that the manual uses.
const SERDE_WORDS: [(&str, &str); 5] = [
    ("missing field", "missing key"),
    ("expected f64", "expected a number"),
    ("expected a sequence", "expected a list in [ ]"),
    ("expected a map", "expected a table"),
    ("invalid type: map", "invalid type: table"),
];

/// A TOML file's text, kept so that a mistake found after parsing can still point at its line.
#[derive(Clone, Debug, Default)]
pub struct TomlFile {
    pub path: PathBuf,
    pub text: String,
}

impl TomlFile {
    /// Text that was pasted from a page is mended, but only where that is what makes it TOML.
    pub fn read(path: &Path) -> Result<Self> {
        let saved = super::read_text(path)?;
        let is_toml = |text: &str| text.parse::<toml::Table>().is_ok();
        let mended = without_pasting_marks(&saved);
        let text = if mended != saved && !is_toml(&saved) && is_toml(&mended) {
            mended
        } else {
            saved
        };
        Ok(Self {
            path: path.to_owned(),
            text,
        })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|mistake| self.explain(&mistake))
    }

    /// An error about the value at `span`, as `toml::Spanned` gives it.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        Error::input(message).at(&self.path).span(&self.text, span)
    }

    fn explain(&self, mistake: &toml::de::Error) -> Error {
        let (message, span) = (mistake.message(), mistake.span().unwrap_or(0..0));
        // Serde reports a name that it does not know as: unknown field `x`, expected one of `a`,
        // `b`
        let mut quoted = message.split('`').skip(1).step_by(2);
        for (serde_words, ours) in [
            ("unknown field", "unknown key"),
            ("unknown variant", "unknown value"),
        ] {
            if let Some(typed) = message
                .starts_with(serde_words)
                .then(|| quoted.next())
                .flatten()
            {
                return self
                    .error(span, format!("{ours} `{typed}`"))
                    .suggest(typed, quoted);
            }
        }
        let plainer = SERDE_WORDS
            .iter()
            .fold(message.to_owned(), |text, (theirs, ours)| {
                text.replace(theirs, ours)
            });
        let error = self.error(span, plainer);
        let line = error
            .line
            .and_then(|number| self.text.lines().nth(number - 1))
            .unwrap_or_default();
        match remedy(line, message) {
            Some(remedy) => error.help(remedy),
            None => error,
        }
    }
}

/// The text with plain spaces for wide and no-break ones, and without a Markdown fence. Lines keep
/// their numbers.
fn without_pasting_marks(text: &str) -> String {
    let lines = text
        .split('\n')
        .map(|line| if line.starts_with("```") { "" } else { line });
    lines
        .collect::<Vec<_>>()
        .join("\n")
        .replace(['\u{a0}', '\u{3000}'], " ")
}

/// Advice for the slips that word processors, Korean input methods and Windows paths cause.
fn remedy(line: &str, message: &str) -> Option<&'static str> {
    let (key, value) = line.split_once('=').unwrap_or_default();
    let is_bare = |text: &str| !text.trim_start().starts_with(['"', '\'', '[', '{']);
    let is_quoted_number = value
        .trim()
        .trim_matches(['"', '\''])
        .parse::<f64>()
        .is_ok();
    if line.contains(['“', '”', '‘', '’']) {
        Some("use straight quotes (\") in place of curly ones")
    } else if line.contains(['\u{a0}', '\u{3000}', '\u{200b}', '\u{feff}', '＝']) {
        Some("this line holds a full-width or invisible character; type it again")
    } else if message.starts_with("invalid type: string") && is_quoted_number {
        Some("write the number without quotes")
    } else if message.contains("escape") {
        Some("write paths with / or put them in single quotes")
    } else if !key.is_ascii() && is_bare(key) && message.contains("key") {
        Some("put a key that is not in English letters in quotes")
    } else if !value.is_empty()
        && is_bare(value)
        && !message.contains("invalid type")
        && !message.contains('`')
    {
        Some("text, times and sizes go in quotes, as in time = \"2s\"")
    } else {
        None
    }
}
