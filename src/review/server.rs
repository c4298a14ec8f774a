//! Listens on the loopback address, and answers each request on a thread of its own.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use tiny_http::{Header, Method, Request, Response};

use super::guard::{Caller, Guard};
use super::routes::{self, Reply};
use super::session::Session;
use crate::class::record;
use crate::files;
use crate::model::{Error, Result};

const LARGEST_REQUEST: u64 = 1 << 20;
/// How soon a signal, or a pause in the editing, is noticed.
const TICK: Duration = Duration::from_millis(100);
/// Within the record's own folder.
const DOORWAY: &str = "review.html";

const HEADERS: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
];

/// A port that is open, and the secret that its address holds.
pub struct Server {
    http: tiny_http::Server,
    guard: Arc<Guard>,
    port: u16,
    is_stopping: Arc<AtomicBool>,
}

impl Server {
    /// With `port` 0, the system chooses a free one.
    pub fn bind(port: u16) -> Result<Self> {
        let cannot = |error| {
            Error::io(&format!("listen on port {port}"), &error)
                .help("choose another with --port, or leave that out")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(cannot)?;
        // Otherwise the end of each reply waits 40 ms for the browser to acknowledge its start.
        let socket = socket2::SockRef::from(&listener);
        socket.set_tcp_nodelay(true).map_err(cannot)?;
        let port = listener.local_addr().map_err(cannot)?.port();
        let http = tiny_http::Server::from_listener(listener, None)
            .map_err(|error| Error::machine(format!("cannot start the server: {error}")))?;

        let is_stopping = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // The first signal lets the outputs be finished, and a second one does not wait.
            signal_hook::flag::register_conditional_default(signal, is_stopping.clone())
                .and_then(|_| signal_hook::flag::register(signal, is_stopping.clone()))
                .map_err(|error| Error::io("watch for Ctrl-C", &error))?;
        }
        Ok(Self {
            http,
            guard: Arc::new(Guard::new()?),
            port,
            is_stopping,
        })
    }

    pub fn address(&self) -> String {
        self.guard.address(self.port)
    }

    /// Every user can read a command line, so the browser is given a private file that leads to the
    /// address.
    pub fn open_in_browser(&self, folder: &Path) -> Result<()> {
        let (path, address) = (folder.join(record::FOLDER).join(DOORWAY), self.address());
        files::replace_private(&path, |file| {
            writeln!(
                file,
                r#"<!doctype html><meta http-equiv="refresh" content="0; url={address}"><a href="{address}">judge review</a>"#
            )
        })?;
        open::that_detached(&path).map_err(|error| Error::io("open a browser", &error))
    }

    /// Serves until Ctrl-C, and then leaves every output up to date.
    pub fn run(self, session: Session) -> Result<()> {
        let session = Arc::new(Mutex::new(session));
        let goes_on = || !self.is_stopping.load(Ordering::Relaxed);
        thread::scope(|scope| {
            scope.spawn(|| {
                while goes_on() {
                    thread::sleep(TICK);
                    catch_up(&session);
                }
            });
            while goes_on() {
                if let Ok(Some(request)) = self.http.recv_timeout(TICK) {
                    let (guard, session) = (self.guard.clone(), session.clone());
                    // A caller who is slow to send must hold up neither the page nor the exit.
                    let _ = thread::Builder::new().spawn(move || answer(request, &guard, &session));
                }
            }
        });
        let mut session = locked(&session);
        let _ = std::fs::remove_file(session.folder().join(record::FOLDER).join(DOORWAY));
        session.close()
    }
}

/// Writes the outputs that take too long to wait for. They are drawn while the session is free.
fn catch_up(session: &Mutex<Session>) {
    let backlog = locked(session).backlog();
    if let Some(backlog) = backlog {
        let drawn = backlog.draw();
        locked(session).finish(drawn);
    }
}

/// The marks in memory change only once they are saved, so they are sound after a panic too.
fn locked(session: &Mutex<Session>) -> MutexGuard<'_, Session> {
    session.lock().unwrap_or_else(PoisonError::into_inner)
}

fn answer(mut request: Request, guard: &Guard, session: &Mutex<Session>) {
    let header = |name: &'static str| {
        let found = request.headers().iter().find(|it| it.field.equiv(name));
        found.map(|header| header.value.as_str())
    };
    let caller = Caller {
        url: request.url(),
        host: header("Host"),
        origin: header("Origin"),
        changes_something: *request.method() != Method::Get,
    };
    let reply = match (guard.admit(caller).map(str::to_owned), request.method()) {
        (None, _) => Reply::text(403, "Open the whole address that `judge review` printed."),
        (Some(url), Method::Get) => routes::get(&mut locked(session), &url),
        (Some(url), Method::Post) => {
            let mut body = Vec::new();
            let mut reader = request.as_reader().take(LARGEST_REQUEST);
            match reader.read_to_end(&mut body) {
                Ok(_) => routes::post(&mut locked(session), &url, &body),
                Err(_) => Reply::text(400, "The request was cut short."),
            }
        }
        (Some(_), _) => Reply::text(405, "Only GET and POST are answered."),
    };
    let mut response = Response::from_string(reply.body)
        .with_status_code(reply.status)
        .with_chunked_threshold(usize::MAX);
    for (name, value) in HEADERS.into_iter().chain([("Content-Type", reply.kind)]) {
        response.add_header(Header::from_bytes(name, value).expect("they are ASCII"));
    }
    // A tab that was closed needs no answer.
    let _ = request.respond(response);
}
