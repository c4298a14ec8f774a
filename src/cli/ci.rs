//! The options with which `run`, `verify` and `grade` write reports for CI beside their own output.

use std::env;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Context;
use crate::files::{self, RealPath};
use crate::model::{PathContext, Result};
use crate::report::ci::{self, Report};

#[derive(clap::Args)]
#[command(next_help_heading = "Reports for CI")]
pub struct CiArgs {
    /// Also write JUnit XML to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also print GitHub Actions annotations, on standard error
    #[arg(long)]
    annotations: bool,
    /// Also write a Markdown summary to this file; $GITHUB_STEP_SUMMARY is added to
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
}

impl CiArgs {
    /// Writes the reports that were asked for. If none was, `report` is not called.
    pub fn write(&self, context: &Context, report: impl FnOnce() -> Report) -> Result<()> {
        if self.junit.is_none() && self.summary.is_none() && !self.annotations {
            return Ok(());
        }
        let report = report();
        if self.annotations {
            let repository =
                env::var_os("GITHUB_WORKSPACE").map_or_else(|| ".".into(), PathBuf::from);
            let repository = repository.real_path().unwrap_or(repository);
            ci::annotations(&report, &repository)
                .lines()
                .for_each(|line| context.tell(line));
        }
        if let Some(path) = &self.junit {
            save(path, |file| ci::junit(&report, file))?;
        }
        if let Some(path) = &self.summary {
            save(path, |file| {
                file.write_all(ci::markdown(&report).as_bytes())
            })?;
        }
        Ok(())
    }
}

/// Replaces the file, unless it is a stream or the summary that a step's commands share.
fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let is_stream = path
        .metadata()
        .is_ok_and(|found| !found.is_file() || path.starts_with("/dev") && path.is_symlink());
    if is_stream || env::var_os("GITHUB_STEP_SUMMARY").is_some_and(|shared| shared == path) {
        let file = OpenOptions::new().create(true).append(true).open(path);
        file.and_then(|mut file| write(&mut file))
            .cannot("write", path)
    } else {
        files::replace_with(path, |file| write(file))
    }
}
