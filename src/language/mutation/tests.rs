use proptest::prelude::*;

use super::{Aim, Edit, Mismatch, Schema, blamed_for_flow, edits};
use crate::language::syntax::Grammar::{self, C, Cpp, Java, Python};

const SUM: &str = "#include <stdio.h>\nint a[1000];\nint main() {\n  int n, m; long long s = 0;\n  \
    scanf(\"%d %d\", &n, &m);\n  if (n == 0) puts(\"none\");\n  \
    for (int i = 0; i < n; i++) s += a[i] * m;\n  printf(\"sum is %lld\\n\", s);\n}\n";

#[track_caller]
fn assert_makes(source: &str, grammar: Grammar, aim: Aim, wanted: &[&str]) {
    let all = edits(source, grammar, aim);
    for part in wanted {
        assert!(!source.contains(part), "{part}");
        assert!(
            all.iter().any(|it| it.apply(source).contains(part)),
            "no {part}"
        );
    }
}

#[test]
fn every_kind_of_slip_is_made() {
    let wanted = [
        "i <= n",
        "a[i + 1]",
        "s -= a",
        "i < m",
        "int s = 0",
        "a[100];",
        "&m);\n  ;\n",
    ];
    assert_makes(SUM, C, Aim::Break, &wanted);
    assert_makes(SUM, Cpp, Aim::Break, &wanted);
    let python = "r, c = 1, 2\nfor i in range(r):\n    g[r][c] = max(r, c) // 2\n";
    let wanted = [
        "range(r + 1)",
        "range(c)",
        "g[c][r]",
        "min(",
        ") / 2",
        "    pass",
    ];
    assert_makes(python, Python, Aim::Break, &wanted);
    let java =
        "class A { long f(int a, int b) { long s = 0; if (a < b && b > 0) s += a; return s; } }";
    assert_makes(
        java,
        Java,
        Aim::Break,
        &["int s", "if (a < b)", "s += b", "a <= b"],
    );
}

#[test]
fn a_literal_is_rewritten_as_the_answer_has_it() {
    let mismatch = |expected: &str, actual: &str| {
        [Mismatch {
            expected: expected.into(),
            actual: actual.into(),
        }]
    };
    let wrong = mismatch("The sum is 15.\n", "sum is 15\n");
    assert_makes(SUM, C, Aim::Repair(&wrong), &[r#""The sum is %lld.\n""#]);
    let wrong = mismatch("합계: 1.50\n", "합: 1.5\n");
    let python = "print(f'합: {x:.1f}')\n";
    assert_makes(
        python,
        Python,
        Aim::Repair(&wrong),
        &["'합계: {x", "{x:.2f}"],
    );
    let wrong = mismatch("(1,2)\n", "1,2\n");
    let pair = r#"int main() { printf("%d,%d\n", a, b); }"#;
    assert_makes(pair, C, Aim::Repair(&wrong), &[r"(%d,%d)\n"]);
    let wrong = mismatch("42\n", "none\n");
    let all = edits(SUM, C, Aim::Repair(&wrong));
    assert!(all.iter().all(|it| !it.replacement.contains("42")));
}

#[test]
fn a_slip_that_is_made_twice_in_a_line_is_undone_at_once() {
    let source = "int f(int c) { if (c <= 1 || c >= 9) return abs(c) * abs(c + 2); }";
    let wanted = ["c < 1 || c > 9", "fabs(c) * fabs(c + 2)"];
    assert_makes(source, C, Aim::Repair(&[]), &wanted);
}

#[test]
fn nothing_is_compared_with_itself() {
    let source = "int f(int *a, int i, int j) { return a[i] < a[j]; }";
    let all = edits(source, C, Aim::Repair(&[]));
    assert!(
        all.iter()
            .any(|it| it.apply(source).contains("a[i] <= a[j]"))
    );
    assert!(
        all.iter()
            .all(|it| !it.apply(source).contains("a[j] < a[j]"))
    );
}

#[test]
fn a_compiler_s_error_is_traced_to_its_edit() {
    let all = edits(SUM, C, Aim::Break);
    let switched: Vec<&Edit> = all.iter().filter(|it| it.can_be_switched()).collect();
    let schema = Schema::new(SUM, C, &switched);
    assert!(!C.parse(&schema.text).unwrap().root_node().has_error());
    let line = 1 + schema
        .text
        .lines()
        .position(|it| it.contains("s -= a"))
        .unwrap();
    let blamed = schema.blamed("a.c", &format!("./a.c:{line}:3: error: no"));
    assert_eq!(
        Vec::from_iter(blamed.iter().map(|&it| &*switched[it].replacement)),
        ["-="]
    );
}

#[test]
fn a_final_field_without_a_value_is_blamed_on_the_edits_of_assignments() {
    let source = "class A {\n final int a;\n A(int b) {\n this.a = b + 1;\n }\n}";
    let all = edits(source, Java, Aim::Break);
    let message = "A.java:9: error: variable a might not have been initialized";
    let blamed = blamed_for_flow(source, &Vec::from_iter(&all), message);
    assert_eq!(
        Vec::from_iter(blamed.iter().map(|&it| &*all[it].replacement)),
        [";"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_edit_of_a_damaged_source_changes_it(
        at in 0..SUM.len(),
        junk in "[가\"'%{};(\\\\\n a0-]{0,6}",
        expected in "[합a 1.\n]{0,12}",
        actual in "[합sum 1.\n]{0,12}",
    ) {
        let source = [&SUM[..at], &junk, &SUM[at..]].concat();
        let wrong = [Mismatch { expected, actual }];
        for (grammar, aim) in [(C, Aim::Repair(&wrong)), (Cpp, Aim::Break), (Python, Aim::Repair(&wrong)), (Java, Aim::Break)] {
            let all = edits(&source, grammar, aim);
            prop_assert!(all.iter().all(|it| it.apply(&source) != source));
            let switched: Vec<&Edit> = all.iter().filter(|it| it.can_be_switched()).collect();
            prop_assert!(Schema::new(&source, grammar, &switched).numbers.iter().all(|&it| it > 0));
        }
    }
}
