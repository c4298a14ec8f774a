//! Nothing is lost or done twice: reruns, kills, rivals, damage and a full disk.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::time::Instant;

use walkdir::WalkDir;

use crate::common::{JUDGE, available};
use crate::packing::{member, zip};
use crate::*;

const STUDENTS: usize = 12;

/// A shell script, which starts fast. Every third student's is wrong for negative numbers.
fn script(student: usize) -> String {
    let first = if student.is_multiple_of(3) {
        "${a#-}"
    } else {
        "a"
    };
    format!("#!/bin/sh\n# {student}\nread a b\necho $(({first} + b))\n")
}

fn packed_class() -> Bench {
    let bench = course().with_own_cache();
    bench.write(
        "class.zip",
        zip((0..STUDENTS).map(|student| member(format!("s{student}/sum"), script(student)))),
    );
    bench
}

fn expected() -> Vec<String> {
    (0..STUDENTS)
        .map(|student| {
            format!(
                "s{student} sum {}",
                if student % 3 == 0 { "WA 50" } else { "AC 100" }
            )
        })
        .collect()
}

/// A result that is reused keeps its times, to the microsecond; one that is run again does not.
fn timings(results: &Value) -> BTreeMap<String, String> {
    let cases = results["results"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|result| {
            let key = |case: &Value| {
                format!(
                    "{} {}",
                    result["student"].as_str().unwrap(),
                    case["name"].as_str().unwrap()
                )
            };
            result["cases"]
                .as_array()
                .unwrap()
                .iter()
                .map(move |case| (key(case), format!("{} {}", case["cpu_ms"], case["wall_ms"])))
        });
    cases.collect()
}

fn run_again(before: &Value, after: &Value) -> Vec<String> {
    let before = timings(before);
    timings(after)
        .into_iter()
        .filter(|(case, times)| before.get(case) != Some(times))
        .map(|(case, _)| case)
        .collect()
}

fn files_below(folder: std::path::PathBuf) -> Vec<std::path::PathBuf> {
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

fn outputs(bench: &Bench) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    files_below(bench.path("grades"))
        .into_iter()
        .map(|path| (path.clone(), std::fs::read(path).unwrap()))
        .collect()
}

#[test]
fn only_what_has_changed_is_run_again() {
    let bench = class(&[("a/sum", &script(1)), ("b/sum", &script(2))]).with_own_cache();
    let first = graded(&bench, "class");
    let written = outputs(&bench);
    assert_eq!(graded(&bench, "class"), first);
    assert!(outputs(&bench) == written);

    bench.write("class/c/sum", script(3));
    let late = grade(&bench, "class")
        .exits(0)
        .complains("1 grade changed")
        .json();
    assert_eq!(
        run_again(&first, &late),
        ["c sample/1", "c secret/1", "c secret/2"]
    );

    bench.write("problems/sum/cases/secret/3.in", "7 8\n");
    bench.write("problems/sum/cases/secret/3.out", "15\n");
    let harder = graded(&bench, "class");
    assert_eq!(
        run_again(&late, &harder),
        ["a secret/3", "b secret/3", "c secret/3"]
    );
    assert_eq!(scores(&harder)[2], "c sum WA 66.67");

    bench.write("problems/sum/cases/secret/3.out", "16\n");
    assert_eq!(scores(&graded(&bench, "class"))[0], "a sum WA 66.67");
}

#[test]
fn after_a_kill_at_any_point_the_same_command_gives_the_same_grades() {
    const POINTS: u32 = 16;
    let (bench, started) = (packed_class(), Instant::now());
    assert_eq!(scores(&graded(&bench, "class.zip")), expected());
    let whole_run = started.elapsed();
    for point in 1..=POINTS {
        let bench = packed_class();
        let mut command = bench.command(&["grade", "class.zip"]);
        let mut judge = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole_run * point / POINTS);
        judge.kill().unwrap();
        judge.wait().unwrap();
        if let Ok(text) = std::fs::read_to_string(bench.path("grades/results.json")) {
            assert_eq!(
                scores(&serde_json::from_str(&text).unwrap()),
                expected(),
                "point {point}"
            );
        }
        assert_eq!(
            scores(&graded(&bench, "class.zip")),
            expected(),
            "point {point}"
        );
        let pages = files_below(bench.path("grades/feedback"));
        assert_eq!(pages.len(), STUDENTS, "point {point}: {pages:?}");
    }
}

