//! `judge stress`

use std::path::PathBuf;

use super::common::{announce_saved, any_seed};
use crate::authoring::stress::{StressReport, StressRequest, stress};
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Format, Status};
use crate::files::name_of;
use crate::model::{Result, Time};
use crate::report::authoring::{self, StressDocument};
use crate::report::terminal::{Progress, shell_word};
use crate::search::SearchResult;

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
    /// Keep to the constraints and limits of this group, and with --save store there
    #[arg(long)]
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
        let engine = self.engine.start(context, &workspace)?;
        let seed = self.seed.unwrap_or_else(any_seed);
        let request = StressRequest {
            problem: &self.problem,
            submission: self.submission.clone(),
            language: self.language.clone(),
            allow_read: self.allow_read.clone(),
            seed,
            time: self.time.0,
            pins: &self.pins,
            save: self.save,
            group: self.group.as_deref(),
        };
        let report = stress(&workspace, &engine, request, &Progress::new("stressing"))?;
        let (result, saved) = match report {
            StressReport::Searched { result, saved } => (result, saved),
            StressReport::NotBuilt(error) => {
                context.report(&error);
                if self.format == Format::Json {
                    context.print_json(&StressDocument::of(
                        seed,
                        &SearchResult::default(),
                        None,
                    ))?;
                }
                return Ok(Status::Failed);
            }
        };
        if self.format == Format::Human {
            context.print(authoring::search(&result, &self.command(seed)))?;
        }
        let saved = saved?;
        announce_saved(context, &saved, self.format)?;
        if self.format == Format::Json {
            context.print_json(&StressDocument::of(seed, &result, saved.first()))?;
        }
        Ok(if result.counterexample.is_some() {
            Status::Failed
        } else {
            Status::Fine
        })
    }

    /// The command that repeats this search.
    fn command(&self, seed: u64) -> String {
        let mut words = vec![
            self.problem.clone(),
            name_of(&self.submission),
            "--seed".into(),
            seed.to_string(),
        ];
        let mut option = |name: &str, value: String| words.extend([name.to_owned(), value]);
        self.pins
            .iter()
            .for_each(|pin| option("--set", pin.clone()));
        self.group
            .iter()
            .for_each(|group| option("--group", group.clone()));
        self.language
            .iter()
            .for_each(|language| option("--language", language.clone()));
        self.allow_read
            .iter()
            .for_each(|path| option("--allow-read", name_of(path)));
        if self.time > Time::secs(10) {
            option("--time", self.time.to_string().replace(' ', ""));
        }
        words.iter().fold("judge stress".into(), |command, word| {
            format!("{command} {}", shell_word(word))
        })
    }
}
