//! Keeps the marks, the outputs and the screen in step.
//!
//! An edit is answered once the marks are on the disk, and the gradebooks, the filled sheets and the
//! changed feedback pages are written. `results.json` and `report.html` hold the whole class and
//! take longer, so they follow at the next pause. Every command works them out from the marks again.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::class::marks::{ClassEdit, Direction, Edited, MarkedClass, WorkEdit};
use crate::class::results::{Results, Unmatched};
use crate::class::{changes, workflow};
use crate::engine::{self, Engine};
use crate::exchange::feedback::{self, ExportedFeedback, Feedback, Platform};
use crate::model::text::count;
use crate::model::{Error, Result};
use crate::report::class::marking::{Scope, View};
use crate::report::class::{Outputs, Summaries, Written, feedback_pages, plain_text, publish};
use crate::workspace::Workspace;

/// How long nothing must have been edited before the large outputs are written.
const PAUSE: Duration = Duration::from_millis(400);
/// How long to wait after the outputs could not be written.
const RETRY: Duration = Duration::from_secs(5);

/// Where the grades are, and how to make them again.
pub struct Settings {
    pub folder: PathBuf,
    /// It is opened anew each time, so that changes to `judge.toml` count.
    pub workspace: PathBuf,
    pub engine: engine::Options,
}

/// The work that the page shows, and whom else an edit to it is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Work {
    student: String,
    problem: String,
    source_hash: String,
    scope: Scope,
}

/// One assignment's grades while they are being reviewed.
pub struct Session {
    settings: Settings,
    class: MarkedClass,
    outputs: Outputs,
    /// Grows with every change, so that other tabs notice it.
    version: u64,
    /// When the outputs that are behind the marks are to be written.
    due: Option<Instant>,
    /// Why the outputs could not be written.
    fault: Option<Error>,
}

/// What the large outputs are to be drawn from.
pub struct Backlog {
    version: u64,
    results: Arc<Results>,
    written: Written,
}

/// The large outputs, as they were at one version.
pub struct Drawn(u64, Result<Summaries>);

impl Backlog {
    pub fn draw(self) -> Drawn {
        Drawn(self.version, Summaries::draw(&self.results, &self.written))
    }
}

impl Settings {
    fn workspace(&self) -> Result<Workspace> {
        Workspace::open(Some(&self.workspace))
    }
}

impl Session {
    /// Also repairs the outputs, if an earlier session was killed before it had written them.
    pub fn open(settings: Settings) -> Result<Self> {
        let _lock = MarkedClass::lock(&settings.folder)?;
        let class = MarkedClass::open(&settings.workspace()?, &settings.folder)?;
        let mut session = Self {
            outputs: Outputs::new(&settings.folder, &class.results),
            settings,
            class,
            version: 0,
            due: None,
            fault: None,
        };
        session.write_all()?;
        Ok(session)
    }

    pub fn folder(&self) -> &Path {
        &self.settings.folder
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn next_step(&self, direction: Direction) -> Option<&str> {
        self.class.next_step(direction)
    }

    pub fn view(&self) -> View<'_> {
        View {
            results: &self.class.results,
            book: &self.class.book,
            written: &self.outputs.written,
            version: self.version,
        }
    }

    /// What makes the screen or the outputs other than the files say.
    pub fn notices(&self) -> Vec<String> {
        let unread = self.class.sheet_fault.iter().map(|error| {
            format!("The corrections cannot be read, so their earlier rows still count: {error}")
        });
        let unwritten = self.fault.iter().map(|error| {
            format!("Your marks are saved, but the gradebook and the pages are behind: {error}")
        });
        let unplaced = "Files have been placed since the class was graded. Grade again.";
        let unplaced = self.class.awaits_grading.then(|| unplaced.to_owned());
        unread.chain(unwritten).chain(unplaced).collect()
    }

    /// The text of a file that was handed in, by its path in the download.
    pub fn handed_in(&self, path: &str) -> Result<String> {
        self.class.record.text_of(path)
    }

    /// Packs the students' pages for `platform`, or else for the one that the download came from.
    pub fn export_feedback(
        &self,
        platform: Option<Platform>,
        out: &Path,
    ) -> Result<ExportedFeedback> {
        // Students must not be sent grades that leave out what the teacher has written.
        if let Some(error) = &self.class.sheet_fault {
            return Err(error.clone());
        }
        let results = &*self.class.results;
        let pages = feedback_pages(results)?.into_iter();
        let class = feedback::Class {
            workspace: &self.settings.workspace()?,
            record: &self.class.record,
            results,
            feedback: pages
                .map(|page| Feedback {
                    text: plain_text(&page),
                    page,
                })
                .collect(),
        };
        feedback::export(class, platform.unwrap_or(Platform::of(results.layout)), out)
    }

    /// Takes in what was changed from outside, as in a spreadsheet or by `judge grade`.
    pub fn refresh(&mut self) -> Result<()> {
        if self.class.is_stale() {
            let _lock = MarkedClass::lock(self.folder())?;
            self.reload()?;
        }
        Ok(())
    }

