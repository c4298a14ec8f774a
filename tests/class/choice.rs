//! `run` and `grade` choose the same files for a program.

use crate::common::have;
use crate::packing::{member, zip};
use crate::*;

type Files<'a> = &'a [(&'a str, &'a str)];

const READ_C: &str =
    "int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";
const ADD_C: &str = "int add(int a, int b) { return a + b; }\n";
const ADD_PY: &str = "def add(a, b): return a + b\n";
const USE_PY: &str = "print(helper.add(*map(int, input().split())))\n";

/// The course, with each student's files in a folder of that name.
fn class_with(students: &[(&str, Files)]) -> Bench {
    let bench = course();
    for (student, files) in students {
        files
            .iter()
            .for_each(|(name, text)| drop(bench.write(format!("class/{student}/{name}"), text)));
    }
    bench
}

/// Every student's folder is accepted by both commands, with no alarm. Returns the grades.
#[track_caller]
fn both_accept(bench: &Bench, options: &str) -> Value {
    let results = graded(bench, &format!("class --problem sum {options}"));
    let students: Vec<String> = lines(&results, "students", "id");
    let messages = lines(&results, "results", "student message");
    assert_eq!(
        scores(&results),
        students
            .iter()
            .map(|id| format!("{id} sum AC 100"))
            .collect::<Vec<_>>(),
        "{messages:#?}"
    );
    assert_eq!(lines(&results, "warnings", "message"), NONE);
    let mut command = bench.command(&["run", "sum"]);
    command
        .args(students.iter().map(|id| format!("class/{id}")))
        .args(options.split_whitespace());
    Ran::from(command.output().unwrap()).exits(0);
    results
}

#[test]
fn a_script_gets_the_modules_that_it_loads_in_any_way() {
    if !have(&["python3", "node"]) {
        return;
    }
    let with = |head: &str| format!("{head}\n{USE_PY}");
    let (tried, dynamic) = (
        with("try: import helper\nexcept ImportError: pass"),
        with("helper = __import__('hel' + 'per')"),
    );
    let far = with(
        "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/../lib')\nimport helper",
    );
    let (lazy, commented) = (
        format!("def never(): import draft\n{RIGHT}"),
        format!("# important: unlike the draft\n{RIGHT}"),
    );
    let package = with("from tools import (\n    helper,\n)");
    let script = "const {\n add } =\n require('./lib');\n\
                  console.log(add(...require('fs').readFileSync(0, 'utf8').split(' ').map(Number)));";
    let bench = class_with(&[
        ("tried", &[("sum.py", &tried), ("helper.py", ADD_PY)]),
        ("dynamic", &[("sum.py", &dynamic), ("helper.py", ADD_PY)]),
        ("far", &[("app/sum.py", &far), ("lib/helper.py", ADD_PY)]),
        ("lazy", &[("sum.py", &lazy), ("draft.py", "def (")]),
        (
            "commented",
            &[("sum.py", &commented), ("draft.py", "def (")],
        ),
        (
            "package",
            &[
                ("sum.py", &package),
                ("tools/helper.py", "from .core import add"),
                ("tools/core.py", ADD_PY),
            ],
        ),
        ("tested", &[("sum.py", RIGHT), ("test_it.py", "import sum")]),
        (
            "node",
            &[
                ("sum.js", script),
                ("lib/index.js", "exports.add = (a, b) => a + b;"),
                ("draft.js", "let let"),
            ],
        ),
    ]);
    both_accept(&bench, "");
}

