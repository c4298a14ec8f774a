//! Commands for grading a class.

mod grade;
mod merge;
mod output;
mod shard;

use std::path::{Path, PathBuf};

use super::{Context, Status};
use crate::class::intake::Pattern;
use crate::class::{Plan, Request};
use crate::engine::Engine;
use crate::model::Result;
use crate::workspace::Workspace;
use crate::workspace::assignment::AttemptPolicy;

/// The usual folder of the results, where other commands look for the teacher's corrections.
pub const GRADES: &str = "grades";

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
    /// A folder or archive: a platform's download, or a folder, archive or file for each student
    #[arg(value_name = "SOURCE")]
    pub source: PathBuf,
    /// A problem to take; repeat it for several [default: the assignment's, else those that the files name]
    #[arg(long = "problem", value_name = "ID")]
    problems: Vec<String>,
    /// An assignment of judge.toml [default: the only one, if there is just one]
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// The class list, as CSV or xlsx
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Take only this student, by id or name; repeat it for several
    #[arg(long = "student", value_name = "ID")]
    students: Vec<String>,
    /// Take all of SOURCE as the work of one student, with this id
    #[arg(long, value_name = "ID", conflicts_with = "pattern", value_parser = clap::builder::NonEmptyStringValueParser::new())]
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
    /// `out` is the folder of the results, in which corrections are looked for. With an `engine`, the plan is
    /// ready to be graded, and what was unpacked for it is cleared even after a crash.
    pub fn plan(&self, workspace: &Workspace, out: Option<&Path>, engine: Option<&Engine>) -> Result<Plan> {
        self.plan_with_sheet(workspace, out, None, engine)
    }

    /// As `plan`. `fill` is the sheet that the grades go into, which tells names, groups and times.
    fn plan_with_sheet(
        &self,
        workspace: &Workspace,
        out: Option<&Path>,
        fill: Option<&Path>,
        engine: Option<&Engine>,
    ) -> Result<Plan> {
        let request = Request {
            source: self.source.clone(),
            assignment: self.assignment.clone(),
            problems: self.problems.clone(),
            students: self.students.clone(),
            roster: self.roster.clone(),
            fill: fill.map(Path::to_owned),
            corrections: self.corrections.clone(),
            pattern: self.pattern.clone(),
            as_student: self.as_student.clone(),
            attempts: self.attempts,
            out: out.map(Path::to_owned),
            scratch: engine.map(|engine| engine.temp_dir().to_owned()),
        };
        let mut plan = Plan::new(workspace, &request)?;
        if let Some(engine) = engine {
            [self.source.as_path()].into_iter().chain(out).for_each(|folder| engine.hide(folder));
            plan.settle(engine)?;
        }
        Ok(plan)
    }
}
