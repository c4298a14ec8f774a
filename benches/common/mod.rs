//! A scratch workspace, and the judge timed in it. `JUDGE_BINARY` names another judge to measure.
#![allow(dead_code, reason = "each benchmark uses its own part of this")]

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub struct Site(TempDir);

pub struct Timed {
    pub seconds: f64,
    /// Of the judge and of all that it started.
    pub user_seconds: f64,
    /// The judge's own peak, as last seen before it ended.
    pub megabytes: f64,
    pub document: Value,
}

/// The words after `cargo bench --bench NAME`.
pub fn arguments() -> Vec<String> {
    std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect()
}

/// Measures the parts that the arguments name, or all.
pub fn measure_wanted(parts: &[(&str, fn())]) {
    let wanted = arguments();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|word| word == name);
    parts
        .iter()
        .filter(|(name, _)| is_wanted(name))
        .for_each(|(_, measure)| measure());
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

fn children_user_seconds() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let ticks: f64 = stat
        .rsplit_once(") ")
        .unwrap()
        .1
        .split(' ')
        .nth(13)
        .unwrap()
        .parse()
        .unwrap();
    ticks / rustix::param::clock_ticks_per_second() as f64
}

fn peak_megabytes(pid: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    Some(
        status
            .split_once("VmHWM:")?
            .1
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()?
            / 1024.0,
    )
}

impl Site {
    pub fn new() -> Self {
        let site = Self(TempDir::new().unwrap());
        site.write("judge.toml", "");
        site
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| fs::write(&path, content))
            .unwrap();
        path
    }

    /// Builds a static executable of this name.
    pub fn build(&self, name: &str, c_source: &str) -> PathBuf {
        let source = self.write(format!("{name}.c"), c_source);
        succeed(
            Command::new("gcc")
                .args(["-O2", "-static", "-o"])
                .args([self.path(name), source]),
        );
        self.path(name)
    }

    /// The judge, in this workspace and with its cache.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(
            std::env::var_os("JUDGE_BINARY").unwrap_or(env!("CARGO_BIN_EXE_judge").into()),
        );
        command
            .args(args)
            .current_dir(self.path(""))
            .env("JUDGE_CACHE_DIR", self.path("cache"))
            .stdin(Stdio::null());
        command
    }

    pub fn judge(&self, args: &[&str]) -> Timed {
        let mut command = self.command(args);
        command.args(["--format", "json"]);
        command
            .stdout(File::create(self.path("stdout")).unwrap())
            .stderr(File::create(self.path("stderr")).unwrap());
        let (user_before, start) = (children_user_seconds(), Instant::now());
        let mut judge = command.spawn().expect("the judge starts");
        let (pid, (running, ended)) = (judge.id(), mpsc::channel::<()>());
        let watcher = std::thread::spawn(move || {
            let is_running = || {
                ended.recv_timeout(Duration::from_millis(20))
                    == Err(mpsc::RecvTimeoutError::Timeout)
            };
            std::iter::from_fn(|| is_running().then(|| peak_megabytes(pid)))
                .flatten()
                .fold(0.0, f64::max)
        });
        judge.wait().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        drop(running);
        let document = serde_json::from_slice(&fs::read(self.path("stdout")).unwrap())
            .unwrap_or_else(|_| panic!("{}", fs::read_to_string(self.path("stderr")).unwrap()));
        Timed {
            seconds,
            user_seconds: children_user_seconds() - user_before,
            megabytes: watcher.join().unwrap(),
            document,
        }
    }
}

impl Timed {
    pub fn results(&self) -> &[Value] {
        self.document["results"].as_array().unwrap()
    }

    #[track_caller]
    pub fn expect(self, verdict: &str) -> Self {
        assert_eq!(
            self.results()[0]["verdict"],
            verdict,
            "{}",
            self.results()[0]["message"]
        );
        self
    }
}
