//! A course's libraries and data in `provided/`.

use crate::*;

const CASES: &str = "[[case]]\nstdout = '7'\n";

/// Builds a library with the machine's own tools, as a teacher would.
fn prepare(bench: &Bench, command: &str) {
    let ran = bench
        .command_of("sh")
        .args(["-ec", command])
        .output()
        .unwrap();
    assert!(ran.status.success(), "{ran:?}");
}

#[test]
fn a_jar_is_on_the_class_path_and_finds_the_provided_data() {
    if !have(&["javac", "jar"]) {
        return;
    }
    let bench = problem("", CASES);
    let library = "package course; public class In { public static int read() throws Exception {
        return new java.io.FileReader(\"data/n.txt\").read() - '0'; } public static void main(String[] a) {} }";
    bench.write("In.java", library);
    bench.write("problems/p/provided/data/n.txt", "7");
    prepare(
        &bench,
        "javac -d lib In.java; mkdir problems/p/provided/java; jar cf problems/p/provided/java/in.jar -C lib .",
    );
    let user = |more: &str| {
        format!(
            "import course.In; class A {{ public static void main(String[] a) throws Exception {{ System.out.println(In.read(){more}); }} }}"
        )
    };
    check_programs(
        &bench,
        &[
            ("a.java", &user(""), "AC"),
            ("b.java", &user(" + 1"), "WA"),
            ("c.java", &user(" * 1"), "AC"),
        ],
    );
}

#[test]
fn a_c_library_is_linked_in_any_form() {
    if !have(&["gcc", "ar"]) {
        return;
    }
    let user =
        "#include <stdio.h>\n#include <course.h>\nint main(void) { printf(\"%d\", root(49)); }";
    for making in [
        "cp course.c $to",
        "cc -c course.c -o $to/course.o",
        "cc -c course.c; ar rc $to/libcourse.a course.o",
        "cc -shared -fPIC course.c -lm -o $to/libcourse.so",
    ] {
        let bench = problem("", CASES);
        bench.write(
            "course.c",
            "#include <math.h>\nint root(int n) { return sqrt(n); }",
        );
        bench.write("problems/p/provided/include/course.h", "int root(int n);");
        prepare(
            &bench,
            &format!("to=problems/p/provided/lib; mkdir $to; {making}"),
        );
        check_programs(&bench, &[("a.c", user, "AC")]);
    }
}

#[test]
fn a_python_module_or_package_can_be_imported() {
    if !have(&["python3"]) {
        return;
    }
    let bench = problem("", CASES);
    bench.write(
        "problems/p/provided/ask.py",
        "def get_int(): return int(input())\nthree = 3\n",
    );
    bench.write(
        "problems/p/provided/course/__init__.py",
        "from .deep import four",
    );
    bench.write(
        "problems/p/provided/course/deep.py",
        "four = int(open('command.txt').read())",
    );
    bench.write("problems/p/provided/command.txt", "4");
    check_programs(
        &bench,
        &[(
            "hw.py",
            "import ask, course\nprint(ask.three + course.four)",
            "AC",
        )],
    );
}

#[test]
fn a_provided_class_starts_only_if_it_is_a_driver() {
    if !have(&["javac"]) {
        return;
    }
    let class = |name: &str, members: &str, printed: &str| {
        format!(
            "public class {name} {{ {members} public static void main(String[] a) {{ System.out.println({printed}); }} }}"
        )
    };
    let bench = problem("", CASES);
    let provide =
        |name: &str, text: &str| bench.write(format!("problems/p/provided/{name}.java"), text);
    provide("In", &class("In", "static int read() { return 7; }", "0"));
    bench.write("Hw.java", class("Hw", "", "In.read()"));
    expect_verdicts(&bench, &[], &[("Hw.java", "AC")]);

    // A library may call the student's code without being the program.
    provide(
        "Game",
        "public class Game { static int play() { return Player.move(); } }",
    );
    bench.write("kim/Hw.java", class("Hw", "", "Game.play()"));
    bench.write(
        "kim/Player.java",
        "class Player { static int move() { return In.read(); } }",
    );
    expect_verdicts(&bench, &[], &[("kim", "AC")]);

    provide("Referee", &class("Referee", "", "Game.play()"));
    bench.write(
        "Player.java",
        class("Player", "static int move() { return 7; }", "0"),
    );
    expect_verdicts(
        &bench,
        &[],
        &[("Player.java", "AC"), ("kim/Player.java", "AC")],
    );
}

#[test]
fn string_is_included_where_an_older_gcc_did_so() {
    if !have(&["g++"]) {
        return;
    }
    let bench = problem("", CASES);
    bench.write("a.cpp", "#include <cstdio>\n#include <set>\nusing namespace std;\nset<string> s;\nint main() { puts(\"7\"); }");
    expect_verdicts(&bench, &[], &[("a.cpp", "AC")]);
}
