//! How `stress` spends its time, and the graphs that it tries.

use super::*;

fn counterexample(bench: &Bench, line: &str) -> Value {
    judge(bench, &format!("stress {line} --seed 1 --format json"))
        .exits(1)
        .json()
}

#[test]
fn the_clock_starts_after_the_builds() {
    let bench = bench();
    let language = "[languages.slow]\nname = 'Slow'\nextensions = ['slow']\ncompile = ['sh', '-c', 'sleep 2']\nrun = ['sh', '{main}']\n";
    bench.write("judge.toml", language);
    bench.write("problems/max/problem.toml", "reference = 'right.slow'\n");
    bench.write("problems/max/right.slow", LARGEST);
    let document = judge(
        &bench,
        &format!("stress max {REFERENCE} --time 1s --no-cache --format json"),
    )
    .exits(0)
    .json();
    // The first input waits for the builds, and the second is then always begun.
    assert!(document["tried"].as_u64().unwrap() > 1, "{document}");
}

#[test]
fn a_small_fault_is_found_before_any_slow_large_input() {
    let bench = bench();
    bench.write(
        REFERENCE,
        LARGEST.replace("read all;", "read all; [ $n -gt 13 ] && exit 1;"),
    );
    bench.write(
        "four.sh",
        LARGEST.replace("read all;", "read all; [ $n = 4 ] && exit;"),
    );
    let found = counterexample(&bench, "max four.sh --time 10min");
    assert_eq!(found["counterexample"]["input"], "4\n0 0 0 0\n");
}

#[test]
fn the_largest_input_gets_its_whole_time_limit_early() {
    let bench = Bench::workspace();
    bench.write("problems/max/problem.toml", "[limits]\ntime = '0.5s'\n");
    bench.write("problems/max/input.spec", "N\n---\n0 <= N <= 10^6\n");
    bench.write(REFERENCE, "#!/bin/sh\necho 1\n");
    bench.write(
        "slow.sh",
        "#!/bin/sh\nread n; [ $n = 1000000 ] && while :; do :; done; echo 1\n",
    );
    let found = counterexample(&bench, "max slow.sh --time 10min --jobs 2");
    assert_eq!(found["counterexample"]["verdict"], "TLE");
    assert!(found["tried"].as_u64().unwrap() < 200, "{found}");
}

#[test]
fn an_infinity_that_is_too_small_is_caught() {
    if !have(&["awk"]) {
        return;
    }
    let farthest = |infinity: &str| {
        format!(
            "#!/bin/sh\nexec awk 'NR == 1 {{ n = $1; for (v = 2; v <= n; v++) d[v] = {infinity}; next }}
             {{ a[NR] = $1; b[NR] = $2; w[NR] = $3 }}
             END {{ for (r = 0; r < n; r++) for (e in a) if (d[a[e]] + w[e] < d[b[e]]) d[b[e]] = d[a[e]] + w[e]
                    print (d[n] < {infinity} ? d[n] : -1) }}'\n"
        )
    };
    let bench = Bench::workspace();
    bench.write(
        "problems/max/input.spec",
        "N M\nrepeat M { u v w }\n---\n2 <= N <= 12\n1 <= M <= 40\n1 <= u, v <= N\n1 <= w <= 10\n",
    );
    bench.write(REFERENCE, farthest("1000"));
    bench.write("small.sh", farthest("110"));
    let found = counterexample(&bench, "max small.sh --time 10min");
    assert_eq!(found["counterexample"]["expected"], "110\n");
    judge(&bench, "gen max --shape star --set N=3")
        .exits(0)
        .prints("3 2\n1 2 ");
}

#[test]
fn fireballs_has_a_case_in_which_all_vanish_before_the_last_move() {
    if !have(&["python3"]) {
        return;
    }
    let wrong = common::repository("problems/fireballs/solutions/wrong_answer/leaves_early.py");
    Bench::new()
        .judge(&[
            "run",
            "fireballs",
            wrong.to_str().unwrap(),
            "--case",
            "*vanish*",
        ])
        .exits(1)
        .prints("03-all-vanish");
}