#[test]
fn a_compiled_program_gets_what_the_linker_needs_and_no_scrap() {
    if !have(&["gcc", "g++", "javac"]) {
        return;
    }
    let with = |head: &str| format!("#include <stdio.h>\n{head}\nint add(int, int);\n{READ_C}");
    let (comment, switched) = (
        with("/*\n#include \"add.c\"\n*/"),
        with("#if 0\n#include \"add.c\"\n#endif"),
    );
    let (included, plain) = (with("#include \"add.c\""), with(""));
    let global = plain.replace("int add(int, int);", "extern int (*add)(int, int);");
    let with_test = format!("{ADD_C}#ifdef TEST\nint main(void) {{ return 1; }}\n#endif\n");
    let class_h =
        "struct N { int v; N(int); static int zero; };\nN operator+(const N &, const N &);\n";
    let uses_class = with("#include \"n.h\"").replace("add(a, b)", "(N(a) + N(b)).v + N::zero");
    let java = "public class Sum { public static void main(String[] x) throws Exception {
        var in = new java.util.Scanner(System.in);
        Object zero = Class.forName(\"Ze\" + \"ro\").getField(\"v\").get(null);
        System.out.println(a.Node.of(in.nextInt()) + b.Node.of(in.nextInt()) + (int) zero); } }";
    let node = |package: &str| {
        format!(
            "package {package}; public class Node {{ public static int of(int n) {{ return n; }} }}"
        )
    };
    let in_packages = format!(
        "package app; {}",
        java.replace(
            "Class.forName(\"Ze\" + \"ro\").getField(\"v\").get(null)",
            "0"
        )
    );
    let bench = class_with(&[
        ("comment", &[("sum.c", &comment), ("add.c", ADD_C)]),
        ("switched", &[("sum.c", &switched), ("add.c", ADD_C)]),
        ("included", &[("sum.c", &included), ("add.c", ADD_C)]),
        (
            "scrap",
            &[
                ("sum.c", &plain),
                ("add.c", ADD_C),
                ("add_old.c", "int add(int a, int b) { return c; }"),
                ("x.c", "int f( {"),
            ],
        ),
        (
            "global",
            &[
                ("sum.c", &global),
                (
                    "table.c",
                    "static int plus(int a, int b) { return a + b; }\nint (*add)(int, int) = plus;",
                ),
            ],
        ),
        ("apart", &[("app/sum.c", &plain), ("lib/maths.c", ADD_C)]),
        (
            "packages",
            &[
                ("app/Sum.java", &in_packages),
                ("a/Node.java", &node("a")),
                ("b/Node.java", &node("b")),
            ],
        ),
        ("tested", &[("sum.c", &plain), ("add.c", &with_test)]),
        (
            "members",
            &[
                ("sum.cpp", &uses_class),
                ("n.h", class_h),
                ("make.cpp", "#include \"n.h\"\nN::N(int x) : v(x) {}"),
                ("zero.cpp", "#include \"n.h\"\nint N::zero;"),
                (
                    "plus.cpp",
                    "#include \"n.h\"\nN operator+(const N &a, const N &b) { return N(a.v + b.v); }",
                ),
            ],
        ),
        (
            "java",
            &[
                ("Sum.java", java),
                ("a/Node.java", &node("a")),
                ("b/Node.java", &node("b")),
                ("Zero.java", "public class Zero { public static int v; }"),
            ],
        ),
    ]);
    both_accept(&bench, "");
}

