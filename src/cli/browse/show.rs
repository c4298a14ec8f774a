//! `judge show`

use serde_json::json;

use crate::cli::{Context, Format, Status};
use crate::model::{Locale, Result, SCHEMA};
use crate::report::problem::ProblemSheet;
use crate::report::terminal;
use crate::report::terminal::problem::sheet;

/// Show a problem's statement, limits and samples
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge show balloons
  judge show 20056 --lang ko")]
pub struct Args {
    /// An id, an alias, or the path of a problem's folder
    problem: String,
    /// The language to read it in [default: that of LANGUAGE, LC_ALL, LC_MESSAGES or LANG]
    #[arg(long, value_enum)]
    lang: Option<Locale>,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let problem = workspace.problem(&self.problem)?;
        let locale = self.lang.unwrap_or_else(|| context.locale());
        let shown = ProblemSheet::of(&problem, &workspace.languages, locale)?;
        if self.lang.is_some()
            && shown
                .statement
                .as_ref()
                .is_some_and(|statement| statement.lang != locale)
        {
            context.warn(format!(
                "`{}` has no statement in {}",
                problem.id,
                locale.pick("English", "Korean")
            ));
        }
        match self.format {
            Format::Human => context.print(sheet(&shown, locale, terminal::width()))?,
            Format::Json => context.print_json(&json!({"schema": SCHEMA, "problem": shown}))?,
        }
        Ok(Status::Fine)
    }
}
