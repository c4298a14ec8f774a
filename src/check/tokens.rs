//! Comparing token by token. Equal stretches are skipped in bulk; only a token that differs is
//! looked at alone.

use std::io;

use serde::Serialize;

use super::cursor::{common_prefix, is_space, token_length};
use super::number::Tolerance;
use super::pair::{Mismatch, Pair};

/// A longer token is text, even if it is all digits.
const LONGEST_NUMBER: usize = 1024;

/// When two tokens that differ count as the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TokenRules {
    pub tolerance: Tolerance,
    /// `A` to `Z` equal `a` to `z`.
    pub ignore_case: bool,
}

/// Where the first unequal tokens are. A side that has run out is at its end.
pub(super) fn first_mismatch(rules: &TokenRules, pair: &mut Pair) -> io::Result<Option<Mismatch>> {
    loop {
        let (in_answer, in_output) = equal_tokens(pair.answer.peek(1)?, pair.output.peek(1)?);
        pair.advance(in_answer, in_output);
        pair.skip_while(is_space)?;
        match pair.next_bytes()? {
            (None, None) => return Ok(None),
            (Some(_), Some(_)) if pass_number(rules, pair)? || pass_text(rules, pair)? => {}
            _ => return Ok(Some(pair.here())),
        }
    }
}

/// The lengths of the longest starts that hold the same whole tokens. Neither side may start inside
/// a token.
fn equal_tokens(a: &[u8], b: &[u8]) -> (usize, usize) {
    let (mut i, mut j) = (0, 0);
    loop {
        let common = common_prefix(&a[i..], &b[j..]);
        (i, j) = (i + common, j + common);
        let (Some(&x), Some(&y)) = (a.get(i), b.get(j)) else {
            break;
        };
        let is_between_tokens = || common == 0 || is_space(a[i - 1]);
        if !(is_space(x) && is_space(y) || (is_space(x) || is_space(y)) && is_between_tokens()) {
            break;
        }
        while a.get(i).is_some_and(|&byte| is_space(byte)) {
            i += 1;
        }
        while b.get(j).is_some_and(|&byte| is_space(byte)) {
            j += 1;
        }
    }
    let unfinished = a[..i]
        .iter()
        .rev()
        .take_while(|&&byte| !is_space(byte))
        .count();
    (i - unfinished, j - unfinished)
}

/// Moves past the next tokens if they are numbers within tolerance.
fn pass_number(rules: &TokenRules, pair: &mut Pair) -> io::Result<bool> {
    fn number_in(ahead: &[u8]) -> Option<&[u8]> {
        let length = token_length(&ahead[..ahead.len().min(LONGEST_NUMBER + 1)]);
        (length <= LONGEST_NUMBER).then(|| &ahead[..length])
    }
    if rules.tolerance == Tolerance::default() {
        return Ok(false);
    }
    match (
        number_in(pair.answer.peek(LONGEST_NUMBER + 1)?),
        number_in(pair.output.peek(LONGEST_NUMBER + 1)?),
    ) {
        (Some(expected), Some(actual)) if rules.tolerance.admits(expected, actual) => {
            let lengths = (expected.len(), actual.len());
            pair.advance(lengths.0, lengths.1);
            Ok(true)
        }
        _ => Ok(false),
    }
}

/// Moves past the next tokens if they are the same text. If not, stops at a byte of each, as near
/// the difference as can be.
fn pass_text(rules: &TokenRules, pair: &mut Pair) -> io::Result<bool> {
    let same = |x: &u8, y: &u8| x == y || rules.ignore_case && x.eq_ignore_ascii_case(y);
    loop {
        // One byte is held back in each round, so that a token that ends early can still be pointed
        // at.
        let (a, b) = (pair.answer.peek(2)?, pair.output.peek(2)?);
        let shorter = a.len().min(b.len());
        let equal = a
            .iter()
            .zip(b)
            .take_while(|(x, y)| !is_space(**x) && same(x, y))
            .count();
        if equal == shorter && shorter > 1 {
            pair.advance(equal - 1, equal - 1);
            continue;
        }
        let has_ended = |side: &[u8]| side.get(equal).is_none_or(|&byte| is_space(byte));
        let is_equal = has_ended(a) && has_ended(b);
        let passed = if is_equal {
            equal
        } else {
            equal.saturating_sub(1)
        };
        pair.advance(passed, passed);
        return Ok(is_equal);
    }
}
