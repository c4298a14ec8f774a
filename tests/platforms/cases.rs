//! Each kind of case works on every system.

use crate::*;

#[test]
fn prompts_are_told_from_answers() {
    let in_c =
        r#"printf("A: "); scanf("%d", &a); printf("B: "); scanf("%d", &b); printf("%d\n", a + b);"#;
    let cpp = r#"#include <iostream>
        int main() { std::ios::sync_with_stdio(false); std::cin.tie(0); int a, b;
        std::cout << "첫째: "; std::cin >> a; std::cout << "둘째: "; std::cin >> b; std::cout << a + b; }"#;
    let in_java = r#"System.out.print("A: "); int a = in.nextInt(); System.out.print("B: ");
        System.out.println(a + in.nextInt());"#;
    let sleeper = "import time\ntime.sleep(0.5); a = input('A: '); time.sleep(0.5); print(int(a) + int(input('B: ')))";
    for system in systems() {
        system.check(
            &sum("checker.prompts = 'ignore'"),
            &[
                ("a.c", &c(in_c), "AC"),
                ("wrong.c", &c(&in_c.replace('+', "*")), "WA"),
                (
                    "habits.c",
                    &c(&in_c.replace("&a);", "&a); fflush(stdin); rewind(stdin);")),
                    "AC",
                ),
                ("a.cpp", cpp, "AC"),
                ("Main.java", &java(in_java), "AC"),
                ("sleeper.py", sleeper, "AC"),
            ],
        );
        let screen = [
            ("cases/sample/1.in", "1\n2\n"),
            ("cases/sample/1.out", "A: 1\nB: 2\n3\n"),
        ];
        let bench = problem("limits.time = '3s'\nrun.terminal = true", &screen);
        system.check(
            &bench,
            &[("a.c", &c(in_c), "AC"), ("sleeper.py", sleeper, "AC")],
        );
    }
}

#[test]
fn an_interactor_talks_with_the_program() {
    let interactor = "import sys\nsecret = int(open(sys.argv[1]).read())\nfor _ in range(200):
    guess = int(input())\n    print('yes' if guess == secret else 'no', flush=True)
    if guess == secret: sys.exit(42)\nsys.exit(43)";
    let settings =
        "limits.time = '3s'\n[checker]\nkind = 'kattis'\nprogram = 'judge.py'\ninteractive = true";
    let files = [("judge.py", interactor), ("cases/sample/1.in", "150\n")];
    let guesser = |step: u32| {
        c(&format!(
            r#"char reply[9] = "no"; for (a = 0; *reply == 'n'; a += {step}) {{
               printf("%d\n", a); fflush(stdout); if (scanf("%8s", reply) != 1) break; }}"#
        ))
    };
    for system in systems() {
        let rows = [
            ("right.c", &*guesser(1), "AC"),
            ("wrong.c", &guesser(7), "WA"),
            ("crash.c", &c("abort();"), "RE"),
        ];
        system.check(&problem(settings, &files), &rows);
    }
}

#[test]
fn a_function_that_is_missing_costs_only_its_calls() {
    let list =
        "[[case]]\ncall = 'twice(2)'\nreturns = '4'\n[[case]]\ncall = 'half(2)'\nreturns = '1'";
    let native = "int twice(int n) { return 2 * n; }\n";
    for system in systems() {
        system.check(
            &problem("limits.time = '3s'", &[("cases/sample/cases.toml", list)]),
            &[
                ("a.c", native, "AC CE"),
                (
                    "a.cpp",
                    &format!("{native}int half(int n) {{ return n; }}"),
                    "AC WA",
                ),
                (
                    "a.py",
                    "def twice(n): return 2 * n\ndef half(n): return n // 2\n",
                    "AC AC",
                ),
                (
                    "a.js",
                    "function twice(n) { return 2 * n; }\nfunction half(n) { return n; }",
                    "AC WA",
                ),
            ],
        );
    }
}

#[test]
fn an_exception_in_cpp_is_known_by_its_bases() {
    let list = "[[case]]\ncall = 'fail()'\nraises = 'std::logic_error'\n[[case]]\ncall = 'fail()'\nraises = 'std::bad_alloc'";
    let source = "#include <stdexcept>\nstruct Tag { int id; };
        struct Empty : Tag, std::out_of_range { Empty() : out_of_range(\"\") {} };\nint fail() { throw Empty(); }";
    for system in systems() {
        let bench = problem("limits.time = '3s'", &[("cases/sample/cases.toml", list)]);
        system.check(&bench, &[("a.cpp", source, "AC WA")]);
    }
}

#[test]
fn suites_run_with_their_frameworks() {
    let unittest = "import unittest\nfrom calc import twice\nclass T(unittest.TestCase):
    def test_a(self): self.assertEqual(twice(2), 4)\n    def test_b(self): self.assertEqual(twice(3), 6)";
    let pytest = "from calc import twice\ndef test_a(): assert twice(2) == 4\ndef test_b(): assert twice(3) == 6";
    let junit = "import org.junit.*; public class CalcTest {
        @Test public void a() { Assert.assertEquals(4, Calc.twice(2)); }
        @Test public void b() { Assert.assertEquals(6, Calc.twice(3)); } }";
    let suite = |kind: &str, name: &str, tests: &str| {
        problem(
            &format!("limits.time = '5s'\nsuite.kind = '{kind}'"),
            &[(name, tests)],
        )
    };
    for system in systems() {
        for (kind, tests) in [("unittest", unittest), ("pytest", pytest)] {
            let bench = suite(kind, "tests/sample/test_calc.py", tests);
            system.check(
                &bench,
                &[("calc.py", "def twice(n): return n * n", "AC WA")],
            );
        }
        let bench = suite("junit", "tests/sample/CalcTest.java", junit);
        for jar in ["junit4.jar", "hamcrest.jar"] {
            let bytes = std::fs::read(format!("/usr/share/java/{jar}")).unwrap();
            bench.write(format!("problems/p/provided/{jar}"), bytes);
        }
        let calc = "public class Calc { static int twice(int n) { return n * n; } }";
        system.check(&bench, &[("Calc.java", calc, "AC WA")]);
    }
}

#[test]
fn a_problems_own_build_and_its_rules_apply() {
    let settings = "[build]\ncommand = [['gcc', '-c', 'sum.c'], ['gcc', '-o', 'sum', 'sum.o']]\nprogram = 'sum'
        [[rules]]\nname = 'no jumps'\nforbid = ['goto']\ncost = 10\n[[rules]]\nname = 'tidy'\ncheck = 'leaks'";
    for system in laptops() {
        let bench = sum(settings);
        bench.write("sum.c", c(&format!("goto add; add: {ADD}")));
        let run = system.judge(&bench, &["run", "p", "sum.c", "--format", "json"]);
        let result = &run.json()["results"][0];
        assert_eq!(result["verdict"], "AC", "{system:?}: {result:#}");
        assert_eq!(result["deductions"][0]["name"], "no jumps", "{system:?}");
        assert_shows(&result["notes"], &["memory checks work only on Linux"], &[]);
    }
}
