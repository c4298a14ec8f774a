//! Validates an input, and removes what the spec shows to mean nothing.

use std::io::{self, Read};

use super::compiled::Spec;
use super::reader;
use super::stream::FormatIssue;
use super::validation::Validation;
use crate::model::text;

impl Spec {
    pub fn validate(&self, mut input: impl Read) -> io::Result<Validation> {
        Ok(reader::read(self, &mut input, false)?.0)
    }

    /// A legal input with Unix line ends, a last newline, and no blanks after words or empty last
    /// lines. Only a spec can tell that those mean nothing. `None` if the input is not legal.
    pub fn tidied(&self, input: &[u8]) -> Option<Vec<u8>> {
        let mut input = text::unix_newlines(str::from_utf8(input).ok()?)
            .into_owned()
            .into_bytes();
        input.extend(
            input
                .last()
                .is_some_and(|&last| last != b'\n')
                .then_some(b'\n'),
        );
        let read = self
            .validate(&input[..])
            .ok()
            .filter(|read| read.violation.is_none())?;
        if read.format_issues.is_empty() {
            return Some(input);
        }
        let line_of = |wanted| {
            read.format_issues
                .iter()
                .find(|(issue, _)| *issue == wanted)
                .map(|(_, line)| *line)
        };
        let kept = line_of(FormatIssue::BlankLinesAtEnd).map_or(usize::MAX, |line| line - 1);
        let lines = input.split_inclusive(|&byte| byte == b'\n').take(kept);
        let mut tidy: Vec<u8> = lines
            .flat_map(|line| line.trim_ascii_end().iter().chain(b"\n"))
            .copied()
            .collect();
        tidy.extend(line_of(FormatIssue::NoLastNewline).map(|_| b'\n'));
        Some(tidy)
    }
}
