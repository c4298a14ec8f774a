//! `judge show`

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::json;

use super::list::entry;
use crate::cli::{Context, Format, Status};
use crate::files;
use crate::model::{AppliedLimits, Clip, Locale, PathContext, Result, SCHEMA, text};
use crate::problem::{Problem, SavedCase};
use crate::report::terminal;
use crate::report::terminal::problem::{Sample, Sheet, Statement, Widened, sheet};
use crate::workspace::Workspace;

const SAMPLE_BYTES: usize = 16 << 10;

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
        let shown = Sheet {
            entry: entry(&problem),
            allowances: allowances(&problem, &workspace),
            statement: statement(&problem, locale)?,
            samples: problem.cases.iter().filter(|case| case.is_sample).map(sample).collect::<Result<_>>()?,
        };
        if self.lang.is_some() && shown.statement.as_ref().is_some_and(|statement| statement.lang != locale) {
            context.warn(format!("`{}` has no statement in {}", problem.id, locale.pick("English", "Korean")));
        }
        match self.format {
            Format::Human => context.print(sheet(&shown, locale, terminal::width()))?,
            Format::Json => context.print_json(&json!({"schema": SCHEMA, "problem": shown}))?,
        }
        Ok(Status::Fine)
    }
}

/// The languages that get more than the stated limits, grouped by what they get.
fn allowances(problem: &Problem, workspace: &Workspace) -> Vec<Widened> {
    let mut groups: Vec<Widened> = Vec::new();
    for language in workspace.languages.iter().filter(|_| problem.allowances) {
        let limits = AppliedLimits::new(problem.limits, &language.allowance);
        match groups.iter_mut().find(|group| group.limits == limits) {
            Some(group) => group.languages.push(language.id.clone()),
            None if limits.allowance.is_empty() => {}
            None => groups.push(Widened { languages: vec![language.id.clone()], limits }),
        }
    }
    groups
}

/// The statement in `locale`, else in any language.
fn statement(problem: &Problem, locale: Locale) -> Result<Option<Statement>> {
    let Some((lang, path)) = problem.statements.iter().min_by_key(|(lang, _)| *lang != locale) else {
        return Ok(None);
    };
    let is_pdf = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"));
    let text = if is_pdf { None } else { Some(files::read_text(path)?) };
    Ok(Some(Statement { lang: *lang, path: files::name_of(path), text }))
}

fn sample(case: &SavedCase) -> Result<Sample> {
    let answer = case.answer.as_deref().map(start_of).transpose()?;
    Ok(Sample { name: case.name.clone(), input: start_of(&case.input)?, answer })
}

fn start_of(path: &Path) -> Result<Clip> {
    // Enough to fill the clip even from UTF-16 with CRLF.
    let most = SAMPLE_BYTES as u64 * 8;
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)).cannot("read", path)?;
    Ok(Clip::of(text::unix_newlines(&text::decode(&bytes).0).as_bytes(), SAMPLE_BYTES))
}
