//! What `forbid` and `require` see in each language, through the whole command.

use super::*;

const NO_QUEUE: &str = "[[rules]]\nname = 'queue'\ncost = 10\n\
                        forbid = ['java.util.ArrayDeque', 'collections.deque', 'std::deque', 'Array.prototype.shift']\n";
const RECURSIVE: &str = "[[rules]]\nname = 'recursive'\nrequire = ['recursion']\ncost = 10\n";

/// The first program breaks the rule on its marked line, and the second only looks as if it did.
fn only_the_first_breaks_the_ban(extension: &str, guilty: &str, innocent: &str) {
    let names = ["a", "b"].map(|stem| format!("{stem}.{extension}"));
    let files = [(names[0].as_str(), guilty), (names[1].as_str(), innocent)];
    let results = run(&problem(NO_QUEUE), &[], &files);
    let expected = format!("queue {}:{} -10", names[0], marked_line(guilty));
    assert_eq!(deductions(&results[0]), [expected]);
    assert_eq!(results[1]["score"], 100);
}

#[test]
fn python_is_seen_through_an_alias() {
    if !have(&["python3"]) {
        return;
    }
    only_the_first_breaks_the_ban(
        "py",
        "from collections import deque as 큐\nq = 큐([int(input())]) # here\nprint(2 * q[0])\n",
        "import collections\nclass deque(list): pass # collections.deque\nprint(2 * deque([int(input())])[0])\n",
    );
}

#[test]
fn java_is_seen_through_a_wildcard() {
    if !have(&["javac", "java"]) {
        return;
    }
    let guilty = "import java.util.*;\nclass Main { public static void main(String[] args) {\n\
                  Object queue = new ArrayDeque<Integer>(); // here\n\
                  System.out.println(2 * new Scanner(System.in).nextInt()); } }\n";
    only_the_first_breaks_the_ban(
        "java",
        guilty,
        &format!("{guilty}class ArrayDeque<T> {{}}\n"),
    );
}

#[test]
fn cpp_is_seen_through_a_macro_and_a_typedef() {
    if !have(&["g++"]) {
        return;
    }
    let before = "#include <deque>\nusing namespace std;\ntypedef deque<int> dq;\n#define QUEUE dq";
    only_the_first_breaks_the_ban(
        "cpp",
        &native(before, "QUEUE q; // here"),
        &native(before, "int deque = n; n = deque;"),
    );
}

#[test]
fn javascript_tells_an_array_from_an_own_class() {
    if !have(&["node"]) {
        return;
    }
    let read = "const n = Number(require('fs').readFileSync(0, 'utf8'));\n";
    only_the_first_breaks_the_ban(
        "js",
        &format!("{read}console.log(2 * [n].shift()); // here\n"),
        &format!(
            "{read}class Q {{ shift() {{ return n; }} }}\nconsole.log(2 * new Q().shift());\n"
        ),
    );
}

#[test]
fn recursion_counts_only_if_something_calls_it() {
    if !have(&["python3"]) {
        return;
    }
    let twice = "def twice(n): return n and 2 + twice(n - 1)\n";
    let called = format!("{twice}print(twice(int(input())))\n");
    let idle = format!("{twice}print(2 * int(input()))\n");
    let results = run(
        &problem(RECURSIVE),
        &[],
        &[("a.py", &called), ("b.py", &idle)],
    );
    assert_eq!([&results[0]["score"], &results[1]["score"]], [100, 90]);

    let bench = Bench::workspace();
    bench.write("problems/p/problem.toml", RECURSIVE);
    let case = "[[case]]\nname = 'two'\ncall = 'twice(2)'\nreturns = '4'\n";
    bench.write("problems/p/cases/cases.toml", case);
    let tried = format!("{twice}if __name__ == '__main__': print('ready')\n");
    assert_eq!(run(&bench, &[], &[("a.py", &tried)])[0]["score"], 100);
}

#[test]
fn a_provided_file_may_use_what_is_banned() {
    if !have(&["python3"]) {
        return;
    }
    let bench = problem(NO_QUEUE);
    let helper = "from collections import deque\ndef read(): return deque([int(input())])\n";
    bench.write("problems/p/provided/helper.py", helper);
    let program = "from helper import read\nprint(2 * read().popleft())\n";
    assert_eq!(run(&bench, &[], &[("a.py", program)])[0]["score"], 100);
}

#[test]
fn verify_suggests_the_name_that_was_meant() {
    let bench = problem("[[rules]]\nname = 'queue'\nforbid = ['std::dequeue']\n");
    let printed = bench.judge(&["verify", "p"]).exits(1);
    printed.prints("Did you mean `std::deque`?");
}

