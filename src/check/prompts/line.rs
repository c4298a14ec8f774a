//! What one printed line shows by itself.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::check::number;

/// A longer line is no prompt.
pub const LONGEST_PROMPT: usize = 400;

/// The words that a problem's answers use, with every number in them made `0`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct AnswerWords(BTreeSet<Vec<u8>>);

impl AnswerWords {
    pub fn add(&mut self, answer: &[u8]) {
        self.0.extend(tokens(answer).map(shape));
    }

    /// Whether a text has something other than numbers and these words.
    pub fn lack_part_of(&self, line: &[u8]) -> bool {
        !tokens(line).all(|token| is_number(token) || self.0.contains(&shape(token)))
    }

    /// Whether a line is more like these answers than not, as `Hello, Lee` is like `Hello, Kim`.
    pub(super) fn resemble(&self, line: &[u8]) -> bool {
        let words = || tokens(line).filter(|token| !is_number(token));
        let known = words().filter(|word| self.0.contains(&shape(word)));
        known.count() * 2 >= words().count()
    }
}

fn is_number(token: &[u8]) -> bool {
    number::parse(&shape(token)).is_some()
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

/// The form that `Enter item 9:` and `Enter item 10:` share.
pub fn shape(text: &[u8]) -> Vec<u8> {
    text.trim_ascii()
        .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit())
        .map(|run| {
            if run[0].is_ascii_digit() {
                b'0'
            } else {
                run[0]
            }
        })
        .collect()
}

/// The rest of `text`, if it starts with something of this shape.
pub fn without_shape<'t>(mut text: &'t [u8], shape: &[u8]) -> Option<&'t [u8]> {
    for &byte in shape {
        let length = match byte {
            b'0' => text
                .iter()
                .take(20)
                .take_while(|it| it.is_ascii_digit())
                .count(),
            _ => usize::from(text.first() == Some(&byte)),
        };
        text = text.get(length..).filter(|_| length > 0)?;
    }
    Some(text)
}

/// Where the last line that is not blank starts.
pub fn last_line_start(text: &[u8]) -> usize {
    memchr::memrchr(b'\n', text.trim_ascii_end()).map_or(0, |at| at + 1)
}

/// The lines that are not blank, the last first. Each has the white space that follows it.
pub fn lines_upward(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let line;
        (text, line) = text.split_at(last_line_start(text));
        (!is_blank(line)).then_some(line)
    })
}

pub fn is_blank(text: &[u8]) -> bool {
    text.trim_ascii().is_empty()
}

pub fn is_finished(line: &[u8]) -> bool {
    line.contains(&b'\n')
}

/// Whether it ends as `Name:` does, so that something must follow it.
pub fn is_label(line: &[u8]) -> bool {
    let line = line.trim_ascii_end();
    [":", "?", ">", "=", "：", "？"]
        .iter()
        .any(|end| line.ends_with(end.as_bytes()))
}

pub fn is_lone_word(line: &[u8]) -> bool {
    String::from_utf8_lossy(line.trim_ascii())
        .chars()
        .all(char::is_alphanumeric)
}
