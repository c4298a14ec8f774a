//! The part of a spec above `---`, as it is written. An array becomes a loop here, so that all else
//! knows one kind of repetition.

use super::formula::{Formula, Relation};
use super::lexer::{Parsed, Span, SpecError, Token};
use super::number::Operator;
use super::parser::Parser;

/// One element of the layout, as it is written.
#[derive(Debug)]
pub enum Part {
    /// A value, inside as many loops of its own as it has `dimensions`.
    Value {
        name: String,
        dimensions: usize,
        span: Span,
    },
    /// Text that the input holds as it stands.
    Word {
        text: String,
        span: Span,
    },
    EndLine,
    Loop {
        extent: Extent,
        counter: Option<(String, Formula)>,
        body: Vec<Part>,
        span: Span,
    },
    /// Arms with conditions come from `if`; the others are told apart by the words that they start
    /// with.
    Choice {
        arms: Vec<(Option<Formula>, Vec<Part>)>,
        span: Span,
    },
}

/// How often a loop repeats.
#[derive(Debug)]
pub enum Extent {
    Count(Formula),
    Until(Ending),
}

/// What ends a loop whose count the input does not give.
#[derive(Clone, Debug)]
pub enum Ending {
    File,
    Line,
    Sentinel { words: Vec<String>, own_line: bool },
}

