//! A teacher's own driver in `provided/`, with the student's file as it comes.

use crate::*;

fn with_driver(name: &str, text: &str) -> Bench {
    problem(
        "",
        &[
            (
                "cases/secret/cases.toml",
                "[[case]]\nstdin = '3'\nstdout = '9'",
            ),
            (&format!("provided/{name}"), text),
        ],
    )
}

#[test]
fn a_python_function_may_have_any_file_name_and_leftovers() {
    if !have(&["python3"]) {
        return;
    }
    let bench = with_driver(
        "main.py",
        "from square import square\nprint(square(int(input())))\n",
    );
    let square = "def square(x):\n    return x * x\n";
    check(
        &bench,
        &[
            ("square.py", square, "AC"),
            ("20260001_fn.py", square, "AC"),
            ("main.py", square, "AC"),
            ("Square.py", square, "AC"),
            ("prints.py", &format!("{square}print(square(2))\n"), "AC"),
            (
                "asks.py",
                &format!("{square}n = int(input())\nprint(square(n))\n"),
                "AC",
            ),
            (
                "wrong.py",
                "def square(x):\n    return x + x\nprint(9)\n",
                "WA",
            ),
        ],
    );
}

#[test]
fn a_c_function_may_stand_beside_the_students_main() {
    if !have(&["gcc"]) {
        return;
    }
    let driver = "#include <stdio.h>\nint square(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", square(n)); }";
    check(
        &with_driver("main.c", driver),
        &[(
            "a.c",
            "int square(int x) { return x * x; }\nint main() { return 1; }",
            "AC",
        )],
    );
}

#[test]
fn a_java_class_may_have_a_package_or_its_own_tests() {
    if !have(&["javac"]) {
        return;
    }
    let bench = with_driver(
        "Main.java",
        "public class Main { public static void main(String[] a) { System.out.println(Square.of(3)); } }",
    );
    let square = "public class Square { public static int of(int x) { return x * x; } }";
    bench.write("tested/SquareTest.java", "import org.junit.Test; public class SquareTest { @Test public void a() { Square.of(1); } }");
    check(
        &bench,
        &[
            ("Square.java", &format!("package hw1;\n{square}"), "AC"),
            ("tested/Square.java", square, "AC"),
        ],
    );
}
