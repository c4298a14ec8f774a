//! What a call should come to, and the ruling on what it came to.

use serde::Serialize;

use super::compare::are_equal;
use super::literal::parse;
use crate::check::number::Tolerance;
use crate::language::syntax::Grammar;
use crate::model::{Clip, Ruling};

const LONGEST_SHOWN: usize = 300;

/// How a call ends, if it ends by itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Outcome {
    /// The value, as it is written.
    Returns(String),
    /// An exception's name. A driver adds the names of the classes that it extends.
    Raises(String),
}

impl Outcome {
    /// Reads what a driver has written.
    pub fn of_driver(bytes: &[u8]) -> Option<Self> {
        match String::from_utf8_lossy(bytes).split_once(' ')? {
            ("returned", value) => Some(Self::Returns(value.into())),
            ("raised", names) => Some(Self::Raises(names.into())),
            _ => None,
        }
    }

    /// The same in the language's own writing, and with an exception's own name only.
    pub fn written(&self, language: Grammar) -> Self {
        match self {
            Self::Returns(text) => {
                Self::Returns(parse(text).map_or(text.clone(), |it| it.written(language)))
            }
            Self::Raises(names) => Self::Raises(names.split(' ').next().unwrap_or_default().into()),
        }
    }

    /// Rules on the `actual` outcome, where this one is expected.
    pub fn rule(&self, actual: &Self, language: Grammar, tolerance: Tolerance) -> Ruling {
        let is_right = match (self, actual) {
            (Self::Returns(wanted), Self::Returns(value)) => match (parse(wanted), parse(value)) {
                (Ok(wanted), Ok(value)) => are_equal(&wanted, &value, language, tolerance),
                _ => false,
            },
            (Self::Raises(wanted), Self::Raises(names)) => names
                .split(' ')
                .any(|name| simple_name(name) == simple_name(wanted)),
            _ => false,
        };
        if is_right {
            return Ruling::Accepted;
        }
        let did = match actual.written(language) {
            Self::Returns(value) => format!("returned {}", shortened(&value)),
            Self::Raises(name) => format!("raised {name}"),
        };
        let message = match self {
            Self::Returns(wanted) => format!("{did}, but {} was expected", shortened(wanted)),
            Self::Raises(name) => format!("{did}, but it should raise {name}"),
        };
        Ruling::Wrong {
            message,
            difference: None,
        }
    }
}

/// Without its package or namespace.
fn simple_name(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}

fn shortened(text: &str) -> String {
    let Clip { text, cut } = Clip::of(text.trim().as_bytes(), LONGEST_SHOWN);
    if cut { text + "…" } else { text }
}
