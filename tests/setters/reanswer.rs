//! New answers after the reference was corrected.

use super::*;

#[test]
fn only_the_answers_that_differ_are_shown_and_stored() {
    let bench = bench();
    case(&bench, "secret/negative", "2\n-3 -4\n", "0\n");
    case(&bench, "secret/spaced", "1\n7\n", "  7  \n");
    bench.write("problems/max/cases/secret/bare.in", "1\n8\n");
    judge(&bench, "verify max")
        .exits(1)
        .prints("judge reanswer max");
    judge(&bench, "reanswer max --dry-run")
        .exits(1)
        .prints("secret/bare: a new answer\n  + 8\nsecret/negative: answer, line 1\n  - 0\n  + -3\n2 of 4 cases would change\n");
    assert_eq!(bench.read("problems/max/cases/secret/negative.out"), "0\n");

    let document = judge(&bench, "reanswer max --format json").exits(0).json();
    let change = json!({"case": "secret/negative", "part": "answer", "line": 1, "before": "0", "after": "-3"});
    assert_eq!(
        (&document["changes"][1], &document["stored"]),
        (&change, &json!(true))
    );
    assert_eq!(bench.read("problems/max/cases/secret/negative.out"), "-3\n");
    assert_eq!(
        bench.read("problems/max/cases/secret/spaced.out"),
        "  7  \n"
    );
    judge(&bench, "reanswer max --dry-run")
        .exits(0)
        .prints("no answer changes");
}

#[test]
fn nothing_is_stored_if_one_case_cannot_be_answered() {
    let bench = bench();
    case(&bench, "secret/1", "1\n7\n", "7\n");
    bench.write(
        REFERENCE,
        "#!/bin/sh\nread n; [ $n = 1 ] && exit 9; echo 0\n",
    );
    judge(&bench, "reanswer max")
        .exits(1)
        .prints("secret/1 cannot be answered")
        .prints("nothing was stored");
    assert_eq!(bench.read("problems/max/cases/sample/1.out"), "5\n");
}

#[test]
fn a_listed_case_goes_on_checking_the_same_things() {
    let bench = Bench::workspace();
    bench.write(
        "problems/p/solutions/accepted/p.sh",
        "#!/bin/sh\necho new $1; echo noise >&2; echo $1 > out.txt; exit $2\n",
    );
    let before = r#"# kept
[[case]]
args = ["a", "0"]
stdout = "old a\n"   # also kept
writes = { "out.txt" = "?\n" }

[[case]]
args = ["b", "3"]
stdout = { contains = "b" }
exit = 2

[[case]]
args = ["c", "0"]
stdout = { from = "own.txt" }

[[case]]
args = ["d", "0"]
stdout = { from = "shared.txt" }

[[case]]
args = ["e", "0"]
stdout = { from = "shared.txt" }
"#;
    bench.write("problems/p/cases/secret/cases.toml", before);
    bench.write("problems/p/cases/secret/own.txt", "old c\n");
    bench.write("problems/p/cases/secret/shared.txt", "new e\n");
    judge(&bench, "reanswer p")
        .exits(0)
        .prints("secret/2: exit\n  - 2\n  + 3\n")
        .prints("4 of 5 cases changed");
    let after = before
        .replace("old a", "new a")
        .replace('?', "a")
        .replace("exit = 2", "exit = 3");
    let after = after.replacen(r#"{ from = "shared.txt" }"#, r#""new d\n""#, 1);
    assert_eq!(bench.read("problems/p/cases/secret/cases.toml"), after);
    assert_eq!(bench.read("problems/p/cases/secret/own.txt"), "new c\n");
    judge(&bench, "verify p").exits(0);

    bench.write(
        "problems/p/cases/secret/cases.toml",
        after.replace(r#"contains = "b""#, r#"contains = "z""#),
    );
    judge(&bench, "reanswer p")
        .exits(1)
        .prints("correct the case by hand");
}

#[test]
fn a_call_gets_its_new_value_or_exception() {
    if !have(&["python3"]) {
        return;
    }
    let bench = Bench::workspace();
    bench.write(
        "problems/p/solutions/accepted/p.py",
        "def share(n: int) -> int:\n    return 12 // n\n",
    );
    let list = "problems/p/cases/secret/cases.toml";
    bench.write(
        list,
        "[[case]]\ncall = 'share(4)'\nreturns = '4'\n[[case]]\ncall = 'share(0)'\nreturns = '0'\n",
    );
    judge(&bench, "reanswer p")
        .exits(0)
        .prints("  - returns 4\n  + returns 3\n");
    assert_shows(
        bench.read(list),
        &["returns = \"3\"", "raises = \"ZeroDivisionError\""],
        &["'0'"],
    );
    judge(&bench, "verify p").exits(0);
}
