//! What every command needs: its workspace and its two output streams.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Status;
use crate::model::text::printable;
use crate::model::{Blame, Error, Locale, Result};
use crate::report::diagnostic;
use crate::workspace::Workspace;

/// The formats of a command that has no report for CI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

/// What the global options say, and the means to print.
pub struct Context {
    workspace: Option<PathBuf>,
    describe_commands: fn() -> clap::Command,
}

impl Context {
    pub fn new(workspace: Option<PathBuf>, describe_commands: fn() -> clap::Command) -> Self {
        Self {
            workspace,
            describe_commands,
        }
    }

    /// Every command and option of the judge, for manual pages and completions.
    pub fn commands(&self) -> clap::Command {
        (self.describe_commands)()
    }

    pub fn workspace(&self) -> Result<Workspace> {
        Workspace::open(self.workspace.as_deref())
    }

    /// The folder that `--workspace` names, which need not exist yet.
    pub fn named_workspace(&self) -> Option<&Path> {
        self.workspace.as_deref()
    }

    /// The user's language, from the variables that gettext reads and in its order, or else from the
    /// system's settings.
    pub fn locale(&self) -> Locale {
        let variables = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"]
            .map(|name| std::env::var(name).unwrap_or_default());
        let chosen = variables.into_iter().find(|value| !value.is_empty());
        let chosen = chosen.or_else(sys_locale::get_locale);
        if chosen.is_some_and(|value| value.split(['_', '-', '.', ':']).next() == Some("ko")) {
            Locale::Ko
        } else {
            Locale::En
        }
    }

    /// Writes results to standard output. Unlike `print!`, it does not panic on a closed pipe.
    pub fn print(&self, output: impl AsRef<[u8]>) -> Result<()> {
        self.print_with(|stdout| stdout.write_all(output.as_ref()))
    }

    pub fn print_json(&self, document: &impl Serialize) -> Result<()> {
        self.print_with(|stdout| {
            serde_json::to_writer_pretty(&mut *stdout, document)?;
            writeln!(stdout)
        })
    }

    pub fn print_with(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        write(&mut stdout)
            .and_then(|()| stdout.flush())
            .map_err(|error| Error::io("write the results", &error))
    }

    /// Writes a line of progress to standard error.
    pub fn tell(&self, line: impl AsRef<str>) {
        // With standard error gone there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{}", line.as_ref());
    }

    pub fn warn(&self, message: impl AsRef<str>) {
        let label = console::style("warning").for_stderr().yellow().bold();
        self.tell(format!("{label}: {}", printable(message.as_ref())));
    }

    /// Shows an error, and returns the exit status that it calls for.
    pub(super) fn report(&self, error: &Error) -> Status {
        self.tell(diagnostic::render(error, console::colors_enabled_stderr()));
        if error.blame == Blame::Machine {
            Status::JudgeError
        } else {
            Status::Unreadable
        }
    }
}
