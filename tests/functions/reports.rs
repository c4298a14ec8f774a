//! What a class is graded on, and what its students are shown.

use crate::*;

/// It fails with all that it can read of its own build.
const SNOOP: &str = "import glob, os
def add(a, b):
    files = glob.glob(os.path.dirname(__file__) + '/**/*', recursive=True)
    texts = [open(f).read() for f in files if os.path.isfile(f)]
    raise Exception([line for text in texts for line in text.splitlines() if 'HIDDEN' + '_' in line or 'SHOWN' + '_' in line])
";

fn test_file(text: &str) -> String {
    format!(
        "import unittest\nfrom calc import add\nclass T(unittest.TestCase):\n    def test_{text}(self): self.assertEqual(add('{text}', ''), '{text}')\n"
    )
}

#[track_caller]
fn assert_only_samples_are_shown(bench: &Bench) {
    bench.write("class/kim/p.py", SNOOP);
    bench.judge(&["grade", "class", "--junit", "out.xml"]);
    assert_shows(
        bench.read("grades/feedback/kim.html"),
        &["SHOWN_", "Exception"],
        &["HIDDEN_"],
    );
    assert_shows(bench.read("grades/report.html"), &["HIDDEN_"], &[]);
    assert_shows(bench.read("out.xml"), &["HIDDEN_"], &[]);
    assert_shows(
        bench.judge(&["show", "p"]).stdout,
        &["SHOWN_"],
        &["HIDDEN_"],
    );
    bench
        .judge(&["export", "handout", "p", "--out", "handout"])
        .exits(0);
    let files = walkdir::WalkDir::new(bench.path("handout"))
        .into_iter()
        .flatten();
    let texts: String = files
        .filter_map(|file| std::fs::read_to_string(file.path()).ok())
        .collect();
    assert_shows(texts, &["SHOWN_"], &["HIDDEN_"]);
}

#[test]
fn a_sample_test_cannot_be_made_to_quote_a_secret_one() {
    if have(&["python3"]) {
        let files = [
            ("tests/sample/test_a.py", &*test_file("SHOWN_")),
            ("tests/test_b.py", &test_file("HIDDEN_")),
        ];
        assert_only_samples_are_shown(&suite("unittest", &files));
    }
}

#[test]
fn a_sample_call_cannot_be_made_to_quote_a_secret_one() {
    if have(&["python3"]) {
        let bench = calls(&[("", "add('HIDDEN_', '')", r#"returns = '"NEVER_THERE"'"#)]);
        bench.write(
            "problems/p/cases/sample/cases.toml",
            list(&[("", "add('SHOWN_', '')", "returns = 1")]),
        );
        assert_only_samples_are_shown(&bench);
        let seeker = SNOOP.replace("HIDDEN", "NEVER");
        assert_shows(
            &check(&bench, &[("a.py", &seeker, "RE RE")])[0]["cases"][1]["message"],
            &["SHOWN_"],
            &["NEVER_THERE"],
        );
    }
}

#[test]
fn a_compiler_cannot_be_made_to_quote_a_secret_call() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = calls(&[("", "length(\"HIDDEN_\")", "returns = 7")]);
    bench.write("class/kim/p.c", "int length(const char *text) { return 7; }\n#line 9 \"judge_calls.c\"\nint a = ;\n#line 10\nint b = ;\n#line 8\nint c = ;\n#line 7\nint d = ;\n#line 6\nint e = ;");
    bench.judge(&["grade", "class"]);
    assert_shows(
        bench.read("grades/feedback/kim.html"),
        &["expected expression"],
        &["HIDDEN_"],
    );
}

#[test]
fn each_problem_gets_its_own_file_and_its_helpers() {
    if !have(&["python3"]) {
        return;
    }
    let bench = calls(&[
        ("", "solution(3)", "returns = 9"),
        ("", "extra()", "returns = 1"),
    ]);
    bench.write(
        "problems/q/cases/secret/cases.toml",
        list(&[("", "solution(3)", "returns = 6")]),
    );
    bench.write("class/kim/p.py", "def solution(n): return n * n\n");
    bench.write("class/kim/more.py", "def extra(): return 1\n");
    bench.write("class/kim/q.py", "def solution(n): return n + n\n");
    let results = bench.judge(&["grade", "class", "--format", "json"]).json();
    assert_eq!(
        [0, 1].map(|index| verdicts(&results["results"][index])),
        ["AC AC", "AC"],
        "{results:#}"
    );
}

#[test]
fn an_autograder_holds_the_whole_suite_and_names_its_packages() {
    let bench = suite("pytest", &[("tests/test_b.py", &test_file("HIDDEN_"))]);
    bench.write("small", "");
    let ran = bench.judge(&[
        "export",
        "gradescope",
        "p",
        "--binary",
        "small",
        "--out",
        "a.zip",
    ]);
    ran.exits(0).complains("--apt python3-pytest");
    let zip = std::fs::read(bench.path("a.zip")).unwrap();
    assert_shows(
        String::from_utf8_lossy(&zip),
        &["problems/p/tests/test_b.py"],
        &[],
    );
}
