//! `judge run`: judges submissions on one problem.

mod watch;

use std::path::PathBuf;

use super::ci::CiArgs;
use super::engine::EngineArgs;
use super::{Context, Format, Status};
use crate::authoring::run::{self, RunReport, RunRequest};
use crate::files::name_of;
use crate::model::{Judgement, PathContext, Result, SandboxLevel, Verdict};
use crate::problem::Problem;
use crate::report::ci::Report;
use crate::report::run::{RunDocument, text};
use crate::report::terminal::{Progress, View};
use crate::search;

/// Judge source files, source folders or executables on a problem
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge run balloons Main.java             judge one file on every case
  judge run balloons a.py b.cpp project/   judge several submissions
  judge run 2346.py --watch                take the problem from the name, and judge again on each save
  judge run balloons a.py --case sample    run the samples only
  judge run balloons a.py --shrink         cut the failing case down to what matters
  judge run balloons a.py --input my.txt   compare with the reference on your own input")]
pub struct Args {
    /// The problem's id, alias or folder; or a submission alone, whose name or place tells the
    /// problem
    problem: PathBuf,
    /// Source files, folders of sources, or executables
    #[arg(value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// The language, if not the one that the extension or shebang tells
    #[arg(short, long, value_name = "ID")]
    language: Option<String>,
    /// Run only this case or group, such as secret/3, sample or 'secret/max*'; can be repeated
    #[arg(short, long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Run on this input instead, and compare with the reference; - is standard input
    #[arg(short, long, value_name = "FILE", conflicts_with = "cases")]
    input: Option<PathBuf>,
    /// Shrink the case that a submission fails on to a small input that fails in the same way
    #[arg(long)]
    shrink: bool,
    /// Look for the one small edit that makes a wrong submission pass every case
    #[arg(long, conflicts_with = "input")]
    near_misses: bool,
    /// Stop a submission at its first failing case
    #[arg(long)]
    fail_fast: bool,
    /// Judge again whenever a submission is saved
    #[arg(short, long)]
    watch: bool,
    /// A file or folder that the submission may read, such as an executable's companion; can be
    /// repeated
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
    /// List every case, not only those that fail, and show the compiler's warnings
    #[arg(short, long)]
    verbose: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    ci: CiArgs,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let (mut problem, paths) = match &self.submissions[..] {
            [] => (
                run::problem_of(&workspace, &self.problem)?,
                std::slice::from_ref(&self.problem),
            ),
            paths => (workspace.problem(&name_of(&self.problem))?, paths),
        };
        let cases = run::cases(&problem, &self.cases)?;
        if self.input.is_none() {
            problem.require_answers(cases.as_deref())?;
        }
        self.allow_read
            .iter()
            .try_for_each(|path| path.metadata().map(drop).cannot("read", path))?;
        let engine = self.engine.start(context, &workspace)?;
        problem.cautions().for_each(|caution| context.warn(caution));
        search::prepare(&engine, &mut problem)?;
        if let Some(input) = &self.input {
            problem = run::with_own_input(&engine, problem, input)?;
        }
        let request = RunRequest {
            problem: &problem,
            paths,
            cases,
            language: self.language.clone(),
            allow_read: self.allow_read.clone(),
            fail_fast: self.fail_fast,
            shrink: self.shrink,
            near_misses: self.near_misses,
        };
        let judge = || {
            let report = request.run(&engine, &workspace.languages, &Progress::new("judging"));
            self.show(context, &problem, &report, engine.level())
        };
        if self.watch {
            watch::forever(context, paths, judge)
        } else {
            judge()
        }
    }

    fn show(
        &self,
        context: &Context,
        problem: &Problem,
        report: &RunReport,
        sandbox: SandboxLevel,
    ) -> Result<Status> {
        let of_paths = report
            .unreadable
            .iter()
            .map(|error| context.report(error))
            .max()
            .unwrap_or(Status::Fine);
        if report.judgements.is_empty() {
            return Ok(of_paths);
        }
        for error in report
            .shrunk
            .iter()
            .filter_map(|shrunk| shrunk.as_ref().err())
        {
            context.warn(format!("not shrunk: {error}"));
        }
        for error in &report.unsearched {
            context.warn(format!("no search for a near miss: {error}"));
        }
        match self.format {
            Format::Human => context.print(text(report, &self.view(context, problem)))?,
            Format::Json => context.print_json(&RunDocument::of(report, sandbox))?,
        }
        self.ci
            .write(context, || Report::of_run(&report.judgements))?;
        Ok(report
            .judgements
            .iter()
            .map(status_of)
            .fold(of_paths, Status::max))
    }

    fn view(&self, context: &Context, problem: &Problem) -> View {
        let typed = if self.submissions.is_empty() {
            problem.id.clone()
        } else {
            name_of(&self.problem)
        };
        let is_shrinkable = problem.spec.is_some() && self.input.is_none() && !self.shrink;
        View {
            verbose: self.verbose,
            shrinkable: is_shrinkable.then_some(typed),
            locale: context.locale(),
            ..View::default()
        }
    }
}

fn status_of(judgement: &Judgement) -> Status {
    match judgement.verdict {
        Verdict::Accepted => Status::Fine,
        Verdict::JudgeError => Status::JudgeError,
        _ => Status::Failed,
    }
}
