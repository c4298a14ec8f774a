//! Finding students in downloads of every shape.

use crate::packing::{member, zip};
use crate::*;

#[test]
fn canvas() {
    let bench = class_of(&[
        "홍길동_7101_50301_sum.py",
        "홍길동_7101_50388_sum-1.py",
        "kim_min_LATE_7102_50302_10998_a.py",
        "lee_20260003_7103_50303_1000.py",
        "park_7104_text.html",
    ]);
    let plan = planned(&bench, "class");
    assert_eq!(plan["layout"], "canvas");
    let expected = [
        "7101 홍길동 sum [\"sum.py\"] -",
        "7102 kim_min product [\"10998_a.py\"] 0",
        "7103 lee_20260003 sum [\"1000.py\"] -",
    ];
    assert_eq!(
        lines(&plan, "results", "student name problem files late/percent"),
        expected
    );
    assert_eq!(
        lines(&plan, "ignored", "path"),
        ["홍길동_7101_50301_sum.py"]
    );
    assert_eq!(
        lines(&plan, "unmatched", "student reason"),
        ["7104 not a program"]
    );
}

#[test]
fn moodle_in_folders_or_flat() {
    let bench = course();
    let project = zip([member("hw/product.py", PRODUCT)]);
    bench.write(
        "download.zip",
        zip([
            member("길동 홍_11_assignsubmission_file/sum.py", RIGHT),
            member("길동 홍_12_assignsubmission_file_/hw.zip", project),
            member("Min Kim_13_assignsubmission_file_1000.py", RIGHT),
            member(
                "Min Kim_13_assignsubmission_onlinetext_onlinetext.html",
                "hello",
            ),
        ]),
    );
    let plan = planned(&bench, "download.zip");
    assert_eq!(
        lines(&plan, "results", "student name problem"),
        ["11 길동 홍 sum", "12 길동 홍 product", "13 Min Kim sum"]
    );
    assert_eq!(lines(&plan, "unmatched", "student"), ["13"]);
}

#[test]
fn blackboard_takes_the_latest_attempt_at_each_problem() {
    let bench = class(&[
        (
            "HW_1_hong_attempt_2026-03-14-09-00-00.txt",
            "Name: 홍길동 (hong)\nAssignment: HW_1\n",
        ),
        ("HW_1_hong_attempt_2026-03-14-09-00-00_sum.py", WRONG),
        ("HW_1_hong_attempt_2026-03-14-09-00-00_product.py", PRODUCT),
        ("HW_1_hong_attempt_2026-03-15-08-00-00_1000.py", RIGHT),
        (
            "HW_1_kim_attempt_2026-03-15-08-00-00.txt",
            "Name: Min Kim (kim)\n",
        ),
    ]);
    let plan = planned(&bench, "class");
    assert_eq!(
        lines(&plan, "results", "name files/0"),
        ["홍길동 product.py", "홍길동 1000.py"]
    );
    assert_eq!(
        lines(&plan, "missing", "student problem"),
        ["kim product", "kim sum"]
    );
    assert_eq!(lines(&plan, "unmatched", "path"), NONE);
}

#[test]
fn gradescope_gives_a_groups_work_to_each_member() {
    let bench = class_of(&["export/submission_1/sum.py", "export/submission_2/sum.py"]);
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: 홍길동\n    :sid: '001'\n  - :name: 김철수\n    :sid: 002\n  \
                    :created_at: 2026-03-15 10:00:00.000000000 -08:00\nsubmission_2:\n  :submitters:\n  - :name: Lee\n    \
                    :sid:\n    :email: lee@example.com\n";
    bench.write("class/export/submission_metadata.yml", metadata);
    let plan = planned(&bench, "class");
    let expected = [
        "001 홍길동 2026-03-15T18:00:00Z",
        "002 김철수 2026-03-15T18:00:00Z",
        "lee@example.com Lee null",
    ];
    assert_eq!(
        lines(&plan, "results", "student name submitted_at"),
        expected
    );
    assert_eq!(lines(&plan, "unmatched", "path"), NONE);
}

