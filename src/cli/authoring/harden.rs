//! `judge harden`

use super::common::{announce_saved, any_seed};
use crate::authoring::harden::{HardenReport, HardenRequest, Hardened, Hardener};
use crate::cli::class::ClassArgs;
use crate::cli::engine::{EngineArgs, show_progress};
use crate::cli::{Context, Format, Status};
use crate::model::text::count;
use crate::model::{Blame, Result, Time};
use crate::report::authoring::{self, HardenDocument};
use crate::report::terminal::Progress;
use crate::search::{FailureScope, HardenOptions};

/// Find a class's submissions that pass every case and are wrong, and the fewest new cases that
/// expose them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge harden download.zip                        see who passed by luck, and on which inputs they fail
  judge harden download.zip --problem trees --save keep those inputs as cases, then grade again
  judge harden class/ --slow --time 10s            also expose programs that are merely too slow")]
pub struct Args {
    #[command(flatten)]
    class: ClassArgs,
    /// How long to search for each distinct submission
    #[arg(long, default_value = "3s")]
    time: Time,
    /// Fixes the inputs that are tried [default: a new one, which is shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Also propose cases on which a submission is only too slow
    #[arg(long)]
    slow: bool,
    /// Add the proposed cases to their problems
    #[arg(long)]
    save: bool,
    /// The folder of cases to save in [default: secret]
    #[arg(long, requires = "save")]
    group: Option<String>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    engine: EngineArgs,
}

/// Shows what was found for one problem, and returns the exit status that it calls for.
fn show(context: &Context, hardened: &Hardened, format: Format) -> Result<Status> {
    let mut status = if hardened.proposals.is_empty() {
        Status::Fine
    } else {
        Status::Failed
    };
    for (submission, error) in &hardened.errors {
        context.warn(format!("{submission} was not tried to the end: {error}"));
        status = status.max(if error.blame == Blame::Machine {
            Status::JudgeError
        } else {
            Status::Unreadable
        });
    }
    if format == Format::Human {
        context.print(authoring::hardened(hardened))?;
    }
    Ok(status)
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let engine = self.engine.start_for_class(&workspace)?;
        let plan = self.class.plan(&workspace, Some(&engine))?;
        let seed = self.seed.unwrap_or_else(any_seed);
        let scope = if self.slow {
            FailureScope::All
        } else {
            FailureScope::WrongResults
        };
        let options = HardenOptions {
            seed,
            time: self.time.0,
            scope,
        };
        let request = HardenRequest {
            options,
            save: self.save,
            group: self.group.as_deref(),
        };

        let progress = Progress::new("grading");
        let hardener = Hardener::grade(&workspace, &engine, &plan, request, &mut |event| {
            show_progress(&progress, &event, |_| String::new());
        })?;
        progress.finish();
        let mut status = Status::Fine;
        if hardener.ungraded() > 0 {
            let submissions = count(hardener.ungraded(), "submission");
            context.warn(format!(
                "{submissions} could not be graded, and so not tried; `judge grade` says why"
            ));
            status = Status::JudgeError;
        }

        let mut reports = Vec::new();
        for problem in &plan.problems {
            let report = hardener.harden(
                problem,
                &Progress::new(&format!("hardening {}", problem.id)),
            )?;
            match report {
                HardenReport::NoGenerator(error) => status = status.max(context.report(&error)),
                HardenReport::Searched(mut hardened) => {
                    status = status.max(show(context, &hardened, self.format)?);
                    hardener.save(problem, &mut hardened, &Progress::new("saving"))?;
                    announce_saved(context, &hardened.saved, self.format)?;
                    reports.push(hardened);
                }
            }
        }
        match self.format {
            Format::Human => {
                context.print(authoring::after_hardening(&reports, seed, self.save))?
            }
            Format::Json => context.print_json(&HardenDocument::of(seed, &reports))?,
        }
        Ok(status)
    }
}
