//! `problem.toml` as it is written. The comments here are what editors show for each key.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::rules::RuleTable;
use crate::check::{Protocol, Written};
use crate::language::harness::Framework;
use crate::model::{Limits, RubricItem, Size, Time};

/// The settings of one problem. Every key is optional.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "problem.toml")]
pub struct ProblemFile {
    /// The name that people know the problem by. Default: the folder's name.
    pub(super) title: Option<String>,
    /// Other names that commands and students' file names may use, such as a number.
    #[schemars(with = "Option<Vec<String>>")]
    pub(super) aliases: Option<Vec<Alias>>,
    /// Where the problem comes from.
    pub(super) source: Option<String>,
    /// What the problem is worth. Default: 100, or the sum of its groups' points if they cover
    /// every secret case.
    #[schemars(with = "Option<f64>")]
    pub(super) points: Option<Spanned<f64>>,
    /// The program that makes answers: a path, or `builtin:NAME`. Default: the first accepted
    /// solution.
    #[schemars(with = "Option<String>")]
    pub(super) reference: Option<Spanned<String>>,
    /// A program that prints a random input, given a seed as its argument.
    #[schemars(with = "Option<String>")]
    pub(super) generator: Option<Spanned<String>>,
    pub(super) limits: Option<LimitsTable>,
    pub(super) checker: Option<CheckerTable>,
    pub(super) run: Option<RunTable>,
    pub(super) build: Option<BuildTable>,
    pub(super) suite: Option<SuiteTable>,
    pub(super) interactor: Option<InteractorTable>,
    pub(super) validator: Option<ValidatorTable>,
    /// Settings for folders of cases, by name: `small` is `cases/secret/small/`.
    #[schemars(with = "Option<BTreeMap<String, GroupTable>>")]
    pub(super) groups: Option<BTreeMap<Spanned<String>, GroupTable>>,
    /// What solutions must earn, by their paths below `solutions/`.
    #[schemars(with = "Option<BTreeMap<String, SolutionTable>>")]
    pub(super) solutions: Option<BTreeMap<Spanned<String>, SolutionTable>>,
    /// Demands on how a program is written.
    pub(super) rules: Vec<RuleTable>,
    /// What a person judges, in `judge review`.
    #[schemars(with = "Vec<RubricItem>")]
    pub(super) rubric: Vec<Spanned<RubricItem>>,
}

/// What a submission may use on one case, before its language's allowance.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitsTable {
    /// CPU time. Default: 2s.
    pub time: Option<Time>,
    /// Memory in use. Default: 256MB.
    pub memory: Option<Size>,
    /// All that is printed. Default: twice the answer and 8MB more.
    pub output: Option<Size>,
}

impl LimitsTable {
    pub fn is_empty(&self) -> bool {
        self.entries().next().is_none()
    }

    /// Its keys and values as a TOML file has them, with nothing rounded.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&'static str, String)> {
        let size = |Size(bytes): Size| match bytes.trailing_zeros() {
            20.. => format!("{}MB", bytes >> 20),
            10.. => format!("{}KB", bytes >> 10),
            _ => format!("{bytes}B"),
        };
        let time = |Time(time): Time| format!("{}s", time.as_micros() as f64 / 1e6);
        let entries = [
            ("time", self.time.map(time)),
            ("memory", self.memory.map(size)),
            ("output", self.output.map(size)),
        ];
        entries
            .into_iter()
            .filter_map(|(key, text)| Some((key, text?)))
    }

    /// These limits, with those of `base` where none is given.
    pub fn over(&self, base: Limits) -> Limits {
        Limits {
            time: self.time.unwrap_or(base.time),
            memory: self.memory.unwrap_or(base.memory),
            output: self.output.or(base.output),
        }
    }
}

/// A problem's number is often written without quotes.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "an alias is a name in quotes, or a number")]
pub(super) enum Alias {
    Name(String),
    Number(u64),
}

