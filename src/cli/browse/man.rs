//! `judge man`

use std::path::{Path, PathBuf};

use clap::Command;
use clap_mangen::Man;

use crate::cli::{Context, Status};
use crate::files;
use crate::model::{Error, Result};

/// Print a manual page, or write them all
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge man grade | man -l -
  judge man --out ~/.local/share/man/man1")]
pub struct Args {
    /// The command whose page to print [default: the page of judge itself]
    #[arg(conflicts_with = "out")]
    command: Vec<String>,
    /// Write every page into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let mut judge = context.commands().disable_help_subcommand(true);
        judge.build();
        if let Some(folder) = &self.out {
            let pages = write_pages(&judge, folder)?;
            context.tell(format!("wrote {pages} pages to {}", folder.display()));
        } else {
            let command = self
                .command
                .iter()
                .try_fold(&judge, |parent, name| subcommand(parent, name))?;
            context.print_with(|stdout| page(command).render(stdout))?;
        }
        Ok(Status::Fine)
    }
}

fn shown(parent: &Command) -> impl Iterator<Item = &Command> {
    parent
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
}

fn subcommand<'a>(parent: &'a Command, name: &str) -> Result<&'a Command> {
    parent.find_subcommand(name).ok_or_else(|| {
        Error::input(format!("there is no command `{name}`"))
            .suggest(name, shown(parent).map(Command::get_name))
    })
}

fn page(command: &Command) -> Man {
    Man::new(command.clone()).source(concat!("judge ", env!("CARGO_PKG_VERSION")))
}

fn write_pages(command: &Command, folder: &Path) -> Result<usize> {
    let page = page(command);
    files::replace_with(&folder.join(page.get_filename()), |file| page.render(file))?;
    shown(command).try_fold(1, |pages, below| Ok(pages + write_pages(below, folder)?))
}
