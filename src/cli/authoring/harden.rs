//! `judge harden`

use std::collections::BTreeMap;

use super::common::{announce_saved, any_seed};
use crate::authoring::Destination;
use crate::authoring::add::add_counterexamples;
use crate::class::results::{Graded, Results};
use crate::class::{self, Plan};
use crate::cli::class::ClassArgs;
use crate::cli::engine::{EngineArgs, show_progress};
use crate::cli::{Context, Format, Status};
use crate::engine::Engine;
use crate::model::text::count;
use crate::model::{Blame, Result, Time, Verdict};
use crate::problem::Problem;
use crate::report::authoring::{self, HardenDocument, Hardened};
use crate::report::terminal::Progress;
use crate::search::{FailureScope, HardenOptions, InputTools, Suspect, harden};

/// Find a class's submissions that pass every case and are wrong, and the fewest new cases that expose them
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

/// The programs with full marks at a problem, those with equal sources as one.
fn suspects(engine: &Engine, plan: &Plan, problem: &Problem, results: &Results) -> Result<Vec<Suspect>> {
    let mut by_source: BTreeMap<_, Vec<&Graded>> = BTreeMap::new();
    for graded in &results.results {
        let judgement = &graded.judgement;
        if judgement.problem == problem.id && judgement.verdict == Verdict::Accepted {
            by_source
                .entry((&judgement.language, judgement.source_hash.as_ref().unwrap_or(&graded.student)))
                .or_default()
                .push(graded);
        }
    }
    let suspect = |owners: Vec<&Graded>| {
        let submission = &plan.program_of(owners[0])?.submission;
        let owners =
            owners.iter().map(|graded| (graded.student.clone(), graded.judgement.submission.clone())).collect();
        let program = engine.build(problem, submission).map_err(|failure| failure.of(submission.label.as_ref()));
        Some(program.map(|program| Suspect { program, owners }))
    };
    by_source.into_values().filter_map(suspect).collect()
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let engine = self.engine.start(&workspace)?;
        let plan = self.class.plan(&workspace, Some(&engine))?;
        for problem in plan.problems.iter().filter(|_| self.save) {
            workspace.require_writable(problem)?;
            Destination::new(problem, self.group.as_deref())?;
        }
        let progress = Progress::new("grading");
        let results = class::grade(&plan, &engine, &mut |event| show_progress(&progress, &event, |_| String::new()))?;
        progress.finish();
        let mut status = Status::Fine;
        let ungraded = results.results.iter().filter(|graded| graded.judgement.verdict == Verdict::JudgeError).count();
        if ungraded > 0 {
            context.warn(format!(
                "{} could not be graded, and so not tried; `judge grade` says why",
                count(ungraded, "submission")
            ));
            status = Status::JudgeError;
        }
        let (seed, mut reports) = (self.seed.unwrap_or_else(any_seed), Vec::new());
        for problem in &plan.problems {
            let (inputs, suspects) =
                (InputTools::open(&engine, problem)?, suspects(&engine, &plan, problem, &results)?);
            if !inputs.can_generate() && !suspects.is_empty() {
                status = status.max(context.report(&inputs.missing_tool("generator")));
                continue;
            }
            let progress = Progress::new(&format!("hardening {}", problem.id));
            progress.set_total(suspects.len());
            let scope = if self.slow { FailureScope::All } else { FailureScope::WrongResults };
            let search = HardenOptions { seed, time: self.time.0, scope };
            let hardening =
                harden(&inputs, &suspects, search, &|index| progress.advance(&suspects[index].owners[0].0))?;
            progress.finish();
            for (index, error) in &hardening.errors {
                context.warn(format!("{} was not tried to the end: {error}", suspects[*index].owners[0].1));
                status =
                    status.max(if error.blame == Blame::Machine { Status::JudgeError } else { Status::Unreadable });
            }
            let mut report =
                Hardened { problem: &problem.id, suspects, proposals: hardening.proposals, saved: Vec::new() };
            if self.format == Format::Human {
                context.print(authoring::hardened(&report))?;
            }
            if !report.proposals.is_empty() {
                status = status.max(Status::Failed);
                if self.save {
                    let found = report.proposals.iter().map(|proposal| proposal.input.clone()).collect();
                    report.saved =
                        add_counterexamples(&inputs, found, self.group.as_deref(), &Progress::new("saving"))?;
                    announce_saved(context, &report.saved, self.format)?;
                }
            }
            reports.push(report);
        }
        match self.format {
            Format::Human => context.print(authoring::after_hardening(&reports, seed, self.save))?,
            Format::Json => context.print_json(&HardenDocument::of(seed, &reports))?,
        }
        Ok(status)
    }
}
