//! How long `judge strengthen` and `--near-misses` take, and how strong the new cases are.
//!
//! `cargo bench --bench mutants [bundled] [samples] [near-misses]`. It fails if a target is missed.

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{Site, Timed};
use walkdir::WalkDir;

const STRENGTHEN_SECONDS: f64 = 60.0;
const NEAR_MISS_SECONDS: f64 = 10.0;
const REJECTED_SHARE: f64 = 0.95;

/// Each accepted solution of `fireballs`, a piece of it, and that piece with a slip.
const SLIPS: [(&str, &str, &str); 3] = [
    ("GridOfLists.java", "cell.size() > 1", "cell.size() > 2"),
    ("cell_sums.cpp", "met < 2", "met < 3"),
    ("grid_of_lists.py", "len(cell) > 1", "len(cell) > 2"),
];

fn bundled_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("problems")
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut names = Vec::from_iter(entries.map(|it| it.file_name().into_string().unwrap()));
    names.sort();
    names
}

/// Copies the files of a bundled problem that `is_wanted` takes, by their paths within it.
fn copy_problem(site: &Site, id: &str, is_wanted: impl Fn(&Path) -> bool) {
    let folder = bundled_folder().join(id);
    for entry in WalkDir::new(&folder).into_iter().map(Result::unwrap) {
        let name = entry.path().strip_prefix(&folder).unwrap();
        if entry.file_type().is_file() && is_wanted(name) {
            let copy = Path::new("problems").join(id).join(name);
            site.write(copy, fs::read(entry.path()).unwrap());
        }
    }
}

fn times(timed: &Timed) -> String {
    format!("{:.1} s | {:.1} s", timed.seconds, timed.user_seconds)
}

fn counts(timed: &Timed) -> String {
    let names = ["caught", "exposed", "alike", "untried"];
    names
        .map(|it| timed.document["mutants"][it].to_string())
        .join(" | ")
}

/// Each bundled problem as it is, from an empty cache.
fn bundled() {
    println!("| Problem | Caught | Exposed | Alike | Untried | Wall | User CPU |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    let mut slowest = 0f64;
    for id in names_in(&bundled_folder()) {
        let site = Site::new();
        copy_problem(&site, &id, |_| true);
        let timed = site.judge(&["strengthen", &id]);
        println!("| {id} | {} | {} |", counts(&timed), times(&timed));
        slowest = slowest.max(timed.seconds);
    }
    assert!(slowest <= STRENGTHEN_SECONDS);
}

/// Each problem with a spec, without its secret cases and its wrong solutions.
fn samples() {
    println!(
        "| Problem | Wrong solutions | Rejected before | After | New cases | Wall | User CPU |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    let mut weakest = 1f64;
    let mut ids = names_in(&bundled_folder());
    ids.retain(|id| bundled_folder().join(id).join("input.spec").exists());
    for id in ids {
        let site = Site::new();
        copy_problem(&site, &id, |name| {
            let is_wrong = name.starts_with("solutions") && !name.starts_with("solutions/accepted");
            !is_wrong && !name.starts_with("cases/secret")
        });
        let wrong = wrong_solutions(&id);
        let rejected = || {
            let mut args = vec!["run", &id, "--fail-fast"];
            args.extend(wrong.iter().map(String::as_str));
            let judged = site.judge(&args);
            let results = judged.results().iter();
            results
                .filter(|it| !["AC", "JE", "CE"].contains(&it["verdict"].as_str().unwrap()))
                .count()
        };
        let before = rejected();
        let timed = site.judge(&["strengthen", &id, "--save"]);
        let (after, all) = (rejected(), wrong.len());
        let added = timed.document["cases"].as_array().unwrap().len();
        println!(
            "| {id} | {all} | {before} | {after} | {added} | {} |",
            times(&timed)
        );
        weakest = weakest.min(after as f64 / all as f64);
    }
    assert!(weakest >= REJECTED_SHARE);
}

fn wrong_solutions(id: &str) -> Vec<String> {
    let solutions = bundled_folder().join(id).join("solutions");
    let mut paths = Vec::new();
    for verdict in names_in(&solutions).iter().filter(|it| *it != "accepted") {
        let folder = solutions.join(verdict);
        let path = |name: String| folder.join(name).display().to_string();
        paths.extend(names_in(&folder).into_iter().map(path));
    }
    paths
}

/// A program with one slip, and with a fault that no edit mends. The times include judging it.
fn near_misses() {
    println!("| Program | Lines | Fault | Found | Wall | User CPU |");
    println!("| --- | ---: | --- | --- | ---: | ---: |");
    let (site, mut slowest) = (Site::new(), 0f64);
    copy_problem(&site, "fireballs", |_| true);
    let accepted = bundled_folder().join("fireballs/solutions/accepted");
    for (name, right, slip) in SLIPS {
        let source = fs::read_to_string(accepted.join(name)).unwrap();
        let one_slip = source.replacen(right, slip, 1);
        assert_ne!(one_slip, source);
        let hopeless = one_slip.replace("/ 5", "/ 9");
        for (fault, source) in [("one slip", &one_slip), ("two", &hopeless)] {
            site.write(name, source);
            // As in a class, it has been built before the search starts.
            site.judge(&["run", "fireballs", name, "--fail-fast"]);
            let timed = site.judge(&["run", "fireballs", name, "--fail-fast", "--near-misses"]);
            let found = timed.results()[0]["near_miss"]["edit"]
                .as_str()
                .unwrap_or("nothing");
            let lines = source.lines().count();
            println!(
                "| {name} | {lines} | {fault} | {found} | {} |",
                times(&timed)
            );
            slowest = slowest.max(timed.seconds);
        }
    }
    assert!(slowest <= NEAR_MISS_SECONDS);
}

fn main() {
    common::measure_wanted(&[
        ("bundled", bundled),
        ("samples", samples),
        ("near-misses", near_misses),
    ]);
}
