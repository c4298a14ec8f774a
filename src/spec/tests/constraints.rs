//! Patterns, divisibility, occurrences, parents and subscripts: what each accepts, refuses and
//! generates.

use proptest::prelude::*;

use super::{generated, ruling, shrunk, spec};
use crate::spec::primes::is_prime;
use crate::spec::{Scale, Spec};

/// Each input comes with the start of its ruling. The spec must also generate and shrink.
fn check(text: &str, inputs: &[(&str, &str)]) {
    let spec = spec(text);
    for (input, expected) in inputs {
        let ruling = ruling(&spec, format!("{input}\n"));
        assert!(ruling.starts_with(expected), "{text}\n{input}\n{ruling}");
    }
    for seed in 0..12 {
        let scale = [Scale::Tiny, Scale::Small, Scale::Medium][seed as usize % 3];
        let input = spec
            .generate(seed, Some(scale))
            .unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert!(
            spec.validate(&input[..]).unwrap().format_issues.is_empty(),
            "{text}"
        );
        if seed < 2 {
            assert!(
                shrunk(&spec, &input, 1, |_| true).0.len() <= input.len() + 2,
                "{text}"
            );
        }
    }
}

#[test]
fn a_pattern_means_what_it_says() {
    let patterns: [(&str, &[&str], &[&str]); 19] = [
        (
            "matches [0-9]{2}:[0-9]{2}",
            &["12:34"],
            &["881", "1234", "12:345", "1:234"],
        ),
        ("in [0-9]{2}:[0-9]{2}", &["12:34"], &["881"]),
        (
            r"matches \d{4}-\d\d-\d\d  # a date",
            &["2026-03-01"],
            &["2026-3-1", "２026-03-01"],
        ),
        (
            "matches ([01][0-9]|2[0-3]):[0-5][0-9]",
            &["23:59"],
            &["24:00"],
        ),
        ("matches [A-H][1-8]", &["C7"], &["C", "C77"]),
        ("matches [A-Z]{2}[0-9]{3}", &["AB123"], &["A123", "A1234"]),
        (
            "matches [a-z]+@[a-z]+\\.com; len(S) <= 20",
            &["a@b.com"],
            &["a@bxcom", "aaaaaaaaaaaaaaaaa@b.com"],
        ),
        ("matches 0|-?[1-9][0-9]*", &["0", "-10"], &["-0", "01"]),
        ("matches [a-z]+( [a-z]+)*", &["to be"], &["to  be"]),
        ("matches \"[0-9]+ cm\"", &["5 cm"], &["5cm"]),
        ("matches #[0-9a-f]{6}", &["#00ff7f"], &["00ff7f"]),
        ("matches [^,]{2,}", &["a b"], &["a,b", "a"]),
        ("matches [가-힣]{2,3}님", &["길동님"], &["길동"]),
        ("matches [a-z]", &["a"], &["ab"]),
        // These are alphabets with lengths.
        ("over [A-Z][a-z] of length 3", &["Kim"], &["kim", "Ki"]),
        ("in [a-z]+#name", &["kim"], &["kim#name"]),
        ("matches [1-9][0-9]*", &["10"], &["01"]),
        ("matches [a-z]+ of length 3", &["abc"], &["ab"]),
        ("matches \"ACGT\"", &["TTA"], &["U"]),
    ];
    for (pattern, legal, illegal) in patterns {
        let legal = legal.iter().map(|input| (*input, "legal"));
        let inputs: Vec<_> = legal
            .chain(illegal.iter().map(|input| (*input, "1:")))
            .collect();
        check(&format!("S\n---\nS {pattern}"), &inputs);
    }
    check(
        "N\nT[N]\n---\n1 <= N <= 9\nT matches \\d\\d:\\d\\d\nsorted T",
        &[
            ("2\n09:00 10:30", "legal"),
            (
                "2\n09:00 10-30",
                "2:7 T[2] = \"10-30\" breaks `T matches \\d\\d:\\d\\d`",
            ),
        ],
    );
    check(
        "N\nS\n---\n1 <= N <= 9\nS matches [a-z]{1,N}",
        &[("2\nab", "legal"), ("2\nabc", "2:1")],
    );
}

#[test]
fn a_later_alphabet_may_narrow_an_earlier_one() {
    check(
        "S\n---\nS in [a-z]{1,9}\nS over [ab]",
        &[("abba", "legal"), ("abc", "1:3")],
    );
    check(
        "d\n---\nd in {\"L\", \"R\", \"U\"}\nd in {\"L\", \"R\"}",
        &[("L", "legal"), ("U", "1:1")],
    );
}

