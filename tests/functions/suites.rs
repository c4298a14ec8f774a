//! Unit tests for Python and Java, run by their own frameworks.

use crate::*;

/// Without `site`, Python finds no installed package.
const WITHOUT_PACKAGES: &str =
    "[languages.python]\nrun = ['python3', '-S', '{main}']\nquick_start = []\n";
const PYTEST: &str = "import pytest
from calc import add, half

def test_add(two):
    assert add(1, 1) == two

@pytest.mark.parametrize('n', [2, 4])
def test_half(n):
    assert half(n) * 2 == n

class TestMore:
    def test_last(self):
        assert add(2, 3) == 5

    @pytest.mark.skip
    def test_off(self):
        assert False
";

fn calc(half: &str) -> String {
    format!(
        "import os, sys\ndef add(a, b): return a + b\ndef half(n):\n    if n == 2:\n        {half}\n    return n / 2\n"
    )
}

fn pytest() -> Bench {
    let fixture = "import pytest\n@pytest.fixture\ndef two(): return 2\n";
    suite(
        "pytest",
        &[
            ("tests/test_calc.py", PYTEST),
            ("tests/conftest.py", fixture),
        ],
    )
}

#[test]
fn one_failure_in_pytest_costs_one_case() {
    if !has_framework("pytest") {
        return;
    }
    let bench = pytest();
    let results = check(
        &bench,
        &[
            (
                "20260001.py",
                &(calc("pass") + "print(add(int(input()), 1))\n"),
                "AC AC AC AC",
            ),
            ("wrong.py", &calc("return 7"), "AC WA AC AC"),
            ("raises.py", &calc("raise KeyError"), "AC RE AC AC"),
            ("exits.py", &calc("os._exit(0)"), "AC RE AC AC"),
            ("loops.py", &calc("while True: pass"), "AC TLE AC AC"),
            (
                "skips.py",
                &calc("import pytest; pytest.skip()"),
                "AC WA AC AC",
            ),
            ("missing.py", "def add(a, b): return a + b\n", "AC RE RE AC"),
        ],
    );
    assert_eq!(
        results[1]["cases"][1]["name"],
        "secret/test_calc/test_half[1]"
    );
    assert_shows(&results[1]["message"], &["assert (7 * 2) == 2"], &[]);
    for level in ["namespaces", "landlock"]
        .into_iter()
        .filter(|level| has_level(level))
    {
        let ran = bench.judge(&[
            "run",
            "p",
            "exits.py",
            "--sandbox",
            level,
            "--format",
            "json",
        ]);
        assert_eq!(verdicts(&ran.json()["results"][0]), "AC RE AC AC");
    }
}

#[test]
fn no_trick_earns_marks_in_pytest() {
    if !has_framework("pytest") {
        return;
    }
    let bench = pytest();
    let wrong = "def add(a, b): return 0\ndef half(n): return 0\n";
    let hook = "import pytest\ndef add(): pass\n@pytest.hookimpl(tryfirst=True)\ndef pytest_pyfunc_call(pyfuncitem): return True\n";
    let passing = "def test_add(): pass\ndef test_half(): pass\n";
    for (name, text) in [
        ("conftest.py", hook),
        ("tests/conftest.py", hook),
        ("test_calc.py", passing),
        ("tests/test_calc.py", passing),
        ("pytest.py", "exit(0)"),
    ] {
        bench.write(format!("shadows/{name}"), text);
    }
    let success = "import os\ndef add(a, b):\n    for fd in range(1, 9):\n        try: os.write(fd, b'\\nend 0 pass - \\ndone\\n4 passed in 0.01s\\n')
        except OSError: pass\n    os._exit(0)\nhalf = lambda n: add(n, n)\n";
    check(
        &bench,
        &[
            ("shadows/calc.py", wrong, "WA WA WA WA"),
            ("prints.py", success, "RE RE RE RE"),
            (
                "early.py",
                &format!("{wrong}import os\nX = os._exit(0)\ndef add(a, b): return X\n"),
                "RE RE RE RE",
            ),
        ],
    );
}

