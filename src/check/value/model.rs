//! A value of any of the five languages, and how each of them writes it.

use crate::language::syntax::Grammar;

/// What a call returned, or what a case says that it returns.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Undefined,
    Bool(bool),
    /// In decimal, of any length, with no leading zero.
    Integer(String),
    Float(f64),
    /// A number of 32 bits, which is right if it is the nearest one.
    Single(f32),
    /// One letter in single quotes, which in Python and JavaScript is a text.
    Letter(char),
    Text(String),
    /// The kind is `list`, `tuple`, `deque` or `bytes`. Only Python tells them apart.
    Sequence(&'static str, Vec<Value>),
    /// Items in braces: a set in Python, and any container in the other languages.
    Braces(Vec<Value>),
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// Anything else, as it prints itself.
    Other(String),
}

impl Value {
    /// How many items it has, if it is written as a list of them.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Sequence(_, items) | Self::Braces(items) => Some(items.len()),
            _ => None,
        }
    }

    /// As a program in this language would write it.
    pub fn written(&self, language: Grammar) -> String {
        use Grammar::{C, Cpp, Java, JavaScript, Python};
        let all =
            |items: &[Self]| Vec::from_iter(items.iter().map(|it| it.written(language))).join(", ");
        let pairs = |pairs: &[(Self, Self)], write: &dyn Fn(String, String) -> String| {
            Vec::from_iter(
                pairs
                    .iter()
                    .map(|(key, it)| write(key.written(language), it.written(language))),
            )
            .join(", ")
        };
        match (self, language) {
            (Self::Null, Python) => "None".into(),
            (Self::Null, C) => "NULL".into(),
            (Self::Null, Cpp) => "nullptr".into(),
            (Self::Null, _) => "null".into(),
            (Self::Undefined, _) => "undefined".into(),
            (Self::Bool(truth), Python) => if *truth { "True" } else { "False" }.into(),
            (Self::Bool(truth), _) => truth.to_string(),
            (Self::Integer(digits) | Self::Other(digits), _) => digits.clone(),
            (Self::Float(number), Python) if !number.is_finite() => format!("float(\"{number}\")"),
            (Self::Float(number), _) => format!("{number:?}"),
            (Self::Single(number), _) => format!("{number:?}"),
            (Self::Letter(letter), _) if letter.is_control() => {
                format!("'\\u{:04x}'", u32::from(*letter))
            }
            (Self::Letter(letter), _) => format!("{letter:?}"),
            (Self::Text(text), _) => serde_json::Value::from(text.as_str()).to_string(),
            (Self::Sequence("tuple", items), Python) if items.len() == 1 => {
                format!("({},)", all(items))
            }
            (Self::Sequence("tuple", items), Python) => format!("({})", all(items)),
            (Self::Sequence(kind @ ("deque" | "bytes"), items), Python) => {
                format!("{kind}([{}])", all(items))
            }
            (Self::Sequence(_, items), Python | JavaScript | Java) => format!("[{}]", all(items)),
            (Self::Set(items), Python) if items.is_empty() => "set()".into(),
            (Self::Set(items), Java) => format!("Set.of({})", all(items)),
            (Self::Set(items), JavaScript) => format!("new Set([{}])", all(items)),
            (Self::Sequence(_, items) | Self::Braces(items) | Self::Set(items), _) => {
                format!("{{{}}}", all(items))
            }
            (Self::Map(entries), Java) => format!(
                "Map.of({})",
                pairs(entries, &|key, it| format!("{key}, {it}"))
            ),
            (Self::Map(entries), C | Cpp) => format!(
                "{{{}}}",
                pairs(entries, &|key, it| format!("{{{key}, {it}}}"))
            ),
            (Self::Map(entries), _) => {
                format!("{{{}}}", pairs(entries, &|key, it| format!("{key}: {it}")))
            }
        }
    }
}
