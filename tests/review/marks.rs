//! What each kind of edit does to the grades.

use serde_json::json;

use crate::common::assert_shows;
use crate::*;

#[test]
fn an_edit_reaches_the_gradebook_and_the_page_before_it_is_answered() {
    let bench = graded_class();
    let corrections = bench.read("grades/corrections.csv");
    let review = review(&bench);
    // No program can be run without the problem.
    std::fs::remove_dir_all(bench.path("problems")).unwrap();

    let reply = review.edit("amy", tick("unclear names")).json();
    assert_shows(&reply["rows"], &["data-score=\\\"95\\\""], &["bob"]);
    assert_eq!(totals(&bench), "amy 95, bob 50, cho 50");
    review.set("bob", "adjust", "+7.5").ok();
    review.set("cho", "score", "80").ok();
    review.set("cho", "comment", "거의 <b>맞음</b>").ok();
    review
        .comment_on_line("bob", "sum.sh", 3, "Keep the sign.")
        .ok();
    assert_eq!(totals(&bench), "amy 95, bob 57.5, cho 80");
    let page = |student| bench.read(format!("grades/feedback/{student}.html"));
    assert_shows(
        page("amy"),
        &["100 from the cases · unclear names: −5", "final score 95"],
        &[],
    );
    assert_shows(
        page("bob"),
        &["b))</code><p class=\"line-comment\">Keep the sign."],
        &[],
    );
    assert_shows(page("cho"), &["거의 &#60;b&#62;맞음"], &["Keep the sign."]);
    assert_shows(review.work("cho", "sum"), &["<li>Keep the sign.</li>"], &[]);

    review.stop();
    let deduction = &results(&bench)["results"][0]["deductions"][0];
    assert_eq!(
        (&deduction["kind"], &deduction["points"]),
        (&json!("rubric"), &json!(5))
    );
    assert_shows(
        bench.read("grades/report.html"),
        &["57.5", "Keep the sign."],
        &["review.js\""],
    );
    assert_eq!(bench.read("grades/corrections.csv"), corrections);
}

#[test]
fn a_group_is_marked_and_repriced_in_one_step_and_each_step_is_undone() {
    let bench = graded_class();
    let review = review(&bench);
    let group = review.at("bob", "sum", "mistake");
    review
        .edit_at(
            &group,
            json!({"kind": "new_item", "name": "drops the sign", "cost": "10%"}),
        )
        .ok();
    assert_eq!(totals(&bench), "amy 100, bob 40, cho 40");
    let cost = |name, value| json!({"class": {"kind": "cost", "problem": "sum", "name": name, "value": value}});
    review.post(cost("drops the sign", "2")).ok();
    assert_eq!(totals(&bench), "amy 100, bob 48, cho 48");
    review
        .post(json!({"class": {"kind": "remove_item", "problem": "sum", "name": "drops the sign"}}))
        .ok();
    assert_eq!(totals(&bench), "amy 100, bob 50, cho 50");

    drop(review);
    let review = crate::review(&bench);
    for expected in ["bob 48, cho 48", "bob 40, cho 40", "bob 50, cho 50"] {
        review.go("undo").ok();
        assert_eq!(totals(&bench), format!("amy 100, {expected}"));
    }
    assert!(review.state()["undo"].is_null());
    review.go("redo").ok();
    assert_eq!(totals(&bench), "amy 100, bob 40, cho 40");

    review.set("cho", "comment", "See me.").ok();
    let for_all = json!({"kind": "comment", "value": "Mind the sign.", "was": ""});
    assert_shows(
        review.edit_at(&group, for_all).ok(),
        &["1 of 2 students"],
        &[],
    );
    assert_shows(
        bench.read("grades/feedback/cho.html"),
        &["See me."],
        &["Mind the sign."],
    );

    // Of the cost here and the one in problem.toml, the later counts.
    review.edit("amy", tick("unclear names")).ok();
    review.post(cost("unclear names", "1")).ok();
    run(&bench, "grade");
    assert_eq!(totals(&bench), "amy 99, bob 40, cho 40");
    bench.write("problems/sum/problem.toml", RUBRIC.replace('5', "20"));
    run(&bench, "grade");
    assert_eq!(totals(&bench), "amy 80, bob 40, cho 40");
    bench.write("problems/sum/problem.toml", "");
    run(&bench, "grade").prints("which the rubric no longer has");
}

