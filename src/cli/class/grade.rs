//! `judge grade`

use super::output::OutputArgs;
use super::{ClassArgs, shard};
use crate::class::history::{self, Marks, Narrowing};
use crate::class::results::Results;
use crate::class::share::{Origin, Shard, Share};
use crate::class::{self, Plan};
use crate::cli::engine::{EngineArgs, show_progress};
use crate::cli::{Context, Format, Status};
use crate::engine::{Engine, Event};
use crate::language::Toolchain;
use crate::model::text::count;
use crate::model::{Error, Result, Verdict, round_score};
use crate::report::ci::Report;
use crate::report::class::{Folder, RESULTS};
use crate::report::plan;
use crate::report::terminal::{Progress, one_line};
use crate::workspace::Workspace;

const EXAMPLES: &str = "\
Examples:
  judge grade download.zip --dry-run                   See who and what is matched, and run nothing
  judge grade download.zip --roster roster.xlsx        Grade, and write the results into grades/
  judge grade class/ --assignment hw2 --fill canvas.csv
  judge grade class/ --student 20260001                Grade one student again; the others' grades stay
  judge grade download.zip --shard 2/4                 Grade a quarter of the class; see `judge merge`";

/// At the top of the example class, where a language that is not installed is no failure.
const EXAMPLE_MARK: &str = ".judge-example";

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
    #[arg(conflicts_with_all = ["fill", "students", "as_student"])]
    shard: Option<Shard>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let (workspace, output) = (context.workspace()?, &args.output);
    let engine = (!args.dry_run).then(|| args.engine.start(&workspace)).transpose()?;
    let mut plan =
        args.class.plan_with_sheet(&workspace, Some(&output.out), output.fill.as_deref(), engine.as_ref())?;
    plan.counterexamples |= args.counterexamples;
    let share = args.shard.map(|shard| Origin::of(&plan, &workspace).map(|origin| (shard, origin))).transpose()?;
    if let Some(shard) = args.shard {
        plan.keep(|student| shard.holds(student));
    }
    let narrowing = Narrowing {
        students: !args.class.students.is_empty() || args.class.as_student.is_some(),
        problems: !args.class.problems.is_empty(),
    };
    // A sheet that cannot be filled should be known before the wait, not after it.
    output.open_fill(plan.title.as_deref(), plan.max_total())?;
    let Some(engine) = &engine else {
        match output.format {
            Format::Human => context.print(plan::text(&plan))?,
            Format::Json => context.print_json(&plan::document(&plan))?,
        }
        return Ok(output.matching_status(&plan.intake.unmatched, &plan.intake.students));
    };

    let mut results = judge(&plan, engine)?;
    let folder = Folder::open(&output.out)?;
    if let Some((shard, origin)) = share {
        drop(folder);
        return publish_share(context, output, shard, Share::new(shard, origin, results));
    }
    let before = match history::read(&output.out.join(RESULTS)) {
        Ok(earlier) => earlier.map(|earlier| carry_over(context, &plan, engine, &mut results, earlier, narrowing)),
        Err(error) if narrowing.students => return Err(error),
        Err(_) => None,
    };
    if output.fill.is_some() && results.max_total() < round_score(plan.max_total()) {
        let error = Error::input("--fill writes totals, and the assignment's other problems have not been graded");
        return Err(error.help("grade again without --problem; what was judged is kept"));
    }
    output.publish(context, &results, folder, before)?;
    Ok(match output.status(&results) {
        Status::JudgeError if args.class.source.join(EXAMPLE_MARK).exists() => {
            excuse_absent(context, &workspace, &results)
        }
        status => status,
    })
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

/// Keeps what a narrowed run left out, and returns the marks from before the run.
fn carry_over(
    context: &Context,
    plan: &Plan,
    engine: &Engine,
    results: &mut Results,
    earlier: Results,
    narrowing: Narrowing,
) -> Marks {
    let marks = Marks::of(&earlier);
    if narrowing != Narrowing::default() && earlier.assignment == results.assignment {
        let kept = history::keep(plan, engine, results, earlier, narrowing);
        if kept > 0 {
            context.tell(format!("kept {} that this run leaves out", count(kept, "earlier result")));
        }
    }
    marks
}

fn publish_share(context: &Context, output: &OutputArgs, shard: Shard, share: Share) -> Result<Status> {
    let (path, results) = (share.write(&output.out)?, &share.results);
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

/// The status of the example class, whose only judge errors may be for languages that are not installed.
fn excuse_absent(context: &Context, workspace: &Workspace, results: &Results) -> Status {
    let failed = results.results.iter().map(|graded| &graded.judgement).filter(|it| it.verdict == Verdict::JudgeError);
    let languages = failed.map(|judgement| workspace.languages.named(judgement.language.as_ref()?).ok());
    let absent: Option<Vec<&str>> =
        languages.map(|it| it.filter(|it| Toolchain::of(it).is_err()).map(|it| &*it.name)).collect();
    let Some(mut absent) = absent else { return Status::JudgeError };
    let submissions = count(absent.len(), "submission");
    absent.sort_unstable();
    absent.dedup();
    context.warn(format!("not installed here: {}; {submissions} of the example class not graded", absent.join(", ")));
    Status::Fine
}
