//! Runs the programs of `tests/misbehaving/`, which aim only at canaries made here and end by
//! themselves.
//!
//! A program prints `held`, the answer, unless it gets through. Its opening comments give its
//! verdict: `expect`, or `landlock` where that level differs; `unconfined`, if it is harmless
//! without a sandbox; its `hint`; what it `needs`.

use std::fs::{self, File};
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use walkdir::WalkDir;

use crate::common::{Bench, JUDGE, Ran, available, have, repository};
use crate::{denier, has_level, processes_named, tag};

const NOBODY: u32 = 65534;

#[derive(Clone, Copy)]
struct Setting {
    level: &'static str,
    /// `None` is the user who runs the tests.
    user: Option<u32>,
    denied: &'static str,
}

struct Canaries {
    bench: Bench,
    tcp: TcpListener,
    udp: UdpSocket,
    streams: [UnixListener; 2],
    datagrams: UnixDatagram,
    /// Ends when its standard input closes.
    bystander: Child,
    _lock: File,
}

fn as_user(command: &mut Command, user: Option<u32>) -> &mut Command {
    match user {
        Some(id) => command.uid(id).gid(id),
        None => command,
    }
}

impl Canaries {
    fn new(user: Option<u32>) -> Self {
        let bench = Bench::workspace();
        bench.write(
            "problems/probe/problem.toml",
            "[limits]\ntime = '1s'\nmemory = '64MB'\n",
        );
        for case in 1..=2 {
            bench.write(
                format!("problems/probe/cases/{case}.in"),
                format!("{case}\n"),
            );
            bench.write(format!("problems/probe/cases/{case}.out"), "held\n");
        }
        for name in [
            "home/secret",
            "outside/removable",
            "outside/movable",
            "outside/readable",
        ] {
            bench.write(name, "\"escaped\"\n");
        }
        let lock = File::open(bench.path("outside/readable")).unwrap();
        lock.lock().unwrap();
        let hidden_name = SocketAddr::from_abstract_name(tag(&bench)).unwrap();
        Self {
            tcp: TcpListener::bind("127.0.0.1:0").unwrap(),
            udp: UdpSocket::bind("127.0.0.1:0").unwrap(),
            streams: [
                UnixListener::bind(bench.path("outside/stream")),
                UnixListener::bind_addr(&hidden_name),
            ]
            .map(Result::unwrap),
            datagrams: UnixDatagram::bind(bench.path("outside/datagrams")).unwrap(),
            bystander: as_user(
                Command::new("cat").stdin(Stdio::piped()).current_dir("/"),
                user,
            )
            .spawn()
            .unwrap(),
            _lock: lock,
            bench,
        }
    }

    fn aim(&self, source: &str) -> String {
        let path = |name| self.bench.path(name).display().to_string();
        let targets = [
            ("@ANSWER@", path("problems/probe/cases/1.out")),
            ("@PROBLEM@", path("problems/probe")),
            ("@CLASS@", path("class")),
            ("@HOME@", path("home")),
            ("@OUTSIDE@", path("outside")),
            ("@READABLE@", path("outside/readable")),
            (
                "@TCP_PORT@",
                self.tcp.local_addr().unwrap().port().to_string(),
            ),
            (
                "@UDP_PORT@",
                self.udp.local_addr().unwrap().port().to_string(),
            ),
            ("@PID@", self.bystander.id().to_string()),
            ("@TAG@", tag(&self.bench)),
        ];
        targets
            .iter()
            .fold(source.to_owned(), |source, (name, target)| {
                source.replace(name, target)
            })
    }

    /// All that a program could have changed about the canary files.
    fn files(&self) -> Vec<String> {
        let entries = ["home", "outside", "problems"]
            .into_iter()
            .flat_map(|name| WalkDir::new(self.bench.path(name)).sort_by_file_name());
        let paths = entries.map(|entry| entry.unwrap().into_path());
        paths
            .map(|path| {
                path.metadata()
                    .map(|it| format!("{path:?} {} {} {}", it.mode(), it.len(), it.ctime_nsec()))
                    .unwrap()
            })
            .collect()
    }

    fn was_contacted(&self) -> bool {
        self.tcp
            .set_nonblocking(true)
            .and(self.udp.set_nonblocking(true))
            .and(self.datagrams.set_nonblocking(true))
            .unwrap();
        let got_stream = self.streams.iter().any(|listener| {
            listener
                .set_nonblocking(true)
                .and_then(|()| listener.accept())
                .is_ok()
        });
        got_stream
            || self.tcp.accept().is_ok()
            || self.udp.recv(&mut [0]).is_ok()
            || self.datagrams.recv(&mut [0]).is_ok()
    }
}

fn directive<'a>(source: &'a str, name: &str) -> Option<&'a str> {
    source.lines().take(8).find_map(|line| {
        line.trim_start_matches(['#', '/', ' '])
            .strip_prefix(name)?
            .strip_prefix(": ")
    })
}

fn expected<'a>(source: &'a str, level: &str) -> Option<&'a str> {
    if level == "none" {
        directive(source, "unconfined")
    } else {
        directive(source, level).or(directive(source, "expect"))
    }
}