#[test]
fn modules_that_only_the_driver_imports_are_one_program() {
    if !have(&["python3"]) {
        return;
    }
    let (a, b) = (
        ("a.py", "def read(): return map(int, input().split())"),
        ("b.py", ADD_PY),
    );
    let bench = class_with(&[
        ("kim", &[a, b]),
        ("lee", &[a, b, ("sum_try.py", "input()")]),
    ]);
    bench.write(
        "problems/sum/provided/main.py",
        "import a, b\nprint(b.add(*a.read()))\n",
    );
    let results = both_accept(&bench, "");
    assert_eq!(
        lines(&results, "results", "files"),
        [r#"["a.py","b.py"]"#; 2]
    );
    assert_eq!(lines(&results, "ignored", "path"), ["lee/sum_try.py"]);

    // Canvas orders the files by their uploads, and nothing in these names tells the problem.
    bench.write(
        "canvas.zip",
        zip([
            member("park_71_501_a.py", a.1),
            member("park_71_502_b.py", b.1),
        ]),
    );
    assert_eq!(
        scores(&graded(&bench, "canvas.zip --out other")),
        ["71 sum AC 100"]
    );
}

#[test]
fn a_c_source_that_only_the_linker_asks_for_is_built_too() {
    if !have(&["gcc", "g++"]) {
        return;
    }
    let main = format!("#include <stdio.h>\n{READ_C}");
    let registered = format!("#include <stdio.h>\nint (*add)(int, int);\n{READ_C}");
    let registering = "extern int (*add)(int, int);\nstatic int plus(int a, int b) { return a + b; }\n\
                       static bool done = (add = plus, true);\n";
    let bench = class_with(&[
        (
            "implicit",
            &[
                ("sum.c", &main),
                ("add.c", "add(int a, int b) { return a + b; }"),
            ],
        ),
        (
            "old",
            &[
                ("sum.c", &main),
                ("add.c", "add(a, b) int a, b; { return a + b; }"),
            ],
        ),
        (
            "registers",
            &[("sum.cpp", &registered), ("plus.cpp", registering)],
        ),
    ]);
    both_accept(&bench, "");
}

#[test]
fn a_program_finds_the_data_that_was_handed_in_with_it() {
    if !have(&["python3", "gcc", "javac", "node"]) {
        return;
    }
    let plus = |zero: &str| {
        format!("import os\nprint(sum(map(int, input().split())) + int({zero}) - 7)\n")
    };
    let appends = plus("open('seven.txt').read()") + "open('seven.txt', 'a').write('7')\n";
    let (computed, beside) = (
        plus("open('level%d.dat' % 1).read()"),
        plus("open(os.path.dirname(__file__) + '/seven.log').read()"),
    );
    let tried =
        format!("import sys\ntry: sys.stdin = open('mine.txt')\nexcept OSError: pass\n{RIGHT}");
    let checked = tried.replace("mine.txt", "test.txt").replace(
        "import sys",
        "import sys\nassert open('input.txt').read() == '7'",
    );
    let local_input = format!(
        "import os, sys\nif os.path.exists('input.txt'): sys.stdin = open('input.txt')\n{RIGHT}"
    );
    let c = format!(
        "#include <stdio.h>\nint add(int a, int b) {{ return a + b + getc(fopen(\"Data\\\\Seven.txt\", \"r\")) - '7'; }}\n{READ_C}"
    );
    let java = "public class Sum { public static void main(String[] x) throws Exception {
        var in = new java.util.Scanner(System.in);
        System.out.println(in.nextInt() + in.nextInt() + new java.io.FileReader(\"seven.txt\").read() - '7'); } }";
    let node = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\n\
                console.log(a + b + require('./seven.json') - 7);";
    for level in ["namespaces", "landlock"] {
        let bench = class_with(&[
            ("appends", &[("sum.py", &appends), ("seven.txt", "7")]),
            ("computed", &[("sum.py", &computed), ("level1.dat", "7")]),
            ("beside", &[("sum.py", &beside), ("seven.log", "7")]),
            ("local", &[("sum.py", &local_input), ("input.txt", "1 2\n")]),
            ("tried", &[("sum.py", &tried), ("mine.txt", "1 2\n")]),
            (
                "checked",
                &[
                    ("sum.py", &checked),
                    ("input.txt", "7"),
                    ("test.txt", "1 2\n"),
                ],
            ),
            (
                "executed",
                &[
                    ("sum.py", "exec(open('rest.py').read())"),
                    ("rest.py", RIGHT),
                ],
            ),
            ("windows", &[("sum.c", &c), ("data/seven.txt", "7")]),
            (
                "eclipse",
                &[("hw/src/Sum.java", java), ("hw/seven.txt", "7")],
            ),
            ("node", &[("sum.js", node), ("seven.json", "7")]),
            (
                "shell",
                &[
                    (
                        "sum",
                        "#!/bin/sh\nread a b; echo $((a + b + $(cat seven.txt) - 7))",
                    ),
                    ("seven.txt", "7"),
                ],
            ),
        ]);
        if crate::common::has_level(level) {
            let results = both_accept(&bench, &format!("--sandbox {level}"));
            assert_eq!(lines(&results, "unmatched", "path"), NONE);

            bench.write("class/appends/seven.txt", "8");
            let again = graded(&bench, &format!("class --problem sum --sandbox {level}"));
            assert_eq!(scores(&again)[0], "appends sum WA 0");
        }
    }
}

#[test]
fn a_report_beside_a_program_raises_no_alarm() {
    let bench = class_of(&[
        "kim/sum.py",
        "kim/report.pdf",
        "kim/shot.png",
        "lee/report.pdf",
        "park/sum.py",
        "park/product.hwp",
    ]);
    bench.write(
        "class/choi.zip",
        zip([member("sum.py", RIGHT), member("sum.docx", "")]),
    );
    let plan = planned(&bench, "class");
    let beside = ["choi.zip/sum.docx", "kim/report.pdf", "kim/shot.png"];
    assert_eq!(
        lines(&plan, "ignored", "path reason"),
        beside.map(|path| format!("{path} handed in beside the program"))
    );
    // These may be all that their students have for a problem.
    assert_eq!(
        lines(&plan, "unmatched", "path"),
        ["lee/report.pdf", "park/product.hwp"]
    );
}

#[test]
fn a_long_chain_of_imports_is_one_program() {
    for (length, next) in [(4900, 1), (500, 499)] {
        let bench = class_of(&["lee/sum.py"]);
        for link in 0..length {
            let import = if link == length - 1 && next == 1 {
                String::new()
            } else {
                format!("import m{}x", (link + next) % length)
            };
            bench.write(format!("class/kim/sum/m{link}x.py"), import);
        }
        let plan = planned(&bench, "class");
        assert_eq!(
            plan["results"][0]["files"].as_array().unwrap().len(),
            length
        );
        assert_eq!(lines(&plan, "unmatched", "path"), NONE);
    }
}
