//! The line at which a program crashes, and the compiler's warnings.

use super::*;

/// Checks that each program crashes on the sample at its marked line, and returns the results.
#[track_caller]
fn assert_placed(bench: &Bench, files: &[(&str, &str)]) -> Vec<Value> {
    let results = run(bench, &[], files);
    for (result, (name, source)) in results.iter().zip(files) {
        let file = name.split_once('/').map_or(*name, |(_, file)| file);
        let expected = json!({"file": file, "line": marked_line(source)});
        assert_eq!(result["cases"][0]["location"], expected, "{result:#}");
    }
    results
}

#[test]
fn a_trace_gives_the_innermost_line_of_the_students_own() {
    if !have(&["python3", "javac", "node"]) {
        return;
    }
    let java = |body: &str| {
        format!(
            "package 과제.hw1;\nimport java.util.*;\npublic class LinkedList {{\n  public static void main(String[] args) throws Exception {{\n{body}\n  }}\n}}\n"
        )
    };
    let in_library = java("new java.util.LinkedList<Integer>().get(3); // here");
    let caused = java(
        "try {\n  int[] a = new int[5];\n  a[5] = 1; // here\n} catch (Exception e) {\n  throw new IllegalStateException(e);\n}",
    );
    assert_placed(
        &problem(""),
        &[
            (
                "숙제 1.py",
                "import json\ndef f():\n    json.loads('x')  # here\nf()\n",
            ),
            (
                "endless.py",
                "def f(n):\n    return f(n + 1)  # here\nf(0)\n",
            ),
            ("windows.py", "# 주석\r\n\r\nprint(1 // 0)  # here\r\n"),
            ("LinkedList.java", &in_library),
            ("misnamed.java", &caused),
            (
                "null.js",
                "function f(a) {\n  return a.next.value; // here\n}\nf({});\n",
            ),
            ("text.js", "const n = 1;\nthrow 'empty'; // here\n"),
        ],
    );
}

#[test]
fn a_checking_build_gives_the_line_and_the_cause_and_no_verdict() {
    if !have(&["gcc", "g++"]) {
        return;
    }
    let rows = [
        (
            "index.c",
            "int a[5];",
            "a[n * 100000000] = 1; // here",
            "RE",
            json!({"kind": "index", "index": 200000000, "length": 5}),
        ),
        (
            "zero.c",
            "",
            "int big = n * 2000000000;\nn = 7 / (n - 2); // here",
            "RE",
            json!({"kind": "division-by-zero"}),
        ),
        (
            "null.c",
            "int *volatile p;",
            "n = *p; // here",
            "RE",
            json!({"kind": "null-pointer"}),
        ),
        (
            "scanf.c",
            "",
            "sscanf(\"7\", \"%d\", n * 100000); // here",
            "RE",
            json!({"kind": "bad-pointer"}),
        ),
        (
            "twice.c",
            "void *volatile p;",
            "p = malloc(4);\nfree(p);\nfree(p); // here",
            "RE",
            json!({"kind": "double-free"}),
        ),
        (
            "assert.c",
            "#include <assert.h>",
            "assert(n < 0); // here",
            "RE",
            json!(null),
        ),
        (
            "exit.c",
            "void fail(void) {\n  exit(1); // here\n}",
            "fail();",
            "RE",
            json!(null),
        ),
        (
            "endless.c",
            "volatile int v;\nvoid f(int n) {\n  v = n;\n  f(n + 1); // here\n  v = n;\n}",
            "f(n);",
            "MLE",
            json!({"kind": "endless-recursion"}),
        ),
        (
            "at.cpp",
            "#include <vector>",
            "n = std::vector<int>(2).at(n); // here",
            "RE",
            json!(null),
        ),
        (
            "top.cpp",
            "#include <queue>",
            "std::priority_queue<int> q;\nn = q.top(); // here",
            "RE",
            json!({"kind": "empty-container"}),
        ),
    ];
    let sources = rows
        .each_ref()
        .map(|(_, before, mistake, ..)| native(before, mistake));
    let files = Vec::from_iter(
        rows.iter()
            .zip(&sources)
            .map(|(row, source)| (row.0, &**source)),
    );
    let bench = problem("");
    for (result, (name, .., verdict, cause)) in assert_placed(&bench, &files).iter().zip(&rows) {
        let case = &result["cases"][0];
        assert_eq!(
            (&case["verdict"], &case["cause"]),
            (&json!(verdict), cause),
            "{name}"
        );
        assert_eq!(result["deductions"], json!([]));
    }
    let printed = bench.judge(&["run", "p", "null.c"]);
    printed
        .prints("crashed at: null.c:8: it follows a null pointer")
        .prints("n = *p;");
}

#[test]
fn a_call_or_a_test_that_crashes_names_the_students_file() {
    if !have(&["python3", "javac", "g++", "node"]) {
        return;
    }
    let bench = Bench::workspace();
    bench.write(
        "problems/p/cases/sample/cases.toml",
        "[[case]]\ncall = 'first(0)'\nreturns = '1'\n",
    );
    let python = "print('test')\ndef first(n):\n    return [][n]  # here\n";
    assert_placed(
        &bench,
        &[
            ("20260001_과제.py", python),
            (
                "First.java",
                "package a.b;\nclass First {\n  static int first(int n) {\n    return 1 / n; // here\n  }\n}\n",
            ),
            (
                "first.cpp",
                "#include <vector>\nint first(int n) {\n  return std::vector<int>().at(n); // here\n}\nint main() {}\n",
            ),
            (
                "first.js",
                "function first(n) {\n  return n.a.b; // here\n}\n",
            ),
        ],
    );

    let bench = Bench::workspace();
    let tests = "import unittest\nfrom lists import first\nclass T(unittest.TestCase):\n    def test(self):\n        first(0)\n";
    bench.write("problems/p/tests/test_lists.py", tests);
    let has_pytest = std::process::Command::new("python3")
        .args(["-s", "-c", "import pytest"])
        .status();
    let has_pytest = available("pytest", has_pytest.is_ok_and(|it| it.success()));
    for kind in ["unittest", "pytest"]
        .into_iter()
        .take(1 + usize::from(has_pytest))
    {
        bench.write("problems/p/problem.toml", format!("suite.kind = '{kind}'"));
        assert_placed(&bench, &[("my_lists.py", python)]);
    }
}

