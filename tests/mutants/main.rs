//! `judge strengthen` and `--near-misses`, with real compilers.

#[path = "../common/mod.rs"]
mod common;
mod extremes;
mod near_misses;
mod strengthen;

use common::{Bench, Ran};

const RIGHT_PYTHON: &str = "\
n = int(input())
print(sum(int(it) >= 60 for it in input().split()))
";

const RIGHT_C: &str = r#"#include <stdio.h>
int main(void) {
    int n, mark, passed = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &mark);
        if (mark >= 60) passed++;
    }
    printf("%d\n", passed);
}
"#;

/// The problem `marks`: how many of the marks are at least 60? No case has the mark 60.
fn marks_problem(name: &str, solution: &str) -> Bench {
    let bench = Bench::workspace();
    bench.write(
        format!("problems/marks/solutions/accepted/{name}"),
        solution,
    );
    let reference = format!("reference = \"solutions/accepted/{name}\"\n");
    bench.write("problems/marks/problem.toml", reference);
    let spec = "N\nA[N]\n---\n1 <= N <= 4\n59 <= A <= 65\n";
    bench.write("problems/marks/input.spec", spec);
    add_case(&bench, "sample/1", "3\n59 65 64\n", "2\n");
    bench
}

fn add_case(bench: &Bench, name: &str, input: &str, answer: &str) {
    bench.write(format!("problems/marks/cases/{name}.in"), input);
    bench.write(format!("problems/marks/cases/{name}.out"), answer);
}

fn judge(bench: &Bench, command: &str) -> Ran {
    bench.judge(&Vec::from_iter(command.split(' ')))
}
