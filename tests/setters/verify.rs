//! The matrix of verdicts, stated points, and a problem that is still its template.

use super::*;

/// `max` with two groups, and a solution that is right for the first alone.
fn with_partial_solution(points: &str) -> Bench {
    let bench = bench();
    case(&bench, "secret/large/1", "3\n1 2 9\n", "9\n");
    case(&bench, "secret/large/2", "3\n9 2 1\n", "9\n");
    case(&bench, "secret/small/1", "2\n1 2\n", "2\n");
    bench.write(
        "problems/max/solutions/wrong_answer/two.sh",
        LARGEST.replace("for a;", "for a in $1 $2;"),
    );
    let groups =
        "[groups.small]\npoints = 30\n[groups.large]\npoints = 70\nscoring = 'all-or-nothing'\n";
    bench.write(
        "problems/max/problem.toml",
        format!("{groups}[solutions]\n{points}\n"),
    );
    bench
}

#[test]
fn the_matrix_shows_every_solution_on_every_case() {
    let bench = with_partial_solution("'wrong_answer/two.sh' = { points = 30 }");
    judge(&bench, "verify max").exits(0).prints(concat!(
        "                       sample  large  small  points\n",
        "                       1       12     1\n",
        "  accepted/right.sh    .       ..     .         100\n",
        "  wrong_answer/two.sh  .       W.     .          30\n",
    ));
    let problem = &judge(&bench, "verify max --format json").json()["problems"][0];
    assert_eq!(problem["case_names"][1], "secret/large/1");
    assert_eq!(
        problem["solutions"][1]["cases"],
        json!(["AC", "WA", "AC", "AC"])
    );
}

#[test]
fn a_solution_must_earn_its_stated_points() {
    let ruling = |points: &str| judge(&with_partial_solution(points), "verify max");
    ruling("'wrong_answer/two.sh' = { points = [20, 30] }").exits(0);
    ruling("'wrong_answer/two.sh' = { points = 65 }")
        .exits(1)
        .prints("expected 65 points, got 30: 0 of 70 in secret/large, 30 of 30 in secret/small");
    ruling("'wrong_answer/tow.sh' = { points = 30 }")
        .exits(1)
        .prints("problem.toml:7")
        .prints("did you mean `wrong_answer/two.sh`?");
    ruling("'wrong_answer/two.sh' = { points = 'half' }")
        .exits(2)
        .complains("a range such as [30, 60]");
}

#[test]
fn a_fresh_problem_is_not_finished() {
    let bench = Bench::workspace();
    judge(&bench, "new max").exits(0);
    bench.write("problems/max/input.spec", "N\nA[N]\n---\nN = 1\nA = 7\n");
    bench.write(REFERENCE, LARGEST);
    case(&bench, "secret/1", "1\n7\n", "7\n");
    judge(&bench, "verify max --strict")
        .exits(1)
        .prints("statement.md:3: this line is still the template's")
        .prints("students see no case");
    bench.write(
        "problems/max/statement.md",
        "# Max\n\n## Input\n\nThe number 7.\n",
    );
    std::fs::remove_dir_all(bench.path("problems/max/cases/secret")).unwrap();
    case(&bench, "sample/1", "1\n7\n", "7\n");
    judge(&bench, "verify max --strict").exits(0);
}
