//! The helper process of a cell: confines itself once, then forks and watches each run.

mod bpf;
mod broker;
mod confine;
mod filter;
mod landlock;
mod launch;
mod memory;
mod meter;
mod namespaces;
mod redirect;
mod scratch;
mod signals;
mod step;
mod watch;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use confine::Helper;
use step::{Doing, Step};

use super::sys;
use super::wire::{self, HELPER_NAME, Order, Report};
use crate::sandbox::Request;

/// If this process was started as a helper, serves its cell and never returns.
pub fn serve_if_asked() {
    if std::env::args_os()
        .next()
        .is_none_or(|name| name != HELPER_NAME)
    {
        return;
    }
    let inherited = sys::disinherit().and_then(|()| io::stdin().as_fd().try_clone_to_owned());
    if let Ok(socket) = inherited.map(UnixStream::from)
        && let Err(why) = serve(&socket)
    {
        let _ = wire::send(&socket, &Report::Failed(why), &[]);
    }
    sys::exit_now(0)
}

fn serve(socket: &UnixStream) -> Step<()> {
    let (setup, _) = wire::receive(socket).doing("read the cell's set-up")?;
    let helper = Helper::confine(socket, setup)?;
    loop {
        // The fork is done while the judge checks the last output and gets the next input ready. It
        // waits for the last run's end, so that no program ever lives beside the next one's process.
        let process = launch::prepare(&helper);
        let Some((request, streams)) = next_request(socket) else {
            return process.map(|process| launch::discard(&helper, process));
        };
        let facts = watch::run(&helper, process?, &request, streams)?;
        wire::send(socket, &Report::Ended(facts), &[]).doing("report to the judge")?;
    }
}

/// `None` once the judge has closed the cell.
fn next_request(socket: &UnixStream) -> Option<(Request, Vec<OwnedFd>)> {
    loop {
        // Any other order was meant for a run that has ended meanwhile.
        if let (Order::Run(request), streams) = wire::receive(socket).ok()? {
            return Some((request, streams));
        }
    }
}
