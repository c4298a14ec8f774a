//! A generous `--time` lets each of these end by trying everything, however busy the machine is.

use serde_json::Value;

use crate::common::{Bench, assert_shows, have};
use crate::{RIGHT_C, RIGHT_PYTHON, add_case, judge, marks_problem};

const STRENGTHEN: &str = "strengthen marks --time 600s";

fn survivor<'a>(document: &'a Value, after: &str) -> &'a Value {
    let mut survivors = document["survivors"].as_array().unwrap().iter();
    let found = survivors.find(|it| it["after"].as_str().unwrap().contains(after));
    found.unwrap_or_else(|| panic!("no {after} in {document}"))
}

fn count(document: &Value, name: &str) -> u64 {
    document["mutants"][name].as_u64().unwrap()
}

#[test]
fn the_missing_cases_are_found_shrunk_and_saved() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = marks_problem("right.c", RIGHT_C);
    bench.write("strict.c", RIGHT_C.replace(">= 60", "> 60"));
    judge(&bench, "run marks strict.c").exits(0);

    let before = judge(&bench, &format!("{STRENGTHEN} --format json"))
        .exits(1)
        .json();
    let [total, caught, exposed, alike] =
        ["total", "caught", "exposed", "alike"].map(|it| count(&before, it));
    assert_eq!(total, caught + exposed + alike);
    assert!(caught > 0 && count(&before, "untried") == 0, "{before}");
    let boundary = survivor(&before, "mark > 60");
    assert_eq!(boundary["line"], 7);
    let case = &before["cases"][boundary["exposed_by"].as_u64().unwrap() as usize];
    let words = Vec::from_iter(case["input"].as_str().unwrap().split_whitespace());
    assert!(words.contains(&"60") && words.len() <= 4, "{case}");
    assert!(!bench.path("problems/marks/cases/secret").exists());

    judge(&bench, &format!("{STRENGTHEN} --save"))
        .exits(0)
        .prints("new case 1")
        .prints("+ ");
    judge(&bench, "run marks strict.c").exits(1);
    judge(&bench, "verify marks").exits(0);
    let after = judge(&bench, &format!("{STRENGTHEN} --format json"))
        .exits(0)
        .json();
    assert_eq!(
        [count(&after, "caught"), count(&after, "exposed")],
        [caught + exposed, 0]
    );
    assert_eq!(after["cases"], serde_json::json!([]));
}

#[test]
fn a_narrow_integer_is_exposed_at_the_limits() {
    if !have(&["gcc"]) {
        return;
    }
    let source = r#"#include <stdio.h>
int main(void) {
    int n;
    long long total = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int mark; n > 0 && scanf("%d", &mark) == 1; n--) total += mark;
    printf("%lld\n", (long long) total);
}
"#;
    let bench = marks_problem("right.c", source);
    let spec = "N\nA[N]\n---\n1 <= N <= 120\n20000000 <= A <= 20000000\n";
    bench.write("problems/marks/input.spec", spec);
    add_case(&bench, "sample/1", "2\n20000000 20000000\n", "40000000\n");
    let document = judge(&bench, &format!("{STRENGTHEN} --format json"))
        .exits(1)
        .json();
    let index = survivor(&document, "int total")["exposed_by"]
        .as_u64()
        .unwrap();
    let answer = document["cases"][index as usize]["expected"]
        .as_str()
        .unwrap();
    assert!(answer.trim().parse::<i64>().unwrap() > i32::MAX.into());
}

#[test]
fn new_cases_keep_the_constraints_of_their_group() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = marks_problem("right.c", RIGHT_C);
    add_case(&bench, "secret/small/1", "2\n59 65\n", "1\n");
    add_case(&bench, "secret/large/1", "3\n59 65 65\n", "2\n");
    bench.write("problems/marks/cases/secret/small/input.spec", "N <= 2\n");
    let command = format!("{STRENGTHEN} --group small --save --format json");
    let document = judge(&bench, &command).exits(0).json();
    let cases = document["cases"].as_array().unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        assert!(case["saved"].as_str().unwrap().starts_with("secret/small/"));
        let size = case["input"].as_str().unwrap().lines().next().unwrap();
        assert!(["1", "2"].contains(&size), "{case}");
    }
}

#[test]
fn a_list_of_cases_is_measured_though_nothing_can_be_added() {
    if !have(&["python3"]) {
        return;
    }
    let bench = Bench::workspace();
    let source = "import sys\nprint('통과' if int(sys.argv[1]) >= 60 else '탈락')\n";
    bench.write("problems/marks/solutions/accepted/right.py", source);
    let case =
        |mark, word| format!("[[case]]\nname = '{mark}'\nargs = ['{mark}']\nstdout = '{word}'\n");
    bench.write(
        "problems/marks/cases/secret/cases.toml",
        case(90, "통과") + &case(10, "탈락"),
    );
    let document = judge(&bench, &format!("{STRENGTHEN} --format json"))
        .exits(0)
        .json();
    assert!(count(&document, "caught") > 0 && count(&document, "exposed") == 0);
    assert_eq!(survivor(&document, "> 60")["exposed_by"], Value::Null);
    judge(&bench, STRENGTHEN)
        .prints("right.py:2: a boundary")
        .prints("cannot make up cases");
}

