//! `problem.yaml`, and the time limit that DOMjudge keeps beside it.

use std::time::Duration;

use super::package::Package;
use super::yaml::Node;
use crate::files;
use crate::model::{Error, Limits, Result, Size, Time, text};
use crate::problem::{LimitsTable, TimeInference};

pub const METADATA: &str = "problem.yaml";

/// The version of the format that a package is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// The drafts of 2025-09, which kept the legacy `testdata.yaml` for a time.
    Draft,
    V2025,
}

const VERSIONS: [(&str, Version); 7] = [
    ("legacy", Version::Legacy),
    ("legacy-icpc", Version::Legacy),
    ("2025-09", Version::V2025),
    ("2025-09-draft", Version::Draft),
    ("2023-07-draft", Version::Draft),
    ("2023-07", Version::Draft),
    ("draft", Version::Draft),
];

const KEYS: [&str; 9] = [
    "problem_format_version",
    "type",
    "name",
    "uuid",
    "source",
    "license",
    "rights_owner",
    "limits",
    "keywords",
];
const LEGACY_KEYS: [&str; 5] = [
    "author",
    "source_url",
    "validation",
    "validator_flags",
    "grading",
];
const NEWER_KEYS: [&str; 6] = [
    "version",
    "credits",
    "embargo_until",
    "languages",
    "allow_file_writing",
    "constants",
];
const LICENSES: [&str; 7] = [
    "unknown",
    "public domain",
    "cc0",
    "cc by",
    "cc by-sa",
    "educational",
    "permission",
];

/// What the format calls typical, where a package states nothing.
const MEMORY: Size = Size::mib(2048);

/// What `problem.yaml` says.
pub struct Metadata {
    pub yaml: Node,
    pub version: Version,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// Legacy only: whether the package's own validator is used, and whether it gives scores.
    pub is_custom: bool,
    pub has_custom_scores: bool,
    pub minimizes: bool,
    pub validator_flags: Vec<String>,
    pub limits: Limits,
    pub checker_limits: LimitsTable,
    pub inferred_time: Option<TimeInference>,
}

/// The problem's name in each language, English first.
pub fn names(yaml: &Node) -> Result<Vec<String>> {
    let Some(name) = yaml.get("name") else {
        return Ok(Vec::new());
    };
    let mut names: Vec<&Node> = if name.is_map() {
        name.entries()?.iter().collect()
    } else {
        vec![name]
    };
    names.sort_by_key(|name| name.key != "en");
    names
        .into_iter()
        .map(|name| name.text().map(text::nfc))
        .collect()
}

impl Metadata {
    pub fn read(package: &mut Package) -> Result<Self> {
        let yaml = package.yaml(&package.root.join(METADATA))?;
        let version = yaml
            .get("problem_format_version")
            .map_or(Ok(Version::Legacy), |node| node.choice(&VERSIONS))?;
        package.check_keys(
            &yaml,
            &[
                &KEYS[..],
                if version == Version::Legacy {
                    &LEGACY_KEYS
                } else {
                    &NEWER_KEYS
                },
            ]
            .concat(),
        )?;
        check_description(package, &yaml, version)?;
        read_constants(
            package,
            yaml.get("constants").filter(|_| version != Version::Legacy),
        )?;

        let legacy = |key: &str| yaml.get(key).filter(|_| version == Version::Legacy);
        let types = kinds(
            package,
            yaml.get("type"),
            &[
                "pass-fail",
                "scoring",
                "interactive",
                "multi-pass",
                "submit-answer",
            ],
        )?;
        let validation = kinds(
            package,
            legacy("validation"),
            &["default", "custom", "interactive", "score", "multi-pass"],
        )?;
        let is = |kind: &str| types.iter().chain(&validation).any(|named| named == kind);
        for (node, one, other) in [
            ("type", "pass-fail", "scoring"),
            ("validation", "default", "custom"),
        ] {
            if let Some(node) = yaml.get(node).filter(|_| is(one) && is(other)) {
                return Err(node.must_be(&format!("`{one}` or `{other}`, not both")));
            }
        }
        let objective = legacy("grading").and_then(|grading| grading.get("objective"));
        let minimizes = objective.map_or(Ok(false), |node| {
            node.choice(&[("min", true), ("max", false)])
        })?;
        if let Some(node) = objective.filter(|_| minimizes) {
            package.pass_over(
                node.error(
                    "a lower score is better here, but gradebooks take a higher one as better",
                ),
            );
        }
        let (limits, inferred_time) = read_limits(package, &yaml, version)?;
        Ok(Self {
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            is_custom: is("custom") || is("interactive"),
            has_custom_scores: is("score"),
            validator_flags: legacy("validator_flags").map_or(Ok(Vec::new()), Node::words)?,
            checker_limits: LimitsTable {
                time: limit(&yaml, "validation_time")?
                    .map(|seconds| Time(Duration::from_secs_f64(seconds))),
                memory: size_limit(&yaml, "validation_memory")?,
                output: size_limit(&yaml, "validation_output")?,
            },
            minimizes,
            limits,
            inferred_time,
            version,
            yaml,
        })
    }

