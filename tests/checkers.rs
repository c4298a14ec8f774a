//! Built-in comparisons, and checker programs under both protocols.

mod common;

use common::{Bench, have};
use serde_json::Value;

/// A problem `p` with one case and these keys under `[checker]`.
fn problem(checker: &str, answer: &str) -> Bench {
    let bench = Bench::workspace();
    bench.write("problems/p/problem.toml", format!("[checker]\n{checker}\n"));
    bench.write("problems/p/cases/secret/1.in", "12\n");
    bench.write("problems/p/cases/secret/1.out", answer);
    bench
}

/// The result of a submission that prints `output`.
fn printing(bench: &Bench, output: &str) -> Value {
    bench.write_executable("print.sh", format!("#!/bin/sh\nprintf -- '{output}'\n"));
    bench.result("p", "print.sh")
}

#[track_caller]
fn check(result: &Value, verdict: &str, words: &str) {
    assert_eq!(result["verdict"], verdict, "{result:#}");
    assert!(
        result["message"].as_str().unwrap().contains(words),
        "{result:#}"
    );
}

#[test]
fn built_in_comparisons() {
    let table = [
        ("", "1 2\n", "1\\r\\n\\n2", "AC"),
        ("", "yes\n", "YES", "WA"),
        ("", "0.5\n", "0.50", "WA"),
        ("ignore_case = true", "yes\n", "YES", "AC"),
        ("tolerance = 1e-3", "1000 0\n", "1000.9 -0.0005", "AC"),
        ("tolerance = 1e-3", "1\n", "nan", "WA"),
        ("absolute_tolerance = 1e-3", "1000\n", "1000.9", "WA"),
        ("relative_tolerance = 1e-3", "0\n", "0.0005", "WA"),
        ("kind = 'lines'", "1 2\n3\n", "1 2  \\n3\\n\\n", "AC"),
        ("kind = 'lines'", "1 2\n3\n", "1  2\\n3\\n", "PE"),
        ("kind = 'lines'", "1 2\n3\n", "1 2\\n4\\n", "WA"),
        ("kind = 'exact'", "1 2\n", "1 2\\n", "AC"),
        ("kind = 'exact'", "1 2\n", "1 2", "PE"),
        (
            "kind = 'kattis'\nargs = ['float_tolerance', '0.1']",
            "Yes 1\n",
            "yes 1.05",
            "AC",
        ),
    ];
    for (checker, answer, output, verdict) in table {
        assert_eq!(
            printing(&problem(checker, answer), output)["verdict"],
            verdict,
            "{checker}: {output}"
        );
    }
}

/// Each accepts any proper divisor of the input.
const DIVISOR_CHECKERS: [(&str, &str, &str, &str); 6] = [
    (
        "testlib",
        "check.c",
        "gcc",
        r#"#include <stdio.h>
        int main(int argc, char **argv) {
            int n, d;
            if (fscanf(fopen(argv[1], "r"), "%d", &n) != 1) return 3;
            if (fscanf(fopen(argv[2], "r"), "%d", &d) != 1) return 2;
            if (d > 1 && d < n && n % d == 0) return 0;
            fprintf(stderr, "wrong answer %d is no divisor", d);
            return 1;
        }"#,
    ),
    (
        "testlib",
        "check.py",
        "python3",
        "import sys\nn, d = (int(open(name).read()) for name in sys.argv[1:3])\nif n % d: sys.exit(f'{d} is no divisor')\n",
    ),
    (
        "testlib",
        "Check.java",
        "javac",
        r#"import java.nio.file.*;
        public class Check {
            public static void main(String[] args) throws Exception {
                int n = Integer.parseInt(Files.readString(Path.of(args[0])).trim());
                int d = Integer.parseInt(Files.readString(Path.of(args[1])).trim());
                if (n % d != 0) { System.err.println(d + " is no divisor"); System.exit(1); }
            }
        }"#,
    ),
    (
        "testlib",
        "check.js",
        "node",
        "const [n, d] = process.argv.slice(2, 4).map(name => JSON.parse(require('fs').readFileSync(name, 'utf8')));\n\
         if (n % d) { console.error(`${d} is no divisor`); process.exit(1); }\n",
    ),
    (
        "kattis",
        "validate.py",
        "python3",
        "import sys\nn, d = int(open(sys.argv[1]).read()), int(input())\n\
         if n % d: open(sys.argv[3] + 'judgemessage.txt', 'w').write(f'{d} is no divisor')\nsys.exit(43 if n % d else 42)\n",
    ),
    (
        "kattis",
        "validate.sh",
        "sh",
        "#!/bin/sh\nread n < \"$1\"; read d\n[ $((n % d)) = 0 ] && exit 42\necho \"$d is no divisor\" > \"$3judgemessage.txt\"; exit 43\n",
    ),
];

