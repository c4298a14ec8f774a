//! A generous `--time` lets each of these end by trying everything, however busy the machine is.

use serde_json::Value;

use crate::common::{Bench, have};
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
