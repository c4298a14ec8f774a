//! What a build says, and what the cache remembers of it.

mod common;

use common::{Bench, have};

const MAIN: &str =
    "int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";

fn grade(bench: &Bench) -> String {
    let results = bench
        .judge(&["grade", "class", "--problem", "sum", "--format", "json"])
        .json();
    results["results"][0]["verdict"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_course_header_counts_from_when_it_is_installed_or_changed() {
    if !have(&["gcc"]) {
        return;
    }
    let (bench, library) = (Bench::workspace().with_sum_problem(), Bench::new());
    let folder = library.path("");
    let settings = format!("[languages.c]\nenv = {{ CPATH = {folder:?} }}\n");
    bench.write("judge.toml", &settings);
    bench.write(
        "class/kim/sum.c",
        format!("#include <stdio.h>\n#include <course.h>\n{MAIN}"),
    );
    assert_eq!(grade(&bench), "CE");
    // Only the compiler's words show that the machine was at fault, so a refusal must not be kept.
    let builds = |bench: &Bench| walkdir::WalkDir::new(bench.cache()).into_iter().flatten();
    let remembers = |entry: walkdir::DirEntry| {
        entry.file_name() == "manifest"
            && std::fs::read_to_string(entry.path())
                .is_ok_and(|it| it.contains("course.h: No such"))
    };
    assert!(!builds(&bench).any(remembers));

    bench.write("judge.toml", format!("{settings}read = [{folder:?}]\n"));
    assert_eq!(grade(&bench), "CE");
    library.write("course.h", "#define add(a, b) 0\n");
    assert_eq!(grade(&bench), "WA");
    library.write("course.h", "#define add(a, b) a + b\n");
    assert_eq!(grade(&bench), "AC");
}

#[test]
fn a_library_counts_from_when_the_language_may_read_it() {
    if !have(&["python3"]) {
        return;
    }
    let (bench, library) = (Bench::workspace().with_sum_problem(), Bench::new());
    let folder = library.path("");
    library.write("course.py", "def add(a, b): return a + b\n");
    let source = format!(
        "import sys\nsys.path.append({folder:?})\nimport course\nprint(course.add(*map(int, input().split())))"
    );
    bench.write("class/kim/sum.py", source);
    assert_eq!(grade(&bench), "RE");
    bench.write(
        "judge.toml",
        format!("[languages.python]\nread = [{folder:?}]\n"),
    );
    assert_eq!(grade(&bench), "AC");
}

#[test]
fn a_self_test_that_fails_shows_its_standard_error() {
    let bench = Bench::workspace().with_sum_problem();
    let fails = "['sh', '-c', 'echo first line >&2; echo the real cause >&2; exit 1']";
    bench.write(
        "judge.toml",
        format!(
            "[languages.runs]\nextensions = ['r1']\nrun = {fails}\nself_test = 'x'\n\
             [languages.builds]\nextensions = ['r2']\ncompile = {fails}\nrun = ['true']\nself_test = 'x'\n"
        ),
    );
    for (language, file) in [("runs", "a.r1"), ("builds", "a.r2")] {
        bench
            .judge(&["doctor", language])
            .exits(3)
            .prints("the real cause");
        bench.write(file, "");
        bench
            .judge(&["run", "sum", file])
            .exits(3)
            .prints("the real cause");
    }
}

#[test]
fn warnings_are_in_the_result_and_shown_with_verbose() {
    if !have(&["gcc", "javac", "python3"]) {
        return;
    }
    let bench = Bench::workspace().with_sum_problem();
    let add = "int add(int a, int b) { int spare; if (spare = 0) a++; return a + b; }\n";
    bench.write("a.c", format!("#include <stdio.h>\n{add}{MAIN}"));
    bench.write(
        "clean.c",
        format!(
            "#include <stdio.h>\n{}{MAIN}",
            add.replace("if (spare = 0) a++;", "")
        )
        .replace("scanf(", "(void)!scanf("),
    );
    bench.write("a.py", "1 is 1\nprint(sum(map(int, input().split())))\n");
    bench.write(
        "A.java",
        "class A { public static void main(String[] a) { if (a == null); var in = new java.util.Scanner(System.in); \
         System.out.print(in.nextInt() + in.nextInt()); } }",
    );
    for (file, words) in [
        ("a.c", "spare"),
        ("a.py", "SyntaxWarning"),
        ("A.java", "empty statement"),
    ] {
        assert!(
            bench.result("sum", file)["warnings"]
                .as_str()
                .unwrap()
                .contains(words),
            "{file}"
        );
        assert!(!bench.judge(&["run", "sum", file]).stdout.contains(words));
        bench
            .judge(&["run", "sum", file, "--verbose"])
            .prints(words);
    }
    assert_eq!(bench.result("sum", "clean.c")["warnings"], "");

    bench.write(
        "problems/sum/provided/main.c",
        format!("#include <stdio.h>\nint secret(void) {{}}\n{MAIN}"),
    );
    bench.write("add.c", add);
    let warnings = bench.result("sum", "add.c")["warnings"].to_string();
    assert!(
        warnings.contains("spare") && !warnings.contains("secret"),
        "{warnings}"
    );
}

#[test]
fn pyenv_is_asked_again_only_when_its_choice_may_have_changed() {
    let bench = Bench::workspace().with_own_cache().with_sum_problem();
    bench.write("sum.py", "");
    let root = bench.path("home/.pyenv");
    let shim = format!(
        "#!/bin/sh\ncd '{}'\necho >> ../asked\necho \"$PWD/versions/${{PYENV_VERSION:-$(cat version)}}/bin/python3\"\n",
        root.display()
    );
    bench.write_executable(root.join("shims/python3"), shim);
    for version in ["old", "newer"] {
        let python = format!("#!/bin/sh\necho {version}\n");
        bench.write_executable(root.join(format!("versions/{version}/bin/python3")), python);
    }
    let choice = |variables: &[(&str, &str)]| {
        let mut command = bench.command(&["run", "sum", "sum.py", "--format", "json"]);
        command
            .env_clear()
            .env("JUDGE_CACHE_DIR", bench.cache())
            .envs(variables.to_vec());
        command.env("PATH", format!("{}/shims:/usr/bin:/bin", root.display()));
        let result = common::Ran::from(command.output().unwrap()).json()["results"][0].take();
        let version = result["toolchain"].as_str().unwrap();
        format!("{version}, asked {}", bench.read("home/asked").len())
    };
    bench.write(root.join("version"), "old");
    assert_eq!([choice(&[]), choice(&[])], ["old, asked 1"; 2]);
    assert_eq!(choice(&[("PYENV_VERSION", "newer")]), "newer, asked 2");
    assert_eq!(choice(&[]), "old, asked 2");
    bench.write(root.join("version"), "newer");
    assert_eq!([choice(&[]), choice(&[])], ["newer, asked 3"; 2]);
    // A folder's own choice could lie anywhere above it.
    let elsewhere = [("PYENV_DIR", "/")];
    assert_eq!(
        [choice(&elsewhere), choice(&elsewhere)],
        ["newer, asked 4", "newer, asked 5"]
    );
}

#[test]
fn a_program_that_cannot_start_is_told_from_one_that_exits_with_127() {
    let bench = Bench::workspace().with_sum_problem();
    bench.write_executable(
        "damaged",
        b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x02\0>\0cut short",
    );
    let damaged = bench.result("sum", "./damaged");
    assert_eq!(damaged["verdict"], "JE");
    assert!(
        damaged["message"]
            .as_str()
            .unwrap()
            .ends_with("damaged: Exec format error")
    );
    bench.write_executable("exits.sh", "#!/bin/sh\nexit 127\n");
    assert_eq!(bench.result("sum", "exits.sh")["verdict"], "RE");
}
