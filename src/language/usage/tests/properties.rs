use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::check::{Row, find, sources};
use super::{java, javascript, native, python};
use crate::language::usage::{Answer, Feature, Usage};

/// A file's name, programs for it, a line comment, and imports that nothing uses.
const LANGUAGES: [(&str, &[Row], &str, &str); 5] = [
    (
        "a.py",
        python::USES,
        "#",
        "import heapq, sys, numpy\nfrom collections import *\n",
    ),
    (
        "A.java",
        java::USES,
        "//",
        "import java.util.*;\nimport static java.lang.Math.max;\n",
    ),
    ("a.js", javascript::USES, "//", "import fs from 'fs';\n"),
    (
        "a.c",
        native::C_USES,
        "//",
        "#include <stdlib.h>\n#define S qsort\n",
    ),
    (
        "a.cpp",
        native::CPP_USES,
        "//",
        "#include <deque>\nusing std::sort;\n",
    ),
];

fn ask_everything(file: &str, text: &str) {
    let sources = sources(file, text);
    let usage = Usage::of(&sources);
    for name in [
        "sort",
        "recursion",
        "loop",
        "<vector>",
        "java.util.*",
        "strange",
    ] {
        usage.find(&Feature::parse(name).unwrap());
    }
}

#[test]
fn no_comment_string_or_unused_import_is_a_use() {
    for (file, rows, comment, imports) in LANGUAGES {
        for (text, names) in rows {
            let text = text.replace("@@", "");
            let commented = String::from_iter(text.lines().map(|it| format!("{comment} {it}\n")));
            let hidden = match file {
                "a.py" | "a.js" => format!("{imports}{commented}x = {text:?}\n"),
                "A.java" => format!("{imports}{commented}class A {{ Object x = {text:?}; }}"),
                _ => format!("{imports}{commented}const char *x = {text:?};"),
            };
            for name in names.split(' ').filter_map(|it| it.strip_prefix('+')) {
                assert!(
                    !matches!(find(file, &hidden, name), Answer::Used(_)),
                    "{name} in {hidden}"
                );
            }
        }
    }
}

#[test]
fn deep_and_explosive_programs_end() {
    let nested = |open: &str, close: &str| format!("{}x{}", open.repeat(2000), close.repeat(2000));
    let chain = |link: &dyn Fn(usize) -> String| String::from_iter((1..300).map(link));
    let texts = [
        format!("x = {};", nested("(", ")")),
        format!("{} = x;", nested("[", "]")),
        format!("class A {{ int x = {}; }};", nested("f(", ")")),
        format!("x = y{};", ".f()".repeat(2000)),
        nested("class A { void f() {", "} };"),
        format!("#define F(x) x x\n{}", nested("F(", ")")),
        format!("#if {}\n#endif", nested("!(", ")")),
        chain(&|n| format!("#define M{n} M{0} M{0}\n", n + 1)) + "int x = M1;",
        chain(&|n| format!("typedef pair<T{0}, T{0}> T{n};\n", n - 1)) + "T299 x;",
        chain(&|n| format!("class C{n} extends C{} {{ }}\n", n % 299 + 1)),
        format!("a1.f()\n{}", chain(&|n| format!("a{n} = a{}.b\n", n + 1))),
    ];
    for (file, ..) in LANGUAGES {
        texts.iter().for_each(|text| ask_everything(file, text));
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_damaged_program_never_panics(
        (file, rows, ..) in select(&LANGUAGES[..]),
        row in any::<prop::sample::Index>(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..6),
    ) {
        let mut bytes = row.get(rows).0.replace("@@", "").into_bytes();
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        ask_everything(file, &String::from_utf8_lossy(&bytes));
    }

    #[test]
    fn any_text_is_a_name_or_an_error(text in "[a-z.:<>*/()합]{0,12}") {
        if let Ok(feature) = Feature::parse(&text) {
            feature.unknown(&[]);
            Usage::of(&sources("a.py", "import a.b\na.b.c()")).find(&feature);
        }
    }
}
