//! From verdicts to grades: points, deadlines, corrections, and grading again.

use crate::common::have;
use crate::*;

const HW: &str = r#"
[assignments.hw]
points = { sum = 30, product = 20 }
deadline = "2026-03-15 23:59"
timezone = "Asia/Seoul"
late = { percent_per_day = 10 }
extensions = { park = "2026-03-17" }
"#;

fn attempt(student: &str, time: &str, file: &str) -> String {
    format!("HW_{student}_attempt_2026-03-{time}_{file}")
}

#[test]
fn a_class_gets_its_grades_and_what_an_appeal_needs() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class(&[
        ("kim/sum.py", RIGHT),
        ("kim/product.py", PRODUCT),
        ("lee/sum.py", HALF),
        ("park/sum.py", "def ("),
    ]);
    let results = graded(&bench, "class");
    assert_eq!(
        scores(&results),
        [
            "kim product AC 100",
            "kim sum AC 100",
            "lee sum WA 50",
            "park sum CE 0"
        ]
    );
    assert_eq!(
        lines(&results, "missing", "student problem"),
        ["lee product", "park product"]
    );
    assert_eq!(
        serde_json::from_str::<Value>(&bench.read("grades/results.json")).unwrap(),
        results
    );
    for field in ["source_hash", "toolchain", "sandbox"] {
        assert!(
            results["results"][0][field]
                .as_str()
                .is_some_and(|text| !text.is_empty()),
            "{field}"
        );
    }
    assert_eq!(results["results"][0]["limits"]["time_ms"], 8000);
    assert_ne!(
        results["problems"][0]["cases_hash"],
        results["problems"][1]["cases_hash"]
    );
    assert_eq!(bench.read("grades/.gitignore"), "*\n");
    assert!(bench.read("grades/gradebook.csv").contains("lee"));
    assert!(bench.path("grades/feedback/lee.html").exists());
    bench
        .judge(&["grade", "class", "--strict", "--junit", "class.xml"])
        .exits(0)
        .prints("50 WA");
    assert!(bench.read("class.xml").contains("<failure"));
}

#[test]
fn points_and_lateness_follow_the_assignment() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class(&[
        (&attempt("kim", "15-23-59-59", "sum.py"), RIGHT),
        (&attempt("lee", "15-10-00-00", "sum.py"), RIGHT),
        (&attempt("lee", "17-00-00-01", "sum.py"), HALF),
        (&attempt("park", "17-23-00-00", "sum.py"), RIGHT),
        (&attempt("park", "18-00-00-00", "product.py"), PRODUCT),
    ]);
    bench.write("judge.toml", HW);
    let results = graded(&bench, "class");
    let expected = [
        "kim sum 30 30 0 -",
        "lee sum 12 15 3 1441",
        "park sum 30 30 0 -",
        "park product 18 20 2 1",
    ];
    assert_eq!(
        lines(
            &results,
            "results",
            "student problem score raw_score penalty late/minutes"
        ),
        expected
    );
    assert_eq!(results["deadline"], "2026-03-15T14:59:59Z");
    assert_eq!(
        scores(&graded(&bench, "class --attempts best"))[1],
        "lee sum AC 30"
    );
}

#[test]
fn a_download_that_does_not_tell_the_time_says_so() {
    let bench = class_of(&["kim/sum.py"]);
    bench.write("judge.toml", HW);
    let plan = planned(&bench, "class");
    assert_eq!(lines(&plan, "results", "late"), ["null"]);
    assert_warns(&plan, "nobody is penalised");

    let bench = class_of(&[
        "kim_71_501_sum.py",
        "lee_LATE_72_502_sum.py",
        "park_LATE_73_503_sum.py",
    ]);
    bench.write("judge.toml", HW);
    let plan = planned(&bench, "class");
    assert_eq!(lines(&plan, "results", "late/percent"), ["-", "10", "0"]);
    assert_warns(&plan, "does not say how late");
    assert_warns(&plan, "no time to hold against the extension");
}

#[test]
fn a_language_that_the_assignment_does_not_take_is_listed() {
    let bench = class_of(&["kim/sum.py", "lee/sum.java", "lee/sum.py"]);
    bench.write(
        "judge.toml",
        "[assignments.hw]\nproblems = [\"1000\"]\nlanguages = [\"Java\"]\n",
    );
    let plan = planned(&bench, "class");
    assert_eq!(lines(&plan, "results", "submission"), ["lee/sum.java"]);
    assert_eq!(
        lines(&plan, "unmatched", "reason"),
        ["the assignment takes java, not python"; 2]
    );
}

#[test]
fn a_mistake_in_an_assignment_is_shown_with_its_line() {
    let bench = class_of(&["kim/sum.py"]);
    let table = [
        ("deadline = \"2026-03-15 23:59\"", "no time zone"),
        ("deadline = \"03/04/2026\"", "year first"),
        ("timezone = \"Seoul\"", "not a time zone"),
        ("problems = [\"summ\"]", "`sum`"),
        ("languages = [\"pyton\"]", "`python`"),
        ("late = { percent = 120 }", "from 0 to 100"),
        ("dedline = 1", "`deadline`"),
        ("pattern = \"*.py\"", "{student}"),
    ];
    for (line, words) in table {
        bench.write("judge.toml", format!("[assignments.hw]\n{line}\n"));
        grade(&bench, "class --dry-run")
            .exits(2)
            .complains(words)
            .complains("judge.toml:2");
    }
    bench.write(
        "judge.toml",
        "[assignments.hw1]\nproblems = [\"sum\"]\n[assignments.hw2]\n",
    );
    grade(&bench, "class --dry-run --assignment hw3")
        .exits(2)
        .complains("no assignment `hw3`");
    grade(&bench, "class --dry-run --assignment hw1 --problem product")
        .exits(2)
        .complains("not a problem of");
    assert_warns(&planned(&bench, "class"), "choose one with --assignment");
}

