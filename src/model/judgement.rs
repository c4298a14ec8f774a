//! The result of judging one submission. The field names are the JSON interface.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::deduction::{Deduction, Location};
use super::defect::Defect;
use super::near_miss::NearMiss;
use super::rounding::{round_score, round_score_of, serialize_optional_score, serialize_score};
use super::text::{are_readings_of_same_bytes, hexadecimal, is_binary};
use super::{AppliedLimits, Difference, Hint, Locale, SandboxLevel, Verdict};

/// The version of every JSON document that the judge prints.
pub const SCHEMA: u32 = 1;

/// One submission's verdict and score on one problem, with each case's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub problem: String,
    pub submission: String,
    pub language: Option<String>,
    pub verdict: Verdict,
    /// Final and rounded; `None` for `JE`.
    #[serde(serialize_with = "serialize_optional_score")]
    pub score: Option<f64>,
    /// Before deductions, penalties and the teacher's changes. Rounded: further sums start from
    /// `earned`.
    #[serde(serialize_with = "serialize_optional_score")]
    pub raw_score: Option<f64>,
    #[serde(serialize_with = "serialize_score")]
    pub max_score: f64,
    /// The unrounded share of `max_score` that the cases earned; `None` for `JE`. It passes 1 only
    /// where a checker's scores have no maximum.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earned: Option<f64>,
    /// The compiler's words for `CE`, the cause for `JE`, else the first failing case's message.
    pub message: String,
    /// Repairs made on the judge's copy, and choices made for the student.
    pub notes: Vec<String>,
    /// Hints that come from the source or the compiler; those of a run are with its case.
    pub hints: Vec<Hint>,
    /// What the compiler said about the student's own files, although it built them.
    #[serde(default)]
    pub warnings: String,
    pub limits: Option<AppliedLimits>,
    pub sandbox: SandboxLevel,
    /// The compiler's or interpreter's version.
    pub toolchain: Option<String>,
    /// BLAKE3 of the source files as handed in, whatever their names.
    pub source_hash: Option<String>,
    /// What each folder of cases earned, before penalties. Empty for a Kattis package.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupScore>,
    #[serde(default)]
    pub deductions: Vec<Deduction>,
    /// Sought only on request. It changes no score.
    #[serde(default)]
    pub near_miss: Option<NearMiss>,
    pub cases: Vec<CaseResult>,
}

/// The points of one group of cases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    pub score: f64,
    pub max_score: f64,
    /// Why the score is not what its passed cases would give.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<GroupReason>,
}

/// The rule that decided a group's score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GroupReason {
    /// A case of this other group, which it requires, has failed.
    Requires(String),
    AllOrNothing,
    WeakestCase,
    PartialCredit,
}

/// How a program did on one case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub group: String,
    /// `None` if the case was not run.
    pub verdict: Option<Verdict>,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub message: String,
    /// The share of the case's worth that was earned, from 0 to 1.
    pub credit: f64,
    /// The run was near its time limit, starved or disturbed, and was repeated alone.
    pub repeated: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<Hint>,
    /// The last place in the student's own source before a crash.
    #[serde(default)]
    pub location: Option<Location>,
    /// What a checking build saw there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Defect>,
    /// What the case's author tells a student who fails it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case_hint: Option<String>,
    /// Kept for failures only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// What explains a failed case. Every part is cut short, and every part can give a secret case
/// away.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The command line that runs the case by hand, if it is more than a file of input.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub command: String,
    /// The setup and the call, if the case calls a function.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub call: String,
    /// What the framework said of a unit test, or the compiler of a call or a test.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub details: String,
    /// The line of source at the result's `location`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub code: String,
    /// The first few files that the case gives the program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileClip>,
    pub input: Clip,
    pub difference: Option<Difference>,
    /// The start of the output, where there is no `difference`.
    pub output: Clip,
    pub stderr: Clip,
    /// The end of an interactive exchange: `> ` marks what the program read, `< ` what it printed.
    pub transcript: Clip,
    /// A short hash of the output's tokens: equal hashes are the same wrong answer.
    pub output_hash: String,
}

/// Text for display that may have been cut short. It can hold control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clip {
    pub text: String,
    pub cut: bool,
}

/// The start of a file, for display.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileClip {
    pub name: String,
    #[serde(flatten)]
    pub content: Clip,
}

