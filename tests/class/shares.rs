//! `--shard` and `judge merge`.

use crate::*;

fn large_class() -> Bench {
    let bench = class(&[
        ("notes.txt", ""),
        ("s1/report.hwp", ""),
        ("s2/.DS_Store", ""),
    ])
    .with_own_cache();
    for student in 0..9 {
        let script = format!(
            "#!/bin/sh\nread a b\necho $((a + b + {} / 7)) # {student}\n",
            student
        );
        bench.write(
            format!(
                "class/s{student}/{}",
                ["sum", "product", "main"][student % 3]
            ),
            script,
        );
    }
    bench
}

fn grade_shares(bench: &Bench, shares: &[&str]) {
    shares
        .iter()
        .for_each(|share| drop(graded(bench, &format!("class --shard {share}"))));
}

#[test]
fn shares_merge_into_the_very_outputs_of_one_run() {
    let bench = large_class();
    let whole = graded(&bench, "class --out whole");
    assert_eq!(scores(&whole).len(), 9);
    for share in 1..=4 {
        graded(
            &bench,
            &format!("class --shard {share}/4 --out jobs/{share}"),
        );
    }
    // The shares are all that the merge needs.
    for folder in ["class", "problems"] {
        std::fs::remove_dir_all(bench.path(folder)).unwrap();
    }
    assert_eq!(
        bench
            .judge(&["merge", "jobs", "--format", "json"])
            .exits(0)
            .json(),
        whole
    );
    for name in [
        "results.json",
        "gradebook.csv",
        "gradebook.xlsx",
        "report.html",
        "feedback/s1.html",
    ] {
        let read = |folder: &str| std::fs::read(bench.path(folder).join(name)).unwrap();
        assert!(read("whole") == read("grades"), "{name}");
    }
}

#[test]
fn an_array_job_supplies_the_share() {
    let bench = large_class();
    let mut task = bench.command(&["grade", "class", "--shard", "slurm"]);
    for (name, value) in [("ID", "1"), ("MIN", "0"), ("MAX", "2"), ("COUNT", "3")] {
        task.env(format!("SLURM_ARRAY_TASK_{name}"), value);
    }
    Ran::from(task.output().unwrap())
        .exits(0)
        .prints("share 2/3");
    assert!(
        bench.path("grades/shares/2-of-3.json").exists()
            && !bench.path("grades/results.json").exists()
    );
    grade(&bench, "class --shard 4/3")
        .exits(2)
        .complains("no share");
}

#[test]
fn merge_refuses_shares_that_are_missing_doubled_or_damaged() {
    let bench = large_class();
    grade_shares(&bench, &["1/3", "3/3"]);
    bench
        .judge(&["merge"])
        .exits(2)
        .complains("missing 1 share of 3: 2");
    grade_shares(&bench, &["2/3"]);
    bench.write("copy.json", bench.read("grades/shares/2-of-3.json"));
    bench
        .judge(&["merge", "grades", "copy.json"])
        .exits(2)
        .complains("share 2/3 is doubled");
    bench.write("copy.json", &bench.read("copy.json")[..100]);
    bench
        .judge(&["merge", "grades", "copy.json"])
        .exits(2)
        .complains("damaged");
    grade_shares(&bench, &["1/2"]);
    bench.judge(&["merge"]).exits(2).complains("2 and 3 shares");
    assert!(!bench.path("grades/results.json").exists());
}

#[test]
fn merge_refuses_shares_that_were_made_from_different_things() {
    let bench = large_class();
    grade_shares(&bench, &["1/2", "2/2"]);
    let changes = [
        (
            "problems/sum/cases/secret/1.out",
            "31\n",
            "different problems",
        ),
        (
            "problems/product/problem.toml",
            "[limits]\ntime = \"1s\"\n",
            "different problems",
        ),
        ("class/s0/sum", "#!/bin/sh\n", "different downloads"),
        (
            "grades/corrections.csv",
            "student,problem,score\ns0,sum,1\n",
            "different settings",
        ),
    ];
    for (path, text, words) in changes {
        bench.write(path, text);
        grade_shares(&bench, &["1/2"]);
        bench.judge(&["merge"]).exits(2).complains(words);
        grade_shares(&bench, &["2/2"]);
        bench.judge(&["merge"]).exits(0);
    }
}
