use super::check::{find, sources};
use crate::language::usage::library::{GRAMMARS, Library};
use crate::language::usage::{Answer, Feature, Use};

fn unknown(name: &str, teacher: &str) -> Option<String> {
    Feature::parse(name)
        .unwrap()
        .unknown(&sources("solution.py", teacher))
}

#[test]
fn some_texts_are_no_names() {
    for text in [
        "",
        "two words",
        "a..b",
        "a,b",
        "<",
        "<a",
        "std::",
        "*",
        "a+b",
        "3",
    ] {
        assert!(Feature::parse(text).is_err(), "{text}");
    }
}

#[test]
fn standard_names_are_known() {
    let names = "java.util.ArrayDeque ArrayDeque collections.deque std::deque Map dict qsort sorted \
        std::ranges::sort Math.max Collections.sort list.sort String.split Array.prototype.sort \
        std::list::sort heapq java.util.* java.util.stream string.h <algorithm> <cstring> node:fs \
        goto lambda loop recursion numpy.sort ArrayList.stream System.out.println sorted()";
    for name in names.split(' ') {
        assert_eq!(unknown(name, ""), None);
        assert_eq!(Feature::parse(name).unwrap().to_string(), name);
    }
}

#[test]
fn a_slip_gets_a_suggestion() {
    let slips = [
        ("java.util.ArrayDequeue", "java.util.ArrayDeque"),
        ("std::dequeue", "std::deque"),
        ("recursoin", "recursion"),
        ("arraylist", "ArrayList"),
        ("<algorithms>", "<algorithm>"),
        ("list.srot", "list.sort"),
    ];
    for (slip, meant) in slips {
        let sentence = unknown(slip, "").unwrap();
        assert!(
            sentence.ends_with(&format!("Did you mean `{meant}`?")),
            "{sentence}"
        );
    }
    assert!(!unknown("frobnicate", "").unwrap().contains("mean"));
}

#[test]
fn the_teacher_can_declare_or_import_a_name() {
    let teacher = "import strange\nclass Bag:\n  def 담기(self): pass # frobnicate";
    for name in ["Bag", "Bag.담기", "strange", "strange.thing", "solution"] {
        assert_eq!(unknown(name, teacher), None);
    }
    assert!(unknown("frobnicate", teacher).is_some());
}

#[test]
fn uses_have_their_place_and_spelling() {
    let place = |file: &str, line, written: &str| Use {
        file: file.to_owned(),
        line,
        written: written.to_owned(),
    };
    let text = "from collections import deque as dq\n\ndq(dq())\n@@ a.py\nimport collections\ncollections.deque()";
    let expected = vec![
        place("a.py", 2, "collections.deque"),
        place("b.py", 3, "dq"),
    ];
    assert_eq!(find("b.py", text, "collections"), Answer::Used(expected));
    let text = "#define S(a) \\\n  std::sort(a)\n/*\n*/ void f() {\n  S(\n a);\n  std::sort(b); }";
    let expected = vec![place("a.cpp", 5, "S"), place("a.cpp", 7, "std::sort")];
    assert_eq!(find("a.cpp", text, "std::sort"), Answer::Used(expected));
}

#[test]
fn every_result_in_the_tables_is_a_type() {
    for library in GRAMMARS.map(Library::of) {
        for result in library.entries.values().filter_map(|entry| entry.result) {
            let is_type = library.is_type(library.full_name(result.trim_end_matches("[]")));
            assert!(is_type || matches!(result, "self" | "0" | "1"), "{result}");
        }
    }
}
