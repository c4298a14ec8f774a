//! From broken rules to the final score, in every output.

use super::*;

const RULES: &str = "[[rules]]\nname = 'write your own queue'\nforbid = ['collections.deque']\ncost = '50%'\n\
                     [[rules]]\nname = 'no sorting'\nforbid = ['sorted']\ncost = 10\n\
                     [[rules]]\nname = 'no loops'\nforbid = ['loop']\n";
const BREAKS_ALL: &str = "from collections import deque\nq = deque([int(input())])\nfor n in sorted(q):\n    print(2 * n)\n";
const RIGHT: &str = "print(2 * int(input()))\n";

fn grade(bench: &Bench) -> Value {
    bench
        .judge(&["grade", "class", "--format", "json"])
        .exits(0)
        .json()
}

#[test]
fn a_score_is_the_cases_less_deductions_and_not_below_zero() {
    if !have(&["python3"]) {
        return;
    }
    let bench = problem(RULES);
    let wrong = BREAKS_ALL.replace("2 * n", "4");
    let results = run(
        &bench,
        &[],
        &[("a.py", BREAKS_ALL), ("b.py", &wrong), ("c.py", RIGHT)],
    );
    let expected = [
        "write your own queue a.py:2 -50",
        "no sorting a.py:3 -10",
        "no loops a.py:3 -0",
    ];
    assert_eq!(deductions(&results[0]), expected);
    let scores = results.iter().map(|it| json!([it["verdict"], it["score"]]));
    assert_eq!(
        Value::from_iter(scores),
        json!([["AC", 40], ["WA", 0], ["AC", 100]])
    );
    assert_eq!(results[0]["raw_score"], 100);
    let printed = bench.judge(&["run", "p", "a.py"]).exits(0);
    printed
        .prints("rule no sorting (-10)")
        .prints("100 from the cases, less 60 for rules, leaves 40");
}

#[test]
fn deductions_come_before_lateness_and_corrections_and_can_be_waived() {
    if !have(&["python3"]) {
        return;
    }
    let bench = problem(RULES);
    // The problem's 10 of 100 points become 2 of 20, and the assignment's 1 stays 1.
    let assignment = "[assignments.hw]\npoints.p = 20\nlate.percent = 50\n\
                      [[assignments.hw.rules]]\nname = 'No loops'\nforbid = ['for']\ncost = 1\n";
    bench.write("judge.toml", assignment);
    bench.write("class/exampleone_LATE_101_9001_p.py", BREAKS_ALL);
    bench.write("class/exampletwo_102_9002_p.py", BREAKS_ALL);
    let results = grade(&bench);
    let (late, student) = (
        &results["results"][0],
        results["results"][0]["student"].as_str().unwrap(),
    );
    assert_eq!(
        json!([late["raw_score"], late["penalty"], late["score"]]),
        json!([20, 3.5, 3.5])
    );
    let notes = "p: write your own queue at p.py:2 (-10), no sorting at p.py:3 (-2), No loops at p.py:3 (-1), late (-3.5)";
    assert_shows(bench.read("grades/gradebook.csv"), &[notes], &[]);
    let way = "20 from the cases · write your own queue: −10 · no sorting: −2 · No loops: −1 · late: −3.5 (50%)";
    let page = format!("grades/feedback/{student}.html");
    assert_shows(bench.read(&page), &[way, "p.py:2", "q = deque("], &[]);
    assert_shows(
        bench.read("grades/report.html"),
        &[way, "3 rules broken", "no sorting, by 2 of 2"],
        &[],
    );

    let row = format!(
        "student,problem,adjust,waive\n{student},p,+1,Write Your Own Queue; no loops;no sortng\n"
    );
    bench.write("grades/corrections.csv", row);
    let results = grade(&bench);
    assert_eq!(
        [
            &results["results"][0]["score"],
            &results["results"][1]["score"]
        ],
        [10, 7]
    );
    assert_eq!(results["results"][0]["deductions"][0]["waived"], true);
    assert_shows(
        &results["warnings"],
        &["no rule `no sortng`", "did you mean `no sorting`"],
        &[],
    );
    assert_shows(bench.read(&page), &["write your own queue: waived"], &[]);
    assert_shows(
        bench.read("grades/gradebook.csv"),
        &["write your own queue at p.py:2 (waived)"],
        &[],
    );
}

