//! Reads a value as Python, Java, C, C++ or JavaScript writes it. Drivers write theirs in the same
//! way, so the text may be a student's.

use super::model::Value;

const DEEPEST: usize = 256;
const CONSTANTS: [(&str, &str); 8] = [
    ("INT_MAX Integer.MAX_VALUE", "2147483647"),
    ("INT_MIN Integer.MIN_VALUE", "-2147483648"),
    ("LLONG_MAX LONG_MAX Long.MAX_VALUE", "9223372036854775807"),
    ("LLONG_MIN LONG_MIN Long.MIN_VALUE", "-9223372036854775808"),
    ("true True", "true"),
    ("false False", "false"),
    ("null None NULL nullptr nullopt std::nullopt", "null"),
    ("undefined", "undefined"),
];

type Parsed<T> = Result<T, String>;

/// The error says what was not understood.
pub fn parse(text: &str) -> Parsed<Value> {
    let mut parser = Parser {
        rest: text,
        depth: 0,
    };
    let value = parser.value()?;
    match parser.rest.trim().trim_end_matches(';') {
        "" => Ok(value),
        _ => Err(parser.unexpected()),
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn unexpected(&self) -> String {
        match self.rest.trim() {
            "" => "it ends too early".into(),
            rest => format!("`{rest:.20}` is not understood"),
        }
    }

    fn take(&mut self, start: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(start);
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self
            .rest
            .split_at(self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn value(&mut self) -> Parsed<Value> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(format!("it is nested more than {DEEPEST} deep"));
        }
        self.rest = self.rest.trim_start();
        let value = match self.rest.chars().next() {
            Some('"' | '\'' | '`') => self.quoted(),
            Some('0'..='9' | '-' | '+' | '.') => self.number(),
            _ if self.take("[") => self.items("]").map(|items| Value::Sequence("list", items)),
            _ if self.take("(") => self.in_brackets(),
            _ if self.take("{") => self.in_braces(),
            Some(first) if first.is_alphabetic() || first == '_' => self.named(),
            _ => Err(self.unexpected()),
        };
        self.depth -= 1;
        value
    }

    fn items(&mut self, end: &str) -> Parsed<Vec<Value>> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(self.value()?);
            if !self.take(",") && !self.rest.trim_start().starts_with(end) {
                return Err(self.unexpected());
            }
        }
        Ok(items)
    }

    fn in_brackets(&mut self) -> Parsed<Value> {
        let before = self.rest;
        let mut items = self.items(")")?;
        let inside = &before[..before.len() - self.rest.len() - 1];
        Ok(match items.len() {
            1 if !inside.trim_end().ends_with(',') => items.remove(0),
            _ => Value::Sequence("tuple", items),
        })
    }

    fn in_braces(&mut self) -> Parsed<Value> {
        let (mut items, mut pairs) = (Vec::new(), Vec::new());
        while !self.take("}") {
            match (self.value()?, self.take(":") || self.take("=")) {
                (Value::Other(word), true) if !word.contains(['(', '.']) => {
                    pairs.push((Value::Text(word), self.value()?))
                }
                (key, true) => pairs.push((key, self.value()?)),
                (item, false) => items.push(item),
            }
            let is_parted = self.take(",") || self.rest.trim_start().starts_with('}');
            if !is_parted || !(items.is_empty() || pairs.is_empty()) {
                return Err(self.unexpected());
            }
        }
        Ok(if pairs.is_empty() {
            Value::Braces(items)
        } else {
            Value::Map(pairs)
        })
    }

    fn quoted(&mut self) -> Parsed<Value> {
        let mut letters = self.rest.chars();
        let mark = letters.next();
        let mut units: Vec<u16> = Vec::new();
        loop {
            let letter = match letters.next().ok_or("a text has no closing quote")? {
                letter if Some(letter) == mark => break,
                '\\' => match letters.next().ok_or("a text has no closing quote")? {
                    kind @ ('u' | 'x') => {
                        let digits: String = letters
                            .by_ref()
                            .take(if kind == 'u' { 4 } else { 2 })
                            .collect();
                        units.push(
                            u16::from_str_radix(&digits, 16)
                                .map_err(|_| format!("`\\{kind}{digits}` is no letter"))?,
                        );
                        continue;
                    }
                    escaped => "ntr0bf"
                        .find(escaped)
                        .map_or(escaped, |at| char::from(b"\n\t\r\0\x08\x0c"[at])),
                },
                letter => letter,
            };
            units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
        }
        self.rest = letters.as_str();
        let text = String::from_utf16_lossy(&units);
        Ok(match (text.parse(), mark) {
            (Ok(letter), Some('\'')) => Value::Letter(letter),
            _ => Value::Text(text),
        })
    }

    fn number(&mut self) -> Parsed<Value> {
        let (before, is_negative) = (Self { ..*self }, self.take("-"));
        self.take("+");
        let mut written = self
            .take_while(|c| c.is_ascii_alphanumeric() || "._".contains(c))
            .to_owned();
        if written.ends_with(['e', 'E'])
            && !written.starts_with("0x")
            && self.rest.starts_with(['-', '+'])
        {
            written += self.take_while(|c| "-+".contains(c));
            written += self.take_while(|c| c.is_ascii_alphanumeric());
        }
        let sign = if is_negative { "-" } else { "" };
        if let Some(number) = infinite(&written) {
            return Ok(Value::Float(if is_negative { -number } else { number }));
        }
        let written = written.replace('_', "");
        let whole = written.trim_end_matches(['l', 'L', 'u', 'U', 'n']);
        let digits = match (whole.strip_prefix("0x"), whole.strip_prefix("0b")) {
            (Some(digits), _) => u128::from_str_radix(digits, 16)
                .ok()
                .map(|it| it.to_string()),
            (_, Some(digits)) => u128::from_str_radix(digits, 2)
                .ok()
                .map(|it| it.to_string()),
            _ => (!whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit()))
                .then(|| whole.to_owned()),
        };
        let fraction = |text: &str| format!("{sign}{text}");
        let value = match (
            digits.as_deref().map(|it| it.trim_start_matches('0')),
            written.strip_suffix(['f', 'F']),
        ) {
            (Some(""), _) => Some(Value::Integer("0".into())),
            (Some(digits), _) => Some(Value::Integer(fraction(digits))),
            (None, Some(single)) => fraction(single).parse().ok().map(Value::Single),
            (None, None) => fraction(written.trim_end_matches(['d', 'D', 'L']))
                .parse()
                .ok()
                .map(Value::Float),
        };
        value.ok_or_else(|| before.unexpected())
    }

    /// A constant, or a container or an object after its type's name.
    fn named(&mut self) -> Parsed<Value> {
        let start = self.rest;
        if self.rest.starts_with("b\"") || self.rest.starts_with("b'") {
            self.take("b");
            let text = self.quoted()?.as_text().unwrap_or_default();
            return Ok(Value::Sequence(
                "bytes",
                text.chars()
                    .map(|it| Value::Integer(u32::from(it).to_string()))
                    .collect(),
            ));
        }
        self.take("new ");
        self.rest = self.rest.trim_start();
        let mut name = self
            .take_while(|c| c.is_alphanumeric() || "_.".contains(c))
            .to_owned();
        while self.take("::") {
            name = format!(
                "{name}::{}",
                self.take_while(|c| c.is_alphanumeric() || c == '_')
            );
        }
        if let Some((_, meaning)) = CONSTANTS
            .iter()
            .find(|(names, _)| names.split(' ').any(|it| it == name))
        {
            return Ok(match *meaning {
                "true" | "false" => Value::Bool(*meaning == "true"),
                "null" => Value::Null,
                "undefined" => Value::Undefined,
                digits => Value::Integer(digits.into()),
            });
        } else if let Some(number) = infinite(&name) {
            return Ok(Value::Float(number));
        }
        self.skip_brackets('<', '>')?;
        let mut is_array = false;
        while self.take("[]") {
            is_array = true;
        }
        let kind = Kind::of(&name).or(is_array.then_some(Kind::Sequence("list")));
        match kind {
            Some(kind) if self.take("{") => kind.of_items(self.items("}")?),
            Some(kind) if self.take("(") => kind.of_arguments(&name, self.items(")")?),
            _ => {
                for (open, close) in [('(', ')'), ('[', ']'), ('{', '}')] {
                    self.skip_brackets(open, close)?;
                }
                Ok(Value::Other(
                    start[..start.len() - self.rest.len()].trim().to_owned(),
                ))
            }
        }
    }

    fn skip_brackets(&mut self, open: char, close: char) -> Parsed<()> {
        if self.rest.starts_with(open) {
            let mut depth = 0;
            let end = self.rest.find(|c| {
                depth += i32::from(c == open) - i32::from(c == close);
                depth == 0
            });
            self.rest = &self.rest[end.ok_or(format!("a `{open}` is not closed"))? + 1..];
        }
        Ok(())
    }
}

