//! Matching senders to the roster, and the teacher's word on whose a file is.

use crate::*;

const ROSTER: &str =
    "학번,이름\n20260001,홍길동\n20260002,김민수\n20260003,김민수\n20260004,이영희\n";

fn with_roster(paths: &[&str]) -> Bench {
    let bench = class_of(paths);
    bench.write("roster.csv", encoding_rs::EUC_KR.encode(ROSTER).0);
    bench
}

fn owners(bench: &Bench) -> Vec<String> {
    lines(
        &planned(bench, "class --roster roster.csv"),
        "results",
        "student submission",
    )
}

#[test]
fn the_rosters_id_stands_for_a_number_or_a_name() {
    let bench = with_roster(&[
        "홍길동/sum.py",
        "김민수(20260003)/sum.py",
        "stranger/sum.py",
    ]);
    let plan = planned(&bench, "class --roster roster.csv");
    assert_eq!(
        lines(&plan, "results", "student name"),
        ["20260001 홍길동", "20260003 김민수", "stranger "]
    );
    assert_eq!(lines(&plan, "missing", "student"), ["20260002", "20260004"]);
    assert_warns(&plan, "stranger not on the roster");
    grade(&bench, "class --roster roster.csv --dry-run --strict").exits(1);
}

#[test]
fn two_students_of_one_name_are_never_merged_or_guessed_between() {
    let moodle = |name: &str, id: u32| format!("{name}_{id}_assignsubmission_file/sum.py");
    let paths = [
        moodle("김민수", 11),
        moodle("김민수", 12),
        moodle("홍길동", 13),
        moodle("홍길동", 14),
        moodle("영희 이", 15),
    ];
    let bench = with_roster(&paths.each_ref().map(String::as_str));
    let plan = planned(&bench, "class --roster roster.csv");
    assert_eq!(
        lines(&plan, "results", "student"),
        ["11", "12", "13", "14", "20260004"]
    );
    assert_warns(&plan, "may be 20260002 김민수 or 20260003 김민수");

    bench.write(
        "grades/corrections.csv",
        "student,path\n20260003,김민수_11_assignsubmission_file\n20260002,김민수_12_*\n",
    );
    let owners = owners(&bench);
    assert_eq!(
        owners[2..4],
        [
            format!("20260002 {}", paths[1]),
            format!("20260003 {}", paths[0])
        ]
    );
    assert_eq!(owners.len(), 5);
}

#[test]
fn a_mistyped_number_does_not_take_anothers_grade() {
    let bench = with_roster(&["20260001_홍길동_sum.py", "20260001_이영희_sum.py"]);
    assert_eq!(
        owners(&bench),
        [
            "20260001 20260001_홍길동_sum.py",
            "20260001_이영희 20260001_이영희_sum.py"
        ]
    );
    let plan = planned(&bench, "class");
    assert_eq!(
        lines(&plan, "results", "student"),
        ["20260001_이영희", "20260001_홍길동"]
    );
    assert_warns(&plan, "the same number");
}

#[test]
fn only_a_number_joins_two_folders() {
    let bench = class_of(&[
        "20260001_홍길동/sum.py",
        "20260001_홍길동 (1)/product.py",
        "김민수/sum.py",
        "김민수 (1)/sum.py",
    ]);
    let expected = [
        "20260001_홍길동 product",
        "20260001_홍길동 sum",
        "김민수 sum",
        "김민수 (1) sum",
    ];
    assert_eq!(matches(&planned(&bench, "class")), expected);
    let bench = class_of(&[
        "1분반/김민수/sum.py",
        "1분반/홍길동/sum.py",
        "2분반/김민수/sum.py",
        "2분반/이영희/sum.py",
    ]);
    assert_eq!(
        lines(&planned(&bench, "class"), "students", "id"),
        ["1분반/김민수", "2분반/김민수", "이영희", "홍길동"]
    );
}

#[test]
fn the_teacher_says_which_problem_a_path_is_for() {
    let bench = class_of(&[
        "kim/main.py",
        "kim/sum.py",
        "kim/junk.py",
        "lee/sum.py",
        "sum.py",
    ]);
    let corrections =
        "학번;문제;경로\n;1000;kim\\main.py\n;ignore;kim/junk.py\npark;;sum.py\n;sum;gone.py\n";
    bench.write("fixes.csv", encoding_rs::EUC_KR.encode(corrections).0);
    let plan = planned(&bench, "class --corrections fixes.csv");
    assert_eq!(
        lines(&plan, "results", "student submission"),
        ["kim kim/main.py", "lee lee/sum.py", "park sum.py"]
    );
    assert_eq!(lines(&plan, "ignored", "path"), ["kim/junk.py"]);
    assert_warns(&plan, "fixes.csv:5: the download has no gone.py");
}

#[test]
fn a_mistake_in_the_corrections_is_shown_with_its_line() {
    let bench = class_of(&["kim/sum.py", "kim/product.py"]);
    let table = [
        ("kin,sum,5,", "no student `kin`"),
        ("kim,summ,5,", "did you mean `sum`"),
        ("kim,sum,five,", "not a number"),
        ("kim,,5,", "needs a student and a problem"),
        ("kim,sum,5,good, but late", "more cells"),
        ("kim,1000,7,", "line 2 corrects kim at sum already"),
    ];
    for (row, words) in table {
        bench.write(
            "fixes.csv",
            format!("student,problem,score,comment\nkim,sum,1,\n{row}\n"),
        );
        grade(&bench, "class --corrections fixes.csv --dry-run")
            .exits(2)
            .complains(words)
            .complains("fixes.csv:3");
    }
}