    /// One of `limits`, as a number of seconds or of the size that the format gives it.
    pub fn limit(&self, key: &str) -> Result<Option<f64>> {
        limit(&self.yaml, key)
    }

    pub fn source(&self) -> Option<String> {
        let name = |entry: &Node| {
            entry
                .get("name")
                .unwrap_or(entry)
                .text()
                .ok()
                .map(String::from)
        };
        Some(
            self.yaml
                .get("source")?
                .items()
                .iter()
                .filter_map(name)
                .collect::<Vec<_>>()
                .join(", "),
        )
    }
}

fn limit(yaml: &Node, key: &str) -> Result<Option<f64>> {
    let most = if key.contains("time") {
        86_400.0
    } else {
        1_048_576.0
    };
    yaml.get("limits")
        .and_then(|limits| limits.get(key))
        .map(|node| node.number_in(0.001, most))
        .transpose()
}

fn size_limit(yaml: &Node, key: &str) -> Result<Option<Size>> {
    Ok(limit(yaml, key)?.map(|mib| Size((mib * 1_048_576.0) as u64)))
}

/// The words of `type` or `validation`.
fn kinds(package: &mut Package, node: Option<&Node>, known: &[&str]) -> Result<Vec<String>> {
    let Some(node) = node else {
        return Ok(Vec::new());
    };
    let words = node
        .items()
        .iter()
        .map(Node::words)
        .collect::<Result<Vec<_>>>()?
        .concat();
    for word in &words {
        if !known.contains(&&**word) {
            return Err(node
                .error(format!("`{word}` is not a value of `{}`", node.key))
                .suggest(word, known.iter().copied()));
        }
        if word == "multi-pass" || word == "submit-answer" {
            package.refuse(node.error(format!("{word} problems are not supported")));
        }
    }
    Ok(words)
}

/// The keys that describe the problem, and change no verdict.
fn check_description(package: &mut Package, yaml: &Node, version: Version) -> Result<()> {
    for key in ["name", "uuid"]
        .into_iter()
        .filter(|key| version != Version::Legacy && yaml.get(key).is_none())
    {
        package.flaw(
            "bad-metadata",
            yaml.error(format!("the key `{key}` is required")),
        );
    }
    let Some(license) = yaml.get("license") else {
        return Ok(());
    };
    let has_owner = ["rights_owner", "author", "credits", "source"]
        .iter()
        .any(|key| yaml.get(key).is_some());
    let fault = match license.choice(&LICENSES.map(|name| (name, name))) {
        Err(error) => error,
        Ok("public domain") if yaml.get("rights_owner").is_some() => {
            license.error("a problem in the public domain has no `rights_owner`")
        }
        Ok(name) if !has_owner && !["unknown", "public domain"].contains(&name) => {
            license.error("this license needs a `rights_owner`")
        }
        Ok(_) => return Ok(()),
    };
    package.flaw("bad-metadata", fault);
    Ok(())
}

fn read_constants(package: &mut Package, constants: Option<&Node>) -> Result<()> {
    for constant in constants.map_or(Ok(&[][..]), Node::entries)? {
        let value = constant.get("value").unwrap_or(constant).text()?;
        package
            .constants
            .insert(constant.key.clone(), value.to_owned());
        package
            .constants
            .insert(format!("{}.value", constant.key), value.to_owned());
        for variant in constant.entries().unwrap_or_default() {
            package.constants.insert(
                format!("{}.{}", constant.key, variant.key),
                variant.text()?.to_owned(),
            );
        }
    }
    Ok(())
}

