//! Importing the tests that teachers already have.

use crate::*;

#[test]
fn a_folder_with_arguments_messages_and_statuses() {
    let bench = Bench::workspace();
    for (name, text) in [
        ("1.in", "\u{feff}b\r\na\r\n"),
        ("1.out", "a\r\nb\r\n"),
        ("1.err", ""),
        ("1.rc", "0\r\n"),
        ("2.args", "-r 'two words.txt'\n"),
        ("two words.txt", "a\nb\n"),
        ("2.out", "b\na\n"),
        ("3.run", "./sort tests/3.in\n"),
        ("3.in", "d\nc\n"),
        ("3.out", "c\nd\n"),
        ("10.args", "absent"),
        ("10.err", "no file\n"),
        ("10.rc", "1"),
        ("11.run", "./sort | head"),
    ] {
        bench.write(format!("tests/{name}"), text);
    }
    let imported = bench
        .judge(&["import", "tests", "p", "--samples", "1"])
        .exits(0);
    imported
        .prints("1 sample and 3 secret cases")
        .complains("need a shell; write them in cases.toml: 11");
    let right = r#"sort "$@" 2>/dev/null || { echo no file >&2; exit 1; }"#;
    assert_eq!(verdicts(&of_script(&bench, right)), "AC AC AC AC");
    assert_eq!(
        verdicts(&of_script(&bench, "sort; echo debug >&2")),
        "WA WA WA WA"
    );
}

#[test]
fn github_classrooms_input_and_output_tests() {
    let bench = Bench::workspace();
    let tests = serde_json::json!({"tests": [
        {"name": "I/O", "setup": "", "run": "python3 main.py", "input": "2", "output": "got 2", "comparison": "included", "timeout": 10, "points": 1},
        {"name": "I/O", "run": "python3 main.py 'a b'", "input": "", "output": "a b: got .\r\n", "comparison": "exact", "points": 3},
        {"name": "regex", "run": "python3 main.py", "input": "7\n", "output": "got \\d", "comparison": "regex", "points": 6},
        {"name": "unit", "run": "pytest", "input": "", "output": "", "comparison": "included", "points": 50},
    ]});
    bench.write(
        "hw/.github/classroom/autograding.json",
        format!("\u{feff}{tests}"),
    );
    bench
        .judge(&["import", "hw", "p"])
        .exits(0)
        .complains("left out the test `unit`");
    let result = of_script(&bench, r#"echo "$1: got $(cat).""#);
    assert_eq!(
        (verdicts(&result), &result["score"]),
        ("AC AC AC".into(), &10.into())
    );
    assert_eq!(of_script(&bench, "echo got 5")["score"], 6);

    let built = serde_json::json!({"tests": [{"setup": "make clean && make hello", "run": "./hello", "output": "hi"}]});
    bench.write("built.json", built.to_string());
    bench.judge(&["import", "built.json", "hello"]).exits(0);
    bench
        .judge(&["show", "hello"])
        .exits(0)
        .prints("make hello");
}

#[test]
fn a_run_folders_written_files_descriptions_and_signals() {
    let bench = Bench::workspace();
    for (name, text) in [
        ("1.run", "./copy tests/1.in tests-out/1.other"),
        ("1.in", "a\n"),
        ("1.other", "a\n"),
        ("1.desc", "copies one line\n"),
        ("2.run", "./copy tests/1.in nowhere/2"),
        ("2.rc", "1"),
        ("3.args", "crash"),
        ("3.rc", "139"),
    ] {
        bench.write(format!("tests/{name}"), text);
    }
    let imported = bench.judge(&["import", "tests", "p"]).exits(0);
    imported.complains("a signal is always RE; change their `exit` or remove them: 3");
    assert_eq!(verdicts(&of_script(&bench, r#"cp "$@""#)), "AC AC WA");
    bench.write("idle", script("true"));
    bench
        .judge(&["run", "p", "idle"])
        .prints("WA on secret/1")
        .prints("copies one line");
}

#[test]
fn classroom_ignores_the_blanks_before_an_exact_answer() {
    let bench = Bench::workspace();
    let tests = serde_json::json!({"tests": [{"run": "./a", "output": "\r\n  a.\r\nb", "comparison": "exact"}]});
    bench.write("a.json", tests.to_string());
    bench.judge(&["import", "a.json", "p"]).exits(0);
    for (printed, verdict) in [
        (r"\n  a.\nb\n", "AC"),
        (r"a.\nb", "AC"),
        (r"ax\nb", "WA"),
        (r"a.\nb\nc", "WA"),
    ] {
        let result = of_script(&bench, &format!("printf '{printed}'"));
        assert_eq!(verdicts(&result), verdict, "{printed}");
    }
}

#[test]
fn classroom_tests_that_are_no_one_problem_get_a_short_remedy() {
    let bench = Bench::workspace();
    let import = |runs: &[&str]| {
        let tests = runs
            .iter()
            .map(|run| serde_json::json!({"run": run, "output": "a"}));
        bench.write(
            "a.json",
            serde_json::json!({"tests": Vec::from_iter(tests)}).to_string(),
        );
        bench.judge(&["import", "a.json", "p"])
    };
    import(&["./a | sort"; 30])
        .exits(2)
        .complains("and 29 more");
    import(&["./a", "./b"])
        .exits(0)
        .complains("import the file once for each");
}
