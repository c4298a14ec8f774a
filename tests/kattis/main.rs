//! Kattis packages of both versions. Every package here is made by its test: a program must print
//! its input.

#[path = "../common/mod.rs"]
mod common;
mod scoring;

use std::io::Write;

use common::{Bench, have};
use serde_json::Value;

const NEW: &str = "problem_format_version: 2025-09\nuuid: 00000000-0000-4000-8000-000000000000\n";
const ECHO: &str = "#!/bin/sh\nread word; echo $word\n";

struct Package(Bench);

impl Package {
    /// A complete package, `problems/echo`. Each case's input and answer is its own last name.
    fn new(yaml: &str, cases: &[&str]) -> Self {
        let package = Self(Bench::workspace());
        let statement = if yaml.contains(NEW) {
            "statement/problem.en.md"
        } else {
            "problem_statement/problem.en.tex"
        };
        package
            .put("problem.yaml", &format!("name: Echo\n{yaml}\n"))
            .put(statement, "Print the word.\n");
        package
            .put("input_validators/any.sh", "#!/bin/sh\nexit 42\n")
            .put("submissions/accepted/echo.sh", ECHO);
        for case in cases {
            let word = format!("{}\n", case.rsplit('/').next().unwrap());
            package
                .put(&format!("data/{case}.in"), &word)
                .put(&format!("data/{case}.ans"), &word);
        }
        package
    }

    fn put(&self, path: &str, content: &str) -> &Self {
        self.0.write(format!("problems/echo/{path}"), content);
        self
    }

    fn run(&self, script: &str) -> Value {
        self.0.write_executable("try.sh", script);
        self.0.result("echo", "try.sh")
    }

    fn score_failing(&self, words: &str) -> Value {
        self.run(&echo_but(words, "exit 0"))["score"].take()
    }

    /// What `verify` finds at this level, each as "code: path:line: message".
    fn findings(&self, level: &str) -> Vec<String> {
        let report = self.0.judge(&["verify", "--format", "json"]).json();
        let found = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["level"] == level);
        let text =
            |finding: &Value, key: &str| finding[key].as_str().unwrap_or_default().to_owned();
        found
            .map(|it| {
                format!(
                    "{}: {}:{}: {}",
                    text(it, "code"),
                    text(it, "path"),
                    it["line"],
                    text(it, "message")
                )
            })
            .collect()
    }

    /// Asserts that each error holds one of `expected`, and that there are no others.
    #[track_caller]
    fn has_errors(&self, expected: &[&str]) {
        let errors = self.findings("error");
        let is_found = |words: &&str| errors.iter().any(|error| error.contains(words));
        assert!(
            errors.len() == expected.len() && expected.iter().all(is_found),
            "{errors:#?}"
        );
    }
}

fn echo_but(words: &str, action: &str) -> String {
    format!(
        "#!/bin/sh\nread word\ncase ' {words} ' in *\" $word \"*) {action};; esac\necho $word\n"
    )
}

