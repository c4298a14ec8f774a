//! How long `judge review` takes to open the next student and to save an edit, in a large class.
//!
//! `cargo bench --bench review -- [STUDENTS]`. Each time is that of a whole request over a new
//! connection. The answer to an edit comes once the marks, the gradebooks, the filled worksheet and
//! the student's page are written.

#[path = "../tests/review/client.rs"]
mod client;
mod common;

use std::time::{Duration, Instant};

use client::Review;
use common::{Site, arguments};
use serde_json::json;

const PROBLEMS: [&str; 3] = ["first", "second", "third"];
const CASES: usize = 20;
/// Programs of one text are judged once, which keeps the grading short.
const TEXTS: usize = 12;
const ROUNDS: usize = 100;

/// About 150 lines of C. Two of every three texts are wrong on some cases.
fn program(text: usize) -> String {
    let helper = |number| {
        format!(
            "/* Step {number}. */\nlong step{number}(long a, long b) {{\n    return a > b ? a - b : b + {text};\n}}\n\n"
        )
    };
    let helpers = String::from_iter((0..28).map(helper));
    let slip = [0, 3, 7][text % 3];
    format!(
        "#include <stdio.h>\n\n{helpers}int main(void) {{\n    long a, b;\n    scanf(\"%ld %ld\", &a, &b);\n    \
         printf(\"%ld\\n\", a < {slip} ? -1 : a + b);\n}}\n"
    )
}

fn graded_class(students: usize) -> Site {
    let site = Site::new();
    let mut sheet = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),\
                     Last modified (grade),Feedback comments\n"
        .to_owned();
    for problem in PROBLEMS {
        let folder = format!("problems/{problem}");
        site.write(
            format!("{folder}/problem.toml"),
            "[[rubric]]\nname = \"style\"\ncost = 5\n",
        );
        for case in 0..CASES {
            site.write(
                format!("{folder}/cases/secret/{case}.in"),
                format!("{case} 1\n"),
            );
            site.write(
                format!("{folder}/cases/secret/{case}.out"),
                format!("{}\n", case + 1),
            );
        }
    }
    for id in 1..=students {
        sheet += &format!("Participant {id},Example {id},Submitted,,300.00,-,-,\n");
        for problem in PROBLEMS {
            let path = format!("class/Example {id}_{id}_assignsubmission_file/{problem}.c");
            site.write(path, program(id % TEXTS));
        }
    }
    site.write("sheet.csv", sheet);
    site.judge(&[
        "grade",
        "class",
        "--roster",
        "sheet.csv",
        "--fill",
        "sheet.csv",
    ]);
    site
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn report(what: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    let at = |share: f64| times[((times.len() - 1) as f64 * share) as usize];
    println!(
        "{what:<44} median {:>7.1} ms   95% {:>7.1} ms   most {:>7.1} ms",
        at(0.5),
        at(0.95),
        at(1.0)
    );
}

fn main() {
    let students = arguments()
        .first()
        .map_or(1200, |it| it.parse().expect("a number of students"));
    let site = graded_class(students);
    println!(
        "{students} students, {} problems of {CASES} cases",
        PROBLEMS.len()
    );
    let start = Instant::now();
    let review = Review::start(site.command(&["review"]));
    report("start", vec![start.elapsed().as_secs_f64() * 1e3]);
    report(
        "the whole page",
        Vec::from_iter((0..5).map(|_| milliseconds(|| drop(review.get("").ok())))),
    );

    // Most students have marks by the end of a review, which makes their file large.
    let tick = |on| json!({"kind": "tick", "name": "style", "on": on});
    let groups = PROBLEMS
        .iter()
        .flat_map(|problem| ["1", "2"].map(|id| review.at(id, problem, "mistake")));
    let times = groups.map(|at| milliseconds(|| drop(review.edit_at(&at, tick(true)).ok())));
    report("tick an item for a third of the class", times.collect());

    // With pauses, the requests meet the writing of the report and the results.
    for (manner, pause, rounds) in [("at once", 0, ROUNDS), ("with pauses", 1300, ROUNDS / 4)] {
        let (mut opening, mut saving) = (Vec::new(), Vec::new());
        for round in 0..rounds {
            let id = (round % students + 1).to_string();
            std::thread::sleep(Duration::from_millis((pause * (round % 5 + 1) / 5) as u64));
            let mut at = json!(null);
            opening.push(milliseconds(|| {
                at = review.at(&id, PROBLEMS[usize::from(pause > 0)], "student")
            }));
            let edit = json!({"kind": "adjust", "value": "1", "was": ""});
            saving.push(milliseconds(|| drop(review.edit_at(&at, edit).ok())));
        }
        report(&format!("open the next student, {manner}"), opening);
        report(&format!("save an edit, {manner}"), saving);
    }
    review.stop();
}
