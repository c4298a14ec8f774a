//! Groups and partial scores in a package.

use crate::*;

#[test]
fn legacy_groups_follow_the_default_grader() {
    let package = Package::new(
        "type: scoring",
        &[
            "sample/s",
            "secret/a/a1",
            "secret/a/a2",
            "secret/b/b1",
            "secret/b/b2",
        ],
    );
    package
        .put(
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100\n",
        )
        .put(
            "data/secret/testdata.yaml",
            "grader_flags: first_error accept_if_any_accepted\n",
        )
        .put(
            "data/secret/a/testdata.yaml",
            "on_reject: break\naccept_score: 30\ngrader_flags: min\n",
        )
        .put(
            "data/secret/b/testdata.yaml",
            "accept_score: 35\ngrader_flags: sum always_accept\n",
        );
    for (fails, score) in [
        ("", 100),
        ("s", 100),
        ("a2", 70),
        ("b1", 65),
        ("a1 b1 b2", 0),
    ] {
        assert_eq!(package.score_failing(fails), score, "failing {fails}");
    }
    package.put(
        "data/secret/b/testdata.yaml",
        "accept_score: 35\non_reject: break\ngrader_flags: always_accept\n",
    );
    assert_eq!(
        [package.score_failing("b1"), package.score_failing("b2")],
        [30, 65]
    );
    package
        .put(
            "submissions/partially_accepted/part.sh",
            &echo_but("a1", "exit 0"),
        )
        .has_errors(&[]);
    package
        .put("submissions/partially_accepted/whole.sh", ECHO)
        .has_errors(&["expected a partial score"]);
}

#[test]
fn new_groups_have_scores_and_dependencies() {
    let cases = [
        "sample/s",
        "secret/a/a1",
        "secret/a/a2",
        "secret/b/b1",
        "secret/b/more/b2",
        "secret/c/c1",
    ];
    let package = Package::new(&format!("{NEW}type: scoring"), &cases);
    package
        .put(
            "data/secret/a/test_group.yaml",
            "max_score: 20\nrequire_pass: sample\n",
        )
        .put(
            "data/secret/b/test_group.yaml",
            "max_score: 50\nscore_aggregation: sum\nrequire_pass: [secret/a]\n",
        )
        .put(
            "data/secret/c/test_group.yaml",
            "max_score: 30\nscore_aggregation: min\n",
        );
    for (fails, score) in [("", 100), ("b2", 75), ("a2", 30), ("s", 30), ("c1", 70)] {
        assert_eq!(package.score_failing(fails), score, "failing {fails}");
    }
    package.put("data/secret/c/test_group.yaml", "max_score: 40\n");
    package
        .0
        .judge(&["show", "echo"])
        .exits(2)
        .complains("the groups can earn 110");
}

#[test]
fn a_validator_can_score_an_accepted_output() {
    let writes =
        |file: &str| format!("#!/bin/sh\nread given; echo $given > \"$3{file}\"; exit 42\n");
    let new = format!("{NEW}type: scoring");
    for (yaml, path, file, printed, score) in [
        (
            &*new,
            "output_validator/v.sh",
            "score_multiplier.txt",
            "0.5",
            Value::from(50),
        ),
        (&new, "output_validator/v.sh", "score.txt", "10", 20.into()),
        (
            &new,
            "output_validator/v.sh",
            "score.txt",
            "51",
            Value::Null,
        ),
        (
            "type: scoring\nvalidation: custom score",
            "output_validators/v.sh",
            "score.txt",
            "7.5",
            15.into(),
        ),
    ] {
        let package = Package::new(yaml, &["secret/1", "secret/2"]);
        let result = package
            .put(path, &writes(file))
            .put(".timelimit", "1")
            .run(&format!("#!/bin/sh\necho {printed}\n"));
        let verdict = if score.is_null() { "JE" } else { "AC" };
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&verdict.into(), &score),
            "{result:#}"
        );
    }
}
