//! The teacher's side: answers from the reference, and mistakes in calls and tests.

use crate::*;

const TESTS: &str = "import unittest\nfrom calc import add\nclass T(unittest.TestCase):\n    def test_a(self): self.assertEqual(add(1, 1), 2)\n";

#[test]
fn verify_records_what_the_reference_returns_raises_and_prints() {
    if !have(&["javac"]) {
        return;
    }
    let bench = calls(&[
        ("", "pair(1)", ""),
        ("", "pair(0)", ""),
        ("", "show(2)", ""),
    ]);
    let reference = "class A { static int[] pair(int n) { return new int[] {n, 2 / n}; } static void show(int n) { System.out.print(n); } }";
    bench.write("problems/p/solutions/accepted/A.java", reference);
    bench
        .judge(&["verify", "p"])
        .exits(1)
        .prints("expects nothing");
    bench.judge(&["verify", "p", "--fix"]).exits(0);
    let shown = [
        r#"returns = "[1, 2]""#,
        r#"raises = "ArithmeticException""#,
        r#"stdout = "2""#,
    ];
    assert_shows(
        bench.read("problems/p/cases/secret/cases.toml"),
        &shown,
        &["null", "stderr"],
    );
}

#[test]
fn a_mistake_in_a_call_names_its_line_and_remedy() {
    for (case, complaint) in [
        ("returns = '1'", "has no `call`"),
        (
            "raises = 'a b'\ncall = 'f()'",
            "not the name of an exception",
        ),
        ("returns = '[1, 2'\ncall = 'f()'", "not a value"),
        (
            "raises = 'E'\nreturns = 1\ncall = 'f()'",
            "either returns or raises",
        ),
        ("args = ['a']\ncall = 'f()'", "neither `args` nor `exit`"),
    ] {
        let bench = problem(
            "",
            &[("cases/secret/cases.toml", &format!("[[case]]\n{case}\n"))],
        );
        bench
            .judge(&["show", "p"])
            .exits(2)
            .complains(complaint)
            .complains("cases.toml:2");
    }
}

#[test]
fn a_test_that_the_reference_fails_is_a_finding_and_no_students_verdict() {
    if !have(&["python3"]) {
        return;
    }
    let tests = format!(
        "{TESTS}    def test_b(self): self.assertEqul(add(1, 2), 3)\nsetattr(T, 'test_made', lambda self: None)\n"
    );
    let right = "def add(a, b): return a + b\n";
    let bench = suite(
        "unittest",
        &[
            ("tests/test_calc.py", &tests),
            ("solutions/accepted/calc.py", right),
        ],
    );
    bench
        .judge(&["verify", "p"])
        .exits(1)
        .prints("test_calc.py:5")
        .prints("assertEqul")
        .prints("test_made");
    let results = check(&bench, &[("a.py", right, "AC JE")]);
    assert_shows(&results[0]["message"], &["judge verify p"], &[]);
    assert_eq!(results[0]["score"], Value::Null);
}

#[test]
fn a_mistake_in_a_suite_is_an_error() {
    suite("pytest", &[])
        .judge(&["show", "p"])
        .exits(2)
        .complains("`tests` is not a folder of tests");
    let bench = suite("junit", &[("tests/test_calc.py", TESTS)]);
    bench
        .judge(&["show", "p"])
        .exits(2)
        .complains("holds no test for JUnit");
    let bench = suite(
        "unittest",
        &[(
            "tests/test_calc.py",
            &TESTS.replace("    def", "    @weight(N)\n    def"),
        )],
    );
    bench
        .judge(&["show", "p"])
        .exits(2)
        .complains("test_calc.py:4")
        .complains("not a plain number");
}

#[test]
fn stress_says_why_it_cannot_make_up_a_test() {
    let right = "def add(a, b): return a + b\n";
    let bench = suite(
        "unittest",
        &[
            ("tests/test_calc.py", TESTS),
            ("solutions/accepted/calc.py", right),
        ],
    );
    bench.write("a.py", right);
    bench
        .judge(&["stress", "p", "a.py"])
        .exits(2)
        .complains("is a unit test");
}

#[test]
fn the_template_of_a_suite_works_once_it_has_a_reference() {
    if !have(&["python3"]) {
        return;
    }
    let bench = Bench::workspace();
    bench.judge(&["new", "p", "--style", "suite"]).exits(0);
    bench.write(
        "problems/p/solutions/accepted/a.py",
        "def square(x): return x * x\n",
    );
    bench.judge(&["verify", "p"]).exits(0);
}
