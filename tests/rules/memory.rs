//! `check = "memory"` and `check = "leaks"`.

use super::*;

const RULES: &str = "[[rules]]\nname = 'memory'\ncheck = 'memory'\ncost = 10\n\
                     [[rules]]\nname = 'leaks'\ncheck = 'leaks'\ncost = 5\n";
const NODE: &str = "struct Node { int value; struct Node *next; };";

/// Each file's name, what stands before `main`, its mistake, and the words for that.
const MISTAKES: [(&str, &str, &str, &str); 14] = [
    (
        "index.c",
        "int a[2];",
        "a[n] = 1; // here",
        "index 2 of an array of 2",
    ),
    (
        "heap.c",
        "",
        "int *a = malloc(8);\na[n] = 1; // here\nfree(a);",
        "writes outside an array of 8 bytes",
    ),
    (
        "string.c",
        "",
        "char s[4];\nstrcpy(s, n ? \"four\" : \"\"); // here",
        "outside an array of 4 bytes",
    ),
    (
        "freed.c",
        NODE,
        "struct Node *p = calloc(1, sizeof *p);\nfree(p);\np = p->next; // here",
        "has been freed",
    ),
    (
        "overflow.c",
        "",
        "int big = n * 2000000000; // here",
        "integer overflow",
    ),
    (
        "ended.c",
        "int *p; void f(int v) { int local = v; p = &local; }",
        "f(n);\nint v = *p; // here",
        "has ended",
    ),
    (
        "unset.c",
        NODE,
        "struct Node *p = malloc(sizeof *p);\nif (p->next) n += 0 * p->next->value, p->value = p->next->value; // here\nfree(p);",
        "never given a value",
    ),
    (
        "vector.cpp",
        "#include <vector>",
        "std::vector<int> v(n);\nint x = v[n]; // here",
        "outside its vector",
    ),
    (
        "stack.cpp",
        "#include <vector>",
        "std::vector<int> v;\nv.reserve(4);\nv.pop_back(); // here",
        "empty container",
    ),
    (
        "delete.cpp",
        "",
        "int *a = new int[n];\ndelete a; // here",
        "delete[]",
    ),
    (
        "한글 이름.c",
        "// 배열\nint a[2];",
        "int x = a[-1 - n]; // here",
        "index -3 of an array of 2",
    ),
    (
        "leak.c",
        NODE,
        "struct Node *p = malloc(sizeof *p); // here\np->next = p;",
        "lost 16 bytes in 1 block",
    ),
    (
        "leak.cpp",
        "struct List { int *items = new int[3]; }; // here",
        "List list;",
        "lost 12 bytes in 1 block",
    ),
    (
        "exit.c",
        "void f(void) { strdup(\"abc\"); } // here",
        "f();\nprintf(\"%d\\n\", 2 * n);\nexit(0);",
        "lost 4 bytes",
    ),
];

const INNOCENT: [(&str, &str, &str); 8] = [
    (
        "global.c",
        "struct Node { struct Node *next; } *head;",
        "while (n-- > 0) { struct Node *p = malloc(8); p->next = head; head = p; }\nfor (struct Node *p = head; p; p = p->next) n++;\nn++;",
    ),
    (
        "exits.c",
        "",
        "char *held = malloc(9), *kept[2] = {malloc(1)}, **at = kept;\nprintf(\"%d\\n\", 2 * n);\nexit(0);",
    ),
    (
        "files.c",
        "",
        "fopen(\"notes.txt\", \"w\");\nqsort(NULL, 0, 1, NULL);\nint sign = 1 << 31;",
    ),
    (
        "inline.c",
        "inline int twice(int n) { return 2 * n; }",
        "n = twice(n) / 2;",
    ),
    (
        "deep.c",
        "int depth(int n) { char pad[16]; pad[n % 16] = 1; return n ? pad[n % 16] + depth(n - 1) : 0; }",
        "n += depth(300000) - 300000;",
    ),
    (
        "throws.cpp",
        "#include <stdexcept>\nvoid f(int n) { int a[40] = {}; if (n == 0) throw std::runtime_error(\"x\"); f(n - 1 + a[n]); }\nint g(int n) { char b[3000]; memset(b, 0, sizeof b); return b[n]; }",
        "try { f(20); } catch (const std::exception &) {}\nn += g(n);",
    ),
    (
        "streams.cpp",
        "#include <iostream>\n#include <map>\n#include <memory>\nstd::map<int, std::unique_ptr<int>> all;",
        "std::ios::sync_with_stdio(false);\nall[n] = std::make_unique<int>(n);",
    ),
    (
        "threads.cpp",
        "#include <thread>\nthread_local int *own;",
        "own = new int;\nstd::thread([] { delete new int; }).join();",
    ),
];

