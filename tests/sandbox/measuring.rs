//! CPU time and memory are the program's own. The programs here go by their CPU clocks, so a busy
//! machine changes nothing.

use serde_json::Value;

use crate::common::{Bench, have};
use crate::has_level;

fn first_case(problem_toml: &str, level: &str, body: &str) -> Value {
    let bench = Bench::workspace();
    bench.write("problems/p/problem.toml", problem_toml);
    bench.write("problems/p/cases/1.in", "");
    bench.write("problems/p/cases/1.out", "");
    bench.write(
        "a.c",
        format!("#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\nint main(void) {{ {body} }}"),
    );
    bench
        .judge(&["run", "p", "a.c", "--sandbox", level, "--format", "json"])
        .json()["results"][0]["cases"][0]
        .take()
}

const TOUCH_8_MB: &str =
    "static volatile char a[8 << 20]; for (int i = 0; i < sizeof a; i += 4096) a[i] = 1;";

#[test]
fn an_empty_program_is_small_also_after_a_large_run() {
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| has_level(level))
    {
        let bench = Bench::new();
        let source = format!(
            "#include <stdio.h>\nint main(void) {{ if (getchar() == '5') {{ {TOUCH_8_MB} }} }}"
        );
        bench.write("a.c", source);
        let args = [
            "run",
            "balloons",
            "a.c",
            "--sandbox",
            level,
            "--jobs",
            "1",
            "--format",
            "json",
        ];
        let cases = bench.judge(&args).json()["results"][0]["cases"].take();
        assert_eq!(cases[0]["verdict"], "MLE");
        assert!(
            (100..2048).contains(&cases[1]["memory_kib"].as_u64().unwrap()),
            "{}",
            cases[1]
        );
    }
}

#[test]
fn a_run_near_its_limit_is_repeated_alone_and_others_are_not() {
    if !have(&["gcc"]) {
        return;
    }
    let spin = |share: f64| {
        let case = first_case(
            "[limits]\ntime = '1s'",
            "auto",
            &format!("while (clock() < {share} * CLOCKS_PER_SEC);"),
        );
        (
            case["verdict"].as_str().unwrap().to_owned(),
            case["repeated"].as_bool().unwrap(),
            case["cpu_ms"].as_f64().unwrap(),
        )
    };
    let (verdict, repeated, cpu_ms) = spin(0.05);
    assert!(
        verdict == "AC" && !repeated && cpu_ms >= 50.0,
        "{verdict} {repeated} {cpu_ms}"
    );
    assert!(matches!(spin(0.91), (verdict, true, _) if verdict == "AC"));
    assert!(matches!(spin(1.2), (verdict, true, _) if verdict == "TLE"));
    let (verdict, _, cpu_ms) = spin(30.0);
    assert!(
        verdict == "TLE" && cpu_ms < 10_000.0,
        "a runaway is stopped, not found afterwards: {verdict} {cpu_ms}"
    );
}

#[test]
fn a_sleeper_is_told_that_it_was_idle() {
    if have(&["gcc"]) {
        let case = first_case("[limits]\ntime = '100ms'", "auto", "sleep(60);");
        assert!(
            case["verdict"] == "TLE" && case["message"].as_str().unwrap().starts_with("idle"),
            "{case}"
        );
    }
}

#[test]
fn a_case_that_is_not_clean_gives_the_result_of_a_clean_one() {
    let bench = Bench::workspace();
    let utf16: Vec<u8> = "\u{feff}1 2\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let large = "1 2\r\n".repeat(1 << 20);
    let inputs: [&[u8]; 4] = [b"\xef\xbb\xbf1 2\r\n", b"1 2\r\n", &utf16, large.as_bytes()];
    for (number, input) in inputs.into_iter().enumerate() {
        bench.write(format!("problems/p/cases/{number}.in"), input);
        bench.write(
            format!("problems/p/cases/{number}.out"),
            if number == 3 {
                large.clone()
            } else {
                "\u{feff}1 2\r\n".into()
            },
        );
    }
    bench.write("problems/p/problem.toml", "[checker]\nkind = 'exact'\n");
    bench.write("echo", "#!/bin/sh\nexec cat\n");
    bench.judge(&["run", "p", "echo"]).exits(0);
}

#[test]
fn a_run_that_is_slow_to_start_is_not_charged_the_helpers_memory() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = Bench::workspace();
    bench.write("problems/p/problem.toml", "[limits]\nmemory = '2MB'\n");
    for case in 0..1000 {
        bench.write(format!("problems/p/cases/{case}.in"), "");
        bench.write(format!("problems/p/cases/{case}.out"), "");
    }
    bench.write("a.c", "int main(void) {}");
    // So many jobs keep each other from the cores.
    bench.judge(&["run", "p", "a.c", "--jobs", "48"]).exits(0);
}
