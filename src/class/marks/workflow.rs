//! A record that is open for marking: its results with the present corrections and marks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::book::{FILE_NAME, MarkBook};
use super::class_edit::ClassEdit;
use super::edit::{Target, WorkEdit};
use super::history::{Direction, Event, History, Step};
use super::{overlay, sheet};
use crate::class::record::{Lock, RESULTS, Record, Records};
use crate::class::results::Results;
use crate::class::score;
use crate::files::RealPath;
use crate::files::permissions::{Stamp, stamp};
use crate::model::{Error, PathContext, Result};
use crate::workspace::Workspace;

/// One assignment's grades, kept in step with the files that they follow from.
///
/// Hold the folder's lock to open it and to change it.
pub struct MarkedClass {
    /// Its results have been moved to `results`.
    pub record: Record,
    /// Shared, so that a report can be drawn from them while marking goes on.
    pub results: Arc<Results>,
    pub book: MarkBook,
    /// Why the corrections file cannot be read. Its earlier rows count meanwhile.
    pub sheet_fault: Option<Error>,
    /// Files have been placed since the class was graded.
    pub awaits_grading: bool,
    history: History,
    /// The files that were read, and how they stood then.
    watched: Vec<(PathBuf, Option<Stamp>)>,
}

/// What an edit did.
#[derive(Default)]
pub struct Edited {
    /// Empty if it changed nothing.
    pub description: String,
    /// The student and the problem that it was made at.
    pub place: Option<(String, String)>,
    /// Those whose scores or pages may have changed.
    pub students: Vec<String>,
    /// It takes effect once the class is graded again.
    pub moves_files: bool,
    /// What its author expects of it, and it has not done.
    pub caveat: Option<String>,
}

impl MarkedClass {
    /// The folder of the record that the teacher means. `usual` is taken if it has only one.
    pub fn find(named: Option<&Path>, usual: &Path) -> Result<PathBuf> {
        let folder = named.unwrap_or(usual);
        if !folder.join(RESULTS).exists() {
            let help = "run `judge grade` first, or name the folder that it wrote";
            return Err(Error::input("there are no grades here")
                .at(folder)
                .help(help));
        }
        let below = Records::below(folder)?;
        if named.is_none() && !below.is_empty() {
            let folders = [folder]
                .into_iter()
                .chain(below.iter().map(|it| &*it.folder));
            let names = Vec::from_iter(folders.map(|folder| folder.display().to_string()));
            return Err(Error::input("there are grades of several assignments")
                .help(format!("name one folder: {}", names.join(" or "))));
        }
        folder.real_path().cannot("open", folder)
    }

    /// Waits for any other judge that writes in the folder.
    pub fn lock(folder: &Path) -> Result<impl Sized + use<>> {
        Ok((Self::lock_above(folder)?, Lock::acquire(folder)?))
    }

    /// `judge grade` locks the output folder for the assignments below it too.
    pub fn lock_above(folder: &Path) -> Result<Option<Lock>> {
        let parent = folder.parent().filter(|it| it.join(RESULTS).exists());
        parent.map(Lock::acquire).transpose()
    }

    pub fn open(workspace: &Workspace, folder: &Path) -> Result<Self> {
        let mut watched = Vec::from([RESULTS, FILE_NAME].map(|name| watch(folder.join(name))));
        let mut record = Record::open(folder)?;
        record.require_whole(false)?;
        let Some(mut results) = record.results.take() else {
            return Err(Error::input("there are no grades here").at(folder));
        };
        let mut book = MarkBook::of_record(&record)?;
        book.follow(&results);

        watched.extend(sheet::files(workspace, &record).into_iter().map(watch));
        overlay::strip(&mut results);
        let (sheet, sheet_fault) = match sheet::read(workspace, &record, &results, &book) {
            Ok(sheet) => (Some(sheet), None),
            Err(error) => (None, Some(error)),
        };
        let placements = sheet.as_ref().zip(record.index.placements.as_ref());
        let awaits_grading = placements.is_some_and(|(now, then)| now.placements != *then);
        let table = sheet.map_or_else(|| score::corrections_in(&results), |sheet| sheet.table);
        let earlier = results.clone();
        score::apply(&mut results, &table, Some(&earlier));
        overlay::apply(&mut results, &book);
        Ok(Self {
            record,
            results: Arc::new(results),
            book,
            sheet_fault,
            awaits_grading,
            history: History::read(folder),
            watched,
        })
    }

