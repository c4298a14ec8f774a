//! `judge grade`

use super::output::OutputArgs;
use super::{ClassArgs, shard};
use crate::class::record::Lock;
use crate::class::results::Results;
use crate::class::share::{Origin, Shard, Share};
use crate::class::{self, Plan, RecordUse, Request, Revision};
use crate::cli::engine::{EngineArgs, show_progress};
use crate::cli::{Context, Format, Status};
use crate::engine::{Engine, Event};
use crate::model::text::count;
use crate::model::{Result, Verdict, round_score};
use crate::report::ci::Report;
use crate::report::class::keep_private;
use crate::report::plan;
use crate::report::terminal::{Progress, one_line};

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
    /// Grade only share K of N, for `judge merge`; `slurm` and `slurm/N` take the rest from an array job
    #[arg(long, value_name = "K/N", value_parser = shard::parse, num_args = 0..=1, default_missing_value = "slurm")]
    #[arg(conflicts_with_all = ["fill", "students", "as_student", "withdraw", "afresh"], requires = "source")]
    shard: Option<Shard>,
    /// Remove what was handed in earlier by this student, or added for them by hand; repeat it for several
    #[arg(long, value_name = "ID")]
    withdraw: Vec<String>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let (workspace, output) = (context.workspace()?, &args.output);
    let record_use = match (args.shard, output.afresh) {
        (Some(_), _) => RecordUse::Consult,
        (None, true) => RecordUse::Replace,
        (None, false) => RecordUse::Extend,
    };
    let (fill, withdraw) = (output.fill.clone(), args.withdraw.clone());
    let request = Request { fill, withdraw, ..args.class.request(output.folder(), record_use) };
    let lock = (!args.dry_run).then(|| Lock::acquire(&request.out.path)).transpose()?;
    // Shares are graded side by side, and each writes only a file of its own.
    let _lock = lock.filter(|_| args.shard.is_none());
    let engine = (!args.dry_run).then(|| args.engine.start(&workspace)).transpose()?;
    let is_wanted = |student: &str| args.shard.is_none_or(|shard| shard.holds(student));
    let mut plan = super::plan(&workspace, &request, engine.as_ref(), &is_wanted)?;
    plan.counterexamples |= args.counterexamples;
    let share = args.shard.map(|shard| Origin::of(&plan, &workspace).map(|origin| (shard, origin))).transpose()?;
    plan.intake.retain(is_wanted);
    // A sheet that cannot be filled should be known before the wait, not after it.
    output.open_fill(plan.title.as_deref(), round_score(plan.max_total()))?;
    let Some(engine) = &engine else {
        match output.format {
            Format::Human => context.print(plan::text(&plan))?,
            Format::Json => context.print_json(&plan::document(&plan))?,
        }
        return Ok(output.matching_status(&plan.intake.unmatched, &plan.intake.students));
    };

    let results = judge(&plan, engine)?;
    match share {
        Some((shard, origin)) => publish_share(context, output, shard, Share::new(shard, origin, results)),
        None => output.publish(context, Revision::of_plan(plan, results, engine)),
    }
}

fn judge(plan: &Plan, engine: &Engine) -> Result<Results> {
    let progress = Progress::new("grading");
    let mut latest = String::new();
    let results = class::grade(plan, engine, &mut |event| {
        if let Event::Judged(judgement) = event {
            latest.clone_from(&judgement.submission);
        }
        show_progress(&progress, &event, |_| latest.clone());
    })?;
    drop(progress);
    Ok(results)
}

fn publish_share(context: &Context, output: &OutputArgs, shard: Shard, share: Share) -> Result<Status> {
    let out = output.folder().path;
    keep_private(&out)?;
    let (path, results) = (share.write(&out)?, &share.results);
    for graded in results.results.iter().filter(|graded| graded.judgement.verdict == Verdict::JudgeError) {
        context.warn(format!(
            "{} has no score at {}: {}",
            graded.student, graded.judgement.problem, graded.judgement.message
        ));
    }
    output.ci.write(context, || Report::of_class(results))?;
    let (students, submissions) =
        (count(results.students.len(), "student"), count(results.results.len(), "submission"));
    let path = one_line(&path.display().to_string());
    match output.format {
        Format::Human => context.print(format!("share {shard}: {students}, {submissions}, in {path}\n"))?,
        Format::Json => context.print_json(results)?,
    }
    Ok(output.status(results))
}
