//! Programs as students really hand them in, through real compilers.

mod common;

use common::{Bench, Ran, have};
use serde_json::Value;

const C: &str = "#include <stdio.h>\n// 두 수의 합\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const PYTHON: &str = "# 두 수의 합\n합 = sum(map(int, input().split()))\nprint(합)\n";
const JAVA_MAIN: &str = "public static void main(String[] args) { // 두 수의 합
    java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println(in.nextInt() + in.nextInt());
}";

/// The results of these files, each judged by itself on `sum`, under a locale that knows no Hangul.
fn results<S: AsRef<[u8]>>(files: &[(&str, S)]) -> Vec<Value> {
    let bench = Bench::workspace().with_sum_problem();
    files
        .iter()
        .for_each(|(name, source)| drop(bench.write(name, source)));
    let mut submissions: Vec<_> = files
        .iter()
        .map(|(name, _)| name.split('/').next().unwrap())
        .collect();
    submissions.dedup();
    let mut command = bench.command(&["run", "sum", "--format", "json", "--"]);
    let ran = Ran::from(
        command
            .args(&submissions)
            .env("LC_ALL", "C")
            .output()
            .unwrap(),
    );
    let results = ran.json()["results"].as_array().unwrap().clone();
    assert_eq!(results.len(), submissions.len(), "{}", ran.stderr);
    results
}

#[track_caller]
fn all_pass<S: AsRef<[u8]>>(files: &[(&str, S)]) -> Vec<Value> {
    let results = results(files);
    results
        .iter()
        .for_each(|it| assert!(it["verdict"] == "AC" && it["score"] == 100, "{it}"));
    results
}

#[test]
fn every_built_in_language_passes_its_self_test_at_both_levels() {
    let bench = Bench::workspace().with_sum_problem();
    let languages = [
        ("c", "gcc"),
        ("cpp", "g++"),
        ("java", "javac"),
        ("python", "python3"),
        ("pypy", "pypy3"),
        ("javascript", "node"),
        ("rust", "rustc"),
        ("kotlin", "kotlinc"),
        ("go", "go"),
    ];
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| common::has_level(level))
    {
        for (language, _) in languages.iter().filter(|(_, program)| have(&[program])) {
            let checkup = bench
                .judge(&["doctor", language, "--sandbox", level, "--format", "json"])
                .exits(0)
                .json();
            assert_eq!(checkup["languages"][0]["status"], "ok", "{checkup}");
        }
    }
}

#[test]
fn java_runs_whatever_its_class_and_file_are_called() {
    if !have(&["javac"]) {
        return;
    }
    let unchecked = "static java.util.List raw = new java.util.ArrayList(); static { raw.add(1); }";
    let results = all_pass(&[
        (
            "BOJ_2346.java",
            format!("package week4.ring;\npublic class BOJ_2346 {{ {JAVA_MAIN} }}"),
        ),
        (
            "풍선 터뜨리기.java",
            format!("public class 풍선 {{ {JAVA_MAIN} }}"),
        ),
        (
            "02346.JAVA",
            format!(
                "class Node {{ /* void main(String[] a) */ }}\npublic class Main {{ {unchecked} {JAVA_MAIN} }}"
            ),
        ),
        (
            "project/src/hw/App.java",
            format!("package hw;\nclass App {{ util.Ring ring; {JAVA_MAIN} }}"),
        ),
        (
            "project/src/util/Ring.java",
            "package util;\npublic class Ring {}".into(),
        ),
        ("project/src/module-info.java", "module hw {}".into()),
    ]);
    assert_eq!(
        results[1]["notes"][0],
        "compiled 풍선 터뜨리기.java as 풍선.java, after its public class"
    );
}

#[test]
fn java_without_one_clear_main_is_told_so() {
    if have(&["javac"]) {
        let two = format!("class First {{ {JAVA_MAIN} }} class Second {{ {JAVA_MAIN} }}");
        let results = results(&[("Two.java", &*two), ("None.java", "class None {}")]);
        for (result, words) in results
            .iter()
            .zip(["First, Second", "no class has a `public static void main"])
        {
            assert!(
                result["verdict"] == "CE" && result["message"].to_string().contains(words),
                "{result}"
            );
        }
    }
}

