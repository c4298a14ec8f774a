//! The cursor over a spec's tokens. `layout`, `constraint` and `formula` each add their grammar to
//! it.

use super::lexer::{self, Parsed, Span, SpecError, Token};

const DEEPEST: usize = 24;

/// A position in a spec's tokens.
pub struct Parser<'a> {
    pub text: &'a str,
    tokens: Vec<(Token, Span)>,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Parsed<Self> {
        Ok(Self {
            text,
            tokens: lexer::tokens(text)?,
            at: 0,
            depth: 0,
        })
    }

    pub fn ahead(&self, distance: usize) -> &Token {
        self.tokens
            .get(self.at + distance)
            .map_or(&Token::End, |(token, _)| token)
    }

    pub fn peek(&self) -> &Token {
        self.ahead(0)
    }

    /// The tokens from here to the end of the line.
    pub fn line(&self) -> impl Iterator<Item = &Token> {
        self.tokens[self.at..]
            .iter()
            .map(|(token, _)| token)
            .take_while(|token| **token != Token::Newline)
    }

    pub fn span(&self) -> Span {
        self.tokens[self.at].1.clone()
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: &Span) -> Span {
        start.start
            ..self.tokens[self.at.saturating_sub(1)]
                .1
                .end
                .max(start.start)
    }

    /// Whether no blank lies between the last token and the next.
    pub fn touches(&self) -> bool {
        self.at > 0 && self.tokens[self.at - 1].1.end == self.span().start
    }

    pub fn advance(&mut self) {
        self.at = (self.at + 1).min(self.tokens.len() - 1);
    }

    /// Whether the next token is this sign or word.
    pub fn sees(&self, wanted: &str) -> bool {
        match self.peek() {
            Token::Sign(sign) => *sign == wanted,
            Token::Name(name) => name == wanted,
            _ => false,
        }
    }

    pub fn eat(&mut self, wanted: &str) -> bool {
        let seen = self.sees(wanted);
        self.at += usize::from(seen);
        seen
    }

    pub fn expect(&mut self, wanted: &str) -> Parsed<()> {
        if self.eat(wanted) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{wanted}`")))
        }
    }

    pub fn expected(&self, what: &str) -> SpecError {
        let found = match self.peek() {
            Token::Newline => "the end of the line".into(),
            Token::End => "the end of the file".into(),
            _ => format!("`{}`", &self.text[self.span()]),
        };
        SpecError::new(&self.span(), format!("expected {what}, found {found}"))
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEEPEST {
            return Err(SpecError::new(
                &self.span(),
                format!("this is nested more than {DEEPEST} deep"),
            ));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
