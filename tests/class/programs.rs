//! Sorting a student's files into programs, and giving each its problem.

use std::time::{Duration, SystemTime};

use crate::common::have;
use crate::packing::{member, zip};
use crate::*;

const RING_H: &str = "int add(int a, int b);\n";
const RING_C: &str = "#include \"ring.h\"\nint add(int a, int b) { return a + b; }\n";
const MAIN_C: &str = "#include <stdio.h>\n#include \"ring.h\"\n\
                      int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";
const ADDER: &str = "public class Adder { static int add(int a, int b) { return a + b; }\n\
                     public static void main(String[] args) { System.out.println(add(1, 1)); } }\n";
const MAIN_JAVA: &str = "public class Solve { public static void main(String[] args) {\n\
                         var in = new java.util.Scanner(System.in);\n\
                         System.out.println(Adder.add(in.nextInt(), in.nextInt())); } }\n";

fn programs(bench: &Bench, args: &str) -> Vec<String> {
    lines(&planned(bench, args), "results", "problem files")
}

fn age(bench: &Bench, path: &str, hours: u64) {
    let file = std::fs::File::open(bench.path(path)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600))
        .unwrap();
}

#[test]
fn a_program_takes_the_files_that_it_needs_and_no_others() {
    let bench = class(&[
        ("kim/sum.c", MAIN_C),
        ("kim/ring.h", RING_H),
        ("kim/ring.c", RING_C),
        ("kim/ring_old.c", RING_C),
        ("kim/scrap.c", "int broken( {"),
        (
            "kim/product.py",
            "from util.maths import times\nimport sys\n",
        ),
        ("kim/util/__init__.py", ""),
        ("kim/util/maths.py", "def times(): pass\n"),
    ]);
    let expected = [
        r#"product ["product.py","util/__init__.py","util/maths.py"]"#,
        r#"sum ["sum.c","ring.h","ring.c"]"#,
    ];
    assert_eq!(programs(&bench, "class"), expected);
    assert_eq!(
        lines(&planned(&bench, "class"), "unmatched", "path"),
        ["kim/ring_old.c", "kim/scrap.c"]
    );
}

#[test]
fn two_java_programs_in_one_folder_keep_their_own_classes() {
    let main = |name: &str, more: &str| {
        format!("public class {name} {{ Node n; public static void main(String[] a) {{}} }} {more}")
    };
    let (sum, product) = (main("Sum", "class Node {}"), main("Product", ""));
    let bench = class(&[
        ("kim/Sum.java", &sum),
        ("kim/Product.java", &product),
        ("kim/Node.java", "class Node {}"),
    ]);
    assert_eq!(
        programs(&bench, "class"),
        [
            r#"product ["Product.java","Node.java"]"#,
            r#"sum ["Sum.java"]"#
        ]
    );
}

#[test]
fn projects_of_ides_are_graded_as_they_are() {
    if !have(&["gcc", "javac", "python3"]) {
        return;
    }
    let bench = class(&[
        ("clion/hw/src/main.c", MAIN_C),
        ("clion/hw/include/ring.h", RING_H),
        ("clion/hw/src/ring.c", RING_C),
        ("clion/hw/CMakeLists.txt", ""),
        (
            "clion/hw/cmake-build-debug/CMakeFiles/id.c",
            "int main() {}",
        ),
        ("clion/hw/x64/Debug/hw.exe", "MZ"),
        ("eclipse/hw/.project", ""),
        ("eclipse/hw/bin/Solve.class", ""),
        ("eclipse/hw/src/module-info.java", "module hw {}"),
        (
            "eclipse/hw/src/ds/Adder.java",
            &format!("package ds;\n{ADDER}"),
        ),
        (
            "eclipse/hw/src/ds/Solve.java",
            &format!("package ds;\n{MAIN_JAVA}"),
        ),
        ("notepad/answer.py.txt", RIGHT),
        ("pycharm/run.py", "import adder\nadder.go()\n"),
        ("pycharm/adder.py", &format!("def go():\n    {RIGHT}")),
        ("pycharm/venv/Scripts/activate_this.py", WRONG),
    ]);
    let results = graded(&bench, "class --problem sum");
    assert_eq!(
        scores(&results),
        [
            "clion sum AC 100",
            "eclipse sum AC 100",
            "notepad sum AC 100",
            "pycharm sum AC 100"
        ]
    );
    assert_eq!(lines(&results, "unmatched", "path"), NONE);
    assert_eq!(lines(&results, "warnings", "message"), NONE);
}

#[test]
fn files_that_a_platform_renamed_are_built_under_their_own_names() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = course();
    let canvas = [
        ("kim_71_501_sum-1.c", MAIN_C),
        ("kim_71_502_ring-2.h", RING_H),
        ("kim_71_503_ring-1.c", RING_C),
    ];
    bench.write(
        "canvas.zip",
        zip(canvas.map(|(name, text)| member(name, text))),
    );
    assert_eq!(scores(&graded(&bench, "canvas.zip")), ["71 sum AC 100"]);
    for (name, text) in [
        ("sum.c", MAIN_C),
        ("ring (1).h", RING_H),
        ("ring.c", RING_C),
    ] {
        bench.write(format!("flat/20260001_홍길동_{name}"), text);
    }
    assert_eq!(
        scores(&graded(&bench, "flat --afresh")),
        ["20260001 sum AC 100"]
    );
}

