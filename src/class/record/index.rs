//! What a record knows beside its results: the downloads, and the flags that it remembers.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use blake3::Hash;
use serde::{Deserialize, Serialize};

use crate::class::intake::Download;
use crate::class::results::{Graded, Results};
use crate::workspace::assignment::AttemptPolicy;

/// The content of `.record/record.json`. It names files by their hashes, under which they lie in
/// `.record/files/`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Index {
    pub(super) record_format: u32,
    /// The assignment's name in `judge.toml`.
    pub assignment: Option<String>,
    /// The assignment's problems, graded yet or not.
    pub problems: Vec<String>,
    /// The download for which the teacher chose the problems with `--problem`.
    pub problems_chosen_for: Option<String>,
    /// Runs with different `--problem` flags made the columns, which need not be one assignment's.
    pub problems_are_gathered: bool,
    /// Flags that hold for later runs until they are given again.
    pub attempts: Option<AttemptPolicy>,
    pub corrections: Option<PathBuf>,
    /// Oldest first.
    pub downloads: Vec<Download>,
    /// By student, the problems whose results came without hand-ins, as from shares. They cannot be
    /// judged again.
    pub imported: BTreeMap<String, BTreeSet<String>>,
    /// The latest `Item::arrival` at the time when they came.
    pub imported_at: u32,
    /// The hashes of the shares that were merged last.
    pub merged: Vec<Hash>,
    /// What the corrections and the marks said of paths when the hand-ins were last sorted.
    pub placements: Option<Vec<String>>,
    /// By problem and case, the long inputs that the report offers.
    pub(super) inputs: BTreeMap<String, BTreeMap<String, Hash>>,
    /// The files of each graded program, by `sources_key`.
    pub(super) sources: BTreeMap<String, Vec<Hash>>,
}

/// The paths of some downloads' files, each with its hashes.
pub struct HandedIn<'a>(HashMap<&'a str, Vec<String>>);

impl<'a> HandedIn<'a> {
    pub fn of(downloads: &'a [Download]) -> Self {
        let mut files: HashMap<&str, Vec<String>> = HashMap::new();
        for item in downloads.iter().flat_map(Download::items) {
            files
                .entry(&item.path)
                .or_default()
                .extend(item.hash.map(|hash| hash.to_string()));
        }
        Self(files)
    }

    /// `None` if its first file's path is there, but the result's one hash of several files cannot
    /// be compared.
    pub fn has_source_of(&self, graded: &Graded) -> Option<bool> {
        let Some(hashes) = self.0.get(graded.judgement.submission.as_str()) else {
            return Some(false);
        };
        graded
            .judgement
            .source_hash
            .as_ref()
            .filter(|_| graded.files.len() == 1)
            .map(|hash| hashes.contains(hash))
    }
}

impl Index {
    /// The index of results that came alone. Their assignment is known only by its title.
    pub(super) fn of_imported(results: &Results) -> Self {
        let problems = results
            .problems
            .iter()
            .map(|problem| problem.id.clone())
            .collect();
        let mut index = Self {
            assignment: results.assignment.clone(),
            problems,
            ..Self::default()
        };
        index.imported.extend(
            results
                .students
                .iter()
                .map(|student| (student.id.clone(), BTreeSet::new())),
        );
        results
            .results
            .iter()
            .for_each(|graded| index.import_one(graded));
        index
    }

    /// Notes that a result has no hand-in here from which it could be made again.
    pub fn import_one(&mut self, graded: &Graded) {
        self.imported
            .entry(graded.student.clone())
            .or_default()
            .insert(graded.judgement.problem.clone());
    }

    pub fn has_imported_results(&self) -> bool {
        self.imported.values().any(|problems| !problems.is_empty())
    }

    pub fn is_imported(&self, graded: &Graded) -> bool {
        self.imported
            .get(&graded.student)
            .is_some_and(|problems| problems.contains(&graded.judgement.problem))
    }

    pub fn last_arrival(&self) -> u32 {
        self.downloads
            .iter()
            .flat_map(Download::items)
            .map(|item| item.arrival)
            .fold(self.imported_at, u32::max)
    }
}
