use serde_json::{Value, json};

use crate::common::{Bench, assert_shows, have};
use crate::{RIGHT_C, RIGHT_PYTHON, add_case, judge, marks_problem};

const RIGHT_CPP: &str = r#"#include <cstdio>
struct Tally {
    int passed = 0;
    void add(int mark) {
        if (mark >= 60) passed++;
    }
};
int main() {
    Tally tally;
    int n, mark;
    std::scanf("%d", &n);
    while (n-- && std::scanf("%d", &mark)) tally.add(mark);
    std::printf("%d\n", tally.passed);
}
"#;

const RIGHT_JAVA: &str = r#"public class Homework {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int passed = 0;
        for (int n = in.nextInt(); n != 0; n--)
            if (in.nextInt() >= 60) passed++;
        System.out.println(passed);
    }
}
"#;

fn problem() -> Bench {
    let bench = marks_problem("right.c", RIGHT_C);
    add_case(&bench, "secret/1", "3\n60 59 60\n", "2\n");
    add_case(&bench, "secret/2", "2\n61 62\n", "2\n");
    bench
}

fn result(bench: &Bench, name: &str, source: impl AsRef<[u8]>) -> Value {
    bench.write(name, source);
    let command = format!("run marks {name} --near-misses --format json");
    judge(bench, &command).json()["results"][0].take()
}

#[test]
fn a_wrong_boundary_is_found_in_each_language() {
    let programs = [
        ("gcc", "a.c", RIGHT_C, 7),
        ("g++", "a.cpp", RIGHT_CPP, 5),
        ("javac", "hw1.java", RIGHT_JAVA, 6),
        ("python3", "a.py", RIGHT_PYTHON, 2),
    ];
    for (_, name, right, line) in programs.into_iter().filter(|it| have(&["gcc", it.0])) {
        let mut result = result(&problem(), name, right.replace(">= 60", "> 60"));
        let after = right.lines().nth(line - 1).unwrap();
        let before = after.replace(">= 60", "> 60");
        let wanted = json!({"file": name, "line": line, "before": before, "after": after, "edit": "`>` → `>=`"});
        let fresh = result["near_miss"]
            .as_object_mut()
            .unwrap()
            .remove("fresh_inputs");
        assert!(fresh.unwrap().as_u64().unwrap() >= 5);
        assert_eq!(result["near_miss"], wanted);
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&json!("WA"), &json!(50))
        );
    }
}

#[test]
fn mutants_of_java_that_loop_or_crash_do_not_hide_the_repair() {
    if !have(&["gcc", "javac"]) {
        return;
    }
    let delay = "int[] steps = {1};\n        for (long i = 9; i != 0; i -= steps[0]);\n";
    let wrong = RIGHT_JAVA
        .replace("int passed = 0;", &format!("{delay}int passed = 0;"))
        .replace("passed++", "passed--");
    let found = result(
        &problem(),
        "Homework.java",
        format!("package hw.one;{wrong}"),
    );
    assert_eq!(found["near_miss"]["edit"], "`--` → `++`");
}

#[test]
fn only_a_wrong_program_that_runs_is_searched_and_only_on_request() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = problem();
    let two_slips = RIGHT_C.replace(">= 60", "> 60").replace("i = 0", "i = 1");
    for source in [RIGHT_C, "int main( {", &two_slips] {
        assert_eq!(
            result(&bench, "a.c", source).get("near_miss"),
            Some(&Value::Null)
        );
    }
    bench.write("a.c", RIGHT_C.replace(">= 60", "> 60"));
    assert_eq!(bench.result("marks", "a.c")["near_miss"], Value::Null);
    judge(&bench, "run marks a.c --near-misses --case secret/1")
        .exits(1)
        .prints("needs one edit, at a.c:7")
        .prints("+ if (mark >= 60) passed++;");
}

#[test]
fn an_edit_that_only_fits_the_cases_is_refuted_by_fresh_inputs() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = problem();
    let wrong = RIGHT_C.replace("mark >= 60", "mark > 60 && mark % 21");
    // No case has the mark 63, on which it is wrong too.
    let found = result(&bench, "a.c", &wrong);
    assert_eq!(found["near_miss"], Value::Null);
    std::fs::remove_file(bench.path("problems/marks/input.spec")).unwrap();
    assert_eq!(
        result(&bench, "a.c", &wrong)["near_miss"]["edit"],
        "`>` → `>=`"
    );
}

#[test]
fn an_edit_that_passes_by_reading_beyond_an_array_is_no_repair() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = Bench::workspace();
    add_case(&bench, "secret/1", "1\n", "7\n");
    add_case(&bench, "secret/2", "2\n", "0\n");
    let source = r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int *marks = calloc(SIZE, sizeof(int)), n = getchar() - '0';
    marks[1] = 7;
    printf("%d\n", n < sizeof(short) ? marks[n] : 'x');
}
"#;
    // The second mark is 0 either way, as the heap has room to spare.
    let found = |size| result(&bench, "a.c", source.replace("SIZE", size))["near_miss"].take();
    assert_eq!(found("'\\3'")["edit"], "`<` → `<=`");
    assert_eq!(found("'\\2'"), Value::Null);
}

