use std::path::Path;
use std::{fs, io};

use rust_xlsxwriter::Workbook;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::folder::Folder;
use super::names::*;
use super::publish::write_all;
use super::written::Written;
use super::*;
use crate::class::record::RESULTS;
use crate::class::results::Results;
use crate::class::results::{Graded, Layout};
use crate::files::sheet::Spreadsheet;
use crate::model::Result;

/// One problem of 100 points with a sample and two secret cases. Each student is an id, a name and
/// the cases' verdicts; with no verdicts they handed in nothing.
fn class(students: &[(&str, &str, &str)]) -> Results {
    let (present, absent): (Vec<_>, Vec<_>) =
        students.iter().copied().partition(|it| !it.2.is_empty());
    let results = json!({
        "schema": 1, "sandbox": "namespaces", "layout": "plain", "feedback": {"locale": "en", "reveal_secret": false},
        "problems": [{"id": "sum", "title": "Sum", "points": 100, "cases_hash": "", "samples": ["sample/1"]}],
        "students": Vec::from_iter(students.iter().map(|(id, name, _)| json!({"id": id, "name": name, "other_ids": []}))),
        "results": Vec::from_iter(present.into_iter().map(graded)),
        "missing": Vec::from_iter(absent.iter().map(|it| json!({"student": it.0, "problem": "sum"}))),
        "unmatched": [], "ignored": [], "warnings": [],
    });
    serde_json::from_value(results).unwrap()
}

fn graded((id, name, verdicts): (&str, &str, &str)) -> Value {
    let verdicts: Vec<&str> = verdicts.split(' ').collect();
    let cases = ["sample/1", "secret/SECRET-1", "secret/SECRET-2"].iter().zip(&verdicts).map(|(name, verdict)| {
        let clip = |part: &str| json!({"text": format!("{part} of {name}"), "cut": false});
        let evidence = json!({"input": clip("input"), "output": clip("output"), "stderr": clip("stderr"),
                              "transcript": clip("transcript"), "output_hash": verdict});
        let failed = *verdict != "AC";
        json!({"name": name, "group": name, "verdict": verdict, "cpu_ms": 77, "wall_ms": 78, "memory_kib": 900,
               "message": if failed { format!("message of {name}") } else { String::new() }, "credit": 0, "repeated": false,
               "hint": failed.then_some("division-by-zero"), "evidence": failed.then_some(evidence)})
    });
    let verdict = verdicts
        .iter()
        .copied()
        .find(|verdict| *verdict != "AC")
        .unwrap_or("AC");
    let score = (verdict != "JE").then(|| {
        50 * verdicts[1..]
            .iter()
            .filter(|verdict| **verdict == "AC")
            .count()
    });
    json!({"student": id, "name": name, "problem": "sum", "submission": format!("{id}/sum.c"), "verdict": verdict,
           "score": score, "raw_score": score, "max_score": 100, "message": "SECRET message", "notes": [], "hints": [],
           "sandbox": "namespaces", "source_hash": id, "cases": Vec::from_iter(cases), "files": ["sum.c"], "penalty": 0,
           "attempts": []})
}

fn written(results: &Results) -> TempDir {
    let out = TempDir::new().unwrap();
    write_all(results, Folder::open(out.path()).unwrap(), &[]).unwrap();
    out
}

fn read(out: &TempDir, name: &str) -> String {
    fs::read_to_string(out.path().join(name)).unwrap()
}

fn cells(path: &Path) -> Vec<Vec<String>> {
    Spreadsheet::read(path)
        .unwrap()
        .sheets
        .remove(0)
        .rows
        .into_iter()
        .map(|row| row.cells)
        .collect()
}

/// The filled sheet and what is announced.
fn fill(
    results: &Results,
    sheet: impl AsRef<[u8]>,
    options: FillOptions,
) -> Result<(Vec<u8>, String)> {
    let out = TempDir::new().unwrap();
    let path = out.path().join("sheet");
    fs::write(&path, &sheet).unwrap();
    let fill = Fill::open(
        &path,
        options,
        results.assignment.as_deref(),
        results.max_total(),
    )?;
    let written = write_all(
        results,
        Folder::open(out.path()).unwrap(),
        std::slice::from_ref(&fill),
    )?;
    assert_eq!(fs::read(&path).unwrap(), sheet.as_ref());
    Ok((
        fs::read(out.path().join("filled-sheet")).unwrap(),
        announcements(results, &written).join("\n"),
    ))
}

