//! Partial credit for the students whose programs need the same edit.

use serde_json::{Value, json};

use crate::common::{Bench, assert_shows, have};
use crate::{class, review, run, tick, totals};

const RIGHT: &str = "a, b = map(int, input().split())\nprint(a + b)\n";

/// Amy and Bob subtract, and Cho multiplies. Bob is late, which costs half.
fn graded_class() -> Bench {
    let minus = RIGHT.replace('+', "-");
    let bench = class(&[
        ("amy_101_1_sum.py", &minus),
        ("bob_LATE_102_2_sum.py", &format!("# mine\n{minus}")),
        ("cho_103_3_sum.py", &RIGHT.replace('+', "*")),
    ]);
    let assignment = "[assignments.hw]\nproblems = [\"sum\"]\npoints = { sum = 10 }\n\
                      deadline = \"2030-01-01 00:00+09:00\"\nlate = { percent = 50 }\n";
    bench.write("judge.toml", assignment);
    run(&bench, "grade class --near-misses");
    bench
}

fn credit(value: &str, was: &str) -> Value {
    json!({"kind": "credit", "value": value, "was": was})
}

#[test]
fn a_group_gets_partial_credit_in_one_step_and_still_pays_for_lateness() {
    if !have(&["python3"]) {
        return;
    }
    let bench = graded_class();
    assert_eq!(totals(&bench), "101 0, 102 0, 103 0");
    let review = review(&bench);
    assert_shows(review.get("").ok(), &["Give partial credit"], &[]);
    let group = review.at("101", "sum", "edit");
    for mistake in ["11", "-5", "120%", "half"] {
        review
            .edit_at(&group, credit(mistake, ""))
            .refuses("from 0 to 10 points");
    }
    review.edit_at(&group, credit("80%", "")).ok();
    assert_eq!(totals(&bench), "101 8, 102 4, 103 0");
    let page = bench.read("grades/feedback/101.html");
    assert_shows(
        page,
        &["0 from the cases", "raised to 8 as partial credit"],
        &["a + b"],
    );

    review
        .edit_at(&group, credit("6", ""))
        .refuses("changed elsewhere");
    review.edit_at(&group, credit("6", "80%")).ok();
    review
        .edit("102", json!({"kind": "waive_late", "on": true}))
        .ok();
    review.edit("101", tick("unclear names")).ok();
    assert_eq!(totals(&bench), "101 5.5, 102 6, 103 0");
    review.go("undo").ok();
    review.stop();

    // It outlasts the near misses, and never lowers what the cases give.
    run(&bench, "grade");
    assert_eq!(totals(&bench), "101 6, 102 6, 103 0");
    bench.write("mended/sum.py", RIGHT);
    run(&bench, "grade mended --as-student 101");
    assert_eq!(totals(&bench), "101 10, 102 6, 103 0");
}
