//! `judge review` and `judge export feedback`, from a graded class to what the students get back.

mod client;
#[path = "../common/mod.rs"]
mod common;
mod credit;
mod export;
mod guards;
mod marks;
mod pages;
mod placing;
mod survival;

use client::Review;
use common::Bench;
use serde_json::{Value, json};

const RIGHT: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";
/// Fails one of the two secret cases of `sum`.
const HALF: &str = "#!/bin/sh\nread a b\necho $((${a#-} + b))\n";
const RUBRIC: &str = "[[rubric]]\nname = \"unclear names\"\ncost = 5\n";

/// The problem `sum` with a rubric, and these files in `class/`.
fn class(files: &[(&str, &str)]) -> Bench {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("problems/sum/problem.toml", RUBRIC);
    for (path, text) in files {
        bench.write(format!("class/{path}"), text);
    }
    bench
}

/// Amy is right, and Bob and Cho make the same mistake.
fn graded_class() -> Bench {
    let other_half = format!("{HALF}# mine\n");
    let bench = class(&[
        ("amy/sum.sh", RIGHT),
        ("bob/sum.sh", HALF),
        ("cho/sum.sh", &other_half),
    ]);
    run(&bench, "grade class --problem sum");
    bench
}

#[track_caller]
fn run(bench: &Bench, command: &str) -> common::Ran {
    bench.judge(&Vec::from_iter(command.split(' '))).exits(0)
}

fn review(bench: &Bench) -> Review {
    Review::start(bench.command(&["review"]))
}

fn tick(name: &str) -> Value {
    json!({"kind": "tick", "name": name, "on": true})
}

/// Each student's id and total in the gradebook, which must be the totals on their pages too.
#[track_caller]
fn totals(bench: &Bench) -> String {
    let book = bench.read("grades/gradebook.csv");
    let mut reader = csv::Reader::from_reader(book.as_bytes());
    let column = reader
        .headers()
        .unwrap()
        .iter()
        .position(|it| it == "total");
    let mut totals = Vec::new();
    for row in reader.records().map(Result::unwrap) {
        let (id, total) = (&row[0], &row[column.unwrap()]);
        let page = bench.read(format!("grades/feedback/{id}.html"));
        let shown = page.split("</header>").next().unwrap().split("<b>").nth(1);
        assert_eq!(shown.map_or("", |it| it.split('<').next().unwrap()), total);
        totals.push(format!("{id} {total}"));
    }
    totals.join(", ")
}

fn results(bench: &Bench) -> Value {
    serde_json::from_str(&bench.read("grades/results.json")).unwrap()
}