#[test]
fn layouts_made_by_hand() {
    let table: &[(&[&str], &[&str])] = &[
        (&["kim/sum.py", "lee/a/b/1000.py"], &["kim sum", "lee sum"]),
        (&["kim/sum.py"], &["kim sum"]),
        (
            &["kim/sum/main.py", "kim/product/main.py"],
            &["kim product", "kim sum"],
        ),
        (
            &["kim/src/sum.py", "kim/docs/product.py"],
            &["kim product", "kim sum"],
        ),
        (&["20260001_홍길동/hw1/sum.py"], &["20260001_홍길동 sum"]),
        (
            &[
                "wrapper/kim/sum.py",
                "wrapper/lee/sum.py",
                "__MACOSX/wrapper/._kim",
            ],
            &["kim sum", "lee sum"],
        ),
        (&["과제1/20260001/sum.py"], &["20260001 sum"]),
        (
            &["ds/inner/kim/sum.py", "ds/inner/lee/sum.py"],
            &["kim sum", "lee sum"],
        ),
        (
            &[
                "20260001_홍길동_sum.py",
                "20260001_홍길동_10998.py",
                "김철수-20260002-두 수의 합.py",
            ],
            &["20260001 product", "20260001 sum", "20260002 sum"],
        ),
        (
            &["kim_sum.py", "product_kim.py", "lee_sum.py"],
            &["kim product", "kim sum", "lee sum"],
        ),
        (
            &["kim_20260001_1000_a.py", "lee_20260002_1000_b.py"],
            &["20260001 sum", "20260002 sum"],
        ),
        (
            &["sum/kim.py", "sum/lee.py", "product/kim.py"],
            &["kim product", "kim sum", "lee sum"],
        ),
        (
            &["1000/20260001/main.py", "10998/20260001/main.py"],
            &["20260001 product", "20260001 sum"],
        ),
        (
            &[
                "1분반/20260001/sum.py",
                "1분반/20260002/sum.py",
                "2분반/20260003/sum.py",
            ],
            &["20260001 sum", "20260002 sum", "20260003 sum"],
        ),
        (
            &[
                "a/kim_71_501_sum.py",
                "a/lee_72_502_sum.py",
                "b/park_73_503_sum.py",
            ],
            &["71 sum", "72 sum", "73 sum"],
        ),
        (
            &[
                "kim_71_501_sum.py",
                "lee_72_502_sum.py",
                "20260009_late/sum.py",
            ],
            &["20260009_late sum", "71 sum", "72 sum"],
        ),
        (
            &[
                "kim/백준/Bronze/1000. 두\u{2005}수의\u{2005}합/두\u{2005}수의\u{2005}합.py",
                "lee/sum.py",
            ],
            &["kim sum", "lee sum"],
        ),
        (
            &["s1000/product.py", "s1001/product.py"],
            &["s1000 product", "s1001 product"],
        ),
        (
            &["kim/sum.py", "lee/sum.py", "helper.py"],
            &["kim sum", "lee sum"],
        ),
    ];
    for (paths, expected) in table {
        assert_eq!(
            matches(&planned(&class_of(paths), "class")),
            *expected,
            "{paths:?}"
        );
    }
}

#[test]
fn nobody_can_hand_in_work_as_somebody_else() {
    let bench = class_of(&[
        "20260001/sum.py",
        "mallory/20260001/sum.py",
        "mallory/20260002/sum.py",
        "oscar/kim_11_assignsubmission_file/sum.py",
    ]);
    let plan = planned(&bench, "class");
    assert_eq!(
        lines(&plan, "students", "id"),
        ["20260001", "mallory", "oscar"]
    );
    assert_eq!(lines(&plan, "results", "submission")[0], "20260001/sum.py");
}

#[test]
fn a_pattern_describes_any_other_layout() {
    let bench = class_of(&[
        "out/t1/홍길동~a7~1000.py",
        "out/t2/김철수~b9~10998.py",
        "out/t2/notes.py",
    ]);
    let plan = planned(&bench, "class --pattern */{name}~{student}~{problem}.*");
    assert_eq!(
        lines(&plan, "results", "student name problem"),
        ["a7 홍길동 sum", "b9 김철수 product"]
    );
    assert_eq!(
        lines(&plan, "unmatched", "student path"),
        ["null out/t2/notes.py"]
    );
    grade(&bench, "class --pattern x-{student}")
        .exits(2)
        .complains("fits no path");
    grade(&bench, "class --pattern {who}")
        .exits(2)
        .complains("unknown field {who}");
}

