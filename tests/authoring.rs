//! validate, add, gen, stress, verify and harden, on a small problem whose programs are shell
//! scripts.

mod common;

use common::{Bench, have, repository};
use serde_json::Value;

const SPEC: &str = "N\nA[N]\n---\n1 <= N <= 200\n-1000 <= A <= 1000\n";
const LARGEST: &str = "#!/bin/sh\nread n; read all; set -- $all; most=$1\nfor a; do [ $a -gt $most ] && most=$a; done\necho $most\n";

/// Wrong when every number is negative.
fn starts_at_zero() -> String {
    LARGEST.replace("most=$1", "most=0")
}

/// The problem `max`: the largest of N numbers.
fn bench() -> Bench {
    let bench = Bench::workspace();
    bench.write("problems/max/input.spec", SPEC);
    bench.write("problems/max/solutions/accepted/right.sh", LARGEST);
    bench.write("problems/max/cases/secret/1.in", "3\n1 5 2\n");
    bench.write("problems/max/cases/secret/1.out", "5\n");
    bench
}

fn findings(bench: &Bench, args: &[&str]) -> Vec<Value> {
    bench.judge(&[args, &["--format", "json"]].concat()).json()["findings"]
        .as_array()
        .unwrap()
        .clone()
}

#[track_caller]
fn finding(findings: &[Value], code: &str) -> String {
    let found = findings.iter().find(|finding| finding["code"] == code);
    found.unwrap_or_else(|| panic!("no {code} in {findings:#?}"))["message"]
        .as_str()
        .unwrap()
        .to_owned()
}

fn case_count(bench: &Bench) -> usize {
    bench
        .path("problems/max/cases/secret")
        .read_dir()
        .unwrap()
        .count()
        / 2
}

#[test]
fn validate_names_the_place_the_value_and_the_constraint() {
    let bench = Bench::new();
    bench.write("small.in", "3 1 1\n1 1 5 2 2\n");
    bench.write("twice.in", "4 2 1\n1 1 5 2 2\n1 1 7 1 6\n");
    bench.write("windows.in", "\u{feff}4 1 1 \r\n1 1 5 2 2");
    bench
        .judge(&["validate", "fireballs", "small.in"])
        .exits(1)
        .prints("small.in:1:1")
        .prints("N = 3 breaks `4 <= N <= 50`");
    let twice = &findings(&bench, &["validate", "fireballs", "twice.in"])[0];
    assert!(
        twice["line"] == 3 && twice["level"] == "error" && twice["path"] == "twice.in",
        "{twice}"
    );
    bench
        .judge(&["validate", "fireballs", "windows.in"])
        .exits(0)
        .prints("warning")
        .prints("CRLF");
    bench
        .judge(&["validate", "fireballs", "windows.in", "--strict"])
        .exits(1);
    bench
        .judge(&["validate", "fireballs", "absent.in", "small.in"])
        .exits(2)
        .prints("N = 3");
}

#[test]
fn a_mistake_in_a_spec_is_shown_with_its_span() {
    let bench = bench();
    bench.write("problems/max/input.spec", SPEC.replace("1 <= N", "1 <= M"));
    bench
        .judge(&["gen", "max"])
        .exits(2)
        .complains("input.spec:4:6")
        .complains("^");
}

#[test]
fn add_stores_a_clean_case_and_says_what_it_catches() {
    let bench = bench();
    bench.write(
        "problems/max/solutions/wrong_answer/zero.sh",
        starts_at_zero(),
    );
    bench.write("new/음수.in", "\u{feff}2\r\n-3 -4 \r\n");
    bench
        .judge(&["add", "max", "new", "--dry-run"])
        .exits(0)
        .prints("zero.sh");
    assert_eq!(case_count(&bench), 1);
    bench
        .judge(&["add", "max", "new"])
        .exits(0)
        .prints("zero.sh");
    assert_eq!(
        ["in", "out"].map(|end| bench.read(format!("problems/max/cases/secret/음수.{end}"))),
        ["2\n-3 -4\n", "-3\n"]
    );
    bench
        .judge_with_input(&["add", "max", "-", "--sample"], "1\n7\n")
        .exits(0);
    assert_eq!(bench.read("problems/max/cases/sample/1.out"), "7\n");
}

