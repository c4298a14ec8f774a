//! Points that are lost outside the cases. The field names are the JSON interface.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::cost::Cost;
use super::defect::Defect;
use super::hint::Locale;
use super::rounding::serialize_score;

/// A line of the student's own source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// As it was handed in.
    pub file: String,
    pub line: usize,
}

/// Who has found a deduction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeductionKind {
    /// The judge.
    #[default]
    Rule,
    /// A person.
    Rubric,
}

/// A rule that a submission breaks, or a rubric item that was ticked for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deduction {
    pub kind: DeductionKind,
    pub name: String,
    /// What its `cost` comes to, or 0 if it is waived.
    #[serde(serialize_with = "serialize_score")]
    pub points: f64,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
    /// `None` if it only flags.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub waived: bool,
    /// What `message` says, as data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breach: Option<Breach>,
    /// The case that showed it. If that is secret, all but the name and the points are too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// The lines that break the rule, or what a linter printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub details: String,
}

/// How a rule is broken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Breach {
    /// These names of its `forbid`.
    Uses(Vec<String>),
    /// These names of its `require`.
    Lacks(Vec<String>),
    Defect(Defect),
    /// The linter of this name objects.
    Linter(String),
}

impl Breach {
    pub fn text(&self, locale: Locale) -> String {
        let quoted = |names: &[String]| format!("`{}`", names.join("`, `"));
        match self {
            Self::Uses(names) => locale.pick(
                format!("it uses {}, which this rule forbids", quoted(names)),
                format!("사용이 금지된 항목을 썼습니다: {}", quoted(names)),
            ),
            Self::Lacks(names) => locale.pick(
                format!("it does not use {}, which is required", quoted(names)),
                format!("꼭 써야 하는 항목을 쓰지 않았습니다: {}", quoted(names)),
            ),
            Self::Defect(defect) => defect.text(locale),
            Self::Linter(name) => locale.pick(
                format!("it does not pass {name}"),
                format!("{name} 검사를 통과하지 못했습니다."),
            ),
        }
    }
}

impl Deduction {
    /// Its unrounded points, on a problem that is worth `max_score`.
    pub fn due(&self, max_score: f64) -> f64 {
        let cost = self.cost.filter(|_| !self.waived);
        cost.map_or(0.0, |cost| cost.points(max_score))
    }

    /// Its message in a reader's language.
    pub fn text(&self, locale: Locale) -> String {
        let in_locale = self.breach.as_ref().map(|breach| breach.text(locale));
        in_locale.unwrap_or_else(|| self.message.clone())
    }

    /// The same after its place.
    pub fn sentence(&self, locale: Locale) -> String {
        match self.place().as_str() {
            "" => self.text(locale),
            place => format!("{place}: {}", self.text(locale)),
        }
    }

    /// What stands in place of the message, if its case is secret.
    pub fn concealed_text(locale: Locale) -> &'static str {
        locale.pick(
            "a secret case shows this, so its line is not given; try inputs at the limits, and \
             empty ones",
            "비공개 테스트에서 발견되어 위치는 알려 주지 않습니다. 가장 큰 입력과 빈 입력으로 \
             확인해 보세요.",
        )
    }

    /// "main.c:12", as far as it is known.
    pub fn place(&self) -> String {
        let line = self.line.map(|line| format!(":{line}"));
        self.file.iter().cloned().chain(line).collect()
    }
}

/// What `deductions` leave of the share `earned` of a problem, in unrounded points.
pub fn after_deductions(earned: f64, max_score: f64, deductions: &[Deduction]) -> f64 {
    let due: f64 = deductions.iter().map(|it| it.due(max_score)).sum();
    (earned * max_score - due).max(0.0)
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