#[test]
fn a_pass_fail_package_is_run_graded_and_verified() {
    for yaml in ["", NEW] {
        let package = Package::new(yaml, &["sample/s", "secret/10", "secret/9"]);
        let result = package.run("#!/bin/sh\ntr a-z A-Z\n");
        let names: Vec<_> = result["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["name"].as_str().unwrap())
            .collect();
        assert_eq!(
            (names, &result["score"]),
            (vec!["sample/s", "secret/10", "secret/9"], &100.into())
        );
        assert_eq!(package.score_failing("9"), 0);
        package.has_errors(&[]);
        package.0.write("class/kim/echo.sh", ECHO);
        package
            .0
            .write("class/lee/echo.sh", echo_but("9", "exit 0"));
        let graded = package
            .0
            .judge(&["grade", "class", "--format", "json"])
            .exits(0)
            .json();
        assert_eq!(
            [
                &graded["results"][0]["verdict"],
                &graded["results"][1]["verdict"]
            ],
            ["AC", "WA"]
        );
    }
}

#[test]
fn a_zip_loads_by_path_or_from_problems() {
    let bench = Bench::workspace();
    bench.write_executable("echo.sh", ECHO);
    for (path, wrapper) in [("flat.zip", ""), ("problems/wrapped.kpp", "wrapped/")] {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(bench.write(path, "")).unwrap());
        let files = [
            ("problem.yaml", "limits: {time_limit: 1}\ncolour: red\n"),
            ("data/secret/1.in", "a\n"),
            ("data/secret/1.ans", "a\n"),
        ];
        for (name, content) in files {
            zip.start_file(
                format!("{wrapper}{name}"),
                zip::write::SimpleFileOptions::default(),
            )
            .unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    }
    assert_eq!(bench.result("flat.zip", "echo.sh")["problem"], "flat");
    assert_eq!(bench.result("wrapped", "echo.sh")["verdict"], "AC");
    let verified = bench
        .judge(&["verify", "wrapped", "--format", "json"])
        .exits(1);
    verified
        .prints("wrapped.kpp/wrapped/problem.yaml")
        .prints("missing-statement")
        .prints("missing-validator");
}

#[test]
fn limits_are_stated_or_inferred_and_the_same_for_every_language() {
    let limits = |yaml: &str| Package::new(yaml, &["secret/1"]).run(ECHO)["limits"].take();
    let stated = limits(&format!(
        "{NEW}limits: {{time_limit: 1.5, time_resolution: 0.5, memory: 64}}"
    ));
    assert_eq!(
        (&stated["time_ms"], &stated["memory_kib"]),
        (&1500.into(), &65536.into())
    );
    assert_eq!(limits("")["time_ms"], 1000);
    assert_eq!(
        limits(&format!("{NEW}limits: {{time_resolution: 3}}"))["time_ms"],
        3000
    );
    assert_eq!(
        Package::new("", &["secret/1"])
            .put(".timelimit", "7\n")
            .run(ECHO)["limits"]["time_ms"],
        7000
    );
    if have(&["python3"]) {
        let package = Package::new("limits: {time_multiplier: 20}", &["secret/1"]);
        let busy = "import time\nwhile time.process_time() < 0.21: pass\nprint(input())\n";
        package.put("submissions/accepted/busy.py", busy);
        let limits = package
            .0
            .result("echo", "problems/echo/submissions/accepted/busy.py")["limits"]
            .take();
        assert!(
            limits["time_ms"].as_u64().unwrap() >= 5000 && limits["allowance"] == "",
            "{limits}"
        );
    }
}

#[test]
fn flags_reach_the_default_validator() {
    let legacy = Package::new(
        "validator_flags: case_sensitive",
        &["secret/a/word", "secret/b/10"],
    );
    legacy.put(
        "data/secret/b/testdata.yaml",
        "output_validator_flags: float_tolerance 1e-1\n",
    );
    let new = Package::new(NEW, &["secret/a/word", "secret/b/10"]);
    new.put(
        "data/secret/test_group.yaml",
        "output_validator_args: [case_sensitive]\n",
    );
    new.put(
        "data/secret/b/10.yaml",
        "output_validator_args: [float_tolerance, 1e-1]\n",
    );
    for package in [legacy, new] {
        let result = package.run("#!/bin/sh\nsed 's/word/WORD/; s/10/10.5/'\n");
        assert_eq!(
            [
                &result["cases"][0]["verdict"],
                &result["cases"][1]["verdict"]
            ],
            ["WA", "AC"]
        );
    }
}

#[test]
fn a_custom_validator_gets_its_flags_and_may_build_itself() {
    let accepts_flag = "#!/bin/sh\nread word\n[ \"$word\" = \"$4\" ] && exit 42 || exit 43\n";
    let legacy = Package::new(
        "validation: custom\nvalidator_flags: magic",
        &["secret/magic"],
    );
    legacy.put("output_validators/v/v.sh", accepts_flag);
    let new = Package::new(NEW, &["secret/magic"]);
    new.put(
        "data/secret/test_group.yaml",
        "output_validator_args: [magic]\n",
    )
    .put("output_validator/v.txt", accepts_flag);
    new.put(
        "output_validator/build",
        "#!/bin/sh\ncat v.txt > run && chmod +x run\n",
    );
    for package in [legacy, new] {
        package.put("data/secret/magic.ans", "unused\n");
        assert_eq!(
            [
                &package.run(ECHO)["verdict"],
                &package.run("#!/bin/sh\necho unused\n")["verdict"]
            ],
            ["AC", "WA"]
        );
    }
}

#[test]
fn interactive_packages_talk_with_the_submission() {
    let asks = "#!/bin/sh\nread word < \"$1\"; echo $word; read reply\n[ \"$reply\" = $word ] && exit 42 || exit 43\n";
    for (yaml, path) in [
        ("validation: custom interactive", "output_validators/v.sh"),
        (&format!("{NEW}type: interactive"), "output_validator/v.sh"),
    ] {
        let package = Package::new(yaml, &["secret/a", "secret/b"]);
        package
            .put(path, asks)
            .put("submissions/wrong_answer/shy.sh", &echo_but("b", "word=no"))
            .has_errors(&[]);
        assert_eq!(package.run(&echo_but("b", "word=no"))["verdict"], "WA");
    }
}

#[test]
fn included_code_constants_and_arguments_reach_the_submission() {
    if !have(&["python3"]) {
        return;
    }
    let package = Package::new(
        &format!("{NEW}constants: {{mark: 007}}\nlimits: {{time_limit: 5}}"),
        &["secret/1"],
    );
    package
        .put(
            "include/python3/__main__.py",
            "import sys, solution\nprint(solution.solve(), '{{mark}}', *sys.argv[1:])\n",
        )
        .put("data/secret/1.yaml", "args: [x, '{{mark}}']\n")
        .put("data/secret/1.ans", "1 007 x 007\n");
    package
        .0
        .write("solution.py", "def solve(): return input()\n");
    let result = package.0.result("echo", "solution.py");
    assert_eq!(result["verdict"], "AC", "{result:#}");
}

#[test]
fn languages_and_code_size_are_limited() {
    let package = Package::new(
        &format!("{NEW}limits: {{time_limit: 1, code: 1}}"),
        &["secret/1"],
    );
    assert_eq!(package.run(ECHO)["verdict"], "AC");
    assert_eq!(
        package.run(&format!("{ECHO}#{}\n", "x".repeat(1024)))["verdict"],
        "CE"
    );
    let result = Package::new(
        &format!("{NEW}limits: {{time_limit: 1}}\nlanguages: [c, java]"),
        &["secret/1"],
    )
    .run(ECHO);
    assert!(
        result["verdict"] == "CE" && result["message"].as_str().unwrap().contains("c, java"),
        "{result:#}"
    );
}

#[test]
fn example_submissions_are_held_to_their_rules() {
    let package = Package::new(NEW, &["secret/easy", "secret/hard"]);
    package
        .put(
            "submissions/wrong_answer/fine.sh",
            &echo_but("hard", "exit 0"),
        )
        .put("submissions/rejected/crash.sh", &echo_but("hard", "exit 1"))
        .put("submissions/own/half.sh", &echo_but("hard", "exit 0"))
        .put(
            "submissions/submissions.yaml",
            "own/*.{sh,py}:\n  secret/e*: {permitted: [AC]}\n  secret/hard: {required: [WA]}\n",
        )
        .has_errors(&[]);
    package
        .put(
            "submissions/wrong_answer/crashes.sh",
            "#!/bin/sh\nread word; [ $word = easy ]\n",
        )
        .put("submissions/brute_force/right.sh", ECHO)
        .put("submissions/own/other.sh", &echo_but("easy", "exit 0"))
        .has_errors(&[
            "got RE on secret/hard",
            "expected TLE or RE on some case",
            "expected AC in secret/e*, got WA",
        ]);
}

#[test]
fn validators_get_their_arguments_and_are_tried_on_the_packages_own_tests() {
    let package = Package::new(NEW, &["secret/a"]);
    package
        .put(
            "input_validators/only.sh",
            "#!/bin/sh\nread word; [ $word = \"${1:-a}\" ] && exit 42 || exit 43\n",
        )
        .put("data/secret/b.in", "b\n")
        .put("data/secret/b.ans", "b\n")
        .has_errors(&["secret/b.in"]);
    package
        .put("data/secret/b.yaml", "input_validator_args: {only: [b]}\n")
        .put("data/invalid_input/c.in", "c\n")
        .has_errors(&[]);
    package.put("data/invalid_input/legal.in", "a\n");
    for (case, output) in [
        ("valid_output/upper", "A\n"),
        ("valid_output/wrong", "z\n"),
        ("invalid_output/right", "a\n"),
    ] {
        package
            .put(&format!("data/{case}.in"), "a\n")
            .put(&format!("data/{case}.ans"), "a\n")
            .put(&format!("data/{case}.out"), output);
    }
    package.has_errors(&[
        "invalid_input/legal.in",
        "valid_output/wrong.out",
        "invalid_output/right.out",
    ]);
}

#[test]
fn what_is_not_supported_is_named() {
    let package = Package::new(NEW, &["secret/1"]);
    package
        .put("input_validators/v.ctd", "EOF\n")
        .put("submissions/accepted/a.hs", "main = interact id\n");
    package
        .put("data/secret/예제.in", "")
        .put("output_visualizer/draw.py", "")
        .has_errors(&[]);
    let warnings = package.findings("warning").join("\n");
    for words in ["Checktestdata", "a.hs", "예제.in", "visualizers"] {
        assert!(warnings.contains(words), "{words}: {warnings}");
    }
    assert_eq!(package.run(ECHO)["verdict"], "AC");

    for (yaml, file, content, words) in [
        (
            &*format!("{NEW}type: [pass-fail, multi-pass]"),
            "README",
            "",
            "multi-pass",
        ),
        (
            &format!("{NEW}type: submit-answer"),
            "README",
            "",
            "submit-answer",
        ),
        (
            NEW,
            "data/secret/1.files/extra.txt",
            "",
            "files of their own",
        ),
        (
            "type: scoring",
            "data/testdata.yaml",
            "grading: custom\n",
            "custom graders",
        ),
        (
            "validation: custom",
            "README",
            "",
            "needs an output validator",
        ),
    ] {
        let package = Package::new(yaml, &["secret/1"]);
        package.put(file, content).has_errors(&[words]);
        package
            .0
            .judge(&["run", "echo", "problems/echo/submissions/accepted/echo.sh"])
            .exits(2)
            .complains(words);
    }
}

#[test]
fn mistakes_in_yaml_are_shown_with_their_line() {
    Package::new("licence: cc0", &["secret/1"]).has_errors(&[
        "problem.yaml:2: unknown key `licence`, which has no effect; did you mean `license`?",
    ]);
    for (yaml, words) in [
        ("limits:\n  memory: lots", "problem.yaml:3"),
        ("type: scorring", "did you mean `scoring`?"),
        ("problem_format_version: 2031-01", "`2031-01`"),
        ("validator_flags: ignore_case", "no argument `ignore_case`"),
        ("source: a: b", "not YAML"),
    ] {
        Package::new(yaml, &["secret/1"])
            .0
            .judge(&["show", "problems/echo"])
            .exits(2)
            .complains(words);
    }
}

#[test]
fn blanks_in_a_packages_data_reach_the_submission() {
    let bench = Bench::workspace();
    bench.write("problems/length/problem.yaml", "name: Length\n");
    bench.write("problems/length/data/secret/1.in", "12  \n");
    bench.write("problems/length/data/secret/1.ans", "5\n");
    bench.write("count", "#!/bin/sh\nwc -c\n");
    bench.judge(&["run", "length", "count"]).exits(0);
}

#[test]
fn the_output_limit_counts_standard_error_and_written_files() {
    let package = Package::new("limits:\n  output: 1\n  time_limit: 5", &["secret/1"]);
    let table = [
        ("head -c 3000000 /dev/zero >&2", "OLE"),
        ("head -c 3000000 /dev/zero > file", "OLE"),
        ("head -c 600000 /dev/zero | tee file >&2", "OLE"),
        ("head -c 400000 /dev/zero | tee file >&2", "AC"),
    ];
    for (action, verdict) in table {
        assert_eq!(
            package.run(&echo_but("1", action))["verdict"],
            verdict,
            "{action}"
        );
    }
}
