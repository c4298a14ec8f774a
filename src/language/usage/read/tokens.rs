//! Splits C and C++ into the tokens that the preprocessor works on.

use std::rc::Rc;

/// Where a token comes from, if the student did not simply write it in its place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The outermost macro that it is the expansion of.
    pub macro_name: Option<Rc<str>>,
    /// It comes from a provided macro, or stands under an `#if` that could go either way.
    pub is_doubtful: bool,
}

/// A word, a number, an emptied literal, or one other character.
#[derive(Clone, Debug)]
pub struct Token {
    pub text: Rc<str>,
    pub line: usize,
    pub follows_space: bool,
    pub starts_line: bool,
    pub origin: Origin,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn is_word(&self) -> bool {
        self.text
            .starts_with(|c| is_letter(c) && !c.is_ascii_digit())
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The length up to the end of the line, which a backslash continues.
fn line_length(text: &str) -> usize {
    let ends = |(at, _): &(usize, &str)| !text[..*at].trim_end_matches('\r').ends_with('\\');
    text.match_indices('\n')
        .find(ends)
        .map_or(text.len(), |it| it.0)
}

/// A literal that is not closed ends with its line, as an apostrophe under `#if 0` must.
fn literal_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        match c {
            '\r' => {}
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '\n' => return at,
            _ if c == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

fn raw_length(text: &str) -> Option<usize> {
    let prefixes = ["R\"", "LR\"", "uR\"", "UR\"", "u8R\""];
    let rest = prefixes.iter().find_map(|it| text.strip_prefix(it))?;
    let open = rest.bytes().take(17).position(|byte| byte == b'(')?;
    let end = format!("){}\"", &rest[..open]);
    let inside = rest.find(&end).map_or(rest.len(), |at| at + end.len());
    Some(text.len() - rest.len() + inside)
}

/// The length of what `text` starts with, and its token unless it is a space or a comment.
fn next(text: &str, first: char, keeps_literal: bool) -> (usize, Option<&str>) {
    if text.starts_with("//") {
        return (line_length(text), None);
    }
    if let Some(rest) = text.strip_prefix("/*") {
        return (rest.find("*/").map_or(text.len(), |at| at + 4), None);
    }
    if let Some(splice) = ["\\\n", "\\\r\n"].iter().find(|it| text.starts_with(**it)) {
        return (splice.len(), None);
    }
    if let Some(length) = raw_length(text) {
        return (length, Some("\"\""));
    }
    let length = match first {
        '"' if keeps_literal => literal_length(text, first),
        '"' => return (literal_length(text, first), Some("\"\"")),
        '\'' => return (literal_length(text, first), Some("'x'")),
        _ if first.is_whitespace() || first == '\u{feff}' => return (first.len_utf8(), None),
        _ if is_letter(first) => {
            let continues = |c| is_letter(c) || (first.is_ascii_digit() && "'.".contains(c));
            text.find(|c| !continues(c)).unwrap_or(text.len())
        }
        _ if text.starts_with("##") => 2,
        _ => first.len_utf8(),
    };
    (length, Some(&text[..length]))
}

pub fn tokens(mut text: &str) -> Vec<Token> {
    let mut all: Vec<Token> = Vec::new();
    let (mut line, mut follows_space, mut starts_line) = (1, true, true);
    while let Some(first) = text.chars().next() {
        let is_path = matches!(&all[..], [.., hash, word] if hash.is("#") && word.is("include"));
        let (length, token) = next(text, first, is_path);
        all.extend(token.map(|token| Token {
            text: token.into(),
            line,
            follows_space,
            starts_line,
            origin: Origin::default(),
        }));
        follows_space = token.is_none();
        starts_line = first == '\n' || (starts_line && follows_space);
        line += text[..length].matches('\n').count();
        text = &text[length..];
    }
    all
}
