//! How to call a checker or an interactor, and what its ending means. Nothing here runs or reads
//! anything.
//!
//! A program has ruled only if it ended in a way that its protocol defines. All else is
//! `Ruling::Failed`.

use std::ffi::OsString;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::number;
use crate::language::runtime::crash;
use crate::model::{Clip, Ruling};

/// The most bytes of a checker's words that a message keeps.
const LONGEST_MESSAGE: usize = 1000;

/// The number in testlib's `_pc(n)` that means full marks.
const FULLY_CORRECT: f64 = 200.0;

const JUDGE_MESSAGE: &str = "judgemessage.txt";
const TEAM_MESSAGE: &str = "teammessage.txt";
const SCORE: &str = "score.txt";
const MULTIPLIER: &str = "score_multiplier.txt";
pub const INTERACTOR_OUTPUT: &str = "output";
const NEXT_PASS: &str = "nextpass.in";

/// The convention by which a program is called, and by which it reports its ruling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

/// What a program is called for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Checker,
    Interactor,
}

/// What becomes of the file that a testlib interactor writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Written {
    /// Its tokens must be those of the case's answer.
    Compare,
    /// The interactor's status alone decides.
    Ignore,
}

/// What the points that a checker reports for a case mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Points {
    /// This many earn the whole case, and fewer are a wrong answer with partial credit.
    OutOf(f64),
    /// This many earn the whole case, and an output that earns fewer is accepted all the same.
    AcceptedOutOf(f64),
    /// They have no maximum and are the case's credit. Where none are reported, the default holds
    /// if there is one.
    Unbounded { default: Option<f64> },
    /// They count for nothing.
    Ignored,
    /// To report any is the checker's fault.
    Forbidden,
}

impl Default for Points {
    fn default() -> Self {
        Self::OutOf(1.0)
    }
}

/// The files of one call, as the program will see them.
pub struct Paths<'a> {
    pub input: &'a Path,
    /// It must exist; an interactive case without an answer gets an empty file.
    pub answer: &'a Path,
    /// Not used for an interactor.
    pub output: &'a Path,
    /// An empty folder that the program may write in.
    pub feedback: &'a Path,
}

/// How a checker or an interactor is started, and what it may leave behind.
pub struct Call {
    pub args: Vec<OsString>,
    /// Whether a checker reads the output on standard input. An interactor always reads the
    /// submission there.
    pub output_on_stdin: bool,
    /// The files of the feedback folder to read afterwards, if they are there.
    pub feedback_files: &'static [&'static str],
    /// Whether it may leave `INTERACTOR_OUTPUT` in the feedback folder, for a checker to read.
    pub writes_output: bool,
}

/// How a checker or an interactor ended.
#[derive(Default)]
pub struct CheckerExit<'a> {
    pub status: i32,
    /// Empty for an interactor.
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    /// Those of `Call::feedback_files` that it wrote.
    pub feedback: &'a [(&'static str, Vec<u8>)],
}

impl Protocol {
    pub fn call(self, role: Role, paths: &Paths, extra: &[OsString]) -> Call {
        let Paths {
            input,
            answer,
            output,
            feedback,
        } = *paths;
        let files = match (self, role) {
            (Self::Testlib, Role::Checker) => [input.into(), output.into(), answer.into()],
            (Self::Testlib, Role::Interactor) => [
                input.into(),
                feedback.join(INTERACTOR_OUTPUT),
                answer.into(),
            ],
            // Validators append a file's name to the folder's, so it must end in a slash.
            (Self::Kattis, _) => [input.into(), answer.into(), feedback.join("")],
        };
        let is_kattis = self == Self::Kattis;
        Call {
            args: files
                .into_iter()
                .map(OsString::from)
                .chain(extra.iter().cloned())
                .collect(),
            output_on_stdin: is_kattis,
            feedback_files: if is_kattis {
                &[JUDGE_MESSAGE, TEAM_MESSAGE, SCORE, MULTIPLIER, NEXT_PASS]
            } else {
                &[]
            },
            writes_output: !is_kattis && role == Role::Interactor,
        }
    }

