//! The limits of the shell that starts the judge give the right verdict, or their cause.

use std::process::Command;

use serde_json::Value;

use crate::common::{Bench, JUDGE, Ran, have};

const DEEP: &str = r#"#include <stdio.h>
int dive(int depth) { volatile char frame[64]; frame[0] = 0; return depth ? dive(depth - 1) + frame[0] : 0; }
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b + dive(1000000)); }"#;

/// Runs the judge after `ulimit` with these arguments, and without root's right to raise a hard
/// limit.
fn judge_under(bench: &Bench, ulimit: &str, args: &[&str]) -> Ran {
    let mut command = bench.command_of("bash");
    command.args(["-c", &format!("ulimit {ulimit} && exec \"$@\""), "bash"]);
    let dropping = ["--bounding-set", "-sys_resource"];
    if Command::new("setpriv")
        .args(dropping)
        .arg("true")
        .output()
        .is_ok_and(|ran| ran.status.success())
    {
        command.arg("setpriv").args(dropping);
    }
    command.arg(JUDGE).args(args).output().unwrap().into()
}

fn result_under(ulimit: &str, source: &str) -> Value {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("a.c", source);
    judge_under(
        &bench,
        ulimit,
        &["run", "sum", "a.c", "--format", "json", "--no-cache"],
    )
    .json()["results"][0]
        .take()
}

#[test]
fn a_soft_limit_changes_nothing() {
    if !have(&["gcc", "bash"]) {
        return;
    }
    for ulimit in [
        "-S -s 1024",
        "-S -f 1",
        "-S -f 0",
        "-S -n 12",
        "-S -v 300000",
        "-S -t 1",
    ] {
        let result = result_under(ulimit, DEEP);
        assert_eq!(result["verdict"], "AC", "{ulimit}: {result:#}");
    }
}

#[test]
fn a_hard_limit_on_the_stack_is_never_the_students_fault() {
    if !have(&["gcc", "bash", "setpriv"]) {
        return;
    }
    let large_frame =
        "int main(void) { volatile char frame[50 << 20]; frame[0] = 0; return frame[0]; }";
    for source in [DEEP, large_frame] {
        let result = result_under("-s 8192", source);
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&"JE".into(), &Value::Null),
            "{result:#}"
        );
        assert!(
            result["message"]
                .to_string()
                .contains("the stack to 8 MB (`ulimit -H -s`)"),
            "{result:#}"
        );
    }
    assert_eq!(
        result_under("-s 8192", &DEEP.replace("1000000", "1000"))["verdict"],
        "AC"
    );
    assert_eq!(
        result_under(
            "-s 8192",
            "int main(void) { int *volatile none = 0; return *none; }"
        )["verdict"],
        "RE"
    );
}

#[test]
fn a_hard_limit_that_leaves_no_room_is_named_at_once() {
    if !have(&["bash", "setpriv"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem();
    bench.write("class/kim/sum.sh", "#!/bin/sh\nread a b; echo $((a + b))\n");
    for (ulimit, cause) in [
        ("-f 0", "-f"),
        ("-f 1000", "-f"),
        ("-n 20", "-n"),
        ("-v 500000", "-v"),
    ] {
        let ran = judge_under(&bench, ulimit, &["grade", "class"])
            .exits(3)
            .complains(&format!("`ulimit -H {cause}`"));
        assert!(!ran.stderr.contains("--sandbox"), "{}", ran.stderr);
    }
    judge_under(&bench, "-f 1", &["init", "course"])
        .exits(3)
        .complains("ulimit -H -f");
}

#[test]
fn a_program_that_meets_a_hard_limit_on_open_files_gets_no_grade() {
    if !have(&["gcc", "bash", "setpriv"]) {
        return;
    }
    let source = r#"#include <stdio.h>
int main(void) { for (int i = 0; i < 500; i++) if (!fopen("/dev/null", "r")) return perror("open"), 1; }"#;
    let result = result_under("-n 200", source);
    assert!(
        result["verdict"] == "JE" && result["message"].to_string().contains("ulimit -H -n"),
        "{result:#}"
    );
}