#[test]
fn a_source_is_read_however_it_was_saved() {
    let java = format!("public class Main {{ {JAVA_MAIN} }}");
    for (extension, program, source) in [
        ("c", "gcc", C),
        ("py", "python3", PYTHON),
        ("java", "javac", &java),
    ] {
        let windows = source.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        let saved: [(Vec<u8>, &str); 3] = [
            (
                encoding_rs::EUC_KR.encode(&windows).0.into(),
                "converted from CP949",
            ),
            (
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                "converted from UTF-16",
            ),
            (marked.into(), "removed a byte order mark"),
        ];
        for (bytes, note) in saved.into_iter().filter(|_| have(&[program])) {
            let result = &all_pass(&[(&format!("Main.{extension}"), bytes)])[0];
            assert_eq!(
                result["notes"],
                serde_json::json!([note, "converted CRLF line ends"])
            );
        }
    }
}

#[test]
fn the_usual_ways_to_read_and_to_stop_all_work() {
    if !have(&["python3", "node", "g++"]) {
        return;
    }
    let deep = "import sys\nsys.setrecursionlimit(10**6)\ndef down(n): return n and down(n - 1)\ndown(50000)\n";
    let javascript = "const down = n => n && down(n - 1); down(50000);
        console.log(require('fs').readFileSync('/dev/stdin', 'utf8').trim().split(' ').reduce((a, b) => +a + +b));";
    let guarded = C.replace(
        "int a",
        "\n#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\nint a",
    );
    all_pass(&[
        (
            "open.py",
            "print(sum(map(int, open(0).read().split())), end=' ')\nexit()\nprint(0)",
        ),
        ("deep.py", &format!("{deep}{PYTHON}")),
        ("stdin.js", javascript),
        ("-[1]\u{2005}{main} $x.cpp", &guarded),
        (
            "script",
            "#!/usr/bin/env python3\nprint(eval(input().replace(' ', '+')))",
        ),
        (
            "parts/main.py",
            "from adding import add\nprint(add(*map(int, input().split())))",
        ),
        ("parts/adding.py", "def add(a, b): return a + b"),
        ("parts/README.md", "과제"),
    ]);
}

#[test]
fn a_common_cause_gets_its_hint_and_keeps_its_verdict() {
    if !have(&["python3", "gcc", "node"]) {
        return;
    }
    let programs = [
        (
            "file.py",
            "print(open('input.txt').read())".to_owned(),
            "RE",
            "reads-file",
            "FileNotFoundError",
        ),
        (
            "prompt.py",
            PYTHON.replace("input()", "input('Enter N: ')"),
            "WA",
            "prompt",
            "expected `3`",
        ),
        (
            "debug.py",
            format!("print('start')\n{PYTHON}"),
            "WA",
            "extra-output",
            "got `start`",
        ),
        (
            "silent.py",
            String::new(),
            "WA",
            "no-output",
            "expected `3`",
        ),
        (
            "zero.py",
            "1 // 0".into(),
            "RE",
            "division-by-zero",
            "ZeroDivisionError",
        ),
        (
            "null.c",
            "int main(void) { return *(volatile int *)0; }".into(),
            "RE",
            "bad-memory-access",
            "SIGSEGV",
        ),
        (
            "secure.c",
            C.replace("scanf", "scanf_s"),
            "CE",
            "microsoft-functions",
            "scanf_s",
        ),
        (
            "console.c",
            format!("#include <conio.h>\n{C}"),
            "CE",
            "windows-header",
            "conio.h",
        ),
    ];
    let files: Vec<_> = programs
        .iter()
        .map(|(name, source, ..)| (*name, source))
        .collect();
    for (result, (_, _, verdict, hint, words)) in results(&files).iter().zip(&programs) {
        let given = if *verdict == "CE" {
            &result["hints"][0]
        } else {
            &result["cases"][0]["hint"]
        };
        assert!(result["verdict"] == *verdict && given == hint, "{result}");
        assert!(result["message"].to_string().contains(words), "{result}");
    }
    for result in results(&[("a.py", "print("), ("a.js", "let let")]) {
        assert!(
            result["verdict"] == "CE"
                && result["score"] == 0
                && result["cases"][0]["verdict"].is_null(),
            "{result}"
        );
    }
}