#[test]
fn a_loop_that_never_ends_is_mended() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = problem();
    let settings = bench.read("problems/marks/problem.toml") + "[limits]\ntime = '0.2s'\n";
    bench.write("problems/marks/problem.toml", settings);
    let wrong = RIGHT_C.replace("int i = 0; i < n; i++", "volatile long i = 0; i < n; i--");
    let found = result(&bench, "a.c", wrong);
    assert_eq!(found["verdict"], "TLE");
    assert_eq!(found["near_miss"]["edit"], "`--` → `++`");
}

#[test]
fn a_text_is_corrected_by_the_answer_in_a_source_saved_on_windows() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = Bench::workspace();
    add_case(&bench, "sample/1", "3\n55 65 64\n", "합격자 수: 2명\n");
    add_case(&bench, "secret/1", "1\n60\n", "합격자 수: 1명\n");
    let wrong = RIGHT_C
        .replace("\"%d\\n\"", "\"합격자: %d명\\n\"")
        .replace('\n', "\r\n");
    let found = result(&bench, "a.c", encoding_rs::EUC_KR.encode(&wrong).0);
    assert_eq!(
        found["near_miss"]["after"],
        r#"    printf("합격자 수: %d명\n", passed);"#
    );
}

#[test]
fn functions_are_repaired_under_calls_and_under_unit_tests() {
    if !have(&["python3"]) {
        return;
    }
    let call = |mark, value| {
        format!("[[case]]\nname = '{mark}'\ncall = 'passes({mark})'\nreturns = '{value}'\n")
    };
    let calls = Bench::workspace();
    calls.write(
        "problems/marks/cases/secret/cases.toml",
        call(60, "True") + &call(59, "False"),
    );
    let tests = Bench::workspace();
    tests.write(
        "problems/marks/problem.toml",
        "[suite]\nkind = 'unittest'\npath = 'tests'\n",
    );
    tests.write(
        "problems/marks/tests/test_marks.py",
        "import unittest\nfrom marks import passes\nclass Marks(unittest.TestCase):\n    \
         def test_edge(self):\n        self.assertTrue(passes(60) and not passes(59))\n",
    );
    for bench in [calls, tests] {
        let found = result(
            &bench,
            "marks.py",
            "def passes(mark):\n    return mark > 60\n",
        );
        assert_eq!(
            found["near_miss"]["after"], "    return mark >= 60",
            "{found}"
        );
    }
}

#[test]
fn the_report_groups_by_the_edit_and_a_student_sees_at_most_the_line() {
    if !have(&["python3"]) {
        return;
    }
    let bench = Bench::workspace();
    add_case(&bench, "sample/1", "1\n", "low\n");
    add_case(&bench, "secret/1", "60\n", "<b>SECRET\n");
    add_case(&bench, "secret/2", "59\n", "low\n");
    let right = "print('<b>SECRET' if int(input()) >= 60 else 'low')\n";
    bench.write("class/amy/marks.py", right.replace(">=", ">"));
    bench.write(
        "class/bob/marks.py",
        format!("# mine\n{}", right.replace(">=", ">")),
    );
    bench.write("class/cho/marks.py", right.replace("SECRET", "guess"));
    bench.write("class/dan/marks.py", right);
    let grade = |options: &str| judge(&bench, &format!("grade class {options}")).exits(0);
    grade("--problem marks");
    let gradebook = bench.read("grades/gradebook.csv");
    let page = bench.read("grades/feedback/cho.html");

    grade("--near-misses")
        .prints("3 programs one edit from right")
        .prints("amy, bob");
    assert_eq!(bench.read("grades/gradebook.csv"), gradebook);
    assert_eq!(bench.read("grades/feedback/cho.html"), page);
    let shown = [
        "Near misses",
        "<b>2 students</b>",
        "marks.py:2",
        "<ins>+ print(&#39;&#60;b&#62;SECRET",
    ];
    assert_shows(
        bench.read("grades/report.html"),
        &shown,
        &["<b>SECRET", "Give partial credit"],
    );

    let assignment =
        "[assignments.hw]\nproblems = [\"marks\"]\nfeedback = { near_misses = true }\n";
    bench.write("judge.toml", assignment);
    let results = grade("--assignment hw --out hw --format json").json();
    assert_eq!(results["results"][1]["near_miss"]["line"], 2);
    assert_eq!(results["results"][3]["near_miss"], Value::Null);
    let shown = ["Nearly right", "marks.py:1", "guess"];
    assert_shows(bench.read("hw/feedback/cho.html"), &shown, &["SECRET"]);
    assert_shows(bench.read("hw/feedback/dan.html"), &[], &["Nearly right"]);
}

#[test]
fn a_search_that_finds_nothing_says_so() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = problem();
    bench.write("empty.c", "int main(void) {}\n");
    judge(&bench, "run marks empty.c --near-misses")
        .exits(1)
        .prints("no near miss: no single edit was found that makes empty.c right");
    let unasked = judge(&bench, "run marks empty.c");
    assert_shows(unasked.stdout, &[], &["near miss"]);
}
