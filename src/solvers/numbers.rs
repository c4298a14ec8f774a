//! Reads the integers of an input in order, and says on which line one is wrong.

use std::borrow::Cow;
use std::num::IntErrorKind::{NegOverflow, PosOverflow};
use std::ops::RangeInclusive;

use crate::model::{Clip, Error, Result, text};

/// Reads an input's integers one at a time.
pub struct Numbers<'a> {
    text: Cow<'a, str>,
    /// Where the last token ended.
    position: usize,
    /// The problem's input in a few words, offered as the remedy for a wrong shape.
    layout: &'static str,
}

impl<'a> Numbers<'a> {
    pub fn new(input: &'a [u8], layout: &'static str) -> Self {
        Self {
            text: text::decode(input).0,
            position: 0,
            layout,
        }
    }

    /// The next integer, which the statement calls `name`.
    pub fn next(&mut self, name: &str, range: RangeInclusive<i32>) -> Result<i32> {
        let Some(token) = self.token() else {
            return Err(self.fault(
                format!("the input ends where {name} should be"),
                self.layout,
            ));
        };
        let value = match token.parse::<i32>() {
            Ok(value) if range.contains(&value) => return Ok(value),
            Err(error) if !matches!(error.kind(), PosOverflow | NegOverflow) => {
                let message = format!("{name} is `{}`, which is not an integer", shortened(token));
                return Err(self.fault(message, self.layout));
            }
            _ => shortened(token),
        };
        let remedy = format!("{name} must be from {} to {}", range.start(), range.end());
        Err(self.fault(format!("{name} is {value}, which is out of range"), &remedy))
    }

    /// Checks that nothing is left.
    pub fn end(mut self) -> Result<()> {
        match self.token().map(shortened) {
            Some(token) => Err(self.fault(
                format!("`{token}` comes after the input's end"),
                self.layout,
            )),
            None => Ok(()),
        }
    }

    /// An error on the line of the last token.
    pub fn fault(&self, message: String, remedy: &str) -> Error {
        let line = text::unix_newlines(&self.text[..self.position])
            .matches('\n')
            .count()
            + 1;
        Error::input(message).line(line).help(remedy)
    }

    fn token(&mut self) -> Option<&str> {
        let rest = self.text[self.position..].trim_start();
        let token = rest.split_whitespace().next()?;
        self.position = self.text.len() - rest.len() + token.len();
        Some(token)
    }
}

fn shortened(token: &str) -> String {
    let clip = Clip::of(token.as_bytes(), 24);
    if clip.cut {
        clip.text + "…"
    } else {
        clip.text
    }
}
