//! Sections that are graded one after another keep their own students.

use crate::*;

fn two_sections(paths: [&str; 2]) -> Bench {
    let bench = course();
    bench.write(paths[0], shell::sum("a"));
    bench.write(paths[1], shell::wrong("b"));
    let header = "id,name,group\n";
    bench.write(
        "a.csv",
        format!("{header}20260001,김민수,team1\n20260002,홍길동,team1\n"),
    );
    bench.write(
        "b.csv",
        format!("{header}20260011,김민수,team1\n20260012,성춘향,team1\n"),
    );
    bench
}

#[test]
fn a_group_belongs_to_the_roster_that_came_with_its_download() {
    let all = [
        "20260001 sum AC 100",
        "20260002 sum AC 100",
        "20260011 sum WA 0",
        "20260012 sum WA 0",
    ];
    for paths in [
        ["a/team1/sum.sh", "b/team1/sum.sh"],
        ["a/team1_71_503_sum.sh", "b/team1_81_603_sum.sh"],
    ] {
        let bench = two_sections(paths);
        graded(&bench, "a --roster a.csv");
        assert_eq!(scores(&graded(&bench, "b --roster b.csv")), all);
        bench.write(paths[0], shell::sum("again"));
        for args in ["a", "", "b --roster b.csv"] {
            assert_eq!(scores(&graded(&bench, args)), all, "{args}");
        }
    }
}

#[test]
fn so_does_a_name() {
    let bench = two_sections(["a/김민수/sum.sh", "b/김민수/sum.sh"]);
    graded(&bench, "a --roster a.csv");
    let results = graded(&bench, "b --roster b.csv");
    assert_eq!(
        scores(&results),
        ["20260001 sum AC 100", "20260011 sum WA 0"]
    );
    assert_eq!(lines(&results, "warnings", "message"), NONE);
}

#[test]
fn one_folder_may_hold_one_section_after_another() {
    let bench = two_sections(["download/김민수/sum.sh", "b/김민수/sum.sh"]);
    graded(&bench, "download --roster a.csv");
    bench.write("download/김민수/sum.sh", shell::wrong("b"));
    let results = graded(&bench, "download --roster b.csv");
    assert_eq!(
        scores(&results),
        ["20260001 sum AC 100", "20260011 sum WA 0"]
    );
    assert_eq!(lines(&results, "students", "on_roster"), ["true"; 4]);
    assert_eq!(lines(&results, "warnings", "message"), NONE);
}

#[test]
fn a_correction_for_a_group_does_not_pass_to_the_participant_with_its_number() {
    let bench = class(&[
        ("Team A_7_assignsubmission_file/sum.sh", &shell::sum("")),
        ("Team B_4_assignsubmission_file/sum.sh", &shell::wrong("")),
    ]);
    graded(&bench, "class");
    bench.write(
        "grades/corrections.csv",
        "student,problem,score\n4,sum,40\n",
    );
    graded(&bench, "class");
    let rows = "Participant 3,Amy Ash,Team B,,100\nParticipant 4,Bob Birch,Team A,,100\n";
    bench.write(
        "w.csv",
        format!("Identifier,Full name,Group,Grade,Maximum Grade\n{rows}"),
    );
    grade(&bench, "--fill w.csv")
        .exits(2)
        .complains("was made for Team B, but 4 is now Bob Birch");
}
