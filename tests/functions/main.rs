//! Assignments that ask for functions and classes: calls, and the teacher's unit tests.

mod authoring;
mod calls;
#[path = "../common/mod.rs"]
mod common;
mod drivers;
mod native_suites;
mod reports;
mod suites;

use common::{Bench, assert_shows, available, has_level, have, verdicts};
use serde_json::Value;

/// A workspace whose problem `p` has these files, and a limit of half a second.
fn problem(settings: &str, files: &[(&str, &str)]) -> Bench {
    let bench = Bench::workspace();
    bench.write(
        "problems/p/problem.toml",
        format!("limits.time = '0.5s'\n{settings}"),
    );
    for (name, text) in files {
        bench.write(format!("problems/p/{name}"), text);
    }
    bench
}

/// The problem has one secret case for each row: its setup, its call, and what it expects.
fn calls(rows: &[(&str, &str, &str)]) -> Bench {
    problem("", &[("cases/secret/cases.toml", &list(rows))])
}

fn list(rows: &[(&str, &str, &str)]) -> String {
    let table = |(setup, call, expects): &(&str, &str, &str)| {
        format!("[[case]]\nsetup = {setup:?}\ncall = {call:?}\n{expects}\n")
    };
    rows.iter().map(table).collect()
}

fn suite(kind: &str, files: &[(&str, &str)]) -> Bench {
    problem(&format!("[suite]\nkind = '{kind}'\n"), files)
}

/// Judges each row's file, or the folder that it lies in, and checks the verdict of each case.
#[track_caller]
fn check(bench: &Bench, rows: &[(&str, &str, &str)]) -> Value {
    let mut args = vec!["run", "p", "--format", "json"];
    for (name, source, _) in rows {
        bench.write(name, source);
        args.push(name.split('/').next().unwrap());
    }
    let results = bench.judge(&args).json()["results"].take();
    for (index, (name, _, expected)) in rows.iter().enumerate() {
        assert_eq!(
            verdicts(&results[index]),
            *expected,
            "{name}: {:#}",
            results[index]
        );
    }
    results
}

fn has_framework(name: &str) -> bool {
    let probe = match name {
        "pytest" => "python3 -s -c 'import pytest'",
        "JUnit" => {
            "command -v javac && ls /usr/share/java/junit4.jar /usr/share/java/junit-jupiter-engine.jar"
        }
        "GoogleTest" => "command -v g++ && ls /usr/include/gtest/gtest.h",
        _ => "command -v g++ && ls /usr/include/catch2/catch.hpp",
    };
    let ran = std::process::Command::new("sh")
        .args(["-c", probe])
        .output();
    available(name, ran.is_ok_and(|ran| ran.status.success()))
}
