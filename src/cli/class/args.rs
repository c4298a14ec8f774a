//! The options that say whose work is read, and the plan that they make.

use std::path::PathBuf;

use crate::class::intake::Pattern;
use crate::class::{Judging, OutputFolder, Plan, RecordUse, Request};
use crate::cli::engine::show_progress;
use crate::engine::{Engine, Event};
use crate::model::Result;
use crate::report::terminal::Progress;
use crate::workspace::Workspace;
use crate::workspace::assignment::AttemptPolicy;

/// The usual folder of the results, where other commands look for the teacher's corrections.
pub(super) const GRADES: &str = "grades";

/// The options of every command that reads a class's work.
#[derive(clap::Args)]
pub struct ClassArgs {
    /// A folder or archive: a platform's download, or a folder, archive or file for each student
    /// [default: the work that was graded before]
    #[arg(value_name = "SOURCE")]
    source: Option<PathBuf>,
    /// A problem to take; repeat it for several [default: the assignment's, else those that the
    /// files name]
    #[arg(long = "problem", value_name = "ID")]
    problems: Vec<String>,
    /// An assignment of judge.toml [default: the one that has the work's problems]
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// The class list, as CSV or xlsx
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Take only this student, by id or name; repeat it for several
    #[arg(long = "student", value_name = "ID")]
    students: Vec<String>,
    /// Take all of SOURCE as the work of one student, with this id
    #[arg(long, value_name = "ID", requires = "source", conflicts_with = "pattern", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    as_student: Option<String>,
    /// How paths name students, where no known layout fits, as in '{name}-{student}/{problem}.*'
    #[arg(long)]
    pattern: Option<Pattern>,
    /// Which of several attempts counts [default: the assignment's setting, else latest]
    #[arg(long, value_name = "WHICH")]
    attempts: Option<AttemptPolicy>,
    /// Your own scores, comments and matches [default: corrections.csv among the results]
    #[arg(long, value_name = "FILE")]
    corrections: Option<PathBuf>,
}

impl ClassArgs {
    pub(super) fn request(&self, out: OutputFolder, record_use: RecordUse) -> Request {
        Request {
            source: self.source.clone(),
            assignment: self.assignment.clone(),
            problems: self.problems.clone(),
            students: self.students.clone(),
            roster: self.roster.clone(),
            corrections: self.corrections.clone(),
            pattern: self.pattern.clone(),
            as_student: self.as_student.clone(),
            attempts: self.attempts,
            out,
            record_use,
            ..Request::default()
        }
    }

    /// The plan of a command that writes no grades. With an `engine`, it is ready to be graded.
    pub fn plan(&self, workspace: &Workspace, engine: Option<&Engine>) -> Result<Plan> {
        let request = self.consulting_request();
        match engine {
            Some(engine) => with_progress("matching", engine, |judging| {
                Plan::new(workspace, &request, Some(judging))
            }),
            None => Plan::new(workspace, &request, None),
        }
    }

    /// The same without running anything, and with the whole class whatever `--student` says.
    pub(super) fn plan_of_everyone(&self, workspace: &Workspace) -> Result<Plan> {
        let mut request = self.consulting_request();
        request.students.clear();
        Plan::new(workspace, &request, None)
    }

    pub(super) fn students(&self) -> &[String] {
        &self.students
    }

    fn consulting_request(&self) -> Request {
        let out = OutputFolder {
            path: GRADES.into(),
            is_named: false,
        };
        self.request(out, RecordUse::Consult)
    }
}

/// Does `work` with a progress bar, which appears once there is something to run.
pub(super) fn with_progress<T>(title: &str, engine: &Engine, work: impl FnOnce(Judging) -> T) -> T {
    let (mut progress, mut latest) = (None, String::new());
    let mut on_event = |event: Event| {
        if let Event::Judged(judgement) = event {
            latest.clone_from(&judgement.submission);
        }
        show_progress(
            progress.get_or_insert_with(|| Progress::new(title)),
            &event,
            |_| latest.clone(),
        );
    };
    work(Judging {
        engine,
        on_event: &mut on_event,
    })
}
