//! `judge list`

use serde_json::json;

use crate::cli::{Context, Format, Status};
use crate::files;
use crate::model::{Result, SCHEMA};
use crate::problem::Problem;
use crate::report::terminal::problem::{Entry, entries};

/// List the problems, with their limits and cases
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge list
  judge list --format json")]
pub struct Args {
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let (mut problems, mut status) = (Vec::new(), Status::Fine);
        for path in workspace.problem_paths()? {
            match workspace.load(&path) {
                Ok(problem) => problems.push(entry(&problem)),
                Err(error) => status = status.max(context.report(&error)),
            }
        }
        match self.format {
            Format::Json => context.print_json(&json!({"schema": SCHEMA, "problems": problems}))?,
            Format::Human if !problems.is_empty() => context.print(entries(&problems))?,
            Format::Human if status == Status::Fine => {
                context.tell("no problems yet: `judge new ID` starts one, and `judge init` adds the bundled ones");
            }
            Format::Human => {}
        }
        Ok(status)
    }
}

pub fn entry(problem: &Problem) -> Entry {
    let samples = problem.cases.iter().filter(|case| case.is_sample).count();
    Entry {
        id: problem.id.clone(),
        title: problem.title.clone(),
        aliases: problem.aliases.clone(),
        path: files::name_of(&problem.folder),
        source: problem.source.clone(),
        max_score: problem.max_score,
        time_ms: problem.inferred_time.is_none().then_some(problem.limits.time.0.as_millis() as u64),
        memory_kib: problem.limits.memory.0 >> 10,
        interactive: problem.interactor.is_some(),
        sample_cases: samples,
        secret_cases: problem.cases.len() - samples,
        solutions: problem.solutions.len(),
    }
}
