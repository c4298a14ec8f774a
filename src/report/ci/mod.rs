//! Reports for CI. Results and findings first become one `Report` of checks, which each format then
//! writes.
//!
//! But for Gradescope's, they are for whoever owns the problems: like the terminal, they show what
//! secret cases hold.

mod annotations;
mod gradescope;
mod junit;
mod markdown;

use std::fmt::Write;
use std::path::{Path, PathBuf};

pub use annotations::annotations;
pub use gradescope::gradescope;
pub use junit::junit;
pub use markdown::markdown;

use crate::class::results::Results;
use crate::files;
use crate::model::text::count;
use crate::model::{
    CaseResult, Deduction, Difference, Finding, Judgement, Level, Locale, Verdict, round_score,
};

/// The checks that one command made, ready for any CI format.
pub struct Report {
    command: &'static str,
    headline: String,
    suites: Vec<Suite>,
}

/// One submission, or one problem.
struct Suite {
    name: String,
    state: State,
    /// The verdict and score, or the number of findings.
    result: String,
    checks: Vec<Check>,
    /// What a reader should see without opening anything.
    remarks: Vec<Check>,
}

/// One case, or one finding.
#[derive(Clone, Default)]
struct Check {
    name: String,
    state: State,
    /// A verdict's or a finding's code.
    code: &'static str,
    message: String,
    detail: String,
    cpu_ms: f64,
    path: Option<PathBuf>,
    line: Option<usize>,
    column: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    #[default]
    Passed,
    Skipped,
    Warned,
    Failed,
    /// The judge's failure, not that of what was judged.
    Broken,
}

impl Report {
    pub fn of_run(judgements: &[Judgement]) -> Self {
        let suites = judgements.iter().map(|judgement| {
            let path = Some(PathBuf::from(&judgement.submission));
            Suite::of_judgement(
                format!("{}: {}", judgement.problem, judgement.submission),
                judgement,
                path,
            )
        });
        Self::of_submissions("run", suites.collect())
    }

    pub fn of_class(results: &Results) -> Self {
        let graded = results.results.iter().map(|graded| {
            Suite::of_judgement(
                format!("{}: {}", graded.student, graded.judgement.problem),
                &graded.judgement,
                None,
            )
        });
        let mut report = Self::of_submissions("grade", graded.collect());
        for missing in &results.missing {
            let name = format!("{}: {}", missing.student, missing.problem);
            report.suites.push(
                match missing
                    .pending
                    .as_ref()
                    .filter(|_| missing.cell().is_pending())
                {
                    Some(reason) => Suite::of_absence(name, State::Broken, "pending", reason),
                    None => {
                        Suite::of_absence(name, State::Failed, "missing", "no program was found")
                    }
                },
            );
        }
        for file in &results.unmatched {
            report.suites.push(Suite::of_absence(
                file.path.clone(),
                State::Warned,
                "unmatched",
                &file.reason,
            ));
        }
        let _ = write!(
            report.headline,
            ", {} missing, {} unmatched",
            results.missing.len(),
            results.unmatched.len()
        );
        report
    }

    /// `problems` are the ids of all that were checked. With `strict`, a warning fails.
    pub fn of_findings<'a>(
        problems: impl IntoIterator<Item = &'a str>,
        findings: &'a [Finding],
        strict: bool,
    ) -> Self {
        let mut ids: Vec<&str> = Vec::new();
        for id in problems
            .into_iter()
            .chain(findings.iter().map(|finding| &*finding.problem))
        {
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        let suite = |id: &&str| {
            let own: Vec<&Finding> = findings
                .iter()
                .filter(|finding| finding.problem == *id)
                .collect();
            let remarks: Vec<Check> = own
                .iter()
                .map(|finding| Check::of_finding(finding, strict))
                .collect();
            let clean = vec![Check {
                name: "verify".into(),
                ..Check::default()
            }];
            Suite {
                name: id.to_string(),
                state: remarks
                    .iter()
                    .map(|check| check.state)
                    .max()
                    .unwrap_or_default(),
                result: tally(own.into_iter()),
                checks: if remarks.is_empty() {
                    clean
                } else {
                    remarks.clone()
                },
                remarks,
            }
        };
        let headline = format!(
            "{}: {}",
            count(ids.len(), "problem"),
            tally(findings.iter())
        );
        Self {
            command: "verify",
            headline,
            suites: ids.iter().map(suite).collect(),
        }
    }

    fn of_submissions(command: &'static str, suites: Vec<Suite>) -> Self {
        let accepted = suites
            .iter()
            .filter(|suite| suite.state == State::Passed)
            .count();
        Self {
            command,
            headline: format!(
                "{accepted} of {} accepted",
                count(suites.len(), "submission")
            ),
            suites,
        }
    }
}

fn tally<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let (errors, warnings): (Vec<_>, Vec<_>) =
        findings.partition(|finding| finding.level == Level::Error);
    format!(
        "{}, {}",
        count(errors.len(), "error"),
        count(warnings.len(), "warning")
    )
}

fn state_of(verdict: Option<Verdict>) -> State {
    match verdict {
        None => State::Skipped,
        Some(Verdict::Accepted) => State::Passed,
        Some(Verdict::JudgeError) => State::Broken,
        Some(_) => State::Failed,
    }
}

