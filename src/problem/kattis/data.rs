//! What the two versions of `data/` share: finding cases, and turning arguments into settings.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use super::package::Package;
use super::yaml::Node;
use crate::check::{Comparison, Points};
use crate::model::{Error, Result};
use crate::problem::folder::{self, NamedPath};
use crate::problem::scoring::{Group, Member, Rule};
use crate::problem::{
    CaseContent, CaseSettings, DEFAULT_POINTS, FilePair, SavedCase, SelfTest, Tool,
};

/// Reads the cases of a package.
pub struct Data<'a, 'p> {
    pub package: &'a mut Package<'p>,
    pub metadata: &'a Metadata,
    pub validators: &'a [Tool],
    pub has_own_checker: bool,
    pub cases: Vec<SavedCase>,
    pub self_tests: Vec<SelfTest>,
}

/// The arguments that a case inherits from the folders above it.
#[derive(Clone, Default)]
pub struct Arguments {
    pub submission: Option<Node>,
    pub input_validators: Option<Node>,
    pub output_validator: Option<Node>,
}

/// How a package is scored.
pub struct Scoring {
    pub root: Group,
    /// Infinite if there is no maximum.
    pub max_score: f64,
    /// Those of `data/secret/`.
    pub arguments: Arguments,
}

/// A case or a group in a folder of `data/`.
pub enum Item {
    Input { name: String, path: PathBuf },
    Folder { name: String, path: PathBuf },
}

impl Data<'_, '_> {
    /// The cases and folders in the folder of `data/` that is called `name`.
    pub fn items(&mut self, name: &str, path: &Path) -> Result<Vec<Item>> {
        folder::check_depth(name, path)?;
        let mut items = Vec::new();
        for NamedPath { name: own, path } in self.package.entries(path)? {
            let full_name = |own: &str| format!("{name}/{own}");
            match own.rsplit_once('.') {
                Some((_, "files")) if path.is_dir() => {
                    self.package.refuse(
                        Error::input("cases that come with files of their own are not supported")
                            .at(path),
                    );
                }
                _ if path.is_dir() => items.push(Item::Folder {
                    name: full_name(&own),
                    path,
                }),
                Some((stem, "in")) => items.push(Item::Input {
                    name: full_name(stem),
                    path,
                }),
                Some((stem, "ans")) if !path.with_extension("in").exists() => {
                    let error =
                        Error::input("this answer has no input, so it is not judged").at(path);
                    self.package.flaw(
                        "missing-input",
                        error.help(format!("add {stem}.in or remove it")),
                    );
                }
                _ => {}
            }
        }
        Ok(items)
    }

    /// Adds a case that submissions are judged on, and returns its index.
    pub fn add(
        &mut self,
        name: String,
        input: PathBuf,
        arguments: &Arguments,
        points: Points,
    ) -> Result<usize> {
        let case = self.case(name, input, arguments, points)?;
        self.cases.push(case);
        Ok(self.cases.len() - 1)
    }

    pub fn case(
        &self,
        name: String,
        input: PathBuf,
        arguments: &Arguments,
        points: Points,
    ) -> Result<SavedCase> {
        let settings = self.settings(arguments, points)?;
        let for_validator = |validator: &Tool| -> Result<Vec<OsString>> {
            let own = words(
                arguments
                    .input_validators
                    .as_ref()
                    .and_then(|node| addressed(node, &validator.source)),
            )?;
            Ok(own
                .into_iter()
                .map(OsString::from)
                .chain(settings.program_args.iter().cloned())
                .collect())
        };
        Ok(SavedCase {
            group: folder::group_of(&name).to_owned(),
            is_sample: name.starts_with("sample/"),
            content: CaseContent::Pair(FilePair {
                answer: Some(input.with_extension("ans")).filter(|path| path.is_file()),
                input,
            }),
            validator_args: self
                .validators
                .iter()
                .map(for_validator)
                .collect::<Result<_>>()?,
            settings,
            name,
        })
    }

    pub fn settings(&self, arguments: &Arguments, points: Points) -> Result<CaseSettings> {
        let own = arguments.output_validator.as_ref().and_then(|node| {
            if node.is_map() {
                node.get("flags")
            } else {
                Some(node)
            }
        });
        let flags = [self.metadata.validator_flags.clone(), words(own)?].concat();
        let mut settings = CaseSettings {
            limits: self.metadata.limits,
            program_args: words(arguments.submission.as_ref())?
                .into_iter()
                .map(OsString::from)
                .collect(),
            counts_all_output: true,
            points,
            ..CaseSettings::default()
        };
        if self.has_own_checker {
            settings.checker_limits = self.metadata.checker_limits;
            let args = if self.metadata.is_interactive {
                &mut settings.interactor_args
            } else {
                &mut settings.checker_args
            };
            args.extend(flags.into_iter().map(OsString::from));
        } else {
            let place = own
                .or(self.metadata.yaml.get("validator_flags"))
                .unwrap_or(&self.metadata.yaml);
            settings.comparison =
                Comparison::kattis(&flags).map_err(|mistake| place.error(mistake))?;
        }
        Ok(settings)
    }

    /// A pass-fail problem has no score of its own: it earns everything or nothing.
    pub fn pass_fail(&self, arguments: Arguments) -> Scoring {
        let members = (0..self.cases.len())
            .map(|index| Member::case(index, 1.0))
            .collect();
        let root = Group {
            members,
            rule: Rule::AllOrNothing(DEFAULT_POINTS),
            ..Group::default()
        };
        Scoring {
            root,
            max_score: DEFAULT_POINTS,
            arguments,
        }
    }

    /// Reports what lies in `data/` and is none of `known`.
    pub fn check_top(&mut self, known: &[&str]) -> Result<()> {
        for entry in self.package.entries(&self.package.root.join("data"))? {
            if (entry.path.is_dir() || entry.name.ends_with(".in"))
                && !known.contains(&&*entry.name)
            {
                let error =
                    Error::input("this is in neither sample/ nor secret/, so it is not judged")
                        .at(entry.path);
                self.package.flaw(
                    "unknown-data",
                    error.suggest(&entry.name, known.iter().copied()),
                );
            }
        }
        Ok(())
    }
}

fn words(node: Option<&Node>) -> Result<Vec<String>> {
    node.map_or(Ok(Vec::new()), Node::words)
}

/// The arguments for one program: those for all, those under its name, or a legacy `name` and
/// `flags`.
fn addressed<'a>(node: &'a Node, program: &Path) -> Option<&'a Node> {
    let names = [program.file_name(), program.file_stem()]
        .map(|name| name.unwrap_or_default().to_string_lossy());
    match node.get("name").and_then(|name| name.text().ok()) {
        _ if !node.is_map() => Some(node),
        Some(name) => node
            .get("flags")
            .filter(|_| names.iter().any(|own| own == name)),
        None => names.iter().find_map(|name| node.get(name)),
    }
}
