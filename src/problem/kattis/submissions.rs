//! The example submissions, and what their folders and `submissions.yaml` expect of them.

use globset::{GlobBuilder, GlobMatcher};

use super::metadata::{Metadata, Version};
use super::package::Package;
use super::programs;
use super::yaml::Node;
use crate::model::Verdict::{
    self, Accepted as AC, RuntimeError as RTE, TimeLimit as TLE, WrongAnswer as WA,
};
use crate::model::{Error, Level, Result};
use crate::problem::solution::{Expectation, ScoreRule};
use crate::problem::{KnownSolution, SavedCase, folder};

const ANY: &[Verdict] = &[AC, WA, TLE, RTE];
const RULE_KEYS: [&str; 5] = [
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// The verdicts that a folder permits, and those of which it requires one.
fn folder_rule(name: &str, is_legacy: bool) -> Option<(&'static [Verdict], &'static [Verdict])> {
    Some(match (name, is_legacy) {
        ("accepted", _) => (&[AC], ANY),
        ("wrong_answer", _) => (&[AC, WA], &[WA]),
        ("time_limit_exceeded", true) => (&[AC, WA, TLE], &[TLE]),
        ("time_limit_exceeded", false) => (&[AC, TLE], &[TLE]),
        ("run_time_error", true) => (ANY, &[RTE]),
        ("run_time_error", false) => (&[AC, RTE], &[RTE]),
        ("rejected", false) => (ANY, &[WA, TLE, RTE]),
        ("brute_force", false) => (&[AC, TLE, RTE], &[TLE, RTE]),
        _ => return None,
    })
}

pub fn read(
    package: &mut Package,
    metadata: &Metadata,
    cases: &[SavedCase],
) -> Result<Vec<KnownSolution>> {
    let root = package.root.join("submissions");
    let is_legacy = metadata.version == Version::Legacy;
    let yaml = package.yaml(&root.join("submissions.yaml"))?;
    let mut patterns = Vec::new();
    for node in yaml.entries()? {
        patterns.push((node, glob(node)?, false));
    }
    let mut solutions = Vec::new();
    for kind in package
        .entries(&root)?
        .into_iter()
        .filter(|entry| entry.path.is_dir())
    {
        let everywhere = || Expectation {
            cases: (0..cases.len()).collect(),
            ..Expectation::default()
        };
        let usual = match folder_rule(&kind.name, is_legacy) {
            Some((permitted, required)) => Some(Expectation {
                permitted: permitted.into(),
                required: required.into(),
                // The legacy format times accepted submissions alone.
                may_set_time: !is_legacy || kind.name == "accepted",
                ..everywhere()
            }),
            None if kind.name == "partially_accepted"
                && metadata.is_scoring
                && metadata.version != Version::V2025 =>
            {
                Some(Expectation {
                    score: Some(ScoreRule::Partial {
                        minimizes: metadata.minimizes,
                    }),
                    ..everywhere()
                })
            }
            None => None,
        };
        let mut has_rules = usual.is_some();
        for program in package
            .entries(&kind.path)?
            .into_iter()
            .filter(|entry| !folder::is_document(&entry.name))
        {
            let name = format!("{}/{}", kind.name, program.name);
            let mut expectations = vec![usual.clone().unwrap_or_else(everywhere)];
            let (mut language, mut entry) = (None, None);
            for (node, _, is_used) in patterns
                .iter_mut()
                .filter(|(_, glob, _)| matches(glob, &name))
            {
                // A folder's own name replaces its usual rule; any other pattern adds to it.
                if node.key == kind.name {
                    expectations[0] = rule(node, expectations[0].clone())?;
                } else {
                    expectations.push(rule(node, everywhere())?);
                }
                expectations.extend(group_rules(package, node, cases, !*is_used)?);
                language = node
                    .get("language")
                    .map(Node::text)
                    .transpose()?
                    .or(language);
                entry = node
                    .get("entrypoint")
                    .map(Node::text)
                    .transpose()?
                    .or(entry);
                (*is_used, has_rules) = (true, true);
            }
            if (usual.is_some() || !is_legacy)
                && programs::can_build(package, &program.path, language)?
            {
                solutions.push(KnownSolution {
                    verdict: nominal_verdict(&expectations),
                    source: package.filled(program.path)?,
                    language: language.map(|code| programs::language_ids(code)[0].to_owned()),
                    entry: entry.map(String::from),
                    expectations: Some(expectations),
                    points: None,
                    name,
                });
            }
        }
        if !has_rules {
            let error =
                Error::input("the format expects nothing of the submissions in this folder")
                    .at(kind.path);
            package.report(Level::Warning, "unknown-solution-folder", error);
        }
    }
    for (node, ..) in patterns.iter().filter(|(.., is_used)| !is_used) {
        package.report(
            Level::Warning,
            "unused-pattern",
            node.error(format!("`{}` matches no submission", node.key)),
        );
    }
    solutions.sort_by_key(|solution| solution.verdict);
    Ok(solutions)
}

/// The one verdict that says most about a solution. Only one that must pass every case counts as
/// accepted.
fn nominal_verdict(expectations: &[Expectation]) -> Verdict {
    let on_every_case = || expectations.iter().filter(|rule| rule.group.is_empty());
    match expectations
        .iter()
        .find(|rule| !rule.required.is_empty() && !rule.required.contains(&AC))
    {
        _ if on_every_case().any(|rule| rule.permitted == [AC]) => AC,
        Some(rule) => rule.required[0],
        None => WA,
    }
}

fn rule(node: &Node, base: Expectation) -> Result<Expectation> {
    let verdicts = |key: &str, base: Vec<Verdict>| match node.get(key) {
        Some(list) => list
            .items()
            .iter()
            .map(|item| item.choice(&[("AC", AC), ("WA", WA), ("TLE", TLE), ("RTE", RTE)]))
            .collect(),
        None => Ok(base),
    };
    let mut rule = Expectation {
        permitted: verdicts("permitted", base.permitted)?,
        required: verdicts("required", base.required)?,
        ..base
    };
    if let Some(score) = node.get("score") {
        rule.score = Some(match score.items() {
            [exact] => ScoreRule::Between(exact.number()?, exact.number()?),
            [least, most] => ScoreRule::Between(least.number()?, most.number()?),
            _ => return Err(score.must_be("a number, or a list of two")),
        });
    }
    if let Some(message) = node.get("message") {
        rule.message = message.text()?.to_owned();
    }
    if let Some(usage) = node.get("use_for_time_limit") {
        match &*usage.text()?.to_lowercase() {
            "true" => {}
            "false" => rule.may_set_time = false,
            "lower" => rule.permitted.retain(|&verdict| verdict != TLE),
            "upper" => rule.required = vec![TLE],
            _ => return Err(usage.must_be("true, false, lower or upper")),
        }
    }
    Ok(rule)
}

/// The rules under the keys of `node` that name cases or groups.
fn group_rules(
    package: &mut Package,
    node: &Node,
    cases: &[SavedCase],
    reports: bool,
) -> Result<Vec<Expectation>> {
    let known = [&RULE_KEYS[..], &OTHER_KEYS].concat();
    let mut rules = Vec::new();
    for part in node
        .entries()?
        .iter()
        .filter(|part| !known.contains(&&*part.key))
    {
        let glob = glob(part)?;
        let matched: Vec<usize> = (0..cases.len())
            .filter(|&index| matches(&glob, &cases[index].name))
            .collect();
        if matched.is_empty() || !part.is_map() {
            let error = part.error(format!(
                "`{}` is neither a key nor the name of any case or group",
                part.key
            ));
            if reports {
                package.flaw(
                    "unknown-key",
                    error.suggest(&part.key, known.iter().copied()),
                );
            }
            continue;
        }
        if reports {
            package.check_keys(part, &RULE_KEYS)?;
        }
        rules.push(rule(
            part,
            Expectation {
                group: part.key.clone(),
                cases: matched,
                ..Expectation::default()
            },
        )?);
    }
    Ok(rules)
}

fn glob(node: &Node) -> Result<GlobMatcher> {
    let glob = GlobBuilder::new(node.key.trim_end_matches('/'))
        .literal_separator(true)
        .empty_alternates(true)
        .build();
    glob.map(|glob| glob.compile_matcher())
        .map_err(|mistake| node.error(mistake.to_string()))
}

/// Whether `name` or a folder above it matches.
fn matches(glob: &GlobMatcher, name: &str) -> bool {
    glob.is_match(name)
        || name
            .match_indices('/')
            .any(|(end, _)| glob.is_match(&name[..end]))
}