fn read_limits(
    package: &mut Package,
    yaml: &Node,
    version: Version,
) -> Result<(Limits, Option<TimeInference>)> {
    const SHARED: [&str; 10] = [
        "time_limit",
        "memory",
        "output",
        "code",
        "compilation_time",
        "compilation_memory",
        "validation_time",
        "validation_memory",
        "validation_output",
        "validation_passes",
    ];
    let is_legacy = version == Version::Legacy;
    let own = if is_legacy {
        ["time_multiplier", "time_safety_margin"]
    } else {
        ["time_multipliers", "time_resolution"]
    };
    let multipliers = yaml
        .get("limits")
        .and_then(|limits| limits.get("time_multipliers"));
    if let Some(limits) = yaml.get("limits") {
        package.check_keys(limits, &[&SHARED[..], &own].concat())?;
        for node in ["compilation_time", "compilation_memory"]
            .iter()
            .filter_map(|key| limits.get(key))
        {
            package.pass_over(node.error(format!(
                "`{}` is not used: each language has its own",
                node.key
            )));
        }
    }
    if let Some(multipliers) = multipliers {
        package.check_keys(multipliers, &["ac_to_time_limit", "time_limit_to_tle"])?;
    }
    let multiplier = |legacy_key: &str, key: &str, defaults: (f64, f64)| match is_legacy {
        true => limit(yaml, legacy_key).map(|stated| stated.unwrap_or(defaults.0)),
        false => multipliers
            .and_then(|map| map.get(key))
            .map_or(Ok(defaults.1), |node| node.number_in(1.0, 1000.0)),
    };
    let resolution = limit(yaml, "time_resolution")?.unwrap_or(1.0);
    let inference = TimeInference {
        multiplier: multiplier("time_multiplier", "ac_to_time_limit", (5.0, 2.0))?,
        resolution: Duration::from_secs_f64(resolution),
    };
    multiplier("time_safety_margin", "time_limit_to_tle", (2.0, 1.5))?;

    let stated = limit(yaml, "time_limit")?;
    if let Some(seconds) = stated.filter(|seconds| {
        !is_legacy && ((seconds / resolution).round() * resolution - seconds).abs() > 1e-9
    }) {
        let message = format!(
            "the time limit, {seconds}, is not a multiple of `time_resolution`, {resolution}"
        );
        package.flaw(
            "bad-metadata",
            yaml.get("limits").unwrap_or(yaml).error(message),
        );
    }
    let time = match stated {
        Some(seconds) => Some(Time(Duration::from_secs_f64(seconds))),
        None => domjudge_time(package)?,
    };
    let limits = Limits {
        time: time.unwrap_or(package.defaults.limits.time),
        memory: size_limit(yaml, "memory")?.unwrap_or(MEMORY),
        output: size_limit(yaml, "output")?,
    };
    Ok((limits, time.is_none().then_some(inference)))
}

/// `domjudge-problem.ini` has a line `timelimit = 5`, and `.timelimit` the bare number.
fn domjudge_time(package: &mut Package) -> Result<Option<Time>> {
    for name in ["domjudge-problem.ini", ".timelimit"] {
        let path = package.root.join(name);
        let text = if path.is_file() {
            files::read_text(&path)?
        } else {
            continue;
        };
        let mut time = None;
        for (index, line) in text
            .lines()
            .enumerate()
            .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with([';', '#']))
        {
            let (key, value) = line.split_once('=').unwrap_or(("timelimit", line));
            let error = |message: String| Error::input(message).at(&path).line(index + 1);
            match key.trim() {
                "timelimit" => {
                    time = Some(
                        format!("{}s", value.trim().trim_matches(['"', '\'']))
                            .parse()
                            .map_err(error)?,
                    )
                }
                key @ ("special_run" | "special_compare") => {
                    package.pass_over(error(format!(
                        "`{key}` names a program of a DOMjudge server, and is not used"
                    )));
                }
                _ => {}
            }
        }
        if time.is_some() {
            return Ok(time);
        }
    }
    Ok(None)
}
