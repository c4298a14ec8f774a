//! Programs that are alike for a good reason.

use crate::*;

/// The functions of a program, with names of their own, and a line that calls them.
fn library(seed: u64) -> String {
    python(seed).replace("step", "given")
}

#[test]
fn the_few_ways_to_solve_a_short_problem_are_not_suspect() {
    let bench = Bench::workspace().with_sum_problem();
    let ways = [
        "a, b = map(int, input().split())\nprint(a + b)\n",
        "x, y = map(int, input().split())\nprint(x + y)\n",
        "print(sum(map(int, input().split())))\n",
        "total = 0\nfor word in input().split():\n    total += int(word)\nprint(total)\n",
        "s = 0\nfor w in input().split():\n    s += int(w)\nprint(s)\n",
    ];
    for size in [2, 5, 15] {
        for (number, way) in ways.iter().cycle().take(size).enumerate() {
            bench.write(format!("class/s{number}/main.py"), way);
        }
        assert_eq!(suspects(&bench, "class"), "");
    }
    run(&bench, "similar class").prints("15 programs: no pair is suspect");
}

#[test]
fn what_half_of_the_class_has_counts_for_nothing() {
    let bench = honest_class(12, Language::Python);
    for seed in 1..=6 {
        let own = format!("print(n * {seed})\n");
        bench.write(format!("class/s{seed}/main.py"), library(100) + &own);
    }
    assert_eq!(suspects(&bench, "class"), "");
}

#[test]
fn provided_code_counts_for_nothing_even_if_only_two_use_it() {
    let with_skeleton = || {
        let bench = honest_class(6, Language::Python);
        bench.write("class/amy/main.py", library(100) + "print(n + 1)\n");
        bench.write("class/bob/main.py", library(100) + "print(n * 2)\n");
        bench
    };
    assert_eq!(suspects(&with_skeleton(), "class"), "amy+bob");
    let statement = format!(
        "# Sum\n\nStart from this.\n\n```python\n{}```\n",
        library(100)
    );
    for (path, text) in [
        ("provided/skeleton.py", library(100)),
        ("provided/python/skeleton.py", library(100)),
        ("statement.md", statement),
    ] {
        let bench = with_skeleton();
        bench.write(format!("problems/sum/{path}"), text);
        let all = pairs(&bench, "class --all");
        let pair = all
            .iter()
            .find(|it| it["a"] == "amy" && it["b"] == "bob")
            .unwrap();
        assert_eq!(
            (&pair["suspect"], &pair["regions"]),
            (&false.into(), &Value::Array(Vec::new())),
            "{path}"
        );
        assert!(pair["similarity"].as_f64() < Some(0.1), "{path}: {pair}");
    }
}

#[test]
fn a_students_own_attempts_are_no_pair() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("class/amy_101_9001_sum.py", python(1));
    bench.write("class/amy_101_9005_sum-1.py", python(1) + "# again\n");
    bench.write("class/bob_102_9002_sum.py", python(2));
    assert_eq!(names(&pairs(&bench, "class --all")), ["101+102"]);
}

#[test]
fn a_groups_members_are_no_pair_but_two_groups_can_be() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write(
        "roster.csv",
        "id,group\namy,Team A\nbob,Team A\ncho,Team B\ndan,Team B\neve,Team C\nfay,Team C\n",
    );
    for (team, seed) in [("A", 1), ("B", 1), ("C", 2)] {
        bench.write(format!("class/Team {team}/main.py"), python(seed));
    }
    let found = pairs(&bench, "class --roster roster.csv");
    assert_eq!(names(&found), ["amy+cho"]);
    assert_eq!(
        [&found[0]["a_partners"][0], &found[0]["b_partners"][0]],
        ["bob", "dan"]
    );
    run(&bench, "similar class --roster roster.csv").prints("alike: amy & bob and cho & dan");
}

#[test]
fn a_rosters_groups_are_teams_only_if_they_hand_in_one_work() {
    let bench = honest_class(8, Language::Python);
    let rows = (1..=8).map(|number| format!("s{number},table {}\n", (number - 1) / 2));
    bench.write(
        "roster.csv",
        "id,group\n".to_owned() + &String::from_iter(rows),
    );
    bench.write("class/s2/main.py", python(1));
    assert_eq!(suspects(&bench, "class --roster roster.csv"), "s1+s2");

    bench.write("class/s4/main.py", python(3) + "print(n)\n");
    bench.write("class/s6/main.py", python(5));
    assert_eq!(suspects(&bench, "class --roster roster.csv"), "");
    assert_eq!(suspects(&bench, "class"), "s1+s2 s3+s4 s5+s6");
}

#[test]
fn a_program_that_most_of_the_class_has_is_pointed_out_but_not_suspect() {
    let bench = honest_class(4, Language::C);
    for number in 1..=5 {
        hand_in(
            &bench,
            &format!("class/t{number}"),
            1,
            Language::C,
            &generator::DISGUISES[..number.min(3)],
        );
    }
    run(&bench, "similar class")
        .prints("no pair is suspect")
        .complains("6 of 9 programs for sum are one program")
        .complains("s1, t1, t2, t3, t4, t5; if you gave that code out");
}

#[test]
fn someone_who_takes_the_course_again_has_not_copied_from_themselves() {
    let bench = honest_class(3, Language::Python);
    bench.write("class/20250001/main.py", python(7));
    bench.write("2025/20250001_홍길동/main.py", python(7));
    bench.write("2025/20250002_성춘향/main.py", python(1));
    assert_eq!(
        suspects(&bench, "class --against 2025"),
        "s1+2025/20250002_성춘향/main.py"
    );
}
