//! How long `judge stress` takes to find and shrink a counterexample for each bundled wrong-answer
//! and crashing solution, and how small it gets. The first build of each is timed apart.
//!
//! `cargo bench --bench stress [FILTER]`. `JUDGE_SEEDS` says how many seeds to try.

mod common;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use common::Site;

/// Each problem, what its size counts, and which word of the input that is.
const PROBLEMS: [(&str, &str, usize); 3] = [
    ("balloons", "balloons", 0),
    ("fireballs", "fireballs", 1),
    ("trees", "trees", 1),
];

/// The seconds that a search took, and its counterexample.
fn stress(
    site: &Site,
    problem: &Path,
    solution: &Path,
    seed: u64,
    time: &str,
) -> (f64, Option<String>) {
    let [problem, solution] = [problem, solution].map(|path| path.to_str().unwrap());
    let timed = site.judge(&[
        "stress",
        problem,
        solution,
        "--seed",
        &seed.to_string(),
        "--time",
        time,
    ]);
    (
        timed.seconds,
        timed.document["counterexample"]["input"]
            .as_str()
            .map(String::from),
    )
}

fn solutions(problem: &Path) -> Vec<PathBuf> {
    let folders = ["wrong_answer", "run_time_error"]
        .map(|folder| fs::read_dir(problem.join("solutions").join(folder)));
    let mut paths: Vec<PathBuf> = folders
        .into_iter()
        .flatten()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

fn main() -> ExitCode {
    let filter = common::arguments().pop().unwrap_or_default();
    let seeds: u64 = env::var("JUDGE_SEEDS")
        .ok()
        .and_then(|seeds| seeds.parse().ok())
        .unwrap_or(3)
        .max(1);
    let (site, mut missed) = (Site::new(), 0);
    println!(
        "| Problem | Solution | First build | Median | Slowest | Largest counterexample | Found |"
    );
    println!("| --- | --- | ---: | ---: | ---: | ---: | ---: |");
    for (id, unit, word) in PROBLEMS {
        let problem = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("problems")
            .join(id);
        for solution in solutions(&problem)
            .iter()
            .filter(|path| path.to_string_lossy().contains(&filter))
        {
            let (build, _) = stress(&site, &problem, solution, 0, "1ms");
            let mut runs: Vec<_> = (1..=seeds)
                .map(|seed| stress(&site, &problem, solution, seed * 1_000_000, "10s"))
                .collect();
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            let size = |input: &String| input.split_whitespace().nth(word)?.parse::<u64>().ok();
            let sizes: Vec<u64> = runs
                .iter()
                .filter_map(|(_, input)| input.as_ref().and_then(size))
                .collect();
            missed += runs.len() - sizes.len();
            let (median, slowest) = (runs[runs.len() / 2].0, runs[runs.len() - 1].0);
            let largest = sizes
                .iter()
                .max()
                .map_or("-".into(), |size| format!("{size} {unit}"));
            let name = solution.file_name().unwrap_or_default().display();
            println!(
                "| {id} | {name} | {build:.1} s | {median:.2} s | {slowest:.2} s | {largest} | {} of {seeds} |",
                sizes.len()
            );
        }
    }
    if missed == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
