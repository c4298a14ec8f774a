//! Rounding, and the teacher's corrections.

use crate::*;

#[test]
fn a_total_is_rounded_once() {
    let bench = class(&[
        ("kim/sum.sh", &shell::sum("")),
        ("kim/product.sh", &shell::product("")),
        ("kim/add.sh", &shell::sum("add")),
    ]);
    bench.write("problems/add/cases/1.in", "1 1\n");
    bench.write("problems/add/cases/1.out", "2\n");
    bench.write(
        "judge.toml",
        "[assignments.hw]\npoints = { sum = 3.333, product = 3.333, add = 3.334 }\n",
    );
    bench.write("sheet.csv", "id,score\nkim,\n");
    for args in [
        "class --fill sheet.csv",
        "class --problem sum --fill sheet.csv",
    ] {
        graded(&bench, args);
        assert!(
            bench
                .read("grades/gradebook.csv")
                .contains(",3.33,3.33,3.33,10,"),
            "{args}"
        );
        assert_eq!(bench.read("grades/filled-sheet.csv"), "id,score\nkim,10\n");
    }
}

#[test]
fn a_failed_case_is_never_rounded_up_to_full_marks() {
    let bench = class(&[("kim_71_501_sum.sh", &shell::half(""))]);
    for case in 3..=250 {
        bench.write(format!("problems/sum/cases/secret/{case}.in"), "1 1\n");
        bench.write(format!("problems/sum/cases/secret/{case}.out"), "2\n");
    }
    bench.write(
        "canvas.csv",
        "Student,ID,Section,HW (9)\nPoints Possible,,,1\nKim,71,A,\n",
    );
    assert_eq!(
        scores(&graded(&bench, "class --fill canvas.csv --fill-scale")),
        ["71 sum WA 99.6"]
    );
    assert!(
        bench
            .read("grades/filled-canvas.csv")
            .ends_with(",A,0.99\n")
    );
    bench.write("judge.toml", "[assignments.hw]\npoints = { sum = 1 }\n");
    assert_eq!(scores(&graded(&bench, "class")), ["71 sum WA 0.99"]);
    assert!(bench.read("grades/gradebook.csv").contains(",0.99,0.99,"));
}

#[test]
fn a_decimal_comma_never_becomes_two_numbers() {
    let bench = class(&[("amy/sum.sh", &shell::half(""))]);
    let correct = |text: String| {
        bench.write("grades/corrections.csv", text);
        grade(&bench, "class")
    };
    let with_commas = |row: &str| {
        correct(format!(
            "student,problem,score,adjust,comment,path\n{row}\n"
        ))
    };
    for row in [
        "amy,sum,7,5,,,",
        "amy,sum,,-2,5,,",
        "amy,sum,,2,25",
        "amy,sum,7,5,good,,",
        "amy,sum,7,5,,good,",
    ] {
        with_commas(row)
            .exits(2)
            .complains("looks like one number")
            .complains("corrections.csv:2");
    }
    correct("student,problem,score,comment\namy,sum,7,5\n".into())
        .exits(2)
        .complains("write 7.5");
    for (row, score) in [
        ("amy,sum,\"7,5\",,,", "7.5"),
        ("amy,sum,7,+5,,,", "12"),
        ("amy,sum,7,5,,", "12"),
        ("amy,sum,7,,,,,", "7"),
    ] {
        assert_eq!(
            lines(&with_commas(row).exits(0).json(), "results", "score"),
            [score],
            "{row}"
        );
    }
    assert_warns(
        &with_commas("amy,sum,7,5,Good try").exits(0).json(),
        "write 7.5 if that is one number",
    );
    let with_semicolons = correct("student;problem;score;adjust\namy;sum;7,5;\n".into());
    assert_eq!(
        lines(&with_semicolons.exits(0).json(), "results", "score"),
        ["7.5"]
    );
}

#[test]
fn the_teacher_is_told_while_the_result_under_a_correction_differs() {
    let bench = class(&[
        ("amy/sum.sh", &shell::wrong("")),
        ("bob/sum.sh", &shell::half("")),
        ("cho/notes.txt", ""),
    ]);
    graded(&bench, "class");
    let correct = |comment: &str| {
        let rows = format!("amy,sum,24,,{comment}\nbob,sum,,5,\ncho,sum,10,,{comment}\n");
        bench.write(
            "grades/corrections.csv",
            format!("student,problem,score,adjust,comment\n{rows}"),
        );
    };
    correct("");
    assert_eq!(lines(&graded(&bench, "class"), "warnings", "message"), NONE);

    bench.write("class/amy/sum.sh", shell::sum("amy"));
    bench.write("class/cho/sum.sh", shell::sum("cho"));
    for args in ["class", "class", "class --student bob"] {
        let results = graded(&bench, args);
        assert_eq!(
            scores(&results),
            ["amy sum AC 24", "bob sum WA 55", "cho sum AC 10"]
        );
        assert_eq!(lines(&results, "warnings", "student"), ["amy", "cho"]);
        assert_warns(
            &results,
            "amy the result under the correction for sum has changed from 0 WA to 100 AC",
        );
    }
    correct("copied");
    assert_eq!(lines(&graded(&bench, "class"), "warnings", "message"), NONE);
}
