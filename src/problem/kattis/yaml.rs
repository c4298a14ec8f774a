//! YAML as a tree that remembers its lines and how each scalar was spelled: the argument `1e-6`
//! stays `1e-6`.

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{NonFiniteFloatPolicy, Spanned};

use crate::model::{Error, Result};

/// A YAML value that knows its file and its place there.
#[derive(Clone)]
pub struct Node {
    file: Rc<Path>,
    /// The key that it is the value of, or is listed under.
    pub key: String,
    /// The line of that key.
    line: usize,
    value: Value,
}

#[derive(Clone)]
enum Value {
    Null,
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<Node>),
}

impl Node {
    /// A file's top map. An empty file is an empty map.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let mut root = Self {
            file: path.into(),
            key: String::new(),
            line: 1,
            value: Value::Null,
        };
        let options =
            serde_saphyr::options! { non_finite_float_policy: NonFiniteFloatPolicy::PassThrough };
        let parsed: Option<Spanned<Raw>> = serde_saphyr::from_str_with_options(text, options)
            .map_err(|mistake| {
                let line = mistake
                    .location()
                    .map_or(1, |place| place.line().max(1) as usize);
                let words = mistake.without_snippet().to_string();
                let words = words.split(" at line ").next().unwrap_or_default();
                Error::input(format!("this is not YAML: {words}"))
                    .at(path)
                    .line(line)
                    .help("indent with spaces, and put text that holds a colon in quotes")
            })?;
        root.value = parsed.map_or(Value::Null, |raw| root.value_of(raw, text));
        root.entries()?;
        Ok(root)
    }

    fn value_of(&self, raw: Spanned<Raw>, text: &str) -> Value {
        let child = |key: String, line: usize, raw| {
            let node = Self {
                file: self.file.clone(),
                key,
                line,
                value: Value::Null,
            };
            Self {
                value: node.value_of(raw, text),
                ..node
            }
        };
        match raw.value {
            Raw::Null => Value::Null,
            Raw::Text(text) => Value::Scalar(text),
            Raw::Typed(parsed) => {
                let span = raw.defined.span();
                let bytes = span.byte_offset().zip(span.byte_len());
                let spelled = bytes.and_then(|(start, length)| {
                    text.get(start as usize..(start + length) as usize)
                });
                Value::Scalar(spelled.map_or(parsed, str::to_owned))
            }
            Raw::List(items) => Value::List(
                items
                    .into_iter()
                    .map(|item| child(self.key.clone(), self.line, item))
                    .collect(),
            ),
            Raw::Map(entries) => Value::Map(
                entries
                    .into_iter()
                    .map(|(key, value)| child(key.value, key.referenced.line() as usize, value))
                    .collect(),
            ),
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(&self.file).line(self.line)
    }

    /// An error that says what the value must be.
    pub fn must_be(&self, what: &str) -> Error {
        let subject = if self.key.is_empty() {
            "the file".into()
        } else {
            format!("`{}`", self.key)
        };
        self.error(format!("{subject} must be {what}"))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn entries(&self) -> Result<&[Node]> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            Value::Null => Ok(&[]),
            _ => Err(self.must_be("a map of `key: value` lines")),
        }
    }

    /// The value of a key, unless it is absent or empty.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries()
            .ok()?
            .iter()
            .find(|entry| entry.key == key && !matches!(entry.value, Value::Null))
    }

    /// A list's items; anything else is a list of itself.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Scalar(text) => Ok(text),
            _ => Err(self.must_be("a single value")),
        }
    }

    /// A list's texts, or the words of one text.
    pub fn words(&self) -> Result<Vec<String>> {
        match &self.value {
            Value::Scalar(text) => Ok(text.split_whitespace().map(String::from).collect()),
            Value::List(items) => items
                .iter()
                .map(|item| item.text().map(String::from))
                .collect(),
            Value::Null => Ok(Vec::new()),
            Value::Map(_) => Err(self.must_be("a list")),
        }
    }

    pub fn number(&self) -> Result<f64> {
        self.text()?
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| self.must_be("a number"))
    }

    pub fn number_in(&self, least: f64, most: f64) -> Result<f64> {
        let number = self
            .number()
            .ok()
            .filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| self.must_be(&format!("a number from {least} to {most}")))
    }

    /// What this node's text stands for among `choices`.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let found = choices
            .iter()
            .find(|(name, _)| *name == text)
            .map(|(_, value)| *value);
        found.ok_or_else(|| {
            self.error(format!("`{text}` is not a value of `{}`", self.key))
                .suggest(text, choices.iter().map(|(name, _)| *name))
        })
    }
}

enum Raw {
    Null,
    Text(String),
    /// A scalar that YAML takes for a number or a truth value.
    Typed(String),
    List(Vec<Spanned<Raw>>),
    Map(Vec<(Spanned<String>, Spanned<Raw>)>),
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RawVisitor)
    }
}

struct RawVisitor;

macro_rules! visit_typed {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<E>(self, value: $type) -> Result<Raw, E> {
            Ok(Raw::Typed(value.to_string()))
        })*
    };
}

impl<'de> Visitor<'de> for RawVisitor {
    type Value = Raw;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a text, a number, a list or a map")
    }

    visit_typed!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_unit<E>(self) -> Result<Raw, E> {
        Ok(Raw::Null)
    }

    fn visit_str<E>(self, text: &str) -> Result<Raw, E> {
        Ok(Raw::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Raw, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Raw::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Raw, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Raw::Map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Node> {
        Node::parse(text, Path::new("problem.yaml"))
    }

    #[test]
    fn scalars_keep_their_spelling() {
        let root =
            parse("name: 풍선\nargs: &a [1e-6, 007, yes, 1.50, .inf, \"a b\"]\nno: *a\n").unwrap();
        for key in ["args", "no"] {
            assert_eq!(
                root.get(key).unwrap().words().unwrap(),
                ["1e-6", "007", "yes", "1.50", ".inf", "a b"]
            );
        }
    }

    #[test]
    fn a_file_of_comments_is_empty() {
        for text in ["", "# nothing\n", "---\n"] {
            assert!(parse(text).unwrap().entries().unwrap().is_empty());
        }
    }

    #[test]
    fn mistakes_have_a_line() {
        let deep = format!("a: 1\nb: {}", "[".repeat(100_000));
        for text in ["a: 1\na: 2\n", "a: 1\nb: c: d\n", &deep] {
            assert!(
                parse(text)
                    .err()
                    .unwrap()
                    .to_string()
                    .starts_with("problem.yaml:2: ")
            );
        }
    }
}
