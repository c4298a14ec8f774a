//! JUnit XML, GitHub annotations and the Markdown summary of `run`, `verify` and `grade`.

mod common;

use common::{Bench, have};

const RIGHT: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";
const REPORTS: [&str; 5] = [
    "--junit",
    "out/junit.xml",
    "--summary",
    "out/summary.md",
    "--annotations",
];

/// Each test as "classname|name|outcome", by a parser that is not ours.
fn junit_tests(bench: &Bench) -> Vec<String> {
    let script = "import xml.etree.ElementTree as xml\n\
        for test in xml.parse('out/junit.xml').iter('testcase'):\n\
        \x20 print(test.get('classname'), test.get('name'), ''.join(it.tag for it in test), sep='|')";
    let mut python = std::process::Command::new("python3");
    let ran = common::Ran::from(
        python
            .args(["-c", script])
            .current_dir(bench.path(""))
            .output()
            .unwrap(),
    );
    ran.exits(0).stdout.lines().map(String::from).collect()
}

#[test]
fn run_writes_all_three_beside_its_json() {
    if !have(&["python3"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem();
    bench.write_executable("right.sh", RIGHT);
    bench.write_executable(
        "a,b.sh",
        "#!/bin/sh\nprintf '<b>|`\\001\\033[2J\\357\\277\\277\\n::error::forged\\n' | tee /dev/stderr\n",
    );
    bench.write("broken.py", "def (\n");
    let args = [
        "run",
        "sum",
        "right.sh",
        "a,b.sh",
        "broken.py",
        "--fail-fast",
        "--format",
        "json",
    ];
    let ran = bench.judge(&[&args[..], &REPORTS].concat()).exits(1);
    assert_eq!(ran.json()["results"].as_array().unwrap().len(), 3);

    let tests = junit_tests(&bench);
    let expected = [
        "sum: right.sh|secret/2|",
        "sum: a,b.sh|sample/1|failure",
        "sum: a,b.sh|secret/2|skipped",
        "sum: broken.py|build|failure",
    ];
    assert!(
        expected
            .iter()
            .all(|test| tests.iter().any(|found| found == test)),
        "{tests:#?}"
    );

    let commands: Vec<&str> = ran
        .stderr
        .lines()
        .filter(|line| line.trim_start().starts_with("::"))
        .collect();
    assert_eq!(commands.len(), 2, "{}", ran.stderr);
    assert!(
        commands[0]
            .starts_with("::error file=a%2Cb.sh,title=sum%3A a%2Cb.sh%3A WA::sample/1: line 1"),
        "{commands:?}"
    );

    let summary = bench.read("out/summary.md");
    assert!(
        summary.contains("1 of 3 submissions accepted") && summary.contains("| AC 100/100 |"),
        "{summary}"
    );
    for row in summary.lines().filter(|line| line.starts_with('|')) {
        assert_eq!(row.replace("\\|", "").matches('|').count(), 5, "{row}");
    }
}

#[test]
fn a_judge_error_is_no_failure_of_the_submission() {
    if !have(&["python3"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem();
    bench.write(
        "problems/sum/problem.toml",
        "[checker]\nkind = 'kattis'\nprogram = 'check.sh'\n",
    );
    bench.write("problems/sum/check.sh", "#!/bin/sh\nexit 0\n");
    bench.write_executable("right.sh", RIGHT);
    bench
        .judge(&[&["run", "sum", "right.sh"][..], &REPORTS].concat())
        .exits(3);
    assert_eq!(junit_tests(&bench)[0], "sum: right.sh|sample/1|error");
}

#[test]
fn verify_points_at_files_from_the_repositorys_root() {
    if !have(&["python3"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem();
    bench.write(
        "problems/sum/problem.toml",
        "title = 'Sum'\nreference = 'gone.py'\n",
    );
    bench.write("step.md", "Earlier.\n");
    let mut command = bench.command(&[
        "verify",
        "--annotations",
        "--junit",
        "../out/junit.xml",
        "--summary",
    ]);
    command
        .arg(bench.path("step.md"))
        .current_dir(bench.path("problems"));
    command
        .env("GITHUB_WORKSPACE", bench.path(""))
        .env("GITHUB_STEP_SUMMARY", bench.path("step.md"));
    common::Ran::from(command.output().unwrap())
        .exits(1)
        .complains("::error file=problems/sum/problem.toml,line=2,");
    assert!(junit_tests(&bench).contains(&"sum|sum/problem.toml:2|failure".into()));
    assert!(
        bench
            .read("step.md")
            .starts_with("Earlier.\n### judge verify")
    );
}

#[test]
fn grade_accounts_for_every_student() {
    if !have(&["python3"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem();
    bench.write("class/kim/sum.sh", RIGHT);
    bench.write("class/lee/sum.sh", "#!/bin/sh\necho 3\n");
    bench.write("class/park/report.hwp", "");
    bench
        .judge(&[&["grade", "class", "--problem", "sum"][..], &REPORTS].concat())
        .exits(0)
        .complains("::warning ");
    let tests = junit_tests(&bench);
    for test in [
        "kim: sum|secret/1|",
        "lee: sum|sample/1|",
        "lee: sum|secret/1|failure",
        "park: sum|hand-in|failure",
    ] {
        assert!(
            tests.iter().any(|found| found == test),
            "{test}: {tests:#?}"
        );
    }
    assert!(
        bench
            .read("out/summary.md")
            .contains("1 of 2 submissions accepted, 1 missing, 1 unmatched")
    );
}