#[test]
fn add_refuses_what_would_spoil_the_problem_and_overwrites_nothing() {
    let bench = bench();
    for (name, text) in [
        ("same.in", "3\r\n1 5 2"),
        ("illegal.in", "1\n1001\n"),
        ("mine.in", "1\n4\n"),
        ("mine.out", "5\n"),
    ] {
        bench.write(name, text);
    }
    for (file, words) in [
        ("same.in", "secret/1"),
        ("illegal.in", "1001"),
        ("mine.in", "reference"),
    ] {
        bench.judge(&["add", "max", file]).exits(1).prints(words);
    }
    bench
        .judge_with_input(&["add", "max", "-", "--name", "1"], "1\n9\n")
        .exits(1);
    assert_eq!(case_count(&bench), 1);
    bench.write("1.in", "1\n9\n");
    bench.judge(&["add", "max", "1.in"]).exits(0);
    assert_eq!(
        (
            case_count(&bench),
            bench.read("problems/max/cases/secret/1.out")
        ),
        (2, "5\n".into())
    );
    Bench::new()
        .judge_with_input(&["add", "balloons", "-"], "1\n1\n")
        .exits(2)
        .complains("judge init");
}

#[test]
fn gen_follows_its_seed_and_its_pins() {
    let bench = Bench::new();
    let generate = |args: &[&str]| {
        bench
            .judge(&[&["gen", "fireballs", "--seed"], args].concat())
            .exits(0)
            .stdout
    };
    assert_eq!(generate(&["7"]), generate(&["7"]));
    assert_ne!(generate(&["7"]), generate(&["8"]));
    let full = generate(&["1", "--set", "M=2500", "--set", "K=max"]);
    assert!(full.starts_with("50 2500 1000\n"));
    bench
        .judge_with_input(&["validate", "fireballs", "-", "--strict"], full)
        .exits(0);
    bench
        .judge(&["gen", "fireballs", "--set", "N=3"])
        .exits(2)
        .complains("N");
}

#[test]
fn stress_shrinks_to_the_smallest_legal_input_and_can_save_it() {
    let bench = bench();
    bench.write("zero.sh", starts_at_zero());
    let stress = ["stress", "max", "zero.sh", "--seed", "1", "--time", "1min"];
    let found = bench
        .judge(&[&stress[..], &["--format", "json"]].concat())
        .exits(1)
        .json();
    let expected = serde_json::json!(["1\n-1\n", "-1\n", "0\n", "WA"]);
    assert_eq!(
        Value::from_iter(
            ["input", "expected", "actual", "verdict"]
                .map(|it| found["counterexample"][it].clone())
        ),
        expected
    );
    bench
        .judge(&[&stress[..], &["--save"]].concat())
        .exits(1)
        .prints("judge stress max zero.sh --seed 1");
    bench.judge(&["run", "max", "zero.sh"]).exits(1);
    let right = [
        "stress",
        "max",
        "problems/max/solutions/accepted/right.sh",
        "--time",
        "300ms",
        "--format",
        "json",
    ];
    assert!(bench.judge(&right).exits(0).json()["counterexample"].is_null());
}

#[test]
fn stress_finds_faults_of_the_largest_size_and_of_overflow() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = Bench::workspace();
    let summing = |kind: &str, most: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n; long a; {kind} sum = 0; scanf(\"%d\", &n);
             for (int i = 0; i < n && i < {most}; i++) scanf(\"%ld\", &a), sum += a; printf(\"%ld\\n\", (long)sum); }}"
        )
    };
    bench.write(
        "problems/total/input.spec",
        "N\nA[N]\n---\n1 <= N <= 3000\n1 <= A <= 10^9\n",
    );
    bench.write(
        "problems/total/solutions/accepted/long.c",
        summing("long", "n"),
    );
    for (source, size) in [
        (summing("unsigned", "n"), "5"),
        (summing("long", "2999"), "3000"),
    ] {
        bench.write("a.c", source);
        let found = bench
            .judge(&[
                "stress", "total", "a.c", "--seed", "1", "--time", "2min", "--format", "json",
            ])
            .exits(1)
            .json();
        assert_eq!(
            found["counterexample"]["input"]
                .as_str()
                .unwrap()
                .lines()
                .next(),
            Some(size)
        );
    }
}

#[test]
fn run_points_to_shrinking_and_shrinks_that_very_case() {
    let bench = bench();
    bench.write("zero.sh", starts_at_zero());
    bench
        .judge_with_input(
            &["add", "max", "-"],
            format!("200\n{}\n", ["-777"; 200].join(" ")),
        )
        .exits(0);
    bench
        .judge(&["run", "max", "zero.sh"])
        .exits(1)
        .prints("--shrink");
    let shrunk = bench
        .judge(&["run", "max", "zero.sh", "--shrink", "--format", "json"])
        .exits(1)
        .json();
    assert_eq!(shrunk["results"][0]["counterexample"]["input"], "1\n-1\n");
}

