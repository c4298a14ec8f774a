//! The comparisons that need no program.

use std::io::{self, Read, Seek};

use serde::Serialize;

use super::cursor::Cursor;
use super::number::{self, Tolerance};
use super::pair::Pair;
use super::tokens::{self, TokenRules};
use super::{difference, layout, numbers};
use crate::model::Ruling;

/// A built-in way to compare an output with the answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Comparison {
    /// The same words and numbers, however they are spaced.
    Tokens(TokenRules),
    /// The same lines, but for blanks at their ends and empty lines at the very end.
    Lines,
    /// The same bytes.
    Exact,
    /// Kattis's `space_change_sensitive`: tokens, with the answer's very spacing between them.
    SpacedTokens(TokenRules),
    /// The same numbers in the same order, whatever stands around them.
    Numbers(Tolerance),
}

impl Default for Comparison {
    fn default() -> Self {
        Self::Tokens(TokenRules::default())
    }
}

impl Comparison {
    pub fn tolerance(&self) -> Tolerance {
        match self {
            Self::Tokens(rules) | Self::SpacedTokens(rules) => rules.tolerance,
            Self::Numbers(tolerance) => *tolerance,
            Self::Lines | Self::Exact => Tolerance::default(),
        }
    }

    /// Whether it tells CRLF from LF.
    pub fn sees_line_ends(&self) -> bool {
        matches!(self, Self::Exact | Self::SpacedTokens(_))
    }

    /// Kattis's default output validator with these arguments.
    pub fn kattis(arguments: &[String]) -> Result<Self, String> {
        let (mut rules, mut spaced) = (
            TokenRules {
                ignore_case: true,
                ..TokenRules::default()
            },
            false,
        );
        let mut arguments = arguments.iter();
        while let Some(flag) = arguments.next() {
            let mut bound = || {
                let bound = arguments
                    .next()
                    .and_then(|text| number::parse(text.as_bytes()));
                bound
                    .filter(|bound| *bound >= 0.0)
                    .ok_or(format!("`{flag}` must be followed by a number, as in 1e-6"))
            };
            match flag.as_str() {
                "case_sensitive" => rules.ignore_case = false,
                "space_change_sensitive" => spaced = true,
                "float_absolute_tolerance" => rules.tolerance.absolute = Some(bound()?),
                "float_relative_tolerance" => rules.tolerance.relative = Some(bound()?),
                "float_tolerance" => rules.tolerance = Tolerance::either(bound()?),
                _ => {
                    return Err(format!(
                        "the default output validator has no argument `{flag}`"
                    ));
                }
            }
        }
        Ok(if spaced {
            Self::SpacedTokens(rules)
        } else {
            Self::Tokens(rules)
        })
    }
}

/// Rules on an output. Both readers are read from their start, more than once if they differ.
pub fn compare(
    comparison: &Comparison,
    mut answer: impl Read + Seek,
    mut output: impl Read + Seek,
) -> io::Result<Ruling> {
    rule(
        comparison,
        &mut Pair {
            answer: Cursor::new(&mut answer)?,
            output: Cursor::new(&mut output)?,
        },
    )
}

fn rule(comparison: &Comparison, pair: &mut Pair) -> io::Result<Ruling> {
    let wrong = |(message, difference)| Ruling::Wrong {
        message,
        difference: Some(Box::new(difference)),
    };
    let (rules, layout_mismatch) = match *comparison {
        Comparison::Tokens(rules) | Comparison::SpacedTokens(rules) => (rules, None),
        Comparison::Numbers(tolerance) => match numbers::compare(tolerance, pair)? {
            Some(ruling) => return Ok(ruling),
            // An answer such as `impossible` has only its words to be told by.
            None => (TokenRules::default(), None),
        },
        Comparison::Lines | Comparison::Exact => {
            let found = if *comparison == Comparison::Lines {
                layout::lines(pair)?
            } else {
                layout::exact(pair)?
            };
            let Some(mismatch) = found else {
                return Ok(Ruling::Accepted);
            };
            pair.rewind()?;
            (TokenRules::default(), Some(mismatch))
        }
    };
    if let Some(mismatch) = tokens::first_mismatch(&rules, pair)? {
        return difference::of_tokens(pair, mismatch).map(wrong);
    }
    if let Some(mismatch) = layout_mismatch {
        let (message, difference) = difference::of_spacing(pair, mismatch)?;
        return Ok(Ruling::Layout {
            message,
            difference: Some(Box::new(difference)),
        });
    }
    if let Comparison::SpacedTokens(_) = comparison {
        pair.rewind()?;
        if let Some(mismatch) = layout::spacing(pair)? {
            // Kattis knows no presentation error.
            return difference::of_spacing(pair, mismatch).map(wrong);
        }
    }
    Ok(Ruling::Accepted)
}