#[test]
fn each_mistake_is_named_with_its_line_at_both_levels() {
    if !have(&["gcc", "g++"]) {
        return;
    }
    let bench = problem(RULES);
    let sources = MISTAKES.map(|(_, before, mistake, _)| native(before, mistake));
    let files = Vec::from_iter(
        MISTAKES
            .iter()
            .zip(&sources)
            .map(|(it, source)| (it.0, &**source)),
    );
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|it| has_level(it))
    {
        let results = run(&bench, &["--sandbox", level], &files);
        for ((result, (name, source)), (.., words)) in results.iter().zip(&files).zip(MISTAKES) {
            let (rule, points) = if words.starts_with("lost") {
                ("leaks", 5)
            } else {
                ("memory", 10)
            };
            let expected = format!("{rule} {name}:{} -{points}", marked_line(source));
            assert_eq!(deductions(result), [expected], "{level}: {result:#}");
            assert_shows(&result["deductions"][0]["message"], &[words], &[]);
            assert_eq!(
                (verdicts(result), &result["score"]),
                ("AC AC".into(), &json!(100 - points)),
                "{name}"
            );
        }
    }
}

#[test]
fn right_programs_lose_nothing_at_both_levels() {
    if !have(&["gcc", "g++", "python3"]) {
        return;
    }
    let bench = problem(RULES);
    let sources = INNOCENT.map(|(_, before, body)| native(before, body));
    let mut files = Vec::from_iter(
        INNOCENT
            .iter()
            .zip(&sources)
            .map(|(it, source)| (it.0, &**source)),
    );
    files.push(("other.py", "print(2 * int(input()))"));
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|it| has_level(it))
    {
        for result in run(&bench, &["--sandbox", level], &files) {
            let seen = (&result["score"], &result["deductions"], &result["notes"]);
            assert_eq!(
                seen,
                (&json!(100), &json!([]), &json!([])),
                "{level}: {result:#}"
            );
        }
    }
}

#[test]
fn a_checking_run_decides_no_limit() {
    if !have(&["gcc"]) {
        return;
    }
    // With room around each block, these take several times the limit.
    let bench = problem(&format!("limits.memory = '24MB'\n{RULES}"));
    let source = native(
        "void *all[400000];",
        "for (int i = 0; i < 400000; i++) ((void *volatile *)all)[i] = malloc(17);",
    );
    let result = &run(&bench, &[], &[("many.c", &source)])[0];
    assert_eq!(
        (verdicts(result), &result["score"]),
        ("AC AC".into(), &json!(100))
    );
}

#[test]
fn a_compiler_without_sanitizers_is_a_judge_error_and_no_pass() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = problem(RULES);
    let compile = r#"["sh", "-c", "gcc -o program $(echo \"$@\" | sed 's/-fsanitize=[a-z,]*//')", "sh", "{sources}"]"#;
    bench.write(
        "judge.toml",
        format!("[languages.c]\ncompile = {compile}\n"),
    );
    let result = &run(&bench, &[], &[("right.c", &native("", ""))])[0];
    assert_eq!(
        (&result["verdict"], &result["score"]),
        (&json!("JE"), &json!(null))
    );
    assert_shows(
        &result["message"],
        &["the rule `memory` cannot be checked", "libasan"],
        &[],
    );
    assert_eq!(verdicts(result), "AC AC");

    bench.write("problems/p/problem.toml", "");
    let result = &run(&bench, &[], &[("crash.c", &native("", "abort();"))])[0];
    assert_eq!(
        (verdicts(result), &result["cases"][0]["location"]),
        ("RE RE".into(), &json!(null))
    );
}

#[test]
fn a_students_own_makefile_is_checked() {
    if !have(&["gcc", "make"]) {
        return;
    }
    let bench = problem(&format!(
        "[build]\ncommand = ['make']\nprogram = 'twice'\n{RULES}"
    ));
    let makefile = "CC = gcc\ntwice: main.o src/list.o\n\t$(CC) -static -O2 -s -o $@ $^\n";
    let list = "#include <stdlib.h>\nvoid *make(void) {\n  return malloc(3); // here\n}\n";
    let files = [
        ("a/Makefile", makefile),
        ("a/main.c", &native("void *make(void);", "make();")),
        ("a/src/list.c", list),
    ];
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|it| has_level(it))
    {
        let result = &run(&bench, &["--sandbox", level], &files)[0];
        assert_eq!(deductions(result), ["leaks src/list.c:3 -5"], "{result:#}");
    }
}

const STACK: &str = "#include <stdlib.h>
typedef struct Node { int value; struct Node *next; } Node;
Node *push(Node *top, int value) { Node *node = malloc(sizeof *node); *node = (Node){value, top}; return node; }
int pop(Node **top) { Node *node = *top; int value = node->value; *top = node->next; FREE return value; }
";

