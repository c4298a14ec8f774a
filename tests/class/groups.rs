//! Work that several students share, and work whose owner the download does not settle.

use crate::common::have;
use crate::*;

const WORKSHEET: &str = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade\n";

/// Moodle's worksheet for participants 3 to 6, in these groups and with these grades.
fn worksheet(groups: [&str; 4], grades: [&str; 4]) -> String {
    let people = [
        (3, "Amy Ash"),
        (4, "Bob Birch"),
        (5, "Cy Cedar"),
        (6, "Di Dale"),
    ];
    let row = |index: usize| {
        let (id, name) = people[index];
        format!(
            "Participant {id},{name},p{id}@example.edu,Submitted,{},{},100.00\n",
            groups[index], grades[index]
        )
    };
    WORKSHEET.to_owned() + &(0..people.len()).map(row).collect::<String>()
}

fn canvas_export(grades: [&str; 3]) -> String {
    let [amy, bob, cy] = grades;
    format!(
        "Student,ID,SIS User ID,HW (9)\n\"Ash, Amy\",71,20260001,{amy}\n\"Birch, Bob\",72,20260002,{bob}\n\
         \"Cedar, Cy\",73,20260003,{cy}\n"
    )
}

fn owners(document: &Value) -> Vec<String> {
    lines(document, "results", "student submission")
}

