//! What a broken rule or a rubric item costs.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

const MOST_POINTS: f64 = 1e6;
const FORMS: &str = r#"a cost is a number of points, such as 5, or a share, such as "50%""#;

/// It is written as `5` or as `"50%"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub enum Cost {
    Points(f64),
    /// Of what the problem is worth.
    Percent(f64),
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = r#"a cost is a number of points, such as 5, or a share, such as "50%""#
)]
enum Written {
    Number(f64),
    Text(String),
}

/// Something that a person judges, and that is a deduction once it is ticked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RubricItem {
    /// What the student reads, such as "unclear names".
    pub name: String,
    /// Points, or a share of the problem's points such as "10%". Default: nothing.
    #[serde(default)]
    pub cost: Option<Cost>,
}

impl Cost {
    /// The points that it takes off a problem that is worth `max_score`.
    pub fn points(self, max_score: f64) -> f64 {
        match self {
            Self::Points(points) => points,
            Self::Percent(percent) => max_score * percent / 100.0,
        }
    }

    /// The same cost, where the problem is worth `factor` times as much.
    pub fn scaled(self, factor: f64) -> Self {
        match self {
            Self::Points(points) => Self::Points(points * factor),
            share => share,
        }
    }
}

impl std::str::FromStr for Cost {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Written::Text(text.to_owned()).try_into()
    }
}

impl TryFrom<Written> for Cost {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse::<f64>().map_err(|_| FORMS);
        let cost = match written {
            Written::Number(points) => Self::Points(points),
            Written::Text(text) => match text.trim().strip_suffix(['%', '％']) {
                Some(percent) => Self::Percent(number(percent)?),
                None => Self::Points(number(&text)?),
            },
        };
        match cost {
            Self::Points(number) | Self::Percent(number) if number < 0.0 => {
                Err("a cost is taken off, so write it without a minus sign".into())
            }
            Self::Points(0.0..=MOST_POINTS) | Self::Percent(0.0..=100.0) => Ok(cost),
            _ => Err(format!("a cost is at most 100%, or {MOST_POINTS} points")),
        }
    }
}

impl From<Cost> for Written {
    fn from(cost: Cost) -> Self {
        match cost {
            Cost::Points(points) => Self::Number(points),
            Cost::Percent(_) => Self::Text(cost.to_string()),
        }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Points(points) => write!(f, "{points}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

impl JsonSchema for Cost {
    fn schema_name() -> Cow<'static, str> {
        "Cost".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": ["number", "string"],
            "minimum": 0,
            "pattern": "^\\s*[0-9.]+\\s*%?\\s*$",
            "examples": [5, "50%"]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cost_is_points_or_a_share_of_the_problem() {
        let points = |text: &str| text.parse::<Cost>().map(|cost| cost.points(20.0));
        assert_eq!(points("5"), Ok(5.0));
        assert_eq!(points(" 12.5 % "), Ok(2.5));
        for mistake in ["-5", "-5%", "150%", "half", "", "NaN", "inf"] {
            assert!(points(mistake).is_err(), "{mistake}");
        }
    }
}
