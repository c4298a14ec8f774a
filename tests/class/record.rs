//! The output folder is the teacher's record: no second command drops or mixes what it holds.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::common::{JUDGE, available};
use crate::*;

pub const FIRST: &str = "20260001 sum AC 100";
pub const SECOND: &str = "20260002 sum WA 50";
pub const LATE: &str = "20260009 sum AC 100";
const ROSTER: &str = "학번,이름,점수\n20260001,홍길동,\n20260002,성춘향,\n20260009,이몽룡,\n";

/// `hw/` holds two students' `sum`, `late/` a third's, and `hw2/` the first student's `product`.
pub fn term() -> Bench {
    let bench = course();
    bench.write("hw/20260001/sum.sh", shell::sum("first"));
    bench.write("hw/20260002/sum.sh", shell::half("second"));
    bench.write("late/20260009/sum.sh", shell::sum("third"));
    bench.write("hw2/20260001/product.sh", shell::product("first"));
    bench.write("r.csv", ROSTER);
    bench
}

pub fn remove(bench: &Bench, folder: &str) {
    std::fs::remove_dir_all(bench.path(folder)).unwrap();
}

pub fn snapshot(bench: &Bench) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(bench.path("grades"))
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    entries
        .filter_map(|entry| Some((entry.path().to_owned(), std::fs::read(entry.path()).ok()?)))
        .collect()
}

#[test]
fn late_work_is_added_to_the_class() {
    let bench = term();
    graded(&bench, "hw --roster r.csv --fill r.csv");
    remove(&bench, "hw");
    assert_eq!(
        scores(&graded(&bench, "late --roster r.csv --fill r.csv")),
        [FIRST, SECOND, LATE]
    );
    let filled = "학번,이름,점수\n20260001,홍길동,100\n20260002,성춘향,50\n20260009,이몽룡,100\n";
    assert_eq!(bench.read("grades/filled-r.csv"), filled);
    let report = bench.read("grades/report.html");
    assert!(
        ["# first", "# second", "# third"]
            .iter()
            .all(|source| report.contains(source))
    );
    assert!(bench.path("grades/feedback/20260002.html").exists());
}

#[test]
fn a_download_with_nothing_to_grade_changes_nothing() {
    let bench = term();
    grade(&bench, "late/20260009")
        .exits(2)
        .complains("nothing to grade");
    assert!(!bench.path("grades").exists());
    graded(&bench, "hw --roster r.csv");
    let before = snapshot(&bench);
    bench.write("papers/20260002/report.pdf", "%PDF");
    for args in [
        "late/20260009",
        "papers",
        "late --student 20260001",
        "hw2 --problem sum",
    ] {
        grade(&bench, args).exits(2).complains("nothing to grade");
        assert!(snapshot(&bench) == before, "{args}");
    }
}

#[test]
fn the_whole_download_again_undoes_no_later_hand_in() {
    let bench = term();
    graded(&bench, "hw");
    graded(&bench, "late --student 20260009");
    assert!(bench.read("grades/report.html").contains("# second"));
    bench.write("again/20260002/sum.sh", shell::sum("again"));
    graded(&bench, "again");
    let all = [FIRST, "20260002 sum AC 100", LATE];
    assert_eq!(scores(&graded(&bench, "hw")), all);
    std::fs::rename(bench.path("hw"), bench.path("moved")).unwrap();
    assert_eq!(scores(&graded(&bench, "moved")), all);

    bench.write("moved/20260002/sum.sh", shell::wrong("newest"));
    let results = graded(&bench, "moved");
    assert_eq!(scores(&results)[1], "20260002 sum WA 0");
    assert_eq!(
        results["results"][1]["attempts"].as_array().unwrap().len(),
        3
    );
}

#[test]
fn the_platforms_order_counts_whichever_download_is_graded_last() {
    let bench = course();
    bench.write("new/kim_71_600_sum.sh", shell::sum("new"));
    bench.write("old/kim_71_500_sum.sh", shell::wrong("old"));
    graded(&bench, "new");
    assert_eq!(scores(&graded(&bench, "old")), ["71 sum AC 100"]);
}