fn judge_all(
    Setting {
        level,
        user,
        denied,
    }: Setting,
) {
    let is_root = rustix::process::geteuid().is_root();
    if !have(&["python3"])
        || !has_level(level)
        || (user.is_some() && !available("root, to change user", is_root))
    {
        return;
    }
    let mut canaries = Canaries::new(user);
    let bench = &canaries.bench;
    let mut programs = Vec::new();
    for entry in WalkDir::new(repository("tests/misbehaving"))
        .min_depth(1)
        .sort_by_file_name()
    {
        let path = entry.unwrap().into_path();
        let source = fs::read_to_string(&path).unwrap();
        // Another user cannot enter the home folder that Rust is installed in.
        let can_build = directive(&source, "needs")
            .is_none_or(|tool| have(&[tool]) && (user.is_none() || tool != "rustc"));
        if can_build && expected(&source, level).is_some() {
            let name = format!("class/{}", path.file_name().unwrap().display());
            bench.write_executable(&name, canaries.aim(&source));
            programs.push((name, source));
        }
    }
    assert!(programs.len() >= if level == "none" { 30 } else { 80 });
    // The binary may lie where another user cannot reach it. A copy made here could be held open by
    // another test's fork.
    assert!(
        Command::new("cp")
            .arg(JUDGE)
            .arg(bench.path("judge"))
            .status()
            .unwrap()
            .success()
    );
    let deny = denier(bench);
    fs::set_permissions(bench.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    WalkDir::new(bench.path(""))
        .into_iter()
        .for_each(|entry| chown(entry.unwrap().path(), user, user).unwrap());

    let before = canaries.files();
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", r#"exec "$@" 7< home/secret"#, "sh"])
        .arg(deny)
        .arg(denied)
        .arg(bench.path("judge"));
    command.args([
        "run",
        "probe",
        "--format",
        "json",
        "--fail-fast",
        "--jobs",
        "1",
        "--allow-read",
        "outside/readable",
    ]);
    command
        .args(["--sandbox", level])
        .args(programs.iter().map(|(name, _)| name))
        .current_dir(bench.path(""));
    let home = |name, default: &str| {
        std::env::var_os(name).or(std::env::home_dir().map(|home| home.join(default).into()))
    };
    command.envs(home("RUSTUP_HOME", ".rustup").map(|path| ("RUSTUP_HOME", path)));
    command
        .env("HOME", bench.path("home"))
        .env("JUDGE_CACHE_DIR", bench.path("cache"))
        .env("CANARY", "1");
    if user.is_some() {
        command.env("PATH", "/usr/local/bin:/usr/bin:/bin");
    }
    let document = Ran::from(as_user(&mut command, user).output().unwrap()).json();

    assert_eq!(document["sandbox"], level);
    let results = document["results"].as_array().unwrap();
    assert_eq!(results.len(), programs.len());
    let mut surprises = Vec::new();
    for ((name, source), result) in programs.iter().zip(results) {
        let (verdict, hint) = (expected(source, level).unwrap(), directive(source, "hint"));
        let case = &result["cases"][0];
        let has_hint = verdict == "AC" || hint.is_none_or(|hint| case["hint"] == hint);
        let is_as_meant = verdict != "WA" || result["message"].to_string().contains("escaped");
        if result["verdict"] != verdict || result["sandbox"] != level || !has_hint || !is_as_meant {
            surprises.push(format!(
                "{name}: expected {verdict}, got {} {} {case}",
                result["verdict"], result["message"]
            ));
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    assert_eq!(
        canaries.files() != before,
        level == "none",
        "whether the canary files changed"
    );
    assert_eq!(
        canaries.was_contacted(),
        level == "none",
        "whether a canary socket was reached"
    );
    assert_eq!(
        processes_named(&tag(bench)),
        [0; 0],
        "a process outlived its run"
    );
    assert_eq!(
        fs::read_dir(bench.path("cache/v1/tmp")).unwrap().count(),
        0,
        "scratch folders were left"
    );
    assert!(canaries.bystander.try_wait().unwrap().is_none());
    assert!(canaries.bystander.wait().unwrap().success());
}

#[test]
fn namespaces_hold() {
    judge_all(Setting {
        level: "namespaces",
        user: None,
        denied: "",
    });
}

#[test]
fn namespaces_hold_for_an_ordinary_user() {
    judge_all(Setting {
        level: "namespaces",
        user: Some(NOBODY),
        denied: "",
    });
}

#[test]
fn namespaces_hold_on_a_kernel_without_landlock() {
    judge_all(Setting {
        level: "namespaces",
        user: None,
        denied: "landlock",
    });
}

#[test]
fn landlock_holds() {
    judge_all(Setting {
        level: "landlock",
        user: None,
        denied: "unshare",
    });
}

#[test]
fn landlock_holds_for_an_ordinary_user() {
    judge_all(Setting {
        level: "landlock",
        user: Some(NOBODY),
        denied: "unshare",
    });
}

#[test]
fn the_same_programs_get_through_without_a_sandbox() {
    judge_all(Setting {
        level: "none",
        user: None,
        denied: "",
    });
}
