//! The search within `judge grade`.

use crate::common::{assert_shows, have};
use crate::*;

/// It is right but for one case, on which it prints `slip`. Its functions are never run.
fn program(seed: u64, slip: u64) -> String {
    let functions = python(seed);
    let (functions, calls) = functions.split_once("n = int(input())\n").unwrap();
    format!(
        "{functions}a, n = map(int, input().split())\nif a > 1e99:\n    {calls}print(a + n if a >= 0 else {slip})\n"
    )
}

fn class() -> Bench {
    let bench = Bench::workspace().with_sum_problem();
    for seed in 1..=4 {
        bench.write(format!("class/s{seed}/main.py"), program(seed, 70 + seed));
    }
    let copy = program(1, 71).replace("value", "v") + "# </code><script>alert(1)</script>\n";
    bench.write("class/t1/main.py", copy);
    bench
}

#[test]
fn suspects_are_for_the_teacher_alone_and_change_no_score() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class();
    run(&bench, "grade class --no-similar");
    let read = || {
        ["gradebook.csv", "feedback/s1.html", "feedback/t1.html"]
            .map(|it| bench.read(format!("grades/{it}")))
    };
    let without = read();
    assert!(!bench.path("grades/similar.html").exists());

    run(&bench, "grade")
        .prints("1 cluster of similar programs\n  sum: s1, t1: ")
        .prints("nobody else has the wrong output on `secret/")
        .prints("grades/similar.html");
    assert_eq!(read(), without);
    assert_shows(
        bench.read("grades/report.html"),
        &["similar.html#evidence-1"],
        &[],
    );
    assert_shows(
        bench.read("grades/similar.html"),
        &["s1 and t1", "alert(1)"],
        &["<script>", "s2"],
    );
    let results: Value = serde_json::from_str(&bench.read("grades/results.json")).unwrap();
    assert_eq!(results["similar"], Value::Array(pairs(&bench, "")));

    run(&bench, "grade --withdraw t1");
    assert!(!bench.path("grades/similar.html").exists());
}

#[test]
fn late_work_is_compared_with_the_work_that_was_graded_before() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class();
    run(&bench, "grade class");
    bench.write("late/main.py", program(2, 72));
    let results = run(&bench, "grade late --as-student u2 --format json").json();
    assert_eq!(
        names(results["similar"].as_array().unwrap()),
        ["s1+t1", "s2+u2"]
    );
}

#[test]
fn a_merge_finds_the_pairs_across_shares_and_knows_the_provided_code() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class();
    bench.write("class/t2/main.py", program(2, 72));
    bench.write(
        "problems/sum/statement.md",
        format!("```\n{}```\n", program(2, 72)),
    );
    let whole = run(&bench, "grade class --out whole --format json").json();
    assert_eq!(names(whole["similar"].as_array().unwrap()), ["s1+t1"]);
    (1..=3).for_each(|share| drop(run(&bench, &format!("grade class --shard {share}/3"))));
    std::fs::remove_dir_all(bench.path("problems")).unwrap();
    assert_eq!(
        run(&bench, "merge --format json").json()["similar"],
        whole["similar"]
    );
    assert_eq!(
        bench.read("grades/similar.html"),
        bench.read("whole/similar.html")
    );
}