#[test]
fn new_work_from_moodle_does_not_take_the_time_of_the_old() {
    let bench = course();
    let terms = "deadline = '2026-03-15 23:59'\ntimezone = 'Asia/Seoul'\nlate = { percent = 10 }";
    bench.write("judge.toml", format!("[assignments.hw]\n{terms}\n"));
    let hand_in = |program: String, day: u8| {
        bench.write("hw/Amy Ash_3_assignsubmission_file/sum.sh", program);
        let header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)";
        let row = format!("Participant 3,Amy Ash,Submitted,,100.00,\"{day} March 2026, 1:05 PM\"");
        bench.write("worksheet.csv", format!("{header}\n{row}\n"));
    };
    hand_in(shell::half("in time"), 14);
    assert_eq!(
        scores(&graded(&bench, "hw --fill worksheet.csv")),
        ["3 sum WA 50"]
    );
    graded(&bench, "hw");
    hand_in(shell::sum("late"), 17);
    grade(&bench, "hw")
        .exits(2)
        .complains("download the grading worksheet again");
    assert_eq!(
        scores(&graded(&bench, "hw --fill worksheet.csv")),
        ["3 sum AC 90"]
    );
    assert_eq!(scores(&graded(&bench, "")), ["3 sum AC 90"]);
    hand_in(shell::sum("late"), 14);
    assert_eq!(
        scores(&graded(&bench, "--fill worksheet.csv")),
        ["3 sum AC 90"]
    );
}

#[test]
fn grading_needs_no_download_once_it_has_been_graded() {
    let bench = term();
    grade(&bench, "").exits(2).complains("no grades here yet");
    graded(&bench, "hw --roster r.csv");
    remove(&bench, "hw");
    std::fs::remove_file(bench.path("r.csv")).unwrap();
    bench.write("problems/sum/cases/secret/3.in", "7 8\n");
    bench.write("problems/sum/cases/secret/3.out", "15\n");
    let results = graded(&bench, "");
    assert_eq!(scores(&results), [FIRST, "20260002 sum WA 66.67"]);
    assert_eq!(
        lines(&results, "students", "name"),
        ["홍길동", "성춘향", "이몽룡"]
    );
    bench.judge(&["export", "sources"]).exits(0);
    assert_eq!(
        bench.read("sources/20260001/sum/sum.sh"),
        shell::sum("first")
    );
}

#[test]
fn sections_join_with_their_rosters() {
    let bench = term();
    bench.write(
        "a.csv",
        "id,name\n20260001,홍길동\n20260002,성춘향\n20260003,방자\n",
    );
    bench.write("b.csv", "id,name\n20260009,이몽룡\n");
    graded(&bench, "hw --roster a.csv");
    let results = graded(&bench, "late --roster b.csv");
    assert_eq!(scores(&results), [FIRST, SECOND, LATE]);
    assert_eq!(lines(&results, "students", "on_roster"), ["true"; 4]);

    bench.write("a.csv", "id,name\n20260001,홍길동\n20260002,성춘향\n");
    assert_eq!(
        lines(&graded(&bench, "hw --roster a.csv"), "students", "id"),
        ["20260001", "20260002", "20260009"]
    );
}

#[test]
fn another_sections_student_of_the_same_name_replaces_nobody() {
    let bench = course();
    for (index, path) in ["a/kim", "a/lee", "b/kim", "b/park", "b/choi"]
        .iter()
        .enumerate()
    {
        bench.write(format!("{path}/sum.sh"), shell::sum(&index.to_string()));
    }
    graded(&bench, "a");
    grade(&bench, "b")
        .exits(2)
        .complains("`kim` has a grade already");
    graded(&bench, "b --student kim");
    assert_eq!(scores(&graded(&bench, "b")).len(), 4);
}

#[test]
fn a_hand_in_added_by_hand_stays_until_it_is_withdrawn() {
    let bench = course();
    bench.write("hw/20260002_name/sum.sh", shell::half("download"));
    bench.write("fix/sum.sh", shell::sum("appeal"));
    graded(&bench, "hw");
    let appeal = ["20260002_name sum AC 100"];
    assert_eq!(scores(&graded(&bench, "fix --as-student 20260002")), appeal);
    remove(&bench, "fix");
    assert_eq!(scores(&graded(&bench, "hw")), appeal);

    bench.write("hw/20260002_name/sum.sh", shell::wrong("newer"));
    let results = graded(&bench, "hw");
    assert_eq!(scores(&results), appeal);
    assert_warns(&results, "added by hand, counts in place of the newer");
    assert_eq!(
        scores(&graded(&bench, "hw --withdraw 20260002")),
        ["20260002_name sum WA 0"]
    );
}