/// The students who have no program and get no 0 for that.
fn pending(document: &Value) -> Vec<String> {
    let missing = document["missing"].as_array().unwrap().iter();
    let pending = missing.filter(|missing| missing["pending"].is_string());
    pending
        .map(|missing| missing["student"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn every_member_of_a_moodle_group_gets_its_grade_and_page() {
    if !have(&["python3"]) {
        return;
    }
    let groups = ["Team B", "Team A", "Team A", "Default group"];
    for flags in ["--roster sheet.csv --fill sheet.csv", "--fill sheet.csv"] {
        let bench = class(&[
            ("Team A_3_assignsubmission_file/sum.py", RIGHT),
            ("Team B_4_assignsubmission_file/sum.py", WRONG),
            ("Default group_assignsubmission_file/sum.py", HALF),
        ]);
        bench.write("sheet.csv", worksheet(groups, [""; 4]));
        let results = graded(&bench, &format!("class --strict {flags}"));
        assert_eq!(
            scores(&results),
            ["3 sum WA 0", "4 sum AC 100", "5 sum AC 100", "6 sum WA 50"],
            "{flags}"
        );
        assert_eq!(
            bench.read("grades/filled-sheet.csv"),
            worksheet(groups, ["0", "100", "100", "50"])
        );
        let page = bench.read("grades/feedback/3.html");
        assert!(
            page.contains("Amy Ash") && page.contains("wrong answer"),
            "{page}"
        );
    }
}

#[test]
fn a_groups_id_is_never_taken_for_a_participants() {
    if !have(&["python3"]) {
        return;
    }
    for group in ["Team A", "Pandas", "1조"] {
        for flags in ["--roster sheet.csv --fill sheet.csv", "--fill sheet.csv"] {
            let bench = class_of(&[&format!("{group}_3_assignsubmission_file/sum.py")]);
            bench.write("sheet.csv", worksheet([""; 4], [""; 4]));
            let results = graded(&bench, &format!("class {flags}"));
            assert_eq!(
                scores(&results),
                [format!("3_{group} sum AC 100")],
                "{flags}"
            );
            assert_eq!(
                bench.read("grades/filled-sheet.csv"),
                worksheet([""; 4], [""; 4]),
                "{group} {flags}"
            );
        }
    }
}

#[test]
fn older_moodle_writes_the_group_before_each_members_name() {
    let bench = class_of(&["Team A-Amy Ash_3_assignsubmission_file_/sum.py"]);
    bench.write(
        "sheet.csv",
        worksheet(["Team A", "Team B", "Team B", "Team B"], [""; 4]),
    );
    let plan = planned(&bench, "class --problem sum --roster sheet.csv");
    assert_eq!(matches(&plan), ["3 sum"]);
    assert_eq!(
        (pending(&plan), lines(&plan, "warnings", "message")),
        (vec![], vec![])
    );
}

#[test]
fn a_canvas_group_is_graded_by_the_rosters_column_or_waits() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class_of(&["teama_71_503_sum.py"]);
    bench.write("canvas.csv", canvas_export(["", "80", ""]));
    let results = graded(&bench, "class --roster canvas.csv --fill canvas.csv");
    assert_eq!(pending(&results), ["20260002", "20260003"]);
    assert_warns(&results, "add a column `group` to the roster");
    assert_eq!(
        bench.read("grades/filled-canvas.csv"),
        canvas_export(["100", "80", ""])
    );

    let roster = "id,name,team\n20260001,Amy Ash,Team A\n20260002,Bob Birch,Team A\n20260003,Cy Cedar,Team B\n";
    bench.write("roster.csv", roster);
    bench.write("canvas.csv", canvas_export([""; 3]));
    graded(
        &bench,
        "class --roster roster.csv --fill canvas.csv --strict",
    );
    assert_eq!(
        bench.read("grades/filled-canvas.csv"),
        canvas_export(["100", "100", "0"])
    );
}

#[test]
fn a_canvas_group_with_any_name_costs_its_members_nothing() {
    let bench = class_of(&["pandas_71_503_sum.py"]);
    bench.write("canvas.csv", canvas_export([""; 3]));
    assert_eq!(
        pending(&planned(&bench, "class --roster canvas.csv")),
        ["20260001", "20260002", "20260003"]
    );
}

#[test]
fn the_rosters_groups_serve_every_layout() {
    let roster =
        "username,name,group\namy,Amy Ash,Team 1\nbob,Bob Birch,Team 1\ncy,Cy Cedar,Team 2\n";
    for path in [
        "HW_Team 1_attempt_2026-03-15-10-20-30_sum.py",
        "41001-77001 - Team 1 - Amy Ash - Mar 14, 2026 1105 PM/sum.py",
        "Team 1_9_assignsubmission_file/sum.py",
        "team1/sum.py",
        "team1_sum.py",
    ] {
        let bench = class_of(&[path]);
        bench.write("roster.csv", roster);
        let plan = planned(&bench, "class --roster roster.csv");
        assert_eq!(matches(&plan), ["amy sum", "bob sum"], "{path}");
        assert_eq!(pending(&plan), NONE, "{path}");

        bench.write("roster.csv", roster.replace("group", "remark"));
        let plan = planned(&bench, "class --roster roster.csv");
        assert!(pending(&plan).contains(&"bob".into()), "{path}: {plan:#}");
    }
}

#[test]
fn both_of_a_pair_get_the_grade() {
    if !have(&["python3"]) {
        return;
    }
    let sheet = |grades: [&str; 3]| {
        format!(
            "학번,이름,점수\n20260001,홍길동,{}\n20260002,성춘향,{}\n20260003,이몽룡,{}\n",
            grades[0], grades[1], grades[2]
        )
    };
    for path in [
        "20260001_20260002_sum.py",
        "20260001_홍길동_20260002_성춘향/sum.py",
        "sum(20260002, 20260001).py",
    ] {
        let bench = class_of(&[path]);
        bench.write("sheet.csv", sheet([""; 3]));
        assert_eq!(
            matches(&planned(&bench, "class")),
            ["20260001 sum", "20260002 sum"],
            "{path}"
        );
        graded(&bench, "class --roster sheet.csv --fill sheet.csv --strict");
        assert_eq!(
            bench.read("grades/filled-sheet.csv"),
            sheet(["100", "100", "0"]),
            "{path}"
        );
    }
    for path in [
        "20260001_홍길동_성춘향_sum.py",
        "홍길동_71_503_20260001_20260002_sum.py",
        "홍길동/20260002_20260001_sum.py",
    ] {
        let bench = class_of(&[path]);
        bench.write("sheet.csv", sheet([""; 3]));
        let plan = planned(&bench, "class --roster sheet.csv");
        assert_eq!(matches(&plan), ["20260001 sum"], "{path}");
        assert_eq!(pending(&plan), ["20260002"], "{path}");
    }
}

#[test]
fn an_id_alone_never_overrules_a_name() {
    let roster = "학번,이름,아이디\n20260001,홍길동,hong\n20260002,성춘향,seong\n";
    let gradescope = "submission_1:\n  :submitters:\n  - :name: 변학도\n    :sid: '20260001'\n";
    let downloads: [&[(&str, &str)]; 3] = [
        &[("20260001_변학도_sum.py", RIGHT)],
        &[
            ("submission_1/sum.py", RIGHT),
            ("submission_metadata.yml", gradescope),
        ],
        &[
            ("HW_hong_attempt_2026-03-15-10-20-30_sum.py", RIGHT),
            (
                "HW_hong_attempt_2026-03-15-10-20-30.txt",
                "Name: 변학도 (hong)\n",
            ),
        ],
    ];
    for files in downloads {
        let bench = class(files);
        bench.write("roster.csv", roster);
        let plan = planned(&bench, "class --roster roster.csv");
        assert_ne!(plan["results"][0]["student"], "20260001", "{files:?}");
        assert!(pending(&plan).contains(&"20260001".into()), "{files:?}");
        assert_warns(&plan, "may be 20260001 홍길동");
    }
}

#[test]
fn the_teacher_is_asked_about_two_files_of_a_name_that_two_students_have() {
    let bench = class_of(&[
        "김민수_sum.py",
        "김민수_sum (1).py",
        "홍길동_sum.py",
        "홍길동_sum (1).py",
    ]);
    bench.write(
        "roster.csv",
        "학번,이름\n20260001,홍길동\n20260002,김민수\n20260003,김민수\n20260004,이영희\n",
    );
    let plan = planned(&bench, "class --roster roster.csv");
    assert_eq!(
        owners(&plan),
        [
            "20260001 홍길동_sum (1).py",
            "김민수 김민수_sum.py",
            "김민수 (1) 김민수_sum (1).py"
        ]
    );
    assert_eq!(pending(&plan), ["20260002", "20260003"]);
    assert_warns(&plan, "may be 20260002 김민수 or 20260003 김민수");

    bench.write(
        "fixes.csv",
        "student,path\n20260002,김민수_sum.py\n20260003,김민수_sum (1).py\n",
    );
    let plan = planned(
        &bench,
        "class --roster roster.csv --corrections fixes.csv --strict",
    );
    assert_eq!(
        owners(&plan)[1..],
        ["20260002 김민수_sum.py", "20260003 김민수_sum (1).py"]
    );
    assert_eq!(pending(&plan), NONE);
}

#[test]
fn a_program_in_a_text_box_is_listed_and_gets_no_zero() {
    let receipt = |user: &str, text: &str| {
        let heading =
            format!("Name: Some One ({user})\nAssignment: HW\nCurrent Grade: Needs Grading\n");
        let path = format!("HW_{user}_attempt_2026-03-15-10-20-30.txt");
        (
            path,
            format!("{heading}\nSubmission Field:\n{text}\n\nComments:\nNone.\n"),
        )
    };
    let typed = receipt("amy", "<p>print(sum(map(int, input().split())))</p>");
    let empty = receipt(
        "bob",
        "There is no student submission text data for this assignment.",
    );
    let bench = class(&[(&typed.0, &typed.1), (&empty.0, &empty.1)]);
    let plan = planned(&bench, "class --problem sum");
    assert_eq!(
        lines(&plan, "unmatched", "student path"),
        [format!("amy {}", typed.0)]
    );
    assert_eq!(lines(&plan, "missing", "student"), ["amy", "bob"]);
    assert_eq!(pending(&plan), ["amy"]);

    for path in [
        "amy_71_text.html",
        "amy_71_link.html",
        "Amy_71_assignsubmission_onlinetext/onlinetext.html",
    ] {
        assert_eq!(
            pending(&planned(&class_of(&[path]), "class --problem sum")),
            ["71"],
            "{path}"
        );
    }
}

#[test]
fn an_archive_that_cannot_be_opened_is_named_and_gets_no_zero() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class(&[
        ("amy.egg", "EGGA"),
        ("bob/sum.alz", "ALZ\x01"),
        ("cy.rar", "Rar!\x1a\x07"),
        ("di.zip", "EGGA"),
        ("ed/sum.py", RIGHT),
    ]);
    let sheet = |last: &str| format!("id,score\namy,\nbob,\ncy,70\ndi,\ned,{last}\n");
    bench.write("sheet.csv", sheet(""));
    let results = graded(&bench, "class --roster sheet.csv --fill sheet.csv");
    assert_eq!(pending(&results), ["amy", "bob", "cy", "di"]);
    let reasons = lines(&results, "unmatched", "reason");
    assert_eq!(reasons.len(), 4);
    for (reason, format) in reasons.iter().zip(["EGG", "ALZ", "RAR", "EGG"]) {
        assert!(reason.contains(format), "{reason}");
    }
    assert_eq!(bench.read("grades/filled-sheet.csv"), sheet("100"));
}
