use proptest::prelude::*;

use super::*;

const GRAMMARS: [Grammar; 5] = [
    Grammar::C,
    Grammar::Cpp,
    Grammar::Java,
    Grammar::Python,
    Grammar::JavaScript,
];

fn imports(text: &str, grammar: Grammar) -> Vec<String> {
    outline(text, Some(grammar))
        .imports
        .into_iter()
        .map(|import| import.path)
        .collect()
}

fn types(source: &str) -> Vec<(String, Visibility)> {
    let definitions = outline(source, Some(Grammar::Java)).definitions.into_iter();
    definitions
        .map(|it| (it.symbol.name, it.visibility))
        .collect()
}

#[test]
fn a_prototype_offers_nothing_and_has_the_signature_of_its_definition() {
    let text = "#include \"../Ring.h\"\nint pop(struct Ring *r);\n// int old() {}\nextern int n;\n\
                class Ring { Ring(); int *push(int); static int count; operator bool() const; };\n\
                namespace ds { Ring::Ring() : size(0) { puts(\"}\"); }\nint Ring::count = 0;\n\
                int *Ring::push(int x) { q.clear(); }\nRing::operator bool() const { return 1; } }";
    let outline = outline(text, Some(Grammar::Cpp));
    let declared: Vec<&str> = outline
        .declarations
        .iter()
        .map(|it| &*it.signature)
        .collect();
    let members = [
        "Ring::Ring()",
        "Ring::push(int)",
        "Ring::count",
        "Ring::operatorbool()",
    ];
    assert_eq!(
        declared,
        [&["::pop(struct Ring)", "::n"][..], &members].concat()
    );
    let exported: Vec<&str> = outline.exports().map(|it| &*it.signature).collect();
    assert_eq!(exported, [members[0], members[2], members[1], members[3]]);
    assert_eq!(Vec::from_iter(&outline.calls), ["puts"]);
}

#[test]
fn an_include_in_a_comment_or_under_if_0_is_none() {
    let text = "/*\n#include \"a.c\"\n*/\n// #include \"b.c\"\n#if 0\n#include \"c.c\"\n#else\n#include \"d.h\"\n#endif\n";
    assert_eq!(imports(text, Grammar::C), ["d.h"]);
    let large = format!(
        "#include <a.h>\n/*\n#include \"b.c\"\n*/\n{}",
        "int x;\n".repeat(9000)
    );
    assert_eq!(
        includes(&large),
        [Import {
            path: "a.h".into(),
            kind: ImportKind::System
        }]
    );
}

#[test]
fn nothing_that_could_change_a_leading_header_comes_before_it() {
    let leading = |text: &str| outline(text, Some(Grammar::Cpp)).leading_headers;
    for source in [
        "#include <a/b.h>\n",
        "// 과제\n\n/* x\n*/ # include<a/b.h> // y\n#define int long\n#include <c>\n",
        "#define _CRT_SECURE_NO_WARNINGS\n#pragma warning(disable: 4996)\n#include <a/b.h>\n",
        "#include <a/b.h>\n#include \"own.h\"\n#include <c>\n",
    ] {
        assert_eq!(leading(source), ["a/b.h"], "{source}");
    }
    for before in [
        "#define NDEBUG\n",
        "#pragma GCC optimize(3)\n",
        "// C:\\ \n",
        "/*/ ",
        "int x;",
        "가",
        "#if 0\n",
    ] {
        let source = format!("{before}#include <a/b.h>\n");
        assert!(leading(&source).is_empty(), "{before}");
    }
    assert_eq!(leading("#include <a>\n// b\n#include <c>\n"), ["a", "c"]);
}

#[test]
fn imports_are_found_wherever_they_stand() {
    let python = "# important: draft\ntry: import helper as h, a.b\nexcept: pass\nfrom ..p import (\n q)\nx = 'import no'\n";
    assert_eq!(
        imports(python, Grammar::Python),
        ["helper", "a", "a/b", "../p", "../p", "../p/q"]
    );
    let script = "// require('./no')\nimport {\n a } from './a.js';\nconst f = () => require('../b'), fs = require('fs');";
    assert_eq!(imports(script, Grammar::JavaScript), ["./a.js", "../b"]);
}

#[test]
fn types_in_comments_strings_and_bodies_are_not_top_level() {
    let source = r#"import a.record.B; /* public class X { */ // public class Y
        @Note(of = Z.class) class Helper { char c = '{'; String s = "\"{"; public class Inner {} }
        public final class 풍선<T> { String t = """
        } public class W {"""; }"#;
    let expected = [
        ("Helper", Visibility::Program),
        ("Inner", Visibility::File),
        ("풍선", Visibility::Public),
    ];
    assert_eq!(
        types(source),
        expected.map(|(name, visibility)| (name.to_owned(), visibility))
    );
}

#[test]
fn a_source_that_is_nested_too_deeply_is_unknown_but_keeps_its_words() {
    let indented: String = (0..600)
        .map(|depth| format!("{}if x:\n", " ".repeat(depth)))
        .collect();
    let python = outline(
        &format!("{indented}{}f('a', helper)\n", " ".repeat(600)),
        Some(Grammar::Python),
    );
    assert!(!python.is_complete && python.mentions.contains("helper"));
    for grammar in GRAMMARS {
        let nested = outline(
            &format!("x = {}helper{};", "(".repeat(50_000), ")".repeat(50_000)),
            Some(grammar),
        );
        assert!(
            !nested.is_complete && nested.mentions.contains("helper"),
            "{grammar:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn nothing_in_a_comment_changes_the_types(comment in r#"[a-z {}"'\\/가]{0,12}(public class Q)?"#) {
        let source = format!("/* {comment} */ // {comment}\npublic class A {{}}");
        prop_assert_eq!(types(&source), [("A".to_owned(), Visibility::Public)]);
    }

    #[test]
    fn any_text_is_read(text in "(class |import |#include |[{}();\"'\\\\#/*가a .]|namespace|\n){0,40}") {
        for grammar in GRAMMARS {
            let outline = outline(&text, Some(grammar));
            prop_assert_eq!(outline.bare_code.len(), text.len());
            prop_assert!(outline.mentions.iter().all(|name| text.contains(name)));
        }
    }
}
