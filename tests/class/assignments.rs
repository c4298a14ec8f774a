//! Several assignments in one workspace are told apart, and kept apart.

use crate::record::{FIRST, LATE, SECOND, remove, snapshot, term};
use crate::*;

#[test]
fn an_edited_title_or_a_forgotten_flag_keeps_the_assignment() {
    let bench = term();
    let settings = |name: &str, title: &str| {
        let other = "[assignments.other]\npoints = { sum = 1, product = 1 }\n";
        bench.write(
            "judge.toml",
            format!("[assignments.{name}]\ntitle = '{title}'\npoints = {{ sum = 10 }}\n{other}"),
        );
    };
    settings("hw", "One");
    grade(&bench, "hw")
        .exits(2)
        .complains("choose one with --assignment: hw, other");
    graded(&bench, "hw --assignment hw");
    settings("hw", "Homework 1");
    let all = [
        "20260001 sum AC 10",
        "20260002 sum WA 5",
        "20260009 sum AC 10",
    ];
    assert_eq!(scores(&graded(&bench, "late --student 20260009")), all);
    assert_eq!(scores(&graded(&bench, "hw")), all);
    settings("renamed", "Homework 1");
    assert_eq!(scores(&graded(&bench, "hw --assignment renamed")), all);

    bench.write("judge.toml", "");
    grade(&bench, "late")
        .exits(2)
        .complains("`renamed`, which judge.toml no longer describes");
}

#[test]
fn the_assignment_is_found_by_its_problems() {
    let bench = term();
    bench.write(
        "judge.toml",
        "[assignments.a]\npoints = { sum = 10 }\n[assignments.b]\npoints = { product = 20 }\n",
    );
    assert_eq!(scores(&graded(&bench, "hw"))[0], "20260001 sum AC 10");
    assert_eq!(scores(&graded(&bench, "hw2")), ["20260001 product AC 20"]);
    assert!(
        bench
            .read("grades/b/gradebook.csv")
            .contains("20260001,,20,20")
    );
}

#[test]
fn another_assignment_is_kept_apart() {
    for (file, flags) in [
        ("product.sh", ""),
        ("main.sh", ""),
        ("main.sh", "--problem product"),
    ] {
        let bench = term();
        remove(&bench, "hw2");
        bench.write(format!("hw2/20260001/{file}"), shell::product("first"));
        graded(&bench, "hw --problem sum");
        bench.write(
            "grades/corrections.csv",
            "student,problem,score,comment\n20260001,,7,for the sum\n",
        );
        graded(&bench, "hw --problem sum");
        let gradebook = bench.read("grades/gradebook.csv");

        let second = grade(&bench, &format!("hw2 {flags} --fill r.csv"))
            .exits(0)
            .complains("grades/product")
            .json();
        assert_eq!(
            lines(&second, "results", "problem score correction"),
            ["product 100 -"],
            "{file} {flags}"
        );
        assert!(
            bench
                .read("grades/product/filled-r.csv")
                .contains("홍길동,100\n")
        );
        assert_eq!(bench.read("grades/gradebook.csv"), gradebook);
        assert_eq!(
            scores(&graded(&bench, "late")),
            ["20260001 sum AC 7", SECOND, LATE]
        );
        assert_eq!(scores(&graded(&bench, "hw2")), ["20260001 product AC 100"]);
        grade(&bench, "").exits(2).complains("say which with --out");
    }
}

#[test]
fn the_only_assignment_does_not_swallow_the_next_weeks_work() {
    let bench = term();
    bench.write("judge.toml", "[assignments.hw]\nproblems = ['sum']\n");
    bench.write("next/20260001/main.sh", shell::product("first"));
    graded(&bench, "hw");
    assert_eq!(scores(&graded(&bench, "next")), ["20260001 product AC 100"]);
    assert_eq!(scores(&graded(&bench, "hw")), [FIRST, SECOND]);
}

#[test]
fn the_first_corrections_file_serves_the_later_assignments_too() {
    let bench = term();
    bench.write("hw2/20260003/product.sh", shell::wrong("new"));
    graded(&bench, "hw");
    graded(&bench, "hw2");
    bench.write(
        "grades/corrections.csv",
        "student,problem,score\n20260003,product,30\n20260002,,60\n",
    );
    assert_eq!(
        scores(&graded(&bench, "--out grades/product"))[1],
        "20260003 product WA 30"
    );
    let first = graded(&bench, "hw");
    assert_eq!(scores(&first), [FIRST, "20260002 sum WA 60"]);
    assert_eq!(lines(&first, "warnings", "message"), NONE);
}

#[test]
fn a_folder_that_the_teacher_names_is_for_one_assignment() {
    let bench = term();
    graded(&bench, "hw --out grades");
    bench.write(
        "grades/corrections.csv",
        "student,problem,score\n20260001,,7\n",
    );
    let before = snapshot(&bench);
    grade(&bench, "hw2 --out grades")
        .exits(2)
        .complains("another assignment: sum");
    grade(&bench, "hw2 --out grades --afresh")
        .exits(2)
        .complains("corrections");
    assert!(snapshot(&bench) == before);
    std::fs::remove_file(bench.path("grades/corrections.csv")).unwrap();
    assert_eq!(
        scores(&graded(&bench, "hw2 --out grades --afresh")),
        ["20260001 product AC 100"]
    );
}

#[test]
fn two_weeks_of_one_repository_are_not_added_up_in_a_sheet() {
    let bench = term();
    bench.write("hw/20260001/product.sh", shell::product("first"));
    graded(&bench, "hw --problem sum --fill r.csv");
    grade(&bench, "hw --problem product --fill r.csv")
        .exits(2)
        .complains("sum, product together");
    assert_eq!(
        scores(&graded(&bench, "hw --problem product")),
        [FIRST, "20260001 product AC 100", SECOND]
    );
    graded(&bench, "hw --problem product --problem sum --fill r.csv");
    assert!(bench.read("grades/filled-r.csv").contains("홍길동,200\n"));
}

#[test]
fn an_assignment_that_uses_a_problem_again_overwrites_nothing() {
    let bench = term();
    graded(&bench, "hw");
    for student in ["20260001", "20260002"] {
        bench.write(format!("again/{student}/sum.sh"), shell::wrong(student));
        bench.write(
            format!("again/{student}/product.sh"),
            shell::product(student),
        );
    }
    graded(&bench, "again");
    assert_eq!(scores(&graded(&bench, "--out grades")), [FIRST, SECOND]);

    bench.write(
        "judge.toml",
        "[assignments.a]\nproblems = ['sum']\n[assignments.b]\npoints = { sum = 10 }\n",
    );
    bench.write("resit/20260001/sum.sh", shell::zero("resit"));
    grade(&bench, "resit")
        .exits(2)
        .complains("--assignment: a, b");
}
