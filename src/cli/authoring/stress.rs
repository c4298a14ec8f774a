//! `judge stress`

use std::path::PathBuf;

use super::{any_seed, require_writable, save, show_step};
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Format, Status};
use crate::engine::Failure;
use crate::files::name_of;
use crate::language::Submission;
use crate::model::{Result, Time};
use crate::report::authoring::{self, Search};
use crate::report::terminal::{Progress, shell_word};
use crate::stress::{Destination, Hunt, Inputs, Outcome};

/// Find an input on which a submission fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge stress balloons main.py                    search for 10 seconds
  judge stress fireballs Main.java --time 1m       search for longer
  judge stress trees slow.cpp --set N=10           try only such inputs
  judge stress trees wrong.py --save               keep the counterexample as a case")]
pub struct Args {
    /// The problem's id, alias or folder
    problem: String,
    /// A source file, a folder of sources, or an executable
    submission: PathBuf,
    /// Fixes the inputs that are tried [default: a new one, which is shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to search; shrinking may take as long again
    #[arg(long, default_value = "10s")]
    time: Time,
    /// One more constraint on the inputs, as for `judge gen`; can be repeated
    #[arg(long = "set", value_name = "CONSTRAINT", allow_hyphen_values = true)]
    pins: Vec<String>,
    /// Add the counterexample to the problem's cases
    #[arg(long)]
    save: bool,
    /// The folder of cases to save in [default: secret]
    #[arg(long, requires = "save")]
    group: Option<String>,
    /// The language, if not the one that the extension or shebang tells
    #[arg(short, long, value_name = "ID")]
    language: Option<String>,
    /// A file or folder that the submission may read; can be repeated
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let mut problem = workspace.problem(&self.problem)?;
        if self.save {
            require_writable(&workspace, &problem)?;
            Destination::new(&problem, self.group.as_deref())?;
        }
        let submission = Submission {
            language: self.language.clone(),
            allow_read: self.allow_read.clone(),
            ..Submission::at(&self.submission)?
        };
        submission.form(&workspace.languages)?;
        let engine = self.engine.start(&workspace)?;
        engine.infer_time_limit(&mut problem)?;
        let mut inputs = Inputs::open(&engine, &problem)?;
        if !self.pins.is_empty() {
            inputs.pin(&self.pins)?;
        }
        let (seed, progress) = (self.seed.unwrap_or_else(any_seed), Progress::new("stressing"));
        let program = match engine.build(&problem, &submission) {
            Ok(program) => program,
            Err(failure @ Failure::Rejected(_)) => {
                progress.suspend(|| context.report(&failure.of(&self.submission)));
                if self.format == Format::Json {
                    context.print_json(&Search::of(seed, &Outcome::default(), None))?;
                }
                return Ok(Status::Failed);
            }
            Err(failure) => return Err(failure.of(&self.submission)),
        };
        let outcome =
            Hunt { seed, ..Hunt::new(&inputs, &program, self.time.0) }.search(&|step| show_step(&progress, &step))?;
        progress.finish();
        if self.format == Format::Human {
            context.print(authoring::search(&outcome, &self.command(seed)))?;
        }
        let found = Vec::from_iter(outcome.counterexample.iter().map(|found| found.input.clone()));
        let saved = if self.save && !found.is_empty() {
            save(context, &inputs, found, self.group.as_deref(), self.format)?
        } else {
            Vec::new()
        };
        if self.format == Format::Json {
            context.print_json(&Search::of(seed, &outcome, saved.first()))?;
        }
        Ok(if outcome.counterexample.is_some() { Status::Failed } else { Status::Fine })
    }

    /// The command that repeats this search.
    fn command(&self, seed: u64) -> String {
        let mut words = vec![self.problem.clone(), name_of(&self.submission), "--seed".into(), seed.to_string()];
        let mut option = |name: &str, value: String| words.extend([name.to_owned(), value]);
        self.pins.iter().for_each(|pin| option("--set", pin.clone()));
        self.language.iter().for_each(|language| option("--language", language.clone()));
        self.allow_read.iter().for_each(|path| option("--allow-read", name_of(path)));
        if self.time > Time::secs(10) {
            option("--time", self.time.to_string().replace(' ', ""));
        }
        words.iter().fold("judge stress".into(), |command, word| format!("{command} {}", shell_word(word)))
    }
}