#[test]
fn the_best_attempt_is_the_best_after_deductions() {
    if !have(&["python3"]) {
        return;
    }
    let bench = problem(RULES);
    bench.write(
        "judge.toml",
        "[assignments.hw]\nproblems = ['p']\nattempts = 'best'\n",
    );
    bench.write("class/example@example.edu_1_p.py", RIGHT);
    bench.write("class/example@example.edu_2_p.py", BREAKS_ALL);
    assert_eq!(grade(&bench)["results"][0]["score"], 100);
}

#[test]
fn a_handout_takes_the_rules_of_the_problem_and_the_assignment() {
    if !have(&["python3"]) {
        return;
    }
    let bench = problem(RULES);
    let assignment = "[assignments.hw]\npoints.p = 20\n\
                      [[assignments.hw.rules]]\nname = 'style'\ncommand = ['sh', 'lint.sh', '{sources}']\ncost = 1\n";
    bench.write("judge.toml", assignment);
    bench.write("lint.sh", "! grep -Hn deque \"$@\"\n");
    bench
        .judge(&["export", "handout", "--out", "handout"])
        .exits(0);
    let results = run(&bench, &["--workspace", "handout"], &[("a.py", BREAKS_ALL)]);
    assert_eq!(deductions(&results[0])[3], "style a.py:1 -5");
    assert_eq!(results[0]["score"], 35);
}

#[test]
fn verify_finds_an_unknown_name_and_a_solution_that_breaks_a_rule() {
    if !have(&["python3"]) {
        return;
    }
    let bench = problem(RULES);
    bench.write("problems/p/solutions/accepted/a.py", RIGHT);
    bench.write(
        "problems/p/solutions/wrong_answer/b.py",
        BREAKS_ALL.replace("2 * n", "4"),
    );
    bench.judge(&["verify", "p"]).exits(0);

    let rules = "[[assignments.hw.rules]]\nname = 'r'\nforbid = ['collections.dequeue', 'input']\n";
    bench.write(
        "judge.toml",
        format!("[assignments.hw]\nproblems = ['p']\n{rules}"),
    );
    let found = bench
        .judge(&["verify", "p", "--format", "json"])
        .exits(1)
        .json();
    assert_shows(
        found,
        &[
            "unknown-name",
            "collections.deque`",
            "broken-rule",
            "breaks the rule `r`",
        ],
        &[],
    );
    bench.write("class/example-1/p.py", RIGHT);
    bench
        .judge(&["grade", "class"])
        .exits(2)
        .complains("judge.toml:4");
}

#[test]
fn a_language_that_cannot_be_read_costs_nothing_and_the_teacher_is_told() {
    if !have(&["perl"]) {
        return;
    }
    let bench = problem(RULES);
    bench.write(
        "judge.toml",
        "[languages.perl]\nextensions = ['pl']\nrun = ['perl', '{main}']\n",
    );
    bench.write("class/example-1/p.pl", "print 2 * <STDIN>");
    let results = grade(&bench);
    assert_eq!(results["results"][0]["score"], 100);
    assert_shows(
        &results["warnings"],
        &["could not fully check the rule `no sorting`"],
        &[],
    );
}

#[test]
fn a_mistake_in_a_rule_names_its_line_and_the_remedy() {
    for (rule, words) in [
        ("name = 'r'", "demands nothing"),
        ("name = 'r'\ncheck = 'leak'", "did you mean `leaks`"),
        (
            "name = 'r'\ncheck = 'leaks'\ncost = -5",
            "without a minus sign",
        ),
        ("name = 'r'\ncheck = 'leaks'\ncost = 'half'", "such as 5"),
        (
            "name = 'r'\ncommand = ['ruff check {sources}']",
            "a whole command in one string",
        ),
        (
            "name = 'r'\ncommand = ['ruff', '{source_files}']",
            "no placeholder",
        ),
        (
            "name = 'r'\nforbid = ['sorted']\nlanguages = ['pyton']",
            "did you mean `python`",
        ),
        (
            "name = 'r'\nforbid = ['sorted']\nlanguages = ['c++']",
            "did you mean `cpp`",
        ),
        (
            "name = 'r'\ncheck = 'leaks'\n[[rubric]]\nname = 'R'",
            "the name of another",
        ),
    ] {
        let bench = problem(&format!("[[rules]]\n{rule}\n"));
        bench
            .judge(&["show", "p"])
            .exits(2)
            .complains("problem.toml:")
            .complains(words);
    }
}
