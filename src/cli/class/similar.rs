//! `judge similar`

use std::path::PathBuf;

use super::args::ClassArgs;
use crate::class::similarity::{Listing, Survey};
use crate::cli::{Context, Format, Status};
use crate::model::Result;
use crate::report::class::similar;

const EXAMPLES: &str = "\
Examples:
  judge similar download.zip --out similar.html        Find copied work, and draw it side by side
  judge similar download.zip --against 2025.zip        Compare with last year's class too
  judge similar class/ --problem balloons --all        List every pair, however unlike";

/// Find copied work in a class; no program is run
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    class: ClassArgs,
    /// Other programs to compare the class's with: a file, a folder or an archive; repeat it for
    /// several
    #[arg(long, value_name = "SOURCE")]
    against: Vec<PathBuf>,
    /// List every pair, and not only the suspect ones
    #[arg(long)]
    all: bool,
    /// Write a page that shows the suspect pairs side by side
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t, help = "What to print")]
    format: Format,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let workspace = context.workspace()?;
    let listing = if args.all {
        Listing::All
    } else {
        Listing::Suspects
    };
    let plan = args.class.plan_of_everyone(&workspace)?;
    let mut survey = Survey::new(&workspace, plan, &args.against, listing)?;
    survey.narrow(args.class.students())?;
    survey
        .warnings
        .iter()
        .for_each(|warning| context.warn(warning));
    if let Some(path) = &args.out {
        similar::write_page(&survey, path)?;
    }
    match args.format {
        Format::Human => context.print(similar::text(&survey, args.out.as_deref()))?,
        Format::Json => context.print_json(&similar::Document::of(&survey))?,
    }
    Ok(Status::Fine)
}
