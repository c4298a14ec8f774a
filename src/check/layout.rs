//! The comparisons that care how an output is spaced. Each returns where the sides first part.

use std::io;

use super::cursor::{common_prefix, is_space};
use super::pair::{Mismatch, Pair};

pub(super) fn exact(pair: &mut Pair) -> io::Result<Option<Mismatch>> {
    skip_equal_bytes(pair)?;
    Ok((pair.next_bytes()? != (None, None)).then(|| pair.here()))
}

pub(super) fn lines(pair: &mut Pair) -> io::Result<Option<Mismatch>> {
    loop {
        skip_equal_bytes(pair)?;
        let parting = pair.here();
        pair.skip_while(|byte| is_space(byte) && byte != b'\n')?;
        match pair.next_bytes()? {
            (Some(b'\n'), Some(b'\n')) => {}
            (None, _) | (_, None) => {
                pair.skip_while(is_space)?;
                return Ok((pair.next_bytes()? != (None, None)).then_some(parting));
            }
            _ => return Ok(Some(parting)),
        }
    }
}

/// Compares only what lies between the tokens, which are known to match.
pub(super) fn spacing(pair: &mut Pair) -> io::Result<Option<Mismatch>> {
    let in_token = |byte: Option<u8>| byte.is_some_and(|byte| !is_space(byte));
    loop {
        let last = skip_equal_bytes(pair)?;
        match pair.next_bytes()? {
            (None, None) => return Ok(None),
            (x, y)
                if in_token(x) && in_token(y) || in_token(last) && (in_token(x) || in_token(y)) =>
            {
                pair.skip_while(|byte| !is_space(byte))?;
            }
            _ => return Ok(Some(pair.here())),
        }
    }
}

/// Returns the last byte skipped.
fn skip_equal_bytes(pair: &mut Pair) -> io::Result<Option<u8>> {
    let mut last = None;
    loop {
        let (a, b) = (pair.answer.peek(1)?, pair.output.peek(1)?);
        let common = common_prefix(a, b);
        if common == 0 {
            return Ok(last);
        }
        last = Some(a[common - 1]);
        pair.advance(common, common);
    }
}
