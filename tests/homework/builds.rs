//! Submissions that are built by make or CMake.

use crate::*;

const MAKE: &str = "[build]\ncommand = ['make']\nprogram = 'wc'\nrequired = ['Makefile', 'wc.c']\n";
const CASES: &str = "[[case]]\nstdout = '7'\n";
const MAKEFILE: &str = "CFLAGS = -DANSWER=7\nwc: wc.o\n";
const SOURCE: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", ANSWER); }\n";

fn project(bench: &Bench, folder: &str, files: &[(&str, &str)]) {
    for (name, text) in files {
        bench.write(format!("{folder}/{name}"), text);
    }
}

/// Has the machine's own tools build a project, and then changes its source.
fn leave_stale(bench: &Bench, folder: &str, command: &str, source: &str) {
    let mut shell = bench.command_of("sh");
    assert!(
        shell
            .args(["-c", command])
            .current_dir(bench.path(folder))
            .output()
            .unwrap()
            .status
            .success()
    );
    let path = bench.write(format!("{folder}/wc.c"), source);
    std::fs::File::open(path)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
}

#[test]
fn make_builds_what_was_handed_in_and_nothing_stale() {
    if !have(&["make", "gcc"]) {
        return;
    }
    let bench = problem(MAKE, CASES);
    let usual = [("Makefile", MAKEFILE), ("wc.c", SOURCE)];
    for student in ["right", "stale", "nested/hw1/wc"] {
        project(&bench, &format!("class/{student}"), &usual);
    }
    leave_stale(
        &bench,
        "class/stale",
        "make",
        &SOURCE.replace("ANSWER", "8"),
    );
    bench.write("class/right/test.c", "int main(void) { return 1; }");
    let windows = format!("\u{feff}{}", MAKEFILE.replace('\n', "\r\n"));
    project(
        &bench,
        "class/windows",
        &[("makefile.txt", &windows), ("20260001_wc.c", SOURCE)],
    );
    project(&bench, "class/lacking", &[("main.c", SOURCE)]);
    project(
        &bench,
        "class/idle",
        &[
            ("Makefile", "all:\n"),
            ("wc.c", SOURCE),
            ("wc", &script("echo 7")),
        ],
    );
    project(
        &bench,
        "class/object",
        &[
            ("Makefile", "wc:\n\tcc -DANSWER=7 -c -o wc wc.c\n"),
            ("wc.c", SOURCE),
        ],
    );
    project(
        &bench,
        "class/broken",
        &[("Makefile", "wc: wc.o\n"), ("wc.c", SOURCE)],
    );
    let expected = [
        ("class/broken", "CE"),
        ("class/idle", "CE"),
        ("class/lacking", "CE"),
        ("class/nested", "AC"),
        ("class/object", "CE"),
        ("class/right", "AC"),
        ("class/stale", "WA"),
        ("class/windows", "AC"),
    ];
    for level in LEVELS.into_iter().filter(|level| has_level(level)) {
        let results = expect_verdicts(&bench, &["--sandbox", level], &expected);
        let says =
            |index: usize, words: &str| results[index]["message"].as_str().unwrap().contains(words);
        assert!(says(0, "ANSWER") && says(1, "no file `wc`") && says(2, "missing: Makefile, wc.c"));
    }
    // The second time, the files come from the record.
    for source in [&["class"][..], &[]] {
        let graded = bench
            .judge(&[&["grade", "--format", "json"], source].concat())
            .json();
        let results = graded["results"].as_array().unwrap().iter();
        let verdicts = Vec::from_iter(results.map(|result| result["verdict"].as_str().unwrap()));
        assert_eq!(verdicts, expected.map(|(_, verdict)| verdict), "{graded:#}");
        assert_eq!(
            graded["warnings"].as_array().unwrap().len(),
            0,
            "{graded:#}"
        );
        let _ = std::fs::remove_dir_all(bench.path("class"));
    }
}

#[test]
fn a_platform_may_rename_and_number_the_files() {
    if !have(&["make", "gcc"]) {
        return;
    }
    let bench = problem(MAKE, CASES);
    let files = [
        ("kim_71_500_Makefile", "wc: wc.o\n"),
        ("kim_71_501_wc.c", "broken"),
        ("kim_71_502_Makefile-1", MAKEFILE),
        ("kim_71_503_wc-1.c", SOURCE),
        ("lee_72_504_wc.c", SOURCE),
    ];
    project(&bench, "class", &files);
    let graded = bench.judge(&["grade", "class", "--format", "json"]).json();
    assert_eq!(graded["results"][0]["verdict"], "AC", "{graded:#}");
    assert_eq!(graded["results"][1]["verdict"], "CE", "{graded:#}");
}