#[test]
fn a_student_sees_the_line_for_a_sample_and_nothing_for_a_secret_case() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = problem("[[rules]]\nname = 'no memory errors'\ncheck = 'memory'\ncost = 10\n");
    bench.write(
        "judge.toml",
        "[assignments.hw]\nproblems = ['p']\nfeedback.language = 'ko'\n",
    );
    let crash = |when: &str| {
        native(
            "int a[3];",
            &format!("a[atoi({when} ? \"111111111\" : \"0\") * n] = 1;"),
        )
    };
    bench.write("class/example-1/p.c", crash("n == 2"));
    bench.write("class/example-2/p.c", crash("n == 5"));
    bench.judge(&["grade", "class"]).exits(0);
    let [open, secret] = [1, 2].map(|it| bench.read(format!("grades/feedback/example-{it}.html")));
    assert_shows(
        open,
        &["오류 위치", "p.c:8", "크기가 3인 배열의 222222222번 칸"],
        &[],
    );
    assert_shows(
        secret,
        &["no memory errors", "−10", "비공개 테스트에서"],
        &["p.c:8", "555555555", "오류 위치"],
    );
    assert_shows(
        bench.read("grades/report.html"),
        &["index 555555555 of an array of 3"],
        &[],
    );
    let exported = bench.judge(&["export", "gradescope-results", "grades/results.json"]);
    assert_shows(
        exported.json(),
        &["no memory errors (-10)", "p.c:8"],
        &["555555555"],
    );
}

#[test]
fn only_warnings_of_likely_bugs_are_shown() {
    if !have(&["gcc", "javac"]) {
        return;
    }
    let source = native(
        "#pragma warning(disable: 4996)\nvoid f(void) { int unused; }",
        "if (n = 3) n++;",
    );
    let java = "public class Main { public static void main(String[] args) {\nif (args.length > 0);\nnew java.util.ArrayList().add(1);\n} }";
    let bench = problem("");
    let results = run(&bench, &[], &[("a.c", &source), ("Main.java", java)]);
    assert_shows(
        &results[0]["warnings"],
        &["a.c:9", "parentheses", "main"],
        &["unused", "pragma", "‘f’"],
    );
    assert_shows(
        &results[1]["warnings"],
        &["Main.java:2", "empty statement"],
        &["unchecked"],
    );
    bench.judge(&["run", "p", "a.c"]).prints("parentheses");
}

#[test]
fn the_message_names_what_was_thrown() {
    if !have(&["javac", "node", "g++"]) {
        return;
    }
    let java = "class A {\n  static int n = 1 / \"\".length(); // here\n  public static void main(String[] a) {}\n}\n";
    let files = [
        ("A.java", java),
        ("text.js", "throw '비었음'; // here\n"),
        ("과제 1.mjs", "\nnull.next; // here\n"),
        ("a.cpp", &native("", "throw \"empty\"; // here")),
    ];
    let words = [
        "/ by zero",
        "비었음",
        "TypeError: Cannot read",
        "nothing caught",
    ];
    for (result, words) in assert_placed(&problem(""), &files).iter().zip(words) {
        assert_shows(&result["message"], &[words], &[]);
    }

    let bench = Bench::workspace();
    let case = "[[case]]\ncall = 'first(null)'\nreturns = '1'\n";
    bench.write("problems/p/cases/sample/cases.toml", case);
    let result = &run(
        &bench,
        &[],
        &[("a.js", "function first(a) { return a.next; }\n")],
    )[0];
    assert_shows(&result["message"], &["TypeError: Cannot read"], &[]);
}

#[test]
fn a_large_array_and_a_variable_without_a_value_are_named_as_causes() {
    if !have(&["gcc"]) {
        return;
    }
    let large = native(
        "void f(int n) { // here\n  volatile int a[30000][30000];\n  a[n][n] = 1;\n}",
        "f(n);",
    );
    let result = &assert_placed(&problem(""), &[("large.c", &large)])[0];
    assert_eq!(result["cases"][0]["cause"]["kind"], "large-variable");

    let flag = ["-ftrivial-auto-var-init=pattern", "-E", "-xc", "/dev/null"];
    let probe = std::process::Command::new("gcc").args(flag).output();
    if !available("GCC 12", probe.is_ok_and(|it| it.status.success())) {
        return;
    }
    // What a stack holds is chance, so the plain build is made to crash, and the first check not to.
    let unset = native(
        "int a[3];\n\
         void f(void) {\n  int i;\n  if (i == (int)0xfefefefe) a[i] = 1; // here\n}",
        "#ifdef __OPTIMIZE__\nabort();\n#endif\nf();",
    );
    let result = &assert_placed(&problem(""), &[("unset.c", &unset)])[0];
    assert_eq!(result["cases"][0]["cause"]["kind"], "uninitialised");
}
