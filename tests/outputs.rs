//! What `judge grade` writes, from real programs: the gradebook, the platform's sheet and the
//! students' pages.

mod common;

use common::Bench;

const RIGHT: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";

fn grade(bench: &Bench, more: &[&str]) -> common::Ran {
    bench.judge(&[&["grade", "class", "--problem", "sum"], more].concat())
}

#[test]
fn a_program_cannot_carry_a_secret_case_to_its_students_page() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("problems/sum/cases/secret/1.in", "7654321 113\n");
    bench.write("problems/sum/cases/secret/1.out", "7654434\n");
    let spy =
        |leak: &str| format!("#!/bin/sh\nread a b\nif [ $a = 1 ]; then echo 3; exit; fi\n{leak}\n");
    for (student, leak) in [
        ("out", "echo $a"),
        ("err", "echo $a >&2; exit 1"),
        ("status", "exit $b"),
    ] {
        bench.write(format!("class/{student}/sum.sh"), spy(leak));
    }
    grade(&bench, &[]).exits(0);
    let report = bench.read("grades/report.html");
    for secret in ["7654321", "7654434", "status 113"] {
        assert!(report.contains(secret), "the teacher does not see {secret}");
        for student in ["out", "err", "status"] {
            assert!(
                !bench
                    .read(format!("grades/feedback/{student}.html"))
                    .contains(secret),
                "{student} sees {secret}"
            );
        }
    }
}

#[test]
fn a_canvas_download_goes_back_into_canvas_own_sheet() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("class/홍길동_501_9001_sum.sh", RIGHT);
    bench.write("class/홍길동_502_9002_sum.sh", "#!/bin/sh\necho 30\n");
    let sheet = |grades: [&str; 3]| {
        let [first, second, absent] = grades;
        let text = format!(
            "Student,ID,SIS User ID,Section,과제 1 (77)\r\n    Points Possible,,,,10.00\r\n\
             홍길동,502,00260002,A,{second}\r\n홍길동,501,00260001,A,{first}\r\n성춘향,503,00260003,A,{absent}\r\n"
        );
        encoding_rs::EUC_KR.encode(&text).0.into_owned()
    };
    bench.write("canvas.csv", sheet([""; 3]));
    let filled = || std::fs::read(bench.path("grades/filled-canvas.csv")).unwrap();

    grade(&bench, &["--fill", "canvas.csv"])
        .exits(2)
        .complains("is out of 10, but the grades are out of 100");
    grade(&bench, &["--fill", "canvas.csv", "--fill-scale"])
        .exits(0)
        .prints("00260003 성춘향 (line 5)");
    assert_eq!(filled(), sheet(["10", "5", ""]));
    grade(
        &bench,
        &[
            "--fill",
            "canvas.csv",
            "--fill-scale",
            "--roster",
            "canvas.csv",
        ],
    )
    .exits(0);
    assert_eq!(filled(), sheet(["10", "5", "0"]));
    assert!(
        bench
            .read("grades/gradebook.csv")
            .contains("\r\n00260001,홍길동,100,100,")
    );
    assert!(
        !bench.path("grades/feedback/501.html").exists(),
        "a page of the run without a roster is left"
    );

    bench.write("class/홍길동_502_9002_sum.sh", RIGHT);
    grade(&bench, &["--roster", "canvas.csv"])
        .exits(0)
        .prints("1 grade changed")
        .prints("outdated-canvas.csv");
    assert!(!bench.path("grades/filled-canvas.csv").exists());
}

#[test]
fn the_table_lines_up_with_hangul_and_names_cannot_drive_the_terminal() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("roster.csv", "id,name\n1001,홍길동\n1002,Jo\u{1b}[2J\n");
    bench.write("class/1001/sum.sh", RIGHT);
    let table = "student  name         sum          total\n\
                 1001     홍길동       100 AC         100\n\
                 1002     Jo\\u{1b}[2J    0 missing      0\n";
    let ran = grade(&bench, &["--roster", "roster.csv"])
        .exits(0)
        .prints(table);
    assert!(!ran.stdout.contains('\u{1b}'));
}

