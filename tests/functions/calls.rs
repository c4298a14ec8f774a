//! `setup`, `call`, `returns` and `raises`, in each language.

use crate::*;

#[test]
fn python_values_compare_as_in_python() {
    if !have(&["python3"]) {
        return;
    }
    let bench = calls(&[
        ("", "same([1, [2, (3, 4)]])", "returns = '[1, [2, (3, 4)]]'"),
        (
            "",
            "same({'b': {2, 1}, 'a': None})",
            "returns = \"{'a': None, 'b': {1, 2}}\"",
        ),
        ("", "same('가\\n')", r#"returns = '"가\n"'"#),
        ("", "same(2 ** 70)", "returns = '1180591620717411303424'"),
        ("", "same(2.0)", "returns = 2"),
        ("", "same((1, 2))", "returns = '[1, 2]'"),
        ("", "same('2')", "returns = '2'"),
        ("", "same(0.1 + 0.2)", "returns = '0.3'"),
    ]);
    check(
        &bench,
        &[("a.py", "def same(x): return x", "AC AC AC AC AC WA WA WA")],
    );
    bench.write("problems/p/problem.toml", "checker.tolerance = 1e-9");
    check(
        &bench,
        &[("a.py", "def same(x): return x", "AC AC AC AC AC WA WA AC")],
    );
}

#[test]
fn a_python_file_is_taken_as_it_comes() {
    if !have(&["python3"]) {
        return;
    }
    let bench = calls(&[("", "square(3)", "returns = 9\nstdout = ''")]);
    let square = "def square(x):\n    return x * x\n";
    bench.write(
        "folder/test_square.py",
        "from helper import square\nassert square(2) == 5\n",
    );
    check(
        &bench,
        &[
            ("20260001_과제.py", square, "AC"),
            (
                "prints.py",
                &format!("print('debug')\n{square}print(square(2))\n"),
                "AC",
            ),
            (
                "asks.py",
                &format!("n = int(input('수: '))\n{square}print(square(n))\n"),
                "AC",
            ),
            (
                "loops.py",
                &format!("{square}while True:\n    print(square(1))\n"),
                "AC",
            ),
            (
                "exits.py",
                &format!(
                    "import sys\n{square}def main():\n    sys.exit(square(int(input())))\nmain()\n"
                ),
                "AC",
            ),
            (
                "table.py",
                "T = []\nfor i in range(9):\n    T.append(i * i)\ndef square(x):\n    return T[x]\n",
                "AC",
            ),
            ("folder/helper.py", square, "AC"),
        ],
    );
}

#[test]
fn one_python_failure_costs_one_case_and_nothing_else_earns_marks() {
    if !have(&["python3"]) {
        return;
    }
    let bench = calls(&[
        ("", "first([7])", "returns = 7"),
        ("", "first([])", "raises = 'LookupError'"),
        ("", "twice(2)", "returns = 4"),
    ]);
    bench.write(
        "problems/p/solutions/accepted/a.py",
        "def first(items): return items[0]\ndef twice(number): return 2 * number\n",
    );
    let with = |twice: &str| format!("import os\ndef first(x): return x[0]\n{twice}\n");
    let results = check(
        &bench,
        &[
            ("missing.py", &with(""), "AC AC CE"),
            ("arity.py", &with("def twice(a, b): return a"), "AC AC RE"),
            (
                "loops.py",
                &with("def twice(x):\n    while True: pass"),
                "AC AC TLE",
            ),
            ("exits.py", &with("def twice(x): os._exit(0)"), "AC AC RE"),
            (
                "prints.py",
                &with("def twice(x): print('returned 4'); print(4)"),
                "AC AC WA",
            ),
            (
                "equal.py",
                &with("class A:\n    def __eq__(a, b): return True\ndef twice(x): return A()"),
                "AC AC WA",
            ),
            (
                "other.py",
                "def first(x): raise ValueError\ndef twice(x): return 4",
                "RE WA AC",
            ),
        ],
    );
    assert_shows(
        &results[0]["cases"][2]["message"],
        &["does not define `twice`", "def twice(number)"],
        &[],
    );
    assert_shows(&results[1]["notes"], &["def twice(number)"], &["first"]);
    assert_shows(
        &results[4]["message"],
        &["returned None, but 4 was expected"],
        &[],
    );
}

#[test]
fn java_calls_take_any_class_and_lose_only_what_does_not_compile() {
    if !have(&["javac"]) {
        return;
    }
    let bench = calls(&[
        ("", "evens(new int[]{1, 2, 4})", "returns = 'List.of(2, 4)'"),
        ("var s = new Stack(); s.push(1);", "s.pop()", "returns = 1"),
        (
            "",
            "new Stack().pop()",
            "raises = 'java.lang.RuntimeException'",
        ),
    ]);
    let evens = "static java.util.List<Integer> evens(int[] all) { return java.util.Arrays.stream(all).filter(x -> x % 2 == 0).boxed().toList(); }";
    let stack = "class Stack { int[] a = new int[9]; int n; void push(int x) { a[n++] = x; } int pop() { return a[--n]; } }";
    bench.write(
        "problems/p/solutions/accepted/A.java",
        format!("class A {{ {evens} }} {stack}"),
    );
    bench.write(
        "tested/StackTest.java",
        "import org.junit.Test; class StackTest { @Test void a() { new Stack(); } }",
    );
    let results = check(
        &bench,
        &[
            (
                "학번.java",
                &format!(
                    "package hw.one; public class Homework {{ {evens} public static void main(String[] a) {{}} }} {stack}"
                ),
                "AC AC AC",
            ),
            (
                "tested/Main.java",
                &format!("public class Main {{ {evens} }} {stack}"),
                "AC AC AC",
            ),
            (
                "typed.java",
                &format!("class B {{ static int evens(String text) {{ return 0; }} }} {stack}"),
                "CE AC AC",
            ),
            (
                "half.java",
                &format!(
                    "class B {{ {evens} }} class Stack {{ int pop() {{ System.exit(0); return 1; }} }}"
                ),
                "AC CE RE",
            ),
            ("broken.java", "class B { int x = }", "- - -"),
        ],
    );
    assert_shows(&results[2]["message"], &["evens(int[] all)"], &[]);
    assert_shows(
        &results[3]["cases"][1]["message"],
        &["void push(int x)"],
        &[],
    );
    assert_eq!(results[4]["verdict"], "CE");
}

#[test]
fn c_calls_work_beside_the_students_main() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = calls(&[
        ("", "square(3)", "returns = 9"),
        (
            "int a[] = {3, 1};",
            "(swap(a, a + 1), a)",
            "returns = '{1, 3}'",
        ),
        ("", "greet(\"김\")", "stdout = 'hello 김'"),
        ("", "half(1)", "returns = 0.5"),
    ]);
    let parts = [
        "static int square(int x) { return x * x; }",
        "void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }",
        "void greet(const char *name) { printf(\"hello %s\", name); }",
        "double half(double x) { return x / 2; }",
    ];
    let with = |index: usize, text: &'static str| {
        let mut parts = parts;
        parts[index] = text;
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\n{}\nint main() {{ return getchar(); }}\n",
            parts.join("\n")
        )
    };
    bench.write("problems/p/solutions/accepted/a.c", with(0, parts[0]));
    let results = check(
        &bench,
        &[
            ("right.c", &with(0, parts[0]), "AC AC AC AC"),
            ("missing.c", &with(1, ""), "AC CE AC AC"),
            (
                "arity.c",
                &with(3, "double half(double x, int y) { return x; }"),
                "AC AC AC CE",
            ),
            (
                "crashes.c",
                &with(0, "int square(int x) { abort(); }"),
                "RE AC AC AC",
            ),
            (
                "exits.c",
                &with(
                    2,
                    "void greet(const char *name) { printf(\"hello %s\", name); exit(0); }",
                ),
                "AC AC RE AC",
            ),
        ],
    );
    assert_shows(&results[1]["message"], &["void swap(int *a, int *b)"], &[]);
}