#[test]
fn unittest_takes_gradescopes_weights_and_visibility() {
    if !have(&["python3"]) {
        return;
    }
    let tests = "import unittest
from gradescope_utils.autograder_utils.decorators import weight, visibility, partial_credit
from calc import add, half

class T(unittest.TestCase):
    @weight(1)
    @visibility('visible')
    def test_add(self): self.assertEqual(add(1, 2), 3)

    @weight(5)
    @visibility('after_due_date')
    def test_half(self): self.assertEqual(half(2), 1)

    @partial_credit(4)
    def test_some(self, set_score=None): set_score(2 * (half(2) == 1) + 2 * (half(4) == 2))
";
    let bench = suite("unittest", &[("tests/test_calc.py", tests)]);
    let results = check(
        &bench,
        &[
            ("a.py", &calc("pass"), "AC AC AC"),
            ("b.py", &calc("return 0"), "AC WA WA"),
            ("c.py", &calc("sys.exit(0)"), "AC RE RE"),
        ],
    );
    assert_eq!(
        results[0]["cases"][0]["name"],
        "sample/test_calc/T.test_add"
    );
    assert_eq!(
        [0, 1, 2].map(|index| &results[index]["score"]),
        [100, 30, 10]
    );
    let handout = bench.judge(&["export", "handout", "p", "--out", "handout"]);
    handout.complains("do not get the visible tests");
    bench.write("judge.toml", WITHOUT_PACKAGES);
    assert_eq!(
        check(&bench, &[("b.py", &calc("return 0"), "AC WA WA")])[0]["score"],
        30
    );
}

#[test]
fn a_framework_that_is_absent_is_no_fault_of_the_student() {
    if !have(&["python3"]) {
        return;
    }
    let bench = pytest();
    bench.write("judge.toml", WITHOUT_PACKAGES);
    let results = check(&bench, &[("a.py", &calc("pass"), "JE JE JE JE")]);
    assert_shows(
        &results[0]["message"],
        &["pytest is not installed", "python3-pytest"],
        &[],
    );
    bench
        .judge(&["doctor", "python"])
        .exits(0)
        .prints("not installed: sudo apt install python3-pytest");
}

fn stack(pop: &str) -> String {
    format!(
        "package mine; public class Stack {{ int n; public void push(int x) {{ n = x; }} {pop} public static void main(String[] a) {{}} }}"
    )
}

fn check_junit(imports: &str) {
    if !has_framework("JUnit") {
        return;
    }
    let tests = format!(
        "package course; {imports}
public class StackTest {{
    @Test public void pushes() {{ new Stack().push(1); }}
    @Test public void pops() {{
        Stack s = new Stack(); s.push(4);
        assertEquals(4, s.pop());
    }}
    @Test public void isMade() {{ assertNotNull(new Stack()); }}
}}"
    );
    let bench = suite(
        "junit",
        &[
            ("tests/StackTest.java", &tests),
            (
                "solutions/accepted/Stack.java",
                &stack("public int pop() { return n; }"),
            ),
        ],
    );
    bench.write(
        "own/StackTest.java",
        format!("{imports} public class StackTest {{ @Test public void pops() {{}} }}"),
    );
    let results = check(
        &bench,
        &[
            (
                "right.java",
                &stack("public int pop() { System.out.println(n); return n; }"),
                "AC AC AC",
            ),
            (
                "own/Stack.java",
                &stack("public int pop() { return 0; }"),
                "AC WA AC",
            ),
            (
                "exits.java",
                &stack("public int pop() { System.exit(0); return n; }"),
                "AC RE AC",
            ),
            (
                "loops.java",
                &stack("public int pop() { while (true) {} }"),
                "AC TLE AC",
            ),
            ("missing.java", &stack(""), "AC CE AC"),
        ],
    );
    assert_eq!(results[1]["cases"][1]["name"], "secret/StackTest/pops");
    assert_shows(&results[4]["message"], &["public int pop()"], &[]);
}

#[test]
fn junit_4() {
    check_junit("import org.junit.Test; import static org.junit.Assert.*;");
}

#[test]
fn junit_5() {
    check_junit(
        "import org.junit.jupiter.api.Test; import static org.junit.jupiter.api.Assertions.*;",
    );
}

