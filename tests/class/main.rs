//! `judge grade` and `judge merge`, from the download to the grades.

mod archives;
mod assignments;
mod choice;
#[path = "../common/mod.rs"]
mod common;
mod grades;
mod groups;
mod layouts;
mod packing;
mod placement;
mod platforms;
mod programs;
mod record;
mod recovery;
mod scores;
mod sections;
mod shares;
mod shell;
mod stored;
mod students;

use common::{Bench, Ran};
use serde_json::Value;

const RIGHT: &str = "print(sum(map(int, input().split())))\n";
/// Fails one of the two secret cases of `sum`.
const HALF: &str = "print(sum(abs(int(x)) for x in input().split()))\n";
const WRONG: &str = "print(-1)\n";
const PRODUCT: &str = "a, b = map(int, input().split())\nprint(a * b)\n";

/// A workspace with the problems `sum` (1000, 두 수의 합) and `product` (10998).
fn course() -> Bench {
    let bench = Bench::workspace().with_sum_problem();
    bench.write(
        "problems/sum/problem.toml",
        "title = \"두 수의 합\"\naliases = [\"1000\"]\n",
    );
    bench.write("problems/product/problem.toml", "aliases = [\"10998\"]\n");
    for (name, input, answer) in [("sample/1", "2 3\n", "6\n"), ("secret/1", "4 5\n", "20\n")] {
        bench.write(format!("problems/product/cases/{name}.in"), input);
        bench.write(format!("problems/product/cases/{name}.out"), answer);
    }
    bench
}

/// The course, with these files in `class/`.
fn class(files: &[(&str, &str)]) -> Bench {
    let bench = course();
    files
        .iter()
        .for_each(|(path, text)| drop(bench.write(format!("class/{path}"), text)));
    bench
}

/// The course, with a right program at each of these paths in `class/`.
fn class_of(paths: &[&str]) -> Bench {
    class(&paths.iter().map(|path| (*path, RIGHT)).collect::<Vec<_>>())
}

fn grade(bench: &Bench, args: &str) -> Ran {
    bench.judge(
        &["grade", "--format", "json"]
            .into_iter()
            .chain(args.split_whitespace())
            .collect::<Vec<_>>(),
    )
}

#[track_caller]
fn graded(bench: &Bench, args: &str) -> Value {
    grade(bench, args).exits(0).json()
}

#[track_caller]
fn planned(bench: &Bench, args: &str) -> Value {
    graded(bench, &format!("{args} --dry-run"))
}

/// One line for each item of a list in `document`, made of the `fields`.
fn lines(document: &Value, list: &str, fields: &str) -> Vec<String> {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let field =
        |item: &Value, name: &str| item.pointer(&format!("/{name}")).map_or("-".into(), text);
    let line = |item: &Value| {
        fields
            .split(' ')
            .map(|name| field(item, name))
            .collect::<Vec<_>>()
            .join(" ")
    };
    document[list]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

fn matches(document: &Value) -> Vec<String> {
    lines(document, "results", "student problem")
}

fn scores(document: &Value) -> Vec<String> {
    lines(document, "results", "student problem verdict score")
}

#[track_caller]
fn assert_warns(document: &Value, words: &str) {
    let warnings = lines(document, "warnings", "student message");
    assert!(
        warnings.iter().any(|warning| warning.contains(words)),
        "no `{words}` in {warnings:#?}"
    );
}

const NONE: [&str; 0] = [];