impl Clip {
    /// The same as `of` for text. Other data is shown in hexadecimal.
    pub fn of_any(bytes: &[u8], limit: usize) -> Self {
        const SHOWN: usize = 64;
        if !is_binary(bytes) {
            return Self::of(bytes, limit);
        }
        Self {
            text: hexadecimal(&bytes[..bytes.len().min(SHOWN)]),
            cut: bytes.len() > SHOWN,
        }
    }

    /// The first `limit` bytes, decoded for display.
    pub fn of(bytes: &[u8], limit: usize) -> Self {
        let cut = bytes.len() > limit;
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(limit)]);
        let text = if cut {
            text.trim_end_matches('\u{fffd}')
        } else {
            &text
        };
        Self {
            text: text.to_owned(),
            cut,
        }
    }
}

impl Difference {
    /// Whether the two tokens are the same bytes, read in two encodings.
    pub fn may_be_of_encoding(&self) -> bool {
        let [expected, actual] =
            [&self.expected, &self.actual].map(|side| side.text.get(side.mark.clone()));
        expected
            .zip(actual)
            .is_some_and(|(expected, actual)| are_readings_of_same_bytes(expected, actual))
    }
}

impl CaseResult {
    pub fn failed(&self) -> bool {
        self.verdict
            .is_some_and(|verdict| verdict != Verdict::Accepted)
    }

    /// A recursion without end meets the memory limit, as the stack may use all of that.
    pub fn has_crashed(&self) -> bool {
        match self.verdict {
            Some(Verdict::MemoryLimit) => self.hint == Some(Hint::DeepRecursion),
            verdict => verdict == Some(Verdict::RuntimeError),
        }
    }

    /// "main.c:12: division by zero", as far as it is known.
    pub fn crash(&self, locale: Locale) -> Option<String> {
        let location = self.location.as_ref()?;
        Some(match self.cause {
            Some(cause) => format!("{location}: {}", cause.text(locale)),
            None => location.to_string(),
        })
    }
}

impl Judgement {
    /// Whether it failed to compile as a whole, and not just for some calls or tests.
    pub fn did_not_build(&self) -> bool {
        self.verdict == Verdict::CompileError
            && self.cases.iter().all(|case| case.verdict.is_none())
    }

    /// Whether it ran and failed, so that an edit might make it pass.
    pub fn may_be_near_miss(&self) -> bool {
        ![Verdict::Accepted, Verdict::JudgeError].contains(&self.verdict) && !self.did_not_build()
    }

    /// Whether it has any that is not waived.
    pub fn has_deductions(&self) -> bool {
        self.deductions.iter().any(|deduction| !deduction.waived)
    }

    /// Whether it, or one of its cases, has this hint.
    pub fn has_hint(&self, hint: Hint) -> bool {
        self.hints.contains(&hint) || self.cases.iter().any(|case| case.hint == Some(hint))
    }

    /// The hints that the authors of its failed cases wrote, each once.
    pub fn case_hints(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        let hints = self
            .cases
            .iter()
            .filter_map(|case| case.case_hint.as_deref());
        hints
            .map(str::trim)
            .filter(|hint| seen.insert(*hint))
            .collect()
    }

    /// Each group's name, with its rounded score and worth. Empty where the total tells the same.
    pub fn group_points(&self) -> Vec<(&str, f64, f64)> {
        if self.groups.len() < 2 || self.did_not_build() {
            return Vec::new();
        }
        let groups = self.groups.iter();
        groups
            .map(|it| {
                (
                    &*it.name,
                    round_score_of(it.score, it.max_score),
                    round_score(it.max_score),
                )
            })
            .collect()
    }

    /// The failed case with the shortest input, as far as the evidence tells.
    pub fn plainest_failure(&self) -> Option<(&CaseResult, &Evidence)> {
        let failed = self.cases.iter().filter(|case| case.failed());
        failed
            .filter_map(|case| Some((case, case.evidence.as_deref()?)))
            .min_by_key(|(_, evidence)| (evidence.input.cut, evidence.input.text.len()))
    }

    /// The case that gave the submission its verdict.
    pub fn deciding_case(&self) -> Option<&CaseResult> {
        self.cases
            .iter()
            .find(|case| case.failed() && case.verdict == Some(self.verdict))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clip_does_not_end_in_half_a_character() {
        assert_eq!(
            Clip::of("가나".as_bytes(), 4),
            Clip {
                text: "가".into(),
                cut: true
            }
        );
    }
}
