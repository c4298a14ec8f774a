//! `judge export`

use std::path::{Path, PathBuf};

use super::feedback;
use crate::class::{Selection, record};
use crate::cli::class::ClassArgs;
use crate::cli::{Context, EngineArgs, Status};
use crate::exchange::course::{self, Platform};
use crate::exchange::sources;
use crate::model::text::count;
use crate::model::{Error, Result, SYSTEM};
use crate::problem::{Extent, Problem};
use crate::report::ci;
use crate::report::terminal::one_line;
use crate::workspace::Workspace;

const EXAMPLES: &str = "\
Examples:
  judge export handout --assignment hw2 --out hw2.zip   Statements and samples for students
  judge export gradescope balloons fireballs            An autograder, as autograder.zip
  judge export sources download.zip                     A folder a student, for JPlag or Dolos
  judge export feedback --out feedback.zip              The students' pages, for Moodle or Canvas";

/// Make a handout for students, a Gradescope autograder, a class's sources for a plagiarism
/// checker, or its feedback for a platform
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// A workspace for students, with statements and samples only
    #[command(
        after_help = "Examples:\n  judge export handout balloons\n  judge export handout --assignment hw2 --out hw2.zip"
    )]
    Handout {
        /// The new folder, or a zip
        #[arg(long, short, value_name = "PATH", default_value = "handout")]
        out: PathBuf,
        #[command(flatten)]
        choice: Choice,
    },
    /// An autograder for Gradescope, which needs no network and hides secret cases from students
    #[command(
        after_help = "Examples:\n  judge export gradescope balloons fireballs\n  judge export gradescope --assignment hw2 --apt g++"
    )]
    Gradescope(GradescopeArgs),
    /// A class's programs as clean UTF-8, a folder a student, for JPlag or Dolos
    #[command(
        after_help = "Examples:\n  judge export sources download.zip --problem balloons --out balloons-sources"
    )]
    Sources {
        #[command(flatten)]
        class: ClassArgs,
        /// The new folder, or a zip
        #[arg(long, short, value_name = "PATH", default_value = "sources")]
        out: PathBuf,
    },
    Feedback(feedback::Args),
    /// What an exported autograder runs: print one student's results.json in Gradescope's form
    #[command(hide = true)]
    GradescopeResults {
        results: PathBuf,
    },
}

#[derive(clap::Args)]
struct Choice {
    /// The problems to take [default: the assignment's, else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// An assignment of judge.toml [default: the only one, if there is just one]
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(clap::Args)]
struct GradescopeArgs {
    /// The zip to write
    #[arg(long, short, value_name = "FILE", default_value = "autograder.zip")]
    out: PathBuf,
    /// Have setup.sh install this Debian package, which needs a network; repeat it for several
    #[arg(long, value_name = "PACKAGE", value_parser = package_name)]
    apt: Vec<String>,
    /// A build of the judge that runs in Gradescope's image [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// How the autograder confines submissions
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = ["auto", "namespaces", "landlock", "none"])]
    autograder_sandbox: String,
    #[command(flatten)]
    choice: Choice,
}

/// It is written into a script.
fn package_name(name: &str) -> Result<String, &'static str> {
    let is_name = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    is_name
        .then(|| name.to_owned())
        .ok_or("a package's name has only letters, digits, +, - and .")
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    match &args.what {
        What::Handout { choice, out } => handout(choice, out, context)?,
        What::Gradescope(args) => gradescope(args, context)?,
        What::Sources { class, out } => class_sources(class, out, context)?,
        What::Feedback(args) => feedback::run(args, context)?,
        What::GradescopeResults { results } => {
            let results =
                record::read_results(results).inspect_err(|error| context.warn(error.to_string()));
            context.print_json(&ci::gradescope(results.ok().flatten().as_ref()))?;
        }
    }
    Ok(Status::Fine)
}

impl Choice {
    fn selection(&self, workspace: &Workspace, context: &Context) -> Result<Selection> {
        let selection = Selection::new(workspace, self.assignment.as_deref(), &self.problems)?;
        warn(
            context,
            selection.problems.iter().flat_map(Problem::cautions),
        );
        Ok(selection)
    }
}

fn warn(context: &Context, warnings: impl IntoIterator<Item = String>) {
    for warning in warnings {
        context.warn(warning);
    }
}

fn handout(choice: &Choice, out: &Path, context: &Context) -> Result<()> {
    let workspace = context.workspace()?;
    let mut selection = choice.selection(&workspace, context)?;
    course::prepare(&mut selection, Extent::Samples, || {
        choice.engine.start(context, &workspace)
    })?;
    warn(context, course::handout(&workspace, &selection, out)?);
    announce(context, out, &selection)
}

fn gradescope(args: &GradescopeArgs, context: &Context) -> Result<()> {
    if SYSTEM != "Linux" && args.binary.is_none() {
        let why = format!("Gradescope runs Linux, and this judge is for {SYSTEM}");
        return Err(Error::input(why).help("download the one for Linux, and name it with --binary"));
    }
    let workspace = context.workspace()?;
    let mut selection = args.choice.selection(&workspace, context)?;
    let start_engine = || args.choice.engine.start(context, &workspace);
    let _engine = course::prepare(&mut selection, Extent::AllCases, start_engine)?;
    let binary = args.binary.clone().map_or_else(std::env::current_exe, Ok);
    let binary = binary.map_err(|error| {
        Error::io("find the judge's own file", &error).help("name it with --binary")
    })?;
    let platform = Platform {
        binary: &binary,
        sandbox: &args.autograder_sandbox,
        packages: &args.apt,
    };
    warn(
        context,
        course::gradescope(&workspace, &selection, &platform, &args.out)?,
    );
    announce(context, &args.out, &selection)
}

fn announce(context: &Context, out: &Path, selection: &Selection) -> Result<()> {
    let ids: Vec<&str> = selection
        .problems
        .iter()
        .map(|problem| &*problem.id)
        .collect();
    context.print(one_line(&format!("made {} with {}", out.display(), ids.join(", "))) + "\n")
}

fn class_sources(class: &ClassArgs, out: &Path, context: &Context) -> Result<()> {
    let plan = class.plan(&context.workspace()?, None)?;
    let exported = sources::export(&plan, out)?;
    warn(context, exported.warnings);
    let (files, programs) = (
        count(exported.files, "file"),
        count(plan.intake.work.len(), "program"),
    );
    context.print(
        one_line(&format!(
            "made {} with {files} of {programs}",
            out.display()
        )) + "\n",
    )
}