    /// The ruling of a program that exited by itself, within its limits.
    pub fn ruling(self, exit: &CheckerExit, points: Points) -> Ruling {
        let ruling = match self {
            Self::Testlib => testlib(exit, points),
            Self::Kattis => kattis(exit, points),
        };
        ruling.unwrap_or_else(|fault| Ruling::Failed {
            message: format!("the checker {fault}"),
        })
    }
}

fn testlib(exit: &CheckerExit, points: Points) -> Result<Ruling, String> {
    let said = first_said([exit.stderr, exit.stdout]);
    let words = |label: &str| or_rejected(said.strip_prefix(label).unwrap_or(&said).trim_start());
    if let Some((given, rest)) = partially_correct(&said, exit.status) {
        let is_scale_stated = points != Points::default();
        return scored(
            given,
            if is_scale_stated {
                points
            } else {
                Points::OutOf(FULLY_CORRECT)
            },
            rest,
        );
    }
    match (exit.status, uncaught_exception(exit.stderr)) {
        (0, _) => Ok(Ruling::Accepted),
        (_, Some(exception)) => Err(format!("crashed: {exception}")),
        (1, _) => Ok(Ruling::Wrong {
            message: words("wrong answer"),
            difference: None,
        }),
        (2 | 4, _) => Ok(Ruling::Layout {
            message: words("wrong output format"),
            difference: None,
        }),
        (8, _) => Ok(Ruling::Wrong {
            message: words(""),
            difference: None,
        }),
        (3, _) => Err(saying("reported a failure of its own", &said)),
        (7, _) => {
            let (given, rest) = reported_points(&said).ok_or_else(|| {
                saying(
                    "exited with status 7 but did not print a number of points",
                    &said,
                )
            })?;
            scored(given, points, rest)
        }
        (status, _) => Err(saying(
            &format!("exited with status {status}, which testlib does not define"),
            &said,
        )),
    }
}

/// The number and the remark of `_pc(n)`. It exits with n itself, or 50 more, so only its words
/// tell it from a verdict.
fn partially_correct(said: &str, status: i32) -> Option<(f64, &str)> {
    let (number, rest) = said.strip_prefix("partially correct (")?.split_once(')')?;
    let number: u16 = number.parse().ok()?;
    let is_its_status = [0, 16, 50]
        .iter()
        .any(|base| (base + i32::from(number)) % 256 == status);
    is_its_status.then(|| (f64::from(number), rest.trim()))
}