fn infinite(name: &str) -> Option<f64> {
    match name.rsplit('.').next()?.to_lowercase().as_str() {
        "nan" => Some(f64::NAN),
        "inf" | "infinity" | "positive_infinity" => Some(f64::INFINITY),
        "-inf" | "negative_infinity" => Some(f64::NEG_INFINITY),
        _ => None,
    }
}

impl Value {
    fn as_text(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Letter(letter) => Some(letter.to_string()),
            _ => None,
        }
    }

    fn into_items(self) -> Result<Vec<Self>, Self> {
        match self {
            Self::Sequence(_, items) | Self::Braces(items) | Self::Set(items) => Ok(items),
            other => Err(other),
        }
    }
}

/// What a known type's name makes of the values after it.
#[derive(Clone, Copy)]
enum Kind {
    Sequence(&'static str),
    Set,
    Map,
    /// The one value itself, or null.
    Wrapper,
    Float,
    /// What a driver could only print.
    Other,
}

impl Kind {
    fn of(name: &str) -> Option<Self> {
        let name = name
            .trim_start_matches("java.util.")
            .trim_start_matches("collections.")
            .trim_start_matches("std::");
        Some(match name {
            "list"
            | "vector"
            | "array"
            | "List.of"
            | "Arrays.asList"
            | "ArrayList"
            | "LinkedList"
            | "ArrayDeque"
            | "Collections.emptyList" => Self::Sequence("list"),
            "tuple" | "pair" | "make_pair" | "make_tuple" | "Map.entry" | "entry" => {
                Self::Sequence("tuple")
            }
            "deque" => Self::Sequence("deque"),
            "bytes" => Self::Sequence("bytes"),
            "set" | "frozenset" | "unordered_set" | "multiset" | "Set" | "Set.of" | "HashSet"
            | "TreeSet" => Self::Set,
            "dict" | "map" | "unordered_map" | "Map" | "Map.of" | "Map.ofEntries" | "HashMap"
            | "TreeMap" => Self::Map,
            "string" | "String" | "optional" | "Optional.of" | "Optional.empty" => Self::Wrapper,
            "float" => Self::Float,
            "object" => Self::Other,
            _ => return None,
        })
    }

