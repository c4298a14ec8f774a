//! Interactive problems under both protocols: a number from 1 to 100 is found in seven guesses.

mod common;

use common::{Bench, have};
use serde_json::Value;

const INTERACTOR: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int secret, guess;
    if (fscanf(fopen(argv[1], "r"), "%d", &secret) != 1) return 3;
    for (int tries = 0; tries < TRIES && scanf("%d", &guess) == 1 && guess >= 1; tries++) {
        puts(guess < secret ? "higher" : guess > secret ? "lower" : "correct");
        fflush(stdout);
        if (guess == secret) return RIGHT;
    }
    fputs("not found", stderr);
    return WRONG;
}"#;

const SEARCH: &str = r#"#include <stdio.h>
int main(void) {
    char reply[9];
    for (int low = 1, high = 100;;) {
        int middle = (low + high) / 2;
        printf("%d\n", middle);
        fflush(stdout);
        if (scanf("%8s", reply) != 1) return 1;
        if (reply[0] == 'c') return 0;
        if (reply[0] == 'h') low = middle + 1; else high = middle - 1;
    }
}"#;

fn guessing(kind: &str, cases: usize, tries: u32) -> Bench {
    let bench = Bench::workspace();
    let (right, wrong) = if kind == "kattis" { (42, 43) } else { (0, 1) };
    let checker = format!("kind = '{kind}'\nprogram = 'interactor.c'\ninteractive = true");
    bench.write(
        "problems/guess/problem.toml",
        format!("[limits]\ntime = '500ms'\n[checker]\n{checker}\n"),
    );
    let constants =
        format!("#define RIGHT {right}\n#define WRONG {wrong}\n#define TRIES {tries}\n");
    bench.write("problems/guess/interactor.c", constants + INTERACTOR);
    for case in 0..cases {
        bench.write(
            format!("problems/guess/cases/secret/{case}.in"),
            format!("{} {case}\n", (case * 37 + 36) % 100 + 1),
        );
    }
    bench
}

fn judged(bench: &Bench, source: &str) -> Value {
    bench.write("main.c", source);
    bench.result("guess", "main.c")
}

fn with_main(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) {{ setbuf(stdout, NULL); {body} }}"
    )
}

#[test]
fn a_right_program_is_accepted_and_a_wrong_one_gets_a_transcript() {
    if !have(&["gcc"]) {
        return;
    }
    for kind in ["testlib", "kattis"] {
        let bench = guessing(kind, 3, 7);
        assert_eq!(judged(&bench, SEARCH)["score"], 100);
        assert_eq!(judged(&bench, &with_main("return 0;"))["verdict"], "WA");
        let result = judged(&bench, &SEARCH.replace("(low + high) / 2", "low"));
        assert_eq!(
            (&result["verdict"], &result["message"]),
            (&"WA".into(), &"not found".into()),
            "{result:#}"
        );
        let transcript = result["cases"][0]["evidence"]["transcript"]["text"]
            .as_str()
            .unwrap();
        assert!(transcript.contains("< 1\n> higher\n< 2\n"), "{transcript}");
    }
}

#[test]
fn whoever_fails_first_decides_200_times_of_200() {
    if !have(&["gcc"]) {
        return;
    }
    let table = [
        // The interactor rejects and exits; only then does the submission crash, or die of a broken
        // pipe.
        (
            "testlib",
            r#"puts("0"); while (getchar() != EOF); abort();"#,
            "WA",
        ),
        ("kattis", r#"for (;;) puts("0");"#, "WA"),
        // The submission crashes; only then does the interactor reject.
        ("testlib", "abort();", "RE"),
        ("kattis", "return 1;", "RE"),
    ];
    for (kind, body, verdict) in table {
        let result = judged(&guessing(kind, 200, 7), &with_main(body));
        let alike = result["cases"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|case| case["verdict"] == verdict)
            .count();
        assert_eq!(alike, 200, "{kind}: {body}");
    }
}

#[test]
fn a_crash_after_the_right_answer_still_counts() {
    if have(&["gcc"]) {
        assert_eq!(
            judged(
                &guessing("kattis", 1, 7),
                &SEARCH.replace("return 0", "return 5")
            )["verdict"],
            "RE"
        );
    }
}

#[test]
fn a_missing_flush_gets_its_hint() {
    if !have(&["gcc"]) {
        return;
    }
    let result = judged(
        &guessing("testlib", 1, 7),
        &SEARCH.replace("fflush(stdout);", ""),
    );
    assert_eq!(
        (&result["verdict"], &result["cases"][0]["hint"]),
        (&"TLE".into(), &"flush".into()),
        "{result:#}"
    );
}

#[test]
fn a_transcript_is_bounded() {
    if !have(&["gcc"]) {
        return;
    }
    let result = judged(
        &guessing("kattis", 1, 3000),
        &with_main(r#"char reply[9]; do puts("1"); while (scanf("%8s", reply) == 1);"#),
    );
    let transcript = &result["cases"][0]["evidence"]["transcript"];
    assert_eq!(
        (&result["verdict"], &transcript["cut"]),
        (&"WA".into(), &true.into()),
        "{result:#}"
    );
    assert!(transcript["text"].as_str().unwrap().len() < 10_000);
}

#[test]
fn a_failed_interactor_is_a_judge_error() {
    if !have(&["gcc"]) {
        return;
    }
    for kind in ["testlib", "kattis"] {
        let bench = guessing(kind, 1, 7);
        bench.write("problems/guess/interactor.c", with_main("abort();"));
        assert_eq!(judged(&bench, SEARCH)["verdict"], "JE");
    }
}

#[test]
fn neither_side_can_read_the_problem() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = guessing("testlib", 1, 7);
    let canary = bench.write("problems/guess/notes.txt", "37\n");
    let peek = with_main(&format!(
        r#"return fopen("{}", "r") != NULL;"#,
        canary.display()
    ));
    bench.write("problems/guess/interactor.c", &peek);
    assert_eq!(judged(&bench, &peek)["verdict"], "AC");
    bench
        .judge(&["run", "guess", "main.c", "--sandbox", "none"])
        .exits(1);
}

#[test]
fn what_a_testlib_interactor_writes_is_never_passed_over_in_silence() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write(
        "problems/sum/relay.sh",
        "#!/bin/sh\ncat $1; read reply; echo $reply > $2\n",
    );
    bench.write("right", "#!/bin/sh\nread a b; echo $((a + b))\n");
    bench.write("wrong", "#!/bin/sh\nread a b; echo 7\n");
    for (key, verdicts) in [
        ("", ["JE", "JE"]),
        ("written = 'compare'", ["AC", "WA"]),
        ("written = 'ignore'", ["AC", "AC"]),
    ] {
        bench.write(
            "problems/sum/problem.toml",
            format!(
                "[checker]\nkind = 'testlib'\nprogram = 'relay.sh'\ninteractive = true\n{key}\n"
            ),
        );
        assert_eq!(
            ["right", "wrong"].map(|name| bench.result("sum", name)["verdict"].take()),
            verdicts
        );
    }
}