    fn reload(&mut self) -> Result<()> {
        self.class = MarkedClass::open(&self.settings.workspace()?, self.folder())?;
        self.outputs.reopen_sheets(&self.class.results);
        self.version += 1;
        let outcome = self.write_all();
        self.note(outcome);
        Ok(())
    }

    fn write_all(&mut self) -> Result<()> {
        self.outputs.write_all(&self.class.results)?;
        self.class.results_were_written();
        (self.due, self.fault) = (None, None);
        Ok(())
    }

    /// An output that cannot be written does not fail the edit, which is saved by then.
    fn note(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            (self.due, self.fault) = (Some(Instant::now() + RETRY), Some(error));
        }
    }

    pub fn edit_work(&mut self, at: &Work, edit: &WorkEdit) -> Result<Edited> {
        self.edit(|class| {
            let others = at.scope.others(&class.results, &at.student, &at.problem);
            class.edit_work(edit, (&at.student, &at.problem), &at.source_hash, &others)
        })
    }

    /// A file that is still not graded once it is placed must not pass for settled.
    pub fn edit_class(&mut self, edit: &ClassEdit) -> Result<Edited> {
        let mut edited = self.edit(|class| class.edit_class(edit))?;
        if let ClassEdit::Place { path, .. } = edit {
            let is_placed = |file: &&Unmatched| Path::new(&file.path).starts_with(path.trim());
            let left = self.class.results.unmatched.iter().find(is_placed);
            edited.caveat =
                left.map(|file| format!("{} is still not graded: {}", file.path, file.reason));
        }
        Ok(edited)
    }

    pub fn edit(
        &mut self,
        edit: impl FnOnce(&mut MarkedClass) -> Result<Edited>,
    ) -> Result<Edited> {
        let mut edited = self.save(edit)?;
        if edited.moves_files {
            let graded = self.grade_again().map_err(|error| {
                Error::input(format!(
                    "this is saved, but nothing could be graded: {error}"
                ))
            })?;
            edited.description += &format!(", and {}", graded.description);
        }
        Ok(edited)
    }

    fn save(&mut self, edit: impl FnOnce(&mut MarkedClass) -> Result<Edited>) -> Result<Edited> {
        let _lock = MarkedClass::lock(self.folder())?;
        if self.class.is_stale() {
            self.reload()?;
        }
        let edited = edit(&mut self.class)?;
        self.version += 1;
        self.due = Some(Instant::now() + PAUSE);
        let outcome = self.outputs.update(&self.class.results, &edited.students);
        self.note(outcome);
        Ok(edited)
    }

    /// Does what `judge grade` does without a download, and fills the same sheets again.
    pub fn grade_again(&mut self) -> Result<Edited> {
        let workspace = self.settings.workspace()?;
        let engine = Engine::new(&workspace, self.settings.engine)?;
        let _above = MarkedClass::lock_above(self.folder())?;
        let (mut revision, _lock) =
            workflow::grade_again(&workspace, &engine, self.folder(), &self.class.results)?;
        self.outputs.reopen_sheets(&revision.results);
        let finds_copies = self.class.results.similar.is_some();
        let written = publish(&mut revision, self.outputs.sheets(), finds_copies)?;
        self.outputs.written.add(written);
        let before = self.class.results.clone();
        self.reload()?;
        let changes = changes::between(&before, &self.class.results);
        let description = match &changes[..] {
            [] => "graded again: no grade changed".to_owned(),
            [one] => format!(
                "graded again: {} has {} at {}",
                one.student, one.after, one.problem
            ),
            all => format!("graded again: {} changed", count(all.len(), "grade")),
        };
        Ok(Edited {
            description,
            ..Edited::default()
        })
    }

    /// The work that has waited for a pause, if there is any and the pause has come. Changes from
    /// outside are taken in here too, so the outputs follow them while no tab is open.
    pub fn backlog(&mut self) -> Option<Backlog> {
        if self.due.is_some_and(|due| Instant::now() < due) {
            return None;
        }
        let outcome = match self.fault {
            Some(_) => MarkedClass::lock(self.folder()).and_then(|_lock| self.reload()),
            None => self.refresh(),
        };
        self.note(outcome);
        (self.due.is_some() && self.fault.is_none()).then(|| Backlog {
            version: self.version,
            results: self.class.results.clone(),
            written: self.outputs.written.clone(),
        })
    }

    /// Writes what was drawn, unless something has changed meanwhile.
    pub fn finish(&mut self, Drawn(version, summaries): Drawn) {
        let outcome = MarkedClass::lock(self.folder()).and_then(|_lock| {
            if version == self.version && !self.class.is_stale() {
                self.outputs.write_summaries(&summaries?)?;
                self.class.results_were_written();
                self.due = None;
            }
            Ok(())
        });
        self.note(outcome);
    }

    /// Brings every output up to date.
    pub fn close(&mut self) -> Result<()> {
        if self.due.is_some() || self.class.is_stale() {
            let _lock = MarkedClass::lock(self.folder())?;
            self.reload()?;
        }
        self.fault.take().map_or(Ok(()), Err)
    }
}