#[test]
fn validator_and_generator_programs_work_without_a_spec() {
    let bench = bench();
    std::fs::remove_file(bench.path("problems/max/input.spec")).unwrap();
    bench.write(
        "problems/max/gen.sh",
        "#!/bin/sh\necho 3; echo -$(($1 % 90 + 5)) -40 -$(($1 % 7 + 9))\n",
    );
    bench.write("zero.sh", starts_at_zero());
    for (kind, status) in [("testlib", 0), ("kattis", 42)] {
        let validator = format!(
            "#!/bin/sh\nread n; read all; set -- $all\n[ $n = $# ] && [ $n -gt 0 ] && exit {status}\necho miscounted >&2; exit 43\n"
        );
        bench.write("problems/max/check.sh", validator);
        bench.write(
            "problems/max/problem.toml",
            format!("generator = 'gen.sh'\n[validator]\nprogram = 'check.sh'\nkind = '{kind}'\n"),
        );
        bench
            .judge(&["gen", "max", "--seed", "1"])
            .exits(0)
            .prints("3\n-6 -40 -10\n");
        bench
            .judge_with_input(&["validate", "max", "-"], "2\n1\n")
            .exits(1)
            .prints("miscounted");
        let found = bench
            .judge(&[
                "stress", "max", "zero.sh", "--time", "1min", "--format", "json",
            ])
            .exits(1)
            .json();
        assert!(
            found["counterexample"]["input"]
                .as_str()
                .unwrap()
                .starts_with("1\n-"),
            "{found}"
        );
    }
}

#[test]
fn verify_finds_each_fault_of_the_cases_and_fixes_what_it_can() {
    let bench = bench();
    for (name, text) in [
        ("copy.in", "3\r\n1 5 2\r\n"),
        ("copy.out", "5\r\n"),
        ("illegal.in", "0\n\n"),
        ("illegal.out", "\n"),
        ("mistaken.in", "1\n3\n"),
        ("mistaken.out", "4\n"),
        ("open.in", "1\n8\n"),
    ] {
        bench.write(format!("problems/max/cases/secret/{name}"), text);
    }
    let found = findings(&bench, &["verify"]);
    for (code, words) in [
        ("duplicate-case", "secret/1"),
        ("untidy-file", "--fix"),
        ("illegal-input", "N = 0"),
        ("wrong-answer", "reference"),
        ("missing-answer", "secret/open"),
        ("unreached-bound", "N = 200"),
    ] {
        assert!(finding(&found, code).contains(words), "{code}: {found:#?}");
    }
    bench.judge(&["verify", "--fix"]).exits(1);
    let after = ["open.out", "copy.in", "copy.out", "mistaken.out"]
        .map(|name| bench.read(format!("problems/max/cases/secret/{name}")));
    assert_eq!(after, ["8\n", "3\n1 5 2\n", "5\n", "4\n"]);
}

#[test]
fn verify_finds_each_fault_of_the_solutions() {
    let bench = bench();
    bench.judge(&["verify"]).exits(0);
    bench.judge(&["verify", "--strict"]).exits(1);
    bench.write(
        "problems/max/solutions/wrong_answer/zero.sh",
        starts_at_zero(),
    );
    bench.write(
        "problems/max/solutions/wrong_answer/crash.sh",
        "#!/bin/sh\nexit 1\n",
    );
    let found = findings(&bench, &["verify"]);
    assert!(finding(&found, "uncaught-solution").contains(r"printf '1\n-1\n' | judge add max -"));
    assert!(finding(&found, "unexpected-verdict").contains("RE"));
    bench.write(
        "problems/max/solutions/accepted/right.sh",
        "#!/bin/sh\nod -An -N8 -tu8 /dev/urandom\n",
    );
    finding(&findings(&bench, &["verify"]), "nondeterministic-reference");
}