#[test]
fn a_problem_without_a_right_solution_is_refused() {
    if !have(&["python3"]) {
        return;
    }
    let bench = marks_problem("wrong.py", &RIGHT_PYTHON.replace("60", "70"));
    judge(&bench, STRENGTHEN)
        .exits(2)
        .complains("does not pass sample/1");
    judge(&bench, &format!("{STRENGTHEN} --group ../x")).exits(2);
    let bench = Bench::workspace().with_sum_problem();
    judge(&bench, "strengthen sum")
        .exits(2)
        .complains("solutions/accepted/");
}

#[test]
fn a_survivor_that_was_not_searched_is_untried() {
    if !have(&["gcc"]) {
        return;
    }
    // With no case, the one mutant that is always measured survives.
    let bench = marks_problem("right.c", RIGHT_C);
    std::fs::remove_dir_all(bench.path("problems/marks/cases/sample")).unwrap();
    let document = judge(&bench, "strengthen marks --time 1ms --format json")
        .exits(0)
        .json();
    assert!(count(&document, "untried") > 0);
    assert_eq!(count(&document, "alike"), 0, "{document}");
    let ran = judge(&bench, "strengthen marks --time 1ms");
    let shown = ["the time ran out", "--time gives more", "the cases miss 1"];
    assert_shows(ran.stdout, &shown, &["may be right"]);
}

#[test]
fn a_mistyped_group_is_refused() {
    let bench = marks_problem("right.c", RIGHT_C);
    judge(&bench, "strengthen marks --group nope --save")
        .exits(2)
        .complains("has no group `nope`");
    assert!(!bench.path("problems/marks/cases/secret").exists());
}

/// A problem whose input is one number, so that it has few mutants and each is soon exposed.
fn threshold_problem(threshold: u32, spec: &str) -> Bench {
    let source = format!(
        "#include <stdio.h>\nint main(void) {{\n    int x;\n    scanf(\"%d\", &x);\n    \
         putchar(x > {threshold} ? 'y' : 'n');\n}}\n"
    );
    let bench = marks_problem("right.c", &source);
    bench.write("problems/marks/input.spec", format!("x\n---\n{spec}\n"));
    add_case(&bench, "sample/1", "2\n", "n\n");
    bench
}

#[test]
fn the_programs_own_numbers_are_tried() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = threshold_problem(7777, "1 <= x <= 10^9");
    let document = judge(&bench, &format!("{STRENGTHEN} --format json"))
        .exits(1)
        .json();
    for slip in ["x >= 7777", "x > 7776", "x > 7778"] {
        assert!(survivor(&document, slip)["exposed_by"].is_u64(), "{slip}");
    }
}

#[test]
fn bounds_get_cases_though_no_mutant_is_exposed() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = threshold_problem(4, "1 <= x <= 9");
    add_case(&bench, "secret/small/1", "4\n", "n\n");
    add_case(&bench, "secret/small/2", "5\n", "y\n");
    add_case(&bench, "secret/large/1", "8\n", "y\n");
    // The only input at this group's bound is a case of another, and cannot be stored twice.
    bench.write("problems/marks/cases/secret/large/input.spec", "x >= 5\n");
    bench.write("problems/marks/cases/secret/small/input.spec", "x <= 7\n");
    judge(&bench, STRENGTHEN)
        .exits(0)
        .prints("reaches x = 1")
        .prints("reaches x = 9")
        .prints("reaches x = 7 in secret/small");
    judge(&bench, &format!("{STRENGTHEN} --save")).exits(0);
    assert_eq!(bench.read("problems/marks/cases/secret/small/3.in"), "7\n");
    assert_shows(judge(&bench, STRENGTHEN).stdout, &[], &["new case"]);
}

#[test]
fn a_failure_of_the_shared_build_alone_exposes_nothing() {
    if !have(&["gcc"]) {
        return;
    }
    // A stray index differs between builds only by luck. This program does so for certain: with
    // `x >= 9` it fails only if the variable of a shared build has chosen that edit.
    let source = r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int x;
    scanf("%d", &x);
    if (x > 9) if (getenv("JUDGE_MUTANT")) abort();
    puts("ok");
}
"#;
    let bench = marks_problem("right.c", source);
    bench.write("problems/marks/input.spec", "x\n---\n1 <= x <= 9\n");
    add_case(&bench, "sample/1", "1\n", "ok\n");
    let document = judge(&bench, &format!("{STRENGTHEN} --format json")).json();
    assert_eq!(survivor(&document, "x >= 9")["exposed_by"], Value::Null);
}