#[test]
fn cpp_calls_take_templates_containers_and_exceptions() {
    if !have(&["g++"]) {
        return;
    }
    let bench = calls(&[
        (
            "Box<int> b; b.add(2); b.add(1);",
            "b.items",
            "returns = '{2, 1}'",
        ),
        (
            "Box<std::string> b; b.add(\"a\"); b.add(\"b\"); b.add(\"a\");",
            "b.counts()",
            r#"returns = '{{"b", 1}, {"a", 2}}'"#,
        ),
        ("", "Box<int>().first()", "raises = 'std::logic_error'"),
    ]);
    let with = |first: &str| {
        format!("#include <map>\n#include <vector>\ntemplate <class T> struct Box {{ std::vector<T> items; void add(T x) {{ items.push_back(x); }}
        std::map<T, int> counts() {{ std::map<T, int> m; for (auto &x : items) m[x]++; return m; }} {first} }};")
    };
    check(
        &bench,
        &[
            (
                "box.h",
                &with("T first() { return items.at(0); }"),
                "AC AC AC",
            ),
            ("box.cpp", &(with("") + "int main() {}"), "AC AC CE"),
        ],
    );
}

#[test]
fn javascript_needs_no_exports() {
    if !have(&["node"]) {
        return;
    }
    let bench = calls(&[
        (
            "const q = new Queue(); q.add(1);",
            "q.state()",
            "returns = '{size: 1, items: [1]}'",
        ),
        ("", "new Queue().take()", "raises = 'RangeError'"),
    ]);
    let queue = "class Queue { items = []; add(x) { this.items.push(x); } take() { throw new RangeError('empty'); }
        state() { return {items: this.items, size: this.items.length}; } }\n";
    check(
        &bench,
        &[
            (
                "a.js",
                &format!("{queue}console.log(new Queue().take());"),
                "AC AC",
            ),
            ("b.mjs", &format!("export {queue}"), "AC AC"),
            (
                "c.js",
                &queue.replace("push(x)", "push(String(x))"),
                "WA AC",
            ),
        ],
    );
}

