//! An `[assignments.NAME]` table of `judge.toml`: what is graded, for how much, and by when.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use crate::model::{Locale, RubricItem, Time};
use crate::problem::RuleTable;

/// The problems of one homework, their points, and the terms for handing them in.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Assignment {
    /// The heading of the reports. Default: the assignment's name.
    pub title: Option<String>,
    /// The problems, in the order of the gradebook's columns. Default: those under `points`.
    #[schemars(with = "Vec<String>")]
    pub problems: Vec<Spanned<String>>,
    /// What each problem is worth. Default: what the problem itself says, usually 100.
    #[schemars(with = "BTreeMap<String, Points>")]
    pub points: BTreeMap<Spanned<String>, Points>,
    /// The languages that are accepted. Default: all.
    #[schemars(with = "Vec<String>")]
    pub languages: Vec<Spanned<String>>,
    /// Such as "2026-03-15 23:59", which needs `timezone`, or "2026-03-15 23:59 +09:00".
    #[schemars(with = "Option<Moment>")]
    pub deadline: Option<Spanned<Moment>>,
    /// Such as "Asia/Seoul": the zone of deadlines, and of the times in a download, that name none.
    pub timezone: Option<Zone>,
    /// What late work costs. Default: nothing.
    pub late: LatePolicy,
    /// Deadlines of single students, by their id.
    #[schemars(with = "BTreeMap<String, Moment>")]
    pub extensions: BTreeMap<String, Spanned<Moment>>,
    /// Which of a student's several attempts counts.
    pub attempts: AttemptPolicy,
    /// What the students' pages show.
    pub feedback: Feedback,
    /// The class list, as CSV or xlsx, relative to `judge.toml`.
    pub roster: Option<PathBuf>,
    /// The teacher's corrections, as CSV or xlsx, relative to `judge.toml`.
    pub corrections: Option<PathBuf>,
    /// How paths name students, where no known layout fits, such as "{name}-{student}/{problem}.*".
    #[schemars(with = "Option<String>")]
    pub pattern: Option<Spanned<String>>,
    /// Demands on how a program is written, for each of the problems.
    pub rules: Vec<RuleTable>,
    /// What a person judges in `judge review`, for each of the problems.
    #[schemars(with = "Vec<RubricItem>")]
    pub rubric: Vec<Spanned<RubricItem>>,
}

/// Shares of the earned score, which add up.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LatePolicy {
    /// Taken off any late work, once.
    pub percent: Percent,
    /// Taken off for each day begun.
    pub percent_per_day: Percent,
    /// Taken off for each hour begun.
    pub percent_per_hour: Percent,
    /// The most that is taken off. Default: 100.
    pub max_percent: Option<Percent>,
    /// Work that is no later than this is on time, such as "10min".
    pub grace: Option<Time>,
    /// Work that is more than this many days late earns nothing.
    pub cutoff_days: Option<u16>,
}

/// Which of a student's several attempts counts.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum AttemptPolicy {
    /// The last one that was handed in.
    #[default]
    Latest,
    /// The one that scores most, after any late penalty.
    Best,
}

/// What the students' pages show.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Feedback {
    /// The language of the pages.
    pub language: Locale,
    /// Show the input and the difference for secret cases too, not only their verdict.
    pub reveal_secret: bool,
    /// Give each wrong program a small generated input that it fails on.
    pub counterexamples: bool,
    /// Look for the one edit that makes each wrong program right, and tell the student its line.
    pub near_misses: bool,
}

/// What a problem is worth, from 0 to 1000000.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Points(pub f64);

/// A share of the earned score, from 0 to 100.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Percent(pub f64);

/// A time zone, by its name or as an offset.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Zone(#[schemars(with = "String")] pub TimeZone);

/// A time as a person or a platform writes it, which may leave out its zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub civil: DateTime,
    pub offset: Option<Offset>,
}

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(points: f64) -> Result<Self, Self::Error> {
        (0.0..=1e6)
            .contains(&points)
            .then_some(Self(points))
            .ok_or("points are from 0 to 1000000")
    }
}

impl TryFrom<f64> for Percent {
    type Error = &'static str;

    fn try_from(percent: f64) -> Result<Self, Self::Error> {
        (0.0..=100.0)
            .contains(&percent)
            .then_some(Self(percent))
            .ok_or("a percentage is from 0 to 100")
    }
}

impl TryFrom<String> for Zone {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let zone = offset(name.trim())
            .map(TimeZone::fixed)
            .or_else(|| TimeZone::get(name.trim()).ok());
        zone.map(Self).ok_or(format!(
            "`{name}` is not a time zone: write one such as \"Asia/Seoul\" or \"+09:00\""
        ))
    }
}

impl Moment {
    /// `None` if neither the moment nor `zone` says where it is.
    pub fn timestamp(self, zone: Option<&TimeZone>) -> Option<Timestamp> {
        self.offset
            .map(TimeZone::fixed)
            .as_ref()
            .or(zone)?
            .to_timestamp(self.civil)
            .ok()
    }
}

/// Reads year, month, day and then time. What is left out runs to its end, so "23:59" includes
/// 23:59:59.
impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let example =
            "write year first, such as \"2026-03-15 23:59\" or \"2026-03-15 23:59 +09:00\"";
        moment(text.trim()).ok_or_else(|| format!("`{text}` is not a date and time: {example}"))
    }
}

