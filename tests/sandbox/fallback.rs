//! Choosing a level on machines that refuse some, and `judge doctor`.

use std::process::Command;

use crate::common::{Bench, JUDGE, Ran, have};
use crate::{denier, has_level};

const SUM: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";

fn judge_without(features: &str, args: &[&str]) -> Ran {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("sum.c", SUM);
    let mut command = Command::new(denier(&bench));
    command
        .args([features, JUDGE])
        .args(args)
        .current_dir(bench.path(""))
        .env("JUDGE_CACHE_DIR", bench.cache());
    command.output().unwrap().into()
}

#[test]
fn auto_takes_the_strongest_level_that_really_works() {
    if !has_level("namespaces") || !has_level("landlock") {
        return;
    }
    // Ubuntu 24.04 grants a user namespace, and then refuses its mounts.
    for (denied, level) in [
        ("", "namespaces"),
        ("landlock", "namespaces"),
        ("unshare", "landlock"),
        ("mount", "landlock"),
    ] {
        let document = judge_without(denied, &["run", "sum", "sum.c", "--format", "json"])
            .exits(0)
            .json();
        assert_eq!(document["sandbox"], level, "without {denied}");
    }
    judge_without("mount", &["doctor", "c"])
        .exits(0)
        .prints("Sandbox: landlock")
        .prints("Not namespaces: cannot make mounts");
    judge_without(
        "unshare",
        &["run", "sum", "sum.c", "--sandbox", "namespaces"],
    )
    .exits(3)
    .complains("leave out --sandbox");
}

#[test]
fn with_no_level_it_refuses_until_told_none() {
    if !have(&["gcc"]) {
        return;
    }
    for denied in ["unshare,landlock", "ptrace"] {
        judge_without(denied, &["run", "sum", "sum.c"])
            .exits(3)
            .complains("--sandbox none");
        judge_without(denied, &["doctor"])
            .exits(3)
            .complains("the sandbox does not work here");
        let result = judge_without(
            denied,
            &[
                "run",
                "sum",
                "sum.c",
                "--sandbox",
                "none",
                "--format",
                "json",
            ],
        )
        .exits(0)
        .json();
        assert_eq!(result["results"][0]["sandbox"], "none");
        assert!(result["results"][0]["cases"][0]["memory_kib"].as_u64() > Some(0));
    }
}

#[test]
fn an_absent_language_does_not_fail_doctor_but_a_broken_one_does() {
    let bench = Bench::new();
    let language = |run| {
        format!(
            "[languages.mine]\nextensions = ['my']\nrun = {run}\ninstall = 'get it'\nself_test = 'exit 4'\n"
        )
    };
    bench.write("judge.toml", language("['no-such-program', '{main}']"));
    bench
        .judge(&["doctor", "mine"])
        .exits(0)
        .prints("not installed")
        .prints("get it");
    bench.write("judge.toml", language("['sh', '{main}']"));
    let checkup = bench
        .judge(&["doctor", "mine", "--format", "json"])
        .exits(3)
        .json();
    assert_eq!(checkup["languages"][0]["status"], "broken");
}

#[test]
fn a_broken_toolchain_is_not_charged_to_the_student() {
    let bench = Bench::new().with_sum_problem();
    bench.write("a.my", "read a b; echo $((a + b))");
    for commands in [
        "compile = ['false']\nrun = ['sh', '{main}']",
        "run = ['false']",
    ] {
        bench.write(
            "judge.toml",
            format!("[languages.mine]\nextensions = ['my']\n{commands}\nself_test = 'echo 7'\n"),
        );
        let result = bench.result("sum", "a.my");
        assert_eq!(
            (&result["verdict"], &result["score"]),
            (&"JE".into(), &serde_json::Value::Null),
            "{result}"
        );
        assert!(
            result["message"]
                .to_string()
                .contains("fails its self-test"),
            "{result}"
        );
    }
}

#[test]
fn an_optional_argument_that_this_machine_lacks_is_dropped() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = Bench::new().with_sum_problem();
    bench.write(
        "judge.toml",
        "[languages.c]\ncompile = ['gcc', '-o', '{program}', '{sources}', '-lnowhere']\noptional = ['-lnowhere']\n",
    );
    bench.write("sum.c", SUM);
    bench.judge(&["run", "sum", "sum.c"]).exits(0);
}

#[test]
fn a_toolchain_under_home_works_and_the_workspace_inside_it_stays_hidden() {
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| has_level(level))
    {
        let bench = Bench::new();
        let work = "home/tools/mine/work";
        let answer = bench.write(
            format!("{work}/problems/p/cases/1.out"),
            "from the library\n",
        );
        bench.write(format!("{work}/problems/p/cases/1.in"), "");
        bench.write(
            format!("{work}/judge.toml"),
            "[languages.mine]\nextensions = ['my']\nrun = ['mine', '{main}']\n",
        );
        bench.write("home/tools/mine/share/words", "from the library\n");
        bench.write_executable(
            "home/tools/mine/bin/mine",
            "#!/bin/sh\nWORDS=${0%/*}/../share/words exec sh \"$1\"\n",
        );
        bench.write("honest.my", "cat \"$WORDS\"");
        bench.write("cheat.my", format!("cat {}", answer.display()));
        let mut command = bench.command(&[
            "run",
            "p",
            "honest.my",
            "cheat.my",
            "--workspace",
            work,
            "--format",
            "json",
        ]);
        let path = format!(
            "{}:/usr/bin:/bin",
            bench.path("home/tools/mine/bin").display()
        );
        command
            .args(["--sandbox", level])
            .env("HOME", bench.path("home"))
            .env("PATH", path);
        let results = &Ran::from(command.output().unwrap()).json()["results"];
        assert_eq!(
            [&results[0]["verdict"], &results[1]["verdict"]],
            ["AC", "RE"],
            "{results}"
        );
    }
}

#[test]
fn an_executable_finds_its_companions_only_if_they_are_named() {
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| has_level(level))
    {
        let bench = Bench::workspace().with_sum_problem();
        bench.write_executable("app/start", "#!/bin/sh\n. \"${0%/*}/lib/add.sh\"\n");
        bench.write("app/lib/add.sh", "read a b; echo $((a + b))\n");
        bench
            .judge(&["run", "sum", "app/start", "--sandbox", level])
            .exits(1);
        bench
            .judge(&[
                "run",
                "sum",
                "app/start",
                "--sandbox",
                level,
                "--allow-read",
                "app/lib",
            ])
            .exits(0);
        // Naming a folder above the problems does not open them.
        bench.write_executable(
            "peek",
            format!(
                "#!/bin/sh\ncat {}\n",
                bench.path("problems/sum/cases/sample/1.out").display()
            ),
        );
        bench
            .judge(&[
                "run",
                "sum",
                "peek",
                "--sandbox",
                level,
                "--allow-read",
                ".",
                "--case",
                "sample",
            ])
            .exits(1)
            .prints("RE");
    }
}