#[test]
fn removing_a_student_takes_an_explicit_word() {
    let bench = term();
    graded(&bench, "hw");
    graded(&bench, "late");
    remove(&bench, "hw/20260002");
    let results = graded(&bench, "hw");
    assert_eq!(scores(&results), [FIRST, SECOND, LATE]);
    assert_warns(&results, "--withdraw 20260002");

    assert_eq!(
        scores(&graded(&bench, "--withdraw 20260002")),
        [FIRST, LATE]
    );
    assert!(
        snapshot(&bench)
            .iter()
            .all(|(_, bytes)| !String::from_utf8_lossy(bytes).contains("# second"))
    );
    assert_eq!(scores(&graded(&bench, "hw --afresh")), [FIRST]);
}

#[test]
fn a_file_that_is_renamed_in_the_download_is_not_counted_twice() {
    let bench = term();
    bench.write("hw/20260003/product.sh", shell::sum("misnamed"));
    bench.write("hw/sum.sh", shell::sum("nobody's"));
    graded(&bench, "hw --roster r.csv");
    std::fs::rename(
        bench.path("hw/20260003/product.sh"),
        bench.path("hw/20260003/sum.sh"),
    )
    .unwrap();
    std::fs::rename(bench.path("hw/sum.sh"), bench.path("hw/20260009_sum.sh")).unwrap();
    let results = graded(&bench, "hw");
    assert_eq!(
        scores(&results),
        [FIRST, SECOND, "20260003 sum AC 100", LATE]
    );
    assert_eq!(lines(&results, "unmatched", "path"), NONE);
}

#[test]
fn an_output_that_was_edited_is_kept() {
    let bench = term();
    graded(&bench, "hw --fill r.csv");
    let names = ["gradebook.csv", "filled-r.csv", "feedback/20260002.html"];
    let edited = names.map(|name| bench.read(format!("grades/{name}")).replace("50", "77"));
    names
        .iter()
        .zip(&edited)
        .for_each(|(name, text)| drop(bench.write(format!("grades/{name}"), text)));
    grade(&bench, "hw --fill r.csv")
        .exits(0)
        .complains("3 files that you edited")
        .complains("corrections.csv");
    assert_eq!(
        names.map(|name| bench.read(format!("grades/edited/{}", name.replace('/', "-")))),
        edited
    );
    assert!(!grade(&bench, "late").exits(0).stderr.contains("edited"));

    bench.write("grades/gradebook.csv", "again");
    graded(&bench, "late");
    assert_eq!(bench.read("grades/edited/gradebook.csv"), edited[0]);
    assert_eq!(bench.read("grades/edited/2-gradebook.csv"), "again");
}

#[test]
fn damage_to_the_record_costs_no_grade() {
    let bench = term();
    graded(&bench, "hw");
    graded(&bench, "late");
    bench.write(
        "grades/results.json",
        &bench.read("grades/results.json")[..100],
    );
    grade(&bench, "hw --problem sum")
        .exits(2)
        .complains("results.json")
        .complains("damaged");
    assert_eq!(scores(&graded(&bench, "hw")), [FIRST, SECOND, LATE]);

    remove(&bench, "grades/.record/files");
    grade(&bench, "hw")
        .exits(2)
        .complains("20260009/sum.sh is lost");
    assert_eq!(
        scores(&graded(&bench, "hw --withdraw 20260009")),
        [FIRST, SECOND]
    );

    bench.write("grades/.record/record.json", "{");
    grade(&bench, "hw")
        .exits(2)
        .complains("record.json")
        .complains("--afresh");
    assert_eq!(scores(&graded(&bench, "hw --afresh")), [FIRST, SECOND]);
}

#[test]
fn merging_shares_keeps_what_was_added_to_the_class() {
    let bench = term();
    let merge = || {
        ["1/2", "2/2"]
            .iter()
            .for_each(|share| drop(graded(&bench, &format!("hw --shard {share}"))));
        scores(&bench.judge(&["merge", "--format", "json"]).exits(0).json())
    };
    assert_eq!(merge(), [FIRST, SECOND]);
    assert_eq!(scores(&graded(&bench, "late")), [FIRST, SECOND, LATE]);
    assert!(bench.read("grades/report.html").contains("# second"));
    bench.write("fix/sum.sh", shell::sum("appeal"));
    graded(&bench, "fix --as-student 20260002");
    let all = [FIRST, "20260002 sum AC 100", LATE];
    assert_eq!(merge(), all);
    assert_eq!(scores(&graded(&bench, "hw")), all);
}

