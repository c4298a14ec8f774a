//! An imported problem before it is written.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use tempfile::TempDir;
use toml::Table;

use super::bundle;
use crate::files::paths;
use crate::model::{Error, Limits, Result, text};
use crate::problem::case_list::{self, Editor, ListedCase};
use crate::problem::{self, LimitsTable, Part, Parts};

/// A problem that is yet to be written.
#[derive(Default)]
pub struct Draft {
    /// What an id is made from, if none is given.
    pub name: String,
    pub title: Option<String>,
    pub source: Option<String>,
    pub limits: LimitsTable,
    pub is_interactive: bool,
    /// More keys of `problem.toml`.
    pub settings: Table,
    /// In natural order.
    pub cases: Vec<DraftCase>,
    pub warnings: Vec<String>,
    pub(super) _unpacked: Option<TempDir>,
}

/// One case of a draft.
pub struct DraftCase {
    pub name: String,
    pub is_sample: bool,
    pub content: DraftContent,
}

/// How a draft's case is to be written.
pub enum DraftContent {
    Pair { input: Part, answer: Option<Part> },
    Listed(Box<ListedCase>),
}

impl Draft {
    /// `a-watermelon` for "A. Watermelon".
    pub fn id(&self) -> String {
        let name = text::nfc(&self.name).to_lowercase();
        let words = name
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        let id: String = words
            .collect::<Vec<_>>()
            .join("-")
            .chars()
            .take(60)
            .collect();
        if id.is_empty() { "imported".into() } else { id }
    }

    /// Writes the problem as the new folder `folder`, with `usual` for the limits that the draft
    /// lacks.
    pub fn write(&self, folder: &Path, usual: Limits) -> Result<()> {
        let mut settings = self.settings.clone();
        for (key, value) in [("title", &self.title), ("source", &self.source)] {
            if let Some(value) = value.as_deref().filter(|value| !value.is_empty()) {
                settings.insert(key.into(), value.into());
            }
        }
        settings.insert(
            "limits".into(),
            problem::limits_table(self.limits.over(usual)),
        );
        if self.is_interactive {
            // Until that program is written the problem does not load, which is better than a wrong
            // verdict.
            settings.insert(
                "checker".into(),
                toml::toml!(kind = "testlib" program = "interactor.cpp" interactive = true).into(),
            );
        }
        let mut parts = Parts::from([("problem.toml".into(), Part::Text(settings.to_string()))]);
        let mut taken = HashSet::new();
        let mut lists: BTreeMap<String, Editor> = BTreeMap::new();
        for case in &self.cases {
            let name = format!(
                "cases/{}/{}",
                if case.is_sample { "sample" } else { "secret" },
                case.name
            );
            if !taken.insert(name.clone()) {
                return Err(Error::input(format!("two cases would both be {name}"))
                    .help("rename one of them"));
            }
            match &case.content {
                DraftContent::Pair { input, answer } => {
                    parts.insert(format!("{name}.in"), input.clone());
                    parts.extend(answer.clone().map(|answer| (format!("{name}.out"), answer)));
                }
                DraftContent::Listed(listed) => {
                    let list = lists.entry(paths::folder(&name).to_owned()).or_default();
                    list.append(paths::base_name(&name), listed)?;
                }
            }
        }
        for (group, list) in lists {
            let (text, data) = list.into_parts();
            parts.insert(paths::join(&group, case_list::FILE_NAME), Part::Text(text));
            parts.extend(
                data.into_iter()
                    .map(|(name, bytes)| (paths::join(&group, &name), Part::Bytes(bytes))),
            );
        }
        bundle::write_folder(&parts, folder)
    }
}

/// Says `what` of some files, unless there are none.
pub fn warning(what: &str, names: &[&str]) -> Option<String> {
    const MOST_LISTED: usize = 20;
    match names.len() {
        0 => None,
        1..=MOST_LISTED => Some(format!("{what}: {}", names.join(", "))),
        count => Some(format!(
            "{what}: {} and {} more",
            names[..MOST_LISTED].join(", "),
            count - MOST_LISTED
        )),
    }
}
