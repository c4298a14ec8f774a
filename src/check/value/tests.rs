use proptest::prelude::*;

use super::compare::are_equal;
use super::literal::parse;
use super::model::Value;
use crate::check::Tolerance;
use crate::language::syntax::Grammar::{self, *};

fn is_equal(language: Grammar, expected: &str, actual: &str) -> bool {
    are_equal(
        &parse(expected).unwrap(),
        &parse(actual).unwrap(),
        language,
        Tolerance::default(),
    )
}

#[test]
fn values_are_equal_where_the_language_says_so() {
    for (language, expected, actual) in [
        (
            Python,
            "[1, (2,), {'a': None}]",
            r#"list([1.0, tuple([2]), dict([["a", None]])])"#,
        ),
        (Python, "{3, 1}", "set([1, 3])"),
        (Python, "{}", "dict([])"),
        (Python, "float('inf')", "float(\"inf\")"),
        (Python, "Point(x=1, y='a')", r#"object("Point(x=1,y='a')")"#),
        (Java, "new int[][]{{1}, {}}", "list([list([1,]),list([]),])"),
        (
            Java,
            "Map.of(\"b\", 2L, \"a\", 1L)",
            r#"dict([tuple(["a",1,]),tuple(["b",2,]),])"#,
        ),
        (Java, "new ArrayList<>(List.of('a'))", "list(['a'])"),
        (Java, "Color.RED", "object(\"RED\")"),
        (
            Cpp,
            "{{1, \"a\"}, {2, \"b\"}}",
            r#"dict([tuple([2,"b"]),tuple([1,"a"])])"#,
        ),
        (
            Cpp,
            "std::vector<std::pair<int, int>>{{1, 2}}",
            "list([tuple([1,2])])",
        ),
        (C, "0.1", "1.000000015e-01f"),
        (C, "true", "1"),
        (C, "'a'", "97"),
        (
            JavaScript,
            "{a: [1], 2: undefined}",
            r#"dict([["2", undefined], ["a", [1]]])"#,
        ),
        (JavaScript, "NaN", "NaN"),
    ] {
        assert!(is_equal(language, expected, actual), "{expected} {actual}");
    }
    for (language, expected, actual) in [
        (Python, "[1]", "tuple([1])"),
        (Python, "'1'", "1"),
        (Python, "{}", "set([])"),
        (Python, "0.3", "0.30000000000000004"),
        (Python, "9007199254740993", "9007199254740992.0"),
        (Python, "[1, 2]", "list([2, 1])"),
        (Python, "1", "object(\"1\")"),
        (Java, "true", "1"),
        (Java, "Set.of(1, 2)", "set([1, 1])"),
        (JavaScript, "null", "undefined"),
        (Cpp, "{1, 2}", "list([2, 1])"),
    ] {
        assert!(!is_equal(language, expected, actual), "{expected} {actual}");
    }
}

#[test]
fn an_expression_is_no_value() {
    for text in [
        "1 + 2",
        "[1, 2",
        "'a",
        "",
        "vector<int>(3, 0)",
        &"[".repeat(100_000),
    ] {
        assert!(parse(text).is_err(), "{text:.20}");
    }
}

fn values() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(|it| Value::Integer(it.to_string())),
        any::<f64>().prop_map(Value::Float),
        any::<String>().prop_map(Value::Text),
    ];
    leaf.prop_recursive(3, 20, 4, |inner| {
        let items = || prop::collection::vec(inner.clone(), 0..4);
        prop_oneof![
            items().prop_map(|it| Value::Sequence("list", it)),
            items().prop_map(|it| Value::Sequence("tuple", it)),
            items().prop_map(Value::Set),
            prop::collection::vec((inner.clone(), inner.clone()), 0..3).prop_map(Value::Map),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_recorded_value_accepts_itself(value in values()) {
        for language in [Python, Java, Cpp, JavaScript] {
            let written = value.written(language);
            prop_assert!(are_equal(&parse(&written).unwrap(), &value, language, Tolerance::default()), "{}", written);
        }
    }

    #[test]
    fn no_text_makes_it_panic(text in "[a-z0-9{}\\[\\]()<>,:='\"\\\\ .가-]{0,20}") {
        let _ = parse(&text).map(|value| value.written(Python));
    }
}