#[test]
fn merging_again_passes_over_no_correction() {
    let bench = term();
    graded(&bench, "hw --shard 1/1");
    bench.judge(&["merge"]).exits(0);
    let path = bench.write(
        "grades/corrections.csv",
        "student,problem,score\n20260002,sum,70\n",
    );
    let file = std::fs::File::open(path).unwrap();
    let now = std::time::SystemTime::now();
    file.set_modified(now + std::time::Duration::from_secs(60))
        .unwrap();
    bench
        .judge(&["merge"])
        .exits(2)
        .complains("newer than the grades");
    file.set_modified(now).unwrap();
    graded(&bench, "--withdraw 20260001");
    bench.judge(&["merge", "--fill", "r.csv"]).exits(0);
    assert!(
        bench
            .read("grades/filled-r.csv")
            .contains("홍길동,\n20260002,성춘향,70\n")
    );
}

#[test]
fn work_that_was_seen_but_not_graded_gets_no_zero() {
    let bench = term();
    graded(&bench, "hw --student 20260002 --roster r.csv");
    bench.write("packed/20260009/sum.rar", "Rar!");
    graded(&bench, "packed --fill r.csv");
    assert_eq!(
        bench.read("grades/filled-r.csv"),
        ROSTER.replace("성춘향,", "성춘향,50")
    );
    let results = graded(&bench, "hw");
    assert_eq!(scores(&results), [FIRST, SECOND]);
    assert_eq!(lines(&results, "unmatched", "path"), ["20260009/sum.rar"]);
    grade(&bench, "--withdraw 20260009").exits(0);
    grade(&bench, "--withdraw 20260009")
        .exits(2)
        .complains("nothing can be withdrawn");
}

#[test]
fn an_old_exercise_in_late_work_adds_no_problem() {
    let bench = term();
    graded(&bench, "hw");
    bench.write("late/20260009/product.sh", shell::product("old"));
    for args in ["late", "late/20260009 --as-student 20260009", ""] {
        let results = graded(&bench, args);
        assert_eq!(scores(&results), [FIRST, SECOND, LATE], "{args}");
        assert!(
            lines(&results, "unmatched", "reason")[0]
                .contains("product, which is not being graded")
        );
    }
}

#[test]
fn only_the_owner_can_read_the_grades() {
    let bench = term();
    graded(&bench, "hw --fill r.csv");
    graded(&bench, "hw --shard 1/1");
    bench.write("site/index.html", "");
    graded(&bench, "hw --out site");
    let is_private =
        |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o077 == 0;
    assert!(is_private(&bench.path("grades")) && !is_private(&bench.path("site")));
    for folder in ["grades", "site"] {
        for entry in walkdir::WalkDir::new(bench.path(folder))
            .min_depth(1)
            .into_iter()
            .map(Result::unwrap)
        {
            let is_public = [".gitignore", "index.html"]
                .iter()
                .any(|name| entry.file_name() == *name);
            assert!(is_public || is_private(entry.path()), "{entry:?}");
        }
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_found_before_anything_runs() {
    let probe = Command::new("unshare")
        .args(["--user", "--map-root-user", "--mount", "true"])
        .output();
    if !available(
        "user namespaces",
        probe.is_ok_and(|probe| probe.status.success()),
    ) {
        return;
    }
    let bench = term().with_own_cache();
    let script = r#"mkdir grades && mount -t tmpfs -o ro tmpfs grades && "$0" grade hw"#;
    let mut command = bench.command_of("unshare");
    let ran = Ran::from(
        command
            .args([
                "--user",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                script,
                JUDGE,
            ])
            .output()
            .unwrap(),
    );
    assert_ne!(ran.status, Some(0));
    ran.complains("Read-only").complains("--out");
    let cached = walkdir::WalkDir::new(bench.cache())
        .into_iter()
        .map(Result::unwrap);
    assert_eq!(
        cached
            .filter(|entry| entry.path().is_file() && entry.metadata().unwrap().len() > 0)
            .count(),
        0
    );
}
