//! What each platform's downloads and sheets say about students, attempts and times.

use crate::common::have;
use crate::*;

const LATE_POLICY: &str = "[assignments.hw]\nproblems = ['sum']\ndeadline = '2026-03-15 23:59'\n\
                           timezone = 'Asia/Seoul'\nlate = { percent_per_day = 10, cutoff_days = 2 }\n";

fn penalties(document: &Value) -> Vec<String> {
    lines(document, "results", "student late/percent")
}

#[test]
fn brightspace_has_one_student_for_all_attempts_and_the_latest_counts() {
    for (earlier, later) in [
        (
            "Amy Ash - Mar 14, 2026 1105 PM/sum.py",
            "Amy Ash - Mar 16, 2026 905 AM/sum.py",
        ),
        (
            "Amy Ash - Mar 16, 2026 1205 AM - sum.py",
            "Amy Ash - Mar 16, 2026 100 AM - sum.py",
        ),
        (
            "Amy Ash- 28 February 2026 2305 - sum.py",
            "Amy Ash- 16 March 2026 0905 - sum.py",
        ),
        (
            "aash Amy Ash - Mar 14, 2026 1105 PM/sum.py",
            "aash Amy Ash - Mar 16, 2026 905 AM/sum.py",
        ),
    ] {
        let [earlier, later] = [earlier, later].map(|end| format!("41001-77001 - {end}"));
        let bench = class_of(&[&earlier, &later, "index.html"]);
        bench.write("judge.toml", LATE_POLICY);
        bench.write(
            "roster.csv",
            "OrgDefinedId,Username,Last Name,First Name\n#2601,#aash,Ash,Amy\n",
        );
        let plan = planned(&bench, "class --strict");
        assert_eq!(plan["layout"], "brightspace");
        assert_eq!(
            lines(&plan, "results", "student late/percent submission"),
            [format!("41001 10 {later}")]
        );
        assert_eq!(
            matches(&planned(&bench, "class --roster roster.csv --strict")),
            ["2601 sum"],
            "{later}"
        );
    }
}

#[test]
fn brightspace_attempts_in_an_unknown_language_are_one_students() {
    let attempt = |day: u8| format!("41001-77001 - Amy Ash - {day}. maaliskuuta 2026 2305/sum.py");
    let bench = class_of(&[&attempt(14), &attempt(16)]);
    bench.write("judge.toml", LATE_POLICY);
    let plan = planned(&bench, "class");
    assert_eq!(lines(&plan, "students", "id name"), ["41001 Amy Ash"]);
    assert_warns(&plan, "no times");
}

#[test]
fn autolab_has_one_student_for_all_versions_and_the_latest_counts() {
    for [earlier, later] in [
        ["amy@example.edu_2_handin.py", "amy@example.edu_3_handin.py"],
        [
            "amy@example.edu_9_handin.py",
            "amy@example.edu_10_handin.py",
        ],
        [
            "2_amy@example.edu_hand_in.py",
            "3_amy@example.edu_hand_in.py",
        ],
    ] {
        let bench = class_of(&[earlier, later]);
        bench.write(
            "roster.csv",
            "id,name,email\n2601,Amy Ash,amy@example.edu\n",
        );
        let plan = planned(&bench, "class --problem sum");
        assert_eq!(
            lines(&plan, "results", "student submission"),
            [format!("amy@example.edu {later}")]
        );
        assert_eq!(
            matches(&planned(&bench, "class --problem sum --roster roster.csv")),
            ["2601 sum"]
        );
    }
}

#[test]
fn canvas_files_get_back_the_names_that_the_student_gave() {
    if !have(&["python3", "node"]) {
        return;
    }
    let bench = class(&[
        (
            "lee_72_504_calc-1.util.js",
            "exports.add = (a, b) => a + b;\n",
        ),
        (
            "lee_72_505_sum.js",
            "const { add } = require('./calc.util.js');\n\
             console.log(add(...require('fs').readFileSync(0, 'utf8').split(' ').map(Number)));\n",
        ),
    ]);
    bench.write(
        "class/kim_71_503_x.tar-1.gz",
        packing::tar_gz(&[(tar::EntryType::Regular, "sum.py", RIGHT)]),
    );
    assert_eq!(
        scores(&graded(&bench, "class --strict")),
        ["71 sum AC 100", "72 sum AC 100"]
    );
}