#[test]
fn a_driver_replaces_the_students_own_main() {
    if !have(&["gcc"]) {
        return;
    }
    let tester = "#include \"ring.h\"\nint main(void) { return add(1, 1); }\n";
    let bench = class(&[
        ("kim/try.c", tester),
        ("kim/ring.c", RING_C),
        ("kim/ring.h", RING_H),
        ("lee/ring.c", RING_C),
    ]);
    bench.write("problems/sum/provided/main.c", MAIN_C);
    bench.write("problems/sum/provided/ring.h", RING_H);
    assert_eq!(
        scores(&graded(&bench, "class --problem sum")),
        ["kim sum AC 100", "lee sum AC 100"]
    );
}

#[test]
fn a_path_that_says_two_things_is_not_guessed_at() {
    let bench = class_of(&[
        "kim/product/sum.py",
        "lee/sum_product.py",
        "park/sum/sum.py",
        "park/sum/product.py",
    ]);
    let plan = planned(&bench, "class");
    assert_eq!(matches(&plan), ["park product", "park sum"]);
    let expected = [
        "its name says sum, but its folder says product",
        "its path names several problems: product, sum",
    ];
    assert_eq!(lines(&plan, "unmatched", "reason"), expected);
}

#[test]
fn only_a_program_that_names_no_problem_goes_to_the_one_being_graded() {
    let bench = class_of(&[
        "kim/main.py",
        "lee/product.py",
        "park/sum.py",
        "park/scratch.py",
    ]);
    let plan = planned(&bench, "class --problem sum");
    assert_eq!(
        lines(&plan, "results", "submission"),
        ["kim/main.py", "park/sum.py"]
    );
    assert_eq!(
        lines(&plan, "unmatched", "path"),
        ["lee/product.py", "park/scratch.py"]
    );
}

#[test]
fn the_latest_attempt_counts_by_its_name_or_its_time() {
    let bench = class_of(&[
        "kim/sum.py",
        "kim/sum_최종.py",
        "kim/sum (2).py",
        "lee/sum.py",
        "lee/1000.py",
    ]);
    age(&bench, "class/lee/sum.py", 5);
    assert_eq!(
        lines(&planned(&bench, "class"), "results", "submission"),
        ["kim/sum_최종.py", "lee/1000.py"]
    );
    assert_eq!(matches(&planned(&bench, "class --attempts best")).len(), 5);
}

#[test]
fn where_nothing_tells_the_latest_the_best_counts_and_the_teacher_is_told() {
    if !have(&["python3"]) {
        return;
    }
    let bench = class(&[
        ("kim/sum.py", RIGHT),
        ("kim/sum_v2.py", HALF),
        ("lee/a.py", HALF),
        ("lee/gen.py", WRONG),
    ]);
    age(&bench, "class/kim/sum_v2.py", 5);
    age(&bench, "class/lee/a.py", 5);
    let results = graded(&bench, "class --problem sum");
    assert_eq!(scores(&results), ["kim sum AC 100", "lee sum WA 50"]);
    assert_warns(&results, "the best counts: lee/a.py, not lee/gen.py");
    assert_eq!(
        lines(&results, "ignored", "path"),
        ["kim/sum_v2.py", "lee/gen.py"]
    );
}

#[test]
fn run_finds_a_problem_as_grade_does() {
    let bench = course();
    for (path, problem) in [("01_01000", "sum"), ("work/10998/main", "product")] {
        bench.write(path, "#!/bin/sh\n");
        assert_eq!(
            bench.judge(&["run", path, "--format", "json"]).json()["results"][0]["problem"],
            problem
        );
    }
}

#[test]
fn a_script_without_an_extension_is_a_program() {
    let bench = class(&[("kim/sum", "#!/bin/sh\nread a b\necho $((a + b))\n")]);
    assert_eq!(scores(&graded(&bench, "class")), ["kim sum AC 100"]);
}

#[test]
fn a_newer_file_of_another_name_does_not_replace_the_solution() {
    let bench = class(&[
        ("kim/sum.py", RIGHT),
        ("kim/sum_template.py", WRONG),
        ("lee/sum/src/test/main.py", RIGHT),
    ]);
    let solution = std::fs::File::open(bench.path("class/kim/sum.py")).unwrap();
    solution
        .set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30))
        .unwrap();
    assert_eq!(
        scores(&graded(&bench, "class")),
        ["kim sum AC 100", "lee sum AC 100"]
    );
    bench.judge(&["export", "sources", "class"]).exits(0);
    assert_eq!(bench.read("sources/kim/sum/sum.py"), RIGHT);
}
