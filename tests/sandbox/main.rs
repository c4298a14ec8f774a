//! What the sandbox holds, how it falls back, and what it measures.

#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod fallback;
mod inherited;
mod levels;
mod lifetime;
mod measuring;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use common::{Bench, have, repository};

/// Whether to go on with a test of `level` that compiles C.
fn has_level(level: &str) -> bool {
    have(&["gcc"]) && common::has_level(level)
}

/// Builds the program that runs another as on a machine without some features.
fn denier(bench: &Bench) -> PathBuf {
    let program = bench.path("deny");
    let built = Command::new("gcc")
        .arg(repository("tests/fixtures/deny.c"))
        .arg("-o")
        .arg(&program)
        .status();
    assert!(built.unwrap().success());
    program
}

/// A name for processes and sockets that no other test has.
fn tag(bench: &Bench) -> String {
    format!(
        "judge{}",
        bench
            .path("")
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_start_matches('.')
    )
}

/// The living processes that have given themselves this name.
fn processes_named(name: &str) -> Vec<i32> {
    let is_it = |pid: &i32| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        stat.split_once(&format!("({name}) "))
            .is_some_and(|(_, rest)| !rest.starts_with('Z'))
    };
    fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .filter(is_it)
        .collect()
}

/// The deadline only ends a test that has already failed.
#[track_caller]
fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        match found() {
            Some(value) => return value,
            None => assert!(Instant::now() < deadline, "never saw {what}"),
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}