fn moment(text: &str) -> Option<Moment> {
    // A minus sign starts an offset only after a time of day.
    let zone_at = text
        .find(':')
        .and_then(|colon| Some(colon + text[colon..].find(['+', '-', 'Z', 'z', 'U', 'K'])?));
    let (local, offset) = match zone_at {
        Some(at) => (&text[..at], Some(offset(&text[at..])?)),
        None => (text, None),
    };
    let fields: Vec<&str> = local
        .split(|c| "-./:_ Tt년월일시분초".contains(c))
        .filter(|it| !it.is_empty())
        .collect();
    let (year, rest) = fields.split_first().filter(|(year, _)| year.len() == 4)?;
    if !fields
        .iter()
        .all(|field| field.bytes().all(|byte| byte.is_ascii_digit()))
    {
        return None;
    }
    let rest: Vec<i8> = rest
        .iter()
        .take(5)
        .map(|field| field.parse().ok())
        .collect::<Option<_>>()?;
    let at = |month, day, hour, minute, second| {
        DateTime::new(year.parse().ok()?, month, day, hour, minute, second, 0).ok()
    };
    let civil = match rest[..] {
        [month, day] | [month, day, 24, 0] | [month, day, 24, 0, 0] => at(month, day, 23, 59, 59),
        [month, day, hour, minute] => at(month, day, hour, minute, 59),
        [month, day, hour, minute, second] if fields.len() <= 7 => {
            at(month, day, hour, minute, second)
        }
        _ => None,
    }?;
    Some(Moment { civil, offset })
}

fn offset(text: &str) -> Option<Offset> {
    let (sign, digits) = match text.strip_prefix("UTC").unwrap_or(text) {
        "Z" | "z" | "" if !text.is_empty() => return Some(Offset::UTC),
        "KST" => (1, "9"),
        signed => (
            if signed.starts_with('-') { -1 } else { 1 },
            signed.strip_prefix(['+', '-'])?,
        ),
    };
    let (hours, minutes) = match digits.split_once(':') {
        Some(parts) => parts,
        None if digits.len() == 4 => digits.split_at_checked(2)?,
        None => (digits, "0"),
    };
    let (hours, minutes) = (
        hours.parse::<u8>().ok()?,
        minutes.parse::<u8>().ok().filter(|&it| it < 60)?,
    );
    Offset::from_seconds(sign * (i32::from(hours) * 3600 + i32::from(minutes) * 60)).ok()
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text,
            toml::Value::Datetime(bare) => bare.to_string(),
            other => other.to_string(),
        };
        text.parse().map_err(de::Error::custom)
    }
}

/// Writes what `from_str` reads.
impl serde::Serialize for Moment {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let offset = self
            .offset
            .map(|offset| format!(" {offset}"))
            .unwrap_or_default();
        serializer.collect_str(&format_args!(
            "{}{offset}",
            self.civil.strftime("%Y-%m-%d %H:%M:%S")
        ))
    }
}

impl JsonSchema for Moment {
    fn schema_name() -> Cow<'static, str> {
        "Moment".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "pattern": "^\\s*[0-9]{4}[^0-9]", "examples": ["2026-03-15 23:59"]})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_seoul(text: &str) -> String {
        let moment: Moment = text.parse().unwrap();
        moment
            .timestamp(Some(&TimeZone::get("Asia/Seoul").unwrap()))
            .unwrap()
            .to_string()
    }

    #[test]
    fn a_deadline_runs_to_the_end_of_what_it_names() {
        for text in [
            "2026-03-15",
            "2026-03-15 23:59",
            "2026. 3. 15. 24:00",
            "2026년 3월 15일 23시 59분",
            "2026/3/15 23:59 KST",
        ] {
            assert_eq!(in_seoul(text), "2026-03-15T14:59:59Z", "{text}");
        }
    }

    #[test]
    fn reads_the_times_of_platforms() {
        assert_eq!(in_seoul("2026-03-15-10-20-30"), "2026-03-15T01:20:30Z");
        assert_eq!(
            in_seoul("2026-03-15 10:20:30.123456000 -08:00"),
            "2026-03-15T18:20:30Z"
        );
        assert_eq!(in_seoul("2026-03-15T10:20:30Z"), "2026-03-15T10:20:30Z");
        assert_eq!(
            in_seoul("2026-03-15 10:20:30 +0530"),
            "2026-03-15T04:50:30Z"
        );
    }

    #[test]
    fn refuses_what_could_be_read_two_ways() {
        for text in [
            "03/04/2026",
            "26-03-04",
            "2026-02-30",
            "2026-03-15 11:59 PM",
            "2026-03-15 23",
            "",
            "2026-03-15 1:00+99",
        ] {
            assert!(text.parse::<Moment>().is_err(), "{text}");
        }
    }

    #[test]
    fn takes_toml_dates_with_or_without_quotes() {
        for written in ["2026-03-15T23:59:59+09:00", "\"2026-03-15 23:59 +09:00\""] {
            let assignment: Assignment = toml::from_str(&format!("deadline = {written}")).unwrap();
            let deadline = assignment.deadline.unwrap().into_inner().timestamp(None);
            assert_eq!(deadline.unwrap().to_string(), "2026-03-15T14:59:59Z");
        }
    }
}