#[test]
fn points_for_a_group_lift_no_penalty_that_the_marker_has_not_seen() {
    let name = |student, day| format!("hw_{student}_attempt_2026-03-{day}-10-00-00_sum.sh");
    let bench = class(&[
        (&name("amy", 15), HALF),
        (&name("bob", 15), HALF),
        (&name("cho", 16), HALF),
        (&name("dan", 20), HALF),
        (&name("eve", 15), HALF),
    ]);
    let terms = "[assignments.hw]\nproblems = [\"sum\"]\ndeadline = \"2026-03-15 23:59 +09:00\"\n\
                 late = { percent = 10, cutoff_days = 2 }\n";
    bench.write("judge.toml", terms);
    run(&bench, "grade class");
    let review = review(&bench);
    review.edit("eve", tick("unclear names")).ok();
    let group = review.at("amy", "sum", "mistake");
    let for_all = |kind, value| {
        let edit = json!({"kind": kind, "value": value, "was": ""});
        review.edit_at(&group, edit).json()
    };
    assert_shows(&for_all("score", "80")["caveat"], &[": cho, dan, eve"], &[]);
    assert_eq!(totals(&bench), "amy 80, bob 80, cho 45, dan 0, eve 45");
    review.go("undo").ok();
    assert_shows(&for_all("adjust", "+30")["caveat"], &[": dan"], &["eve"]);
    assert_eq!(totals(&bench), "amy 80, bob 80, cho 75, dan 0, eve 75");
    let finished = review
        .edit_at(&group, json!({"kind": "reviewed", "on": true}))
        .json();
    assert_shows(&finished["description"], &["4 of 5 students"], &[]);
    assert_shows(&finished["caveat"], &[": dan"], &[]);
}

#[test]
fn a_number_means_what_its_typist_meant_or_is_refused() {
    let bench = graded_class();
    let review = review(&bench);
    let item = |cost| json!({"kind": "new_item", "name": "right idea", "cost": cost});
    review.edit("bob", item("+10")).refuses("takes points off");
    let repriced =
        json!({"kind": "cost", "problem": "sum", "name": "unclear names", "value": "＋5"});
    review
        .post(json!({"class": repriced}))
        .refuses("takes points off");
    review
        .set("bob", "adjust", "500")
        .refuses("whole problem's 100");
    assert_eq!(totals(&bench), "amy 100, bob 50, cho 50");

    review.edit("bob", item("-3점")).ok();
    review.set("cho", "adjust", "－５").ok();
    assert_eq!(totals(&bench), "amy 100, bob 47, cho 45");
}

#[test]
fn lateness_is_waived_or_counted_from_an_extension() {
    let late = |student| format!("hw_{student}_attempt_2026-03-18-10-00-00_sum.sh");
    let bench = class(&[
        (&late("amy"), RIGHT),
        (&late("bob"), RIGHT),
        (&late("cho"), RIGHT),
    ]);
    let terms = "[assignments.hw]\nproblems = [\"sum\"]\ndeadline = \"2026-03-15 23:59\"\n\
                 timezone = \"Asia/Seoul\"\nlate = { percent_per_day = 10 }\n\
                 extensions = { cho = \"2026-03-19\" }\n";
    bench.write("judge.toml", terms);
    run(&bench, "grade class");
    assert_eq!(totals(&bench), "amy 70, bob 70, cho 100");
    let page = |student| bench.read(format!("grades/feedback/{student}.html"));
    assert_shows(
        page("cho"),
        &["Extended deadline", "2026-03-19 23:59 KST"],
        &[],
    );

    let review = review(&bench);
    review
        .edit("amy", json!({"kind": "waive_late", "on": true}))
        .ok();
    review
        .set("bob", "extension", "2026-03-01")
        .refuses("before the deadline");
    review
        .set("bob", "extension", "tomorrow")
        .refuses("not a date");
    review.set("bob", "extension", "2026-03-17 23:59").ok();
    assert_eq!(totals(&bench), "amy 100, bob 90, cho 100");
    assert_shows(page("amy"), &["late: waived"], &["Extended"]);
    assert_shows(
        page("bob"),
        &["10 h 1 min late: −10", "2026-03-17 23:59 KST"],
        &[],
    );

    run(&bench, "grade");
    assert_eq!(totals(&bench), "amy 100, bob 90, cho 100");
    review.go("undo").ok();
    review.go("undo").ok();
    assert_eq!(totals(&bench), "amy 70, bob 70, cho 100");
}