#[test]
fn a_language_can_be_added_and_its_allowance_is_shown() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write(
        "judge.toml",
        "[languages.shell]\nextensions = ['bat']\nrun = ['sh', '{main}']\ntime_factor = 2\nextra_memory = '4MB'\n",
    );
    bench.write("a.BAT", "read a b; echo $((a + b))");
    let result = bench.result("sum", "a.BAT");
    assert!(
        result["verdict"] == "AC" && result["language"] == "shell",
        "{result}"
    );
    assert!(
        result["limits"]["time_ms"] == 4000 && result["limits"]["memory_kib"] == 260 << 10,
        "{result}"
    );
    bench
        .judge(&["run", "sum", "a.BAT"])
        .prints("4 s")
        .prints("260 MB");
}

#[test]
fn a_missing_toolchain_is_a_judge_error_that_says_what_to_install() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write("Main.java", "");
    let output = bench
        .command(&["run", "sum", "Main.java", "--format", "json"])
        .env("PATH", bench.path(""))
        .output();
    let result = Ran::from(output.unwrap())
        .exits(3)
        .prints("apt install default-jdk")
        .json()["results"][0]
        .take();
    assert!(
        result["verdict"] == "JE" && result["score"].is_null(),
        "{result}"
    );
}

#[test]
fn hangul_that_is_valid_in_two_encodings_is_read_as_hangul() {
    if !have(&["python3"]) {
        return;
    }
    let bench = Bench::workspace();
    let in_cp949 = |text| encoding_rs::EUC_KR.encode(text).0;
    bench.write("problems/parity/cases/1.in", "3\n");
    bench.write("problems/parity/cases/1.out", in_cp949("홀수\n"));
    bench.write("problems/parity/cases/2.in", "4\n");
    bench.write("problems/parity/cases/2.out", "짝\n");
    bench.write(
        "a.py",
        in_cp949("# 홀수와 짝수\nprint('\\n홀수' if int(input()) % 2 else '짝')"),
    );
    bench
        .judge(&["run", "parity", "a.py"])
        .exits(0)
        .prints("converted from CP949");
    bench.write("problems/sign/cases/1.in", "");
    bench.write("problems/sign/cases/1.out", "1 1 1\n");
    bench.write("b.py", "print(len('°'), len('š'), len('±'))");
    assert_eq!(bench.result("sign", "b.py")["notes"], serde_json::json!([]));
}

#[test]
fn a_crash_is_one_on_any_thread_and_at_any_depth() {
    if !have(&["javac", "python3"]) {
        return;
    }
    let java = |body| {
        format!(
            "class A {{ static int down() {{ return 1 + down(); }} public static void main(String[] a) {{ {body} }} }}"
        )
    };
    let bench = Bench::new();
    for (name, source, words) in [
        ("Endless.java", java("down();"), "StackOverflowError"),
        (
            "Threaded.java",
            java("new Thread(null, () -> a[0].length(), \"\", 1 << 26).start();"),
            "IndexOutOfBounds",
        ),
        (
            "threaded.py",
            "import threading\nthreading.Thread(target=lambda: [][0]).start()".into(),
            "IndexError",
        ),
    ] {
        bench.write(name, source);
        let result = bench
            .judge(&[
                "run", "balloons", name, "--case", "sample", "--format", "json",
            ])
            .json()["results"][0]
            .take();
        assert!(
            result["verdict"] == "RE" && result["message"].to_string().contains(words),
            "{result}"
        );
    }
}
