//! A spec's text as tokens. Signs pasted from a statement (≤, ×, ², curly quotes) read as their
//! plain forms.

use std::ops::Range;

use super::number::{MOST_DIGITS, Number};
use super::pattern_text;

/// A range of bytes in the spec's text.
pub type Span = Range<usize>;

const MOST_TOKENS_A_LINE: usize = 400;

/// A mistake in a spec, before it is given its file.
#[derive(Debug)]
pub struct SpecError {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

/// The result of parsing or compiling part of a spec.
pub type Parsed<T> = Result<T, SpecError>;

impl SpecError {
    pub fn new(span: &Span, message: impl Into<String>) -> Self {
        Self {
            span: span.clone(),
            message: message.into(),
            help: None,
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}

/// A word, number or sign of a spec.
#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Name(String),
    Number(Number),
    Quoted(String),
    /// What stands between the brackets of `[a-z]`.
    Class(String),
    /// A regular expression that says more than an alphabet and a length can.
    Pattern(String),
    Sign(&'static str),
    /// The `---` between layout and constraints.
    Divider,
    Newline,
    End,
}

/// Each spelling and the sign that it means, longer ones first.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("...", "..."), ("…", "..."), ("⋯", "..."), ("..=", ".."), ("..", ".."), ("~", ".."), ("<=", "<="), ("=<", "<="),
    ("≤", "<="), ("≦", "<="), ("⩽", "<="), (">=", ">="), ("≥", ">="), ("≧", ">="), ("!=", "!="), ("<>", "!="),
    ("≠", "!="), ("==", "="), ("=>", "=>"), ("->", "=>"), ("**", "^"), ("&&", "&&"), ("||", "||"), ("=", "="),
    ("＝", "="), ("<", "<"), ("＜", "<"), (">", ">"), ("＞", ">"), ("+", "+"), ("-", "-"), ("−", "-"), ("–", "-"),
    ("*", "*"), ("×", "*"), ("·", "*"), ("⋅", "*"), ("/", "/"), ("%", "%"), ("^", "^"), ("(", "("), (")", ")"),
    ("[", "["), ("]", "]"), ("{", "{"), ("}", "}"), (",", ","), ("，", ","), ("|", "|"), (":", ":"), ("!", "!"),
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    tokens: Vec<(Token, Span)>,
    line_start: usize,
}

pub fn tokens(text: &str) -> Parsed<Vec<(Token, Span)>> {
    let mut lexer = Lexer {
        text,
        at: 0,
        tokens: Vec::new(),
        line_start: 0,
    };
    while let Some(first) = lexer.rest().chars().next() {
        lexer.next(first)?;
        if lexer.tokens.len() - lexer.line_start > MOST_TOKENS_A_LINE {
            let message = format!("this line has more than {MOST_TOKENS_A_LINE} words and signs");
            return Err(SpecError::new(&(lexer.at..lexer.at), message));
        }
    }
    let end = text.trim_end().len();
    lexer
        .tokens
        .extend([(Token::Newline, end..end), (Token::End, end..end)]);
    Ok(lexer.tokens)
}

fn length_while(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    text.find(|c| !wanted(c)).unwrap_or(text.len())
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn push(&mut self, token: Token, length: usize) {
        self.tokens.push((token, self.at..self.at + length));
        self.at += length;
    }

    fn next(&mut self, first: char) -> Parsed<()> {
        let rest = self.rest();
        let line = &rest[..length_while(rest, |c| c != '\n')];
        let here = self.at..self.at + first.len_utf8();
        let starts_line = self.tokens.len() == self.line_start;
        match first {
            '\n' | ';' => {
                self.push(Token::Newline, 1);
                self.line_start = self.tokens.len();
            }
            _ if first.is_whitespace() || matches!(first, '\u{200b}' | '\u{feff}' | '$') => {
                self.at = here.end
            }
            _ if let Some((written, length)) = self.pattern_in(line) => {
                self.push(Token::Pattern(written.to_owned()), length)
            }
            _ if first == '#' || rest.starts_with("//") => self.at += line.len(),
            _ if starts_line && (rest.starts_with("---") || first == '—') => {
                self.push(
                    Token::Divider,
                    length_while(line, |c| matches!(c, '-' | '—')),
                );
            }
            '"' | '“' | '”' | '\'' | '‘' | '’' => {
                let closers = if matches!(first, '"' | '“' | '”') {
                    ['"', '“', '”']
                } else {
                    ['\'', '‘', '’']
                };
                let body = &line[first.len_utf8()..];
                let (length, closer) = (body.char_indices().find(|(_, c)| closers.contains(c)))
                    .ok_or_else(|| SpecError::new(&here, "this quote is never closed"))?;
                self.push(
                    Token::Quoted(body[..length].to_owned()),
                    first.len_utf8() + length + closer.len_utf8(),
                );
            }
            '[' if self.expects_class() && !is_interval(line) => {
                let mut escaped = false;
                let length = line.find(|c| {
                    let closes = c == ']' && !escaped;
                    escaped = c == '\\' && !escaped;
                    closes
                });
                let length =
                    length.ok_or_else(|| SpecError::new(&here, "this `[` is never closed"))?;
                self.push(Token::Class(line[1..length].to_owned()), length + 1);
            }
            '0'..='9' => self.number(line)?,
            '∈' => self.push(Token::Name("in".into()), first.len_utf8()),
            _ if SUPERSCRIPTS.contains(first) => {
                let length = length_while(line, |c| SUPERSCRIPTS.contains(c));
                let digits = line[..length]
                    .chars()
                    .filter_map(|c| SUPERSCRIPTS.chars().position(|digit| digit == c));
                let exponent =
                    digits.fold(0, |number, digit| (number * 10 + digit as i128).min(1000));
                self.push(Token::Sign("^"), 0);
                self.push(Token::Number(Number::Whole(exponent)), length);
            }
            _ if first.is_alphabetic() || first == '_' => {
                let length = length_while(line, |c| {
                    (c.is_alphanumeric() && !SUPERSCRIPTS.contains(c)) || c == '_'
                });
                self.push(Token::Name(line[..length].to_owned()), length);
            }
            _ => {
                match SIGNS
                    .iter()
                    .find(|(spelling, _)| rest.starts_with(spelling))
                {
                    Some((spelling, sign)) => self.push(Token::Sign(sign), spelling.len()),
                    None => {
                        return Err(SpecError::new(&here, format!("`{first}` means nothing here"))
                        .help("put text that the input holds in quotes, and start a comment with #"));
                    }
                }
            }
        }
        Ok(())
    }

    /// The pattern that `line` starts with, and how many bytes it takes.
    fn pattern_in(&self, line: &'a str) -> Option<(&'a str, usize)> {
        let is_constraint = || {
            self.tokens
                .iter()
                .any(|(token, _)| *token == Token::Divider)
        };
        match &self.tokens[self.line_start..] {
            [_, .., (Token::Name(word), _)] if word == "matches" && is_constraint() => {
                pattern_text::after_matches(line)
            }
            [.., (Token::Class(_), _)] => None,
            // `over [A-Z][a-z]` gives the first letter and the rest their alphabets.
            [.., (Token::Name(word), _)]
                if word == "over" && pattern_text::is_two_alphabets(line) =>
            {
                None
            }
            _ if line.starts_with('[') && self.expects_class() && !is_interval(line) => {
                pattern_text::for_alphabet(line)
            }
            _ => None,
        }
    }

    fn expects_class(&self) -> bool {
        const BEFORE: &[&str] = &[
            "in",
            "over",
            "of",
            "from",
            "matches",
            "is",
            "string",
            "char",
            "character",
            "word",
        ];
        match self.tokens.last() {
            Some((Token::Name(word), _)) => BEFORE.contains(&word.as_str()),
            Some((Token::Class(_) | Token::Sign(":" | ".."), _)) => true,
            _ => false,
        }
    }

    /// Reads `12`, `100_000`, `100,000`, `0.5`, `2e5` or `1e-6`.
    fn number(&mut self, line: &str) -> Parsed<()> {
        let digits = |from: usize| length_while(&line[from..], |c| c.is_ascii_digit() || c == '_');
        let signs = self.tokens[self.line_start..]
            .iter()
            .map(|(token, _)| token);
        let in_list = signs.fold(0, |depth, token| match token {
            Token::Sign("{" | "[") => depth + 1,
            Token::Sign("}" | "]") => depth - 1,
            _ => depth,
        }) > 0;
        let mut end = digits(0);
        let may_group = !in_list && end <= 3;
        while may_group && line[end..].starts_with(',') && digits(end + 1) == 3 {
            end += 4;
        }
        let mut places = 0;
        if line[end..].starts_with('.') && digits(end + 1) > 0 {
            places = line[end + 1..][..digits(end + 1)].replace('_', "").len();
            end += 1 + digits(end + 1);
        }
        let mantissa: String = line[..end].chars().filter(char::is_ascii_digit).collect();
        let mut exponent = None;
        if line[end..].starts_with(['e', 'E']) {
            let start = end + 1 + usize::from(line[end + 1..].starts_with(['-', '+']));
            if digits(start) > 0 {
                exponent = Some(
                    line[end + 1..start + digits(start)]
                        .parse::<i16>()
                        .map_or(9999, i32::from),
                );
                end = start + digits(start);
            }
        }
        let shift = exponent.unwrap_or(0) - places as i32;
        let units = mantissa.parse::<i128>().ok();
        let units =
            units.filter(|_| mantissa.len() + shift.max(0) as usize <= MOST_DIGITS && shift > -36);
        let units = units.ok_or_else(|| {
            SpecError::new(&(self.at..self.at + end), format!("a number has at most {MOST_DIGITS} digits"))
                .help("describe a longer one as a string, as in `A matches [1-9][0-9]*` and `len(A) <= 1000`")
        })?;
        let number = match u32::try_from(shift) {
            Ok(zeros) => Number::Whole(units * 10i128.pow(zeros)),
            Err(_) => Number::decimal(units, shift.unsigned_abs()),
        };
        self.push(Token::Number(number), end);
        Ok(())
    }
}

/// Tells `[1, N]` and `[1..N]` from an alphabet such as `[a-z,.]`.
fn is_interval(line: &str) -> bool {
    let inside = line[1..].split(']').next().unwrap_or_default();
    let is_bound = |side: &str| {
        let is_letter_range = side
            .as_bytes()
            .windows(3)
            .any(|w| w[1] == b'-' && w[0].is_ascii_alphabetic() && w[2].is_ascii_alphabetic());
        side.trim_end()
            .ends_with(|c: char| c.is_alphanumeric() || c == ')')
            && !is_letter_range
    };
    inside
        .split_once("..")
        .or_else(|| inside.split_once(','))
        .is_some_and(|(a, b)| is_bound(a) && is_bound(b))
}
