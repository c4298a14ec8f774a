//! Where new cases of a problem go, what they are called, and how they are stored.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::engine::Content;
use crate::files;
use crate::model::text::shell_word;
use crate::model::{Error, PathContext, Result};
use crate::problem::{CaseContent, FilePair, Problem, SavedCase, case_list};
use crate::search::InputTools;

/// The group that new cases go to.
pub struct Destination<'a> {
    problem: &'a Problem,
    group: String,
    /// The names in the group, those that are only planned too.
    taken: Vec<String>,
}

/// Whether a name stays below the folder of cases, and is not one that loading would skip.
fn is_plain(name: &str) -> bool {
    Path::new(name).components().all(|part| match part {
        Component::Normal(part) => !files::is_litter(&part.to_string_lossy()),
        _ => false,
    })
}

/// The folders that hold secret cases, or that are declared to.
pub fn secret_groups(problem: &Problem) -> Vec<String> {
    let secret_cases = problem.cases.iter().filter(|case| !case.is_sample);
    let mut groups: Vec<String> = secret_cases.map(|case| case.group.clone()).collect();
    let declared = problem
        .empty_groups
        .iter()
        .filter(|group| !files::paths::is_within(group, "sample"));
    groups.extend(declared.cloned());
    groups.sort_unstable();
    groups.dedup();
    groups
}

/// The full name of the group that the user `asked` for, or else of the one with the secret cases.
fn choose_group(problem: &Problem, asked: Option<&str>) -> Result<String> {
    let groups = secret_groups(problem);
    let groups: Vec<&str> = groups.iter().map(String::as_str).collect();
    let asked = asked.map(|group| group.replace(std::path::MAIN_SEPARATOR, "/"));
    let Some(asked) = asked.as_deref().map(|group| group.trim_matches('/')) else {
        return match groups[..] {
            [only] => Ok(only.to_owned()),
            _ if groups.is_empty() || groups.contains(&"secret") => Ok("secret".to_owned()),
            _ => Err(Error::input(format!(
                "the problem `{}` has several groups of cases",
                problem.id
            ))
            .help(format!("choose one with --group: {}", groups.join(", ")))),
        };
    };
    if !is_plain(asked) {
        return Err(Error::input(format!("`{asked}` is no name for a group")));
    }
    let is_full_name =
        groups.contains(&asked) || matches!(asked.split('/').next(), Some("sample" | "secret"));
    Ok(if is_full_name {
        asked.to_owned()
    } else {
        format!("secret/{asked}")
    })
}

/// The full name of a group whose constraints are to hold. A typing error must not lift them.
pub fn known_group(problem: &Problem, asked: &str) -> Result<String> {
    let group = choose_group(problem, Some(asked))?;
    let is_usual = ["sample", "secret"].contains(&&*group);
    if is_usual
        || problem.cases_folder.join(&group).is_dir()
        || problem.empty_groups.contains(&group)
    {
        return Ok(group);
    }
    let known = secret_groups(problem);
    Err(Error::input(format!(
        "the problem `{}` has no group `{asked}`",
        problem.id
    ))
    .help(format!("make the folder cases/{group}/"))
    .suggest(
        asked,
        known
            .iter()
            .map(|group| group.trim_start_matches("secret/")),
    ))
}

/// What `judge add` needs after its other arguments to store this input, such as ` --group small`.
pub fn group_option(inputs: &InputTools, input: &[u8]) -> String {
    let problem = inputs.problem;
    if choose_group(problem, None).is_ok() {
        return String::new();
    }
    let mut groups = secret_groups(problem);
    groups.sort_by_key(|group| problem.specs_of_group(group).is_empty());
    let input = Content::from(input.to_vec());
    let takes_it = |group: &&String| matches!(inputs.breach_of_group(group, &input), Ok(None));
    let group = groups
        .iter()
        .find(takes_it)
        .map_or("secret", |group| group.trim_start_matches("secret/"));
    format!(" --group {}", shell_word(group))
}

impl<'a> Destination<'a> {
    /// Without a `group`, the one that holds the secret cases.
    pub fn new(problem: &'a Problem, group: Option<&str>) -> Result<Self> {
        let group = choose_group(problem, group)?;
        let entries = fs::read_dir(problem.cases_folder.join(&group))
            .into_iter()
            .flatten()
            .flatten();
        let listed = problem.cases.iter().filter(|case| case.group == group);
        let taken = entries
            .filter_map(|entry| Some(files::name_of(entry.path().file_stem()?.as_ref())))
            .chain(listed.map(|case| files::paths::base_name(&case.name).to_owned()))
            .collect();
        Ok(Self {
            problem,
            group,
            taken,
        })
    }

