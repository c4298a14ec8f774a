//! The constraints of a group, and groups that have no case yet.

use super::*;

const SMALL: &str = "problems/max/cases/secret/small/input.spec";

fn with_small_group() -> Bench {
    let bench = bench();
    bench.write(SMALL, "N <= 3\n");
    case(&bench, "secret/small/1", "2\n1 2\n", "2\n");
    case(&bench, "secret/large/1", "4\n1 2 3 9\n", "9\n");
    bench
}

#[test]
fn a_case_beyond_its_groups_bounds_is_illegal() {
    let bench = with_small_group();
    case(&bench, "secret/small/deep/2", "4\n1 2 3 4\n", "4\n");
    bench.write(
        "problems/max/cases/secret/small/cases.toml",
        "[[case]]\nname = 'listed'\nstdin = \"4\\n0 0 0 0\\n\"\nstdout = '0'\n",
    );
    // A group's file may also be a copy of the problem's.
    for text in ["N <= 3\n".to_owned(), SPEC.replace("200", "3")] {
        bench.write(SMALL, text);
        let illegal = findings(&bench, "illegal-input");
        assert_eq!(illegal.len(), 2, "{illegal:#?}");
        assert_shows(
            &illegal[0],
            &[
                "small/deep/2.in",
                "in the group secret/small",
                "N = 4 breaks",
            ],
            &[],
        );
    }
    assert_eq!(findings(&bench, "ignored-file"), [Value::Null; 0]);
    judge(&bench, "validate max problems/max/cases")
        .exits(1)
        .prints("deep/2.in:1:1");
}

#[test]
fn every_command_keeps_to_a_groups_constraints() {
    let bench = with_small_group();
    bench.write("four.in", "4\n4 3 2 1\n");
    judge(&bench, "validate max four.in").exits(0);
    judge(&bench, "validate max four.in --group small")
        .exits(1)
        .prints("`N <= 3`");
    judge(&bench, "validate max four.in --group smal")
        .exits(2)
        .complains("did you mean `small`?");
    judge(&bench, "add max four.in --group small")
        .exits(1)
        .prints("`N <= 3`");
    judge(&bench, "add max four.in --group large").exits(0);
    assert_eq!(
        count_of(&judge(&bench, "gen max --group small --size max").stdout),
        3
    );
    judge(&bench, "gen max --group small --set N=4")
        .exits(2)
        .complains("contradicts `N <= 3`");

    bench.write(
        "few.sh",
        LARGEST.replace("read all;", "read all; [ $n -gt 3 ] && exit;"),
    );
    judge(&bench, "stress max few.sh --seed 1 --time 1min").exits(1);
    judge(
        &bench,
        "stress max few.sh --seed 1 --time 0.3s --group small",
    )
    .exits(0);
}

#[test]
fn verify_gives_the_command_that_reaches_a_groups_bound() {
    let bench = with_small_group();
    let of_group = || {
        let mut unreached = findings(&bench, "unreached-bound");
        unreached.retain(|finding| finding["path"] == SMALL);
        unreached
    };
    let message = of_group()[0]["message"].as_str().unwrap().to_owned();
    assert!(
        message.starts_with("no case of secret/small has N = 3"),
        "{message}"
    );
    let words = shlex::split(message.split('`').nth(1).unwrap()).unwrap();
    bench
        .judge(&Vec::from_iter(words[1..].iter().map(String::as_str)))
        .exits(0);
    assert_eq!(of_group(), [Value::Null; 0]);
}

#[test]
fn a_mistake_in_a_groups_spec_is_shown_in_that_file() {
    let bench = with_small_group();
    bench.write(SMALL, "# a comment\nn <= 3\n");
    judge(&bench, "verify max")
        .exits(2)
        .complains("small/input.spec:2:1");
    judge(&bench, "gen max --group small")
        .exits(2)
        .complains("did you mean `N`?");
    // Grades do not depend on a spec.
    judge(&bench, &format!("run max {REFERENCE}")).exits(0);
}

#[test]
fn a_declared_group_takes_its_first_case_and_nobody_is_graded_before() {
    let bench = bench();
    bench.write(
        "problems/max/problem.toml",
        "[groups.small]\npoints = 30\n[groups.large]\npoints = 70\nrequires = ['small']\n",
    );
    bench
        .judge_with_input(&["add", "max", "-", "--group", "large"], "1\n7\n")
        .exits(0)
        .prints("added secret/large/1");
    judge(&bench, &format!("run max {REFERENCE}"))
        .exits(2)
        .complains("no folder of cases is called `small`");
    judge(&bench, "gen max --save")
        .exits(2)
        .complains("secret/large, secret/small");
    judge(&bench, "gen max --seed 1 --size tiny --group small --save").exits(0);
    assert_eq!(bench.result("max", REFERENCE)["score"], 100);
}
