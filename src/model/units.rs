//! Durations and sizes as people write them: `1.5s`, `256 MB`.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de};

/// A positive span of time, at most a day long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Time(pub Duration);

/// A number of bytes. A kilobyte is 1024 bytes, as contest sites mean it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Size(pub u64);

impl Time {
    pub const fn secs(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }
}

impl Size {
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }
}

/// Reads a number and a unit as a multiple of the smallest unit.
fn quantity(text: &str, unit_value: fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim();
    let digits = text
        .find(|c: char| !c.is_ascii_digit() && c != '.')
        .unwrap_or(text.len());
    let number: f64 = text[..digits].parse().ok()?;
    Some(number * unit_value(&text[digits..].trim().to_lowercase())?)
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unit_in_seconds = |unit: &str| match unit {
            "ms" => Some(0.001),
            "s" | "sec" | "secs" | "second" | "seconds" | "초" => Some(1.0),
            "m" | "min" | "minute" | "minutes" | "분" => Some(60.0),
            "h" | "hour" | "hours" => Some(3600.0),
            _ => None,
        };
        match quantity(text, unit_in_seconds) {
            Some(seconds) if (0.001..=86_400.0).contains(&seconds) => {
                Ok(Self(Duration::from_micros((seconds * 1e6).round() as u64)))
            }
            Some(_) => Err(format!(
                "`{text}` is out of range: a time is from 1ms to 24h"
            )),
            None => Err(format!(
                "`{text}` is not a time: write a number and a unit, such as \"2s\" or \"500ms\""
            )),
        }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unit_in_bytes = |unit: &str| match unit {
            "b" => Some(1.0),
            "k" | "kb" | "kib" => Some(2f64.powi(10)),
            "m" | "mb" | "mib" => Some(2f64.powi(20)),
            "g" | "gb" | "gib" => Some(2f64.powi(30)),
            _ => None,
        };
        match quantity(text, unit_in_bytes) {
            Some(bytes) if (1.0..=2f64.powi(40)).contains(&bytes) => Ok(Self(bytes as u64)),
            Some(_) => Err(format!(
                "`{text}` is out of range: a size is from 1B to 1024GB"
            )),
            None => Err(format!(
                "`{text}` is not a size: write a number and a unit, such as \"256MB\" or \"64KB\""
            )),
        }
    }
}

/// `number` with at most `decimals` decimals and no trailing zeros.
fn trimmed(number: f64, decimals: i32) -> f64 {
    (number * 10f64.powi(decimals)).round() / 10f64.powi(decimals)
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.as_secs_f64();
        f.pad(&if seconds < 1.0 {
            format!("{} ms", trimmed(seconds * 1e3, 0))
        } else {
            format!("{} s", trimmed(seconds, 2))
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shift, unit) = [(30, "GB"), (20, "MB"), (10, "KB")]
            .into_iter()
            .find(|(shift, _)| self.0 >> shift > 0)
            .unwrap_or((0, "B"));
        f.pad(&format!(
            "{} {unit}",
            trimmed(self.0 as f64 / 2f64.powi(shift), 1)
        ))
    }
}

/// Takes bare numbers too, only to say that they need a unit.
struct WithUnit<T>(std::marker::PhantomData<T>);

impl<T: FromStr<Err = String>> de::Visitor<'_> for WithUnit<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number and a unit in quotes, such as \"2s\" or \"256MB\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

macro_rules! written_as_text {
    ($type:ident, $example:literal) => {
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(WithUnit(std::marker::PhantomData))
            }
        }

        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string", "pattern": "^\\s*[0-9.]+\\s*[^0-9\\s]+\\s*$", "examples": [$example]})
            }
        }
    };
}

written_as_text!(Time, "2s");
written_as_text!(Size, "256MB");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_units_as_people_write_them() {
        assert_eq!("1.5 s".parse(), Ok(Time(Duration::from_millis(1500))));
        assert_eq!("2초".parse(), Ok(Time::secs(2)));
        assert_eq!("4MB".parse(), Ok(Size::kib(4096)));
        assert_eq!(" 0.5 GiB".parse(), Ok(Size::mib(512)));
    }

    #[test]
    fn refuses_what_is_ambiguous_or_absurd() {
        for text in [
            "2",
            "",
            "s",
            "-1s",
            "0s",
            "1,5s",
            "1e99s",
            "99999999999999999999h",
        ] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
        for text in ["256", "0MB", "4 apples", "9999999GB"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }

    #[test]
    fn prints_short_forms() {
        assert_eq!(Time(Duration::from_millis(1500)).to_string(), "1.5 s");
        assert_eq!(Time(Duration::from_micros(12_300)).to_string(), "12 ms");
        assert_eq!(Size::kib(9100).to_string(), "8.9 MB");
        assert_eq!(Size(12).to_string(), "12 B");
    }
}