    /// Whether somebody else has changed the results, the marks or the corrections since.
    pub fn is_stale(&self) -> bool {
        let has_changed = |file: &(PathBuf, _)| *file != watch(file.0.clone());
        self.watched.iter().any(has_changed)
    }

    /// Notes that the caller has written `results` to their file.
    pub fn results_were_written(&mut self) {
        self.rewatch(RESULTS);
    }

    fn rewatch(&mut self, name: &str) {
        let path = self.record.folder.join(name);
        for file in self.watched.iter_mut().filter(|file| file.0 == path) {
            *file = watch(path.clone());
        }
    }

    /// Makes an edit to the work that `student` handed in with `source_hash`, and to that of
    /// `others` at the same problem.
    pub fn edit_work(
        &mut self,
        edit: &WorkEdit,
        (student, problem): (&str, &str),
        source_hash: &str,
        others: &[String],
    ) -> Result<Edited> {
        let results = &*self.results;
        let (column, rows) = (results.column(problem)?, results.rows());
        let mut owners: HashMap<&str, usize> = HashMap::new();
        for graded in rows.iter().filter_map(|row| row.cells[column].graded()) {
            *owners.entry(&graded.judgement.submission).or_default() += 1;
        }
        let targets = rows.iter().map(|row| Target {
            student: row.student,
            problem: &results.problems[column],
            cell: row.cells[column],
            own_path: row.cells[column]
                .graded()
                .map(|graded| graded.judgement.submission.as_str())
                .filter(|path| owners[path] == 1),
        });
        let shown = targets.clone().find(|it| it.student.id == student);
        let Some(shown) = shown.filter(|it| it.cell.source_hash() == source_hash) else {
            let error = Error::input("this hand-in was replaced while you were reading it");
            return Err(error.help("look at the new one first"));
        };
        let others = Vec::from_iter(targets.filter(|it| others.contains(&it.student.id)));
        let mut book = self.book.clone();
        let (description, caveat) = edit.make(&mut book, results, shown, &others)?;
        let edited = self.commit(book, description, Some((student.into(), problem.into())))?;
        Ok(Edited { caveat, ..edited })
    }

    pub fn edit_class(&mut self, edit: &ClassEdit) -> Result<Edited> {
        let mut book = self.book.clone();
        let description = edit.make(&mut book, &self.results)?;
        self.commit(book, description, None)
    }

    /// What going in this direction would undo or redo.
    pub fn next_step(&self, direction: Direction) -> Option<&str> {
        Some(&self.history.next(direction)?.description)
    }

    pub fn go(&mut self, direction: Direction) -> Result<Edited> {
        let Some(step) = self.history.next(direction).cloned() else {
            return Ok(Edited::default());
        };
        let book = step.taken(direction, &self.book);
        let book = book.inspect_err(|_| self.history.note(Event::Dropped(direction)))?;
        let edited = self.save(book, &step)?;
        self.history.note(Event::Went(direction));
        Ok(edited)
    }

    fn commit(
        &mut self,
        mut book: MarkBook,
        description: String,
        place: Option<(String, String)>,
    ) -> Result<Edited> {
        book.prune();
        let Some(mut step) = Step::between(&self.book, &book, description) else {
            return Ok(Edited::default());
        };
        step.place = place;
        let edited = self.save(book, &step)?;
        self.history.note(Event::Did(Box::new(step)));
        Ok(edited)
    }

    /// Nothing changes in memory unless the marks have reached the disk.
    fn save(&mut self, mut book: MarkBook, step: &Step) -> Result<Edited> {
        book.write(&self.record.folder)?;
        self.rewatch(FILE_NAME);
        self.book = book;
        self.awaits_grading |= step.moves_files();
        overlay::apply(Arc::make_mut(&mut self.results), &self.book);
        Ok(Edited {
            description: step.description.clone(),
            place: step.place.clone(),
            students: step.students(&self.book),
            moves_files: step.moves_files(),
            caveat: None,
        })
    }
}

fn watch(path: PathBuf) -> (PathBuf, Option<Stamp>) {
    let state = path.metadata().ok().as_ref().map(stamp);
    (path, state)
}
