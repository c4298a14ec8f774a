//! `judge run`: judges submissions on one problem.

mod choice;
mod watch;

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::ci::CiArgs;
use super::engine::{EngineArgs, show_progress};
use super::{Context, Format, Status};
use crate::authoring::shrink;
use crate::engine::{Engine, Job, Mode};
use crate::language::Submission;
use crate::model::{Error, Judgement, PathContext, Result, SCHEMA, SandboxLevel, Verdict};
use crate::problem::Problem;
use crate::report::authoring;
use crate::report::ci::Report;
use crate::report::terminal::{self, Progress, View};
use crate::workspace::Workspace;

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
    /// The problem's id, alias or folder; or a submission alone, whose name or place tells the problem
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
    /// Stop a submission at its first failing case
    #[arg(long)]
    fail_fast: bool,
    /// Judge again whenever a submission is saved
    #[arg(short, long)]
    watch: bool,
    /// A file or folder that the submission may read, such as an executable's companion; can be repeated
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

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    sandbox: SandboxLevel,
    results: Vec<Entry<'a>>,
    /// Only `grade` fills these, but one reader serves both commands.
    missing: [(); 0],
    unmatched: [(); 0],
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    judgement: &'a Judgement,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<authoring::CounterexampleJson<'a>>,
}

struct Session<'a> {
    args: &'a Args,
    context: &'a Context,
    workspace: &'a Workspace,
    engine: &'a Engine,
    problem: &'a Problem,
    paths: &'a [PathBuf],
    cases: Option<Vec<usize>>,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let (mut problem, paths) = match &self.submissions[..] {
            [] => (choice::problem_of(&workspace, &self.problem)?, std::slice::from_ref(&self.problem)),
            paths => (workspace.problem(&crate::files::name_of(&self.problem))?, paths),
        };
        let cases = choice::cases(&problem, &self.cases)?;
        if self.input.is_none() {
            problem.require_answers(cases.as_deref())?;
        }
        self.allow_read.iter().try_for_each(|path| path.metadata().map(drop).cannot("read", path))?;
        let engine = self.engine.start(&workspace)?;
        problem.cautions().for_each(|caution| context.warn(caution));
        engine.infer_time_limit(&mut problem)?;
        if let Some(input) = &self.input {
            problem = choice::with_own_input(&engine, problem, input)?;
        }
        let session =
            Session { args: self, context, workspace: &workspace, engine: &engine, problem: &problem, paths, cases };
        if self.watch { watch::forever(context, paths, || session.judge()) } else { session.judge() }
    }
}

impl Session<'_> {
    fn job(&self, path: &Path) -> Result<Job<'_>> {
        let (language, allow_read) = (self.args.language.clone(), self.args.allow_read.clone());
        let submission = Submission { language, allow_read, ..Submission::at(path)? };
        submission.form(&self.workspace.languages)?;
        Ok(Job { problem: self.problem, submission, cases: self.cases.clone() })
    }

    fn judge(&self) -> Result<Status> {
        let Self { args, context, engine, .. } = *self;
        // One submission that cannot be read does not keep the others from their verdicts.
        let (jobs, unreadable): (Vec<_>, Vec<_>) =
            self.paths.iter().map(|path| self.job(path)).partition(Result::is_ok);
        let jobs: Vec<Job> = jobs.into_iter().flatten().collect();
        let errors: Vec<Error> = unreadable.into_iter().filter_map(Result::err).collect();
        let status = errors.iter().map(|error| context.report(error)).max().unwrap_or(Status::Fine);
        if jobs.is_empty() {
            return Ok(status);
        }
        let progress = Progress::new("judging");
        let label = |job: usize| jobs[job].submission.label.clone();
        let mode = Mode { fail_fast: args.fail_fast, reuse_results: false };
        let results = engine.judge(&jobs, mode, &mut |event| show_progress(&progress, &event, label));
        progress.finish();
        let mut shrunk = Vec::new();
        for (job, judgement) in jobs.iter().zip(&results) {
            let outcome = args
                .shrink
                .then(|| shrink::deciding_case(engine, job, judgement, &Progress::new("shrinking")).transpose())
                .flatten();
            shrunk
                .push(outcome.and_then(|outcome| {
                    outcome.inspect_err(|error| context.warn(format!("not shrunk: {error}"))).ok()
                }));
        }
        match args.format {
            Format::Human => {
                context.print(terminal::judgements(&results, &self.view()))?;
                for (judgement, outcome) in results.iter().zip(&shrunk) {
                    outcome.iter().try_for_each(|outcome| context.print(authoring::shrunk_case(judgement, outcome)))?;
                }
            }
            Format::Json => {
                let sandbox = engine.level();
                let examples =
                    shrunk.iter().map(|it| it.as_ref()?.counterexample.as_ref().map(authoring::CounterexampleJson::of));
                let entries =
                    results.iter().zip(examples).map(|(judgement, counterexample)| Entry { judgement, counterexample });
                context.print_json(&Document {
                    schema: SCHEMA,
                    sandbox,
                    results: entries.collect(),
                    missing: [],
                    unmatched: [],
                })?;
            }
        }
        args.ci.write(context, || Report::of_run(&results))?;
        let of_verdict = |result: &Judgement| match result.verdict {
            Verdict::Accepted => Status::Fine,
            Verdict::JudgeError => Status::JudgeError,
            _ => Status::Failed,
        };
        Ok(results.iter().map(of_verdict).fold(status, Status::max))
    }

    fn view(&self) -> View {
        let typed = if self.args.submissions.is_empty() {
            self.problem.id.clone()
        } else {
            crate::files::name_of(&self.args.problem)
        };
        let shrinkable =
            (self.problem.spec.is_some() && self.args.input.is_none() && !self.args.shrink).then_some(typed);
        View { verbose: self.args.verbose, shrinkable, locale: self.context.locale(), ..View::default() }
    }
}
