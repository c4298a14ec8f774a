//! The JSON documents. Their field names are the interface.

use std::borrow::Cow;
use std::path::Path;

use serde::Serialize;

use crate::authoring::addition::Addition;
use crate::authoring::verify::Verification;
use crate::files;
use crate::model::{Finding, SCHEMA, Verdict};
use crate::search::{Counterexample, SearchResult};

/// The document of `verify`, `validate` and `add`.
#[derive(Serialize)]
pub struct FindingsDocument<'a> {
    schema: u32,
    findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problems: Option<Vec<Verified<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cases: Option<Vec<Added<'a>>>,
}

#[derive(Serialize)]
struct Verified<'a> {
    problem: &'a str,
    cases: usize,
    case_names: &'a [String],
    solutions: Vec<VerifiedSolution<'a>>,
    time_ms: Option<u128>,
    suggested_time_ms: Option<u128>,
    fixed: Vec<String>,
}

#[derive(Serialize)]
struct Solution<'a> {
    name: &'a str,
    expected: Verdict,
    verdict: Verdict,
}

#[derive(Serialize)]
struct VerifiedSolution<'a> {
    name: &'a str,
    expected: Verdict,
    verdict: Verdict,
    score: Option<f64>,
    /// In the order of `case_names`.
    cases: &'a [Option<Verdict>],
}

#[derive(Serialize)]
struct Added<'a> {
    source: String,
    /// `None` if it was refused.
    case: Option<&'a str>,
    stored: bool,
    solutions: Vec<Solution<'a>>,
}

fn shown(path: &Path) -> String {
    files::name_of(&files::shortened(path))
}

impl<'a> FindingsDocument<'a> {
    pub fn of(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let shortened = |finding: &Finding| Finding {
            path: finding.path.as_deref().map(files::shortened),
            ..finding.clone()
        };
        Self {
            schema: SCHEMA,
            findings: findings.into_iter().map(shortened).collect(),
            problems: None,
            cases: None,
        }
    }

    pub fn of_verifications(reports: &'a [Verification]) -> Self {
        let verified = |report: &'a Verification| Verified {
            problem: &report.problem,
            cases: report.cases.len(),
            case_names: &report.cases,
            solutions: report
                .solutions
                .iter()
                .map(|it| VerifiedSolution {
                    score: it.score,
                    cases: &it.verdicts,
                    name: &it.name,
                    expected: it.expected,
                    verdict: it.verdict,
                })
                .collect(),
            time_ms: report
                .timing
                .as_ref()
                .map(|timing| timing.limit.0.as_millis()),
            suggested_time_ms: report
                .timing
                .as_ref()
                .and_then(|timing| timing.suggested)
                .map(|limit| limit.0.as_millis()),
            fixed: report.fixed.iter().map(|path| shown(path)).collect(),
        };
        Self {
            problems: Some(reports.iter().map(verified).collect()),
            ..Self::of(reports.iter().flat_map(|report| &report.findings))
        }
    }

    pub fn of_additions(additions: &'a [Addition], is_dry_run: bool) -> Self {
        let added = |addition: &'a Addition| Added {
            source: shown(&addition.origin),
            case: addition.case.as_ref().map(|case| &*case.name),
            stored: addition.case.is_some() && !is_dry_run,
            solutions: addition
                .solutions
                .iter()
                .map(|it| Solution {
                    name: &it.name,
                    expected: it.expected,
                    verdict: it.verdict,
                })
                .collect(),
        };
        Self {
            cases: Some(additions.iter().map(added).collect()),
            ..Self::of(additions.iter().flat_map(|addition| &addition.findings))
        }
    }
}

/// A counterexample in the documents of `stress` and `run --shrink`.
#[derive(Serialize)]
pub struct CounterexampleJson<'a> {
    input: Cow<'a, str>,
    expected: Cow<'a, str>,
    actual: Cow<'a, str>,
    verdict: Verdict,
    message: &'a str,
}

impl<'a> CounterexampleJson<'a> {
    pub fn of(found: &'a Counterexample) -> Self {
        let [input, expected, actual] = [&found.input, &found.expected, &found.actual]
            .map(|bytes| String::from_utf8_lossy(bytes));
        Self {
            input,
            expected,
            actual,
            verdict: found.verdict(),
            message: &found.result.message,
        }
    }
}

/// The document of `stress`.
#[derive(Serialize)]
pub struct StressDocument<'a> {
    schema: u32,
    seed: u64,
    tried: usize,
    counterexample: Option<CounterexampleJson<'a>>,
    /// The case that `--save` made.
    saved: Option<&'a str>,
}

impl<'a> StressDocument<'a> {
    pub fn of(seed: u64, result: &'a SearchResult, saved: Option<&'a Addition>) -> Self {
        let (counterexample, saved) = (
            result.counterexample.as_ref().map(CounterexampleJson::of),
            saved.and_then(|it| it.case.as_ref()),
        );
        Self {
            schema: SCHEMA,
            seed,
            tried: result.tried,
            counterexample,
            saved: saved.map(|case| &*case.name),
        }
    }
}
