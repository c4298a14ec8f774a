//! What `judge similar` costs for a class, and for one of ten times its size.
//!
//! `cargo bench --bench similar`. All programs are for one problem and in one language, which is
//! the hardest class. Every twentieth is a disguised copy.

mod common;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/similar/generator.rs"]
mod generator;

use common::{Site, median};
use generator::{DISGUISES, Language};

const COPY_EVERY: u64 = 20;
const ROUNDS: usize = 3;

/// Returns the seconds of CPU time.
fn measure(students: u64) -> f64 {
    let site = Site::new();
    site.write("problems/sum/cases/1.in", "1\n");
    site.write("problems/sum/cases/1.out", "1\n");
    for student in 1..=students {
        let files = match student % COPY_EVERY {
            0 => generator::program(student - 1, Language::Java, &DISGUISES),
            _ => generator::program(student, Language::Java, &[]),
        };
        for (name, text) in files {
            site.write(format!("class/{}/{name}", 20_260_000 + student), text);
        }
    }
    let runs = Vec::from_iter((0..ROUNDS).map(|_| site.judge(&["similar", "class"])));
    let pairs = runs[0].document["pairs"].as_array().unwrap().len();
    assert_eq!(pairs as u64, students / COPY_EVERY);
    let [seconds, user_seconds, megabytes] = [
        runs.iter().map(|run| run.seconds).collect(),
        runs.iter().map(|run| run.user_seconds).collect(),
        runs.iter().map(|run| run.megabytes).collect(),
    ]
    .map(median);
    println!(
        "{students:>6} programs: {seconds:.2} s, {user_seconds:.2} s of user time, {megabytes:.0} MB"
    );
    user_seconds
}

fn main() {
    let times = [120, 1_200, 12_000].map(measure);
    for pair in times.windows(2) {
        println!(
            "ten times the class: {:.1} times the user time",
            pair[1] / pair[0]
        );
    }
}
