//! `judge similar`, and the same search within `judge grade`.

#[path = "../common/mod.rs"]
mod common;
mod disguises;
mod generator;
mod grading;
mod innocence;
mod sources;

use common::{Bench, Ran};
use generator::{Disguise, Language};
use serde_json::Value;

/// The problem `sum`, and in `class/` so many students, `s1` and on, who work alone.
fn honest_class(size: u64, language: Language) -> Bench {
    let bench = Bench::workspace().with_sum_problem();
    for seed in 1..=size {
        hand_in(&bench, &format!("class/s{seed}"), seed, language, &[]);
    }
    bench
}

fn hand_in(bench: &Bench, folder: &str, seed: u64, language: Language, disguises: &[Disguise]) {
    for (name, text) in generator::program(seed, language, disguises) {
        bench.write(format!("{folder}/{name}"), text);
    }
}

fn python(seed: u64) -> String {
    generator::program(seed, Language::Python, &[]).remove(0).1
}

#[track_caller]
fn run(bench: &Bench, command: &str) -> Ran {
    bench
        .judge(&Vec::from_iter(command.split_whitespace()))
        .exits(0)
}

#[track_caller]
fn pairs(bench: &Bench, arguments: &str) -> Vec<Value> {
    let document = run(bench, &format!("similar --format json {arguments}")).json();
    assert_eq!(document["schema"], 1);
    document["pairs"].as_array().unwrap().clone()
}

/// Each as `a+b`, in the order of their names.
fn names(pairs: &[Value]) -> Vec<String> {
    let name = |pair: &Value| {
        format!(
            "{}+{}",
            pair["a"].as_str().unwrap(),
            pair["b"].as_str().unwrap()
        )
    };
    let mut names = Vec::from_iter(pairs.iter().map(name));
    names.sort();
    names
}

#[track_caller]
fn suspects(bench: &Bench, arguments: &str) -> String {
    names(&pairs(bench, arguments)).join(" ")
}
