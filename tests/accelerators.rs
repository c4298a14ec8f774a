//! Accelerators are made when the work repays them, are really used, and change no result.

mod common;

use std::fs;
use std::process::Command;

use common::{Bench, Ran, available, have};
use serde_json::Value;
use walkdir::WalkDir;

/// The results without what is measured.
fn results(bench: &Bench, args: &[&str], files: &[(String, String)]) -> Vec<Value> {
    files
        .iter()
        .for_each(|(name, source)| drop(bench.write(name, source)));
    let mut command = bench.command(&["run", "sum", "--format", "json"]);
    let output = command
        .args(args)
        .args(files.iter().map(|(name, _)| name))
        .output()
        .unwrap();
    let mut results = Ran::from(output).json()["results"]
        .as_array()
        .unwrap()
        .clone();
    for case in results
        .iter_mut()
        .flat_map(|result| result["cases"].as_array_mut().unwrap())
    {
        ["cpu_ms", "wall_ms", "memory_kib"]
            .into_iter()
            .for_each(|measure| drop(case[measure].take()));
    }
    results
}

fn named(extension: &str, sources: impl IntoIterator<Item = String>) -> Vec<(String, String)> {
    sources
        .into_iter()
        .enumerate()
        .map(|(number, source)| (format!("p{number}.{extension}"), source))
        .collect()
}

