//! A program gets the same grade on the system's toolchains and on the newest ones.
//!
//! `JUDGE_NEWEST_TOOLCHAINS` names a conda environment with those. `.ci/run` installs one.

mod common;

use std::ffi::OsString;

use common::{Bench, Ran, have, newest_path};
use serde_json::Value;

/// A file's name, its source, and the verdict that it must get.
type Program = (&'static str, String, &'static str);

const C_BODY: &str = "{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const JAVA_BODY: &str =
    "var in = new java.util.Scanner(System.in); int sum = in.nextInt() + in.nextInt();";

/// Judges the programs, checks their verdicts, and returns the toolchain's version.
#[track_caller]
fn check(path: &OsString, programs: &[Program]) -> Value {
    let bench = Bench::workspace().with_sum_problem();
    programs
        .iter()
        .for_each(|(name, source, _)| drop(bench.write(name, source)));
    let mut command = bench.command(&["run", "sum", "--format", "json"]);
    command
        .args(programs.iter().map(|(name, ..)| name))
        .env("PATH", path);
    let results = Ran::from(command.output().unwrap()).json()["results"].take();
    for (number, (_, _, verdict)) in programs.iter().enumerate() {
        assert_eq!(
            results[number]["verdict"], *verdict,
            "{:#}",
            results[number]
        );
    }
    results[0]["toolchain"].clone()
}

#[track_caller]
fn check_on_both(needs: &str, programs: &[Program]) {
    let links = Bench::new();
    let usual = have(&[needs]).then(|| check(&std::env::var_os("PATH").unwrap(), programs));
    if let Some(path) = newest_path(&links) {
        assert_ne!(
            Some(check(&path, programs)),
            usual,
            "both runs had the same toolchain"
        );
    }
}

#[test]
fn c_as_it_is_taught() {
    let with = |head: &str| {
        format!("#include <stdio.h>\n#include <stdlib.h>\n{head}\nint main(void) {C_BODY}")
    };
    let gets = "#include <stdio.h>\nint main(void) { char s[99]; int a, b; gets(s); sscanf(s, \"%d %d\", &a, &b); printf(\"%d\", a + b); }";
    let programs = [
        ("no_include.c", format!("int main(void) {C_BODY}"), "AC"),
        (
            "no_int.c",
            format!("#include <stdio.h>\nmain() {C_BODY}"),
            "AC",
        ),
        ("gets.c", gets.into(), "AC"),
        (
            "qsort.c",
            with(
                "int cmp(int *a, int *b) { return *a - *b; }\nvoid f(int *v) { qsort(v, 2, 4, cmp); }",
            ),
            "AC",
        ),
        (
            "own_bool.c",
            with("typedef enum { false, true } bool; int nullptr;"),
            "AC",
        ),
        (
            "old_style.c",
            with("int f(); int g(void) { return f(1); } int f(a) int a; { return; }"),
            "AC",
        ),
        (
            "conversion.c",
            with("int f(void) { int *p = 0; int n = p; return n; }"),
            "AC",
        ),
        ("broken.c", with("int f(void) { return absent; }"), "CE"),
    ];
    check_on_both("gcc", &programs);
}

#[test]
fn cpp_whatever_iostream_brings_with_it() {
    let with = |head: &str| {
        format!(
            "#include <iostream>\nusing namespace std;\n{head}\nint main() {{ int a, b; cin >> a >> b; cout << a + b; }}"
        )
    };
    let programs = [
        ("widths.cpp", with("uint64_t big = INT64_MAX;"), "AC"),
        (
            "limits.cpp",
            with("int most = numeric_limits<int>::max(); tuple<int> one;"),
            "AC",
        ),
        (
            "unused.cpp",
            with("template <class T> struct A { const int n = 0; void f() { n = 1; } };"),
            "AC",
        ),
        ("sort.cpp", with("void f(int *v) { sort(v, v + 2); }"), "AC"),
        (
            "assert.cpp",
            with("#include <bits/stdc++.h>\nvoid f() { assert(true); }"),
            "AC",
        ),
        ("queue.cpp", with("queue<int> q;"), "CE"),
    ];
    check_on_both("g++", &programs);
}

#[test]
fn java_with_hangul_and_crashes() {
    let with = |body: &str| {
        format!(
            "public class Main {{ public static void main(String[] a) {{ {JAVA_BODY} {body} }} }}"
        )
    };
    let programs = [
        (
            "20260001_홍길동_sum.java",
            with("System.out.println(sum * \"합\".getBytes().length / 3);"),
            "AC",
        ),
        (
            "2346.java",
            with("System.out.println(sum / (sum - sum));"),
            "RE",
        ),
        ("broken.java", with("sum"), "CE"),
    ];
    check_on_both("javac", &programs);
}

#[test]
fn java_25_runs_a_compact_source_under_any_name() {
    let compact = format!("void main() {{ {JAVA_BODY} IO.println(sum); }}");
    let programs = [
        ("20260001_홍길동_sum.java", compact.clone(), "AC"),
        (
            "2346.java",
            format!("import module java.base;\n{compact}"),
            "AC",
        ),
        (
            "sum (2).java",
            format!("record Main(int n) {{}}\n{compact}"),
            "AC",
        ),
        ("double.java", format!("int unused = 0;\n{compact}"), "AC"),
        (
            "3.java",
            format!("import module java.base;\npublic class Sum {{ {compact} }}"),
            "AC",
        ),
    ];
    let links = Bench::new();
    if let Some(path) = newest_path(&links) {
        check(&path, &programs);
    }
}

#[test]
fn python_with_old_habits() {
    let with = |head: &str| format!("{head}\nprint(sum(map(int, input().split())))\nexit()\n");
    let programs = [
        ("escape.py", with("import re\nre.compile('\\d')"), "AC"),
        ("digits.py", with("str(10 ** 5000)"), "AC"),
        (
            "deep.py",
            with(
                "import sys\nsys.setrecursionlimit(10**6)\ndef f(n): return n and f(n - 1)\nf(50000)",
            ),
            "AC",
        ),
        ("crash.py", with("[][0]"), "RE"),
        ("broken.py", with("print 1"), "CE"),
    ];
    check_on_both("python3", &programs);
}

#[test]
fn node_with_either_kind_of_module() {
    let sum =
        "console.log(fs.readFileSync('/dev/stdin', 'utf8').split(' ').reduce((a, b) => +a + +b));";
    let programs = [
        (
            "required.js",
            format!("const fs = require('fs');\n{sum}"),
            "AC",
        ),
        ("imported.js", format!("import fs from 'fs';\n{sum}"), "AC"),
        (
            "deep.js",
            format!("const fs = require('fs'), f = n => n && f(n - 1); f(50000);\n{sum}"),
            "AC",
        ),
        ("crash.js", "null.x".into(), "RE"),
        ("broken.js", "let let".into(), "CE"),
    ];
    check_on_both("node", &programs);
}