#[test]
fn divisors_and_primes() {
    check(
        "a b\n---\n1 <= a, b <= 10^18\ngcd(a, b) = 1",
        &[
            ("9 10", "legal"),
            ("9 12", "1:3 b = 12 breaks `gcd(a, b) = 1`, where a = 9"),
        ],
    );
    check(
        "a b\n---\n1 <= a, b <= 99\na and b are coprime\nlcm(a, b) <= 500",
        &[("9 10", "legal"), ("98 99", "1:4")],
    );
    check(
        "N\nA[N]\n---\n2 <= N <= 99\n1 <= A <= 999\ngcd(A) = 1",
        &[("3\n6 10 15", "legal"), ("2\n6 10", "2:")],
    );
    check(
        "p\n---\np <= 10^18\np is prime",
        &[("1000000007", "legal"), ("1", "1:1"), ("3215031751", "1:1")],
    );
    check(
        "N\nA[N]\n---\n1 <= N <= 99\nA <= 10^9\nprime(A)",
        &[("2\n2 97", "legal"), ("2\n2 91", "2:3")],
    );
    check(
        "n\n---\n4 <= n <= 99\nnot prime(n)\nprime(n + 1) or prime(n - 1)",
        &[("8", "legal"), ("9", "1:1")],
    );
    assert!(is_prime((1 << 89) - 1) && !is_prime(((1 << 61) - 1) * 1_000_000_007));
    for number in -2..3000 {
        assert_eq!(
            is_prime(number),
            number > 1 && (2..number).all(|divisor| number % divisor != 0)
        );
    }
}

#[test]
fn how_often_each_value_occurs() {
    check(
        "N\nA[2*N]\n---\n1 <= N <= 1000\n1 <= A <= N\noccurrences(A) = 2",
        &[
            ("2\n1 2 2 1", "legal"),
            (
                "2\n1 2 2 2",
                "2:7 the list that ends here breaks `occurrences(A) = 2`: 1 occurs 1 time",
            ),
        ],
    );
    check(
        "N K\nA[N]\n---\n1 <= K <= N <= 99\n0 <= A <= 9\noccurrences(A) <= K",
        &[("3 2\n1 1 0", "legal"), ("3 2\n1 1 1", "2:")],
    );
    check(
        "N\nrepeat N { S }\n---\n2 <= N <= 99\nS in [a-z]{1,5}\n2 <= occurrences(S) <= 3",
        &[("2\nab\nab", "legal"), ("2\nab\nb", "3:")],
    );
    check(
        "N\nS[N]\n---\n1 <= N <= 99\nS in [a-z]\noccurrences(S) % 2 = 0",
        &[("4\nabba", "legal"), ("3\naba", "2:")],
    );
}

#[test]
fn a_tree_may_be_a_list_of_parents() {
    let sized =
        |layout: &str, constraints: &str| format!("N\n{layout}\n---\n2 <= N <= 99\n{constraints}");
    check(
        &sized("for v in 2..N { p }", "tree (v, p)"),
        &[
            ("3\n3\n1", "legal"),
            (
                "3\n3\n2",
                "3:1 p = 2 breaks `tree (v, p)`: the edge (3, 2) closes a cycle",
            ),
            ("3\n1\n4", "3:1"),
            ("2\n2", "2:1"),
        ],
    );
    check(
        &sized(
            "for v in 2..N { p w }",
            "1 <= p < v\n1 <= w <= 9\ntree (v, p)",
        ),
        &[("3\n1 5\n2 5", "legal")],
    );
    check(
        &sized("P[N-1]", "1 <= P[i] <= i\ntree P"),
        &[("3\n1 2", "legal"), ("3\n3 1", "2:1")],
    );
    check(
        &sized("P[N-1]", "0 <= P < N\ntree P"),
        &[("3\n2 0", "legal"), ("3\n2 1", "2:3")],
    );
    check(
        &sized("P[N]", "0 <= P <= N\nP is a parent array"),
        &[
            ("3\n2 0 2", "legal"),
            ("3\n0 0 2", "2:5"),
            ("3\n2 3 1", "2:5"),
            ("2\n1 1", "2:1"),
        ],
    );
    check(
        &sized("P[N]", "-1 <= P < N\ntree P"),
        &[("3\n1 -1 0", "legal"), ("3\n-1 -1 0", "2:")],
    );
    check(
        &sized("P[N]", "-1 <= P <= N\ntree P"),
        &[("3\n2 -1 2", "legal"), ("3\n2 -1 0", "2:6")],
    );
    check(
        &sized("P[N]", "1 <= P <= N\ntree P"),
        &[("3\n2 2 2", "legal"), ("3\n1 2 2", "2:")],
    );
    check(
        &sized("P[N]", "forest P on N"),
        &[("3\n0 0 2", "legal"), ("3\n0 3 2", "2:5")],
    );
    check(
        &sized("for v in 1..N-1 { p }", "tree (v, p) on N"),
        &[("3\n3\n1", "legal"), ("3\n2\n1", "3:1")],
    );
}