#[test]
fn a_main_that_the_calls_do_not_run_breaks_no_ban() {
    if !have(&["python3", "gcc", "node", "javac"]) {
        return;
    }
    let bench = Bench::workspace();
    let rule = "[[rules]]\nname = 'r'\nforbid = ['loop', 'eval']\ncost = 10\n";
    bench.write("problems/p/problem.toml", rule);
    let case = "[[case]]\nname = 'two'\ncall = 'twice(2)'\nreturns = '4'\n";
    bench.write("problems/p/cases/cases.toml", case);
    let c =
        "int twice(int n) { return 2 * n; }\nvoid show() { for (;;); }\nint main() { show(); }\n";
    let python =
        "def twice(n): return 2 * n\nif __name__ == '__main__':\n    for i in [1]: print(i)\n";
    let java = "class A { static int twice(int n) { return 2 * n; }\npublic static void main(String[] a) { for (;;); } }\n";
    let files = [
        ("a.c", c),
        ("a.py", python),
        ("A.java", java),
        ("a.js", "function twice(n) { return 2 * n; }\n"),
        ("b.c", &c.replace("2 * n;", "2 * n; show();")),
        ("b.py", &python.replace("2 * n", "sum(n for _ in 'ab')")),
        ("B.java", &java.replace("return", "for (;;) return")),
        ("b.js", "function twice(n) { for (;;) return 2 * n; }\n"),
    ];
    let results = run(&bench, &[], &files);
    let scores = Vec::from_iter(results.iter().map(|it| &it["score"]));
    assert_eq!(scores, [100, 100, 100, 100, 90, 90, 90, 90]);
    assert_shows(
        &results[0]["notes"],
        &["`loop` at a.c:2", "not seem to run"],
        &[],
    );
    assert_eq!(results[3]["notes"], json!([]));

    let case = "[[case]]\nname = 'all'\ncall = 'main()'\nreturns = '[1]'\n";
    bench.write("problems/p/cases/cases.toml", case);
    let whole = "def main(): return [i for i in [1]]\n";
    assert_eq!(run(&bench, &[], &[("c.py", whole)])[0]["score"], 90);
}

#[test]
fn a_main_that_the_teachers_driver_replaces_breaks_no_ban() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = problem("[[rules]]\nname = 'r'\nforbid = ['loop']\ncost = 10\n");
    let driver = native("void work(void);", "work();");
    bench.write("problems/p/provided/main.c", driver);
    let files = [
        ("a.c", "void work(void) {}\nint main() { for (;;); }\n"),
        ("b.c", "void work(void) { for (;;) return; }\n"),
    ];
    let results = run(&bench, &[], &files);
    assert_eq!([&results[0]["score"], &results[1]["score"]], [100, 90]);
}

#[test]
fn what_a_makefile_leaves_out_breaks_no_ban() {
    if !have(&["gcc", "make"]) {
        return;
    }
    let bench = problem(
        "[build]\ncommand = ['make']\nprogram = 'twice'\n\
         [[rules]]\nname = 'r'\nforbid = ['qsort']\ncost = 10\n",
    );
    let makefile = "twice: main.c list.c\n\tcc -DOWN -o $@ $^\ncheck: test.c\n\tcc -o $@ $^\n";
    let sorts = "#include <stdlib.h>\nvoid sort(void) { qsort(0, 0, 1, 0); }\n";
    let (main, test) = (native("", ""), native("", "qsort(0, 0, 1, 0);"));
    let files = [
        ("a/Makefile", makefile),
        ("a/main.c", &main),
        ("a/test.c", &test),
        ("a/list_old.c", sorts),
        ("a/list.c", &format!("#ifndef OWN\n{sorts}#endif\n")),
        ("b/Makefile", makefile),
        ("b/main.c", &main),
        ("b/test.c", &test),
        ("b/list.c", sorts),
    ];
    let results = run(&bench, &[], &files);
    assert_eq!(results[0]["score"], 100, "{:#}", results[0]);
    assert_eq!(deductions(&results[1]), ["r list.c:2 -10"]);
}

#[test]
fn a_rule_for_python_holds_on_pypy() {
    if !have(&["pypy3"]) {
        return;
    }
    let bench = problem(&format!("{NO_QUEUE}languages = ['python']\n"));
    let program = "#!/usr/bin/env pypy3\nimport collections\nprint(2 * collections.deque([int(input())])[0])\n";
    let result = &run(&bench, &["--language", "pypy"], &[("a.py", program)])[0];
    assert_eq!(deductions(result), ["queue a.py:3 -10"]);
}
