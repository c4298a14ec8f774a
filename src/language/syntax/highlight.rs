//! Finds the parts of a source that an editor would colour.
//!
//! The kinds of the tree's nodes tell enough. The grammars' own queries would tell more, but
//! compiling the one for C++ takes longer than showing a student's work may.

use std::ops::Range;

use tree_sitter::Node;

use super::grammar::Grammar;

/// What a part of a source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Comment,
    Text,
    Constant,
    Keyword,
    Type,
}

/// The coloured parts, in order and without overlap. Empty if the source cannot be parsed.
pub fn highlights(text: &str, grammar: Grammar) -> Vec<(Range<usize>, Highlight)> {
    let Some(tree) = grammar.parse(text) else {
        return Vec::new();
    };
    let (mut cursor, mut found) = (tree.walk(), Vec::new());
    loop {
        let node = cursor.node();
        match highlight_of(node) {
            Some(highlight) => found.push((node.byte_range(), highlight)),
            None if cursor.goto_first_child() => continue,
            None => {}
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
        }
    }
}

fn highlight_of(node: Node) -> Option<Highlight> {
    let kind = node.kind();
    if !node.is_named() {
        let is_word = kind.starts_with(|c: char| c.is_ascii_alphabetic() || c == '#');
        return is_word.then_some(Highlight::Keyword);
    }
    Some(match kind {
        "comment" | "line_comment" | "block_comment" => Highlight::Comment,
        "string" | "string_literal" | "raw_string_literal" | "template_string" | "regex" => {
            Highlight::Text
        }
        "char_literal" | "character_literal" | "system_lib_string" => Highlight::Text,
        "number" | "number_literal" | "integer" | "float" | "true" | "false" | "none" | "null" => {
            Highlight::Constant
        }
        "null_literal" | "undefined" => Highlight::Constant,
        _ if kind.ends_with("_integer_literal") || kind.ends_with("_point_literal") => {
            Highlight::Constant
        }
        "this" | "super" | "auto" => Highlight::Keyword,
        "primitive_type" | "type_identifier" | "sized_type_specifier" | "integral_type" => {
            Highlight::Type
        }
        "floating_point_type" | "boolean_type" | "void_type" => Highlight::Type,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_grammar_has_its_parts_coloured() {
        let table = [
            (
                Grammar::C,
                "int f() { return 1 + 'a'; } // 끝",
                "int return 1 'a' // 끝",
            ),
            (
                Grammar::Cpp,
                "#include <map>\nNode *n = nullptr;",
                "#include <map> Node nullptr",
            ),
            (
                Grammar::Java,
                "class A { int b = 0x1; /* c */ }",
                "class int 0x1 /* c */",
            ),
            (
                Grammar::Python,
                "def f(): return f'{x}', None",
                "def return f'{x}' None",
            ),
            (Grammar::JavaScript, "const a = `b` + 2.5", "const `b` 2.5"),
        ];
        for (grammar, source, expected) in table {
            let parts = highlights(source, grammar).into_iter();
            let parts = Vec::from_iter(parts.map(|(range, _)| &source[range]));
            assert_eq!(parts.join(" "), expected);
        }
    }
}