#[test]
fn corrections_change_scores_and_are_never_overwritten() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class(&[
        ("kim/sum.py", HALF),
        ("lee/sum.py", HALF),
        ("park/sum.hwp", ""),
    ]);
    graded(&bench, "class");
    let corrections = bench.read("grades/corrections.csv")
        + "kim,sum,90,,잘했어요,\r\nlee,sum,,-7.5,,\r\npark,sum,20,,,\r\n";
    bench.write("grades/corrections.csv", &corrections);
    bench
        .judge(&["grade", "class"])
        .exits(0)
        .prints("3 grades changed");
    let results = graded(&bench, "class");
    assert_eq!(
        lines(&results, "results", "score raw_score correction/comment"),
        ["90 50 잘했어요", "42.5 50 null"]
    );
    assert_eq!(lines(&results, "missing", "correction/score"), ["20"]);
    assert_eq!(bench.read("grades/corrections.csv"), corrections);
}

#[test]
fn a_judge_error_has_no_score_and_stops_nobody_else() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class_of(&["kim/sum.py", "lee/sum.odd"]);
    bench.write(
        "judge.toml",
        "[languages.odd]\nextensions = [\"odd\"]\nrun = [\"no-such-interpreter\", \"{main}\"]\n",
    );
    let results = grade(&bench, "class --strict")
        .exits(3)
        .complains("lee")
        .json();
    assert_eq!(scores(&results), ["kim sum AC 100", "lee sum JE null"]);
}

#[test]
fn grading_one_student_or_problem_keeps_the_other_grades() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class(&[
        ("kim/sum.py", HALF),
        ("kim/product.py", WRONG),
        ("lee/sum.py", HALF),
        ("lee/a.hwp", ""),
    ]);
    graded(&bench, "class");
    for (path, text) in [
        ("class/kim/sum.py", RIGHT),
        ("class/lee/sum.py", RIGHT),
        ("late/park/sum.py", RIGHT),
    ] {
        bench.write(path, text);
    }
    let results = grade(&bench, "class --student kim")
        .exits(0)
        .complains("1 grade changed")
        .json();
    assert_eq!(
        scores(&results),
        ["kim product WA 0", "kim sum AC 100", "lee sum WA 50"]
    );
    assert_eq!(lines(&results, "ignored", "path"), ["lee/a.hwp"]);

    let results = graded(&bench, "class --problem sum");
    assert_eq!(
        scores(&results),
        ["kim product WA 0", "kim sum AC 100", "lee sum AC 100"]
    );
    assert_eq!(lines(&results, "ignored", "path"), ["lee/a.hwp"]);

    let results = graded(&bench, "late --student park");
    assert_eq!(scores(&results)[2..], ["lee sum AC 100", "park sum AC 100"]);
    assert_eq!(
        lines(&results, "missing", "student problem"),
        ["lee product", "park product"]
    );
    grade(&bench, "class --student nobody")
        .exits(2)
        .complains("no student `nobody`");
}

#[test]
fn the_platforms_sheet_is_filled() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class(&[("kim_71_501_sum.py", HALF), ("lee_72_502_sum.py", RIGHT)]);
    bench.write(
        "canvas.csv",
        "Student,ID,Section,HW (9)\nLee,72,A,\nKim,71,A,\n",
    );
    graded(&bench, "class --fill canvas.csv");
    assert_eq!(
        bench.read("grades/filled-canvas.csv"),
        "Student,ID,Section,HW (9)\nLee,72,A,100\nKim,71,A,50\n"
    );
}

#[test]
fn a_late_hand_in_changes_nothing_but_itself() {
    let bench = class(&[
        ("20260001/sum.py", RIGHT),
        ("20260002/sum.py", WRONG),
        ("20260002/product.py", PRODUCT),
    ]);
    bench.write(
        "judge.toml",
        "[assignments.hw]\nproblems = ['sum', 'product']\nroster = 'roster.csv'\n",
    );
    bench.write(
        "roster.csv",
        "학번,이름,점수\n20260001,홍길동,\n20260002,성춘향,\n",
    );
    grade(&bench, "class --problem sum --fill roster.csv")
        .exits(2)
        .complains("other problems have not been graded");
    graded(&bench, "class");
    bench.write("late/20260002/sum.py", RIGHT);
    let all = [
        "20260001 sum AC 100",
        "20260002 sum AC 100",
        "20260002 product AC 100",
    ];
    assert_eq!(scores(&graded(&bench, "late --student 20260002")), all);
    assert_eq!(
        scores(&graded(&bench, "late/20260002 --as-student 20260002")),
        all
    );
}

#[test]
fn a_column_of_corrections_that_is_not_read_is_named() {
    let bench = class_of(&["20260001/sum.py", "20260002/sum.py"]);
    graded(&bench, "class");
    bench.write(
        "grades/corrections.csv",
        "학번,문제,점수,감점\n20260001.0,sum,70,\n\"20,260,002\",sum,,5\n",
    );
    let narrowed = graded(&bench, "class --student 20260002");
    assert_warns(&narrowed, "the column `감점` is not read");
    assert_eq!(scores(&narrowed)[0], "20260001 sum AC 70");
    assert_eq!(scores(&graded(&bench, "class"))[0], "20260001 sum AC 70");
}