#[test]
fn verify_weighs_the_time_limit() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = bench();
    let spinning = |seconds: f64| {
        format!(
            "#include <stdio.h>\n#include <time.h>\nint main(void) {{ while (clock() < {seconds} * CLOCKS_PER_SEC); puts(\"5\"); }}"
        )
    };
    bench.write("problems/max/problem.toml", "[limits]\ntime = '1s'\n");
    bench.write("problems/max/solutions/accepted/slow.c", spinning(0.55));
    assert!(
        finding(&findings(&bench, &["verify"]), "time-limit-tight")
            .contains("suggested limit: 2 s")
    );
    std::fs::remove_file(bench.path("problems/max/solutions/accepted/slow.c")).unwrap();
    bench.write(
        "problems/max/solutions/time_limit_exceeded/slow.c",
        spinning(1.1),
    );
    assert!(
        finding(&findings(&bench, &["verify"]), "time-limit-loose")
            .contains("suggested limit: 500 ms")
    );
}

#[test]
fn harden_exposes_all_who_passed_by_luck_with_the_fewest_cases() {
    let bench = bench();
    bench.write("class/1001/max.sh", LARGEST);
    bench.write("class/1002/max.sh", starts_at_zero());
    bench.write("class/1003/max.sh", LARGEST.replace("most=$1", "most=1"));
    bench.judge(&["grade", "class"]).exits(0).prints("3 AC");
    let ran = bench
        .judge(&["harden", "class", "--seed", "1", "--save"])
        .exits(1)
        .prints("1002")
        .prints("1003");
    assert!(
        !ran.stdout.contains("1001") && case_count(&bench) == 2,
        "{}",
        ran.stdout
    );
    bench
        .judge(&["grade", "class"])
        .exits(0)
        .prints("2 grades changed");
}

#[test]
fn a_student_gets_a_counterexample_that_is_no_secret_case() {
    let bench = bench();
    bench
        .judge_with_input(&["add", "max", "-"], "1\n-1\n")
        .exits(0);
    bench.write("class/1001/max.sh", LARGEST);
    bench.write("class/1002/max.sh", starts_at_zero());
    let grade = || {
        bench
            .judge(&["grade", "class", "--counterexamples", "--format", "json"])
            .exits(0)
            .json()
    };
    let results = grade()["results"].take();
    assert!(results[0]["counterexample"].is_null());
    let input = results[1]["counterexample"]["input"].as_str().unwrap();
    assert!(input.len() < 12 && input != "1\n-1\n", "{input}");
    assert!(
        bench
            .read("grades/feedback/1002.html")
            .contains(input.trim_end())
    );
    assert_eq!(grade()["results"], results);
}

#[test]
fn the_bundled_problems_pass_verify() {
    if have(&["g++", "javac", "python3"]) {
        let found = findings(
            &Bench::new(),
            &["verify", "--workspace", repository("").to_str().unwrap()],
        );
        // How close a solution comes to its limit depends on the machine.
        assert!(
            found
                .iter()
                .all(|finding| finding["code"] == "time-limit-tight"),
            "{found:#?}"
        );
    }
}

#[test]
fn a_spec_tells_which_blanks_of_a_case_mean_nothing() {
    let bench = Bench::workspace();
    bench.write("problems/p/problem.toml", "[checker]\nkind = 'exact'\n");
    bench.write("problems/p/cases/1.in", "2\r\npush 1 \r\npop \r\n\r\n");
    bench.write("problems/p/cases/1.out", "2\npush 1\npop\n");
    bench.write("echo", "#!/bin/sh\nexec cat\n");
    finding(&findings(&bench, &["verify"]), "empty-last-line");
    bench.write(
        "problems/p/input.spec",
        "N\nrepeat N {\n push X | pop\n}\n---\n1 <= N, X <= 9\n",
    );
    bench.judge(&["run", "p", "echo"]).exits(0);
}

#[test]
fn the_largest_list_of_words_is_long() {
    let bench = bench();
    bench.write(
        "problems/max/input.spec",
        "N\nrepeat N { name }\n---\n1 <= N <= 500\nname in [a-z]{1,10}\ndistinct name\n",
    );
    for seed in ["1", "2", "3", "4", "5", "6"] {
        assert!(
            bench
                .judge(&["gen", "max", "--size", "max", "--seed", seed])
                .stdout
                .starts_with("500\n")
        );
    }
}

#[test]
fn stress_prints_its_document_for_a_program_that_does_not_compile() {
    if have(&["gcc"]) {
        let bench = bench();
        bench.write("a.c", "not C");
        let document = bench
            .judge(&["stress", "max", "a.c", "--format", "json"])
            .exits(1)
            .complains("does not compile")
            .json();
        assert!(
            document["tried"] == 0 && document["counterexample"].is_null(),
            "{document}"
        );
    }
}