#[test]
fn a_program_that_names_no_problem_reaches_the_sheet_without_a_correction() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("problems/other/cases/sample/1.in", "1 2\n");
    bench.write("problems/other/cases/sample/1.out", "2\n");
    bench.write("class/1001/과제, 최종.sh", RIGHT);
    bench.write("class/1002/sum.sh", RIGHT);
    bench.write("sheet.csv", "id,score\n1001,\n1002,\n");
    grade(&bench, &["--problem", "other", "--fill", "sheet.csv"]).exits(0);
    assert_eq!(
        bench.read("grades/filled-sheet.csv"),
        "id,score\n1001,100\n1002,100\n"
    );
}

#[test]
fn a_page_shows_the_compilers_warnings_and_the_report_that_came_with_the_program() {
    if !common::have(&["gcc"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem();
    let source =
        "int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
    bench.write("class/1001/sum.c", source);
    bench.write("class/1001/보고서.pdf", "%PDF-1.4");
    let ran = grade(&bench, &["--strict"]).exits(0).prints("100 AC");
    assert!(!ran.stdout.contains("not graded"), "{}", ran.stdout);
    for name in ["feedback/1001.html", "report.html"] {
        let page = bench.read(format!("grades/{name}"));
        assert!(
            page.contains("implicit declaration") && page.contains("보고서.pdf"),
            "{name}"
        );
        assert!(!page.to_lowercase().contains("not graded</b>"), "{name}");
    }
}

#[test]
fn the_example_class_gives_no_warning() {
    if !common::have(&["gcc", "g++", "javac", "python3"]) {
        return;
    }
    let bench = Bench::new();
    bench.judge(&["init"]).exits(0);
    let ran = bench
        .judge(&["grade", "examples/class", "--format", "json", "--strict"])
        .exits(0);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    assert_eq!(ran.json()["warnings"], serde_json::json!([]));
}

#[test]
fn the_report_shows_a_short_korean_comment_as_it_was_written() {
    if !common::have(&["python3"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem();
    let source = "print(sum(map(int, input().split())))  # 합\n";
    bench.write("class/1001/sum.py", encoding_rs::EUC_KR.encode(source).0);
    grade(&bench, &[]).exits(0).prints("100 AC");
    assert!(bench.read("grades/report.html").contains("# 합"));
}

#[test]
fn a_run_that_changes_nothing_leaves_just_what_a_full_run_writes() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("class/right/sum.sh", RIGHT);
    bench.write("class/wrong/sum.sh", "#!/bin/sh\necho 3\n");
    let outputs = [
        "report.html",
        "results.json",
        "gradebook.csv",
        "feedback/wrong.html",
    ];
    let read = || outputs.map(|name| bench.read(format!("grades/{name}")));
    let check = |what: &str, args: &[&str]| {
        let args = [&["--format", "json"], args].concat();
        let [first, second] = [(); 2].map(|()| (grade(&bench, &args).exits(0).json(), read()));
        std::fs::remove_file(bench.path("grades/.record/stamp")).unwrap();
        let full = (grade(&bench, &args).exits(0).json(), read());
        assert!(first == full && second == full, "after {what}");
        full.1
    };
    let at_first = check("the first run", &[]);
    std::fs::remove_file(bench.path("grades/feedback/wrong.html")).unwrap();
    assert_eq!(check("the loss of a page", &[]), at_first);
    assert_ne!(check("another flag", &["--no-similar"]), at_first);
    bench.write(
        "grades/corrections.csv",
        "student,problem,score\nwrong,sum,77\n",
    );
    assert!(check("a correction", &[])[2].contains("77"));
    bench.write("class/wrong/sum.sh", "#!/bin/sh\necho 3 # a new comment\n");
    assert!(check("a new hand-in", &[])[0].contains("a new comment"));

    let whole = read();
    bench.write("grades/gradebook.csv", "an edit\n");
    grade(&bench, &[]).exits(0);
    assert_eq!(bench.read("grades/edited/gradebook.csv"), "an edit\n");
    assert_eq!(check("the news of an edit", &[]), whole);
}
