//! Whether a returned value is the expected one, as the language's own comparison would say.

use super::model::Value;
use crate::check::number::Tolerance;
use crate::language::syntax::Grammar;

pub fn are_equal(
    expected: &Value,
    actual: &Value,
    language: Grammar,
    tolerance: Tolerance,
) -> bool {
    Equality {
        language,
        tolerance,
    }
    .holds(expected, actual)
}

#[derive(Clone, Copy)]
struct Equality {
    language: Grammar,
    tolerance: Tolerance,
}

impl Equality {
    fn holds(self, expected: &Value, actual: &Value) -> bool {
        use Value::*;
        let is_python = self.language == Grammar::Python;
        let has_types = !is_python && self.language != Grammar::JavaScript;
        match (expected, actual) {
            (Sequence(kind, wanted), Sequence(other, items)) => {
                (kind == other || !is_python) && self.in_order(wanted, items)
            }
            (Braces(wanted), Sequence(_, items)) => has_types && self.in_order(wanted, items),
            (Sequence(_, wanted), Set(items)) => has_types && self.in_any_order(wanted, items),
            (Braces(wanted), Set(_)) if wanted.is_empty() && !has_types => false,
            (Braces(wanted) | Set(wanted), Set(items)) => self.in_any_order(wanted, items),
            (Braces(wanted), Map(pairs)) if has_types || wanted.is_empty() => {
                self.in_any_order(wanted, &self.entries(pairs))
            }
            (Map(wanted), Map(pairs)) => {
                self.in_any_order(&self.entries(wanted), &self.entries(pairs))
            }
            (Letter(letter), Text(text)) | (Text(text), Letter(letter)) => {
                text.chars().eq([*letter])
            }
            (Other(wanted), Other(text)) => is_same_text(wanted, text),
            (Float(wanted), Float(number)) if wanted.is_nan() => number.is_nan(),
            _ => match (self.number(expected), self.number(actual)) {
                (Some(wanted), Some(number)) => self.are_near(&wanted, &number),
                _ => expected == actual,
            },
        }
    }

    /// The value as a number, where the language takes it for one.
    fn number(self, value: &Value) -> Option<Value> {
        let takes_truth = !matches!(self.language, Grammar::Java | Grammar::JavaScript);
        let takes_letters = !matches!(self.language, Grammar::Python | Grammar::JavaScript);
        match value {
            Value::Bool(truth) if takes_truth => Some(Value::Integer(u8::from(*truth).to_string())),
            Value::Letter(letter) if takes_letters => {
                Some(Value::Integer(u32::from(*letter).to_string()))
            }
            Value::Integer(_) | Value::Float(_) | Value::Single(_) => Some(value.clone()),
            _ => None,
        }
    }

    /// A tolerance is for fractions. Two integers must be the same.
    fn are_near(self, expected: &Value, actual: &Value) -> bool {
        let digits = |number: &Value| number.written(Grammar::C);
        let (wanted, number) = (digits(expected), digits(actual));
        match (expected, actual) {
            _ if wanted == number => true,
            (Value::Integer(_), Value::Integer(_)) => false,
            (_, Value::Single(single)) if wanted.parse() == Ok(*single) => true,
            _ => self.tolerance.admits(wanted.as_bytes(), number.as_bytes()),
        }
    }

    /// The keys of an object in JavaScript are texts, however they are written.
    fn entries(self, pairs: &[(Value, Value)]) -> Vec<Value> {
        let key = |key: &Value| match key {
            Value::Integer(digits) if self.language == Grammar::JavaScript => {
                Value::Text(digits.clone())
            }
            key => key.clone(),
        };
        pairs
            .iter()
            .map(|(own, value)| Value::Sequence("tuple", vec![key(own), value.clone()]))
            .collect()
    }

    fn in_order(self, wanted: &[Value], items: &[Value]) -> bool {
        wanted.len() == items.len() && wanted.iter().zip(items).all(|(a, b)| self.holds(a, b))
    }

    /// Sorting first puts nearly every item beside its match, so that a large set costs no more
    /// than a list.
    fn in_any_order(self, wanted: &[Value], items: &[Value]) -> bool {
        if wanted.len() != items.len() {
            return false;
        }
        let [wanted, mut items] = [wanted, items].map(|values| {
            let mut sorted: Vec<&Value> = values.iter().collect();
            sorted.sort_by_cached_key(|value| value.written(Grammar::Cpp).replace('\'', "\""));
            sorted
        });
        wanted.into_iter().rev().all(|one| {
            let place = items.iter().rposition(|item| self.holds(one, item));
            place.map(|place| items.remove(place)).is_some()
        })
    }
}

/// `new Point(1, 2)` is what prints as `Point(1,2)`, and `Color.RED` what prints as `RED`.
fn is_same_text(expected: &str, actual: &str) -> bool {
    let plain = |text: &str| {
        text.trim_start_matches("new ")
            .replace(' ', "")
            .replace('\'', "\"")
    };
    let (expected, actual) = (plain(expected), plain(actual));
    expected == actual || expected.ends_with(&format!(".{actual}"))
}
