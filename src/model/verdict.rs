//! How a process ended, what the checker said, and the verdict that the two make.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Difference;

/// The result of a case or of a submission, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "PE")]
    PresentationError,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    #[serde(rename = "JE")]
    JudgeError,
}

/// How a submission's process ended, measured against its limits. Several can hold at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ending {
    pub over_memory: bool,
    pub over_output: bool,
    pub over_time: bool,
    pub crashed: bool,
}

/// What a checker said of an output.
#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    Accepted,
    /// Accepted, with a score or a remark, as Kattis has it. Where scores have no maximum, `credit`
    /// can pass 1.
    Scored {
        credit: f64,
        message: String,
    },
    /// Worth `credit` of the case, which is above 0 and below 1.
    Partial {
        credit: f64,
        message: String,
    },
    Wrong {
        message: String,
        difference: Option<Box<Difference>>,
    },
    /// The right tokens in the wrong layout.
    Layout {
        message: String,
        difference: Option<Box<Difference>>,
    },
    /// The checker itself failed, which says nothing of the submission.
    Failed {
        message: String,
    },
}

impl Ruling {
    pub fn difference(&self) -> Option<&Difference> {
        match self {
            Self::Wrong { difference, .. } | Self::Layout { difference, .. } => {
                difference.as_deref()
            }
            _ => None,
        }
    }

    /// The share of the case's worth that the output earns.
    pub fn credit(&self) -> f64 {
        match self {
            Self::Accepted => 1.0,
            Self::Scored { credit, .. } | Self::Partial { credit, .. } => *credit,
            Self::Wrong { .. } | Self::Layout { .. } | Self::Failed { .. } => 0.0,
        }
    }
}

impl Ending {
    pub fn is_clean(self) -> bool {
        self == Self::default()
    }
}

impl Verdict {
    /// A case's verdict. The `ruling` matters only after a clean ending, and then it must exist.
    pub fn of_case(ending: Ending, ruling: Option<&Ruling>) -> Self {
        match (ending, ruling) {
            (
                Ending {
                    over_memory: true, ..
                },
                _,
            ) => Self::MemoryLimit,
            (
                Ending {
                    over_output: true, ..
                },
                _,
            ) => Self::OutputLimit,
            (
                Ending {
                    over_time: true, ..
                },
                _,
            ) => Self::TimeLimit,
            (Ending { crashed: true, .. }, _) => Self::RuntimeError,
            (_, Some(Ruling::Accepted | Ruling::Scored { .. })) => Self::Accepted,
            (_, Some(Ruling::Partial { .. } | Ruling::Wrong { .. })) => Self::WrongAnswer,
            (_, Some(Ruling::Layout { .. })) => Self::PresentationError,
            (_, Some(Ruling::Failed { .. }) | None) => Self::JudgeError,
        }
    }

    /// A submission's verdict, from those of its cases in case order.
    pub fn of_submission(cases: impl Iterator<Item = Self> + Clone) -> Self {
        let first = |wanted: fn(&Self) -> bool| cases.clone().find(wanted);
        first(|&verdict| verdict == Self::JudgeError)
            .or_else(|| first(|&verdict| verdict != Self::Accepted))
            .unwrap_or(Self::Accepted)
    }

    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub fn name(self, locale: super::Locale) -> &'static str {
        let (_, english, korean) = self.names();
        locale.pick(english, korean)
    }

    fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted", "정답"),
            Self::WrongAnswer => ("WA", "wrong answer", "오답"),
            Self::PresentationError => ("PE", "presentation error", "출력 형식 오류"),
            Self::TimeLimit => ("TLE", "time limit exceeded", "시간 초과"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded", "메모리 초과"),
            Self::OutputLimit => ("OLE", "output limit exceeded", "출력 초과"),
            Self::RuntimeError => ("RE", "run-time error", "런타임 에러"),
            Self::CompileError => ("CE", "compile error", "컴파일 에러"),
            Self::JudgeError => ("JE", "judge error", "채점 오류"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    fn ending(flags: &str) -> Ending {
        Ending {
            over_memory: flags.contains('m'),
            over_output: flags.contains('o'),
            over_time: flags.contains('t'),
            crashed: flags.contains('c'),
        }
    }

    #[test]
    fn limits_and_crashes_come_before_the_checker() {
        let wrong = Ruling::Wrong {
            message: String::new(),
            difference: None,
        };
        let layout = Ruling::Layout {
            message: String::new(),
            difference: None,
        };
        let partial = Ruling::Partial {
            credit: 0.5,
            message: String::new(),
        };
        let failed = Ruling::Failed {
            message: String::new(),
        };
        let table = [
            ("motc", Some(&Ruling::Accepted), MemoryLimit),
            ("otc", Some(&wrong), OutputLimit),
            ("tc", Some(&wrong), TimeLimit),
            ("c", Some(&Ruling::Accepted), RuntimeError),
            ("c", None, RuntimeError),
            ("", Some(&Ruling::Accepted), Accepted),
            ("", Some(&wrong), WrongAnswer),
            ("", Some(&partial), WrongAnswer),
            ("", Some(&layout), PresentationError),
            ("", Some(&failed), JudgeError),
            ("", None, JudgeError),
        ];
        for (flags, ruling, expected) in table {
            assert_eq!(
                Verdict::of_case(ending(flags), ruling),
                expected,
                "{flags} {ruling:?}"
            );
        }
    }

    #[test]
    fn a_judge_error_outranks_the_first_failure() {
        let of = |cases: &[Verdict]| Verdict::of_submission(cases.iter().copied());
        assert_eq!(of(&[Accepted, Accepted]), Accepted);
        assert_eq!(of(&[Accepted, TimeLimit, WrongAnswer]), TimeLimit);
        assert_eq!(of(&[WrongAnswer, JudgeError]), JudgeError);
    }
}
