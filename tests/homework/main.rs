//! Assignments as courses set them: arguments, files, prompts, their own builds and libraries.

mod authoring;
mod builds;
mod cases;
#[path = "../common/mod.rs"]
mod common;
mod folders;
mod import;
mod libraries;
mod prompt_or_answer;
mod prompts;
mod reports;

use common::{Bench, assert_shows, has_level, have, verdicts};
use serde_json::Value;

const LEVELS: [&str; 2] = ["namespaces", "landlock"];

/// A workspace with the problem `p`, which has these settings and this list of secret cases.
fn problem(settings: &str, cases: &str) -> Bench {
    let bench = Bench::workspace();
    bench.write("problems/p/problem.toml", settings);
    bench.write("problems/p/cases/secret/cases.toml", cases);
    bench
}

fn script(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

/// The result of a shell script on `p`.
fn of_script(bench: &Bench, body: &str) -> Value {
    bench.write("script", script(body));
    bench.result("p", "script")
}

/// Judges files or folders on `p` in one command, and checks each one's verdict.
#[track_caller]
fn expect_verdicts(bench: &Bench, options: &[&str], expected: &[(&str, &str)]) -> Value {
    let names = expected.iter().map(|(name, _)| *name);
    let args = ["run", "p", "--format", "json"]
        .into_iter()
        .chain(options.iter().copied());
    let results = bench.judge(&Vec::from_iter(args.chain(names))).json()["results"].take();
    for (index, (name, verdict)) in expected.iter().enumerate() {
        assert_eq!(
            results[index]["verdict"], *verdict,
            "{name} {options:?}: {:#}",
            results[index]
        );
    }
    results
}

/// Writes the programs, and checks their verdicts on `p` at each sandbox level.
#[track_caller]
fn check_programs(bench: &Bench, programs: &[(&str, &str, &str)]) {
    for (name, source, _) in programs {
        bench.write(name, source);
    }
    let expected = Vec::from_iter(programs.iter().map(|(name, _, verdict)| (*name, *verdict)));
    for level in LEVELS.into_iter().filter(|level| has_level(level)) {
        expect_verdicts(bench, &["--sandbox", level], &expected);
    }
}