#[test]
fn a_waiver_counts_when_the_best_attempt_is_chosen() {
    let bench = class(&[
        ("hw_amy_attempt_2026-03-15-10-00-00_sum.sh", HALF),
        ("hw_amy_attempt_2026-03-18-10-00-00_sum.sh", RIGHT),
    ]);
    let terms = "[assignments.hw]\nproblems = [\"sum\"]\ndeadline = \"2026-03-15 23:59 +09:00\"\n\
                 late = { percent = 90 }\nattempts = \"best\"\n";
    bench.write("judge.toml", terms);
    run(&bench, "grade class");
    let review = review(&bench);
    review.set("amy", "extension", "2026-03-20").ok();
    assert_shows(
        review.work("amy", "sum"),
        &["best of several attempts"],
        &[],
    );
    review.post(json!("grade_again")).ok();
    assert_eq!(totals(&bench), "amy 100");
}

#[test]
fn missing_work_takes_a_score_and_bad_input_changes_nothing() {
    let bench = class(&[("1001/sum.sh", RIGHT)]);
    bench.write("roster.csv", "id,name\n1001,Amy\n1002,Bob\n");
    run(&bench, "grade class --problem sum --roster roster.csv");
    let review = review(&bench);
    review.set("1001", "score", "many").refuses("not a number");
    review.set("1001", "score", "950").refuses("from 0 to 100");
    review.set("1001", "adjust", "NaN").refuses("not a number");
    review
        .edit("1001", tick("no such item"))
        .refuses("cannot be ticked");
    review
        .edit("1002", tick("unclear names"))
        .refuses("cannot be ticked");
    review
        .edit(
            "1001",
            json!({"kind": "new_item", "name": "x", "cost": "200%"}),
        )
        .refuses("at most 100%");
    assert_eq!(
        review.comment_on_line("1001", "sum.sh", 99, "?").status,
        422
    );
    assert_eq!(review.post(json!({"work": 1})).status, 400);
    assert!(!bench.path("grades/marks.json").exists());

    review.set("1002", "score", "30").ok();
    assert_eq!(totals(&bench), "1001 100, 1002 30");
    run(&bench, "grade");
    assert_eq!(totals(&bench), "1001 100, 1002 30");
    review.go("undo").ok();
    assert_eq!(totals(&bench), "1001 100, 1002 0");
}

#[test]
fn a_rule_is_shown_at_its_line_and_waived() {
    if !crate::common::have(&["python3"]) {
        return;
    }
    let sorts = "a, b = sorted(map(int, input().split()))\nprint(a + b)\n";
    let bench = class(&[("amy/sum.py", sorts), ("bob/sum.py", sorts)]);
    let rule = "[[rules]]\nname = \"no sorting\"\nforbid = [\"sorted\"]\ncost = 30\n";
    bench.write("problems/sum/problem.toml", rule);
    run(&bench, "grade class --problem sum");
    bench.write(
        "grades/corrections.csv",
        "student,problem,waive\nbob,sum,No Sorting\n",
    );
    let review = review(&bench);
    assert_eq!(totals(&bench), "amy 70, bob 100");
    assert_shows(
        review.work("amy", "sum"),
        &["</code><p class=\"finding\">no sorting: "],
        &[],
    );
    let waive = |on| json!({"kind": "waive_rule", "name": "no sorting", "on": on});
    review.edit("amy", waive(true)).ok();
    review.edit("bob", waive(false)).ok();
    assert_eq!(totals(&bench), "amy 100, bob 70");
    run(&bench, "grade");
    assert_eq!(totals(&bench), "amy 100, bob 70");
}
