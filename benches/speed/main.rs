//! The judge's speed, as ratios measured in one run.
//!
//! `cargo bench --bench speed [class] [loops] [suites] [rules] [scale] [cases] [output] [start]`; with no
//! word, all of them.

mod class;
#[path = "../common/mod.rs"]
mod common;
mod suites;

use std::process::Command;

use class::Class;
use common::{Site, median, succeed};

const SUM: &str = include_str!("programs/sum.c");

fn row(work: &str, measured: String, target: &str, is_met: bool) {
    println!(
        "| {work} | {measured} | {target}{} |",
        if is_met { "" } else { ": missed" }
    );
}

fn class() {
    let class = Class::new(120);
    let (stock, runs) = class.grade_by_loop();
    println!(
        "| 120 students by a plain loop, unconfined | {stock:.1} s, of which runs {runs:.1} s | |"
    );
    let compare = |work: &str, seconds: f64, target: f64| {
        let ratio = stock / seconds;
        row(
            work,
            format!("{seconds:.2} s, {ratio:.2} × as fast"),
            &format!("{target} ×"),
            ratio >= target,
        );
    };
    compare(
        "The same by the judge, every cache empty",
        class.grade().seconds,
        5.0,
    );
    class.add_case(21, 500);
    compare("Again after one new case", class.grade().seconds, 80.0);
    compare(
        "Again with nothing changed",
        median((0..5).map(|_| class.grade().seconds).collect()),
        1000.0,
    );
}

fn loops() {
    let (seconds, least) = Class::with_loops(40).grade_loops();
    let ratio = seconds / least;
    println!(
        "| 40 students, of whom 3 loop on every case | {seconds:.1} s, {ratio:.2} × those cases' time limits on all cores | |"
    );
}

fn suites() {
    for assignment in [suites::PYTEST, suites::JUNIT] {
        let (judged, stock) = assignment.measure();
        row(
            &format!("100 students with 20 tests each, {}", assignment.kind),
            format!(
                "{judged:.1} s against {stock:.1} s, {:.2} × as fast",
                stock / judged
            ),
            "1 ×",
            judged <= stock,
        );
    }
}

fn rules() {
    let plain = Class::grade_native(120, "");
    println!("| 36 students in C and C++, with no rule | {plain:.1} s | |");
    for demand in [
        "forbid = ['std::deque', 'qsort', 'recursion']",
        "check = 'memory'",
    ] {
        let seconds = Class::grade_native(
            120,
            &format!("[[rules]]\nname = 'rule'\ncost = 1\n{demand}"),
        );
        let ratio = seconds / plain;
        println!("| The same with `{demand}` | {seconds:.1} s, {ratio:.2} × as long | |");
    }
}

fn scale() {
    let (small, large) = (Class::new(120).grade(), Class::new(1200).grade());
    let ratio = large.seconds / small.seconds;
    let times = format!(
        "{:.0} s against {:.1} s, {ratio:.1} ×",
        large.seconds, small.seconds
    );
    row("1,200 students against 120", times, "11 ×", ratio <= 11.0);
    row(
        "The judge's memory for 1,200",
        format!("{:.0} MB", large.megabytes),
        "200 MB",
        large.megabytes < 200.0,
    );
}

fn cases() {
    const CASES: usize = 2000;
    let site = Site::new();
    for case in 0..CASES {
        site.write(
            format!("problems/sum/cases/{case}.in"),
            format!("{case} 1\n"),
        );
        site.write(
            format!("problems/sum/cases/{case}.out"),
            format!("{}\n", case + 1),
        );
    }
    let (sum, starter) = (
        site.build("sum", SUM),
        site.build("starter", include_str!("programs/starter.c")),
    );
    let bare = || {
        let input = site.path("problems/sum/cases/1.in");
        let printed = succeed(
            Command::new(&starter)
                .args([&sum, &input])
                .arg(CASES.to_string()),
        );
        String::from_utf8(printed)
            .unwrap()
            .trim()
            .parse::<f64>()
            .unwrap()
    };
    for level in ["namespaces", "landlock"] {
        let judged = || {
            site.judge(&["run", "sum", "./sum", "--jobs", "1", "--sandbox", level])
                .expect("AC")
                .seconds
        };
        let (bare, judged): (Vec<_>, Vec<_>) = (0..7).map(|_| (bare(), judged())).unzip();
        let [bare, judged] = [bare, judged].map(|seconds| median(seconds) * 1e3 / CASES as f64);
        let measured = format!(
            "{judged:.2} ms against {bare:.2} ms, {:.2} ×",
            judged / bare
        );
        row(
            &format!("A case of a static A+B against a bare start, `{level}`"),
            measured,
            "1.6 ×",
            judged / bare <= 1.6,
        );
    }
}

fn output() {
    const MEGABYTES: usize = 200;
    let site = Site::new();
    let line = "1234567 89 101112 1314151617 18 192021 2 2324252627 282930 3132\n";
    let lines = (MEGABYTES << 20) / line.len();
    site.write("problems/big/problem.toml", "[limits]\ntime = '20s'\n");
    site.write("problems/big/cases/1.in", "");
    site.write("problems/big/cases/1.out", line.repeat(lines) + "end\n");
    let respaced = line.replace('\n', " \n").replacen(' ', "\n", 3);
    for (what, line, last, verdict, target) in [
        ("right, spaced as the answer", line, "end", "AC", 1000.0),
        ("wrong in its last token", line, "and", "WA", 1000.0),
        ("right, spaced otherwise", &respaced, "end", "AC", 300.0),
    ] {
        let settings =
            format!("#define LINE {line:?}\n#define LINES {lines}\n#define LAST {last:?}\n");
        site.build("printer", &(settings + include_str!("programs/printer.c")));
        let runs: Vec<_> = (0..5)
            .map(|_| {
                site.judge(&["run", "big", "printer", "--jobs", "1"])
                    .expect(verdict)
            })
            .collect();
        let speed = MEGABYTES as f64 / median(runs.iter().map(|run| run.user_seconds).collect());
        let seconds = median(runs.iter().map(|run| run.seconds).collect());
        let memory = runs.iter().map(|run| run.megabytes).fold(0.0, f64::max);
        let measured =
            format!("{speed:.0} MB a second of user time; {seconds:.2} s in all; {memory:.0} MB");
        let is_met = speed >= target && memory < 64.0;
        row(
            &format!("200 MB of output, {what}"),
            measured,
            &format!("{target} MB/s, 64 MB"),
            is_met,
        );
    }
}

fn start() {
    let site = Site::new();
    site.write("problems/sum/cases/sample/1.in", "1 2\n");
    site.write("problems/sum/cases/sample/1.out", "3\n");
    site.write("sum.c", SUM);
    let ms = median(
        (0..41)
            .map(|_| site.judge(&["run", "sum", "sum.c"]).expect("AC").seconds * 1e3)
            .collect(),
    );
    row(
        "`judge run` of one C file on one sample, built",
        format!("{ms:.0} ms"),
        "30 ms",
        ms < 30.0,
    );
}

fn main() {
    println!("| Work | Measured | Target |\n| --- | --- | --- |");
    common::measure_wanted(&[
        ("class", class),
        ("loops", loops),
        ("suites", suites),
        ("rules", rules),
        ("scale", scale),
        ("cases", cases),
        ("output", output),
        ("start", start),
    ]);
}
