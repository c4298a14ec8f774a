//! Limits hold without confinement, and nothing outlives its run.

use std::time::{Duration, Instant};

use crate::*;

#[test]
fn time_memory_output_and_files_are_limited() {
    let spin = format!(
        "#include <time.h>\n{}",
        c("for (time_t end = time(0) + 60; time(0) < end;) {}")
    );
    let fill = "volatile char *block = malloc(600 << 20);
        for (a = 0; a < 20; a++) for (b = 0; b < 600 << 20; b += 4096) block[b] = 1;";
    let untouched = format!("volatile char *block = malloc(600 << 20); block[0] = 1; {ADD}");
    let flood = "for (a = 0; a < 9000000; a++) puts(\"3333333333333333\");";
    let hoard = "for n in range(30): open(f'file{n}', 'w').write('3' * 5000000)\nprint(3)";
    for system in laptops() {
        let bench = sum("limits.memory = '128MB'\nlimits.output = '1MB'");
        let results = system.check(
            &bench,
            &[
                ("spin.c", &spin, "TLE"),
                ("fill.c", &c(fill), "MLE"),
                ("untouched.c", &c(&untouched), "AC"),
                ("flood.c", &c(flood), "OLE"),
                ("hoard.py", hoard, "RE"),
                (
                    "sleep.c",
                    &format!("#include <unistd.h>\n{}", c("sleep(60);")),
                    "TLE",
                ),
            ],
        );
        assert_eq!(results[5]["cases"][0]["hint"], "idle", "{system:?}");
    }
}

/// A program whose child notes in the file `beats` that it is alive, for a minute at most.
fn parent(bench: &Bench, then: &str) -> String {
    let beats = bench.path("beats");
    let child = format!(
        "import time\nfor _ in range(1200):\n    open({beats:?}, 'a').write('.'); time.sleep(0.05)"
    );
    format!(
        "import os, subprocess, sys, time\nsubprocess.Popen([sys.executable, '-c', {child:?}])
while not os.path.exists({beats:?}): time.sleep(0.01)\n{then}"
    )
}

fn wait_until(mut is_so: impl FnMut() -> bool) -> bool {
    let end = Instant::now() + Duration::from_secs(40);
    while Instant::now() < end {
        if is_so() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    false
}

fn has_stopped_beating(bench: &Bench) -> bool {
    let before = bench.read("beats");
    std::thread::sleep(Duration::from_secs(1));
    before == bench.read("beats")
}

#[test]
fn a_child_ends_with_its_run() {
    for system in laptops() {
        let bench = sum("");
        system.check(&bench, &[("parent.py", &parent(&bench, "print(3)"), "AC")]);
        assert!(has_stopped_beating(&bench), "{system:?}");
    }
}

#[test]
fn a_run_ends_with_a_judge_that_is_killed() {
    for system in laptops() {
        let bench = sum("");
        bench.write("parent.py", parent(&bench, "time.sleep(60)"));
        let mut command = system.command(&bench, &["run", "p", "parent.py"]);
        let mut judge = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let has_started = wait_until(|| bench.path("beats").exists());
        judge.kill().and_then(|()| judge.wait()).unwrap();
        assert!(
            has_started && wait_until(|| has_stopped_beating(&bench)),
            "{system:?}"
        );
    }
}

#[test]
fn watch_judges_again_after_a_save() {
    for system in laptops() {
        let bench = sum("");
        bench.write("a.py", "print(4)");
        let screen = std::fs::File::create(bench.path("screen")).unwrap();
        let mut command = system.command(&bench, &["run", "p", "a.py", "--watch"]);
        command.stdout(screen.try_clone().unwrap()).stderr(screen);
        let mut judge = command.spawn().unwrap();
        let shows = |text: &str| wait_until(|| bench.read("screen").contains(text));
        let has_judged = shows("Waiting for the next save");
        bench.write("a.py", "print(1 + 2)");
        let has_judged_again = has_judged && shows("AC");
        judge.kill().and_then(|()| judge.wait()).unwrap();
        assert!(has_judged_again, "{system:?}: {}", bench.read("screen"));
    }
}
