//! `judge import` and `judge export`.

mod common;

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use common::{Bench, Ran, have};
use serde_json::{Value, json};

const SUM: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";

fn files_in(bench: &Bench, folder: &str) -> Vec<String> {
    let root = bench.path(folder);
    let files = walkdir::WalkDir::new(&root)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|entry| {
            entry
                .path()
                .strip_prefix(&root)
                .unwrap()
                .to_string_lossy()
                .into_owned()
        })
        .collect()
}

fn case_names(result: &Value) -> Vec<&str> {
    result["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["name"].as_str().unwrap())
        .collect()
}

#[test]
fn imports_the_usual_namings_from_a_folder_or_a_zip() {
    let namings = [
        ("#.in", "#.out"),
        ("#.in", "#.ans"),
        ("input#.txt", "output#.txt"),
        ("input/#.txt", "output/#.txt"),
    ];
    for (input, answer) in namings {
        let bench = Bench::workspace();
        bench.write_executable("sum.sh", SUM);
        let mut zip = zip::ZipWriter::new(File::create(bench.path("Old Cases.zip")).unwrap());
        for number in [10, 2, 1] {
            for (name, content) in [
                (input, format!("{number} 1\r\n")),
                (answer, format!("{}\r\n", number + 1)),
            ] {
                let name = name.replace('#', &number.to_string());
                zip.start_file(
                    format!("wrapper/{name}"),
                    zip::write::SimpleFileOptions::default(),
                )
                .unwrap();
                zip.write_all(content.as_bytes()).unwrap();
                bench.write(format!("old/{name}"), content);
            }
        }
        zip.finish().unwrap();
        for (source, id) in [("old", "old"), ("Old Cases.zip", "old-cases")] {
            bench
                .judge(&["import", source, "--samples", "1", "--time", "1.5s"])
                .exits(0)
                .prints("1 sample and 2 secret cases");
            let result = bench.result(id, "sum.sh");
            assert_eq!(
                case_names(&result),
                ["sample/1", "secret/2", "secret/10"],
                "{input}"
            );
            assert_eq!(
                (&result["verdict"], &result["limits"]["time_ms"]),
                (&"AC".into(), &1500.into())
            );
        }
    }
}

#[test]
fn import_accounts_for_every_file_and_overwrites_nothing() {
    let bench = Bench::workspace();
    for name in [
        "sample/1.in",
        "sample/1.out",
        "big/1.in",
        "big/1.out",
        "2.in",
        "3.out",
        "notes.pdf",
        ".DS_Store",
    ] {
        bench.write(format!("old/{name}"), name);
    }
    let ran = bench.judge(&["import", "old", "스택"]).exits(0);
    ran.complains("verify --fix`: 2.in")
        .complains("without an input: 3.out")
        .complains("like a case: notes.pdf\n");
    let made = [
        "sample/1.in",
        "sample/1.out",
        "secret/2.in",
        "secret/big/1.in",
        "secret/big/1.out",
    ];
    assert_eq!(files_in(&bench, "problems/스택/cases"), made);

    bench.write("old/2.out", "");
    bench
        .judge(&["import", "old", "스택"])
        .exits(2)
        .complains("exists already");
    assert_eq!(files_in(&bench, "problems/스택/cases"), made);
    bench
        .judge(&["import", "old", "../up"])
        .exits(2)
        .complains("cannot be an id");
    bench.write("old/input2.txt", "other");
    bench
        .judge(&["import", "old"])
        .exits(2)
        .complains("2.in and input2.txt differ");
    bench.write("none/notes.pdf", "");
    bench
        .judge(&["import", "none"])
        .exits(2)
        .complains("no cases here");
    assert_eq!(fs::read_dir(bench.path("problems")).unwrap().count(), 1);
}

#[test]
fn imports_competitive_companions_json() {
    let bench = Bench::workspace();
    bench.write_executable("sum.sh", SUM);
    let task = json!({"name": "A. \"두 수\"", "group": "Example round", "url": "https://example.org/a", "interactive": false,
        "timeLimit": 500, "memoryLimit": 64, "tests": [{"input": "1 2", "output": "3"}, {"input": "2 2\n", "output": "4\n"}]});
    bench.write("task.json", format!("\u{feff}{task}"));
    bench
        .judge(&["import", "task.json"])
        .exits(0)
        .prints("problems/a-두-수");
    bench
        .judge_with_input(&["import", "-", "piped"], task.to_string())
        .exits(0);
    for id in ["a-두-수", "piped"] {
        let result = bench.result(id, "sum.sh");
        assert_eq!(
            (case_names(&result), &result["score"]),
            (vec!["sample/1", "sample/2"], &100.into())
        );
        assert_eq!(
            (
                &result["limits"]["time_ms"],
                &result["limits"]["memory_kib"]
            ),
            (&500.into(), &65536.into())
        );
    }
    bench
        .judge_with_input(&["import", "-"], "{\"name\": \"x\"}")
        .exits(2)
        .complains("missing field `tests`");
    bench
        .judge_with_input(
            &["import", "-", "talk"],
            task.to_string().replace("false", "true"),
        )
        .exits(0)
        .complains("interactive");
    bench
        .judge(&["run", "talk", "sum.sh"])
        .exits(2)
        .complains("interactor.cpp");
}

/// `sum` and `other` for an assignment, with a word to look for in all that students must not see.
fn course() -> Bench {
    let bench = Bench::workspace().with_sum_problem();
    bench.write(
        "judge.toml",
        "[limits]\ntime = '1250ms'\n[languages.python]\ntime_factor = 5\n[assignments.hw]\npoints = { sum = 30, other = 20 }\n\
         deadline = '2020-01-01 00:00 +09:00'\nextensions = { HIDDEN = '2020-01-02 00:00 +09:00' }\n",
    );
    bench.write(
        "problems/sum/problem.toml",
        "title = 'Sum' # HIDDEN\nreference = 'HIDDEN.sh'\n[groups.secret]\npoints = 50\n",
    );
    bench.write("problems/sum/HIDDEN.sh", format!("{SUM}# HIDDEN\n"));
    bench.write(
        "problems/sum/solutions/accepted/a.sh",
        format!("{SUM}# HIDDEN\n"),
    );
    bench.write(
        "problems/sum/statement.md",
        "Add two numbers. ![](figure.png)\n",
    );
    bench.write("problems/sum/figure.png", "");
    bench.write("problems/sum/cases/secret/2.in", "7 7 HIDDEN\n");
    bench.write("problems/sum/cases/secret/2.out", "14\n");
    bench.write(
        "problems/other/problem.yaml",
        "validation: custom\nlimits: {time_multiplier: 2}\n",
    );
    bench.write(
        "problems/other/output_validators/v.sh",
        "#!/bin/sh\nread word; [ \"$word\" = any ] && exit 42 || exit 43\n",
    );
    bench.write(
        "problems/other/submissions/accepted/a.sh",
        "#!/bin/sh\necho any # HIDDEN\n",
    );
    bench.write("problems/other/problem_statement/solution.tex", "HIDDEN\n");
    for (name, content) in [
        ("sample/1.in", "1\n"),
        ("sample/1.ans", "1\n"),
        ("secret/1.in", "HIDDEN\n"),
        ("secret/1.ans", "1\n"),
    ] {
        bench.write(format!("problems/other/data/{name}"), content);
    }
    bench.write("problems/unassigned/1.in", "HIDDEN\n");
    bench
}

#[test]
fn a_handout_judges_by_the_same_rules_and_holds_no_secret() {
    let bench = course();
    bench
        .judge(&["export", "handout"])
        .exits(0)
        .complains("output_validators/v.sh");
    let files = files_in(&bench, "handout");
    for file in &files {
        assert!(
            !format!("{file}{}", bench.read(format!("handout/{file}"))).contains("HIDDEN"),
            "{file}"
        );
    }
    assert!(
        files.iter().any(|file| file == "problems/sum/figure.png")
            && !files.iter().any(|file| file.contains("secret"))
    );
    assert!(
        ["Windows", "macOS", "judge run"]
            .iter()
            .all(|word| bench.read("handout/README.md").contains(word))
    );
    assert!(bench.read("handout/judge.toml").contains("time_factor = 5"));

    bench.write_executable("sum.sh", SUM);
    bench.write_executable("any.sh", "#!/bin/sh\necho any\n");
    for (problem, program, time) in [("sum", "sum.sh", 1250), ("other", "any.sh", 1000)] {
        let ran = bench
            .judge(&[
                "--workspace",
                "handout",
                "run",
                problem,
                program,
                "--format",
                "json",
            ])
            .exits(0);
        assert_eq!(ran.stderr.matches("warning").count(), 0, "{}", ran.stderr);
        let result = &ran.json()["results"][0];
        assert_eq!(
            (case_names(result), &result["limits"]["time_ms"]),
            (vec!["sample/1"], &time.into())
        );
    }
    bench
        .judge(&["export", "handout"])
        .exits(2)
        .complains("exists already");
}

#[test]
fn a_handout_is_refused_if_its_checker_would_bring_a_solution_along() {
    let bench = course();
    bench.write(
        "problems/sum/problem.toml",
        "[checker]\nkind = 'testlib'\nprogram = 'solutions/accepted'\n",
    );
    bench
        .judge(&["export", "handout", "sum"])
        .exits(2)
        .complains("students must not see it");
    assert!(!bench.path("handout").exists());
}

/// Runs an unpacked autograder on these files, and returns its results.
fn autograde(bench: &Bench, files: &[(&str, &str)]) -> Value {
    let _ = fs::remove_dir_all(bench.path("autograder/submission"));
    for (name, content) in files {
        bench.write(format!("autograder/submission/{name}"), content);
    }
    let mut command = Command::new(bench.path("autograder/run_autograder"));
    Ran::from(
        command
            .current_dir(bench.path("autograder"))
            .output()
            .unwrap(),
    )
    .exits(0);
    serde_json::from_str(&bench.read("autograder/results/results.json")).unwrap()
}

#[test]
fn the_gradescope_zip_runs_as_that_platform_runs_it() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = course();
    bench
        .judge(&["export", "gradescope"])
        .exits(0)
        .complains("no deadline");
    zip::ZipArchive::new(File::open(bench.path("autograder.zip")).unwrap())
        .unwrap()
        .extract(bench.path("autograder/source"))
        .unwrap();
    fs::remove_dir_all(bench.path("problems")).unwrap();
    assert!(!bench.read("autograder/source/setup.sh").contains("apt"));
    let shell = |script: &str| {
        Ran::from(
            Command::new("sh")
                .args(["-c", script])
                .current_dir(bench.path("autograder"))
                .output()
                .unwrap(),
        )
    };
    shell("source/setup.sh && cp source/run_autograder .").exits(0);

    let leaky = "#!/bin/sh\nread a b c; echo $((a + b)) $c; echo $c >&2\n";
    let results = autograde(
        &bench,
        &[
            ("sum.sh", leaky),
            ("other.sh", "#!/bin/sh\necho any\n"),
            ("report.hwp", ""),
        ],
    );
    assert_eq!(results["score"], 35.0, "{results:#}");
    assert!(
        !results.to_string().contains("HIDDEN")
            && results["output"].as_str().unwrap().contains("report.hwp")
    );
    let tests = results["tests"].as_array().unwrap();
    assert_eq!(
        tests
            .iter()
            .filter_map(|test| test["score"].as_f64())
            .collect::<Vec<_>>(),
        [15.0, 20.0]
    );
    for test in tests {
        assert_eq!(
            test["visibility"] == "visible",
            test["name"].as_str().unwrap().contains("sample/"),
            "{test}"
        );
    }

    let results = autograde(&bench, &[("sum.c", "int main( {")]);
    assert_eq!(
        (&results["score"], &results["tests"][0]["visibility"]),
        (&0.0.into(), &"visible".into())
    );
    assert!(
        results["tests"][0]["output"]
            .as_str()
            .unwrap()
            .contains("sum.c:1"),
        "{results:#}"
    );
    assert!(
        results["tests"][1]["output"]
            .as_str()
            .unwrap()
            .contains("No program was found")
    );

    bench.write(
        "autograder/source/problems/other/output_validators/v.sh",
        "#!/bin/sh\nexit 1\n",
    );
    let results = autograde(&bench, &[("other.sh", "#!/bin/sh\necho any\n")]);
    assert!(
        results.get("score").is_none() && results.get("tests").is_none(),
        "{results:#}"
    );
}

#[test]
fn sources_are_clean_utf8_in_a_folder_a_student() {
    let bench = Bench::workspace().with_sum_problem();
    let source = "# 합\r\nprint(sum(map(int, input().split())))\r\n";
    bench.write("class/김하나/sum.py", encoding_rs::EUC_KR.encode(source).0);
    bench.write("class/이두리/hw/Sum.py", format!("\u{feff}{source}"));
    bench.write("class/이두리/report.hwp", "");
    bench
        .judge(&["export", "sources", "class"])
        .exits(0)
        .complains("report.hwp");
    assert_eq!(
        files_in(&bench, "sources"),
        ["김하나/sum/sum.py", "이두리/sum/Sum.py"]
    );
    for file in files_in(&bench, "sources") {
        assert_eq!(
            bench.read(format!("sources/{file}")),
            source.replace('\r', "")
        );
    }
}
