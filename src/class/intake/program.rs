//! A student's program, and what tells its place among the student's others.

use std::path::PathBuf;

use super::delivery::Stamp;
use super::download::Provenance;
use super::matching::Basis;
use crate::class::results::Unmatched;
use crate::language::Submission;
use crate::workspace::assignment::Moment;

/// What one student handed in for one problem.
pub struct Work {
    pub student: String,
    pub problem: String,
    /// Oldest first. At least one contends.
    pub attempts: Vec<Program>,
}

/// Files of one student that are built and run together.
#[derive(Clone, Debug)]
pub struct Program {
    pub student: String,
    /// Its label is the path of its first file, where it starts.
    pub submission: Submission,
    pub language: Option<String>,
    /// Where each of the submission's files lies in the download.
    pub paths: Vec<String>,
    pub notes: Vec<String>,
    /// Whether it is judged. Of several that are, the best counts.
    pub contends: bool,
    pub provenance: Provenance,
    pub(super) standing: Standing,
}

/// What tells a program's place among a student's others in one download.
#[derive(Clone, Debug)]
pub struct Standing {
    pub stamp: Stamp,
    pub basis: Basis,
    pub is_source: bool,
    pub can_start: bool,
    /// A tester or a generator, by its name.
    pub is_auxiliary: bool,
    /// Its path as the student named it, without marks of a version or the extension.
    pub lineage: String,
    pub version: i32,
    pub modified: Option<i64>,
}

impl Work {
    pub fn contenders(&self) -> impl DoubleEndedIterator<Item = &Program> {
        self.attempts.iter().filter(|program| program.contends)
    }
}

impl Program {
    pub fn handed_in(&self) -> Option<Moment> {
        self.standing.stamp.time
    }

    pub fn is_marked_late(&self) -> bool {
        self.standing.stamp.late
    }

    /// Whether it can be a solution, and is no loose helper, tester or generator.
    pub fn stands_alone(&self) -> bool {
        self.standing.can_start && !self.standing.is_auxiliary
    }

    pub fn is_placed_by_teacher(&self) -> bool {
        self.standing.basis == Basis::Teacher
    }

    /// Its path as the student named it, which its earlier and later versions share.
    pub fn lineage(&self) -> &str {
        &self.standing.lineage
    }

    pub fn locations(&self) -> Vec<PathBuf> {
        self.submission
            .files
            .iter()
            .map(|file| self.submission.root.join(file))
            .collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.submission
            .files
            .iter()
            .map(|file| file.to_string_lossy().into_owned())
            .collect()
    }

    /// Its files, as not graded for `reason`.
    pub fn listed(&self, reason: &str) -> impl Iterator<Item = Unmatched> + use<> {
        let (student, reason) = (Some(self.student.clone()), reason.to_owned());
        self.paths.clone().into_iter().map(move |path| Unmatched {
            student: student.clone(),
            path,
            reason: reason.clone(),
            suggestion: None,
        })
    }
}
