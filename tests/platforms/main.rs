//! The judge for Windows, run under Wine, and the one for macOS, built and run on Linux with Clang.
//!
//! `.ci/platforms` builds both into the folder that `JUDGE_PLATFORMS` names. Most tests expect the
//! same of them as of the judge for Linux.

mod cases;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod limits;
mod programs;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use common::{Bench, JUDGE, Ran, assert_shows, available, have, verdicts};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
enum System {
    Linux,
    Unix,
    Windows,
}

static FOLDER: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os("JUDGE_PLATFORMS").map(PathBuf::from));

/// Wine fails to start, about once in 3,500, if a randomised heap covers an address that Windows fixes.
const FIXED_ADDRESSES: [&str; 2] = ["setarch", "--addr-no-randomize"];

/// Wine's services would keep a test's pipes open, so they start apart. They end by themselves.
static WINE: LazyLock<()> = LazyLock::new(|| {
    for command in [["wineserver", "-p60"], ["wine", "wineboot"]] {
        let mut start = Command::new(FIXED_ADDRESSES[0]);
        start.arg(FIXED_ADDRESSES[1]).args(command);
        with_wine(start.stdout(Stdio::null()).stderr(Stdio::null()));
        start.status().unwrap();
    }
});

fn with_wine(command: &mut Command) {
    let folder = FOLDER.as_ref().unwrap();
    let tools = [
        "mingw",
        "windows",
        "windows/Library/lib/jvm/bin",
        "windows/Library/bin",
    ];
    let tools = tools.map(|it| format!("Z:{}", folder.join(it).display()).replace('/', "\\"));
    command
        .env("WINEPREFIX", folder.join("wine"))
        .env("WINEPATH", tools.join(";"))
        .env("WINEDEBUG", "-all")
        .env("WINEDLLOVERRIDES", "mscoree,mshtml,winedbg.exe=")
        .env("LC_ALL", "C.UTF-8");
}

/// The systems that have no confinement. There are none if the test is to be skipped.
fn laptops() -> Vec<System> {
    let is_ready = available("JUDGE_PLATFORMS", FOLDER.is_some())
        && have(&["wine", "clang", "gcc", "g++", "javac", "python3", "node"]);
    [System::Unix, System::Windows]
        .into_iter()
        .filter(|_| is_ready)
        .collect()
}

fn systems() -> Vec<System> {
    let laptops = laptops();
    let linux = laptops.first().map(|_| System::Linux);
    linux.into_iter().chain(laptops).collect()
}

impl System {
    fn command(self, bench: &Bench, args: &[&str]) -> Command {
        let folder = FOLDER.as_ref().unwrap();
        let mut command = match self {
            Self::Linux => bench.command_of(JUDGE),
            Self::Unix => {
                let mut command = bench.command_of(folder.join("judge").to_str().unwrap());
                let path = std::env::var("PATH").unwrap();
                command.env("PATH", format!("{}:{path}", folder.join("clang").display()));
                command
            }
            Self::Windows => {
                LazyLock::force(&WINE);
                let mut command = bench.command_of(FIXED_ADDRESSES[0]);
                command.args([FIXED_ADDRESSES[1], "wine"]);
                with_wine(command.arg(folder.join("judge.exe")));
                command
            }
        };
        // A user's name is in the path of the cache.
        let cache = bench.cache().join(format!("홍 길동 {self:?}"));
        command.args(args).env("JUDGE_CACHE_DIR", cache);
        command
    }

    fn judge(self, bench: &Bench, args: &[&str]) -> Ran {
        self.command(bench, args).output().unwrap().into()
    }

    /// Judges each row's file on the problem `p`, and checks the verdict of each case.
    #[track_caller]
    fn check(self, bench: &Bench, rows: &[(&str, &str, &str)]) -> Value {
        let mut args = vec!["run", "p", "--format", "json"];
        for (name, source, _) in rows {
            bench.write(name, source);
            args.push(name);
        }
        let results = self.judge(bench, &args).json()["results"].take();
        for (result, (name, _, expected)) in results.as_array().unwrap().iter().zip(rows) {
            let found = match *expected {
                "CE" => result["verdict"].as_str().unwrap().into(),
                _ => verdicts(result),
            };
            assert_eq!(found, *expected, "{name} on {self:?}: {result:#}");
        }
        results
    }
}

/// A workspace whose problem `p` has these settings and files.
fn problem(settings: &str, files: &[(&str, &str)]) -> Bench {
    let bench = Bench::workspace();
    bench.write("problems/p/problem.toml", settings);
    for (name, text) in files {
        bench.write(format!("problems/p/{name}"), text);
    }
    bench
}

/// The problem's one case adds 1 and 2. Wine starts a program slowly, so there is time to spare.
fn sum(settings: &str) -> Bench {
    let case = [
        ("cases/sample/1.in", "1\n2\n"),
        ("cases/sample/1.out", "3\n"),
    ];
    problem(&format!("limits.time = '3s'\n{settings}"), &case)
}

fn c(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int a, b;\n{body}\n}}\n")
}

fn java(body: &str) -> String {
    format!(
        "public class Main {{ public static void main(String[] args) throws Exception {{
         var in = new java.util.Scanner(System.in);\n{body}\n}} }}"
    )
}

const ADD: &str = r#"scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;
