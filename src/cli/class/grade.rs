//! `judge grade`

use super::args::{ClassArgs, with_progress};
use super::output::OutputArgs;
use super::shard;
use crate::class::shard::Shard;
use crate::class::share::Share;
use crate::class::workflow::{Grading, Product};
use crate::class::{Plan, RecordUse, Request};
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Format, Status};
use crate::model::text::count;
use crate::model::{Result, Verdict, round_score};
use crate::report::ci::Report;
use crate::report::class::keep_private;
use crate::report::plan;
use crate::report::terminal::one_line;

const EXAMPLES: &str = "\
Examples:
  judge grade download.zip --dry-run                   See who and what is matched, and run nothing
  judge grade download.zip --roster roster.xlsx        Grade, and write the results into grades/
  judge grade class/ --assignment hw2 --fill canvas.csv
  judge grade late.zip                                 Add late work to the class's grades
  judge grade                                          Grade again, after a correction or a new case
  judge grade class/ --student 20260001                Grade one student again; the others' grades stay
  judge grade download.zip --shard 2/4                 Grade a quarter of the class; see `judge merge`";

/// Grade a class from a folder or an archive
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    class: ClassArgs,
    /// Show who and what is matched; run and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Give each wrong program a small, freshly generated input that it fails on
    #[arg(long)]
    counterexamples: bool,
    /// Look for the one small edit that makes each wrong program right; it changes no score
    #[arg(long)]
    near_misses: bool,
    /// Grade only share K of N, for `judge merge`; `slurm` and `slurm/N` take the rest from an
    /// array job
    #[arg(long, value_name = "K/N", value_parser = shard::parse, num_args = 0..=1, default_missing_value = "slurm")]
    #[arg(conflicts_with_all = ["fill", "students", "as_student", "withdraw", "afresh"], requires = "source")]
    shard: Option<Shard>,
    /// Remove what was handed in earlier by this student, or added for them by hand; repeat it for
    /// several
    #[arg(long, value_name = "ID")]
    withdraw: Vec<String>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    fn request(&self) -> Request {
        let record_use = match (self.shard, self.output.afresh) {
            (Some(_), _) => RecordUse::Consult,
            (None, true) => RecordUse::Replace,
            (None, false) => RecordUse::Extend,
        };
        Request {
            fill: self.output.fill.clone(),
            withdraw: self.withdraw.clone(),
            counterexamples: self.counterexamples,
            near_misses: self.near_misses,
            shard: self.shard,
            ..self.class.request(self.output.folder(), record_use)
        }
    }

    /// A sheet that cannot be filled should be known before the wait, not after it.
    fn check_sheet(&self, plan: &Plan) -> Result<()> {
        self.output
            .open_fill(plan.title.as_deref(), round_score(plan.max_total()))
            .map(drop)
    }
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let (workspace, request) = (context.workspace()?, args.request());
    if args.dry_run {
        return show_plan(args, context, Plan::new(&workspace, &request, None)?);
    }
    let engine = args.engine.start_for_class(&workspace)?;
    let grading = with_progress("matching", &engine, |judging| {
        Grading::prepare(&workspace, &request, judging)
    })?;
    args.check_sheet(&grading.plan)?;
    match with_progress("grading", &engine, |judging| grading.run(judging))? {
        Product::Class(revision, _lock) => args.output.publish(context, *revision),
        Product::Share(share) => publish_share(context, &args.output, &share),
    }
}

fn show_plan(args: &Args, context: &Context, mut plan: Plan) -> Result<Status> {
    plan.intake
        .retain(|student| args.shard.is_none_or(|shard| shard.holds(student)));
    args.check_sheet(&plan)?;
    match args.output.format {
        Format::Human => context.print(plan::text(&plan))?,
        Format::Json => context.print_json(&plan::document(&plan))?,
    }
    Ok(args
        .output
        .matching_status(&plan.intake.unmatched, &plan.intake.students))
}

fn publish_share(context: &Context, output: &OutputArgs, share: &Share) -> Result<Status> {
    let (out, shard) = (output.folder().path, share.shard);
    keep_private(&out)?;
    let (path, results) = (share.write(&out)?, &share.results);
    for graded in results
        .results
        .iter()
        .filter(|graded| graded.judgement.verdict == Verdict::JudgeError)
    {
        context.warn(format!(
            "{} has no score at {}: {}",
            graded.student, graded.judgement.problem, graded.judgement.message
        ));
    }
    output.ci.write(context, || Report::of_class(results))?;
    let (students, submissions) = (
        count(results.students.len(), "student"),
        count(results.results.len(), "submission"),
    );
    let path = one_line(&path.display().to_string());
    match output.format {
        Format::Human => context.print(format!(
            "share {shard}: {students}, {submissions}, in {path}\n"
        ))?,
        Format::Json => context.print_json(results)?,
    }
    Ok(output.status(results))
}