impl Suite {
    fn of_judgement(name: String, judgement: &Judgement, path: Option<PathBuf>) -> Self {
        let (verdict, state) = (judgement.verdict, state_of(Some(judgement.verdict)));
        let mut checks: Vec<Check> = judgement.cases.iter().map(Check::of_case).collect();
        let remark = match judgement.deciding_case() {
            _ if verdict == Verdict::Accepted => None,
            Some(case) => Some(Check::of_case(case)),
            // No case failed, so without this a reader would see only skipped tests.
            None => {
                let message = judgement.message.clone();
                let build = Check {
                    name: "build".into(),
                    state,
                    code: verdict.code(),
                    message,
                    ..Check::default()
                };
                checks.insert(0, build.clone());
                Some(build)
            }
        };
        let mut remarks = Vec::from_iter(remark.map(|check| Check {
            path: path.clone(),
            ..check
        }));
        for deduction in judgement.deductions.iter().filter(|it| !it.waived) {
            let check = Check::of_deduction(deduction, path.as_deref());
            checks.push(check.clone());
            remarks.push(check);
        }
        let result = match judgement.score {
            Some(score) => format!(
                "{verdict} {}/{}",
                round_score(score),
                round_score(judgement.max_score)
            ),
            None => verdict.to_string(),
        };
        Self {
            name,
            state,
            result,
            checks,
            remarks,
        }
    }

    fn of_absence(name: String, state: State, code: &'static str, message: &str) -> Self {
        let check = Check {
            name: "hand-in".into(),
            state,
            code,
            message: message.into(),
            ..Check::default()
        };
        Self {
            name,
            state,
            result: code.into(),
            checks: vec![check.clone()],
            remarks: vec![check],
        }
    }
}

impl Check {
    fn of_case(case: &CaseResult) -> Self {
        Self {
            name: case.name.clone(),
            state: state_of(case.verdict),
            code: case.verdict.map_or("", Verdict::code),
            message: case.message.clone(),
            detail: Self::detail(case, Locale::En),
            cpu_ms: case.cpu_ms,
            ..Self::default()
        }
    }

    /// A case's hint and evidence, as paragraphs that follow its message.
    fn detail(case: &CaseResult, locale: Locale) -> String {
        let crash = case.crash(locale).unwrap_or_default();
        let mut parts = vec![("crashed at", "오류 위치", &*crash)];
        parts.extend(case.hint.map(|hint| ("hint", "도움말", hint.text(locale))));
        parts.extend(
            case.case_hint
                .as_deref()
                .map(|hint| ("hint", "도움말", hint)),
        );
        let files = case.evidence.iter().flat_map(|evidence| &evidence.files);
        let files: String = files
            .map(|file| format!("== {}\n{}\n", file.name, file.content.text.trim_end()))
            .collect();
        if let Some(evidence) = &case.evidence {
            parts.push(("command", "실행 명령", &evidence.command));
            parts.push(("call", "호출", &evidence.call));
            parts.push(("details", "자세한 내용", &evidence.details));
            parts.push(("files", "파일", &files));
            parts.push(("input", "입력", &evidence.input.text));
            if let Some(Difference { expected, actual }) = &evidence.difference {
                parts.extend([
                    ("expected", "정답", &*expected.text),
                    ("got", "실제 출력", &*actual.text),
                ]);
            }
            parts.push(("output", "실제 출력", &evidence.output.text));
            parts.push(("transcript", "주고받은 내용", &evidence.transcript.text));
            parts.push(("standard error", "표준 오류", &evidence.stderr.text));
        }
        let shown = parts.into_iter().filter(|(.., text)| !text.is_empty());
        shown
            .map(|(english, korean, text)| {
                format!("\n\n{}:\n{}", locale.pick(english, korean), text.trim_end())
            })
            .collect()
    }

    /// It changes no verdict, so it fails no check. `submission` is a file or a folder.
    fn of_deduction(deduction: &Deduction, submission: Option<&Path>) -> Self {
        let file = |submission: &Path| match &deduction.file {
            Some(file) if submission.is_dir() => submission.join(file),
            _ => submission.to_owned(),
        };
        let (name, points) = (&deduction.name, deduction.points);
        Self {
            name: name.clone(),
            state: State::Warned,
            code: "deduction",
            message: format!("{name} (-{points}): {}", deduction.sentence(Locale::En)),
            path: submission.map(file),
            line: deduction.line,
            ..Self::default()
        }
    }

    fn of_finding(finding: &Finding, strict: bool) -> Self {
        let place = finding
            .path
            .as_deref()
            .map(|path| files::name_of(&files::shortened(path)));
        let line = finding
            .line
            .map(|line| format!(":{line}"))
            .unwrap_or_default();
        Self {
            name: place.map_or_else(|| finding.code.to_owned(), |place| format!("{place}{line}")),
            state: if strict || finding.level == Level::Error {
                State::Failed
            } else {
                State::Warned
            },
            code: finding.code,
            message: finding.message.clone(),
            path: finding.path.clone(),
            line: finding.line,
            column: finding.column,
            ..Self::default()
        }
    }
}
