//! `judge solve`

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::cli::{Context, EngineArgs, Status};
use crate::model::{Error, PathContext, Result, Size};
use crate::problem::{Problem, Reference};
use crate::workspace::Workspace;
use crate::{files, solvers};

/// A built-in solver holds its input in memory, and its legal inputs are far smaller than this.
const LARGEST_BUILTIN_INPUT: Size = Size::mib(16);

/// Print the reference's answer to an input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  printf '5\\n3 2 1 -3 -1\\n' | judge solve balloons
  judge solve fireballs my.in > my.out")]
pub struct Args {
    /// An id, an alias, or the path of a problem's folder
    problem: String,
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let problem = workspace.problem(&self.problem)?;
        match (&problem.interactor, &problem.reference) {
            (Some(_), _) => {
                let message = format!("`{}` is interactive, so an input alone has no answer", problem.id);
                return Err(Error::input(message).help("try a program on it with `judge run --input FILE`"));
            }
            // Nothing is run, so this works where no sandbox does.
            (_, Some(Reference::Builtin(name))) => context.print(self.builtin_answer(name)?)?,
            _ => self.run_program(context, &workspace, &problem)?,
        }
        Ok(Status::Fine)
    }

    fn name(&self) -> &Path {
        if self.file == Path::new("-") { Path::new("standard input") } else { &self.file }
    }

    fn builtin_answer(&self, name: &str) -> Result<Vec<u8>> {
        let solver = solvers::find(name)?;
        let mut input = Vec::new();
        let mut source = files::open_or_stdin(&self.file)?.take(LARGEST_BUILTIN_INPUT.0 + 1);
        source.read_to_end(&mut input).cannot("read", self.name())?;
        if source.limit() == 0 {
            let error = Error::input(format!("the input is larger than {LARGEST_BUILTIN_INPUT}"));
            return Err(error.at(self.name()).help("is it the right file?"));
        }
        (solver.solve)(&input).map_err(|error| error.at(self.name()))
    }

    fn run_program(&self, context: &Context, workspace: &Workspace, problem: &Problem) -> Result<()> {
        let engine = self.engine.start(workspace)?;
        let (mut source, copy) = (files::open_or_stdin(&self.file)?, engine.temp_dir().join("solve.in"));
        File::create(&copy).and_then(|mut copy| io::copy(&mut source, &mut copy)).cannot("read", self.name())?;
        let answer = engine.runner().reference(problem, &engine.case_input(problem, &copy)?)?;
        let mut answer = answer.open()?;
        context.print_with(|stdout| io::copy(&mut answer, stdout).map(drop))
    }
}
