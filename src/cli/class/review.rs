//! `judge review`

use std::path::{Path, PathBuf};

use super::args::GRADES;
use crate::class::marks::MarkedClass;
use crate::cli::engine::EngineArgs;
use crate::cli::{Context, Status};
use crate::engine;
use crate::model::Result;
use crate::review::{Server, Session, Settings};
use crate::workspace::Workspace;

const EXAMPLES: &str = "\
Examples:
  judge review                          Mark the class in grades/
  judge review grades/hw2               Mark another assignment
  judge review --port 8123 --no-open    On a server, behind `ssh -L 8123:127.0.0.1:8123`";

/// Read and mark a graded class in the browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that `judge grade` wrote [default: grades]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The port on the loopback address [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let session = open_session(args.folder.as_deref(), args.engine.options(), context)?;
    let server = Server::bind(args.port.unwrap_or(0))?;
    context.print(server.address() + "\n")?;
    context.tell(
        "Keep this address to yourself. Every edit is saved at once; Ctrl-C ends the review.",
    );
    for notice in session.notices() {
        context.warn(notice);
    }
    if !args.no_open
        && let Err(error) = server.open_in_browser(session.folder())
    {
        context.warn(format!("{error}; open the address yourself"));
    }
    server.run(session)?;
    Ok(Status::Fine)
}

/// Opens the grades in `folder`, or else in the usual one, with all outputs up to date.
pub fn open_session(
    folder: Option<&Path>,
    engine: engine::Options,
    context: &Context,
) -> Result<Session> {
    let folder = MarkedClass::find(folder, GRADES.as_ref())?;
    let around = Workspace::around(&folder).filter(|_| context.named_workspace().is_none());
    let workspace = match around {
        Some(root) => root.to_owned(),
        None => context.workspace()?.root,
    };
    Session::open(Settings {
        folder,
        workspace,
        engine,
    })
}