#[test]
fn moodles_worksheet_tells_who_is_late() {
    let english = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n\
        Participant 1,Amy Ash,Submitted,,100.00,\"Sunday, 15 March 2026, 11:59 PM\",-\n\
        Participant 2,Bob Birch,Submitted,,100.00,\"Monday, 16 March 2026, 12:01 AM\",-\n\
        Participant 3,Cy Cedar,Submitted,,100.00,\"Friday, 20 March 2026, 9:00 AM\",-\n";
    let korean = "식별자,이름,상태,성적,최대 성적,최종 수정 (제출),최종 수정 (성적)\n\
        참여자 1,Amy Ash,제출됨,,100.00,2026년 3월 15일 (일) 오후 11:59,-\n\
        참여자 2,Bob Birch,제출됨,,100.00,2026년 3월 16일 (월) 오전 12:01,-\n\
        참여자 3,Cy Cedar,제출됨,,100.00,2026년 3월 20일 (금) 오전 9:00,-\n";
    let folder = |who: &str| format!("{who}_assignsubmission_file/sum.py");
    let bench = class_of(&[
        &folder("Amy Ash_1"),
        &folder("Bob Birch_2"),
        &folder("Cy Cedar_3"),
    ]);
    bench.write("judge.toml", LATE_POLICY);
    let moved = |line: &str| {
        line.split_once(',')
            .map(|(first, rest)| format!("{rest},{first}\n"))
    };
    let reordered: String = korean.lines().filter_map(moved).collect();
    let with_filler = english.replacen('\n', "\n,,,,-,,\n", 1);
    for sheet in [english, korean, &reordered, &with_filler] {
        bench.write("sheet.csv", sheet);
        for flag in ["--roster", "--fill"] {
            let plan = planned(&bench, &format!("class {flag} sheet.csv"));
            assert_eq!(penalties(&plan), ["1 -", "2 10", "3 100"], "{flag} {sheet}");
            assert_eq!(lines(&plan, "warnings", "message"), NONE);
        }
    }

    let extended = "Cy Cedar,\"Submitted - Extension granted until: Thursday, 19 March 2026, 11:59 PM - 9 hours late\"";
    bench.write("sheet.csv", english.replace("Cy Cedar,Submitted", extended));
    assert_eq!(
        penalties(&planned(&bench, "class --fill sheet.csv")),
        ["1 -", "2 10", "3 10"]
    );

    bench.write(
        "sheet.csv",
        english.replace("Friday, 20 March 2026,", "03/04/2026"),
    );
    grade(&bench, "class --fill sheet.csv --dry-run")
        .exits(2)
        .complains("sheet.csv:4")
        .complains("cannot read the time");
}

#[test]
fn a_german_worksheet_is_read_and_filled() {
    if !have(&["python3"]) {
        return;
    }
    let sheet = |grade: &str| {
        format!(
            "\u{feff}ID,\"Vollständiger Name\",E-Mail-Adresse,Status,Bewertung,Bestwertung,\"Bewertung kann geändert werden\",\
             \"Zuletzt geändert (Abgabe)\",\"Zuletzt geändert (Bewertung)\",\"Feedback als Kommentar\"\n\
             Teilnehmer/in12,\"Jörg Müller\",jm@example.edu,\"Zur Bewertung abgegeben\",{grade},\"100,00\",Ja,\
             \"Montag, 16. März 2026, 10:37\",-,\n"
        )
    };
    let bench = class_of(&["Jörg Müller_12_assignsubmission_file/sum.py"]);
    bench.write("judge.toml", LATE_POLICY);
    bench.write("sheet.csv", sheet(""));
    let results = graded(&bench, "class --roster sheet.csv --fill sheet.csv --strict");
    assert_eq!(
        lines(&results, "results", "student name score"),
        ["12 Jörg Müller 90"]
    );
    let comment = "Results: 두 수의 합 90/100 (accepted, 100 from the cases, 10 h 38 min late: −10 (10%)). \
                   Total: 90/100";
    let filled = sheet("90").replace("-,\n", &format!("-,\"{comment}\"\n"));
    assert_eq!(bench.read("grades/filled-sheet.csv"), filled);
}

#[test]
fn a_day_is_a_calendar_day_when_the_clocks_change() {
    let attempt = |user: &str, time: &str| format!("HW_{user}_attempt_2026-{time}-00_sum.py");
    for (deadline, times, expected) in [
        (
            "10-31",
            ["11-01-19-30", "11-02-19-56", "11-02-20-01"],
            ["a 10", "b 20", "c 100"],
        ),
        (
            "03-07",
            ["03-08-20-00", "03-08-20-30", "03-09-20-30"],
            ["a 10", "b 20", "c 100"],
        ),
    ] {
        let bench = class_of(&[
            &attempt("a", times[0]),
            &attempt("b", times[1]),
            &attempt("c", times[2]),
        ]);
        let policy = LATE_POLICY.replace("03-15 23:59", &format!("{deadline} 20:00"));
        bench.write(
            "judge.toml",
            policy.replace("Asia/Seoul", "America/New_York"),
        );
        assert_eq!(penalties(&planned(&bench, "class")), expected, "{deadline}");
    }
}