#[test]
fn runs_at_once_corrupt_nothing_and_lose_nothing() {
    let bench = packed_class();
    let at_once = |commands: &[String]| {
        std::thread::scope(|scope| {
            commands
                .iter()
                .for_each(|args| drop(scope.spawn(|| graded(&bench, args))))
        });
        scores(&serde_json::from_str(&bench.read("grades/results.json")).unwrap())
    };
    assert_eq!(
        at_once(&[0, 1, 2, 3].map(|student| format!("class.zip --student s{student}"))),
        expected()[..4]
    );
    assert_eq!(at_once(&["class.zip"; 3].map(String::from)), expected());
}

#[test]
fn a_damaged_cache_or_earlier_result_is_rebuilt() {
    let bench = packed_class();
    graded(&bench, "class.zip");
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| {
            bytes
                .iter_mut()
                .skip(20)
                .step_by(97)
                .for_each(|byte| *byte ^= 1)
        },
        |bytes| bytes.fill(0),
    ];
    for damage in damages {
        for path in files_below(bench.cache())
            .into_iter()
            .chain([bench.path("grades/results.json")])
        {
            let mut bytes = std::fs::read(&path).unwrap();
            damage(&mut bytes);
            std::fs::remove_file(&path).unwrap();
            std::fs::write(&path, bytes).unwrap();
        }
        assert_eq!(scores(&graded(&bench, "class.zip")), expected());
    }
}

/// Grades with `folder` on a small file system of the command's own, then again after it has grown.
fn with_disk_of(kilobytes: usize, folder: &str, bench: &Bench) -> (Ran, Ran) {
    let script = r#"
        mkdir -p "$2" && mount -t tmpfs -o size="$1"k tmpfs "$2" || exit 99
        "$0" grade class.zip --format json > full.out 2> full.err
        echo $? > full.status
        mount -o remount,size=64m "$2" && "$0" grade class.zip --format json
    "#;
    let mut command = Command::new("unshare");
    command.args([
        "--user",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        script,
        JUDGE,
        &kilobytes.to_string(),
        folder,
    ]);
    let resumed = command
        .current_dir(bench.path(""))
        .env("JUDGE_CACHE_DIR", bench.path("cache"))
        .output()
        .unwrap();
    let status = bench.read("full.status").trim().parse().ok();
    (
        Ran {
            status,
            stdout: bench.read("full.out"),
            stderr: bench.read("full.err"),
        },
        resumed.into(),
    )
}

#[test]
fn a_full_disk_costs_no_student_anything() {
    let probe = Command::new("unshare")
        .args(["--user", "--map-root-user", "--mount", "true"])
        .output();
    if !available(
        "user namespaces",
        probe.is_ok_and(|probe| probe.status.success()),
    ) {
        return;
    }
    for (kilobytes, folder) in [
        (8, "grades"),
        (64, "grades"),
        (4, "cache"),
        (56, "cache"),
        (72, "cache"),
        (120, "cache"),
    ] {
        let (full, resumed) = with_disk_of(kilobytes, folder, &packed_class());
        assert!(
            matches!(full.status, Some(0 | 3)),
            "{kilobytes} KB for {folder}: {full:?}"
        );
        assert!(
            full.status == Some(3) || kilobytes > 8,
            "{kilobytes} KB for {folder}: {full:?}"
        );
        if !full.stdout.is_empty() {
            let given = scores(&full.json());
            assert_eq!(given.len(), STUDENTS);
            assert!(
                given
                    .iter()
                    .zip(expected())
                    .all(|(given, right)| *given == right || given.ends_with("JE null")),
                "{given:?}"
            );
        }
        assert_eq!(
            scores(&resumed.exits(0).json()),
            expected(),
            "{kilobytes} KB for {folder}"
        );
    }
}