    fn of_arguments(self, name: &str, mut arguments: Vec<Value>) -> Parsed<Value> {
        let lists_items = [".of", "asList", "ofEntries", "entry", "pair", "make_tuple"]
            .iter()
            .any(|end| name.ends_with(end));
        if name.ends_with("Map.of") {
            let pairs = arguments.chunks(2).map(|pair| Value::Braces(pair.to_vec()));
            return self.of_items(pairs.collect());
        }
        match (self, arguments.len()) {
            (Self::Sequence(_) | Self::Set | Self::Map, 1) if !lists_items => {
                match arguments.remove(0).into_items() {
                    Ok(items) => self.of_items(items),
                    Err(map @ Value::Map(_)) if matches!(self, Self::Map) => Ok(map),
                    Err(_) => Err(format!("write out the items of this {name}")),
                }
            }
            (Self::Sequence("list"), 2..) if !lists_items => {
                Err(format!("write out the items of this {name}"))
            }
            _ => self.of_items(arguments),
        }
    }

    fn of_items(self, mut items: Vec<Value>) -> Parsed<Value> {
        let pair = |item: Value| {
            let [key, value] = item.into_items().ok()?.try_into().ok()?;
            Some((key, value))
        };
        let text = items.first().and_then(Value::as_text);
        match self {
            Self::Sequence(kind) => Some(Value::Sequence(kind, items)),
            Self::Set => Some(Value::Set(items)),
            Self::Map => items
                .into_iter()
                .map(pair)
                .collect::<Option<_>>()
                .map(Value::Map),
            Self::Wrapper => Some(items.pop().unwrap_or(Value::Null)),
            Self::Float => text.map_or(items.pop(), |text| text.parse().ok().map(Value::Float)),
            Self::Other => text.map(Value::Other),
        }
        .ok_or_else(|| "a container's items do not fit its type".into())
    }
}