fn fill_text(results: &Results, sheet: &str, options: FillOptions) -> (String, String) {
    let (bytes, announced) = fill(results, sheet, options).unwrap();
    (String::from_utf8(bytes).unwrap(), announced)
}

#[test]
fn gradebooks_keep_text_as_text_and_leave_a_judge_error_empty() {
    let results = class(&[
        ("007", "홍길동", "AC AC WA"),
        ("=1+1", "a;@b", "AC JE AC"),
        ("9", "-2", ""),
    ]);
    let out = written(&results);
    let expected = "\u{feff}student,name,sum,total,notes\r\n007,홍길동,50,50,\r\n\
                    '=1+1,a;'@b,,,sum: NOT GRADED (judge error)\r\n9,'-2,0,0,sum: missing\r\n";
    assert_eq!(read(&out, CSV), expected);
    let rows = cells(&out.path().join(XLSX));
    assert_eq!(rows[1], ["007", "홍길동", "50", "50"]);
    assert_eq!(rows[2][..4], ["=1+1", "a;@b", "", ""]);
    assert!(
        announcements(&results, &Written::default())[0]
            .starts_with("1 submission not graded (JE): sum: =1+1")
    );
}

#[test]
fn a_secret_case_shows_a_student_its_verdict_and_nothing_else() {
    let mut results = class(&[("1", "First", "AC RE WA"), ("2", "Second", "WA AC JE")]);
    let page = read(&written(&results), "feedback/1.html");
    assert!(page.contains("0 of 2 passed") && page.contains("run-time error"));
    for secret in ["SECRET", "by zero", "Second"] {
        assert!(!page.contains(secret), "{secret}");
    }
    // Whatever else a secret case holds, the page is the same.
    for case in &mut results.results[0].judgement.cases[1..] {
        *case = crate::model::CaseResult {
            verdict: case.verdict,
            ..Default::default()
        };
    }
    assert_eq!(read(&written(&results), "feedback/1.html"), page);

    let page = read(&written(&results), "feedback/2.html");
    assert!(
        ["input of sample/1", "stderr of sample/1", "by zero"]
            .iter()
            .all(|shown| page.contains(shown))
    );
    assert!(!page.contains("SECRET"));
}

#[test]
fn an_assignment_may_reveal_secret_cases_and_speak_korean() {
    let mut results = class(&[("1", "", "AC RE JE")]);
    results.feedback.reveal_secret = true;
    results.feedback.locale = crate::model::Locale::Ko;
    results.timezone = Some("Asia/Seoul".into());
    results.results[0].submitted_at = "2026-03-15T15:30:00Z".parse().ok();
    let page = read(&written(&results), "feedback/1.html");
    assert!(
        [
            "lang=\"ko\"",
            "input of secret/SECRET-1",
            "0으로 나누",
            "2026-03-16 00:30 KST"
        ]
        .iter()
        .all(|shown| page.contains(shown))
    );
    assert!(
        !page.contains("of secret/SECRET-2"),
        "a failed checker's words are the teacher's"
    );
}

#[test]
fn every_student_gets_a_page_of_their_own_inside_the_folder() {
    let long = "가".repeat(200);
    let ids = [
        "../up",
        "a/b",
        "a_b",
        "Kim",
        "kim",
        "",
        ".",
        &long,
        "홍길동",
    ];
    let out = written(&class(&ids.map(|id| (id, "", ""))));
    let names = fs::read_dir(out.path().join(FEEDBACK))
        .unwrap()
        .map(|it| it.unwrap().file_name().to_ascii_lowercase());
    assert_eq!(
        names.collect::<std::collections::HashSet<_>>().len(),
        ids.len()
    );
    assert!(out.path().join("feedback/홍길동.html").exists());
}

