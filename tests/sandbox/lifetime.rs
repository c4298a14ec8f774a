//! What becomes of a run when something outside ends it, or ends the judge.

use std::fs;
use std::io::Read;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::common::{Bench, JUDGE, Ran};
use crate::{denier, eventually, has_level, processes_named, tag};

/// Starts a judge on a program that is `processes` named processes, asleep for longer than any test
/// waits.
fn start_sleeper(bench: &Bench, level: &str, processes: usize) -> Child {
    bench.write("problems/slow/problem.toml", "[limits]\ntime = '100s'\n");
    bench.write("problems/slow/cases/1.in", "");
    bench.write("problems/slow/cases/1.out", "");
    let body = format!(
        "prctl(PR_SET_NAME, \"{}\"); if ({processes} > 1 && !fork()) setsid(); sleep(150);",
        tag(bench)
    );
    bench.write(
        "sleeper.c",
        format!("#include <sys/prctl.h>\n#include <unistd.h>\nint main(void) {{ {body} }}"),
    );
    start(
        bench,
        &[
            "run",
            "slow",
            "sleeper.c",
            "--sandbox",
            level,
            "--format",
            "json",
        ],
    )
}

/// Starts a judge as a terminal's job. Tests that run in the background of a script inherit signals
/// that are ignored.
fn start(bench: &Bench, args: &[&str]) -> Child {
    let mut command = bench.command_of("env");
    command.args(["--default-signal", JUDGE]).args(args);
    command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .process_group(0)
        .spawn()
        .unwrap()
}

#[test]
fn no_process_outlives_ctrl_c_or_the_judges_death() {
    for level in ["namespaces", "landlock", "none"]
        .into_iter()
        .filter(|level| has_level(level))
    {
        for signal in [Signal::INT, Signal::KILL] {
            let bench = Bench::workspace().with_own_cache();
            let mut judge = start_sleeper(&bench, level, 2);
            eventually("the run", || {
                (processes_named(&tag(&bench)).len() == 2).then_some(())
            });
            kill_process_group(Pid::from_child(&judge), signal).unwrap();
            let status = eventually("the judge's end", || judge.try_wait().unwrap());
            assert_eq!(status.signal(), Some(signal.as_raw()));
            eventually("the run's end", || {
                processes_named(&tag(&bench)).is_empty().then_some(())
            });
            let mut said = String::new();
            judge
                .stderr
                .take()
                .unwrap()
                .read_to_string(&mut said)
                .unwrap();
            assert!(!said.contains("panic") && !said.contains("error"), "{said}");
            // The next judge sweeps what this one could not.
            bench.judge(&["doctor", "c"]).exits(0);
            assert_eq!(bench.cache().join("v1/tmp").read_dir().unwrap().count(), 0);
        }
    }
}

#[test]
fn a_kill_from_outside_is_tried_again_and_then_a_judge_error() {
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| has_level(level))
    {
        let bench = Bench::workspace();
        let judge = start_sleeper(&bench, level, 1);
        let mut killed = Vec::new();
        for _ in 0..2 {
            let pid = eventually("a new run", || {
                processes_named(&tag(&bench))
                    .into_iter()
                    .find(|pid| !killed.contains(pid))
            });
            kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();
            killed.push(pid);
        }
        let result =
            Ran::from(judge.wait_with_output().unwrap()).exits(3).json()["results"][0].take();
        assert!(
            result["score"].is_null()
                && result["message"]
                    .to_string()
                    .contains("killed from outside"),
            "{result}"
        );
    }
}

/// Names itself, waits for SIGUSR1, and then adds two numbers after much output.
const PAUSING: &str = r#"#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(void) {
    int a, b, signal;
    sigset_t set;
    sigemptyset(&set), sigaddset(&set, SIGUSR1), sigprocmask(SIG_BLOCK, &set, NULL);
    prctl(PR_SET_NAME, "TAG");
    sigwait(&set, &signal);
    printf("%200000s", "");
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
}"#;

#[test]
fn a_run_that_waited_for_a_suspended_judge_is_started_again() {
    if !has_level("none") {
        return;
    }
    let interactive = "[checker]\nkind = 'testlib'\nprogram = 'ask.sh'\ninteractive = true\n";
    for checker in ["", interactive] {
        let bench = Bench::workspace();
        bench.write(
            "problems/p/problem.toml",
            format!("[limits]\ntime = '1s'\n{checker}"),
        );
        bench.write("problems/p/cases/1.in", "1 2\n");
        bench.write("problems/p/cases/1.out", "3\n");
        bench.write("problems/p/ask.sh", "#!/bin/sh\ncat $1; [ $(cat) = 3 ]\n");
        bench.write("a.c", PAUSING.replace("TAG", &tag(&bench)));
        let judge = start(&bench, &["run", "p", "a.c", "--format", "json"]);
        let signal_judge = |signal| kill_process_group(Pid::from_child(&judge), signal).unwrap();
        let next_run = || {
            eventually("a run", || {
                Pid::from_raw(processes_named(&tag(&bench)).pop()?)
            })
        };
        // Twice, as a run that is repeated for another reason has only one more try.
        for _ in 0..2 {
            let run = next_run();
            signal_judge(Signal::STOP);
            kill_process(run, Signal::USR1).unwrap();
            eventually("the wall limit", || {
                processes_named(&tag(&bench)).is_empty().then_some(())
            });
            signal_judge(Signal::CONT);
        }
        kill_process(next_run(), Signal::USR1).unwrap();
        Ran::from(judge.wait_with_output().unwrap()).exits(0);
    }
}

#[test]
fn a_run_whose_helper_dies_before_tracing_it_ends_too() {
    if !has_level("landlock") {
        return;
    }
    let bench = Bench::workspace().with_own_cache();
    let deny = denier(&bench);
    // Without ptrace, the helper gives up just after the fork. On one core, the child has not run
    // by then.
    for _ in 0..20 {
        let mut command = bench.command_of("sh");
        command
            .args([
                "-c",
                r#"exec taskset -c "$(cut -d' ' -f39 /proc/self/stat)" "$@""#,
                "sh",
            ])
            .arg(&deny);
        command.args(["ptrace", JUDGE, "doctor", "--sandbox", "landlock"]);
        Ran::from(command.output().unwrap())
            .exits(3)
            .complains("cannot trace the run");
    }
    let works_in_cache = |process: fs::DirEntry| {
        process
            .path()
            .join("cwd")
            .read_link()
            .is_ok_and(|folder| folder.starts_with(bench.cache()))
    };
    eventually("every cell's end", || {
        (!fs::read_dir("/proc").unwrap().flatten().any(works_in_cache)).then_some(())
    });
}