/// How an output is judged.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CheckerTable {
    /// Default: tokens.
    #[schemars(with = "Option<CheckerKind>")]
    pub kind: Option<Spanned<CheckerKind>>,
    /// For tokens and numbers: a number passes within this absolute or relative error.
    #[schemars(with = "Option<f64>")]
    pub tolerance: Option<Spanned<f64>>,
    /// For tokens and numbers: a number passes within this distance of the answer.
    #[schemars(with = "Option<f64>")]
    pub absolute_tolerance: Option<Spanned<f64>>,
    /// For tokens and numbers: a number passes within this share of the answer.
    #[schemars(with = "Option<f64>")]
    pub relative_tolerance: Option<Spanned<f64>>,
    /// For tokens: `YES` passes for `yes`.
    #[schemars(with = "Option<bool>")]
    pub ignore_case: Option<Spanned<bool>>,
    /// What becomes of the text that a program prints to ask for input. Default: compare.
    #[schemars(with = "Option<Prompts>")]
    pub prompts: Option<Spanned<Prompts>>,
    /// For testlib and kattis: the checker's source file or folder.
    #[schemars(with = "Option<String>")]
    pub program: Option<Spanned<String>>,
    /// The program talks with the submission while it runs.
    #[schemars(with = "Option<bool>")]
    pub interactive: Option<Spanned<bool>>,
    /// For a testlib interactor that writes to its output file: what becomes of that.
    #[schemars(with = "Option<Written>")]
    pub written: Option<Spanned<Written>>,
    /// More arguments for the program; for kattis without one, the default validator's flags.
    #[schemars(with = "Option<Vec<String>>")]
    pub args: Option<Spanned<Vec<String>>>,
    /// The points with which the program gives a case full credit. Default: 1.
    #[schemars(with = "Option<f64>")]
    pub full_points: Option<Spanned<f64>>,
    /// What the program may use on one case. Default: 10s or twice the problem's time, 2GB of
    /// memory, 8MB of output.
    pub limits: Option<LimitsTable>,
}

/// How an output is compared with the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum CheckerKind {
    /// The same words and numbers, however they are spaced.
    #[default]
    Tokens,
    /// The same lines, but for blanks at their ends.
    Lines,
    /// The same bytes.
    Exact,
    /// The same numbers in the same order, in any sentence.
    Numbers,
    /// A program under testlib's protocol.
    Testlib,
    /// A program under Kattis's protocol, or Kattis's default validator.
    Kattis,
}

/// Whether a prompt is part of a program's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Prompts {
    /// All that it prints is compared.
    Compare,
    /// What it prints to ask for input is left out.
    Ignore,
}

/// How a submission is run.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RunTable {
    /// The input is typed at a terminal, and the output is the screen with that input on it.
    #[schemars(with = "Option<bool>")]
    pub terminal: Option<Spanned<bool>>,
}

/// A submission's own build, in place of its language's compiler.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct BuildTable {
    /// A command as a list of words, or a list of such commands. It is run confined, in a copy of
    /// the submission with provided/ laid over it.
    #[schemars(with = "Commands")]
    pub command: Spanned<toml::Value>,
    /// The file that it leaves to be run: an executable, a script, a .class or a .jar.
    #[schemars(with = "String")]
    pub program: Spanned<String>,
    /// The files without which a submission is not built.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub required: Vec<Spanned<String>>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes a value to editors")]
enum Commands {
    One(Vec<String>),
    Several(Vec<Vec<String>>),
}

/// The teacher's unit tests, each of which is one case.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SuiteTable {
    #[schemars(with = "Framework")]
    pub kind: Spanned<Framework>,
    /// Their folder, or their one file. Students see the folder `sample` in it. Default: tests.
    #[schemars(with = "Option<String>")]
    pub path: Option<Spanned<String>>,
}

/// A testlib interactor that leaves the verdict to the checker, which rules on the file that it
/// writes.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct InteractorTable {
    /// Its source file or folder.
    #[schemars(with = "String")]
    pub program: Spanned<String>,
    /// More arguments for it.
    pub args: Option<Vec<String>>,
}

/// A program that reads an input and says whether it is legal.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ValidatorTable {
    /// Its source file or folder.
    #[schemars(with = "String")]
    pub program: Spanned<String>,
    /// A legal input ends it with status 0 under testlib, the default, and with 42 under kattis.
    pub kind: Option<Protocol>,
}

/// The settings of one folder of cases.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GroupTable {
    /// Default: for each of its cases, a share by weight of what the other groups leave.
    #[schemars(with = "Option<f64>")]
    pub points: Option<Spanned<f64>>,
    /// Default: by-case.
    pub scoring: Option<GroupScoring>,
    /// Groups whose cases must all be accepted, or this one earns nothing.
    #[schemars(with = "Option<Vec<String>>")]
    pub requires: Option<Vec<Spanned<String>>>,
    pub limits: Option<LimitsTable>,
}

/// How a group's cases earn its points.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum GroupScoring {
    /// Each case earns a share of the points, by its weight.
    #[default]
    ByCase,
    /// The points are earned only if every case is accepted.
    AllOrNothing,
    /// The points are multiplied by the lowest credit that a checker gave.
    WeakestCase,
}

/// What `judge verify` expects of a solution, besides the verdict of its folder.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SolutionTable {
    /// The points that its cases must earn, or the least and the most.
    pub points: StatedPoints,
}

/// A score, or a range of scores.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "points are a number, or a range such as [30, 60]"
)]
pub(super) enum StatedPoints {
    Exactly(f64),
    Between([f64; 2]),
}
