//! A problem's cases as a set: which inputs it has already, and how a new one is stored.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Component, Path, PathBuf};

use crate::engine::{Content, Engine};
use crate::files;
use crate::model::{Error, PathContext, Result};
use crate::problem::{Problem, SavedCase};

/// A hash of an input's lines that ignores blanks at their ends and empty lines at its own.
pub fn fingerprint(input: &Content) -> Result<blake3::Hash> {
    let (mut hasher, mut empty_lines) = (blake3::Hasher::new(), 0);
    for line in BufReader::new(input.open()?).split(b'\n') {
        let line = line.map_err(|error| Error::io("read an input", &error))?;
        if !line.trim_ascii_end().is_empty() {
            hasher.update(&b"\n".repeat(std::mem::take(&mut empty_lines))).update(line.trim_ascii_end());
        }
        empty_lines += 1;
    }
    Ok(hasher.finalize())
}

/// The names of cases by their inputs.
#[derive(Default)]
pub struct Catalogue(HashMap<blake3::Hash, String>);

impl Catalogue {
    pub fn of(engine: &Engine, problem: &Problem, is_wanted: fn(&SavedCase) -> bool) -> Result<Self> {
        let mut catalogue = Self::default();
        for case in problem.cases.iter().filter(|case| is_wanted(case)) {
            catalogue.insert(&engine.case_input(problem, &case.input)?, &case.name)?;
        }
        Ok(catalogue)
    }

    pub fn insert(&mut self, input: &Content, name: &str) -> Result<()> {
        self.0.entry(fingerprint(input)?).or_insert_with(|| name.to_owned());
        Ok(())
    }

    pub fn find(&self, input: &Content) -> Result<Option<&str>> {
        Ok(self.0.get(&fingerprint(input)?).map(String::as_str))
    }
}

/// The group that new cases go to.
pub struct Destination<'a> {
    problem: &'a Problem,
    group: String,
    /// The names in the group, those that are only planned too.
    taken: Vec<String>,
}

fn is_plain(name: &str) -> bool {
    Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(part) if !files::is_litter(&part.to_string_lossy())))
}

impl<'a> Destination<'a> {
    /// Without a `group`, the one that holds the secret cases.
    pub fn new(problem: &'a Problem, group: Option<&str>) -> Result<Self> {
        let mut groups: Vec<&str> =
            problem.cases.iter().filter(|case| !case.is_sample).map(|case| &*case.group).collect();
        groups.sort_unstable();
        groups.dedup();
        let group = match (group.map(|group| group.trim_matches('/')), &groups[..]) {
            (Some(group), _) if !is_plain(group) => {
                return Err(Error::input(format!("`{group}` is no name for a group")));
            }
            (Some(group), _)
                if groups.contains(&group)
                    || ["sample", "secret"].contains(&group.split('/').next().unwrap_or(group)) =>
            {
                group.to_owned()
            }
            (Some(group), _) => format!("secret/{group}"),
            (None, [only]) => (*only).to_owned(),
            (None, _) if groups.is_empty() || groups.contains(&"secret") => "secret".to_owned(),
            (None, _) => {
                return Err(Error::input(format!("the problem `{}` has several groups of cases", problem.id))
                    .help(format!("choose one with --group: {}", groups.join(", "))));
            }
        };
        let entries = fs::read_dir(problem.cases_folder.join(&group)).into_iter().flatten().flatten();
        let taken = entries.filter_map(|entry| Some(files::name_of(entry.path().file_stem()?.as_ref()))).collect();
        Ok(Self { problem, group, taken })
    }

    /// A case of the group, whose settings a new one shares.
    pub fn neighbour(&self) -> Option<&'a SavedCase> {
        self.problem.cases.iter().find(|case| case.group == self.group)
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.taken.iter().any(|taken| taken.eq_ignore_ascii_case(name))
    }

    /// Reserves `wish`, or the like of it that is free, or else the next number.
    pub fn reserve(&mut self, wish: Option<&str>) -> Result<SavedCase> {
        let stem = match wish {
            Some(wish) if wish.contains('/') || wish.is_empty() || !is_plain(wish) => {
                return Err(
                    Error::input(format!("`{wish}` is no name for a case")).help("choose its folder with --group")
                );
            }
            Some(wish) if self.is_free(wish) => wish.to_owned(),
            Some(wish) if wish.parse::<u64>().is_err() => {
                (2..).map(|n| format!("{wish}-{n}")).find(|name| self.is_free(name)).unwrap_or_default()
            }
            _ => {
                let numbers = self.taken.iter().filter_map(|name| name.split(|c: char| !c.is_ascii_digit()).next());
                let width = numbers.clone().filter(|digits| digits.starts_with('0')).map(str::len).max().unwrap_or(1);
                let last = numbers.filter_map(|digits| digits.parse::<u64>().ok()).max().unwrap_or(0);
                format!("{:0width$}", u128::from(last) + 1)
            }
        };
        let name = if self.group.is_empty() { stem.clone() } else { format!("{}/{stem}", self.group) };
        self.taken.push(stem);
        let input = self.problem.cases_folder.join(format!("{name}.in"));
        Ok(SavedCase {
            answer: Some(Self::answer_path(self.problem, &input)),
            is_sample: name.starts_with("sample/"),
            group: self.group.clone(),
            settings: self.neighbour().map_or(&self.problem.settings, |case| &case.settings).clone(),
            validator_args: self.neighbour().map(|case| case.validator_args.clone()).unwrap_or_default(),
            name,
            input,
        })
    }

    /// Where the answer to `input` belongs: under the extension that the problem's other answers have.
    pub fn answer_path(problem: &Problem, input: &Path) -> PathBuf {
        let usual = problem.cases.iter().find_map(|case| case.answer.as_ref()?.extension());
        input.with_extension(usual.unwrap_or(if problem.is_package { "ans" } else { "out" }.as_ref()))
    }

    /// Writes both of a case's files or neither, and replaces nothing.
    pub fn store(case: &SavedCase, input: &Content, answer: Option<&Content>) -> Result<()> {
        let mut staged = Vec::new();
        // The input goes last, since only it makes a case.
        for (path, content) in case.answer.as_ref().zip(answer).into_iter().chain([(&case.input, input)]) {
            let mut source = content.open()?;
            staged.push((path, files::stage(path, |file| io::copy(&mut source, file).and_then(|_| file.flush()))?));
        }
        let mut placed = Vec::new();
        for (path, file) in staged {
            if let Err(refusal) = file.persist_noclobber(path) {
                placed.into_iter().for_each(|path| drop(fs::remove_file(path)));
                return Err(refusal).cannot("write", path);
            }
            placed.push(path);
        }
        Ok(())
    }
}
