//! Common mistakes that show in a wrong output itself.

use crate::model::{Difference, Hint, Window};

pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    bytes
        .split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

/// Whether some of these bytes are no text at all, as those of an address are.
pub fn has_junk(bytes: &[u8]) -> bool {
    const ESCAPE: u8 = 0x1b;
    let is_control =
        |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace() && *byte != ESCAPE;
    // The bytes may have been cut in the middle of a character.
    bytes.iter().any(is_control)
        || str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some())
}

/// Whether the output has `-0.0` where the answer has `0.0`.
pub fn is_negative_zero(difference: &Difference) -> bool {
    fn token(window: &Window) -> &str {
        window.text.get(window.mark.clone()).unwrap_or_default()
    }
    let expected = token(&difference.expected);
    token(&difference.actual).strip_prefix('-') == Some(expected) && expected.parse() == Ok(0.0)
}

/// The hint for an output that is empty, or that has more in it than the answer.
pub fn of_extra_text(output: &[u8], answer: &[u8]) -> Option<Hint> {
    let Some(first) = tokens(output).next() else {
        return Some(Hint::NoOutput);
    };
    let is_wordy = |text: &[u8]| {
        text.iter()
            .any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
    };
    let opening = String::from_utf8_lossy(
        output
            .trim_ascii_start()
            .split(|&byte| byte == b'\n')
            .next()?,
    )
    .to_lowercase();
    let asks = ["enter", "input", "입력", "?"]
        .iter()
        .any(|word| opening.contains(word));
    let mut printed = output.split(|byte| byte.is_ascii_whitespace() || b":=".contains(byte));
    let holds_answer = tokens(answer).all(|wanted| printed.any(|token| token == wanted));
    let has_more =
        tokens(output).count() > tokens(answer).count() || (is_wordy(output) && !is_wordy(answer));
    match tokens(answer).next() {
        Some(wanted) if wanted != first && asks && is_wordy(opening.as_bytes()) => {
            Some(Hint::Prompt)
        }
        Some(_) if holds_answer && has_more => Some(Hint::ExtraOutput),
        _ => None,
    }
}