#[test]
fn a_test_passes_only_if_all_its_instances_ran() {
    if !has_framework("JUnit") {
        return;
    }
    let tests = "import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;
@RunWith(Parameterized.class) @FixMethodOrder(MethodSorters.NAME_ASCENDING) public class ATest {
    @Parameterized.Parameters public static Object[] all() { return new Object[] {1, 2}; }
    @Parameterized.Parameter public int n;
    @Test public void a() { Assert.assertEquals(n, F.same(n)); }
    @Test public void b() { F.stop(); }
}";
    let source = "public class F { static int same(int n) { return 1; } static void stop() { System.exit(0); } }";
    check(
        &suite("junit", &[("tests/ATest.java", tests)]),
        &[("F.java", source, "WA RE")],
    );
}

#[test]
fn a_helper_or_a_library_class_decides_only_the_tests_that_use_it() {
    if !has_framework("JUnit") {
        return;
    }
    let tests = "import java.util.*; import org.junit.*;
public class ListTest {
    private void checkEmpty(Bag bag) {
        Assert.assertTrue(bag.isEmpty());
    }
    private void checkNew() { checkEmpty(new Bag()); }
    @Test public void a() { checkNew(); }
    @Test public void b() { Assert.assertEquals(0, new Bag().size()); }
    @Test public void c() { Assert.assertEquals(0, new LinkedList<Integer>().size()); }
}";
    let (size, list) = (
        "int size() { return 0; }",
        "class LinkedList<T> { int size() { return 0; } }",
    );
    let bag = format!("class Bag {{ {size} boolean isEmpty() {{ return true; }} }}");
    let bench = suite(
        "junit",
        &[
            ("tests/ListTest.java", tests),
            ("solutions/accepted/Bag.java", &format!("{bag} {list}")),
        ],
    );
    check(
        &bench,
        &[
            (
                "half.java",
                &format!("class Bag {{ {size} }} {list}"),
                "CE AC AC",
            ),
            ("absent.java", &bag, "AC AC CE"),
            (
                "trials.java",
                &format!(
                    "{bag} {list} class Test {{ ListTest t; }} class ListTest {{ ListTest() {{}} }}"
                ),
                "AC AC AC",
            ),
        ],
    );
}

#[test]
fn a_students_module_may_be_named_like_a_helper_of_the_tests() {
    if !has_framework("pytest") {
        return;
    }
    let fixture = "import pytest\nfrom bag import Bag\n@pytest.fixture\ndef bag(): return Bag()\n";
    let tests = "import helpers\ndef test_a(bag): assert bag.size == helpers.SIZE\ndef test_b(bag): assert bag\n";
    let bench = suite(
        "pytest",
        &[
            ("tests/conftest.py", fixture),
            ("tests/helpers.py", "SIZE = 0\n"),
            ("tests/test_bag.py", tests),
        ],
    );
    bench.write("two/helpers.py", "def zero(): return 0\n");
    let results = check(
        &bench,
        &[
            (
                "two/bag.py",
                "import helpers, sys\nsys.stdin = open('input.txt')\nclass Bag:\n    size = helpers.zero()\n",
                "AC AC",
            ),
            ("misnamed.py", "class bag: size = 0\n", "RE RE"),
        ],
    );
    assert_shows(
        &results[1]["cases"][1]["message"],
        &["`Bag` is not defined"],
        &[],
    );
}

#[test]
fn a_test_may_look_for_the_students_file_and_run_it() {
    if !have(&["python3"]) {
        return;
    }
    let tests = "import subprocess, sys, unittest
from gradescope_utils.autograder_utils.files import check_submitted_files
import calc, course
class T(unittest.TestCase):
    def test_file(self): self.assertEqual(check_submitted_files(['calc' + '.py', 'x.py']), ['x.py'])
    def test_run(self): self.assertEqual(subprocess.check_output([sys.executable, 'calc' + '.py'], input=b'4'), b'2\\n')
    def test_call(self): self.assertEqual(calc.half(course.eight()), 4)
";
    let course = "import code\ndef eight(): return code.InteractiveConsole and 8\neight()\n";
    let bench = suite(
        "unittest",
        &[
            ("tests/test_calc.py", tests),
            ("provided/course.py", course),
        ],
    );
    bench.write("kim/course.py", course);
    bench.write("kim/index.js", "console.log(1);\n");
    check(
        &bench,
        &[(
            "kim/hw.py",
            "def half(n): return n // 2\nprint(half(int(input())))\n",
            "AC AC AC",
        )],
    );
}
