//! The `data/` of 2025-09: `secret/` and at most one level of groups, each with a
//! `test_group.yaml`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::data::{Arguments, Data, Item, Scoring};
use super::testdata;
use super::yaml::Node;
use crate::check::Points;
use crate::model::{Error, Result};
use crate::problem::scoring::{Group, Member, Rule};
use crate::problem::{DEFAULT_POINTS, SelfTest};

const FILE: &str = "test_group.yaml";

const CASE_KEYS: [&str; 6] = [
    "args",
    "input_validator_args",
    "output_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "full_feedback",
];
const SCORE_KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];
const STATIC_KEYS: [&str; 2] = ["static_validation_score", "static_validator_args"];

/// A folder with its settings and all the inputs below it.
struct Folder {
    name: String,
    yaml: Node,
    arguments: Arguments,
    inputs: Vec<(String, PathBuf)>,
}

/// For each group read so far, the cases that must pass for it to: its own and those that it
/// requires.
type Passes = HashMap<String, Vec<usize>>;

pub fn read(data: &mut Data) -> Result<Scoring> {
    data.check_top(&[
        "sample",
        "secret",
        "invalid_input",
        "invalid_output",
        "valid_output",
    ])?;
    let root = data.package.root.join("data");
    check_stray_settings(data, &root, false);
    let sample = Folder::read(data, "sample", &root.join("sample"), &Arguments::default())?;
    let mut passes = Passes::from([("sample".into(), sample.add_cases(data, Points::Ignored)?)]);
    read_self_tests(data, &root)?;

    let path = root.join("secret");
    let mut secret = Folder::settings(data, "secret", &path, &Arguments::default())?;
    let mut groups = Vec::new();
    for item in data.items("secret", &path)? {
        match item {
            Item::Folder { name, path } if path.join(FILE).exists() => {
                groups.push(Folder::read(data, &name, &path, &secret.arguments)?)
            }
            item => secret.gather(data, item)?,
        }
    }
    if let Some((_, stray)) = secret.inputs.first().filter(|_| !groups.is_empty()) {
        let error =
            Error::input("this case is in no test data group, and secret/ has groups").at(stray);
        if data.metadata.is_scoring {
            return Err(error.help("move it into a folder that has a test_group.yaml"));
        }
        data.package.flaw("bad-metadata", error);
    }
    if !data.metadata.is_scoring {
        for folder in [&secret].into_iter().chain(&groups) {
            folder.add_cases(data, Points::Ignored)?;
        }
        return Ok(data.pass_fail(secret.arguments));
    }

    let (mut root, max_score) = secret.scored(data, &mut passes)?;
    let mut maxima = Vec::new();
    for folder in &groups {
        let (group, most) = folder.scored(data, &mut passes)?;
        if most.is_infinite() && max_score.is_finite() {
            return Err(folder
                .yaml
                .error("this group needs a `max_score`, because secret/ has one"));
        }
        root.members.push(Member::Group(group));
        maxima.push(most);
    }
    if root.rule.combine(&maxima) > max_score {
        let message = format!(
            "the groups can earn {}, more than the `max_score` of secret/, {max_score}",
            root.rule.combine(&maxima)
        );
        return Err(secret
            .yaml
            .error(message)
            .help("set `max_score` in data/secret/test_group.yaml"));
    }
    Ok(Scoring {
        root,
        max_score,
        arguments: secret.arguments,
    })
}

impl Folder {
    fn read(data: &mut Data, name: &str, path: &Path, above: &Arguments) -> Result<Self> {
        let mut folder = Self::settings(data, name, path, above)?;
        data.items(name, path)?
            .into_iter()
            .try_for_each(|item| folder.gather(data, item))?;
        if folder.inputs.is_empty() && name.contains('/') {
            data.package.flaw(
                "bad-metadata",
                folder.yaml.error("this test data group has no case"),
            );
        }
        Ok(folder)
    }

    fn settings(data: &mut Data, name: &str, path: &Path, above: &Arguments) -> Result<Self> {
        check_stray_settings(data, path, true);
        let yaml = data.package.yaml(&path.join(FILE))?;
        data.package
            .check_keys(&yaml, &[&CASE_KEYS[..], &SCORE_KEYS, &STATIC_KEYS].concat())?;
        let is_scored = data.metadata.is_scoring && name.starts_with("secret");
        for node in SCORE_KEYS
            .iter()
            .filter_map(|key| yaml.get(key))
            .filter(|_| !is_scored)
        {
            let message = format!(
                "`{}` is only for the secret cases of a problem of `type: scoring`",
                node.key
            );
            data.package.flaw("bad-metadata", node.error(message));
        }
        if let Some(node) = yaml.get("static_validation_score") {
            data.package
                .refuse(node.error("static validation is not supported"));
        }
        Ok(Self {
            name: name.into(),
            arguments: overridden(data, name, above, &yaml),
            yaml,
            inputs: Vec::new(),
        })
    }

    fn gather(&mut self, data: &mut Data, item: Item) -> Result<()> {
        match item {
            Item::Input { name, path } => self.inputs.push((name, path)),
            Item::Folder { name, path } => {
                check_stray_settings(data, &path, false);
                data.items(&name, &path)?
                    .into_iter()
                    .try_for_each(|item| self.gather(data, item))?;
            }
        }
        Ok(())
    }

    fn arguments_of(&self, data: &mut Data, input: &Path) -> Result<Arguments> {
        let path = input.with_extension("yaml");
        if !path.exists() {
            return Ok(self.arguments.clone());
        }
        let yaml = data.package.yaml(&path)?;
        data.package
            .check_keys(&yaml, &[&CASE_KEYS[..], &["hint", "description"]].concat())?;
        Ok(overridden(data, &self.name, &self.arguments, &yaml))
    }

