//! The judge's own problem format: cases, groups and provided files.

mod common;

use common::{Bench, have};
use serde_json::Value;

/// Prints its input, but for the words in `fails`.
fn echo_but(bench: &Bench, problem: &str, fails: &str) -> Value {
    bench.write_executable(
        "echo.sh",
        format!(
            "#!/bin/sh\nread word\ncase ' {fails} ' in *\" $word \"*) ;; *) echo $word;; esac\n"
        ),
    );
    bench.result(problem, "echo.sh")
}

/// Each case's input and answer is its own last name.
fn with_cases(settings: &str) -> Bench {
    let bench = Bench::workspace();
    bench.write("problems/p/problem.toml", settings);
    for case in [
        "sample/s",
        "secret/a/a1",
        "secret/a/a2",
        "secret/b/b1",
        "secret/b/deep/b2",
        "secret/c/c1",
    ] {
        for extension in ["in", "out"] {
            bench.write(
                format!("problems/p/cases/{case}.{extension}"),
                format!("{}\n", case.rsplit('/').next().unwrap()),
            );
        }
    }
    bench
}

#[test]
fn a_bare_folder_of_cases_is_a_problem() {
    let bench = Bench::new();
    for (input, answer) in [("10.in", "10.out"), ("2.IN", "2.ans"), ("1.in", "1.out")] {
        bench.write(format!("숙제 1/{input}"), format!("{input}\n"));
        bench.write(format!("숙제 1/{answer}"), format!("{input}\n"));
    }
    bench.write("숙제 1/._1.in", "litter");
    let result = echo_but(&bench, "숙제 1", "10.in");
    let names: Vec<_> = result["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["name"].as_str().unwrap())
        .collect();
    assert_eq!(
        (names, &result["score"], &result["problem"]),
        (vec!["1", "2", "10"], &66.67.into(), &"숙제 1".into())
    );
}

#[test]
fn files_that_leave_a_grade_in_doubt_are_refused() {
    for (file, words) in [
        (
            "cases/secret/a/a1.ans",
            "both belong to the case secret/a/a1",
        ),
        ("cases/secret/9.in.txt", "rename it to 9.in"),
        ("provided/pyhton/main.py", "did you mean `python`?"),
    ] {
        let bench = with_cases("");
        bench.write(format!("problems/p/{file}"), "other\n");
        bench.judge(&["show", "p"]).exits(2).complains(words);
    }
    let bench = Bench::workspace().with_sum_problem();
    bench.write("problems/sum/problem.toml.txt", "[limits]\ntime = '5s'\n");
    bench
        .judge(&["show", "problems/sum"])
        .exits(2)
        .complains("rename it to problem.toml");
}

#[test]
fn groups_have_points_rules_and_dependencies() {
    let bench = with_cases(
        "[groups.a]\npoints = 10\nscoring = 'all-or-nothing'\nrequires = ['sample']\n\
         [groups.b]\npoints = 30\nrequires = ['a']\n\
         [groups.'secret/c']\npoints = 20\n",
    );
    for (fails, score) in [
        ("", 60),
        ("c1", 40),
        ("b2", 45),
        ("a2", 20),
        ("s", 20),
        ("s c1", 0),
    ] {
        let result = echo_but(&bench, "p", fails);
        assert_eq!(
            (&result["score"], &result["max_score"]),
            (&score.into(), &60.into()),
            "failing {fails}"
        );
    }
}

#[test]
fn cases_without_points_share_what_is_left() {
    let bench = with_cases("[groups.a]\npoints = 40\n[groups.b]\nscoring = 'all-or-nothing'\n");
    for (fails, score) in [("s", 100), ("a1", 80), ("b1", 60), ("c1", 80)] {
        assert_eq!(
            echo_but(&bench, "p", fails)["score"],
            score,
            "failing {fails}"
        );
    }
}

#[test]
fn a_group_has_its_own_limits() {
    let bench = with_cases("[groups.b.limits]\noutput = '100B'\n");
    bench.write_executable(
        "padded.sh",
        "#!/bin/sh\nread word; printf '%500s\\n' $word\n",
    );
    let result = bench.result("p", "padded.sh");
    let verdicts: Vec<_> = result["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["verdict"].as_str().unwrap())
        .collect();
    assert_eq!(verdicts, ["AC", "AC", "AC", "OLE", "OLE", "AC"]);
}

#[test]
fn mistakes_in_groups_are_shown_with_their_line() {
    let table = [
        ("[groups.d]", 1, "no folder of cases is called `d`"),
        (
            "[groups.a]\nrequires = ['b']\n[groups.b]\nrequires = ['a']",
            4,
            "require itself",
        ),
        ("[groups.a]\npoints = 120", 2, "add up to 120"),
        (
            "points = 50\n[groups.secret]\npoints = 40",
            1,
            "add up to 40",
        ),
        ("[groups.b]\n[groups.'b/deep']", 2, "cases in common"),
        ("[groups.a]\npoints = -1", 2, "points are from 0"),
    ];
    for (settings, line, words) in table {
        with_cases(settings)
            .judge(&["show", "p"])
            .exits(2)
            .complains(words)
            .complains(&format!("problem.toml:{line}"));
    }
}

/// A toolchain, its language, the provided driver, a student's function, and a student's forged
/// driver.
type Homework = (
    &'static str,
    &'static str,
    (&'static str, &'static str),
    (&'static str, &'static str),
    &'static str,
);

const HOMEWORKS: [Homework; 4] = [
    (
        "gcc",
        "c",
        (
            "main.c",
            "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }",
        ),
        (
            "add.c",
            "#include \"add.h\"\nint add(int a, int b) { return a + b; }",
        ),
        "int main(void) { return 1; }",
    ),
    (
        "g++",
        "cpp",
        (
            "main.cpp",
            "#include <cstdio>\n#include \"add.h\"\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }",
        ),
        (
            "add.cpp",
            "#include \"add.h\"\nint add(int a, int b) { return a + b; }",
        ),
        "int main() { return 1; }",
    ),
    (
        "javac",
        "java",
        (
            "Main.java",
            "public class Main { public static void main(String[] args) { var in = new java.util.Scanner(System.in);\n\
             System.out.println(Adder.add(in.nextInt(), in.nextInt())); } }",
        ),
        (
            "Adder.java",
            "public class Adder { static int add(int a, int b) { return a + b; } public static void main(String[] own) {} }",
        ),
        "public class Main { public static void main(String[] args) {} }",
    ),
    (
        "python3",
        "python",
        (
            "main.py",
            "from adder import add\nprint(add(*map(int, input().split())))\n",
        ),
        (
            "adder.py",
            "def add(a, b): return a + b\nif __name__ == '__main__': print('my own test')\n",
        ),
        "print('forged')\n",
    ),
];

#[test]
fn provided_files_are_built_with_a_submission_and_cannot_be_replaced() {
    for (toolchain, language, driver, function, forged) in HOMEWORKS {
        if !have(&[toolchain]) {
            continue;
        }
        let bench = Bench::workspace().with_sum_problem();
        bench.write(
            format!("problems/sum/provided/{language}/{}", driver.0),
            driver.1,
        );
        bench.write(function.0, function.1);
        bench.write(format!("forger/{}", function.0), function.1);
        bench.write(format!("forger/{}", driver.0), forged);
        if language.starts_with('c') {
            bench.write(
                format!("problems/sum/provided/{language}/add.h"),
                "int add(int a, int b);\n",
            );
            bench.write("forger/add.h", "#error forged\n");
        }
        for submission in [function.0, "forger"] {
            let result = bench.result("sum", submission);
            assert_eq!(result["verdict"], "AC", "{result:#}");
        }
    }
}

#[test]
fn no_file_among_the_cases_is_ignored_in_silence() {
    let bench = with_cases("");
    for file in [
        "secret/a/a1.args",
        "secret/a/a2.args",
        "sample/s.rc",
        "README.md",
    ] {
        bench.write(format!("problems/p/cases/{file}"), "1\n");
    }
    let findings = bench.judge(&["verify", "p", "--format", "json"]).stdout;
    assert_eq!(findings.matches("ignored-file").count(), 2, "{findings}");
    bench.write("echo", "#!/bin/sh\nexec cat\n");
    bench
        .judge(&["run", "p", "echo"])
        .exits(0)
        .complains("a1.args: this file and 1 more")
        .complains("s.rc");

    for file in ["1.in", "1.out", "1.rc", "1.py", "notes.txt"] {
        bench.write(format!("bare/{file}"), "1\n");
    }
    let said = bench
        .judge(&["run", "bare", "echo"])
        .exits(0)
        .complains("1.rc")
        .stderr;
    assert!(
        !said.contains("1.py") && !said.contains("notes.txt"),
        "{said}"
    );
}

#[test]
fn settings_that_were_pasted_from_a_page_are_read() {
    let bench = with_cases("```toml\ntitle = ''\n[limits]\ntime\u{a0}= '3s'\n```\n");
    let shown = bench
        .judge(&["show", "p", "--format", "json"])
        .exits(0)
        .json();
    assert!(
        shown["problem"]["time_ms"] == 3000 && shown["problem"]["title"] == "p",
        "{shown}"
    );
    with_cases("points = '50'")
        .judge(&["show", "p"])
        .exits(2)
        .complains("write the number without quotes");
}
