//! Commands for grading a class.

mod grade;
mod merge;
mod output;
mod shard;

use std::path::PathBuf;

use super::engine::show_progress;
use super::{Context, Status};
use crate::class::intake::Pattern;
use crate::class::{Judging, OutputFolder, Plan, RecordUse, Request};
use crate::engine::Engine;
use crate::model::Result;
use crate::report::terminal::Progress;
use crate::workspace::Workspace;
use crate::workspace::assignment::AttemptPolicy;

/// The usual folder of the results, where other commands look for the teacher's corrections.
const GRADES: &str = "grades";

#[derive(clap::Subcommand)]
pub enum Command {
    Grade(Box<grade::Args>),
    Merge(merge::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Status> {
        match self {
            Self::Grade(args) => grade::run(&args, context),
            Self::Merge(args) => merge::run(&args, context),
        }
    }
}

/// The options of every command that reads a class's work.
#[derive(clap::Args)]
pub struct ClassArgs {
    /// A folder or archive: a platform's download, or a folder, archive or file for each student [default: the work that was graded before]
    #[arg(value_name = "SOURCE")]
    source: Option<PathBuf>,
    /// A problem to take; repeat it for several [default: the assignment's, else those that the files name]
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
    fn request(&self, out: OutputFolder, record_use: RecordUse) -> Request {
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
        let out = OutputFolder { path: GRADES.into(), is_named: false };
        plan(workspace, &self.request(out, RecordUse::Consult), engine, &|_| true)
    }
}

fn plan(
    workspace: &Workspace,
    request: &Request,
    engine: Option<&Engine>,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<Plan> {
    let mut progress = None;
    let mut on_event = |event: crate::engine::Event| {
        show_progress(progress.get_or_insert_with(|| Progress::new("matching")), &event, |_| String::new());
    };
    Plan::new(workspace, request, engine.map(|engine| Judging { engine, on_event: &mut on_event }), is_wanted)
}
