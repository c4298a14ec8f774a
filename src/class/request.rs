//! What the teacher asked for, and the means to run programs for it.

use std::path::PathBuf;

use super::intake::{Pattern, Reading};
use super::shard::Shard;
use crate::engine::{Engine, Event};
use crate::workspace::assignment::AttemptPolicy;

/// What the teacher asked for. Each part that is given overrides the record's and the assignment's.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The download. Without one, the record's hand-ins are taken as they are.
    pub source: Option<PathBuf>,
    pub assignment: Option<String>,
    pub problems: Vec<String>,
    /// Grade only these. Empty for everyone.
    pub students: Vec<String>,
    pub roster: Option<PathBuf>,
    /// The sheet that the grades are to be written into.
    pub fill: Option<PathBuf>,
    pub corrections: Option<PathBuf>,
    pub pattern: Option<Pattern>,
    /// The whole source is this one student's work.
    pub as_student: Option<String>,
    pub attempts: Option<AttemptPolicy>,
    /// Students whose recorded hand-ins are removed first.
    pub withdraw: Vec<String>,
    /// Seek a small failing input for each wrong program.
    pub counterexamples: bool,
    /// Seek the one edit that makes each wrong program right.
    pub near_misses: bool,
    /// Grade only this share of the class.
    pub shard: Option<Shard>,
    pub out: OutputFolder,
    pub record_use: RecordUse,
}

/// Where the records lie.
#[derive(Clone, Debug, Default)]
pub struct OutputFolder {
    pub path: PathBuf,
    /// The teacher named it, so it is for one assignment only.
    pub is_named: bool,
}

/// What a run does with the hand-ins and results that the output folder holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RecordUse {
    /// The download is added to them.
    #[default]
    Extend,
    /// They are thrown away.
    Replace,
    /// The download is taken alone. The record lends only its settings, rosters and corrections.
    Consult,
}

/// An engine, and the listener that is told of its progress.
pub struct Judging<'a> {
    pub engine: &'a Engine,
    pub on_event: &'a mut dyn FnMut(Event),
}

impl Request {
    pub fn names_students(&self) -> bool {
        !self.students.is_empty() || self.as_student.is_some()
    }

    /// Whether the record's hand-ins and results are part of the run.
    pub(super) fn includes_record(&self) -> bool {
        self.record_use != RecordUse::Consult || self.source.is_none()
    }

    /// `pattern` is the assignment's.
    pub(super) fn reading<'a>(&'a self, pattern: Option<&'a Pattern>) -> Reading<'a> {
        match (&self.as_student, self.pattern.as_ref().or(pattern)) {
            (Some(student), _) => Reading::OneStudent(student),
            (None, Some(pattern)) => Reading::Pattern(pattern),
            (None, None) => Reading::Recognised,
        }
    }
}
