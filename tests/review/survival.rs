//! Marks outlast whatever else happens to the folder.

use std::fs;

use serde_json::json;

use crate::common::assert_shows;
use crate::*;

const HEADER: &str = "student,problem,score,adjust,comment,path\n";

#[test]
fn every_command_repairs_outputs_that_a_kill_left_behind_the_marks() {
    let bench = graded_class();
    let outputs = [
        "results.json",
        "report.html",
        "gradebook.csv",
        "feedback/amy.html",
        ".record/outputs.json",
    ];
    let old = outputs.map(|name| {
        (
            format!("grades/{name}"),
            bench.read(format!("grades/{name}")),
        )
    });
    review(&bench).edit("amy", tick("unclear names")).ok();
    assert_eq!(totals(&bench), "amy 95, bob 50, cho 50");

    let commands: [&dyn Fn(); 4] = [
        &|| drop(review(&bench)),
        &|| drop(run(&bench, "grade")),
        &|| drop(run(&bench, "grade --student bob")),
        &|| drop(run(&bench, "export feedback")),
    ];
    for command in commands {
        old.iter()
            .for_each(|(path, text)| drop(bench.write(path, text)));
        command();
        assert_eq!(totals(&bench), "amy 95, bob 50, cho 50");
        assert_eq!(results(&bench)["results"][0]["score"], 95);
        assert!(!bench.path("grades/edited").exists());
    }
}

