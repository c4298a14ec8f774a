//! A program whose name tells no problem is placed by what it does.

use crate::packing::{member, zip};
use crate::*;

fn placements(results: &Value) -> Vec<String> {
    lines(results, "results", "submission problem score")
}

#[test]
fn the_downloads_name_never_outweighs_what_the_programs_do() {
    let bench = course();
    let files = [
        ("kim/q1.sh", shell::product("kim")),
        ("kim/q2.sh", shell::sum("kim")),
        ("lee/q1.sh", shell::wrong("lee")),
        ("lee/q2.sh", shell::half("lee")),
        ("park/q1.sh", shell::product("park")),
        ("park/q2.sh", shell::zero("park")),
    ];
    bench.write(
        "HW3 Sum.zip",
        zip(files.map(|(name, text)| member(name, text))),
    );
    let expected = [
        "kim/q1.sh product 100",
        "kim/q2.sh sum 100",
        "lee/q1.sh product 0",
        "lee/q2.sh sum 50",
        "park/q1.sh product 100",
        "park/q2.sh sum 50",
    ];
    for flags in [
        &[][..],
        &["--problem", "product", "--problem", "sum", "--afresh"],
    ] {
        let results = bench
            .judge(
                &[
                    &["grade", "HW3 Sum.zip", "--format", "json", "--strict"],
                    flags,
                ]
                .concat(),
            )
            .exits(0)
            .json();
        assert_eq!(placements(&results), expected);
        assert_eq!(lines(&results, "warnings", "message"), NONE);
        assert!(
            lines(&results, "results", "notes")[0]
                .contains("passes the samples of that problem only")
        );
    }
    let plan = bench
        .judge(&["grade", "HW3 Sum.zip", "--format", "json", "--dry-run"])
        .exits(0)
        .json();
    assert_eq!(
        lines(&plan, "results", "problem"),
        ["product", "sum"].repeat(3)
    );
}

#[test]
fn nor_does_the_name_of_a_students_archive() {
    let bench = class(&[
        ("lee/sum/main.sh", &shell::product("lee")),
        ("park/sum/main.sh", &shell::half("park")),
    ]);
    bench.write(
        "class/kim_sum.zip",
        zip([
            member("a.sh", shell::product("kim")),
            member("b.sh", shell::sum("kim")),
        ]),
    );
    let expected = [
        "kim product AC 100",
        "kim sum AC 100",
        "lee product AC 100",
        "park sum WA 50",
    ];
    let results = graded(&bench, "class");
    assert_eq!(
        scores(&results)
            .iter()
            .map(|it| it.replace("kim_sum", "kim"))
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn a_files_own_name_stands_whatever_it_does() {
    let bench = class(&[
        ("kim/sum.sh", &shell::product("kim")),
        ("lee/product.sh", &shell::product("lee")),
    ]);
    assert_eq!(
        scores(&graded(&bench, "class")),
        ["kim sum WA 0", "lee product AC 100"]
    );
}

#[test]
fn a_program_that_passes_no_sample_is_shown_with_its_best() {
    let bench = class(&[
        ("kim/main.sh", &shell::zero("kim")),
        ("lee/sum.sh", &shell::sum("lee")),
        ("lee/product.sh", &shell::product("lee")),
        ("lee/draft.sh", &shell::zero("lee")),
    ]);
    let results = graded(&bench, "class");
    assert_eq!(
        placements(&results),
        [
            "kim/main.sh sum 50",
            "lee/product.sh product 100",
            "lee/sum.sh sum 100"
        ]
    );
    let reason = "its path names no problem, and it does best at sum, which has another program";
    assert_eq!(
        lines(&results, "unmatched", "path reason"),
        [format!("lee/draft.sh {reason}")]
    );
}

#[test]
fn one_students_old_exercise_adds_no_problem_for_the_class() {
    let bench = class(&[("s0/옛날, 연습.sh", &shell::product("old"))]);
    (0..5).for_each(|student| {
        drop(bench.write(
            format!("class/s{student}/sum.sh"),
            shell::sum(&student.to_string()),
        ))
    });
    let row = ",product,,,,\"./s0/옛날, 연습.sh\"\n";
    bench
        .judge(&["grade", "class"])
        .exits(0)
        .prints("of 100")
        .prints(row);
    bench.write(
        "grades/corrections.csv",
        bench.read("grades/corrections.csv") + row,
    );
    assert_eq!(scores(&graded(&bench, "class"))[0], "s0 product AC 100");
}

#[test]
fn a_program_that_cannot_be_tried_gets_no_zero() {
    let bench = class(&[
        ("kim/main.odd", "?"),
        ("lee/sum.sh", &shell::sum("lee")),
        ("lee/product.sh", &shell::product("lee")),
    ]);
    bench.write(
        "judge.toml",
        "[languages.odd]\nextensions = ['odd']\nrun = ['no-such-interpreter', '{main}']\n",
    );
    grade(&bench, "class")
        .complains("2 scores pending")
        .complains("no-such-interpreter");
    assert!(
        bench.read("grades/gradebook.csv").contains("\nkim,,,,,"),
        "{}",
        bench.read("grades/gradebook.csv")
    );
}

#[test]
fn the_latest_attempt_counts_even_if_it_passes_nothing() {
    let bench = class(&[
        ("amy@example.edu_1_handin.sh", &shell::sum("amy")),
        ("bob@example.edu_2_handin.sh", &shell::sum("bob")),
        ("bob@example.edu_3_handin.sh", &shell::wrong("bob")),
    ]);
    assert_eq!(
        scores(&graded(&bench, "class")),
        ["amy@example.edu sum AC 100", "bob@example.edu sum WA 0"]
    );
    let results = graded(&bench, "class --problem sum --problem product --afresh");
    assert_warns(&results, "may be another attempt at sum");
}
