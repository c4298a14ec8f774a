//! Programs whose `main` is not run, because the teacher's code calls `tested`.

use super::check::{Row, check, check_in};
use crate::language::usage::Setting;

fn check_tested(file: &str, rows: &[Row]) {
    let setting = Setting {
        teachers_words: Some(["tested", "main"].into()),
        ..Setting::default()
    };
    check_in(&setting, file, rows);
}

#[test]
fn tests_may_call_what_main_does_not() {
    let text = "def tested(n): tested(n)\nprint(1)";
    check("a.py", &[(text, "-recursion")]);
    check_tested("a.py", &[(text, "+recursion")]);
}

#[test]
#[rustfmt::skip]
fn a_students_own_tryouts_are_not_run() {
    check_tested("a.py", &[
        ("def tested(a): return help_(a)\ndef help_(a): return sorted(a)\nif __name__ == '__main__':\n  for a in [[1]]: print(max(tested(a)))", "+sorted ~loop ~max ~list -min"),
        ("def tested(a): pass\ndef try_it():\n  while 1: tested(lambda: sum([]))\ndef main(): try_it()\nif __name__ == '__main__': main()", "~loop ~sum"),
        ("def tested(a): return TABLE[0](a)\ndef f(a): return sorted(a)\nTABLE = [f, lambda a: max(a)]\nfor i in TABLE: pass", "+sorted +max +loop"),
        ("class A:\n  def __init__(s): s.a = sorted('')\n  def __len__(s): return max(1, 2)\n  def tested(s): s.inner()\n  def inner(s): min(1, 2)", "+sorted +max +min"),
        ("def tested(name): globals()[name]()\ndef f(): sorted('')", "+sorted"),
    ]);
    check_tested("a.c", &[
        ("int tested(char *s) { return strlen(s); }\nvoid show(void) { for (;;); }\nint unused_0_main() { show(); qsort(0, 0, 0, 0); }", "+strlen ~loop ~qsort"),
        ("int tested();\nint compare() { while (1); }\nint tested() { qsort(0, 0, 0, compare); }", "+loop +qsort"),
    ]);
    check_tested("A.java", &[
        ("import java.util.*; class A { Stack<A> s; void tested() {}\npublic static void main(String[] a) { for (;;) new ArrayDeque<A>(); } }", "+Stack ~ArrayDeque ~loop"),
    ]);
    check_tested("a.js", &[
        ("function tested(a) { console.log(a.length); return new Set(a); }\nfor (const a of [1]) console.log(tested([a].sort()));", "+Set ~loop ~sort"),
        ("function A() {}\nA.prototype.tested = function () { console.log(new Map()); };\nif (require.main === module) { while (1); }", "+Map ~loop"),
        ("const tested = (a) => helper(a);\nconst helper = (a) => { while (a); };", "+loop"),
        ("function f() { while (1); }\nmodule.exports = { tested: f, other() {} };", "+loop"),
        ("module.exports = { tested: function f() { while (1); } };", "+loop"),
        ("const tested = function f() { while (1); };", "+loop"),
    ]);
}

#[test]
fn a_macro_that_the_build_names_may_be_defined() {
    let text = "int main() {\n#ifndef OWN\nqsort(0, 0, 0, 0);\n#else\nfor (;;);\n#endif\n}";
    check("a.c", &[(text, "+qsort -loop")]);
    let setting = Setting {
        build_words: ["OWN"].into(),
        ..Setting::default()
    };
    check_in(&setting, "a.c", &[(text, "?qsort ?loop")]);
}
