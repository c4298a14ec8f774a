//! Which edits make `judge grade` run a case again, and which results are not kept.

mod common;

use common::Bench;
use serde_json::Value;

/// Prints another wrong output in each run, so equal messages show a result that came from the
/// cache.
const RANDOM: &str = "#!/bin/sh\nod -An -N8 -tx8 /dev/urandom\n";

fn class(program: &str, source: &str) -> Bench {
    let bench = Bench::workspace().with_sum_problem().with_own_cache();
    bench.write(format!("class/kim/{program}"), source);
    bench
}

fn graded(bench: &Bench) -> Value {
    bench.judge(&["grade", "class", "--format", "json"]).json()["results"][0].take()
}

fn messages(bench: &Bench) -> Vec<String> {
    let result = graded(bench);
    assert_eq!(result["verdict"], "WA", "{result:#}");
    result["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["message"].to_string())
        .collect()
}

#[test]
fn only_what_goes_into_a_run_makes_it_run_again() {
    let bench = class("sum.sh", RANDOM);
    let mut before = messages(&bench);
    let edits = [
        (
            "problem.toml",
            "title = 'Sum'\npoints = 7\n[groups.secret]\nscoring = 'all-or-nothing'\n",
            [false; 3],
        ),
        (
            "input.spec",
            "A B\n---\n-9 <= A <= 99\n-9 <= B <= 99\n",
            [false; 3],
        ),
        ("cases/secret/1.in", "20 10\n", [false, true, false]),
        ("cases/secret/2.out", "00\n", [false, false, true]),
        ("problem.toml", "[limits]\ntime = '3s'\n", [true; 3]),
        (
            "problem.toml",
            "[limits]\ntime = '3s'\n[checker]\nignore_case = true\n",
            [true; 3],
        ),
    ];
    for (file, content, expected) in edits {
        bench.write(format!("problems/sum/{file}"), content);
        let after = messages(&bench);
        let ran_again: Vec<bool> = before
            .iter()
            .zip(&after)
            .map(|(before, after)| before != after)
            .collect();
        assert_eq!(ran_again, expected, "{file}: {content}");
        before = after;
    }
}

#[test]
fn a_library_that_was_out_of_reach_or_absent_is_not_remembered() {
    let bench = Bench::workspace().with_sum_problem().with_own_cache();
    let outside = tempfile::tempdir().unwrap();
    let library = outside.path().join("add.sh");
    bench.write("class/kim/sum.my", format!("sh {}\n", library.display()));
    let language = "[languages.mine]\nextensions = ['my']\nrun = ['sh', '{main}']\n";
    bench.write("judge.toml", language);
    assert_eq!(graded(&bench)["verdict"], "RE");
    bench.write(
        "judge.toml",
        format!("{language}read = ['{}']\n", outside.path().display()),
    );
    assert_eq!(graded(&bench)["verdict"], "RE");
    std::fs::write(&library, "read a b; echo $((a + b))\n").unwrap();
    assert_eq!(graded(&bench)["score"], 100);
}