#[test]
fn the_teacher_is_asked_when_one_member_of_a_group_has_an_extension() {
    let bench = class_of(&["submission_1/sum.py"]);
    let metadata = "submission_1:\n  :submitters:\n  - :name: Amy Ash\n    :sid: '1'\n  - :name: Bob Birch\n    \
                    :sid: '2'\n  :created_at: 2026-03-19 10:00:00.000000000 +09:00\n";
    bench.write("class/submission_metadata.yml", metadata);
    bench.write(
        "judge.toml",
        format!("{LATE_POLICY}extensions = {{ 1 = '2026-03-20' }}\n"),
    );
    let plan = planned(&bench, "class");
    assert_eq!(penalties(&plan), ["1 -", "2 -"]);
    assert_warns(&plan, "2 submission_1/sum.py is shared with 1");

    bench.write(
        "judge.toml",
        format!("{LATE_POLICY}extensions = {{ 1 = '2026-03-20', 2 = '2026-03-15 23:59' }}\n"),
    );
    let plan = planned(&bench, "class");
    assert_eq!(penalties(&plan), ["1 -", "2 100"]);
    assert_eq!(lines(&plan, "warnings", "message"), NONE);
}

#[test]
fn github_classrooms_repositories_match_on_the_user_name() {
    let bench = class_of(&["hw-1-amy-ash/sum.py", "hw-1-bob2601/sum.py"]);
    let roster = "identifier,github_username,github_id,name\n2601,amy-ash,9001,Amy Ash\n2602,bob2601,9002,\n2603,,,\n";
    bench.write("roster.csv", roster);
    let plan = planned(&bench, "class --roster roster.csv --strict");
    assert_eq!(
        lines(&plan, "results", "student submission"),
        ["2601 hw-1-amy-ash/sum.py", "2602 hw-1-bob2601/sum.py"]
    );
    assert_eq!(lines(&plan, "missing", "student pending"), ["2603 -"]);
}

#[test]
fn rosters_from_other_countries_are_read() {
    let bench = class_of(&["2600001/sum.py"]);
    for (encoding, roster, name) in [
        ("cp1252", "id,name\n2600001,JOÃO\n", "JOÃO"),
        (
            "cp1252",
            "Matrikelnummer;Vorname;Nachname\n2600001;Jörg;Müller\n",
            "Jörg Müller",
        ),
        (
            "utf-8",
            "Matrikelnummer;Name;Vorname\n2600001;Müller;Jörg\n",
            "Jörg Müller",
        ),
        (
            "utf-8",
            "Opiskelijanumero;Etunimi;Sukunimi\n2600001;Aino;Mäkinen\n",
            "Aino Mäkinen",
        ),
        (
            "shift_jis",
            "学籍番号,氏名\n2600001,山田 はなこ\n",
            "山田 はなこ",
        ),
        ("euc-kr", "학번,이름\n2600001,이준\n", "이준"),
        ("euc-kr", "id,name\n2600001,홍길동\n", "홍길동"),
    ] {
        let encoding = encoding_rs::Encoding::for_label(encoding.as_bytes()).unwrap();
        bench.write("roster.csv", encoding.encode(roster).0);
        let plan = planned(&bench, "class --roster roster.csv --strict");
        assert_eq!(
            lines(&plan, "results", "student name"),
            [format!("2600001 {name}")],
            "{roster}"
        );
    }
    bench.write("roster.csv", "Tunnus;Nimi\nab;Aino\n");
    grade(&bench, "class --roster roster.csv --dry-run")
        .exits(2)
        .complains("head the columns `id` and `name`");
}

#[test]
fn a_sheet_keeps_what_the_judge_has_no_grade_for() {
    if !have(&["python3"]) {
        return;
    }
    let sheet = |last: &str| {
        format!(
            "Student,ID,HW (9)\n\"Ash, Amy\",71,N/A\n\"Birch, Bob\",72,EX\n\"Cedar, Cy\",73,85\n\"Dale, Di\",74,{last}\n"
        )
    };
    let bench = class_of(&["birchbob_72_501_sum.py"]);
    bench.write("canvas.csv", sheet(""));
    let ran = bench.judge(&[
        "grade",
        "class",
        "--roster",
        "canvas.csv",
        "--fill",
        "canvas.csv",
    ]);
    ran.exits(0).prints("(N/A)").prints("the sheet's 85 stays");
    assert_eq!(bench.read("grades/filled-canvas.csv"), sheet("0"));
}

#[test]
fn no_grade_is_written_that_the_platform_would_drop() {
    if !have(&["python3"]) {
        return;
    }
    for (sheet, expected) in [
        (
            "Identifier,Full name,Grade,Maximum Grade\nParticipant 12,Amy Ash,{},100.00\n",
            "100",
        ),
        (
            "Username,First Name,Last Name,HW Points Grade <Numeric MaxPoints:100>\n#aa,Amy,Ash,{}\n",
            "100",
        ),
        ("이름,점수,만점\nAmy Ash,{},100\n", "110"),
    ] {
        let bench = class_of(&["Amy Ash_12_assignsubmission_file/sum.py"]);
        bench.write("fixes.csv", "student,problem,adjust\n12,sum,10\n");
        bench.write("sheet.csv", sheet.replace("{}", ""));
        graded(&bench, "class --fill sheet.csv --corrections fixes.csv");
        assert_eq!(
            bench.read("grades/filled-sheet.csv"),
            sheet.replace("{}", expected)
        );
    }
}