fn accelerator_files(bench: &Bench) -> Vec<std::path::PathBuf> {
    let all = WalkDir::new(bench.cache().join("v1/aids"))
        .into_iter()
        .flatten();
    all.filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// Judges with accelerators and, from nothing, without; returns the verdicts.
#[track_caller]
fn same_without_accelerators(bench: &Bench, args: &[&str], files: &[(String, String)]) -> String {
    let accelerated = results(bench, args, files);
    assert_eq!(
        accelerated,
        results(bench, &[args, &["--no-aids", "--no-cache"]].concat(), files)
    );
    accelerated
        .iter()
        .map(|result| result["verdict"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_precompiled_header_supplies_nothing_that_the_source_lacks() {
    if !have(&["g++"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem().with_own_cache();
    let main = |body: &str| {
        format!("int main() {{ int a, b; std::cin >> a >> b; {body}; std::cout << a + b; }}")
    };
    let program = |head: &str, body: &str| format!("{head}\n{}", main(body));
    results(
        &bench,
        &[],
        &named("cc", [program("#include <iostream>", "")]),
    );
    assert!(
        accelerator_files(&bench).is_empty(),
        "one source does not repay a header"
    );

    let sources = (0..4).map(|number| program("#include <iostream>", &format!("{number}")));
    results(&bench, &[], &named("cc", sources));
    let header = accelerator_files(&bench)
        .into_iter()
        .find(|path| path.extension().is_some_and(|it| it == "gch"))
        .unwrap();
    let sources = [
        program(
            "// 과제\n#include <iostream>\n#include <queue>",
            "std::queue<int> q",
        ),
        program("#include <iostream>", "std::queue<int> q"),
        program("", ""),
        program("#include <cstdio>", ""),
        program(
            "#define _GLIBCXX_ASSERTIONS\n#include <iostream>",
            "std::string s = \"\"; a += s[9] * 0",
        ),
        program(
            "#include <iostream>",
            "a += __COUNTER__ + __INCLUDE_LEVEL__ + __LINE__ - 2",
        ),
        // Its warning arises in a header, and lists the includes that lead there.
        program(
            "#include <iostream>",
            "if (a == 99) { char two[2]; std::fill_n(two, 9, 'x'); std::cout.write(two, 2); }",
        ),
    ];
    assert_eq!(
        same_without_accelerators(&bench, &[], &named("cpp", sources)),
        "AC CE CE CE RE AC AC"
    );

    fs::write(header, "damaged").unwrap();
    assert_eq!(
        same_without_accelerators(
            &bench,
            &[],
            &named("cxx", [program("#include <iostream>", "")])
        ),
        "AC"
    );
}

#[test]
fn the_headers_that_most_programs_begin_with_are_precompiled_in_any_order() {
    if !have(&["g++"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem().with_own_cache();
    let program = |headers: &str, body: &str| {
        let includes = headers.split(' ').map(|name| format!("#include {name}\n"));
        let main =
            format!("int main() {{ int a, b; std::cin >> a >> b; {body}; std::cout << a + b; }}");
        format!(
            "#define _CRT_SECURE_NO_WARNINGS\n{}{main}",
            String::from_iter(includes)
        )
    };
    let orders = [
        "<iostream> <stack>",
        "<stack> <stdio.h> <iostream>",
        "<map> <iostream> <stack>",
        "<stack> <iostream>",
    ];
    results(
        &bench,
        &[],
        &named("cc", orders.map(|it| program(it, "std::stack<int> s"))),
    );
    let mut prefixes = accelerator_files(&bench);
    prefixes.retain(|path| path.ends_with("prefix.hpp"));
    let prefixes = Vec::from_iter(
        prefixes
            .iter()
            .map(|path| fs::read_to_string(path).unwrap()),
    );
    assert_eq!(prefixes, ["#include <iostream>\n#include <stack>\n"]);

    for (folder, header, text) in [
        ("own", "Stack.h", "int one = 1;"),
        ("shadow", "wchar.h", "#error mine\n"),
    ] {
        bench.write(format!("{folder}/{header}"), text);
        let headers = format!("<iostream> <stack> \"{header}\"");
        bench.write(format!("{folder}/main.cpp"), program(&headers, ""));
    }
    let lacking = named("cpp", [program("<iostream>", "std::stack<int> s")]);
    assert_eq!(
        same_without_accelerators(&bench, &["own", "shadow"], &lacking),
        "AC CE CE"
    );
}

#[test]
fn java_compiles_and_runs_the_same_on_the_warm_compiler_and_the_slim_runtime() {
    let program = |class: &str, body: &str| {
        format!(
            "class {class} {{ public static void main(String[] args) throws Exception {{
                var in = new java.util.Scanner(System.in); int sum = in.nextInt() + in.nextInt();
                {body}; System.out.println(sum); }} }}"
        )
    };
    for level in ["namespaces", "landlock"] {
        let bench = Bench::workspace().with_sum_problem().with_own_cache();
        if !have(&["javac", "jlink"]) || !common::has_level(level) {
            continue;
        }
        // Its 200 cases repay a runtime, though it fails the first.
        (0..200).for_each(|case| {
            bench.write(format!("problems/many/cases/{case}.in"), "1 2\n");
            bench.write(format!("problems/many/cases/{case}.out"), "0\n");
        });
        bench.write("Main.java", program("Main", ""));
        bench
            .judge(&[
                "run",
                "many",
                "Main.java",
                "--fail-fast",
                "--sandbox",
                level,
            ])
            .exits(1);
        let archive = accelerator_files(&bench)
            .into_iter()
            .find(|path| path.ends_with("classes.jsa"));
        assert!(archive.is_some(), "{level}");

        let sources = [
            program("First", "") + "class Shared { static int one = 1; }",
            program("Second", "sum *= Shared.one"),
            program("First", "sum += new java.awt.Point().x"),
            program(
                "German",
                "sum *= String.format(java.util.Locale.GERMANY, \"%.1f\", 0.5).indexOf(',')",
            ),
            program("Korean", "sum *= \"가\".getBytes(\"MS949\").length - 1"),
            program("Crash", "sum /= 0"),
            program(
                "Deep",
                &format!("sum += {}0{}", "(".repeat(3000), ")".repeat(3000)),
            ),
            program("Later", "sum++"),
        ];
        let verdicts = same_without_accelerators(
            &bench,
            &["--sandbox", level, "--jobs", "1"],
            &named("java", sources),
        );
        assert_eq!(verdicts, "AC CE AC AC AC RE AC WA");

        // A program that looks for the accelerator itself shows that it is in use.
        let looks = format!(
            "sum *= new java.io.FileInputStream({:?}).read() >= 0 ? 1 : 0",
            archive.unwrap()
        );
        bench.write("Curious.java", program("Curious", &looks));
        bench
            .judge(&["run", "sum", "Curious.java", "--sandbox", level])
            .exits(0);
    }
}

#[test]
fn the_warm_compiler_is_one_process_for_many_submissions() {
    if !have(&["javac"]) {
        return;
    }
    // With this flag the stock compiler cannot start, and the warm one does not take it.
    let bench = Bench::new().with_sum_problem().with_own_cache();
    let compile = "['javac', '-J-Xno-such-flag', '-proc:none', '-d', '.', '{sources}']";
    bench.write(
        "judge.toml",
        format!("[languages.java]\ncompile = {compile}\n"),
    );
    let source = |number| {
        format!(
            "class P{number} {{ public static void main(String[] a) {{ System.out.print(3); }} }}"
        )
    };
    let files = named("java", (0..3).map(source));
    assert!(
        results(&bench, &["--case", "sample", "--no-aids"], &files)
            .iter()
            .all(|result| result["verdict"] == "JE")
    );
    assert!(
        results(&bench, &["--case", "sample"], &files)
            .iter()
            .all(|result| result["verdict"] == "AC")
    );
}

#[test]
fn python_finds_its_packages_without_their_hooks_and_with_them_if_it_must() {
    let is_recent = || {
        Command::new("python3")
            .args(["-c", "import tomllib"])
            .status()
            .is_ok_and(|it| it.success())
    };
    if !available("Python 3.11", is_recent()) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem().with_own_cache();
    let venv = Command::new("python3")
        .args(["-m", "venv", "--without-pip"])
        .arg(bench.path("env"))
        .status();
    assert!(venv.unwrap().success());
    let packages = WalkDir::new(bench.path("env/lib"))
        .into_iter()
        .flatten()
        .find(|it| it.file_name() == "site-packages");
    let packages = packages.unwrap().into_path();
    bench.write(packages.join("adding.py"), "def add(a, b): return a + b\n");
    bench.write(packages.join("hook.pth"), "import urllib.parse\n");
    let python = bench.path("env/bin/python3");
    let sum = "print(sum(map(int, input().split())))";
    let sources = [
        "from adding import add\nprint(add(*map(int, input().split())))\nexit()".to_owned(),
        format!("import urllib\nurllib.parse\n{sum}"),
        format!(
            "import sys\n{sum} if 'urllib.parse' not in sys.modules else print('the hook ran')"
        ),
    ];
    let files = named("py", sources);
    files
        .iter()
        .for_each(|(name, source)| drop(bench.write(name, source)));
    let verdicts = |args: &[&str]| {
        let mut command = bench.command(&[
            "run", "sum", "p0.py", "p1.py", "p2.py", "--format", "json", "--jobs", "1",
        ]);
        let path = format!("{}:/usr/bin:/bin", python.parent().unwrap().display());
        let results =
            Ran::from(command.args(args).env("PATH", path).output().unwrap()).json()["results"]
                .take();
        [0, 1, 2].map(|index| results[index]["verdict"].as_str().unwrap().to_owned())
    };
    // The third program looks for the accelerator itself, which shows that it was in use.
    assert_eq!(verdicts(&[]), ["AC", "AC", "AC"]);
    assert_eq!(verdicts(&["--no-aids"]), ["AC", "AC", "WA"]);
}
