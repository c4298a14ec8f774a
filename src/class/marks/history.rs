//! The edits that can be undone and redone. They are logged in the record, so a restart keeps them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::book::{MarkBook, OwnItem, Placement, StudentMarks};
use crate::class::record;
use crate::files;
use crate::model::{Error, Result};

const LOG: &str = "edits.jsonl";

/// Which way to go through the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Undo,
    Redo,
}

/// One edit, as the parts of the marks that it changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub description: String,
    /// The student and the problem that its author was looking at.
    pub place: Option<(String, String)>,
    before: Parts,
    after: Parts,
}

/// Some parts of a `MarkBook`. A student without marks is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Parts {
    rubric: Option<BTreeMap<String, Vec<OwnItem>>>,
    placements: Option<Vec<Placement>>,
    students: BTreeMap<String, Option<StudentMarks>>,
}

/// One line of the log.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Did(Box<Step>),
    Went(Direction),
    /// The next step in this direction no longer fitted the marks.
    Dropped(Direction),
}

/// The steps that can be undone, and those that were.
pub struct History {
    log: PathBuf,
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl Parts {
    /// The parts of `book` that `other` has differently.
    fn differing(book: &MarkBook, other: &MarkBook) -> Self {
        let ids = book.students.keys().chain(other.students.keys());
        let changed = ids.filter(|id| book.students.get(*id) != other.students.get(*id));
        Self {
            rubric: (book.rubric != other.rubric).then(|| book.rubric.clone()),
            placements: (book.placements != other.placements).then(|| book.placements.clone()),
            students: changed
                .map(|id| (id.clone(), book.students.get(id).cloned()))
                .collect(),
        }
    }

    fn put_into(&self, book: &MarkBook) -> MarkBook {
        let mut book = book.clone();
        book.rubric = self.rubric.clone().unwrap_or(book.rubric);
        book.placements = self.placements.clone().unwrap_or(book.placements);
        for (id, marks) in self.students.clone() {
            match marks {
                Some(marks) => book.students.insert(id, marks),
                None => book.students.remove(&id),
            };
        }
        book
    }
}

impl Step {
    /// `None` if nothing changed.
    pub fn between(before: &MarkBook, after: &MarkBook, description: String) -> Option<Self> {
        (before != after).then(|| Self {
            description,
            place: None,
            before: Parts::differing(before, after),
            after: Parts::differing(after, before),
        })
    }

    /// The marks as they are once this is undone or redone.
    pub fn taken(&self, direction: Direction, book: &MarkBook) -> Result<MarkBook> {
        let (from, to) = match direction {
            Direction::Undo => (&self.after, &self.before),
            Direction::Redo => (&self.before, &self.after),
        };
        if from.put_into(book) != *book {
            let message = "those marks have been changed since, so this step is passed over";
            return Err(Error::input(message));
        }
        Ok(to.put_into(book))
    }

    /// The students whose scores or pages it may change, in a book that has it done or undone.
    pub fn students(&self, book: &MarkBook) -> Vec<String> {
        let has_ticks =
            |marks: &StudentMarks| marks.problems.values().any(|it| !it.rubric.is_empty());
        let repriced = book
            .students
            .iter()
            .filter(|(_, marks)| self.after.rubric.is_some() && has_ticks(marks));
        let ids = self.after.students.keys().chain(repriced.map(|(id, _)| id));
        ids.cloned().collect()
    }

    pub fn moves_files(&self) -> bool {
        self.after.placements.is_some()
    }
}

impl History {
    /// A line that a kill cut short is passed over.
    pub fn read(folder: &Path) -> Self {
        let mut history = Self {
            log: folder.join(record::FOLDER).join(LOG),
            done: Vec::new(),
            undone: Vec::new(),
        };
        let bytes = fs::read(&history.log).unwrap_or_default();
        let lines = bytes.split(|&byte| byte == b'\n');
        for event in lines.filter_map(|line| serde_json::from_slice(line).ok()) {
            history.replay(event);
        }
        history
    }

    pub fn next(&self, direction: Direction) -> Option<&Step> {
        match direction {
            Direction::Undo => self.done.last(),
            Direction::Redo => self.undone.last(),
        }
    }

    /// The marks are saved already. A log that cannot be written costs only the undoing after a
    /// restart, so it is no reason to fail.
    pub fn note(&mut self, event: Event) {
        let line = serde_json::to_string(&event).unwrap_or_default();
        let log = File::options().create(true).append(true).open(&self.log);
        let _ = log.and_then(|mut log| log.write_all(format!("\n{line}").as_bytes()));
        files::make_private(&self.log);
        self.replay(event);
    }

    fn replay(&mut self, event: Event) {
        match event {
            Event::Did(step) => {
                self.done.push(*step);
                self.undone.clear();
            }
            Event::Went(Direction::Undo) => self.undone.extend(self.done.pop()),
            Event::Went(Direction::Redo) => self.done.extend(self.undone.pop()),
            Event::Dropped(Direction::Undo) => drop(self.done.pop()),
            Event::Dropped(Direction::Redo) => drop(self.undone.pop()),
        }
    }
}