/// The number and the remark of `quitp`, which prints `points N`, or of `quitpi`, which prints
/// `points points_info=N`.
fn reported_points(said: &str) -> Option<(f64, &str)> {
    let text = said.strip_prefix("points ").unwrap_or(said).trim_start();
    let text = text
        .strip_prefix("points_info=")
        .or(text.strip_prefix("points"))
        .unwrap_or(text)
        .trim_start();
    let (number, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    Some((number::parse(number.as_bytes())?, rest))
}

fn kattis(exit: &CheckerExit, points: Points) -> Result<Ruling, String> {
    let file = |name: &str| {
        exit.feedback
            .iter()
            .find(|(found, _)| *found == name)
            .map(|(_, bytes)| &bytes[..])
    };
    let [for_judges, for_teams] =
        [JUDGE_MESSAGE, TEAM_MESSAGE].map(|name| file(name).unwrap_or_default());
    let said = first_said([for_judges, for_teams, exit.stderr, exit.stdout]);
    if !matches!(exit.status, 42 | 43) {
        return Err(match uncaught_exception(exit.stderr) {
            Some(exception) => format!("crashed: {exception}"),
            None => saying(
                &format!("exited with status {}, not 42 or 43", exit.status),
                &said,
            ),
        });
    }
    if file(NEXT_PASS).is_some() {
        return Err("asked for another pass, and multi-pass problems are not supported".into());
    }
    let number = |name: &str, bytes: &[u8]| {
        number::parse(bytes.trim_ascii())
            .ok_or_else(|| saying(&format!("wrote no number in {name}"), &first_said([bytes])))
    };
    if exit.status == 43 {
        // Only the 2025-09 format forbids a score beside a rejection.
        let is_strict = matches!(
            points,
            Points::AcceptedOutOf(_) | Points::Unbounded { default: None }
        );
        return match file(SCORE).or(file(MULTIPLIER)) {
            Some(_) if is_strict => Err("rejected the output and gave it a score".into()),
            _ => Ok(Ruling::Wrong {
                message: or_rejected(&said),
                difference: None,
            }),
        };
    }
    match (points, file(SCORE), file(MULTIPLIER)) {
        (Points::Ignored, ..) => Ok(accepted(1.0, &said)),
        (_, Some(_), Some(_)) => Err(format!("wrote both {SCORE} and {MULTIPLIER}")),
        (_, Some(score), None) => scored(number(SCORE, score)?, points, &said),
        (Points::OutOf(_), None, Some(share)) => {
            scored(number(MULTIPLIER, share)?, Points::OutOf(1.0), &said)
        }
        (Points::AcceptedOutOf(_), None, Some(share)) => scored(
            number(MULTIPLIER, share)?,
            Points::AcceptedOutOf(1.0),
            &said,
        ),
        (_, None, Some(_)) => Err(format!(
            "wrote {MULTIPLIER} for a case that has no maximum score"
        )),
        (Points::Unbounded { default }, None, None) => scored(
            default.ok_or(format!("accepted the output but wrote no {SCORE}"))?,
            points,
            &said,
        ),
        (_, None, None) => Ok(accepted(1.0, &said)),
    }
}

fn scored(given: f64, points: Points, said: &str) -> Result<Ruling, String> {
    // A checker prints a share such as 100/3 with a few decimals only.
    let share_of = |full: f64| match given {
        _ if (given - full).abs() <= full * 1e-6 => Ok(1.0),
        _ if (0.0..full).contains(&given) => Ok(given / full),
        _ => Err(format!(
            "gave {given} points, where a case earns from 0 to {full}"
        )),
    };
    match points {
        Points::Ignored => Ok(accepted(1.0, said)),
        Points::Forbidden => Err("gave a score to a case that can only pass or fail".into()),
        Points::Unbounded { default: None } if given < 0.0 => {
            Err(format!("gave a negative score, {given}"))
        }
        Points::Unbounded { .. } => Ok(accepted(given, said)),
        Points::AcceptedOutOf(full) => Ok(accepted(share_of(full)?, said)),
        Points::OutOf(full) => {
            let message = saying(&format!("{given} of {full} points"), said);
            Ok(
                match share_of(full)
                    .map_err(|fault| fault + "; set `full_points` under [checker]")?
                {
                    1.0 => Ruling::Accepted,
                    0.0 => Ruling::Wrong {
                        message,
                        difference: None,
                    },
                    credit => Ruling::Partial { credit, message },
                },
            )
        }
    }
}

fn accepted(credit: f64, said: &str) -> Ruling {
    if credit == 1.0 && said.is_empty() {
        Ruling::Accepted
    } else {
        Ruling::Scored {
            credit,
            message: said.into(),
        }
    }
}

/// The line that names the exception, if a runtime ended the program. Most do so with status 1 or
/// 2, which are verdicts.
pub fn uncaught_exception(stderr: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(stderr);
    // What follows a verdict may quote the submission's output, which can imitate anything.
    if ["wrong answer", "wrong output format", "points "]
        .iter()
        .any(|verdict| text.starts_with(verdict))
    {
        return None;
    }
    crash::uncaught_exception(&text).map(|line| first_said([line.as_bytes()]))
}

/// The first of `texts` that says anything, cut short.
fn first_said<const N: usize>(texts: [&[u8]; N]) -> String {
    let text = texts
        .into_iter()
        .map(<[u8]>::trim_ascii)
        .find(|text| !text.is_empty())
        .unwrap_or_default();
    let Clip { text, cut } = Clip::of(text, LONGEST_MESSAGE);
    if cut { text + "…" } else { text }
}

fn saying(what: &str, said: &str) -> String {
    if said.is_empty() {
        what.into()
    } else {
        format!("{what}: {said}")
    }
}

fn or_rejected(said: &str) -> String {
    if said.is_empty() {
        "the checker rejected the output"
    } else {
        said
    }
    .into()
}