fn with_checker(kind: &str, name: &str, source: &str) -> Bench {
    let bench = problem(&format!("kind = '{kind}'\nprogram = '{name}'"), "2\n");
    bench.write(format!("problems/p/{name}"), source);
    bench
}

#[test]
fn checkers_in_any_language_rule_under_both_protocols() {
    for (kind, name, _, source) in DIVISOR_CHECKERS
        .into_iter()
        .filter(|(_, _, toolchain, _)| have(&[toolchain]))
    {
        let bench = with_checker(kind, name, source);
        check(&printing(&bench, "3"), "AC", "");
        check(&printing(&bench, "5"), "WA", "5 is no divisor");
    }
}

#[test]
fn an_uncaught_exception_is_no_wrong_answer() {
    let exceptions = [
        (1, "ValueError"),
        (2, "NumberFormatException"),
        (3, "SyntaxError"),
        (4, "ValueError"),
    ];
    for (index, exception) in exceptions {
        let (kind, name, toolchain, source) = DIVISOR_CHECKERS[index];
        if have(&[toolchain]) {
            let result = printing(&with_checker(kind, name, source), "three");
            check(&result, "JE", exception);
            assert_eq!(result["score"], Value::Null);
        }
    }
}

#[test]
fn a_checker_that_fails_is_a_judge_error() {
    let table = [
        ("testlib", "exit 3", "failure of its own"),
        ("testlib", "exit 42", "status 42"),
        ("testlib", "kill -SEGV $$", "SIGSEGV"),
        ("testlib", "if then fi", "yntax error"),
        ("kattis", "exit 0", "status 0"),
        ("kattis", "exit 1", "status 1"),
    ];
    for (kind, script, words) in table {
        let bench = with_checker(kind, "check.sh", &format!("#!/bin/sh\n{script}\n"));
        check(&printing(&bench, "2"), "JE", words);
        bench.judge(&["run", "p", "print.sh"]).exits(3);
    }
    if have(&["gcc"]) {
        check(
            &printing(&with_checker("testlib", "check.c", "int main( {"), "2"),
            "JE",
            "check.c",
        );
    }
}

#[test]
fn a_checker_that_hangs_is_a_judge_error() {
    let bench = problem(
        "kind = 'testlib'\nprogram = 'check.sh'\nlimits = { time = '200ms' }",
        "2\n",
    );
    for waiting in ["exec sleep 100", "while :; do :; done"] {
        bench.write("problems/p/check.sh", format!("#!/bin/sh\n{waiting}\n"));
        check(&printing(&bench, "2"), "JE", "checker");
    }
}

#[test]
fn a_crash_comes_before_the_checker() {
    let bench = with_checker("testlib", "check.sh", "#!/bin/sh\nexit 3\n");
    bench.write_executable("crash.sh", "#!/bin/sh\nexit 1\n");
    check(&bench.result("p", "crash.sh"), "RE", "");
}

#[test]
fn testlib_points_give_partial_credit() {
    let echo = "#!/bin/sh\nread given < \"$2\"; echo \"points $given close\" >&2; exit 7\n";
    let bench = with_checker("testlib", "check.sh", echo);
    for (points, verdict, score) in [("0.25", "WA", 25), ("1", "AC", 100), ("0", "WA", 0)] {
        let result = printing(&bench, points);
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&verdict.into(), &score.into()),
            "{result:#}"
        );
    }
    check(&printing(&bench, "30"), "JE", "full_points");
    bench.write(
        "problems/p/problem.toml",
        "[checker]\nkind = 'testlib'\nprogram = 'check.sh'\nfull_points = 40\n",
    );
    assert_eq!(printing(&bench, "30")["score"], 75);
}

#[test]
fn a_header_comes_from_the_problem_or_a_configured_path() {
    if !have(&["g++"]) {
        return;
    }
    let bench = with_checker(
        "testlib",
        "files/check.cpp",
        "#include \"testlib.h\"\nint main() { return STATUS; }\n",
    );
    check(&printing(&bench, "2"), "JE", "testlib.h");
    bench.write("judge.toml", "include_paths = ['vendor']\n");
    bench.write("vendor/testlib.h", "#define STATUS 0\n");
    check(&printing(&bench, "2"), "AC", "");
    bench.write("problems/p/testlib.h", "#define STATUS 1\n");
    check(&printing(&bench, "2"), "WA", "");
}

