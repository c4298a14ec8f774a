//! `judge verify`

use super::common::status_of;
use crate::authoring::verify::{VerifyOptions, problems_to_verify, verify};
use crate::cli::ci::CiArgs;
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Format, Status};
use crate::model::{Finding, Result};
use crate::report::authoring::{self, FindingsDocument};
use crate::report::ci::Report;
use crate::report::terminal::Progress;

/// Check problems: cases, reference, checker, known solutions and limits
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge verify                             check every problem of the workspace
  judge verify trees --fix                 also clean case files and write missing answers
  judge verify --strict --junit out.xml    in CI: fail on warnings too, and write a report")]
pub struct Args {
    /// Ids, aliases or folders [default: every problem]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Clean case files, and write missing answers with the reference
    #[arg(long)]
    fix: bool,
    /// Run the slow solutions on every case too, to complete the matrix
    #[arg(long)]
    all_cases: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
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
        let problems = problems_to_verify(&workspace, &self.problems, self.fix)?;
        let engine = self.engine.start(context, &workspace)?;
        let options = VerifyOptions {
            fix: self.fix,
            runs_all_cases: self.all_cases,
        };
        let mut reports = Vec::new();
        for problem in problems {
            let progress = Progress::new(&format!("verifying {}", problem.name));
            let report = verify(&workspace, &engine, problem, options, &progress);
            drop(progress);
            if let Some(error) = &report.unreadable {
                context.report(error);
            }
            if self.format == Format::Human {
                context.print(authoring::verification(&report))?;
            }
            reports.push(report);
        }
        let findings: Vec<Finding> = reports
            .iter()
            .flat_map(|report| report.findings.clone())
            .collect();
        match self.format {
            Format::Human => {
                context.print(authoring::total(reports.len(), "problem", &findings))?
            }
            Format::Json => context.print_json(&FindingsDocument::of_verifications(&reports))?,
        }
        self.ci.write(context, || {
            Report::of_findings(
                reports.iter().map(|report| &*report.problem),
                &findings,
                self.strict,
            )
        })?;
        Ok(status_of(&findings, self.strict))
    }
}
