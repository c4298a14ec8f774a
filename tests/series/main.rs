//! A runtime that stays running from case to case changes no result, whatever a program tries.

#[path = "../common/mod.rs"]
mod common;
mod java;
mod python;

use std::ffi::OsString;

use common::{Bench, Ran, has_level, newest_path};
use serde_json::Value;

/// The first numbers of the cases. The last input is the largest.
const FIRSTS: [u32; 5] = [1, 2, 3, 4, 5_000_000];

/// What a program is there to try, its verdict, and its source.
type Program = (&'static str, &'static str, String);

/// The problem `sum`, and the toolchains and the sandbox level with which it is judged.
struct Setting {
    bench: Bench,
    path: OsString,
    level: &'static str,
}

impl Setting {
    /// The system's toolchains at one level, and the newest at the other.
    fn all() -> Vec<Self> {
        let setting = |(level, is_newest)| {
            let bench = Bench::workspace().with_own_cache();
            bench.write("problems/sum/problem.toml", "[limits]\ntime = '1s'\n");
            for (number, first) in FIRSTS.iter().enumerate() {
                bench.write(
                    format!("problems/sum/cases/{number}.in"),
                    format!("{first} 7\n"),
                );
                bench.write(
                    format!("problems/sum/cases/{number}.out"),
                    format!("{}\n", first + 7),
                );
            }
            let path = if is_newest {
                newest_path(&bench)?
            } else {
                std::env::var_os("PATH")?
            };
            has_level(level).then_some(Self { bench, path, level })
        };
        [("namespaces", false), ("landlock", true)]
            .into_iter()
            .filter_map(setting)
            .collect()
    }

    /// The results without what is measured.
    fn results(&self, files: &[String], args: &[&str]) -> Vec<Value> {
        let mut command =
            self.bench
                .command(&["run", "sum", "--format", "json", "--sandbox", self.level]);
        let output = command
            .args(files)
            .args(args)
            .env("PATH", &self.path)
            .output();
        let mut results = Ran::from(output.unwrap()).json()["results"]
            .as_array()
            .unwrap()
            .clone();
        for case in results
            .iter_mut()
            .flat_map(|it| it["cases"].as_array_mut().unwrap())
        {
            for measure in ["cpu_ms", "wall_ms", "memory_kib", "repeated"] {
                case[measure].take();
            }
        }
        results
    }

    fn write(&self, name: &str, source: &str, number: usize) -> String {
        let path = format!("p{number}/{name}");
        self.bench.write(&path, source);
        path
    }

    #[track_caller]
    fn judges_alike_both_ways(&self, name: &str, programs: &[Program]) {
        let files = programs.iter().enumerate();
        let files = Vec::from_iter(files.map(|(number, it)| self.write(name, &it.2, number)));
        let [quick, plain] = [&[][..], &["--no-aids"]].map(|args| self.results(&files, args));
        for ((quick, plain), (what, verdict, _)) in quick.iter().zip(&plain).zip(programs) {
            assert_eq!(quick, plain, "{what}, at {}", self.level);
            assert_eq!(plain["verdict"], *verdict, "{what}: {plain:#}");
        }
        assert_eq!(plain.len(), programs.len());
    }

    /// Whether a case of this program fails. A busy machine can make a series end early, which it
    /// does not do every time.
    fn ever_fails(&self, name: &str, source: &str) -> bool {
        let files = [self.write(name, source, 99)];
        (0..10).any(|_| self.results(&files, &[])[0]["verdict"] == "WA")
    }
}

#[test]
fn a_program_that_has_only_ever_looped_is_stopped_at_the_limit() {
    if !common::have(&["gcc"]) {
        return;
    }
    let bench = Bench::workspace();
    bench.write("problems/sum/problem.toml", "[limits]\ntime = '300ms'\n");
    for number in 1..=6 {
        bench.write(
            format!("problems/sum/cases/{number}.in"),
            format!("{number}\n"),
        );
        bench.write(format!("problems/sum/cases/{number}.out"), "done\n");
    }
    // On the last two cases it works for a fixed CPU time, which is 0.5 and 1.3 times the limit.
    let source = "#include <stdio.h>\n#include <time.h>\nint main(void) { int n; scanf(\"%d\", &n);\n\
                  while (clock() < (n < 5 ? 5 : n == 6 ? 0.39 : 0.15) * CLOCKS_PER_SEC) {} puts(\"done\"); }";
    bench.write("slow.c", source);
    let ran = bench.judge(&["run", "sum", "slow.c", "--jobs", "1", "--format", "json"]);
    let result = &ran.json()["results"][0];
    assert_eq!(common::verdicts(result), "TLE TLE TLE TLE AC TLE");
    // Having ended once, it is given the benefit of the doubt again.
    assert_eq!(result["cases"][5]["repeated"], true);
}
