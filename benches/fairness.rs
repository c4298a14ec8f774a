//! Whether verdicts depend on the load, and how far a run gets past a limit that is sampled.
//!
//! `cargo bench --bench fairness [load] [overshoot]`; with no word, both.

mod common;

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use common::{Site, median};
use serde_json::Value;

const LIMIT_MS: f64 = 200.0;

/// Does a fixed amount of work, so that contention can stretch it.
const WORKER: &str = r#"#include <stdio.h>
int main(void) {
    static unsigned table[1 << 14];
    long rounds;
    unsigned long long state = 1;
    for (scanf("%ld", &rounds); rounds--; state = state * 6364136223846793005 + table[state >> 50]++ + 1) {}
    return state == 0;
}"#;

/// Fills 512 MB of memory.
const HOARDER: &str = "#include <stdlib.h>\n#include <string.h>
int main(void) { for (int i = 0; i < 512; i++) { char *volatile block = malloc(1 << 20); memset(block, 1, 1 << 20); } }";

/// Writes up to 512 MB, and says how far it got.
const WRITER: &str = r#"#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
int main(void) {
    static char block[1 << 20], name[16];
    for (int written = 0, file = 0; written < 512; dprintf(2, "%d\n", ++written)) {
        if (written % 32 == 0) file = creat((sprintf(name, "%d", written), name), 0600);
        if (write(file, block, sizeof block) < 0) return 1;
    }
}"#;

fn run(site: &Site, problem: &str, (count, input): (usize, String), args: &[&str]) -> Vec<Value> {
    for case in 0..count {
        site.write(format!("problems/{problem}/cases/{case}.in"), &input);
        site.write(format!("problems/{problem}/cases/{case}.out"), "");
    }
    site.judge(&[&["run", problem], args].concat()).results()[0]["cases"]
        .as_array()
        .unwrap()
        .clone()
}

fn figures(cases: &[Value], field: &str) -> Vec<f64> {
    cases
        .iter()
        .map(|case| case[field].as_f64().unwrap())
        .collect()
}

fn span(values: Vec<f64>) -> String {
    let (least, most) = values
        .iter()
        .fold((f64::MAX, 0.0_f64), |(least, most), &it| {
            (least.min(it), most.max(it))
        });
    format!("{least:.0} to {most:.0}, median {:.0}", median(values))
}

fn load() {
    const TRIAL_ROUNDS: f64 = 5e7;
    let site = Site::new();
    site.build("worker", WORKER);
    let alone = run(
        &site,
        "trial",
        (15, TRIAL_ROUNDS.to_string()),
        &["worker", "--jobs", "1"],
    );
    let rounds_per_ms = TRIAL_ROUNDS / median(figures(&alone, "cpu_ms"));
    site.write(
        "problems/timed/problem.toml",
        format!("[limits]\ntime = '{LIMIT_MS}ms'\n"),
    );
    println!(
        "| Share of the limit | Jobs | AC | TLE | Repeated alone | CPU time, ms |\n|---|---|---|---|---|---|"
    );
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut memory = vec![0u8; 64 << 20];
            while !is_over.load(Relaxed) {
                black_box(&mut memory).rotate_left(4099);
            }
        });
        for (share, jobs) in [(0.7, "1"), (0.7, "8"), (1.3, "1"), (1.3, "8")] {
            let rounds = (share * LIMIT_MS * rounds_per_ms).round();
            let cases = run(
                &site,
                "timed",
                (100, rounds.to_string()),
                &["worker", "--jobs", jobs],
            );
            let [passed, late] = ["AC", "TLE"]
                .map(|verdict| cases.iter().filter(|it| it["verdict"] == verdict).count());
            let repeated = cases.iter().filter(|case| case["repeated"] == true).count();
            println!(
                "| {share} | {jobs} | {passed} | {late} | {repeated} | {} |",
                span(figures(&cases, "cpu_ms"))
            );
        }
        is_over.store(true, Relaxed);
    });
}

fn overshoot() {
    let site = Site::new();
    site.build("hoarder", HOARDER);
    site.build("writer", WRITER);
    site.write("problems/small/problem.toml", "[limits]\nmemory = '64MB'\n");
    println!("| Level | Memory when stopped, MB | Files when stopped, MB |\n|---|---|---|");
    for level in ["namespaces", "landlock"] {
        let [hoarded, written] = ["hoarder", "writer"].map(|program| {
            run(
                &site,
                "small",
                (50, String::new()),
                &[program, "--sandbox", level],
            )
        });
        let memory = figures(&hoarded, "memory_kib")
            .iter()
            .map(|kib| kib / 1024.0)
            .collect();
        let last_line = |case: &Value| {
            case["evidence"]["stderr"]["text"]
                .as_str()?
                .lines()
                .last()?
                .parse()
                .ok()
        };
        println!(
            "| `{level}` | {} | {} |",
            span(memory),
            span(written.iter().filter_map(last_line).collect())
        );
    }
}

fn main() {
    common::measure_wanted(&[("load", load), ("overshoot", overshoot)]);
}
