//! What a run may use, and how a language's allowance widens that.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Size, Time};

/// The limits that a problem states, before any language's allowance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Limits {
    /// CPU time of the whole process tree.
    pub time: Time,
    /// Peak memory in use by the whole process tree.
    pub memory: Size,
    /// `None` lets the cap grow with the answer.
    pub output: Option<Size>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Time::secs(2),
            memory: Size::mib(256),
            output: None,
        }
    }
}

impl Limits {
    /// The most that a program may print where the answer is `answer` long.
    pub fn output_cap(&self, answer: Size) -> Size {
        self.output.unwrap_or(Size(
            answer.0.saturating_mul(2).saturating_add(Size::mib(8).0),
        ))
    }
}

/// Room for a runtime's own start and footprint, which are not the student's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Allowance {
    pub time_factor: f64,
    pub extra_time: Duration,
    pub memory_factor: f64,
    pub extra_memory: Size,
}

impl Allowance {
    pub const NONE: Self = Self {
        time_factor: 1.0,
        extra_time: Duration::ZERO,
        memory_factor: 1.0,
        extra_memory: Size(0),
    };

    pub fn apply(&self, limits: Limits) -> Limits {
        Limits {
            time: Time(limits.time.0.mul_f64(self.time_factor) + self.extra_time),
            memory: Size(
                (limits.memory.0 as f64 * self.memory_factor) as u64 + self.extra_memory.0,
            ),
            output: limits.output,
        }
    }
}

/// "time ×2+1 s, memory ×2+64 MB"; empty when there is no allowance.
impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |name: &str, factor: f64, extra: Option<String>| {
            let factor = if factor == 1.0 {
                String::new()
            } else {
                format!("×{factor}")
            };
            let rule = factor + &extra.map(|extra| format!("+{extra}")).unwrap_or_default();
            (!rule.is_empty()).then(|| format!("{name} {rule}"))
        };
        let extra_time = (!self.extra_time.is_zero()).then(|| Time(self.extra_time).to_string());
        let extra_memory = (self.extra_memory.0 > 0).then(|| self.extra_memory.to_string());
        let parts = [
            describe("time", self.time_factor, extra_time),
            describe("memory", self.memory_factor, extra_memory),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// The limits that a submission ran under, as results record them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AppliedLimits {
    pub time_ms: u64,
    pub memory_kib: u64,
    /// How the language widened the problem's limits; empty if it did not.
    pub allowance: String,
}

impl AppliedLimits {
    pub fn new(stated: Limits, allowance: &Allowance) -> Self {
        let applied = allowance.apply(stated);
        Self {
            time_ms: applied.time.0.as_millis() as u64,
            memory_kib: applied.memory.0 >> 10,
            allowance: allowance.to_string(),
        }
    }
}

/// "5 s, 72 MB (time ×2+1 s, memory ×2+64 MB)"
impl fmt::Display for AppliedLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}, {}",
            Time(Duration::from_millis(self.time_ms)),
            Size::kib(self.memory_kib)
        )?;
        if self.allowance.is_empty() {
            Ok(())
        } else {
            write!(f, " ({})", self.allowance)
        }
    }
}

/// The means by which programs are confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SandboxLevel {
    None,
    Landlock,
    Namespaces,
}

impl SandboxLevel {
    /// The level to report for results of which some were made at each of the two.
    pub fn weaker(self, other: Self) -> Self {
        match (self, other) {
            (Self::Namespaces, level) | (level, Self::Namespaces) => level,
            (Self::Landlock, Self::Landlock) => Self::Landlock,
            (Self::None, _) | (_, Self::None) => Self::None,
        }
    }
}

impl fmt::Display for SandboxLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "none",
            Self::Landlock => "landlock",
            Self::Namespaces => "namespaces",
        })
    }
}
