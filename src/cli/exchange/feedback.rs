//! `judge export feedback`

use std::path::PathBuf;

use crate::cli::Context;
use crate::cli::class::open_session;
use crate::engine;
use crate::exchange::feedback::Platform;
use crate::model::Result;
use crate::model::text::count;
use crate::report::terminal::one_line;

const EXAMPLES: &str = "\
Examples:
  judge export feedback --out feedback.zip                  For the platform that the download came from
  judge export feedback grades/hw2 --out hw2-feedback.zip
  judge export feedback --platform plain --out pages        A folder with a page for each student";

/// The students' feedback, as the zip that Moodle or Canvas takes back, or as a page for each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that `judge grade` wrote [default: grades]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The zip to write, or a new folder
    #[arg(long, short, value_name = "FILE", default_value = "feedback.zip")]
    out: PathBuf,
    /// Where it is to go [default: the platform that the download came from]
    #[arg(long, value_name = "NAME")]
    platform: Option<Platform>,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let session = open_session(args.folder.as_deref(), engine::Options::default(), context)?;
    let exported = session.export_feedback(args.platform, &args.out)?;
    for warning in session.notices().iter().chain(&exported.warnings) {
        context.warn(warning);
    }
    let (out, students) = (args.out.display(), count(exported.students, "student"));
    let next_step = exported.platform.next_step();
    context.print(one_line(&format!("made {out} for {students}; {next_step}")) + "\n")
}
