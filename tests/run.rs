//! `judge run`: its options, what it shows, and its answers to mistakes.

mod common;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use common::{Bench, Ran};

const RIGHT: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";
/// Fails on the first secret case only.
const WRONG: &str = "#!/bin/sh\nread a b; echo $((a + b + a / 10))\n";

fn bench() -> Bench {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("right", RIGHT);
    bench.write("wrong", WRONG);
    bench
}

fn verdicts(bench: &Bench, args: &[&str]) -> String {
    let cases = bench
        .judge(&[&["run", "sum", "--format", "json"], args].concat())
        .json()["results"][0]["cases"]
        .take();
    cases
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["verdict"].as_str().unwrap_or("-"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn cases_come_in_order_and_can_be_chosen() {
    let bench = bench();
    assert_eq!(verdicts(&bench, &["wrong", "--jobs", "3"]), "AC WA AC");
    assert_eq!(
        verdicts(&bench, &["wrong", "--jobs", "3", "--fail-fast"]),
        "AC WA -"
    );
    assert_eq!(verdicts(&bench, &["wrong", "--case", "sample"]), "AC - -");
    assert_eq!(
        verdicts(&bench, &["wrong", "--case", "secret/*", "--no-cache"]),
        "- WA AC"
    );
    assert_eq!(bench.result("sum", "wrong")["score"], 50);
    bench
        .judge(&["run", "sum", "right", "--case", "sample"])
        .exits(0)
        .prints("accepted, 1 of 1 case passed, 2 not run");
    bench
        .judge(&["run", "sum", "wrong", "--case", "secret/3"])
        .exits(2)
        .complains("has no case `secret/3`");
}

#[test]
fn the_gravest_status_counts_and_an_unreadable_file_stops_no_other() {
    let bench = bench();
    bench.write("absent", "#!/usr/bin/env no-such-interpreter\n");
    bench.judge(&["run", "sum", "right"]).exits(0);
    bench.judge(&["run", "sum", "right", "wrong"]).exits(1);
    bench.judge(&["run", "sum", "wrong", "absent"]).exits(3);
    bench
        .judge(&["run", "sum", "nowhere.py", "absent", "right"])
        .exits(2)
        .complains("nowhere.py")
        .prints("AC");
}

#[test]
fn a_failure_shows_a_window_on_the_first_difference_as_plain_text() {
    let bench = Bench::workspace();
    let numbers = (1..=5000)
        .map(|number| number.to_string())
        .collect::<Vec<_>>()
        .join(" ");
    bench.write("problems/long/cases/1.in", &numbers);
    bench.write("problems/long/cases/1.out", &numbers);
    bench.write(
        "swap",
        "#!/bin/sh\nsed 's/ 2500 2501 / 2501 2500\x1b[2J\\xff /'\n",
    );
    let ran = bench
        .judge(&["run", "long", "swap"])
        .exits(1)
        .prints("token 2500")
        .prints("2499 2500 2501");
    assert!(
        ran.stdout.len() < 2500 && !ran.stdout.contains('\x1b'),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_file_alone_tells_its_problem_by_its_name_or_its_folder() {
    let bench = bench();
    bench.write("hw/01_sum", RIGHT);
    bench.write("problems/sum/try", RIGHT);
    bench.judge(&["run", "hw/01_sum"]).exits(0);
    Ran::from(
        bench
            .command(&["run", "../../right"])
            .current_dir(bench.path("problems/sum"))
            .output()
            .unwrap(),
    )
    .exits(0);
    bench.judge(&["run", "problems/sum/try"]).exits(0);
    bench
        .judge(&["run", "sum"])
        .exits(2)
        .complains("no submission was named");
}

#[test]
fn an_input_of_ones_own_is_validated_and_compared_with_the_reference() {
    let bench = Bench::new();
    bench.write("ordered", "#!/bin/sh\nread n; seq $n\n");
    let run = |input: &str| {
        bench.judge_with_input(&["run", "풍선 터뜨리기", "ordered", "--input", "-"], input)
    };
    run("2\r\n1 1\r\n").exits(0);
    run("3\n-1 1 1\n").exits(1).prints("1 3 2");
    run("2\n1 0\n").exits(2).complains("A != 0");
}

#[test]
fn watch_judges_again_on_save() {
    let bench = bench();
    let mut command = bench.command(&["run", "sum", "wrong", "--watch"]);
    let mut judge = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap())
        .lines()
        .map_while(Result::ok);
    let saw_failure = lines.any(|line| line.contains("WA"));
    bench.write("wrong", RIGHT);
    let saw_pass = lines.any(|line| line.contains("100/100"));
    judge.kill().and_then(|()| judge.wait()).unwrap();
    assert!(saw_failure && saw_pass);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let bench = bench();
    for args in [
        &["run", "sum", "wrong"][..],
        &["list"],
        &["completions", "bash"],
        &["man"],
        &["doctor", "c"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(bench.command(args).stdout(writer).output().unwrap());
        // Another test's fork can hold the pipe's other end for a moment, so the status is not
        // sure.
        assert!(
            !ran.stderr.contains("error") && !ran.stderr.contains("panic"),
            "{args:?}: {}",
            ran.stderr
        );
    }
}

#[test]
fn a_mistake_is_shown_with_its_line_and_the_nearest_right_word() {
    let bench = bench();
    bench
        .judge(&["run", "sun", "right"])
        .exits(2)
        .complains("`sum`");
    bench
        .judge(&["run", "sum", "right", "--language", "pyhton"])
        .exits(2)
        .complains("`python`");
    for (file, text, words) in [
        (
            "problems/sum/problem.toml",
            "[limits]\nmemroy = '4MB'\n",
            "`memory`",
        ),
        (
            "problems/sum/problem.toml",
            "[limits]\ntime = '2 parsecs'\n",
            "2 parsecs",
        ),
        (
            "judge.toml",
            "# 설정\n[languages.jaav]\ntime_factor = 3\n",
            "`java`",
        ),
    ] {
        bench.write(file, text);
        bench
            .judge(&["run", "sum", "right"])
            .exits(2)
            .complains(&format!("{file}:2"))
            .complains(words);
    }
}

#[test]
fn the_cache_keeps_to_its_bound_and_can_be_cleared() {
    let bench = bench().with_own_cache();
    let builds = || {
        bench
            .cache()
            .join("v1/builds")
            .read_dir()
            .map_or(0, Iterator::count)
    };
    bench.write("judge.toml", "cache_size = '1MB'");
    for number in 0..4 {
        bench.write(
            "padded",
            format!("{RIGHT}# {number}{}\n", " ".repeat(400 << 10)),
        );
        bench.judge(&["run", "sum", "padded"]).exits(0);
    }
    assert_eq!(builds(), 2);
    bench.judge(&["cache", "clear"]).exits(0);
    assert_eq!(builds(), 0);
}
