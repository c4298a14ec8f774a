//! Common mistakes that show in a wrong output itself.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::program::Program;
use crate::check::{AnswerWords, Dialogue};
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

/// Whether a `scanf` goes on to wait for the input after its own, before the prompt for that.
pub fn reads_ahead(program: &Program) -> bool {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\bscanf(_s)?\s*\(\s*"[^"]*%[^"]*(\\n| )""#).expect("it is valid")
    });
    let mut files = program.sources().files.iter();
    files.any(|file| CALL.is_match(&file.text()))
}

/// A line that was printed before an ask and was compared, though the answer has none like it.
pub fn line_between_reads(dialogue: &Dialogue, output: &[u8], answer: &[u8]) -> Option<String> {
    let mut words = AnswerWords::default();
    words.add(answer);
    let lines = dialogue.unexplained_lines(&words);
    let lines = HashSet::<&[u8]>::from_iter(lines.into_iter().map(<[u8]>::trim_ascii));
    let mut compared = output.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let line = compared.find(|line| lines.contains(line))?;
    Some(String::from_utf8_lossy(line).into_owned())
}

/// Whether the answer's tokens are all in the output, in their order.
pub fn holds_answer(output: &[u8], answer: &[u8]) -> bool {
    fn parts(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        let parts = text.split(|byte| byte.is_ascii_whitespace() || b":=".contains(byte));
        parts.filter(|part| !part.is_empty())
    }
    let mut printed = parts(output);
    parts(answer).all(|wanted| printed.any(|part| part == wanted))
}

/// Whether two texts differ at most in the order of their tokens.
pub fn has_same_tokens(output: &[u8], answer: &[u8]) -> bool {
    let [output, answer] = [output, answer].map(|text| {
        let mut tokens = Vec::from_iter(tokens(text));
        tokens.sort_unstable();
        tokens
    });
    output == answer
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
    let has_more =
        tokens(output).count() > tokens(answer).count() || (is_wordy(output) && !is_wordy(answer));
    match tokens(answer).next() {
        Some(wanted) if wanted != first && asks && is_wordy(opening.as_bytes()) => {
            Some(Hint::Prompt)
        }
        Some(_) if holds_answer(output, answer) && has_more => Some(Hint::ExtraOutput),
        _ => None,
    }
}