#[test]
fn calls_stand_beside_cases_of_the_whole_program() {
    if !have(&["gcc"]) {
        return;
    }
    let cases = format!(
        "[[case]]\nstdin = '3'\nstdout = '9'\n{}",
        list(&[("", "square(4)", "returns = 16")])
    );
    let bench = problem("", &[("cases/secret/cases.toml", &cases)]);
    let square = "#include <stdio.h>\nint square(int x) { return x * x; }\n";
    let results = check(
        &bench,
        &[
            (
                "both.c",
                &format!(
                    "{square}int main() {{ int n; scanf(\"%d\", &n); printf(\"%d\", square(n)); }}"
                ),
                "AC AC",
            ),
            ("function.c", square, "CE AC"),
        ],
    );
    assert_eq!(results[1]["score"], 50);
}

#[test]
fn a_library_earns_nothing_in_place_of_the_students_code() {
    if !have(&["gcc", "javac"]) {
        return;
    }
    let bench = calls(&[
        ("", "abs(-3)", "returns = 3"),
        ("", "strlen(\"ab\")", "returns = 2"),
        ("", "div(6, 2)", "returns = 3"),
    ]);
    let with = |abs: &str, more: u8| {
        format!(
            "{abs}\nunsigned long strlen(const char *s) {{ return *s ? 1 + strlen(s + 1) : {more}; }}\nint div(int a, int b) {{ return a / b; }}"
        )
    };
    let abs = "int abs(int x) { return x < 0 ? -x : x; }";
    bench.write("problems/p/solutions/accepted/a.c", with(abs, 0));
    check(
        &bench,
        &[
            ("right.c", &with(abs, 0), "AC AC AC"),
            (
                "wrong.c",
                &with("int abs(int x) { return 77; }", 1),
                "WA WA AC",
            ),
            ("absent.c", &with("", 0), "CE AC AC"),
        ],
    );
    let bench = calls(&[("", "new Stack<Integer>().size()", "returns = 0")]);
    bench.write(
        "problems/p/solutions/accepted/Stack.java",
        "class Stack<T> { int size() { return 0; } }",
    );
    check(
        &bench,
        &[(
            "A.java",
            "class A { java.util.Stack<Integer> inner; }",
            "CE",
        )],
    );
}

#[test]
fn a_provided_folder_is_reached_by_its_path_and_hides_nothing() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let bench = calls(&[("", "most()", "returns = 'INT_MAX'")]);
    bench.write("problems/p/provided/type/limits.h", "#define NOTHING 0\n");
    check(
        &bench,
        &[(
            "a.c",
            "#include <limits.h>\n#include \"type/limits.h\"\nint most(void) { return INT_MAX + NOTHING; }",
            "AC",
        )],
    );
    let bench = calls(&[("import dice.fair", "twice(dice.fair.roll())", "returns = 8")]);
    bench.write("problems/p/provided/dice/__init__.py", "");
    bench.write("problems/p/provided/dice/fair.py", "def roll(): return 4\n");
    check(&bench, &[("a.py", "def twice(n): return 2 * n\n", "AC")]);
}
