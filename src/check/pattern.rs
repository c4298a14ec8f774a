//! Texts that need only hold something, or match a regular expression.

use regex::bytes::Regex;
use serde::{Serialize, Serializer};

use crate::model::{Clip, Ruling};

const LONGEST_QUOTED: usize = 200;

/// What is searched for in a text.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Pattern {
    /// Each is found after the one before it.
    pub contains: Vec<String>,
    #[serde(serialize_with = "serialize_regex")]
    pub matches: Option<Regex>,
}

fn serialize_regex<S: Serializer>(regex: &Option<Regex>, serializer: S) -> Result<S::Ok, S::Error> {
    regex.as_ref().map(Regex::as_str).serialize(serializer)
}

fn quoted(text: &str) -> String {
    let Clip { text, cut } = Clip::of(text.replace('\n', "\\n").as_bytes(), LONGEST_QUOTED);
    format!("`{text}{}`", if cut { "…" } else { "" })
}

impl Pattern {
    pub fn rule(&self, text: &[u8]) -> Ruling {
        self.complaint(text)
            .map_or(Ruling::Accepted, |message| Ruling::Wrong {
                message,
                difference: None,
            })
    }

    fn complaint(&self, text: &[u8]) -> Option<String> {
        let mut rest = text;
        for (index, wanted) in self.contains.iter().enumerate() {
            let Some(at) = memchr::memmem::find(rest, wanted.as_bytes()) else {
                let before = self.contains[..index].last();
                let place = before.map(|before| format!(" after {}", quoted(before)));
                return Some(format!(
                    "{} was not found{}",
                    quoted(wanted),
                    place.unwrap_or_default()
                ));
            };
            rest = &rest[at + wanted.len()..];
        }
        let regex = self.matches.as_ref()?;
        // As in Python and Perl, `$` also matches before the last line break.
        let is_found = regex.is_match(text)
            || text
                .strip_suffix(b"\n")
                .is_some_and(|line| regex.is_match(line));
        (!is_found).then(|| format!("nothing matches {}", quoted(regex.as_str())))
    }

    /// What a right text has, in words.
    pub fn describe(&self) -> String {
        let texts: Vec<String> = self.contains.iter().map(|text| quoted(text)).collect();
        let contains = (!texts.is_empty()).then(|| format!("contains {}", texts.join(", then ")));
        let matches = self
            .matches
            .iter()
            .map(|regex| format!("matches {}", quoted(regex.as_str())));
        Vec::from_iter(contains.into_iter().chain(matches)).join(" and ")
    }
}
