//! What a problem's setter works with: groups' constraints, generated cases, new answers, and the
//! search for counterexamples.

#[path = "../common/mod.rs"]
mod common;
mod generated;
mod groups;
mod reanswer;
mod search;
mod verify;

use common::{Bench, assert_shows, have, verdicts};
use serde_json::{Value, json};

const SPEC: &str = "N\nA[N]\n---\n1 <= N <= 200\n-1000 <= A <= 1000\n";
const REFERENCE: &str = "problems/max/solutions/accepted/right.sh";
const LARGEST: &str = "#!/bin/sh\nread n; read all; set -- $all; most=$1\nfor a; do [ $a -gt $most ] && most=$a; done\necho $most\n";

/// The problem `max`, the largest of N numbers, with one sample.
fn bench() -> Bench {
    let bench = Bench::workspace();
    bench.write("problems/max/input.spec", SPEC);
    bench.write(REFERENCE, LARGEST);
    case(&bench, "sample/1", "3\n1 5 2\n", "5\n");
    bench
}

fn case(bench: &Bench, name: &str, input: &str, answer: &str) {
    bench.write(format!("problems/max/cases/{name}.in"), input);
    bench.write(format!("problems/max/cases/{name}.out"), answer);
}

/// Runs a command line whose arguments hold no blanks.
fn judge(bench: &Bench, line: &str) -> common::Ran {
    bench.judge(&Vec::from_iter(line.split(' ')))
}

/// The findings of `judge verify max` that have this code.
fn findings(bench: &Bench, code: &str) -> Vec<Value> {
    let document = judge(bench, "verify max --format json").json();
    let all = document["findings"].as_array().unwrap().iter();
    all.filter(|finding| finding["code"] == code)
        .cloned()
        .collect()
}

fn count_of(input: &str) -> usize {
    input.split_whitespace().next().unwrap().parse().unwrap()
}
