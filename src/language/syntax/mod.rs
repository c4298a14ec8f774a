//! Parses sources with tree-sitter, and gives the facts that the rest of the judge asks for.
//!
//! A source that cannot be parsed, or has no grammar here, gives an incomplete [`Outline`].

mod java;
mod javascript;
mod native;
mod outline;
mod place;
mod python;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};

pub use outline::{Import, ImportKind, Outline, Visibility, words};
use place::{Place, unquoted};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// A larger source is a generated table, which would take seconds to parse.
const LARGEST_PARSED: usize = 1 << 20;
const DEEPEST_NODE: usize = 1000;
/// A longer literal is no file's name.
const LONGEST_STRING: usize = 200;

/// A language that the judge can parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    C,
    Cpp,
    Java,
    Python,
    JavaScript,
}

impl Grammar {
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension.to_ascii_lowercase().as_str() {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            "h" | "hpp" | "hh" | "hxx" | "inc" | "inl" | "tpp" | "ipp" => Self::Cpp,
            "java" => Self::Java,
            "py" | "py3" => Self::Python,
            "js" | "cjs" | "mjs" => Self::JavaScript,
            _ => return None,
        })
    }

    fn parse(self, text: &str) -> Option<Tree> {
        if text.len() > LARGEST_PARSED || (self == Self::Python && python::is_too_deep(text)) {
            return None;
        }
        let grammar = match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        // The limit counts steps, not time, so that every machine gives the same facts.
        let mut rounds_left = 100 + text.len() / 20;
        let mut count_round = |_: &ParseState| {
            rounds_left = rounds_left.saturating_sub(1);
            if rounds_left == 0 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut count_round);
        let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options))
    }
}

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
fn blanked(text: &str, ranges: &[Range<usize>]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        let inside = bytes.get_mut(range.clone()).into_iter().flatten();
        inside
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }
    String::from_utf8(bytes).unwrap_or_else(|_| text.to_owned())
}
