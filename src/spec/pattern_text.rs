//! Tells where a pattern ends in a line of a spec, and whether it is one at all.
//!
//! `[a-z]{1,N}` and `[1-9][0-9]*` are no patterns but alphabets with a length, which a formula may
//! give and which is checked without keeping the string.

use std::sync::LazyLock;

use regex_lite::Regex;

const CLASS: &str = r"\[(?:\\.|[^\]\\])*\]";
const LENGTH: &str = r"(?:[*+]|\{[^}]*[^},\s]\s*\})";

fn regex(text: &str) -> Regex {
    Regex::new(text).expect("the expression is fixed")
}

/// An alphabet or two, where only words or a comment follow.
static ALPHABETS: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r"^(?:{CLASS}{CLASS}{LENGTH}|{CLASS}\s*{LENGTH}?)(?:[,)]?\s*$|,?\s+[A-Za-z]|\s*;|\s+#|\s+//|(?:#|//)\s)"
    ))
});
/// All up to a comment or a `;`, which may stand within brackets.
static REST_OF_LINE: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"^((?:{CLASS}|\\.|[^;])*?)\s*(?:$|;|\s#|\s//)")));
static WORD: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"^(?:{CLASS}|\{{[^}}]*\}}|\\.|[^\s;])+")));
static NAMED_ALPHABET: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"^(?:(?:lowercase|uppercase|letters|digits|binary|alphanumeric)\b|\{\s*["“'])"#)
});
/// After a word such as `in`, a comment may touch the alphabet.
static BEFORE_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"^{CLASS}{LENGTH}?(?:#|//)")));
/// What no alphabet in quotes would hold.
static SYNTAX: LazyLock<Regex> = LazyLock::new(|| regex(r"\[.+\]|\\[dw]|\w\|\w|\{\d"));

/// The pattern that follows `matches`, and its length in `line`.
pub fn after_matches(line: &str) -> Option<(&str, usize)> {
    if let Some(quote) = line
        .chars()
        .next()
        .filter(|first| "\"'“”‘’".contains(*first))
    {
        let closers = if "\"“”".contains(quote) {
            "\"“”"
        } else {
            "'‘’"
        };
        let body = &line[quote.len_utf8()..];
        let (end, closer) = body
            .char_indices()
            .find(|(_, letter)| closers.contains(*letter))?;
        let length = quote.len_utf8() + end + closer.len_utf8();
        return SYNTAX
            .is_match(&body[..end])
            .then_some((&body[..end], length));
    }
    let written = REST_OF_LINE.captures(line)?.get(1)?.as_str();
    let is_alphabet =
        (ALPHABETS.is_match(line) && !written.contains("[^")) || NAMED_ALPHABET.is_match(line);
    (!is_alphabet && !written.is_empty()).then_some((written, written.len()))
}

/// The pattern that stands where an alphabet is expected, as in `S in [0-9]{2}:[0-9]{2}`.
pub fn for_alphabet(line: &str) -> Option<(&str, usize)> {
    let written = WORD.find(line)?.as_str();
    let is_alphabet = ALPHABETS.is_match(line)
        || ALPHABETS.is_match(written)
        || BEFORE_COMMENT.is_match(line)
        || !written.contains(']');
    (!is_alphabet).then_some((written, written.len()))
}

pub fn is_two_alphabets(line: &str) -> bool {
    static TWO: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"^{CLASS}{CLASS}(?:$|[\s;,])")));
    TWO.is_match(line)
}
