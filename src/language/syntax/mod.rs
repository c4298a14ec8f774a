//! Parses sources with tree-sitter, and gives the facts that the rest of the judge asks for.
//!
//! A source that cannot be parsed, or has no grammar here, gives an incomplete [`Outline`].

mod declarations;
mod grammar;
mod highlight;
mod java;
mod javascript;
mod native;
mod outline;
mod place;
mod python;
#[cfg(test)]
mod tests;
mod tryouts;

use std::ops::Range;

pub use declarations::{Declaration, declarations};
pub use grammar::Grammar;
pub use highlight::{Highlight, highlights};
pub use outline::{Import, ImportKind, Outline, Visibility, words};
use place::{Place, unquoted};
use tree_sitter::{Node, Tree};
pub use tryouts::tryouts;

const DEEPEST_NODE: usize = 1000;
/// A longer literal is no file's name.
const LONGEST_STRING: usize = 200;

/// The facts of one source.
pub fn outline(text: &str, grammar: Option<Grammar>) -> Outline {
    let mut reader = Reader::default();
    if let Some(grammar) = grammar
        && let Some(tree) = grammar.parse(text)
    {
        reader.outline.is_complete = !tree.root_node().has_error();
        reader.walk(&tree, text, grammar);
    }
    let Reader {
        mut outline,
        comments,
        literals,
    } = reader;
    outline.code = blanked(text, &comments);
    outline.bare_code = blanked(&outline.code, &literals);
    if !outline.is_complete {
        outline.add_unparsed(&outline.code.clone());
    }
    outline
}

/// The `#include` lines of a C or C++ source. Of a large one, only the part that has any is parsed.
pub fn includes(text: &str) -> Vec<Import> {
    const SMALL: usize = 32 << 10;
    let is_include = |line: &str| line.trim_start().starts_with('#') && line.contains("include");
    let mut lines = text.split_inclusive('\n');
    let after_last: usize = lines
        .by_ref()
        .rev()
        .take_while(|line| !is_include(line))
        .map(str::len)
        .sum();
    let mut end = text.len() - after_last;
    if end == 0 {
        return Vec::new();
    }
    // The last one may stand in a comment, which must then be closed.
    end += text[end..].find("*/").map_or(0, |at| at + 2);
    outline(
        if text.len() > SMALL {
            &text[..end]
        } else {
            text
        },
        Some(Grammar::Cpp),
    )
    .imports
}

#[derive(Default)]
struct Reader {
    outline: Outline,
    comments: Vec<Range<usize>>,
    literals: Vec<Range<usize>>,
}

impl Reader {
    /// Visits every node in order, with no recursion, because a tree can be as deep as its text is
    /// long.
    fn walk(&mut self, tree: &Tree, source: &str, grammar: Grammar) {
        let mut cursor = tree.walk();
        let mut ancestors: Vec<Node> = Vec::new();
        loop {
            let node = cursor.node();
            let looks_inside = self.visit(
                Place {
                    node,
                    ancestors: &ancestors,
                    source,
                },
                grammar,
            );
            if ancestors.len() == DEEPEST_NODE {
                self.outline.is_complete = false;
            } else if looks_inside && cursor.goto_first_child() {
                ancestors.push(node);
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                ancestors.pop();
            }
        }
    }

    /// Returns whether the node's children are code.
    fn visit(&mut self, place: Place, grammar: Grammar) -> bool {
        let Place { node, .. } = place;
        let kind = node.kind();
        let is_native = matches!(grammar, Grammar::C | Grammar::Cpp);
        if kind.ends_with("comment") || (is_native && native::is_switched_off(place)) {
            self.comments.push(node.byte_range());
            return false;
        }
        if !node.is_named() {
            return true;
        }
        if matches!(
            kind,
            "string" | "string_literal" | "raw_string_literal" | "template_string"
        ) {
            self.literals.push(node.byte_range());
            let content = unquoted(place.text(node));
            if content.len() <= LONGEST_STRING {
                self.outline.strings.insert(content.to_owned());
            }
        } else if kind.ends_with("identifier") && node.child_count() == 0 {
            let name = place.text(node);
            if !self.outline.mentions.contains(name) {
                self.outline.mentions.insert(name.to_owned());
            }
        }
        match grammar {
            Grammar::C | Grammar::Cpp => native::read(place, &mut self.outline),
            Grammar::Java => java::read(place, &mut self.outline),
            Grammar::Python => python::read(place, &mut self.outline),
            Grammar::JavaScript => javascript::read(place, &mut self.outline),
        }
        true
    }
}

/// `text` with a space for each byte in `ranges` but line breaks, so that offsets stay true.
pub fn blanked(text: &str, ranges: &[Range<usize>]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        let inside = bytes.get_mut(range.clone()).into_iter().flatten();
        inside
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }
    String::from_utf8(bytes).unwrap_or_else(|_| text.to_owned())
}
