//! What the report and the students' pages explain.

use serde_json::json;

use crate::common::{assert_shows, have};
use crate::*;

fn page(bench: &Bench, student: &str) -> String {
    bench.read(format!("grades/feedback/{student}.html"))
}

/// The part of the report that lists the common mistakes.
fn mistakes(bench: &Bench) -> String {
    let report = bench.read("grades/report.html");
    let start = report.find("Common mistakes").unwrap();
    report[start..start + report[start..].find("<footer>").unwrap()].to_owned()
}

#[test]
fn programs_that_crash_differently_are_different_mistakes() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class(&[
        ("amy/sum.py", "x"),
        ("bob/sum.py", "y"),
        ("cho/sum.py", "1 + ''"),
        ("dan/sum.py", "''.z"),
    ]);
    run(&bench, "grade class --problem sum");
    let shown = [
        "2 students",
        "NameError on the same 3 of 3",
        "2 submissions",
    ];
    assert_shows(mistakes(&bench), &shown, &["4 students"]);
}

#[test]
fn a_group_is_explained_on_an_input_that_all_fail_and_that_can_be_copied_whole() {
    let long = format!("5 5{}\n", " ".repeat(900) + "END");
    let right = "#!/bin/sh\nread a b c\n[ -n \"$c\" ] && echo 0 && exit\n";
    let second_bug = format!("{right}[ $a = 0 ] && echo oops >&2 && exit 1\necho $((a + b))\n");
    let one_bug = format!("{right}echo $((a + b))\n");
    let bench = class(&[("amy/sum.sh", &second_bug), ("bob/sum.sh", &one_bug)]);
    bench.write("problems/sum/cases/secret/3.in", &long);
    bench.write("problems/sum/cases/secret/3.out", "10\n");
    bench.write("problems/sum/input.spec", "A B\n---\n0 <= A, B <= 1\n");
    bench.write(
        "problems/sum/solutions/accepted/sum.sh",
        "#!/bin/sh\nread a b c\necho $((a + b))\n",
    );
    run(&bench, "grade class --problem sum --counterexamples");
    assert_shows(
        mistakes(&bench),
        &["2 students", "On secret/3", &long],
        &["A small input"],
    );
    assert_shows(
        page(&bench, "amy"),
        &["A small input", "exit status 1", "oops"],
        &["END"],
    );

    std::fs::remove_dir_all(bench.path("problems")).unwrap();
    review(&bench).stop();
    assert_shows(mistakes(&bench), &[&long], &[]);
}

#[test]
fn a_counterexample_shows_a_trailing_space() {
    let bench = class(&[("amy/sum.sh", "#!/bin/sh\nread a b\necho \"$((a + b)) \"\n")]);
    bench.write("problems/sum/problem.toml", "[checker]\nkind = \"exact\"\n");
    bench.write("problems/sum/input.spec", "A B\n---\n0 <= A, B <= 1\n");
    bench.write("problems/sum/solutions/accepted/sum.sh", RIGHT);
    run(&bench, "grade class --problem sum --counterexamples");
    let page = page(&bench, "amy");
    let example = page
        .split("A small input")
        .nth(1)
        .unwrap()
        .split("<h3>")
        .next()
        .unwrap();
    assert_shows(example, &["badge PE", "<mark>·</mark>"], &[]);
}

#[test]
fn each_group_tells_why_it_has_its_points() {
    let bench = class(&[("amy/sum.sh", HALF)]);
    std::fs::remove_dir_all(bench.path("problems/sum/cases/secret")).unwrap();
    for (name, input, answer) in [
        ("small/1", "1 1", "2"),
        ("small/2", "-1 1", "0"),
        ("large/1", "9 9", "18"),
    ] {
        bench.write(format!("problems/sum/cases/secret/{name}.in"), input);
        bench.write(format!("problems/sum/cases/secret/{name}.out"), answer);
    }
    let groups = "[groups.small]\npoints = 30\nscoring = \"all-or-nothing\"\n\
                  [groups.large]\npoints = 70\nrequires = [\"small\"]\n";
    bench.write("problems/sum/problem.toml", groups);
    run(&bench, "grade class --problem sum");
    let reasons = [
        "0 / 30 <small>1 of 2 passed · all or nothing",
        "0 / 70 <small>1 of 1 passed · it counts only if all of secret/small passes",
    ];
    assert_shows(page(&bench, "amy"), &reasons, &[]);
}

#[test]
fn a_student_reads_why_a_file_was_not_graded() {
    let bench = class(&[
        ("amy/sum.sh", RIGHT),
        ("bob/sum.zip", "PK\x03\x04 and no more"),
    ]);
    run(&bench, "grade class --problem sum");
    assert_shows(
        page(&bench, "bob"),
        &["sum.zip: The archive is broken"],
        &[],
    );
}

#[test]
fn a_problem_called_total_has_a_column_of_its_own() {
    let bench = class(&[("amy/total.sh", RIGHT)]);
    std::fs::rename(bench.path("problems/sum"), bench.path("problems/total")).unwrap();
    run(&bench, "grade class --problem total");
    assert_shows(
        bench.read("grades/gradebook.csv"),
        &["name,total (problem),total,notes"],
        &[],
    );
}

#[test]
fn a_korean_page_has_no_english_of_the_judges() {
    let late = |name| format!("hw_{name}_attempt_2026-03-16-10-00-00_sum.sh");
    let programs = [
        ("wrong", "#!/bin/sh\r\necho 9\r\n"),
        ("silent", "#!/bin/sh\n"),
        ("exits", "#!/bin/sh\nexit 3\n"),
        ("crashes", "#!/bin/sh\nkill -SEGV $$\n"),
    ];
    let bench = class(&[("hw_wrong_attempt_2026-03-16-10-00-00_x.zip", "PK\x03\x04")]);
    for (name, program) in programs {
        bench.write(format!("class/{}", late(name)), program);
    }
    let terms = "[assignments.hw]\ntitle = \"과제\"\nproblems = [\"sum\"]\nlate = { percent = 10 }\n\
                 deadline = \"2026-03-15 23:59 +09:00\"\nfeedback = { language = \"ko\" }\n";
    bench.write("judge.toml", terms);
    bench.write("problems/sum/problem.toml", "title = \"Addition\"\n");
    bench.write("problems/sum/statement.ko.md", "# 두 수의 합\n");
    run(&bench, "grade class");
    let review = review(&bench);
    review
        .edit(
            "wrong",
            json!({"kind": "new_item", "name": "이름", "cost": "1"}),
        )
        .ok();
    review.set("wrong", "adjust", "2").ok();
    review.set("silent", "extension", "2026-03-20").ok();
    let (tag, word) = (
        regex::Regex::new("<[^>]*>").unwrap(),
        regex::Regex::new("[a-z]{4,}").unwrap(),
    );
    for (name, _) in programs {
        let page = page(&bench, name);
        let text = tag.replace_all(page.split("<main>").nth(1).unwrap(), " ");
        let is_a_name = |word: &&str| [name, "sample", "script", "attempt", "flush"].contains(word);
        let english = word
            .find_iter(&text)
            .map(|it| it.as_str())
            .filter(|it| !is_a_name(it));
        assert_eq!(Vec::from_iter(english), [""; 0], "{text}");
    }
}
