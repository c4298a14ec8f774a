//! What users have stored in format version 1 opens whole.
//!
//! `tests/fixtures/format-1` is a workspace and its output folder as judge 0.1.0 (commit eef4645)
//! left them. It graded `download/` with two corrections, whole and in two shares. Then it took an
//! appeal of 20260003's with `--as-student`, and filled the roster. The students are examples.
//! Never write these files again with a later judge.

use std::os::unix::fs::PermissionsExt;

use crate::common::repository;
use crate::*;

const STORED: [&str; 4] = [
    "20260001 sum AC 30",
    "20260001 product AC 20",
    "20260002 sum WA 20",
    "20260003 sum AC 30",
];

fn stored() -> Bench {
    let (bench, fixture) = (Bench::new(), repository("tests/fixtures/format-1"));
    for entry in walkdir::WalkDir::new(&fixture)
        .into_iter()
        .map(Result::unwrap)
    {
        if entry.file_type().is_file() {
            bench.write(
                entry.path().strip_prefix(&fixture).unwrap(),
                std::fs::read(entry.path()).unwrap(),
            );
        }
    }
    // Git would not hold the folder with this file in it.
    bench.write("grades/.gitignore", "*\n");
    bench
}

#[test]
fn the_download_is_graded_again_with_nothing_lost() {
    let bench = stored();
    let names = ["gradebook.csv", "corrections.csv", "filled-roster.csv"]
        .map(|name| format!("grades/{name}"));
    let before = names.clone().map(|name| bench.read(name));
    for _ in 0..2 {
        let ran = grade(&bench, "download --fill roster.csv").exits(0);
        assert!(
            !ran.stderr.contains("changed since") && !ran.stderr.contains("edited"),
            "{}",
            ran.stderr
        );
        assert_eq!(scores(&ran.json()), STORED);
        assert_warns(
            &ran.json(),
            "20260003 the program that was graded earlier for sum",
        );
        assert_eq!(names.clone().map(|name| bench.read(name)), before);
    }
    assert!(
        bench
            .read("grades/feedback/20260004.html")
            .contains("Shown in class")
    );
    assert!(bench.read("grades/report.html").contains("# example 2"));
    assert!(
        bench
            .read("grades/earlier-report.html")
            .contains("# appeal")
    );
    assert_eq!(
        bench
            .path("grades")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o077,
        0
    );
    assert_eq!(
        scores(&graded(&bench, "download --student 20260003"))[3],
        "20260003 sum WA 10"
    );
}

#[test]
fn late_work_is_added_and_the_old_download_does_not_undo_it() {
    let bench = stored();
    bench.write("late/20260009/sum.sh", shell::sum("late"));
    bench.write("late/20260001/product.sh", shell::wrong("late"));
    let all = [
        STORED[0],
        "20260001 product WA 0",
        STORED[2],
        STORED[3],
        "20260009 sum AC 30",
    ];
    for args in ["late", "", "download"] {
        let results = graded(&bench, args);
        assert_eq!(scores(&results), all, "{args}");
        assert_eq!(
            lines(&results, "missing", "correction/score")
                .iter()
                .filter(|it| *it == "5")
                .count(),
            1
        );
    }
}

#[test]
fn a_correction_applies_without_the_download_and_an_edit_is_noticed() {
    let bench = stored();
    bench.write(
        "grades/corrections.csv",
        bench.read("grades/corrections.csv") + "20260001,product,,-1,,\r\n",
    );
    bench.write(
        "grades/gradebook.csv",
        bench.read("grades/gradebook.csv") + "a remark\r\n",
    );
    assert_eq!(
        scores(&graded(&bench, "")),
        [STORED[0], "20260001 product AC 19", STORED[2], STORED[3]]
    );
    assert!(
        bench
            .read("grades/edited/gradebook.csv")
            .contains("a remark")
    );
}

#[test]
fn the_next_assignment_leaves_the_folder_as_it_is() {
    let bench = stored();
    let results = bench.read("grades/results.json");
    bench.write("problems/echo/cases/1.in", "1 1\n");
    bench.write("problems/echo/cases/1.out", "-1\n");
    bench.write("next/20260001/echo.sh", shell::wrong(""));
    assert_eq!(scores(&graded(&bench, "next")), ["20260001 echo AC 100"]);
    assert_eq!(bench.read("grades/results.json"), results);
}

#[test]
fn shares_merge() {
    let bench = stored();
    let merged = bench
        .judge(&["merge", "grades", "--out", "merged", "--format", "json"])
        .exits(0)
        .json();
    assert_eq!(
        scores(&merged),
        [STORED[0], STORED[1], STORED[2], "20260003 sum WA 10"]
    );
    assert!(bench.read("merged/report.html").contains("# example 3"));
}

#[test]
fn an_appeal_stays_when_little_else_of_the_download_is_unchanged() {
    let bench = stored();
    for entry in std::fs::read_dir(bench.path("download")).unwrap() {
        let path = entry.unwrap().path();
        bench.write(&path, bench.read(&path) + "# saved again\n");
    }
    assert_eq!(scores(&graded(&bench, "download")), STORED);
}
