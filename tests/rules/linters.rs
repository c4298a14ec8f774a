//! A rule's `command`.

use super::*;

const RIGHT: &str = "print(2 * int(input()))\n";
/// It objects to each line that holds the word in `style.txt`.
const LINTER: &str =
    "#!/bin/sh\nword=$(cat \"$1\") || exit 2\nshift\n! grep -Hn \"$word\" \"$@\"\n";

fn linted(command: &str) -> Bench {
    let bench = problem(&format!(
        "[[rules]]\nname = 'style'\ncommand = {command}\ncost = 5\n"
    ));
    bench.write("problems/p/lint.sh", LINTER);
    bench.write("problems/p/style.txt", "TODO");
    bench
}

#[test]
fn a_linter_sees_the_files_as_they_were_handed_in() {
    if !have(&["python3"]) {
        return;
    }
    let bench = linted("['./lint.sh', 'style.txt', '{sources}']");
    let untidy = format!("{RIGHT}# TODO <b>정리</b>\r\n");
    let results = run(
        &bench,
        &[],
        &[
            ("tidy.py", RIGHT),
            ("a/과제 1.py", &untidy),
            ("a/style.txt", "none"),
        ],
    );
    assert_eq!(results[0]["score"], 100);
    assert_eq!(deductions(&results[1]), ["style 과제 1.py:2 -5"]);
    bench.write("class/example-1/p.py", &untidy);
    bench.judge(&["grade", "class", "--problem", "p"]).exits(0);
    let page = bench.read("grades/feedback/example-1.html");
    assert_shows(
        page,
        &["does not pass lint.sh", "p.py:2:# TODO", "정리"],
        &["<b>정리"],
    );

    bench.write("problems/p/style.txt", "FIXME");
    assert_eq!(bench.result("p", "a")["score"], 100);
}

#[test]
fn a_linter_that_is_absent_or_fails_in_itself_is_not_the_students_fault() {
    if !have(&["python3"]) {
        return;
    }
    for (command, words) in [
        (
            "['no-such-linter', '{sources}']",
            "there is no `no-such-linter` on PATH",
        ),
        ("['sh', '-c', 'no-such-linter']", "status 127"),
        ("['sh', '-c', 'kill -SEGV $$']", "SIGSEGV"),
        (
            r#"['sh', '-c', 'test -s "$0" || exit 0; sh -c "kill -SEGV \$\$"; exit $?', '{sources}']"#,
            "status 139",
        ),
        // Checkstyle ends so on a source that is newer than its parser.
        (
            r#"['sh', '-c', 'printf "while processing $0\n\tat a.Checker.process(Checker.java:221)\n"; exit 254', '{sources}']"#,
            "Checker.java:221",
        ),
        ("['./lint.sh', 'absent.txt', '{sources}']", "absent.txt"),
        (
            "['python3', '-m', 'no_such_linter', '{sources}']",
            "No module named",
        ),
        (
            "['python3', '-c', 'import sys; open(sys.argv[1]).nothing(sys.argv)', '{sources}']",
            "Traceback",
        ),
    ] {
        let result = &run(&linted(command), &[], &[("a.py", RIGHT)])[0];
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&json!("JE"), &json!(null)),
            "{command}"
        );
        assert_shows(
            &result["message"],
            &["the rule `style` cannot be checked", words],
            &[],
        );
    }
}

#[test]
fn a_linter_is_confined_and_may_object_in_silence() {
    if !have(&["python3"]) {
        return;
    }
    let bench = linted("['grep', '-q', 'Author:', '{sources}']");
    let signed = format!("# Author: an example student\n{RIGHT}");
    let results = run(&bench, &[], &[("a.py", &signed), ("b.py", RIGHT)]);
    assert_eq!([&results[0]["score"], &results[1]["score"]], [100, 95]);

    let answer = bench.path("problems/p/cases/secret/1.out");
    let command = format!("['sh', '-c', '! cat {} 2>/dev/null']", answer.display());
    bench.write(
        "problems/p/problem.toml",
        format!("[[rules]]\nname = 'r'\ncommand = {command}"),
    );
    assert_eq!(bench.result("p", "a.py")["deductions"], json!([]));
}

#[test]
fn ruff_reads_python_alone_and_the_teachers_settings() {
    let tools = common::repository("target/lint/bin");
    if !have(&["python3", "gcc"]) || !available("ruff in target/lint", tools.join("ruff").exists())
    {
        return;
    }
    let bench = linted(&format!(
        "['{}/ruff', 'check', '{{sources}}']",
        tools.display()
    ));
    let unused = format!("import os\n{RIGHT}");
    let files = [
        ("a.c", &*native("", "")),
        ("a.py", RIGHT),
        ("b/b.py", &unused),
        ("b/ruff.toml", "lint.select = []"),
    ];
    let results = run(&bench, &[], &files);
    assert_eq!([&results[0]["score"], &results[1]["score"]], [100, 100]);
    assert_eq!(deductions(&results[2]), ["style b.py:1 -5"]);
    bench.write("problems/p/ruff.toml", "lint.select = []");
    assert_eq!(bench.result("p", "b")["score"], 100);
    bench.write("problems/p/ruff.toml", "lint.select = ['no such check']");
    assert_eq!(bench.result("p", "b")["verdict"], "JE");
}

#[test]
fn a_script_is_named_and_may_pipe_into_grep() {
    if !have(&["python3"]) {
        return;
    }
    let bench = linted("['sh', 'signed.sh', '{sources}']");
    bench.write(
        "problems/p/signed.sh",
        "cat \"$@\" | grep Author >/dev/null\n",
    );
    let signed = format!("# Author: an example student\n{RIGHT}");
    let results = run(&bench, &[], &[("a.py", &signed), ("b.py", RIGHT)]);
    assert_eq!([&results[0]["score"], &results[1]["score"]], [100, 95]);
    assert_eq!(
        results[1]["deductions"][0]["message"],
        "it does not pass signed.sh"
    );
}

#[test]
fn a_file_of_java_is_linted_under_the_name_of_its_class() {
    if !have(&["javac", "java"]) {
        return;
    }
    let bench = linted("['javac', '-Xlint:empty', '-Werror', '{sources}']");
    let program = "public class Twice { public static void main(String[] args) {\n\
                   System.out.println(2 * new java.util.Scanner(System.in).nextInt());\n} }\n";
    let untidy = program.replace("\n} }", "\nif (args == null); } }");
    let results = run(&bench, &[], &[("1_a.java", program), ("2_b.java", &untidy)]);
    assert_eq!(results[0]["score"], 100, "{:#}", results[0]);
    assert_eq!(deductions(&results[1]), ["style 2_b.java:3 -5"]);
}