#[test]
fn a_later_run_touches_only_what_changed_and_leaves_nothing_stale() {
    use std::os::unix::fs::MetadataExt;
    let results = class(&[("1", "", "AC AC AC"), ("2", "", "AC AC AC")]);
    let out = written(&results);
    let inodes = || {
        [RESULTS, REPORT, CSV, XLSX, "feedback/1.html"]
            .map(|it| out.path().join(it).metadata().unwrap().ino())
    };
    for kept in [
        "feedback/mine.html",
        "filled-old.csv",
        "feedback/.judge-staged-abc",
    ] {
        fs::write(out.path().join(kept), "").unwrap();
    }
    let before = inodes();
    assert!(
        write_all(&results, Folder::open(out.path()).unwrap(), &[])
            .unwrap()
            .outdated
            .is_empty()
    );
    assert_eq!(inodes(), before);

    let later = write_all(
        &class(&[("1", "", "AC AC AC")]),
        Folder::open(out.path()).unwrap(),
        &[],
    )
    .unwrap();
    assert_eq!(later.outdated, ["outdated-old.csv"]);
    assert_eq!(inodes()[4], before[4]);
    assert_eq!(fs::read_dir(out.path().join(FEEDBACK)).unwrap().count(), 2);
    assert!(out.path().join("feedback/mine.html").exists() && !read(&out, CSV).contains("\n2,"));
}

#[test]
fn an_output_that_cannot_be_written_leaves_the_others_as_they_were() {
    let out = written(&class(&[("1", "", "AC AC AC")]));
    let before = read(&out, CSV);
    fs::remove_dir_all(out.path().join(FEEDBACK)).unwrap();
    fs::write(out.path().join(FEEDBACK), "in the way").unwrap();
    assert!(
        write_all(
            &class(&[("1", "", "AC WA WA")]),
            Folder::open(out.path()).unwrap(),
            &[]
        )
        .is_err()
    );
    assert_eq!(read(&out, CSV), before);
}

#[test]
fn groups_what_fails_alike_and_what_is_identical() {
    let verdicts = [
        "AC WA AC", "AC AC WA", "AC WA AC", "AC RE AC", "AC WA AC", "AC AC AC",
    ];
    let ids = ["1", "2", "3", "4", "5", "6"];
    let mut results = class(&Vec::from_iter(
        ids.into_iter()
            .zip(verdicts)
            .map(|(id, verdicts)| (id, "", verdicts)),
    ));
    results.results[4].judgement.cases[1]
        .evidence
        .as_mut()
        .unwrap()
        .output_hash = "another".into();
    results.results[5].judgement.source_hash = Some("2".into());
    let work: Vec<&Graded> = results.results.iter().collect();
    let named = |groups: Vec<Vec<&Graded>>| -> Vec<String> {
        groups
            .iter()
            .map(|group| group.iter().map(|graded| graded.student.as_str()).collect())
            .collect()
    };
    assert_eq!(named(patterns::failing_alike(&work)), ["13", "2", "4", "5"]);
    assert_eq!(named(patterns::identical(&work)), ["26"]);
    let rates = statistics::case_rates(&work);
    assert_eq!(
        Vec::from_iter(rates.iter().map(|rate| rate.percent())),
        [0, 67, 17]
    );
    let spread = statistics::Spread::of_problem(&work, 100.0).unwrap();
    assert_eq!(
        (
            spread.mean,
            spread.median,
            spread.bins[5].count,
            spread.full_marks()
        ),
        (58.33, 50.0, 5, 1)
    );
}

