//! Giving a stray file to a student or a problem.

use serde_json::json;

use crate::common::assert_shows;
use crate::*;

const ROSTER: &str = "id,name\n1001,Amy\n1002,Bob\n1003,Cho\n";

fn place(path: &str, student: &str, problem: &str) -> Value {
    json!({"class": {"kind": "place", "path": path, "student": student, "problem": problem}})
}

#[test]
fn a_stray_file_is_placed_and_graded_and_taken_back() {
    let bench = class(&[
        ("1001/sum.sh", RIGHT),
        ("1002/sum.sh", HALF),
        ("someone/sum.sh", RIGHT),
    ]);
    bench.write(
        "roster.csv",
        "id,name,grade\n1001,Amy,\n1002,Bob,\n1003,Cho,\n",
    );
    run(
        &bench,
        "grade class --problem sum --roster roster.csv --fill roster.csv --fill-column grade",
    );
    let before = totals(&bench);
    let review = review(&bench);
    assert_shows(
        review.get("").ok(),
        &["name=\"path\" value=\"someone\""],
        &[],
    );
    assert_eq!(review.get("file?path=someone/sum.sh").ok(), RIGHT);
    assert_shows(
        review.get("file?path=someone").ok(),
        &["==> someone/sum.sh <==", "read a b"],
        &["1001"],
    );
    let place = |path, student| review.post(place(path, student, ""));
    place("nowhere", "1003").refuses("nothing was handed in");
    place("someone", "1004").refuses("there is no student");
    assert_shows(place("someone", "Cho").ok(), &["graded again"], &[]);
    assert_eq!(totals(&bench), "1001 100, 1002 50, 1003 100");
    assert_shows(
        bench.read("grades/filled-roster.csv"),
        &["1003,Cho,100"],
        &[],
    );
    assert_eq!(review.state()["notices"], json!([]));

    run(&bench, "grade");
    assert_eq!(totals(&bench), "1001 100, 1002 50, 1003 100");
    review.go("undo").ok();
    assert_eq!(totals(&bench), before);
}

#[test]
fn marks_go_with_a_program_to_its_owner_and_never_to_a_copy() {
    let bench = class(&[("1001/sum.sh", RIGHT), ("someone/sum.sh", RIGHT)]);
    bench.write("roster.csv", ROSTER);
    run(&bench, "grade class --problem sum --roster roster.csv");
    let review = review(&bench);
    review.set("someone", "adjust", "-3").ok();
    review
        .comment_on_line("someone", "sum.sh", 2, "Name them.")
        .ok();
    let before = totals(&bench);

    review.post(place("someone", "Cho", "")).ok();
    assert_eq!(totals(&bench), "1001 100, 1002 0, 1003 97");
    let page = bench.read("grades/feedback/1003.html");
    assert_shows(page, &["Name them."], &["earlier hand-in"]);
    assert_shows(run(&bench, "grade").stdout, &["97"], &["the marks for"]);

    review.go("undo").ok();
    assert_eq!(totals(&bench), before);
    review.go("undo").ok();
    review.go("undo").ok();
    assert_shows(totals(&bench), &["someone 100"], &[]);
}

#[test]
fn a_members_own_marks_stay_theirs_when_they_hand_in_alone() {
    let bench = class(&[("20260001_20260002_sum.sh", HALF)]);
    bench.write("roster.csv", "id,name\n20260001,Amy\n20260002,Bob\n");
    run(&bench, "grade class --problem sum --roster roster.csv");
    review(&bench).set("20260001", "adjust", "-3").ok();
    bench.write("fix/sum.sh", RIGHT);
    run(&bench, "grade fix --as-student 20260001");
    assert_eq!(totals(&bench), "20260001 97, 20260002 50");
}

#[test]
fn a_file_that_cannot_be_graded_is_explained_to_the_teacher_and_then_to_its_student() {
    let broken = ("1002/sum.zip", "PK\x03\x04 and no more");
    let bench = class(&[("1001/sum.sh", RIGHT), broken]);
    bench.write("roster.csv", ROSTER);
    run(&bench, "grade class --problem sum --roster roster.csv");
    let review = review(&bench);
    assert_shows(
        review.work("1002", "sum"),
        &["<b>Cause</b> 1002/sum.zip"],
        &[],
    );
    review
        .set("1002", "adjust", "5")
        .refuses("no score to adjust");

    let placed = review.post(place(broken.0, "", "sum")).json();
    assert_shows(&placed["caveat"], &["still not graded", "broken"], &[]);
    let set_aside = review.post(place(broken.0, "", "ignore")).json();
    assert_eq!(set_aside["caveat"], Value::Null);
    assert_eq!(totals(&bench), "1001 100, 1002 0, 1003 0");
    let page = bench.read("grades/feedback/1002.html");
    assert_shows(page, &["sum.zip: The teacher has set it aside."], &[]);
}
