//! Rules, deductions, memory checks and the crashing line.

#[path = "../common/mod.rs"]
mod common;
mod crashes;
mod deductions;
mod linters;
mod memory;

use common::{Bench, assert_shows, available, has_level, have, verdicts};
use serde_json::{Value, json};

/// A workspace whose problem `p` asks for twice a number: 2 in its sample, and 5 in its secret case.
fn problem(settings: &str) -> Bench {
    let bench = Bench::workspace();
    bench.write("problems/p/problem.toml", settings);
    for (case, number) in [("sample/1", 2), ("secret/1", 5)] {
        bench.write(format!("problems/p/cases/{case}.in"), format!("{number}\n"));
        bench.write(
            format!("problems/p/cases/{case}.out"),
            format!("{}\n", 2 * number),
        );
    }
    bench
}

/// Writes each file, and judges it or the folder that it lies in.
fn run(bench: &Bench, options: &[&str], files: &[(&str, &str)]) -> Vec<Value> {
    let mut args = vec!["run", "p", "--format", "json"];
    for (name, source) in files {
        bench.write(name, source);
        args.push(name.split('/').next().unwrap());
    }
    args.dedup();
    args.extend(options);
    let results = bench.judge(&args).json()["results"].take();
    serde_json::from_value(results).unwrap()
}

/// Each deduction of a result, as "name file:line -points".
fn deductions(result: &Value) -> Vec<String> {
    let all = result["deductions"].as_array().unwrap().iter();
    all.map(|it| {
        let (name, file) = (
            it["name"].as_str().unwrap(),
            it["file"].as_str().unwrap_or(""),
        );
        format!("{name} {file}:{} -{}", it["line"], it["points"])
    })
    .collect()
}

/// The number of the line that ends in the word `here`.
fn marked_line(source: &str) -> usize {
    source
        .lines()
        .position(|line| line.ends_with("here"))
        .unwrap()
        + 1
}

/// A right program in C or C++, with `mistake` between reading `n` and printing.
fn native(before: &str, mistake: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n{before}\n\
         int main(void) {{\n  int n;\n  scanf(\"%d\", &n);\n{mistake}\n  printf(\"%d\\n\", 2 * n);\n}}\n"
    )
}
