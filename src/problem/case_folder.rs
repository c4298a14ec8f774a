//! Finds a problem's cases: pairs of files, and lists.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::case::{CaseContent, CaseSettings, FilePair, SavedCase};
use super::case_list::{self, FILE_NAME};
use super::defaults::SPEC;
use super::folder::{self, NamedPath};
use super::generated::{self, GeneratedCase};
use crate::check::{self, Comparison};
use crate::files::{self, paths};
use crate::model::{Error, Finding, PathContext, Result, Ruling, text};

/// The search for one problem's cases.
pub struct CaseFinder<'a> {
    pub id: &'a str,
    pub folder: &'a Path,
    pub settings: &'a CaseSettings,
    /// Those of source files.
    pub extensions: &'a [String],
    /// Where its unit tests are, whose data files are no cases.
    pub suite: Option<&'a str>,
    pub findings: &'a mut Vec<Finding>,
    /// Gets those of the cases that are made on demand.
    pub generated: &'a mut Vec<GeneratedCase>,
}

/// The files among the cases, by what they are. Inputs and answers go by their cases' names.
#[derive(Default)]
struct CaseFiles {
    inputs: BTreeMap<String, PathBuf>,
    answers: BTreeMap<String, PathBuf>,
    lists: Vec<NamedPath>,
    generated: Vec<NamedPath>,
    others: Vec<NamedPath>,
}

/// Whether a file of this name makes one case or more.
pub fn holds_a_case(name: &str) -> bool {
    name == FILE_NAME
        || name == generated::FILE_NAME
        || paths::extension(name).eq_ignore_ascii_case("in")
}

/// A file's name without its extension, and that in lower case.
fn split(name: &str) -> (&str, String) {
    (
        paths::without_extension(name),
        paths::extension(name).to_lowercase(),
    )
}

impl CaseFinder<'_> {
    /// The folder that the cases' names start from, and the cases in their order.
    pub fn find(mut self) -> Result<(PathBuf, Vec<SavedCase>)> {
        let usual = self.folder.join("cases");
        let is_bare = !usual.is_dir();
        let (root, skipped): (&Path, &[&str]) = match is_bare {
            true => (self.folder, &["solutions", "provided"]),
            false => (&usual, &[]),
        };
        let mut found = folder::files_below(root, skipped)?;
        found.retain(|file| {
            self.suite
                .is_none_or(|suite| !file.path.starts_with(self.folder.join(suite)))
        });
        let mut files = CaseFiles::sort(found)?;
        let mut cases = Vec::new();
        for list in &files.lists {
            cases.extend(self.listed(list, &files.inputs)?);
        }
        files.leave_out_those_of(&cases);
        self.report_ignored(&files, is_bare);
        for (name, input) in files.inputs {
            let answer = files.answers.remove(&name);
            cases.push(self.case(name, CaseContent::Pair(FilePair { input, answer })));
        }
        for list in &files.generated {
            self.add_generated(list, root, &mut cases)?;
        }
        // Beside bare cases, `a.out` is a compiler's.
        for (name, path) in files
            .answers
            .into_iter()
            .filter(|(name, _)| !is_bare || name != "a")
        {
            let message = format!(
                "this answer has no input, so it is not judged; add {name}.in or remove it"
            );
            self.findings
                .push(Finding::error(self.id, "missing-input", message).at(path));
        }
        sort(&mut cases);
        let root = if cases.is_empty() { &usual } else { root };
        Ok((root.to_owned(), cases))
    }

    fn case(&self, name: String, content: CaseContent) -> SavedCase {
        SavedCase {
            group: folder::group_of(&name).to_owned(),
            is_sample: name.starts_with("sample/"),
            settings: match content {
                CaseContent::Listed(_) => self.settings.for_listed(self.id),
                _ => self.settings.clone(),
            },
            validator_args: Vec::new(),
            name,
            content,
        }
    }

    /// Their files do not exist, until making them gives the cases others.
    fn add_generated(
        &mut self,
        list: &NamedPath,
        root: &Path,
        cases: &mut Vec<SavedCase>,
    ) -> Result<()> {
        for case in generated::read(&list.path, paths::folder(&list.name))? {
            if cases.iter().any(|other| other.name == case.name) {
                let error = case.error(format!("there is another case called `{}`", case.name));
                return Err(error.help("give each case a name of its own"));
            }
            let path = |extension: &str| root.join(format!("{}.{extension}", case.name));
            let pair = FilePair {
                input: path("in"),
                answer: Some(path("out")),
            };
            cases.push(self.case(case.name.clone(), CaseContent::Pair(pair)));
            self.generated.push(case);
        }
        Ok(())
    }

    fn listed(
        &self,
        list: &NamedPath,
        inputs: &BTreeMap<String, PathBuf>,
    ) -> Result<Vec<SavedCase>> {
        let mut cases = Vec::new();
        for (name, listed) in case_list::read(&list.path, self.folder)? {
            let name = paths::join(paths::folder(&list.name), &name);
            let is_its_own = |input: &PathBuf| listed.named_files().any(|(_, path)| path == input);
            if inputs.get(&name).is_some_and(|input| !is_its_own(input)) {
                let error =
                    Error::input(format!("{name}.in is a case of the same name")).at(&list.path);
                return Err(error
                    .line(listed.place.line)
                    .help("give this case another `name`"));
            }
            cases.push(self.case(name, CaseContent::Listed(listed.into())));
        }
        Ok(cases)
    }

    /// Reports the files among the cases that no case uses, once for each extension.
    fn report_ignored(&mut self, files: &CaseFiles, is_bare: bool) {
        // A bare folder holds all of a problem, so there only a file that is named like a case is
        // one's.
        let is_stray = |file: &&NamedPath| match split(&file.name) {
            (stem, extension) if is_bare => {
                files.inputs.contains_key(stem) && !self.extensions.contains(&extension)
            }
            _ => !paths::stem(&file.name).eq_ignore_ascii_case("readme"),
        };
        let mut by_extension: BTreeMap<String, Vec<&NamedPath>> = BTreeMap::new();
        for file in files.others.iter().filter(is_stray) {
            by_extension
                .entry(split(&file.name).1)
                .or_default()
                .push(file);
        }
        for (extension, alike) in by_extension {
            let subject = match alike.len() - 1 {
                0 => "this file is".to_owned(),
                more => format!("this file and {more} more like it are"),
            };
            let remedy = match &*extension {
                "args" | "rc" | "err" | "run" => "`judge import` makes a cases.toml of such files",
                _ => "rename it, name it in cases.toml, or move it away from the cases",
            };
            let message = format!(
                "{subject} not used, because a case is a .in file with its .out or .ans file, or \
                 stands in cases.toml; {remedy}"
            );
            self.findings
                .push(Finding::warning(self.id, "ignored-file", message).at(&alike[0].path));
        }
    }
}

