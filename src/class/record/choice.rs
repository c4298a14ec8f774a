//! Which record a run belongs to. The first assignment has the output folder, and each further one
//! a folder in it.

use std::fs;
use std::path::{Path, PathBuf};

use super::stored::{FOLDER, RESULTS, Record};
use crate::class::intake::Download;
use crate::model::{Error, Result};

/// Names that the output folder uses for other things.
const RESERVED: [&str; 3] = ["feedback", "shares", "edited"];
const MOST_PROBLEMS_IN_NAME: usize = 3;
const LONGEST_NAME: usize = 60;

/// The records in an output folder and directly below it.
pub struct Records {
    root: PathBuf,
    /// The teacher named the folder, so nothing is put anywhere else.
    is_named: bool,
    pub found: Vec<Record>,
}

/// What is known of the work that is about to be graded.
#[derive(Default)]
pub struct Candidate<'a> {
    pub download: Option<&'a Download>,
    pub assignment: Option<&'a str>,
    /// Assignments that it is known not to be.
    pub others: Vec<&'a str>,
    /// The id of a problem for each program; or each once, where the teacher chose them.
    pub problems: Vec<String>,
    /// It is a few students' work, which the teacher adds to a class.
    pub is_addition: bool,
}

impl Records {
    pub fn open(root: &Path, is_named: bool) -> Result<Self> {
        let mut found = vec![Record::open(root)?];
        if !is_named {
            found.extend(Self::below(root)?);
        }
        found.retain(|record| !record.is_empty());
        Ok(Self {
            root: root.to_owned(),
            is_named,
            found,
        })
    }

    /// The records in the folders directly below `root`.
    pub fn below(root: &Path) -> Result<Vec<Record>> {
        let entries = fs::read_dir(root)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let mut folders: Vec<PathBuf> = entries.filter(|path| path.join(FOLDER).is_dir()).collect();
        folders.sort();
        folders.iter().map(|folder| Record::open(folder)).collect()
    }

    /// Takes the record of the candidate's assignment, or makes an empty one. With `may_replace`,
    /// that can be in place of another assignment's.
    pub fn choose(mut self, candidate: &Candidate, may_replace: bool) -> Result<Record> {
        let is_known = |record: &Record| {
            candidate
                .download
                .is_some_and(|download| record.holds(download))
        };
        let is_named = |record: &Record| record.index.assignment.as_deref() == candidate.assignment;
        let tests: [&dyn Fn(&Record) -> bool; 4] = [
            &|record| is_known(record) && candidate.fits(record),
            &|record| {
                is_known(record)
                    && candidate.assignment.is_none()
                    && record.index.assignment.is_none()
            },
            &|record| candidate.assignment.is_some() && is_named(record) && candidate.fits(record),
            &|record| candidate.fits(record),
        ];
        let passing = |test: &&dyn Fn(&Record) -> bool| -> Vec<usize> {
            (0..self.found.len())
                .filter(|&index| test(&self.found[index]))
                .collect()
        };
        match tests
            .iter()
            .map(passing)
            .find(|found| !found.is_empty())
            .as_deref()
        {
            Some(&[index]) => Ok(self.found.swap_remove(index)),
            Some(several) => {
                let folders = several
                    .iter()
                    .map(|&index| self.found[index].folder.display().to_string());
                let error = Error::input(format!(
                    "this could be for the grades in {}",
                    Vec::from_iter(folders).join(" or ")
                ));
                Err(error.help("say which with --out"))
            }
            None => self.new_record(candidate, may_replace),
        }
    }

    fn new_record(&self, candidate: &Candidate, may_replace: bool) -> Result<Record> {
        let Some(occupant) = self.found.iter().find(|record| record.folder == self.root) else {
            return Ok(Record::empty(&self.root));
        };
        if self.is_named && may_replace {
            return Ok(Record::in_place_of_another(&self.root));
        }
        if self.is_named {
            let name = occupant
                .index
                .assignment
                .clone()
                .unwrap_or_else(|| occupant.index.problems.join(", "));
            let error = Error::input(format!(
                "this folder holds the grades of another assignment: {name}"
            ));
            let help = "give each assignment its own --out, or replace those grades with --afresh";
            return Err(error.at(self.root.join(RESULTS)).help(help));
        }
        let name = candidate.folder_name();
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        let mut names = [name.clone()]
            .into_iter()
            .chain(numbered)
            .filter(|name| !RESERVED.contains(&name.as_str()));
        let is_free = |folder: &PathBuf| {
            !folder.join(RESULTS).exists() && self.found.iter().all(|it| it.folder != *folder)
        };
        let free = names.find_map(|name| Some(self.root.join(name)).filter(is_free));
        Ok(Record::empty(&free.unwrap_or_default()))
    }
}

impl Candidate<'_> {
    /// Whether its work is for the record's problems. Work for no known problem fits any.
    fn fits(&self, record: &Record) -> bool {
        let (recorded, assignment) = (&record.index.problems, record.index.assignment.as_deref());
        if assignment.is_some_and(|name| self.others.contains(&name)) {
            return false;
        }
        let shared = self
            .problems
            .iter()
            .filter(|problem| recorded.contains(problem))
            .count();
        let has_same_name = self.assignment.is_some() && assignment == self.assignment;
        let is_same_place = |new: &Download| {
            record
                .index
                .downloads
                .iter()
                .any(|old| old.place() == new.place())
        };
        // A download or an assignment can gain problems after a part of it was graded.
        let has_grown = recorded
            .iter()
            .all(|problem| self.problems.contains(problem))
            && (self.assignment.is_some() || self.download.is_some_and(is_same_place));
        // Late work is known by its size, and may come with an old exercise.
        let class_size = record
            .results
            .as_ref()
            .map_or(0, |results| results.students.len());
        let is_few = self
            .download
            .is_some_and(|new| new.senders().len() * 2 <= class_size);
        let one_is_enough = has_same_name || has_grown || self.is_addition || is_few;
        let count = |problem: &String| {
            self.problems
                .iter()
                .filter(|other| *other == problem)
                .count()
        };
        let most = self.problems.iter().map(count).max().unwrap_or(0);
        let mut common = self
            .problems
            .iter()
            .filter(|problem| count(problem) * 2 >= most);
        recorded.is_empty()
            || common.all(|problem| recorded.contains(problem))
            || (shared > 0 && one_is_enough)
    }

    fn folder_name(&self) -> String {
        let mut problems: Vec<&str> = self.problems.iter().map(String::as_str).collect();
        problems.sort_unstable();
        problems.dedup();
        problems.truncate(MOST_PROBLEMS_IN_NAME);
        let name = self
            .assignment
            .map_or_else(|| problems.join("+"), str::to_owned);
        let safe = |c: char| {
            if c.is_alphanumeric() || "+_".contains(c) {
                c
            } else {
                '-'
            }
        };
        let name: String = name.chars().take(LONGEST_NAME).map(safe).collect();
        if name.is_empty() {
            "assignment".into()
        } else {
            name
        }
    }
}
