//! What `grade` and `merge` do with a class's results: write them, show them, and end with the
//! right status.

use std::path::PathBuf;

use super::args::GRADES;
use crate::class::results::{Results, Student, Unmatched};
use crate::class::{OutputFolder, Revision};
use crate::cli::ci::CiArgs;
use crate::cli::{Context, Format, Status};
use crate::model::text::count;
use crate::model::{Result, Verdict};
use crate::report::ci::Report;
use crate::report::class::{Fill, FillOptions, announcements, changed, publish, summary};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// The folder for the results, the gradebook, the report and the students' pages [default:
    /// grades, or a folder in it for each further assignment]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Throw away the hand-ins and grades that the folder holds for this assignment
    #[arg(long)]
    pub afresh: bool,
    #[arg(long, value_enum, default_value_t, help = "What to print")]
    pub format: Format,
    /// Write the grades into a copy of this sheet, as the platform exported it
    #[arg(long, value_name = "FILE")]
    pub fill: Option<PathBuf>,
    /// The column to fill, by its heading [default: the one that fits the assignment]
    #[arg(long, value_name = "NAME", requires = "fill")]
    fill_column: Option<String>,
    /// Scale the totals to the points that the sheet gives the column
    #[arg(long, requires = "fill")]
    fill_scale: bool,
    /// Do not look for copied work
    #[arg(long)]
    no_similar: bool,
    /// Exit with 1 if any file is unmatched, or any work is by someone who is not on the roster
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    pub ci: CiArgs,
}

impl OutputArgs {
    pub fn folder(&self) -> OutputFolder {
        OutputFolder {
            path: self.out.clone().unwrap_or(GRADES.into()),
            is_named: self.out.is_some(),
        }
    }

    pub fn open_fill(&self, title: Option<&str>, max_total: f64) -> Result<Option<Fill>> {
        let options = FillOptions {
            column: self.fill_column.clone(),
            scale: self.fill_scale,
        };
        self.fill
            .as_ref()
            .map(|path| Fill::open(path, options, title, max_total))
            .transpose()
    }

    pub fn publish(&self, context: &Context, mut revision: Revision) -> Result<Status> {
        let fill = self.open_fill(
            revision.results.assignment.as_deref(),
            revision.results.max_total(),
        )?;
        let is_new = revision.record.is_empty();
        let written = publish(&mut revision, fill.as_slice(), !self.no_similar)?;
        let Revision {
            results,
            changes,
            kept,
            record,
            ..
        } = &revision;
        if *kept > 0 {
            context.tell(format!(
                "kept {} that this run leaves out",
                count(*kept, "earlier result")
            ));
        }
        if is_new && record.folder != self.folder().path {
            let (usual, own) = (self.folder().path, &record.folder);
            context.tell(format!(
                "{} holds another assignment, so these grades are in {}",
                usual.display(),
                own.display()
            ));
        }
        self.ci.write(context, || Report::of_class(results))?;
        match self.format {
            Format::Human => context.print(summary(results, changes, &written))?,
            Format::Json => {
                announcements(results, &written)
                    .iter()
                    .for_each(|line| context.warn(line));
                if !changes.is_empty() {
                    context.tell(console::strip_ansi_codes(changed(changes).trim_end()));
                }
                context.print_json(results)?;
            }
        }
        Ok(self.status(results))
    }

    pub fn status(&self, results: &Results) -> Status {
        match results
            .results
            .iter()
            .any(|graded| graded.judgement.verdict == Verdict::JudgeError)
        {
            true => Status::JudgeError,
            false => self.matching_status(&results.unmatched, &results.students),
        }
    }

    pub fn matching_status(&self, unmatched: &[Unmatched], students: &[Student]) -> Status {
        let is_loose = !unmatched.is_empty()
            || students
                .iter()
                .any(|student| student.on_roster == Some(false));
        if self.strict && is_loose {
            Status::Failed
        } else {
            Status::Fine
        }
    }
}
