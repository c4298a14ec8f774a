//! The commands that start a workspace and look around in it.

mod common;

use std::fs;

use common::{Bench, Ran, have, repository};
use serde_json::json;

const SUM: &str = "print(sum(map(int, input().split())))\n";

#[test]
fn init_writes_the_repositorys_own_files() {
    let bench = Bench::new();
    bench
        .judge(&["init", "새 과목"])
        .exits(0)
        .prints("cd '새 과목'");
    for top in ["judge.toml", "schemas", "problems", "examples/class"] {
        for entry in walkdir::WalkDir::new(repository(top)) {
            let original = entry.unwrap().into_path();
            let copy = bench
                .path("새 과목")
                .join(original.strip_prefix(repository("")).unwrap());
            // For a schema, the remedy is `judge schema KIND > schemas/KIND.json`.
            assert!(
                original.is_dir() || fs::read(&original).ok() == fs::read(&copy).ok(),
                "{original:?} differs"
            );
        }
    }
}

#[test]
fn init_leaves_what_is_there_alone() {
    let bench = Bench::new();
    bench.write("judge.toml", "this is not even TOML");
    bench.write("problems/balloons/1.in", "mine");
    bench
        .judge(&["init"])
        .exits(0)
        .prints("kept     judge.toml")
        .prints("created  problems/fireballs");
    assert_eq!(bench.read("judge.toml"), "this is not even TOML");
    assert_eq!(
        fs::read_dir(bench.path("problems/balloons"))
            .unwrap()
            .count(),
        1
    );
    assert!(!bench.judge(&["init"]).exits(0).stdout.contains("created"));
    bench
        .judge(&["init", "judge.toml"])
        .exits(2)
        .complains("cannot create the folder");
}

#[test]
fn every_schema_line_leads_to_its_schema() {
    let bench = Bench::new();
    bench.judge(&["init"]).exits(0);
    bench.judge(&["new", "stack"]).exits(0);
    let problems = fs::read_dir(bench.path("problems"))
        .unwrap()
        .map(|entry| (entry.unwrap().path(), "problem"));
    for (folder, kind) in problems.chain([(bench.path(""), "judge")]) {
        let settings = bench.read(folder.join(format!("{kind}.toml")));
        let path = settings
            .lines()
            .next()
            .unwrap()
            .strip_prefix("#:schema ")
            .expect(&settings);
        assert_eq!(
            bench.read(folder.join(path)),
            bench.judge(&["schema", kind]).exits(0).stdout
        );
    }
}

#[test]
fn a_new_problem_needs_only_a_solution_and_a_case() {
    if !have(&["python3"]) {
        return;
    }
    let bench = Bench::new();
    bench.judge(&["init", "--bare"]).exits(0);
    bench
        .judge(&["new", "sum", "--title", "두 \"수\"의 합", "--alias", "1000"])
        .exits(0)
        .prints("problems/sum");
    let listed = bench.judge(&["list", "--format", "json"]).exits(0).json();
    assert_eq!(listed["problems"].as_array().unwrap().len(), 1);
    assert_eq!(listed["problems"][0]["title"], "두 \"수\"의 합");
    bench
        .judge_with_input(&["solve", "1000"], "1 2\n")
        .exits(2)
        .complains("reference");
    bench.write("problems/sum/solutions/accepted/sum.py", SUM);
    assert_eq!(
        bench
            .judge_with_input(&["solve", "1000"], "\u{feff}1 2\r\n")
            .exits(0)
            .stdout,
        "3\n"
    );
    bench.write("problems/sum/cases/sample/1.in", "1 2\n");
    bench.write("problems/sum/cases/sample/1.out", "3\n");
    bench.judge(&["verify", "sum"]).exits(0);
}

#[test]
fn new_refuses_names_that_are_taken_or_are_paths() {
    let bench = Bench::new();
    bench.judge(&["init"]).exits(0);
    for taken in ["balloons", "Balloons", "2346", "풍선터뜨리기"] {
        bench
            .judge(&["new", taken])
            .exits(2)
            .complains("already names the problem `balloons`");
    }
    for path in ["../stack", "a/b", ".", ""] {
        bench
            .judge(&["new", path])
            .exits(2)
            .complains("cannot be a problem's id");
    }
    bench.write("problems/notes/plan.txt", "mine");
    bench
        .judge(&["new", "notes"])
        .exits(2)
        .complains("already exists");
}

