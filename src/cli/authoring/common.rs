//! What the authoring commands share: progress, seeds, standard input and the exit status.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use crate::authoring::addition::Addition;
use crate::authoring::{JUDGE_ERROR, Observer, UNREADABLE};
use crate::cli::{Context, Format, Status};
use crate::model::{Error, Finding, Level, Result};
use crate::report::authoring;
use crate::report::terminal::Progress;

impl Observer for Progress {
    fn expect(&self, steps: usize) {
        self.add_total(steps);
    }

    fn advance(&self, what: &str) {
        Progress::advance(self, what);
    }
}

/// With `is_strict`, a warning counts as an error.
pub fn status_of<'a>(findings: impl IntoIterator<Item = &'a Finding>, is_strict: bool) -> Status {
    let of = |finding: &Finding| match finding.code {
        UNREADABLE => Status::Unreadable,
        JUDGE_ERROR => Status::JudgeError,
        _ if finding.level == Level::Error || is_strict => Status::Failed,
        _ => Status::Fine,
    };
    findings.into_iter().map(of).max().unwrap_or(Status::Fine)
}

/// A short seed that is easy to type again.
pub fn any_seed() -> u64 {
    RandomState::new().hash_one(std::process::id()) % 1_000_000_000
}

/// No file at all means standard input, unless that would wait for a keyboard.
pub fn or_standard_input(files: &[PathBuf]) -> Result<Vec<PathBuf>> {
    match files {
        [] if io::stdin().is_terminal() => {
            Err(Error::input("no input was named").help("name files or folders, or - to type one"))
        }
        [] => Ok(vec!["-".into()]),
        files => Ok(files.to_vec()),
    }
}

/// Says which counterexamples were stored. In JSON the command's own document says it.
pub fn announce_saved(context: &Context, saved: &[Addition], format: Format) -> Result<()> {
    match format {
        Format::Human if saved.is_empty() => {}
        Format::Human => context.print(format!("\n{}", authoring::additions(saved, false)))?,
        Format::Json => {
            for finding in saved.iter().flat_map(|addition| &addition.findings) {
                context.warn(&finding.message);
            }
        }
    }
    Ok(())
}