    pub fn group(&self) -> &str {
        &self.group
    }

    /// A case of the group, whose settings a new one shares.
    pub fn neighbour(&self) -> Option<&'a SavedCase> {
        self.problem
            .cases
            .iter()
            .filter(|case| case.listed().is_none_or(|listed| listed.limits.is_empty()))
            .find(|case| case.group == self.group)
    }

    /// The group's list of cases, which need not exist yet.
    pub fn list(&self) -> PathBuf {
        self.problem
            .cases_folder
            .join(&self.group)
            .join(case_list::FILE_NAME)
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self
            .taken
            .iter()
            .any(|taken| taken.eq_ignore_ascii_case(name))
    }

    /// Reserves the name `wanted`, or a free name like it, or else the next number.
    pub fn reserve(&mut self, wanted: Option<&str>) -> Result<SavedCase> {
        let stem = match wanted {
            Some(wanted) if wanted.contains('/') || wanted.is_empty() || !is_plain(wanted) => {
                return Err(Error::input(format!("`{wanted}` is no name for a case"))
                    .help("choose its folder with --group"));
            }
            Some(wanted) if self.is_free(wanted) => wanted.to_owned(),
            Some(wanted) if wanted.parse::<u64>().is_err() => (2..)
                .map(|n| format!("{wanted}-{n}"))
                .find(|name| self.is_free(name))
                .unwrap_or_default(),
            _ => self.next_number(),
        };
        let name = if self.group.is_empty() {
            stem.clone()
        } else {
            format!("{}/{stem}", self.group)
        };
        self.taken.push(stem);
        let input = self.problem.cases_folder.join(format!("{name}.in"));
        Ok(SavedCase {
            content: CaseContent::Pair(FilePair {
                answer: Some(Self::answer_path(self.problem, &input)),
                input,
            }),
            is_sample: name.starts_with("sample/"),
            group: self.group.clone(),
            settings: self
                .neighbour()
                .map_or(&self.problem.settings, |case| &case.settings)
                .clone(),
            validator_args: self
                .neighbour()
                .map(|case| case.validator_args.clone())
                .unwrap_or_default(),
            name,
        })
    }

    /// One more than the highest number in the group, with as many leading zeros as the others.
    fn next_number(&self) -> String {
        let numbers = self
            .taken
            .iter()
            .filter_map(|name| name.split(|c: char| !c.is_ascii_digit()).next());
        let width = numbers
            .clone()
            .filter(|digits| digits.starts_with('0'))
            .map(str::len)
            .max()
            .unwrap_or(1);
        let last = numbers
            .filter_map(|digits| digits.parse::<u64>().ok())
            .max()
            .unwrap_or(0);
        format!("{:0width$}", u128::from(last) + 1)
    }

    /// Where the answer to `input` belongs: under the extension that the problem's other answers
    /// have.
    pub fn answer_path(problem: &Problem, input: &Path) -> PathBuf {
        let usual = problem
            .cases
            .iter()
            .find_map(|case| case.pair()?.answer.as_ref()?.extension());
        input.with_extension(
            usual.unwrap_or(if problem.is_package { "ans" } else { "out" }.as_ref()),
        )
    }

    /// Writes both of a case's files or neither, and replaces nothing.
    pub fn store(case: &FilePair, input: &Content, answer: Option<&Content>) -> Result<()> {
        let mut staged = Vec::new();
        // The input goes last, since only it makes a case.
        for (path, content) in case
            .answer
            .as_ref()
            .zip(answer)
            .into_iter()
            .chain([(&case.input, input)])
        {
            let mut source = content.open()?;
            staged.push((
                path,
                files::stage(path, |file| {
                    io::copy(&mut source, file).and_then(|_| file.flush())
                })?,
            ));
        }
        let mut placed = Vec::new();
        for (path, file) in staged {
            if let Err(refusal) = file.persist_noclobber(path) {
                placed
                    .into_iter()
                    .for_each(|path| drop(fs::remove_file(path)));
                return Err(refusal).cannot("write", path);
            }
            placed.push(path);
        }
        Ok(())
    }
}