#[test]
fn solve_answers_or_says_what_is_illegal() {
    let bench = Bench::new();
    assert_eq!(
        bench
            .judge_with_input(&["solve", "2346"], "5\n3 2 1 -3 -1\n")
            .exits(0)
            .stdout,
        "1 4 5 3 2\n"
    );
    bench.write("a.in", "4 2 2\n1 1 3 1 2\n1 3 3 1 6\n");
    assert_eq!(
        bench
            .judge(&["solve", "마법사 상어와 파이어볼", "a.in"])
            .exits(0)
            .stdout,
        "4\n"
    );
    bench
        .judge(&["solve", "balloons", "a.in"])
        .exits(2)
        .complains("a.in:2");
    bench
        .judge_with_input(&["solve", "fireballs"], "3 0 1\n")
        .exits(2)
        .complains("N must be from 4 to 50");
    bench
        .judge(&["solve", "baloons"])
        .exits(2)
        .complains("did you mean `balloons`?");
}

#[test]
fn list_shows_the_bundled_problems_outside_a_workspace() {
    let bench = Bench::new();
    bench
        .judge(&["list"])
        .exits(0)
        .prints("2346, 풍선 터뜨리기");
    let listed = bench.judge(&["list", "--format", "json"]).json();
    let limits =
        |at: usize| ["id", "time_ms", "memory_kib"].map(|key| listed["problems"][at][key].clone());
    assert_eq!(
        json!([limits(0), limits(1)]),
        json!([["balloons", 2000, 4096], ["fireballs", 1000, 524288]])
    );
}

#[test]
fn list_goes_on_past_a_broken_problem() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("problems/broken/problem.toml", "titel = \"x\"\n");
    bench
        .judge(&["list"])
        .exits(2)
        .prints("sum")
        .complains("did you mean `title`?");
}

#[test]
fn show_speaks_the_users_language_and_keeps_secrets() {
    let bench = Bench::new();
    let under = |variables: &[(&str, &str)], flags: &[&str]| {
        let mut command = bench.command(&[&["show", "balloons"], flags].concat());
        for name in ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"] {
            command.env_remove(name);
        }
        Ran::from(command.envs(variables.iter().copied()).output().unwrap()).exits(0)
    };
    let english = under(&[], &[])
        .prints("Popping Balloons")
        .prints("2 s, 4 MB")
        .prints("5 s, 72 MB (java");
    assert!(
        english
            .stdout
            .ends_with("Sample input 1\n5\n3 2 1 -3 -1\n\nSample output 1\n1 4 5 3 2\n")
    );
    under(&[("LANG", "ko_KR.UTF-8")], &[])
        .prints("풍선이 터지는 순서")
        .prints("예제 입력 1");
    under(&[("LANG", "ko_KR.UTF-8"), ("LC_ALL", "C")], &[]).prints("Sample input 1");
    let shown = under(
        &[("LANG", "en_US.UTF-8")],
        &["--lang", "ko", "--format", "json"],
    )
    .json();
    assert_eq!(shown["problem"]["statement"]["lang"], "ko");
    assert_eq!(shown["problem"]["samples"].as_array().unwrap().len(), 1);
}

#[test]
fn show_makes_do_with_what_a_problem_has() {
    let bench = Bench::workspace().with_sum_problem();
    bench
        .judge(&["show", "sum", "--lang", "en"])
        .exits(0)
        .prints("no statement")
        .prints("1 2\n");
    bench.write(
        "problems/sum/statement.ko.md",
        encoding_rs::EUC_KR
            .encode("# 합\r\n\r\n두 수를 더하라.\r\n")
            .0,
    );
    bench.write("problems/sum/cases/sample/2.in", "\x1b[2J".repeat(100_000));
    let shown = bench
        .judge(&["show", "sum", "--lang", "en"])
        .exits(0)
        .prints("합 (sum)")
        .prints("두 수를 더하라.");
    assert!(!shown.stdout.contains('\x1b') && shown.stdout.len() < 50_000);
    shown.complains("no statement in English");
}

#[test]
fn completions_and_manual_pages_cover_the_commands() {
    let bench = Bench::new();
    for shell in ["bash", "zsh", "fish"] {
        bench
            .judge(&["completions", shell])
            .exits(0)
            .prints("fail-fast");
    }
    bench
        .judge(&["man"])
        .exits(0)
        .prints(".TH judge 1")
        .prints("judge\\-run(1)");
    bench
        .judge(&["man", "shwo"])
        .exits(2)
        .complains("did you mean `show`?");
    bench.judge(&["man", "--out", "man1"]).exits(0);
    assert_eq!(
        bench.read("man1/judge-show.1"),
        bench.judge(&["man", "show"]).exits(0).stdout
    );
}