#[test]
fn a_key_that_would_have_no_effect_is_refused() {
    let table = [
        (
            "kind = 'lines'\ntolerance = 1e-6",
            "`tolerance` needs kind = \"tokens\"",
        ),
        ("program = 'check.py'", "`program` needs kind"),
        ("kind = 'testlib'", "needs a program"),
        (
            "kind = 'testlib'\nprogram = 'check.cpp'",
            "there is no `check.cpp`",
        ),
        ("tolerance = nan", "positive number"),
        ("tolerence = 1", "did you mean `tolerance`?"),
        (
            "kind = 'kattis'\nargs = ['float_tolerance']",
            "must be followed by a number",
        ),
    ];
    for (checker, words) in table {
        let bench = problem(checker, "2\n");
        bench.write_executable("print.sh", "#!/bin/sh\necho 2\n");
        bench
            .judge(&["run", "p", "print.sh"])
            .exits(2)
            .complains(words)
            .complains("problem.toml:");
    }
}

#[test]
fn an_output_that_is_the_answers_own_bytes_is_right() {
    let same_bytes = "kind = 'testlib'\nprogram = 'cmp.sh'";
    for checker in [
        "kind = 'exact'",
        "kind = 'lines'",
        "",
        "kind = 'kattis'\nargs = ['space_change_sensitive']",
        same_bytes,
    ] {
        for (answer, printed) in [
            (&b"a,b\r\n"[..], r"a,b\r\n"),
            (b"\xef\xbb\xbf1\n", r"\357\273\2771\n"),
            (b"\xc7\xd5\n", r"\307\325\n"),
        ] {
            let bench = problem(checker, "");
            bench.write("problems/p/cmp.sh", "#!/bin/sh\ncmp -s $2 $3\n");
            bench.write("problems/p/cases/secret/1.out", answer);
            check(&printing(&bench, printed), "AC", "");
            check(&printing(&bench, r"c\r\n"), "WA", "");
        }
    }
    check(
        &printing(&problem("kind = 'exact'", "a,b\r\n"), r"a,b\n"),
        "AC",
        "",
    );
    check(
        &printing(&problem("kind = 'exact'", "a,b\n"), r"a,b\r\n"),
        "PE",
        "",
    );
}

#[test]
fn verify_leaves_the_line_ends_of_an_exact_answer() {
    let bench = problem("kind = 'exact'", "a,b\r\n");
    bench.write(
        "problems/p/solutions/accepted/csv.sh",
        "#!/bin/sh\nprintf 'a,b\\r\\n'\n",
    );
    bench.judge(&["verify", "p", "--fix"]).exits(0);
    assert_eq!(bench.read("problems/p/cases/secret/1.out"), "a,b\r\n");
}

#[test]
fn testlibs_other_ways_to_give_points() {
    let partially = "#!/bin/sh\nread n < $2; echo \"partially correct ($n) some\" >&2; exit $n\n";
    let bench = with_checker("testlib", "check.sh", partially);
    assert_eq!(
        ["200", "100", "1", "0"].map(|n| printing(&bench, n)["score"].as_f64()),
        [100., 50., 0.5, 0.].map(Some)
    );
    bench.write(
        "problems/p/problem.toml",
        "[checker]\nkind = 'testlib'\nprogram = 'check.sh'\nfull_points = 100\n",
    );
    check(&printing(&bench, "100"), "AC", "");

    let with_info = "#!/bin/sh\nread n < $2; echo \"points points_info=$n close\" >&2; exit 7\n";
    let bench = with_checker("testlib", "check.sh", with_info);
    assert_eq!(printing(&bench, "0.25")["score"], 25);
    check(
        &printing(&bench, "far"),
        "JE",
        "did not print a number of points",
    );
}

#[test]
fn a_negative_zero_gets_its_hint() {
    let hint = |answer, output| printing(&problem("", answer), output)["cases"][0]["hint"].take();
    assert_eq!(hint("1.5 0.00\n", "1.5 -0.00"), "negative-zero");
    assert_eq!(hint("1.5 0.01\n", "1.5 -0.01"), Value::Null);
}

#[test]
fn a_score_is_never_rounded_up_to_full_marks() {
    let bench = with_checker(
        "testlib",
        "check.sh",
        "#!/bin/sh\necho points 0.996 >&2; exit 7\n",
    );
    bench.write(
        "problems/p/problem.toml",
        "points = 1\n[checker]\nkind = 'testlib'\nprogram = 'check.sh'\n",
    );
    let result = printing(&bench, "2");
    assert_eq!([&result["score"], &result["raw_score"]], [0.99, 0.99]);
}