#[test]
fn a_build_is_confined_and_the_problems_files_win() {
    if !have(&["make", "gcc"]) {
        return;
    }
    let bench = problem(&MAKE.replace("'Makefile', ", ""), CASES);
    let (list, outside) = (
        bench.path("problems/p/cases/secret/cases.toml"),
        bench.path("escaped"),
    );
    let prying = format!(
        "wc: wc.c\n\t-touch {}\n\tcat {}\n\tcc -DANSWER=7 -o wc wc.c\n",
        outside.display(),
        list.display()
    );
    project(&bench, "prying", &[("Makefile", &prying), ("wc.c", SOURCE)]);
    for level in LEVELS.into_iter().filter(|level| has_level(level)) {
        expect_verdicts(&bench, &["--sandbox", level], &[("prying", "CE")]);
    }
    assert!(!outside.exists());
    bench.write("problems/p/provided/Makefile", MAKEFILE);
    expect_verdicts(&bench, &[], &[("prying", "AC"), ("prying/wc.c", "AC")]);
}

#[test]
fn cmake_starts_afresh_whatever_cache_was_handed_in() {
    if !have(&["cmake", "make", "gcc"]) {
        return;
    }
    let bench = problem(
        "[build]\ncommand = [['cmake', '-B', 'build'], ['cmake', '--build', 'build']]\nprogram = 'build/wc'\n",
        CASES,
    );
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(wc C)\nadd_definitions(-DANSWER=7)\nadd_executable(wc wc.c)\n";
    project(
        &bench,
        "kim",
        &[("CMakeLists.txt", lists), ("wc.c", "int main(void) {}")],
    );
    leave_stale(
        &bench,
        "kim",
        "cmake -B build && cmake --build build",
        SOURCE,
    );
    for level in LEVELS.into_iter().filter(|level| has_level(level)) {
        expect_verdicts(&bench, &["--sandbox", level], &[("kim", "AC")]);
    }
}

#[test]
fn a_build_may_leave_a_class_or_a_jar() {
    if !have(&["make", "javac", "jar"]) {
        return;
    }
    let source = "package hw; public class Wc { public static void main(String[] a) { System.out.println(7); } }";
    let makefile = "all:\n\tjavac -d out Wc.java\n\tjar cfe wc.jar hw.Wc -C out .\n";
    for program in ["out/hw/Wc.class", "wc.jar"] {
        let bench = problem(
            &format!("[build]\ncommand = ['make']\nprogram = '{program}'\n"),
            CASES,
        );
        project(
            &bench,
            "kim",
            &[("Makefile", makefile), ("Wc.java", source)],
        );
        expect_verdicts(&bench, &[], &[("kim", "AC")]);
    }
}

#[test]
fn an_absent_build_tool_is_not_the_students_fault() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = problem(
        "[build]\ncommand = ['no-such-make']\nprogram = 'wc'\n",
        CASES,
    );
    bench.write("wc.c", SOURCE);
    bench
        .judge(&["run", "p", "wc.c"])
        .exits(3)
        .prints("no `no-such-make` on PATH");
    bench.write(
        "problems/p/problem.toml",
        "[build]\nprogram = 'wc'\ncommand = ['make all']\n",
    );
    bench
        .judge(&["run", "p", "wc.c"])
        .exits(2)
        .complains("problem.toml:3")
        .complains("a list of words");
}

/// Checks the verdicts of the projects in `class`: by `run`, by `grade`, and from the record.
#[track_caller]
fn check_class(bench: &Bench, expected: &[(&str, &str)]) -> Value {
    let results = expect_verdicts(bench, &[], expected);
    for source in [&["class"][..], &[]] {
        let grade = [&["grade", "--format", "json"], source].concat();
        let graded = bench.judge(&grade).json();
        for (index, (name, verdict)) in expected.iter().enumerate() {
            assert_eq!(
                graded["results"][index]["verdict"], *verdict,
                "{name}: {graded:#}"
            );
        }
        let _ = std::fs::remove_dir_all(bench.path("class"));
    }
    results
}

