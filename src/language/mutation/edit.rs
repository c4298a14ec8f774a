//! One small change to a source.

use std::ops::Range;

use serde::Serialize;

/// What edits are wanted for.
#[derive(Clone, Copy, Debug)]
pub enum Aim<'a> {
    /// To make a student's slip in a right program.
    Break,
    /// To undo one in a wrong program, which has printed these wrong outputs.
    Repair(&'a [Mismatch]),
}

/// The start of a wrong output, and of the right one.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub expected: String,
    pub actual: String,
}

/// The kind of mistake that an edit makes or undoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Slip {
    Boundary,
    OffByOne,
    Operator,
    Name,
    Width,
    Capacity,
    Omission,
    Text,
}

/// A replacement of some bytes of a source.
#[derive(Clone, Debug)]
pub struct Edit {
    pub range: Range<usize>,
    pub replacement: String,
    pub slip: Slip,
    /// The lower it is, the likelier the edit is to be a repair.
    pub rank: u8,
    pub(super) host: Option<Host>,
}

/// The code around an edit that can be written twice, and chosen between while the program runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Host {
    pub range: Range<usize>,
    pub role: Role,
}

/// What a host is to the code around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Statement,
    Condition,
    Value,
}

impl Slip {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Boundary => "a boundary",
            Self::OffByOne => "off by one",
            Self::Operator => "a wrong operator",
            Self::Name => "a wrong name",
            Self::Width => "a narrower type",
            Self::Capacity => "a smaller array or limit",
            Self::Omission => "something left out",
            Self::Text => "a wrong text",
        }
    }
}

impl Edit {
    /// The whole source with this edit.
    pub fn apply(&self, text: &str) -> String {
        self.apply_within(text, &(0..text.len()))
    }

    /// The part `outer` of the source, with this edit.
    pub fn apply_within(&self, text: &str, outer: &Range<usize>) -> String {
        let before = &text[outer.start..self.range.start];
        [before, &self.replacement, &text[self.range.end..outer.end]].concat()
    }

    /// The number of its first line, from 1.
    pub fn line(&self, text: &str) -> usize {
        1 + text[..self.range.start].matches('\n').count()
    }

    /// The whole lines that it touches, without the last line break.
    pub fn lines(&self, text: &str) -> Range<usize> {
        let start = text[..self.range.start].rfind('\n').map_or(0, |at| at + 1);
        let rest = &text[self.range.end..];
        start..self.range.end + rest.find('\n').unwrap_or(rest.len())
    }

    /// The edit in a few words, which leave out what differs between programs with the same slip.
    pub fn summary(&self, text: &str) -> String {
        let (old, new) = (&text[self.range.clone()], self.replacement.as_str());
        let squeezed = |code: &str| code.split_whitespace().collect::<String>();
        match (new.strip_prefix(old), old.strip_prefix(new)) {
            _ if self.slip == Slip::Text => format!("write the text `{new}`"),
            _ if old.trim().is_empty() => "change the indentation".into(),
            _ if ["", ";", "pass"].contains(&new) => format!("remove `{old}`"),
            _ if new.strip_prefix('&') == Some(old) => "add `&`".into(),
            _ if old.strip_prefix('&') == Some(new) => "remove `&`".into(),
            (Some(added @ (" + 1" | " - 1" | " = 0")), _) => {
                format!("add `{}`", added.trim())
            }
            (_, Some(removed)) if squeezed(removed) == "+1" => "remove `+ 1`".into(),
            (_, Some(removed)) if squeezed(removed) == "-1" => "remove `- 1`".into(),
            _ => format!("`{old}` → `{new}`"),
        }
    }

    /// Whether it can share a build with other edits.
    pub fn can_be_switched(&self) -> bool {
        self.host.is_some()
    }
}
