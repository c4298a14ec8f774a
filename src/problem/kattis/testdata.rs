//! The legacy `data/`: a tree of groups, each with a `testdata.yaml` and Kattis's default grader.

use std::path::Path;

use super::data::{Arguments, Data, Item, Scoring};
use super::metadata::Version;
use super::yaml::Node;
use crate::check::Points;
use crate::model::Result;
use crate::problem::scoring::{Acceptance, Group, Member, Rule};

pub const FILE: &str = "testdata.yaml";

const SCORE_KEYS: [&str; 3] = ["accept_score", "reject_score", "range"];
const OTHER_KEYS: [&str; 5] = [
    "on_reject",
    "grading",
    "grader_flags",
    "input_validator_flags",
    "output_validator_flags",
];

/// The files of a group and of those above it, outermost first.
#[derive(Clone, Default)]
struct Inherited(Vec<Node>);

impl Inherited {
    fn get(&self, key: &str) -> Option<&Node> {
        self.0.iter().rev().find_map(|file| file.get(key))
    }

    fn number(&self, key: &str, default: f64) -> Result<f64> {
        self.get(key).map_or(Ok(default), Node::number)
    }

    fn arguments(&self) -> Arguments {
        Arguments {
            submission: None,
            input_validators: self.get("input_validator_flags").cloned(),
            output_validator: self.get("output_validator_flags").cloned(),
        }
    }

    /// The top of `range`.
    fn highest(&self) -> Result<f64> {
        let Some(range) = self.get("range") else {
            return Ok(f64::INFINITY);
        };
        match range
            .words()?
            .iter()
            .map(|word| word.parse::<f64>())
            .collect::<Vec<_>>()[..]
        {
            [Ok(lowest), Ok(highest)] if lowest <= highest => Ok(highest),
            _ => Err(range.must_be("two numbers, the lower first, as in `0 100`")),
        }
    }
}

pub fn read(data: &mut Data) -> Result<Scoring> {
    data.check_top(&["sample", "secret"])?;
    let folder = data.package.root.join("data");
    let inherited = inherit(data, &Inherited::default(), &folder)?;
    let (mut members, mut arguments) = (Vec::new(), inherited.arguments());
    for name in ["sample", "secret"]
        .into_iter()
        .filter(|name| folder.join(name).is_dir())
    {
        let inherited = inherit(data, &inherited, &folder.join(name))?;
        members.push(group(data, name.into(), &folder.join(name), &inherited)?);
        arguments = inherited.arguments();
    }
    if !data.metadata.is_scoring {
        return Ok(data.pass_fail(arguments));
    }
    let (root, max_score) = graded(String::new(), members, &inherited)?;
    Ok(Scoring {
        root,
        max_score,
        arguments,
    })
}

fn inherit(data: &mut Data, above: &Inherited, folder: &Path) -> Result<Inherited> {
    let file = data.package.yaml(&folder.join(FILE))?;
    data.package
        .check_keys(&file, &[&SCORE_KEYS[..], &OTHER_KEYS].concat())?;
    for node in SCORE_KEYS
        .iter()
        .filter_map(|key| file.get(key))
        .filter(|_| !data.metadata.is_scoring)
    {
        data.package.flaw(
            "bad-metadata",
            node.error(format!(
                "`{}` is only for problems of `type: scoring`",
                node.key
            )),
        );
    }
    if let Some(node) = file.get("grading")
        && node.choice(&[("default", false), ("custom", true)])?
    {
        data.package
            .refuse(node.error("custom graders are not supported"));
    }
    Ok(Inherited([&above.0[..], &[file]].concat()))
}

/// A group, and the most that it can earn.
fn group(
    data: &mut Data,
    name: String,
    folder: &Path,
    inherited: &Inherited,
) -> Result<(Member, f64)> {
    let (accepted, consolation) = (
        inherited.number("accept_score", 1.0)?,
        inherited.number("reject_score", 0.0)?,
    );
    let may_score = data.metadata.has_custom_scores
        || data.has_own_checker && data.metadata.version == Version::Draft;
    let (points, worth, most) = match data.metadata.is_scoring {
        true if may_score => (
            Points::Unbounded {
                default: Some(accepted),
            },
            1.0,
            f64::INFINITY,
        ),
        true => (Points::Forbidden, accepted, accepted),
        false => (Points::Ignored, 1.0, 1.0),
    };
    let (mut members, arguments) = (Vec::new(), inherited.arguments());
    for item in data.items(&name, folder)? {
        members.push(match item {
            Item::Input { name, path } => (
                Member::Case {
                    index: data.add(name, path, &arguments, points)?,
                    worth,
                    consolation,
                },
                most,
            ),
            Item::Folder { name, path } => {
                let inherited = inherit(data, inherited, &path)?;
                group(data, name, &path, &inherited)?
            }
        });
    }
    graded(name, members, inherited).map(|(group, most)| (Member::Group(group), most))
}

/// Puts members, each with the most that it can earn, under the default grader.
fn graded(
    name: String,
    mut members: Vec<(Member, f64)>,
    inherited: &Inherited,
) -> Result<(Group, f64)> {
    let on_reject = inherited
        .get("on_reject")
        .map(|node| node.choice(&[("break", true), ("continue", false)]));
    let mut group = Group {
        name,
        acceptance: Acceptance::All,
        stops_at_rejection: on_reject.unwrap_or(Ok(true))?,
        ..Group::default()
    };
    let (mut accepts_any, mut ignores_sample) = (false, false);
    let is_custom = inherited
        .get("grading")
        .is_some_and(|node| node.text().is_ok_and(|text| text == "custom"));
    if let Some(flags) = inherited.get("grader_flags").filter(|_| !is_custom) {
        for flag in flags.words()? {
            match &*flag {
                "worst_error" | "first_error" | "no_errors" => group.acceptance = Acceptance::All,
                "always_accept" => group.acceptance = Acceptance::Always,
                "sum" => group.rule = Rule::Sum,
                "avg" => group.rule = Rule::Average,
                "min" => group.rule = Rule::Min,
                "max" => group.rule = Rule::Max,
                "accept_if_any_accepted" => accepts_any = true,
                "ignore_sample" => ignores_sample = group.name.is_empty(),
                _ => return Err(flags.error(format!("the default grader has no flag `{flag}`"))),
            }
        }
    }
    if accepts_any && group.acceptance == Acceptance::All {
        group.acceptance = Acceptance::Any;
    }
    if ignores_sample && let [(Member::Group(sample), _), _] = &members[..] {
        // Judging that breaks at a failed sample never comes to the secret cases.
        if group.stops_at_rejection && sample.acceptance == Acceptance::All {
            group.requires = sample.cases();
        }
        members.remove(0);
    }
    let (members, maxima): (Vec<Member>, Vec<f64>) = members.into_iter().unzip();
    let most = Some(inherited.highest()?)
        .filter(|most| most.is_finite())
        .unwrap_or_else(|| group.rule.combine(&maxima));
    Ok((Group { members, ..group }, most))
}
