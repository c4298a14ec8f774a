//! What a program finds in its current folder, and what it must not find there.

use crate::*;

const APPENDS: &str =
    "#include <stdio.h>\nint main(void) { FILE *f = fopen(\"log.txt\", \"a\"); fputs(\"ok\", f); }";
const IDLE: &str = "#include <stdio.h>\nint main(void) { fopen(\"log.txt\", \"r\"); }";
const MAKE: &str = "[build]\ncommand = ['make']\nprogram = 'a'\n";

#[test]
fn a_handed_in_file_neither_earns_nor_spoils_what_a_case_expects() {
    if !have(&["make", "gcc"]) {
        return;
    }
    for settings in ["", MAKE] {
        let bench = problem(settings, "[[case]]\nwrites = { 'log.txt' = 'ok' }\n");
        for (student, source, log) in [("appends", APPENDS, "Log.TXT"), ("idle", IDLE, "log.txt")] {
            bench.write(format!("class/{student}/a.c"), source);
            bench.write(format!("class/{student}/{log}"), "ok");
            // The build may still read it.
            bench.write(
                format!("class/{student}/Makefile"),
                format!("a: a.c {log}\n\tcc -o a a.c\n"),
            );
        }
        expect_verdicts(
            &bench,
            &[],
            &[("class/appends", "AC"), ("class/idle", "WA")],
        );
        let graded = bench.judge(&["grade", "class", "--format", "json"]).json();
        assert_eq!(graded["results"][0]["verdict"], "AC", "{graded:#}");
        assert_eq!(graded["results"][1]["verdict"], "WA", "{graded:#}");
    }
}

#[test]
fn a_name_that_any_case_uses_is_absent_from_the_others() {
    if !have(&["python3"]) {
        return;
    }
    let first = "[[case]]\nstdout = 'False False 7'\n";
    let bench = problem("", first);
    let source = "from os.path import *\nbeside = join(dirname(__file__), 'input.txt')\n\
        print(exists('input.txt'), exists(beside), open('own.txt').read())";
    bench.write("class/kim/a.py", source);
    bench.write("class/kim/input.txt", "mine");
    bench.write("class/kim/own.txt", "7");
    let graded = || {
        let grade = ["grade", "class", "--format", "json"];
        bench.judge(&grade).json()["results"][0]["cases"][0]["verdict"].take()
    };
    // The first case stays as it is, so the cache must know of the second.
    assert_eq!(graded(), "WA");
    for key in [
        "files = { 'input.txt' = 'x' }",
        "args = ['./input.txt']",
        "args = ['--in=input.txt']",
    ] {
        let cases = format!("{first}[[case]]\n{key}\nexit = 0\n");
        bench.write("problems/p/cases/secret/cases.toml", cases);
        assert_eq!(graded(), "AC", "{key}");
    }
}

#[test]
fn beside_a_cases_files_lie_only_those_that_the_source_names() {
    if !have(&["python3"]) {
        return;
    }
    let bench = problem("", "[[case]]\nfiles = { 'a.txt' = '' }\nstdout = 'a.txt'\n");
    bench.write("kim/ls.py", "import os\nprint(*os.listdir())");
    bench.write("kim/test1.txt", "");
    expect_verdicts(&bench, &[], &[("kim", "AC")]);
}

#[test]
fn a_whole_folder_can_be_the_programs_own() {
    let cases = "[[case]]\nfiles = { from = 'in', './from' = 'c' }\nstdout = 'abc'\n";
    let bench = problem("", cases);
    bench.write("problems/p/cases/secret/in/a.txt", "a");
    bench.write("problems/p/cases/secret/in/sub/b.txt", "b");
    assert_eq!(
        verdicts(&of_script(&bench, "cat a.txt sub/b.txt from")),
        "AC"
    );
    for (key, complaint) in [
        ("files = { from = 'in/a.txt' }", "this is not a folder"),
        ("files = { from = 'in', 'a.txt' = '' }", "named twice"),
        ("writes = { from = 'in' }", "cannot take a whole folder"),
    ] {
        bench.write(
            "problems/p/cases/secret/cases.toml",
            format!("[[case]]\n{key}\n"),
        );
        bench
            .judge(&["run", "p", "script"])
            .exits(2)
            .complains(complaint);
    }
}
