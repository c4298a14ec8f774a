//! Explaining a mismatch: a sentence with its line and token, and a window on each side.

use std::io;

use super::cursor::{Cursor, is_space, token_length};
use super::pair::{Mismatch, Pair};
use crate::model::{Difference, Window};

/// How far a window reaches to each side of the difference.
const REACH_BYTES: usize = 200;
const REACH_LINES: usize = 2;
/// The most characters of a token that a message quotes.
const QUOTED: usize = 40;

pub(super) fn of_tokens(pair: &mut Pair, at: Mismatch) -> io::Result<(String, Difference)> {
    let (expected, actual) = (
        Side::read(&mut pair.answer, at.answer)?,
        Side::read(&mut pair.output, at.output)?,
    );
    let place = format!("line {}, token {}", actual.place.line, actual.place.token);
    let is_empty = actual.start == 0 && actual.bytes.iter().all(|&byte| is_space(byte));
    let answer_line = expected.place.line;
    let difference = Difference {
        expected: expected.on_token(),
        actual: actual.on_token(),
    };
    let message = match (
        quote(&difference.expected, &difference.actual),
        quote(&difference.actual, &difference.expected),
    ) {
        (Some(expected), Some(actual)) => format!("{place}: expected {expected}, got {actual}"),
        (Some(expected), None) if is_empty => format!("the output is empty; expected {expected}"),
        (Some(expected), None) => {
            format!("the output ends early; expected {expected} (line {answer_line} of the answer)")
        }
        (None, actual) => format!(
            "{place}: expected nothing more, got {}",
            actual.unwrap_or_default()
        ),
    };
    Ok((message, difference))
}

pub(super) fn of_spacing(pair: &mut Pair, at: Mismatch) -> io::Result<(String, Difference)> {
    let (expected, actual) = (
        Side::read(&mut pair.answer, at.answer)?,
        Side::read(&mut pair.output, at.output)?,
    );
    let message = format!(
        "line {}: the tokens are right but not their spacing: expected {}, got {}",
        actual.place.line,
        expected.byte_name(),
        actual.byte_name()
    );
    Ok((
        message,
        Difference {
            expected: expected.on_spacing(),
            actual: actual.on_spacing(),
        },
    ))
}

/// The marked token in quotes. A long one is cut around the place where it parts from the other
/// side's.
fn quote(window: &Window, other: &Window) -> Option<String> {
    let token: Vec<char> = window.text[window.mark.clone()].chars().collect();
    let shared = token
        .iter()
        .zip(other.text[other.mark.clone()].chars())
        .take_while(|(a, b)| *a == b)
        .count();
    let start = if token.len() > QUOTED {
        shared.saturating_sub(QUOTED / 2)
    } else {
        0
    };
    let end = token.len().min(start + QUOTED);
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let shown: String = token[start..end].iter().collect();
    (!token.is_empty()).then(|| format!("`{}{shown}{}`", dots(start > 0), dots(end < token.len())))
}

/// The line of a byte and, within that line, the token that it is in; both from 1.
struct Place {
    line: u64,
    token: u64,
}

impl Place {
    fn find(cursor: &mut Cursor, offset: u64) -> io::Result<Self> {
        let (mut place, mut previous) = (Self { line: 1, token: 1 }, b'\n');
        cursor.jump(0)?;
        loop {
            let left = offset - cursor.offset();
            let ahead = cursor.peek(1)?;
            let chunk = &ahead[..left.min(ahead.len() as u64) as usize];
            let Some(&last) = chunk.last() else {
                return Ok(place);
            };
            place.line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            place.token = match memchr::memrchr(b'\n', chunk) {
                Some(newline) => 1 + token_ends(&chunk[newline..]),
                None => place.token + token_ends(&[previous, chunk[0]]) + token_ends(chunk),
            };
            previous = last;
            let length = chunk.len();
            cursor.advance(length);
        }
    }
}

/// Counts in single bytes, a block at a time, which lets the compiler use vector instructions.
fn token_ends(bytes: &[u8]) -> u64 {
    let in_block = |(these, next): (&[u8], &[u8])| {
        these
            .iter()
            .zip(next)
            .map(|(&this, &next)| u8::from(!is_space(this) & is_space(next)))
            .sum::<u8>()
    };
    bytes
        .chunks(256)
        .zip(bytes[1..].chunks(256))
        .map(in_block)
        .map(u64::from)
        .sum()
}

/// The bytes of one side around the mismatch.
struct Side {
    bytes: Vec<u8>,
    /// The offset of `bytes` in the whole.
    start: u64,
    /// The mismatch's index in `bytes`.
    at: usize,
    has_more: bool,
    place: Place,
}

impl Side {
    fn read(cursor: &mut Cursor, offset: u64) -> io::Result<Self> {
        let place = Place::find(cursor, offset)?;
        let start = offset.saturating_sub(REACH_BYTES as u64);
        let at = (offset - start) as usize;
        cursor.jump(start)?;
        let ahead = cursor.peek(at + REACH_BYTES + 1)?;
        let bytes = ahead[..ahead.len().min(at + REACH_BYTES)].to_vec();
        Ok(Self {
            has_more: ahead.len() > bytes.len(),
            at: at.min(bytes.len()),
            bytes,
            start,
            place,
        })
    }

    fn on_token(&self) -> Window {
        let before = self.bytes[..self.at].iter().rev();
        if self.at == self.bytes.len() {
            let end = self.at - before.take_while(|&&byte| is_space(byte)).count();
            return self.window(end, end);
        }
        let start = self.at - before.take_while(|&&byte| !is_space(byte)).count();
        self.window(start, self.at + token_length(&self.bytes[self.at..]))
    }

    fn on_spacing(&self) -> Window {
        let length = match self.bytes.get(self.at) {
            Some(&byte) if is_space(byte) => 1,
            _ => token_length(&self.bytes[self.at..]),
        };
        self.window(self.at, self.at + length)
    }

    fn byte_name(&self) -> &'static str {
        match self.bytes.get(self.at) {
            None => "the end of the output",
            Some(b'\n') => "a line break",
            Some(b' ') => "a space",
            Some(b'\t') => "a tab",
            Some(b'\r') => "a carriage return",
            Some(&byte) if is_space(byte) => "a control character",
            Some(_) => "the next token",
        }
    }

    fn window(&self, mark_start: usize, mark_end: usize) -> Window {
        let bytes = &self.bytes[..];
        let first = memchr::memrchr_iter(b'\n', &bytes[..mark_start])
            .nth(REACH_LINES)
            .map_or(0, |newline| newline + 1);
        let last = memchr::memchr_iter(b'\n', &bytes[mark_end..]).nth(REACH_LINES);
        let last = last.map_or(bytes.len(), |newline| mark_end + newline + 1);
        let (cut_before, cut_after) = (
            self.start > 0 || first > 0,
            self.has_more || last < bytes.len(),
        );
        let pieces = [first..mark_start, mark_start..mark_end, mark_end..last];
        let [before, marked, after] = pieces.map(|piece| String::from_utf8_lossy(&bytes[piece]));
        // A cut may fall inside a character.
        let before = if cut_before {
            before.trim_start_matches('\u{fffd}')
        } else {
            &before
        };
        let after = if cut_after {
            after.trim_end_matches('\u{fffd}')
        } else {
            &after
        };
        Window {
            text: format!("{before}{marked}{after}"),
            first_line: self.place.line
                - memchr::memchr_iter(b'\n', &bytes[first..self.at]).count() as u64,
            mark: before.len()..before.len() + marked.len(),
            cut_before,
            cut_after,
        }
    }
}