#[test]
fn a_checker_rules_on_what_a_testlib_interactor_wrote() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write(
        "problems/sum/relay.sh",
        "#!/bin/sh\n[ $4 = fast ] || exit 3\ncat $1; read reply; echo $reply > $2\n",
    );
    let check =
        "#!/bin/sh\nread a b < $1; [ $(cat $2) = $((a + b)) ] || { echo no sum >&2; exit 1; }\n";
    bench.write("problems/sum/check.sh", check);
    bench.write("right", "#!/bin/sh\nread a b; echo $((a + b))\n");
    bench.write("wrong", "#!/bin/sh\nread a b; echo 7\n");
    let interactor = "[interactor]\nprogram = 'relay.sh'\nargs = ['fast']\n";
    for (checker, message) in [
        ("", "expected `3`"),
        (
            "[checker]\nkind = 'testlib'\nprogram = 'check.sh'\n",
            "no sum",
        ),
    ] {
        bench.write(
            "problems/sum/problem.toml",
            format!("{interactor}{checker}"),
        );
        assert_eq!(bench.result("sum", "right")["score"], 100);
        let result = bench.result("sum", "wrong");
        assert!(
            result["verdict"] == "WA" && result["message"].to_string().contains(message),
            "{result:#}"
        );
    }
    bench.write("problems/sum/solutions/accepted/right", bench.read("right"));
    bench.write("problems/sum/problem.toml", interactor);
    bench.write("new.in", "4 5\n");
    bench
        .judge(&["run", "sum", "right", "--input", "new.in"])
        .exits(0);
    bench
        .judge(&["run", "sum", "wrong", "--input", "new.in"])
        .exits(1)
        .prints("expected `9`");

    bench.write(
        "problems/sum/problem.toml",
        format!("{interactor}[checker]\nkind = 'testlib'\nprogram = 'check.sh'\n"),
    );
    bench
        .judge(&["export", "handout", "sum", "--out", "handout"])
        .exits(0)
        .complains("relay.sh")
        .complains("check.sh");
    bench
        .judge(&["run", "sum", "right", "--workspace", "handout"])
        .exits(0);
    bench
        .judge(&["run", "sum", "wrong", "--workspace", "handout"])
        .exits(1);

    let both = format!(
        "{interactor}[checker]\nkind = 'testlib'\nprogram = 'check.sh'\ninteractive = true\n"
    );
    bench.write("problems/sum/problem.toml", both);
    bench
        .judge(&["run", "sum", "right"])
        .exits(2)
        .complains("names an interactor already");
}

#[test]
fn a_program_that_runs_out_of_time_is_told_why() {
    if !have(&["gcc"]) {
        return;
    }
    let table = [
        (
            r#"char reply[9]; do puts("1"); while (scanf("%8s", reply) == 1);"#,
            "endless-queries",
        ),
        (r#"puts("1"); sleep(100);"#, "not-reading"),
        (r#"sleep(100);"#, "idle"),
    ];
    let bench = guessing("testlib", 1, 2_000_000_000);
    for (body, hint) in table {
        let case = judged(&bench, &with_main(body))["cases"][0].take();
        assert_eq!([&case["verdict"], &case["hint"]], ["TLE", hint], "{case:#}");
    }
}