#[test]
fn the_results_and_the_report_follow_while_the_review_goes_on() {
    let bench = graded_class();
    let review = review(&bench);
    review.set("amy", "score", "12.34").ok();
    for attempt in 0.. {
        if results(&bench)["results"][0]["score"] == 12.34 {
            break;
        }
        assert!(attempt < 6000, "the results were never written");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert_shows(bench.read("grades/report.html"), &["12.34"], &[]);
}

#[test]
fn a_spreadsheet_and_the_page_do_not_undo_each_other() {
    let bench = graded_class();
    let save = |rows: &str| drop(bench.write("grades/corrections.csv", format!("{HEADER}{rows}")));
    let review = review(&bench);
    review.set("amy", "score", "90").ok();
    // The spreadsheet was opened before that edit.
    save("bob,sum,60,,Nearly,\n");
    assert_shows(review.work("bob", "sum"), &["Nearly"], &[]);
    assert_eq!(totals(&bench), "amy 90, bob 60, cho 50");

    review
        .set("bob", "score", "70")
        .refuses("changed elsewhere");
    review
        .edit("bob", json!({"kind": "score", "value": "70", "was": "60"}))
        .ok();
    run(&bench, "grade");
    assert_eq!(totals(&bench), "amy 90, bob 70, cho 50");
    save("bob,sum,65,,Nearly,\n");
    assert_shows(
        review.work("bob", "sum"),
        &["give way to the score in the corrections"],
        &[],
    );
    assert_eq!(totals(&bench), "amy 90, bob 65, cho 50");

    save("bob,sum,sixty,,,\n");
    assert_shows(
        &review.state()["notices"],
        &["corrections.csv:2", "not a number"],
        &[],
    );
    review.set("cho", "adjust", "1").ok();
    assert_eq!(totals(&bench), "amy 90, bob 65, cho 51");
    bench
        .judge(&["export", "feedback"])
        .exits(2)
        .complains("not a number");

    save(",ignore,,,,cho\n");
    assert_shows(&review.state()["notices"], &["Grade again"], &[]);
}

#[test]
fn two_tabs_and_two_reviews_keep_each_others_edits() {
    let bench = graded_class();
    let (one, other) = (review(&bench), review(&bench));
    let opened_early = other.at("amy", "sum", "student");
    one.set("amy", "comment", "First.").ok();
    let offered = one.state()["undo"].clone();
    other.edit_at(&opened_early, tick("unclear names")).ok();
    let comment = json!({"kind": "comment", "value": "Second.", "was": ""});
    other
        .edit_at(&opened_early, comment)
        .refuses("changed elsewhere");
    one.post(json!({"go": {"direction": "undo", "step": offered}}))
        .refuses("another edit");

    std::thread::scope(|scope| {
        for (review, line) in [(&one, 1), (&one, 2), (&other, 3)] {
            scope.spawn(move || {
                review
                    .comment_on_line("amy", "sum.sh", line, &format!("On {line}."))
                    .ok()
            });
        }
    });
    let all = ["First.", "unclear names: −5", "On 1.", "On 2.", "On 3."];
    assert_shows(bench.read("grades/feedback/amy.html"), &all, &["Second."]);
}

#[test]
fn marks_on_a_replaced_hand_in_count_and_are_shown_as_such() {
    let bench = graded_class();
    let review = review(&bench);
    let opened_early = review.at("bob", "sum", "student");
    review.edit("bob", tick("unclear names")).ok();
    review
        .comment_on_line("bob", "sum.sh", 3, "Keep the sign.")
        .ok();
    review
        .edit("bob", json!({"kind": "reviewed", "on": true}))
        .ok();
    let unreviewed = || review.get("").ok().matches("work unreviewed").count();
    assert_eq!(unreviewed(), 2);

    bench.write("fix/sum.sh", RIGHT);
    run(&bench, "grade fix --as-student bob").prints("has since been replaced");
    assert_eq!(totals(&bench), "amy 100, bob 95, cho 50");
    assert_eq!(unreviewed(), 3);
    review
        .edit_at(&opened_early, tick("unclear names"))
        .refuses("was replaced");
    let earlier = ["Comment on an earlier hand-in", "${a#-}", "Keep the sign."];
    assert_shows(
        bench.read("grades/feedback/bob.html"),
        &earlier,
        &["<p class=\"line-comment\""],
    );
    assert_shows(
        bench.read("grades/gradebook.csv"),
        &["changed since it was marked"],
        &[],
    );
    run(&bench, "export feedback").complains("changed since it was marked for 1 student: bob");

    review
        .edit("bob", json!({"kind": "reviewed", "on": true}))
        .ok();
    assert_shows(review.work("bob", "sum"), &earlier, &["been replaced"]);
}

#[test]
fn marks_follow_a_student_to_a_new_id_and_never_reach_another() {
    let bench = class(&[("Amy Example_11_assignsubmission_file/sum.sh", RIGHT)]);
    run(&bench, "grade class --problem sum");
    review(&bench).set("11", "adjust", "-1").ok();
    bench.write("roster.csv", "id,name\n20260001,Amy Example\n");
    run(&bench, "grade class --roster roster.csv");
    assert_eq!(totals(&bench), "20260001 99");

    bench.write("other/Bob Sample_11_assignsubmission_file/sum.sh", RIGHT);
    run(&bench, "grade other --problem sum --afresh").prints("are not applied");
    assert_eq!(totals(&bench), "11 100");
    review(&bench).set("11", "adjust", "-2").ok();
    assert_eq!(totals(&bench), "11 98");
    assert_shows(
        bench.read("grades/marks.json"),
        &["Amy Example", "Bob Sample"],
        &[],
    );
}

#[test]
fn marks_survive_merging_the_same_shares_and_new_ones() {
    let bench = class(&[("amy/sum.sh", RIGHT), ("bob/sum.sh", HALF)]);
    let grade_shares = || {
        for share in ["1/2", "2/2"] {
            run(
                &bench,
                &format!("grade class --problem sum --shard {share}"),
            );
        }
    };
    grade_shares();
    run(&bench, "merge");
    let review = review(&bench);
    review.edit("amy", tick("unclear names")).ok();
    review.set("amy", "adjust", "1").ok();
    review
        .comment_on_line("bob", "sum.sh", 3, "Keep the sign.")
        .ok();
    run(&bench, "merge");
    assert_eq!(totals(&bench), "amy 96, bob 50");
    bench.write("class/cho/sum.sh", RIGHT);
    grade_shares();
    run(&bench, "merge");
    assert_eq!(totals(&bench), "amy 96, bob 50, cho 100");
    assert_shows(
        bench.read("grades/feedback/bob.html"),
        &["Keep the sign."],
        &[],
    );
    review
        .edit("amy", json!({"kind": "adjust", "value": "", "was": "1"}))
        .ok();
    run(&bench, "grade");
    assert_eq!(totals(&bench), "amy 95, bob 50, cho 100");
}

#[test]
fn damaged_marks_stop_every_command_and_are_not_overwritten() {
    let bench = graded_class();
    let review = review(&bench);
    let at = review.at("amy", "sum", "student");
    review.set("amy", "score", "90").ok();
    let damaged = bench
        .read("grades/marks.json")
        .replace("\"score\"", "\"scor\"");
    bench.write("grades/marks.json", &damaged);
    review
        .edit_at(&at, tick("unclear names"))
        .refuses("marks.json");
    for command in [
        &["grade"][..],
        &["review", "--no-open"],
        &["export", "feedback"],
    ] {
        bench
            .judge(command)
            .exits(2)
            .complains("the marks cannot be read");
    }
    assert_eq!(bench.read("grades/marks.json"), damaged);
    assert_eq!(totals(&bench), "amy 90, bob 50, cho 50");
}

#[test]
fn an_output_that_cannot_be_written_loses_no_edit() {
    let bench = graded_class();
    let review = review(&bench);
    let page = bench.path("grades/feedback/amy.html");
    fs::remove_file(&page)
        .and_then(|()| fs::create_dir(&page))
        .unwrap();
    let reply = review.set("amy", "score", "90").json();
    assert_shows(
        &reply["state"]["notices"],
        &["Your marks are saved", "amy.html"],
        &[],
    );
    fs::remove_dir(&page).unwrap();
    review.stop();
    assert_eq!(totals(&bench), "amy 90, bob 50, cho 50");
}

#[test]
fn a_copy_of_the_folder_is_marked_without_its_workspace() {
    let bench = graded_class();
    bench.write(
        "judge.toml",
        "[assignments.hw]\ncorrections = \"mine.csv\"\n",
    );
    bench.write("mine.csv", format!("{HEADER}bob,sum,60,,,\n"));
    run(&bench, "grade");
    let elsewhere = Bench::new();
    fs::rename(bench.path("grades"), elsewhere.path("grades")).unwrap();
    review(&elsewhere).edit("amy", tick("unclear names")).ok();
    assert_eq!(totals(&elsewhere), "amy 95, bob 60, cho 50");
}

#[test]
fn new_points_for_a_problem_scale_the_costs_and_call_typed_scores_into_question() {
    let bench = class(&[
        ("amy/sum.sh", RIGHT),
        ("bob/sum.sh", "#!/bin/sh\necho no\n"),
    ]);
    bench.write("judge.toml", "[assignments.hw]\nproblems = [\"sum\"]\n");
    run(&bench, "grade class");
    let review = review(&bench);
    let item = json!({"kind": "new_item", "name": "no checks", "cost": "10"});
    review.edit("amy", item).ok();
    review.edit("amy", tick("unclear names")).ok();
    let cost = json!({"kind": "cost", "problem": "sum", "name": "unclear names", "value": "20"});
    review.post(json!({"class": cost})).ok();
    review.set("bob", "score", "60").ok();
    assert_eq!(totals(&bench), "amy 70, bob 60");

    bench.write("judge.toml", "[assignments.hw]\npoints = { sum = 7 }\n");
    run(&bench, "grade")
        .prints("bob: the marks for sum were made when it was worth 100 points, not 7");
    assert_eq!(totals(&bench), "amy 4.9, bob 60");
    assert_shows(
        review.work("amy", "sum"),
        &["value=\"0.7\"", "value=\"1.4\""],
        &[],
    );
    assert_shows(review.work("bob", "sum"), &["These marks still hold"], &[]);
}