#[test]
fn what_a_call_in_c_still_holds_is_no_leak() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = Bench::workspace();
    bench.write("problems/p/problem.toml", RULES);
    let cases = "[[case]]\nsetup = 'Node *s = push(push(0, 1), 2)'\ncall = 'pop(&s)'\nreturns = '2'\n\
                 [[case]]\ncall = 'push(0, 1) != 0'\nreturns = '1'\n";
    bench.write("problems/p/cases/sample/cases.toml", cases);
    let (right, leaking) = (
        STACK.replace("FREE", "free(node);"),
        STACK.replace("FREE", ""),
    );
    // The second case drops its node by itself, which the reference shows.
    bench.write("problems/p/solutions/accepted/stack.c", &right);
    let results = run(&bench, &[], &[("right.c", &right), ("leaking.c", &leaking)]);
    assert_eq!(deductions(&results[0]), [""; 0]);
    assert_eq!(deductions(&results[1]), ["leaks leaking.c:3 -5"]);
}

#[test]
fn a_leak_in_the_teachers_driver_costs_no_student() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = problem(RULES);
    bench.write(
        "problems/p/provided/main.c",
        native("int *make(void);", "make();"),
    );
    let make = "#include <stdlib.h>\nint *make(void) { return malloc(4); }\n";
    bench.write("problems/p/solutions/accepted/make.c", make);
    assert_eq!(run(&bench, &[], &[("make.c", make)])[0]["score"], 100);
    bench
        .judge(&["verify", "p"])
        .exits(1)
        .prints("breaks the rule `leaks`");
}

#[test]
fn each_test_of_a_suite_is_checked() {
    let has_gtest = std::path::Path::new("/usr/include/gtest/gtest.h").exists();
    if !have(&["g++"]) || !available("GoogleTest", has_gtest) {
        return;
    }
    let bench = Bench::workspace();
    bench.write(
        "problems/p/problem.toml",
        format!("[suite]\nkind = 'googletest'\n{RULES}"),
    );
    let tests = "#include <gtest/gtest.h>\n#include \"box.h\"\n\
                 TEST(Box, Holds) { Box box; EXPECT_EQ(box.get(), 7); }\n";
    bench.write("problems/p/tests/box_test.cpp", tests);
    let class = |rest: &str| {
        format!(
            "#include <stdexcept>\nstruct Box {{\n  int *value; Box() : value(new int(7)) {{}}\n{rest}\n}};\n"
        )
    };
    let get = "int get() { return *value; }";
    let free = "~Box() { delete value; }";
    let sources = [
        class(&format!("{get}\n{free}")),
        class(get),
        class(&format!(
            "int get() {{ throw std::runtime_error(\"no\"); }}\n{free}"
        )),
    ];
    let files = [
        ("a/box.h", &*sources[0]),
        ("b/box.h", &sources[1]),
        ("c/box.h", &sources[2]),
    ];
    let results = run(&bench, &[], &files);
    assert_eq!(results[0]["score"], 100, "{:#}", results[0]);
    assert_eq!(deductions(&results[1]), ["leaks box.h:3 -5"]);
    assert_eq!(
        results[2]["cases"][0]["location"],
        json!({"file": "box.h", "line": 4})
    );
}

#[test]
fn undefined_behaviour_neither_hides_a_leak_nor_makes_one_up() {
    if !have(&["gcc"]) {
        return;
    }
    let overflow = "volatile int big = n * 2000000000;";
    let leaking = native("", &format!("{overflow}\nvoid *volatile p = malloc(3);"));
    let files = [("a.c", &*native("", overflow)), ("b.c", &leaking)];
    let results = run(&problem(RULES), &[], &files);
    assert_eq!(deductions(&results[0]), ["memory a.c:8 -10"]);
    assert_eq!(
        deductions(&results[1]),
        ["memory b.c:8 -10", "leaks b.c:9 -5"]
    );
    assert_shows(
        &results[1]["deductions"][1]["message"],
        &["3 bytes in 1 block"],
        &[],
    );
}

#[test]
fn a_constant_that_is_never_defined_can_be_checked() {
    if !have(&["g++"]) {
        return;
    }
    let before = "#include <utility>\nstruct Stack { static const int SIZE = 9; };\n\
                  const int &least(const int &a, const int &b) { return a < b ? a : b; }";
    let source = native(before, "n = least(n, Stack::SIZE);");
    let result = &run(&problem(RULES), &[], &[("a.cpp", &source)])[0];
    assert_eq!(result["score"], 100, "{result:#}");
}

#[test]
fn a_makefile_may_strip_its_program_and_name_its_compiler_by_path() {
    let has_gcc = std::path::Path::new("/usr/bin/gcc").exists();
    if !have(&["make", "strip"]) || !available("/usr/bin/gcc", has_gcc) {
        return;
    }
    let bench = problem(&format!(
        "[build]\ncommand = ['make']\nprogram = 'twice'\n{RULES}"
    ));
    let makefile = "CC=/usr/bin/gcc\ntwice: main.c\n\t$(CC) -o $@ $^\n\tstrip $@\n";
    let main = native("", "void *volatile p = malloc(3);");
    let result = &run(
        &bench,
        &[],
        &[("a/Makefile", makefile), ("a/main.c", &main)],
    )[0];
    assert_eq!(deductions(result), ["leaks main.c:8 -5"], "{result:#}");
}