    fn add_cases(&self, data: &mut Data, points: Points) -> Result<Vec<usize>> {
        let mut indices = Vec::new();
        for (name, input) in &self.inputs {
            let arguments = self.arguments_of(data, input)?;
            let index = data.add(name.clone(), input.clone(), &arguments, points)?;
            let shown = input.with_extension("out");
            if shown.is_file() && !data.metadata.is_interactive {
                data.self_tests.push(SelfTest {
                    case: data.cases[index].clone(),
                    output: Some(shown),
                    is_valid: true,
                });
            }
            indices.push(index);
        }
        Ok(indices)
    }

    /// Adds the folder's cases. Returns them as a group, and its maximum score.
    fn scored(&self, data: &mut Data, passes: &mut Passes) -> Result<(Group, f64)> {
        let is_top = self.name == "secret";
        let most = match self.yaml.get("max_score") {
            Some(node) if node.text()? == "unbounded" => f64::INFINITY,
            Some(node) => node.number_in(0.0, 1e12)?,
            None if is_top => DEFAULT_POINTS,
            None => f64::INFINITY,
        };
        let rules = [
            ("pass-fail", Rule::AllOrNothing(most)),
            ("sum", Rule::Sum),
            ("min", Rule::Min),
        ];
        let rule = self
            .yaml
            .get("score_aggregation")
            .map_or(Ok(rules[usize::from(is_top)].1), |node| node.choice(&rules))?;
        let of_case = if rule == Rule::Sum {
            most / self.inputs.len().max(1) as f64
        } else {
            most
        };
        let (points, worth) = match rule {
            Rule::AllOrNothing(_) if most.is_infinite() => {
                return Err(self.yaml.error("a pass-fail group needs a `max_score`"));
            }
            Rule::AllOrNothing(_) => (Points::Forbidden, most),
            _ if most.is_finite() => (Points::AcceptedOutOf(of_case), of_case),
            _ if data.has_own_checker => (Points::Unbounded { default: None }, 1.0),
            _ => {
                return Err(self.yaml.error(
                    "a group without a `max_score` needs an output validator that gives scores",
                ));
            }
        };
        let mut requires = Vec::new();
        for node in self.yaml.get("require_pass").map_or(&[][..], Node::items) {
            let name = node.text()?;
            requires.extend(passes.get(name).ok_or_else(|| {
                node.error(format!("`{name}` is neither `sample` nor an earlier group"))
                    .suggest(name, passes.keys().map(String::as_str))
            })?);
        }
        requires.sort_unstable();
        requires.dedup();
        let cases = self.add_cases(data, points)?;
        if !is_top {
            passes.insert(self.name.clone(), [&requires[..], &cases].concat());
        }
        let members = cases
            .into_iter()
            .map(|index| Member::case(index, worth))
            .collect();
        Ok((
            Group {
                name: self.name.clone(),
                members,
                rule,
                requires,
                ..Group::default()
            },
            most,
        ))
    }
}

fn overridden(data: &mut Data, folder: &str, above: &Arguments, yaml: &Node) -> Arguments {
    let is_usual = |node: &&Node| {
        node.text()
            .is_ok_and(|text| text.eq_ignore_ascii_case("true") == (folder == "sample"))
    };
    if let Some(node) = yaml.get("full_feedback").filter(|node| !is_usual(node)) {
        data.package.pass_over(node.error(
            "`full_feedback` is not supported: students see samples in full, and no other case",
        ));
    }
    let of = |key: &str, above: &Option<Node>| yaml.get(key).or(above.as_ref()).cloned();
    Arguments {
        submission: of("args", &above.submission),
        input_validators: of("input_validator_args", &above.input_validators),
        output_validator: of("output_validator_args", &above.output_validator),
    }
}

/// Settings that an author may believe to hold, and that do not.
fn check_stray_settings(data: &mut Data, folder: &Path, is_group: bool) {
    if folder.join(testdata::FILE).exists() {
        let error =
            Error::input("version 2025-09 does not read this file").at(folder.join(testdata::FILE));
        data.package.flaw(
            "unread-settings",
            error.help("write its settings as a test_group.yaml"),
        );
    }
    if !is_group && folder.join(FILE).exists() {
        let error = Error::input("this file is not read here").at(folder.join(FILE));
        data.package.flaw(
            "unread-settings",
            error.help("only sample/, secret/ and the folders directly in secret/ have one"),
        );
    }
}

fn read_self_tests(data: &mut Data, root: &Path) -> Result<()> {
    for (kind, is_valid) in [
        ("invalid_input", false),
        ("invalid_output", false),
        ("valid_output", true),
    ] {
        let folder = Folder::read(data, kind, &root.join(kind), &Arguments::default())?;
        for (name, input) in &folder.inputs {
            let arguments = folder.arguments_of(data, input)?;
            let case = data.case(name.clone(), input.clone(), &arguments, Points::Ignored)?;
            let output = (kind != "invalid_input").then(|| input.with_extension("out"));
            if output
                .as_ref()
                .is_some_and(|output| !output.is_file() || !case.has_answer())
            {
                data.package.flaw(
                    "missing-answer",
                    Error::input("this case needs an .ans and an .out file").at(input),
                );
            } else {
                data.self_tests.push(SelfTest {
                    case,
                    output,
                    is_valid,
                });
            }
        }
    }
    Ok(())
}
