//! The helper process of a cell: confines itself once, then starts and watches each run.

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
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use confine::Helper;
use step::{Doing, Step};

use super::sys;
use super::wire::{self, HELPER_NAME, Order, Report};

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
    while let Ok((order, streams)) = wire::receive(socket) {
        // Any other order was meant for a run that has ended meanwhile.
        if let Order::Run(request) = order {
            let facts = watch::run(&helper, &request, streams)?;
            wire::send(socket, &Report::Ended(facts), &[]).doing("report to the judge")?;
        }
    }
    Ok(())
}