#[test]
fn fills_canvas_by_its_ids_and_says_what_it_did_not_write() {
    let students = [
        ("11", "a", "AC AC WA"),
        ("12", "b", "AC JE AC"),
        ("13", "c", "AC AC AC"),
        ("19", "z", "AC AC AC"),
    ];
    let results = Results {
        layout: Layout::Canvas,
        assignment: Some("HW 2".into()),
        ..class(&students)
    };
    let sheet = |grades: [&str; 2]| {
        format!(
            "Student,ID,SIS User ID,Section,HW 1 (501),HW 2 (502),Current Score\n    Points Possible,,,,10.00,100.00,(read only)\n\
             \"Doe, A\",11,12,S,1,{},\n\"Doe, B\",12,11,S,2,{},\n\"Doe, C\",13,3,S,3,EX,\n\"Doe, D\",14,4,S,4,9,\n",
            grades[0], grades[1]
        )
    };
    let (filled, announced) = fill_text(&results, &sheet(["", "7.00"]), FillOptions::default());
    assert_eq!(filled, sheet(["50", ""]));
    for remark in [
        "19 z: not written: has no row",
        "12 b: the sheet's 7 was replaced",
        "13 c: not written",
    ] {
        assert!(announced.contains(remark), "{announced}");
    }
}

#[test]
fn fills_moodle_and_blackboard_only_on_their_own_scale() {
    let results = Results {
        layout: Layout::Moodle,
        ..class(&[("77", "홍길동", "AC AC WA")])
    };
    let moodle =
        |grade| format!("식별자;성명;성적;최대 성적\n참여자 77;홍길동;{grade};\"25,00\"\n");
    let error = fill(&results, moodle(""), FillOptions::default()).unwrap_err();
    assert_eq!(
        error.message,
        "`성적` is out of 25, but the grades are out of 100"
    );
    assert_eq!(
        fill_text(
            &results,
            &moodle(""),
            FillOptions {
                column: None,
                scale: true
            }
        )
        .0,
        moodle("12.5")
    );

    let results = Results {
        layout: Layout::Blackboard,
        ..class(&[("hong", "", "AC AC AC")])
    };
    let blackboard = |grade| {
        format!(
            "Username\tTotal [Total Pts: up to 100 Score] |1\tHW 3 [Total Pts: 100 Score] \
             |2\nhong\t\t{grade}\n"
        )
    };
    assert_eq!(
        fill_text(
            &results,
            &blackboard("Needs Grading"),
            FillOptions::default()
        )
        .0,
        blackboard("100")
    );
}

#[test]
fn never_guesses_a_column_or_a_row() {
    let results = class(&[
        ("1001", "김철수", ""),
        ("김철수", "", "AC AC AC"),
        ("홍길동", "", "AC AC AC"),
        ("hw_홍길동", "", "AC WA WA"),
    ]);
    let sheet = "학번,이름,과제1,과제2\n1001,김철수,,\n1002,김철수,,\n1003,홍길동,,\n";
    let error = fill(&results, sheet, FillOptions::default()).unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("give --fill-column one of: `과제1`, `과제2`"),
        "{error}"
    );
    let (filled, announced) = fill_text(
        &results,
        sheet,
        FillOptions {
            column: Some("과제 2".into()),
            scale: false,
        },
    );
    assert_eq!(filled, sheet);
    assert!(
        announced.contains("may be 1001 김철수 (line 2) or 1002")
            && announced.contains("line 4 fits another")
    );
}

#[test]
fn fills_a_workbook_and_keeps_its_other_sheets_and_formulas() {
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "notes").unwrap();
    let sheet = book.add_worksheet().set_name("A & B").unwrap();
    sheet
        .write_row(1, 0, ["학번", "이름", "점수", "두 배"])
        .unwrap()
        .write_row(2, 0, ["007", "홍길동"])
        .unwrap();
    sheet.write_formula(2, 3, "=C3*2").unwrap();
    let results = class(&[("7", "", "AC AC WA")]);
    let (bytes, _) = fill(
        &results,
        book.save_to_buffer().unwrap(),
        FillOptions::default(),
    )
    .unwrap();

    use calamine::{Data, Reader};
    let mut filled = calamine::Xlsx::new(io::Cursor::new(bytes)).unwrap();
    assert_eq!(filled.sheet_names().len(), 2);
    assert_eq!(
        filled.worksheet_range("A & B").unwrap().get_value((2, 2)),
        Some(&Data::Float(50.0))
    );
    assert_eq!(
        filled
            .worksheet_formula("A & B")
            .unwrap()
            .get_value((2, 3))
            .unwrap(),
        "C3*2"
    );
}