#[test]
fn every_file_and_student_is_accounted_for() {
    let bench = class_of(&[
        "kim/sum.py",
        "kim/sum_old.py",
        "kim/보고서.hwp",
        "kim/.DS_Store",
        "lee/shot.PNG",
        "notes.txt",
    ]);
    std::fs::create_dir(bench.path("class/park")).unwrap();
    std::os::unix::fs::symlink(
        bench.path("class/kim/sum.py"),
        bench.path("class/lee/sum.py"),
    )
    .unwrap();
    let plan = planned(&bench, "class");
    assert_eq!(lines(&plan, "results", "submission"), ["kim/sum.py"]);
    assert_eq!(lines(&plan, "missing", "student"), ["lee", "park"]);
    assert_eq!(
        lines(&plan, "ignored", "path"),
        ["kim/.DS_Store", "kim/sum_old.py", "kim/보고서.hwp"]
    );
    let expected = [
        "null notes.txt not a program",
        "lee lee/shot.PNG a picture or video, not a program",
        "lee lee/sum.py a link, which is not followed",
    ];
    assert_eq!(lines(&plan, "unmatched", "student path reason"), expected);
    assert!(!bench.path("grades").exists());
    grade(&bench, "class --dry-run --strict").exits(1);
    bench
        .judge(&["grade", "class", "--dry-run"])
        .exits(0)
        .prints("kim/sum.py")
        .prints("3 files not matched");
}

#[test]
fn the_teachers_own_files_are_no_students() {
    let bench = course();
    bench.write("kim/sum.py", RIGHT);
    bench.write("lee/sum.py", RIGHT);
    bench.write("grades/feedback/kim.html", "");
    assert_eq!(
        lines(&planned(&bench, "."), "students", "id"),
        ["kim", "lee"]
    );
}

#[test]
fn one_students_folder_can_be_the_whole_source() {
    let bench = class_of(&["a/sum.py", "b/product.py"]);
    assert_eq!(
        matches(&planned(&bench, "class --as-student 7")),
        ["7 product", "7 sum"]
    );
}

#[test]
fn a_source_that_is_no_class_is_refused() {
    let bench = class_of(&["sum.py"]);
    grade(&bench, "nowhere --dry-run")
        .exits(2)
        .complains("nowhere");
    grade(&bench, "class/sum.py --dry-run")
        .exits(2)
        .complains("judge run");
    bench.write("broken.zip", "PK\x03\x04");
    grade(&bench, "broken.zip --dry-run")
        .exits(2)
        .complains("the archive is broken");
}

#[test]
fn blackboard_user_names_may_hold_an_underscore() {
    let attempt = |user: &str, end: &str| format!("HW_2_{user}_attempt_2026-03-15-10-20-30{end}");
    let files = [attempt("kim_01", "_sum.py"), attempt("lee_01", "_sum.py")];
    let bench = class_of(&[&files[0], &files[1]]);
    assert_eq!(
        matches(&planned(&bench, "class")),
        ["kim_01 sum", "lee_01 sum"]
    );
    let alone = class(&[
        (&files[0], RIGHT),
        (&attempt("kim_01", ".txt"), "Name: 홍길동 (kim_01)\n"),
    ]);
    assert_eq!(matches(&planned(&alone, "class")), ["kim_01 sum"]);
}

#[test]
fn a_group_of_students_is_read_beside_work_that_was_added_by_hand() {
    let added = "20260009_변학도/sum.py";
    for paths in [
        [
            "1분반/20260001_홍길동/sum.py",
            "2분반/20260002_성춘향/sum.py",
            added,
        ],
        [
            "월요일/20260001_홍길동/sum.py",
            "월요일/20260002_성춘향/sum.py",
            added,
        ],
        [
            "submissions/hong_20260001_501_sum.py",
            "submissions/sung_20260002_502_sum.py",
            added,
        ],
    ] {
        let bench = class_of(&paths);
        bench.write("class/3분반.zip", "PK\x03\x04 broken");
        let students: Vec<_> = matches(&planned(&bench, "class"))
            .iter()
            .map(|line| line[..8].to_owned())
            .collect();
        assert_eq!(students, ["20260001", "20260002", "20260009"], "{paths:?}");
    }
}

#[test]
fn a_number_that_could_be_a_day_is_a_students_beside_a_name() {
    let bench = class_of(&["20260001_홍길동_sum.py", "20231107_이몽룡.hwp"]);
    assert_eq!(
        lines(&planned(&bench, "class"), "unmatched", "student"),
        ["20231107"]
    );
}

#[test]
fn canvas_keeps_a_later_upload_and_a_problems_own_suffix() {
    let bench = class(&[
        ("hong_71_503_sum.py", WRONG),
        ("hong_71_603_main.py", RIGHT),
        ("lee_72_504_실습3-1.py", RIGHT),
    ]);
    bench.write("problems/sum/problem.toml", "aliases = ['3-1']");
    assert_eq!(
        scores(&graded(&bench, "class --problem sum")),
        ["71 sum AC 100", "72 sum AC 100"]
    );
    assert_eq!(
        matches(&planned(&bench, "class --out other")),
        ["71 sum", "72 sum"]
    );
}