#[test]
fn a_folder_for_objects_is_kept_unless_the_build_makes_it() {
    if !have(&["make", "gcc"]) {
        return;
    }
    let bench = problem(MAKE, CASES);
    let steps = "\tcc -DANSWER=7 -c -o obj/wc.o wc.c\n\tcc -o wc obj/wc.o\n";
    for (student, first) in [
        ("absent", ""),
        ("empty", ""),
        ("makes", "\tmkdir obj\n"),
        ("stale", ""),
    ] {
        let makefile = format!("wc:\n{first}{steps}");
        project(
            &bench,
            &format!("class/{student}"),
            &[("Makefile", &makefile), ("wc.c", SOURCE)],
        );
    }
    std::fs::create_dir(bench.path("class/empty/obj")).unwrap();
    bench.write("class/makes/obj/wc.o", "old");
    bench.write("class/stale/obj/wc.o", "old");
    check_class(
        &bench,
        &[
            ("class/absent", "CE"),
            ("class/empty", "AC"),
            ("class/makes", "AC"),
            ("class/stale", "AC"),
        ],
    );
}

#[test]
fn a_file_that_was_taken_for_a_required_one_has_both_names() {
    if !have(&["make", "gcc"]) {
        return;
    }
    let bench = problem(MAKE, CASES);
    for (student, name, needs, compiles) in [
        ("all", "Wc.c", "", "*.c"),
        ("both", "Wc.c", "wc.c", "Wc.c"),
        ("broken", "Wc.c", "Wc.c", "-UANSWER Wc.c"),
        ("listed", "Wc.c", "Wc.c", "*.c"),
        ("numbered", "20260001_wc.c", "", "20260001_wc.c"),
    ] {
        let makefile = format!("wc: {needs}\n\tcc -DANSWER=7 -o wc {compiles}\n");
        project(
            &bench,
            &format!("class/{student}"),
            &[("Makefile", &makefile), (name, SOURCE)],
        );
    }
    let results = check_class(
        &bench,
        &[
            ("class/all", "AC"),
            ("class/both", "AC"),
            ("class/broken", "CE"),
            ("class/listed", "AC"),
            ("class/numbered", "AC"),
        ],
    );
    assert!(results[2]["message"].as_str().unwrap().contains("ANSWER"));
    assert_ne!(results[0]["source_hash"], results[1]["source_hash"]);
}

#[test]
fn a_program_with_a_sanitizer_runs() {
    if !have(&["make", "gcc"]) {
        return;
    }
    let bench = problem(MAKE, CASES);
    let makefile =
        "wc:\n\tcc -DANSWER=7 -Wall -Wextra -pedantic -Werror -fsanitize=address -o wc wc.c\n";
    project(&bench, "kim", &[("Makefile", makefile), ("wc.c", SOURCE)]);
    let built = bench.command_of("make").args(["-C", "kim"]).output();
    if common::available("AddressSanitizer", built.unwrap().status.success()) {
        for level in LEVELS.into_iter().filter(|level| has_level(level)) {
            expect_verdicts(&bench, &["--sandbox", level], &[("kim", "AC")]);
        }
    }
}

#[test]
fn run_takes_a_project_in_several_languages_but_no_archive() {
    if !have(&["make", "gcc"]) {
        return;
    }
    let bench = problem(MAKE, CASES);
    project(
        &bench,
        "kim",
        &[
            ("Makefile", MAKEFILE),
            ("wc.c", SOURCE),
            (
                "driver.py",
                "print(input())\nif __name__ == '__main__': pass",
            ),
        ],
    );
    expect_verdicts(&bench, &[], &[("kim", "AC")]);
    bench.write("kim.zip", "PK");
    bench
        .judge(&["run", "p", "kim.zip"])
        .exits(2)
        .complains("unpack it");
    bench.write("problems/p/problem.toml", MAKE.replace("'wc'", "'Wc'"));
    bench
        .judge(&["run", "p", "kim"])
        .prints("no file `Wc` to run; it made `wc`");
}

#[test]
fn a_makefiles_compiler_is_looked_for_on_the_path() {
    if !have(&["make", "gcc"]) {
        return;
    }
    let bench = problem(MAKE, CASES);
    for (student, compiler) in [("kim", "clang-99"), ("typo", "gccc")] {
        let makefile = format!("CC={compiler}\n{MAKEFILE}");
        project(
            &bench,
            student,
            &[("Makefile", &makefile), ("wc.c", SOURCE)],
        );
    }
    expect_verdicts(&bench, &[], &[("kim", "JE"), ("typo", "CE")]);
    bench.write_executable("llvm/bin/clang-99", script("exec cc \"$@\""));
    let path = format!(
        "{}:{}",
        std::env::var("PATH").unwrap(),
        bench.path("llvm/bin").display()
    );
    let ran = bench
        .command(&["run", "p", "kim"])
        .env("PATH", path)
        .output();
    common::Ran::from(ran.unwrap()).exits(0).prints("accepted");
}