#[test]
fn every_subscript_runs_over_its_array() {
    let grid = "N\nR[N][N]\n---\n1 <= N <= 6\n0 <= R <= 99\n";
    check(
        &format!("{grid}R[i][j] >= R[1][i]"),
        &[
            ("2\n1 5\n5 7", "legal"),
            (
                "2\n1 5\n7 4",
                "3:3 R[2][2] = 4 breaks `R[i][j] >= R[1][i]`, where R[1][2] = 5",
            ),
        ],
    );
    check(
        &format!("{grid}R[i][j] <= R[i][k] + R[k][j]"),
        &[
            ("3\n0 1 2\n1 0 1\n2 1 0", "legal"),
            ("3\n0 1 3\n1 0 1\n2 1 0", "3:5"),
        ],
    );
    let list = "N\nA[N]\n---\n1 <= N <= 20\n1 <= A <= 999\n";
    check(
        &format!("{list}A[i] <= A[2*i]\nA[i] <= A[2*i+1]"),
        &[
            ("4\n1 5 2 5", "legal"),
            ("4\n1 5 2 4", "2:7"),
            ("3\n2 5 1", "2:5"),
        ],
    );
    check(
        &format!("{list}A[i] = A[N+1-i]"),
        &[("3\n1 5 1", "legal"), ("3\n1 5 2", "2:5")],
    );
    check(
        &format!("{list}gcd(A[i], A[j]) = 1 or i = j"),
        &[("3\n4 9 5", "legal"), ("3\n4 9 2", "2:5")],
    );
    check(
        "N\nA[N]\nB[N]\n---\n1 <= N <= 9\n1 <= A, B <= 99\nA[i] != B[j]",
        &[("2\n1 2\n3 4", "legal"), ("2\n1 2\n3 1", "3:3")],
    );
}

#[test]
fn mistakes_say_what_to_write() {
    let mistakes = [
        (
            "S\n---\nS matches ([a-z]",
            "this is not a pattern: unclosed group",
        ),
        ("N\nS\n---\nS matches a{N}b", "`len(S) <= N`"),
        (
            "S\n---\nS over [a-c]\nS over [a-z]",
            "must lie within the first",
        ),
        (
            "N\nA[N]\n---\noccurrences(A + 1) = 2",
            "takes the name of one list",
        ),
        (
            "N\nA[N]\nK\n---\noccurrences(A) <= K",
            "`K` is not known at this point",
        ),
        (
            "N\nfor v in 1..N { p }\n---\ndistinct (v, p)",
            "this is a counter",
        ),
        ("N\nP[2*N]\n---\ntree P", "add `on N`"),
        ("N\nA[N]\n---\ncoprime A", "`gcd(A) = 1`"),
    ];
    for (text, advice) in mistakes {
        let error = Spec::from_bytes(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

fn patterns() -> impl Strategy<Value = String> {
    let atom = prop::sample::select(vec!["x", ":", "[a-c]", r"\d", r"\.", "[가-다]"])
        .prop_map(String::from);
    atom.prop_recursive(3, 12, 3, |inner| {
        let repeats = prop::sample::select(vec!["?", "*", "+", "{2}", "{1,3}", "{2,}"]);
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            prop::collection::vec(inner.clone(), 2..4)
                .prop_map(|parts| format!("({})", parts.join("|"))),
            (inner, repeats).prop_map(|(part, repeats)| format!("({part}){repeats}")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_spec_agrees_with_a_regular_expression(pattern in patterns(), seed in 0..99u64, other in "<[x:a1.가]{0,4}") {
        let spec = spec(&format!("S\n---\nS matches <{pattern}"));
        let oracle = regex::Regex::new(&format!("^<{pattern}\n$")).unwrap();
        let input = String::from_utf8(generated(&spec, &[], seed, Scale::Small)).unwrap();
        prop_assert!(oracle.is_match(&input), "{input}");
        let other = other + "\n";
        prop_assert_eq!(spec.is_legal(other.as_bytes()), oracle.is_match(&other));
    }

    #[test]
    fn no_text_after_matches_panics(text in r#"[-a-c0-9(){}\[\]|*+?^$.,;#"'\\ 가]{0,9}"#) {
        match Spec::from_bytes(format!("S\n---\nS matches {text}").as_bytes()) {
            Ok(spec) => prop_assert!(spec.generate(1, Some(Scale::Tiny)).ok().is_none_or(|input| spec.is_legal(&input))),
            Err(error) => prop_assert!(error.line.is_some()),
        }
    }

    #[test]
    fn parents_are_legal_if_all_lead_to_one_root(parents in prop::collection::vec(0..5usize, 4)) {
        let spec = spec("N\nP[N]\n---\n1 <= N <= 9\n0 <= P <= N\ntree P");
        let step = |vertex: usize, _| if vertex == 0 { 0 } else { parents[vertex - 1] };
        let roots = parents.iter().filter(|&&parent| parent == 0).count();
        let is_tree = roots == 1 && (1..=4).all(|vertex| (0..4).fold(vertex, step) == 0);
        let line: Vec<String> = parents.iter().map(usize::to_string).collect();
        prop_assert_eq!(spec.is_legal(format!("4\n{}\n", line.join(" ")).as_bytes()), is_tree);
    }
}