impl CaseFiles {
    fn sort(all: Vec<NamedPath>) -> Result<Self> {
        let mut files = Self::default();
        let has_list = all
            .iter()
            .any(|file| paths::base_name(&file.name) == FILE_NAME);
        for file in all {
            let (stem, extension) = split(&file.name);
            let base_name = paths::base_name(&file.name);
            match (&*extension, &*base_name.to_lowercase()) {
                ("in", _) => insert_once(&mut files.inputs, stem, file.path)?,
                ("out" | "ans", _) => insert_once(&mut files.answers, stem, file.path)?,
                _ if base_name == SPEC && file.name != SPEC => {}
                _ if base_name == FILE_NAME => files.lists.push(file),
                _ if base_name == generated::FILE_NAME => files.generated.push(file),
                (_, "generated.toml" | "generated.toml.txt") => {
                    let error = Error::input("this file is misnamed, so its cases would not count");
                    return Err(error.at(file.path).help("rename it to generated.toml"));
                }
                (_, "cases.toml" | "cases.toml.txt" | "case.toml") => {
                    let error = Error::input("this file is misnamed, so its cases would not count");
                    return Err(error.at(file.path).help("rename it to cases.toml"));
                }
                ("txt", _) if !has_list && matches!(&*split(stem).1, "in" | "out" | "ans") => {
                    let error = Error::input("an editor has added .txt to this case's name");
                    let help = format!("rename it to {}", paths::base_name(stem));
                    return Err(error.at(file.path).help(help));
                }
                _ => files.others.push(file),
            }
        }
        Ok(files)
    }

    /// A file that a list names is data, unless it is one half of a pair that stands by itself.
    fn leave_out_those_of(&mut self, cases: &[SavedCase]) {
        let named = cases
            .iter()
            .filter_map(SavedCase::listed)
            .flat_map(|case| case.named_files());
        let named: HashSet<&PathBuf> = named.map(|(_, path)| path).collect();
        let names: HashSet<&String> = cases.iter().map(|case| &case.name).collect();
        self.inputs.retain(|name, input| {
            let has_own_answer = self.answers.get(name).is_some_and(|it| !named.contains(it));
            !named.contains(input) || (has_own_answer && !names.contains(name))
        });
        self.answers
            .retain(|name, answer| !named.contains(answer) || self.inputs.contains_key(name));
        self.others.retain(|file| !named.contains(&file.path));
    }
}

/// Samples come first, then natural order. The cases of a list keep their order in it.
fn sort(cases: &mut [SavedCase]) {
    let key = |case: &SavedCase| match case.content {
        CaseContent::Listed(_) => paths::join(&case.group, FILE_NAME),
        _ => case.name.clone(),
    };
    cases.sort_by(|a, b| {
        b.is_sample
            .cmp(&a.is_sample)
            .then_with(|| text::natural_cmp(&key(a), &key(b)))
    });
}

/// `1.out` and `1.ans` may both exist, as long as there is no need to choose between them.
fn insert_once(found: &mut BTreeMap<String, PathBuf>, case: &str, path: PathBuf) -> Result<()> {
    let Some(earlier) = found.insert(case.to_owned(), path.clone()) else {
        return Ok(());
    };
    let open = |path: &Path| fs::File::open(path).cannot("read", path);
    match check::compare(&Comparison::Lines, open(&earlier)?, open(&path)?).cannot("read", &path)? {
        Ruling::Accepted => Ok(()),
        _ => Err(Error::input(format!(
            "this file and {} differ, and both belong to the case {case}",
            files::shortened(&earlier).display()
        ))
        .at(path)
        .help("remove one of them")),
    }
}