impl Parser<'_> {
    pub fn layout(&mut self) -> Parsed<Vec<Part>> {
        let parts = self.lines()?;
        if self.sees("}") {
            return Err(SpecError::new(&self.span(), "this `}` closes nothing"));
        }
        if parts.is_empty() {
            return Err(SpecError::new(&self.span(), "the spec has no layout").help(
                "name the input's values line for line, then write `---`, then the constraints",
            ));
        }
        self.advance();
        Ok(parts)
    }

    fn skip_blank_lines(&mut self) {
        while *self.peek() == Token::Newline {
            self.advance();
        }
    }

    fn ends_block(&mut self) -> bool {
        self.skip_blank_lines();
        matches!(self.peek(), Token::Divider | Token::End | Token::Sign("}"))
    }

    fn lines(&mut self) -> Parsed<Vec<Part>> {
        let mut parts = Vec::new();
        while !self.ends_block() {
            parts.extend(self.alternatives(false)?);
        }
        Ok(parts)
    }

    /// One line, or several of which the input has one: `push X | pop`.
    fn alternatives(&mut self, inline: bool) -> Parsed<Vec<Part>> {
        let start = self.span();
        let mut arms = vec![self.layout_line(inline)?];
        while self.eat("|") {
            self.skip_blank_lines();
            arms.push(self.layout_line(inline)?);
        }
        Ok(if arms.len() == 1 {
            arms.remove(0)
        } else {
            vec![choice(arms, self.since(&start))]
        })
    }

    /// An `inline` line is a piece of a longer one.
    fn layout_line(&mut self, inline: bool) -> Parsed<Vec<Part>> {
        let mut parts = Vec::new();
        while !matches!(
            self.peek(),
            Token::Newline | Token::End | Token::Sign("|" | "}")
        ) {
            let starts_line = parts.is_empty() && !inline;
            if let Some(construct) = self.nested(|parser| parser.construct(!starts_line))? {
                if starts_line {
                    return Ok(vec![construct]);
                }
                parts.push(construct);
            } else if matches!(self.peek(), Token::Quoted(text) if text.trim().is_empty())
                && starts_line
            {
                self.advance();
                return Ok(vec![Part::EndLine]);
            } else if let Some(words) = self.words() {
                parts.extend(words);
            } else {
                let (value, is_grid) = self.value()?;
                if is_grid && (!starts_line || matches!(self.peek(), Token::Name(_))) {
                    return Err(SpecError::new(&self.span(), "a grid takes whole lines")
                        .help("give it a line of its own"));
                } else if is_grid {
                    return Ok(vec![value]);
                }
                parts.push(value);
                self.eat(",");
            }
        }
        if parts.is_empty() {
            return Err(self.expected("a name or a word in quotes"));
        }
        parts.extend((!inline).then_some(Part::EndLine));
        Ok(parts)
    }

    /// A quoted text or a number, which the input must hold as it stands.
    fn words(&mut self) -> Option<Vec<Part>> {
        let start = self.span();
        let text = match (self.peek().clone(), self.ahead(1)) {
            (Token::Quoted(text), _) => text,
            (Token::Number(_), _) => self.text[start.clone()].to_owned(),
            (Token::Sign("-"), Token::Number(_)) => {
                self.advance();
                format!("-{}", &self.text[self.span()])
            }
            (Token::Sign("+" | "-" | "*" | "/" | "!"), _) => self.text[start.clone()].to_owned(),
            _ => return None,
        };
        self.advance();
        Some(
            text.split_whitespace()
                .map(|word| Part::Word {
                    text: word.into(),
                    span: self.since(&start),
                })
                .collect(),
        )
    }

    /// `N`, `A[N]`, `A[]` or `G[N][M]`, and whether it takes whole lines.
    fn value(&mut self) -> Parsed<(Part, bool)> {
        let start = self.span();
        let Token::Name(name) = self.peek().clone() else {
            let error = self.expected("a name");
            return Err(match self.peek() {
                Token::Sign("..." | "..") => {
                    error.help("write N values on a line as `A[N]`, N lines as `repeat N { }`")
                }
                Token::Sign("<" | "<=" | ">" | ">=" | "=" | "!=") => {
                    error.help("constraints go below a line `---`")
                }
                Token::Sign("{") => {
                    error.help("a block starts with `repeat`, `until`, `for`, `if` or `one of`")
                }
                Token::Sign(":") => {
                    error.help("types go below a line `---`, as in `S is a string over [a-z]`")
                }
                _ => error,
            });
        };
        self.advance();
        let mut extents = Vec::new();
        while self.eat("[") {
            if self.eat("...") || self.sees("]") {
                extents.push(Extent::Until(Ending::Line));
            } else {
                extents.extend(self.list(true, Self::count)?.into_iter().map(Extent::Count));
            }
            self.expect("]")?;
        }
        let (span, dimensions) = (self.since(&start), extents.len());
        if dimensions > 3
            || extents
                .iter()
                .rev()
                .skip(1)
                .any(|extent| matches!(extent, Extent::Until(_)))
        {
            return Err(SpecError::new(
                &span,
                "an array has at most three sizes, and only the last may be left out",
            ));
        }
        let mut part = Part::Value {
            name,
            dimensions,
            span: span.clone(),
        };
        for (level, extent) in extents.into_iter().rev().enumerate() {
            let body = if level == 1 {
                vec![part, Part::EndLine]
            } else {
                vec![part]
            };
            part = Part::Loop {
                extent,
                counter: None,
                body,
                span: span.clone(),
            };
        }
        Ok((part, dimensions > 1))
    }

    /// `N`, or `1..N`.
    fn count(&mut self) -> Parsed<Formula> {
        let first = self.sum()?;
        Ok(if self.eat("..") {
            span_of(first, self.sum()?)
        } else {
            first
        })
    }

    fn construct(&mut self, inline: bool) -> Parsed<Option<Part>> {
        let start = self.span();
        if self.eat("if") {
            return self.conditional(&start, inline).map(Some);
        }
        let is_one_of =
            self.sees("one") && *self.ahead(1) == Token::Name("of".into()) && self.eat("one");
        if (is_one_of && self.eat("of")) || self.eat("oneof") || self.eat("either") {
            let arms = self.braces(|parser| {
                let mut arms = Vec::new();
                while !parser.ends_block() {
                    parser.eat("|");
                    arms.push(parser.layout_line(inline)?);
                }
                Ok(arms)
            })?;
            return Ok(Some(choice(arms, start)));
        }
        let mut counter = None;
        let extent = if self.eat("for") {
            let Token::Name(name) = self.peek().clone() else {
                return Err(self.expected("a counter's name"));
            };
            self.advance();
            if !self.eat("=") {
                self.expect("in")?;
            }
            let first = self.sum()?;
            self.expect("..")?;
            counter = Some((name, first.clone()));
            Some(Extent::Count(span_of(first, self.sum()?)))
        } else if !self.eat("repeat") && !self.sees("until") {
            return Ok(None);
        } else if self.sees("until") {
            Some(self.until(inline)?)
        } else if self.sees("{") {
            None
        } else {
            let count = self.sum()?;
            let _ = self.eat("times") || self.eat("lines");
            Some(Extent::Count(count))
        };
        let span = self.since(&start);
        let body = self.block(inline)?;
        let extent = match extent {
            Some(extent) => extent,
            None if self.sees("until") => self.until(inline)?,
            None => {
                return Err(SpecError::new(&span, "this does not say how often").help(
                    "write `repeat N { }`, `repeat until 0 0 { }` or `repeat until EOF { }`",
                ));
            }
        };
        Ok(Some(Part::Loop {
            extent,
            counter,
            body,
            span,
        }))
    }

    fn until(&mut self, inline: bool) -> Parsed<Extent> {
        self.advance();
        if ["EOF", "eof", "end"].iter().any(|word| self.eat(word)) {
            let _ = self.eat("of") && (self.eat("file") || self.eat("input") || self.eat("line"));
            return Ok(Extent::Until(if inline {
                Ending::Line
            } else {
                Ending::File
            }));
        }
        let mut words = Vec::new();
        loop {
            if let Token::Name(word) = self.peek() {
                words.push(word.clone());
                self.advance();
            } else if let Some(parts) = self.words() {
                words.extend(parts.into_iter().filter_map(|part| match part {
                    Part::Word { text, .. } => Some(text),
                    _ => None,
                }));
            } else if words.is_empty()
                || !matches!(self.peek(), Token::Newline | Token::Sign("{" | "}"))
            {
                return Err(self
                    .expected("the line that ends the list")
                    .help("write `until 0 0` or `until EOF`"));
            } else {
                return Ok(Extent::Until(Ending::Sentinel {
                    words,
                    own_line: !inline,
                }));
            }
        }
    }

    fn conditional(&mut self, start: &Span, inline: bool) -> Parsed<Part> {
        let mut arms = vec![(Some(self.condition(false)?), self.block(inline)?)];
        loop {
            if *self.peek() == Token::Newline && *self.ahead(1) == Token::Name("else".into()) {
                self.advance();
            }
            let has_else = self.eat("else");
            if !has_else || !self.eat("if") {
                let always =
                    Formula::whole(0, start).compare(Relation::Equal, Formula::whole(0, start));
                arms.push((
                    Some(always),
                    if has_else {
                        self.block(inline)?
                    } else {
                        Vec::new()
                    },
                ));
                return Ok(Part::Choice {
                    arms,
                    span: start.clone(),
                });
            }
            arms.push((Some(self.condition(false)?), self.block(inline)?));
        }
    }

    fn block(&mut self, inline: bool) -> Parsed<Vec<Part>> {
        self.braces(|parser| {
            if inline {
                parser.alternatives(true)
            } else {
                parser.lines()
            }
        })
    }

    fn braces<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<Vec<T>>) -> Parsed<Vec<T>> {
        if *self.peek() == Token::Newline && *self.ahead(1) == Token::Sign("{") {
            self.advance();
        }
        let open = self.span();
        self.expect("{")
            .map_err(|error| error.help("put the lines that belong to it between `{` and `}`"))?;
        self.skip_blank_lines();
        let parts = inside(self)?;
        self.skip_blank_lines();
        if !self.eat("}") {
            return Err(SpecError::new(&open, "this `{` is never closed"));
        }
        if parts.is_empty() {
            Err(SpecError::new(&self.since(&open), "this block is empty"))
        } else {
            Ok(parts)
        }
    }
}

/// How many numbers lie from `first` to `last`.
fn span_of(first: Formula, last: Formula) -> Formula {
    let one = Formula::whole(1, &first.span);
    last.arithmetic(Operator::Subtract, first)
        .arithmetic(Operator::Add, one)
}

/// The name that starts an alternative is its command word, with or without quotes.
fn choice(mut arms: Vec<Vec<Part>>, span: Span) -> Part {
    for first in arms.iter_mut().filter_map(|arm| arm.first_mut()) {
        if let Part::Value { name, span, .. } = first {
            *first = Part::Word {
                text: std::mem::take(name),
                span: span.clone(),
            };
        }
    }
    Part::Choice {
        arms: arms.into_iter().map(|arm| (None, arm)).collect(),
        span,
    }
}
