//! One node of a syntax tree, as the reader for a language sees it.

use tree_sitter::Node;

/// A node, the nodes above it, and the text that they were parsed from.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub node: Node<'a>,
    /// The root comes first.
    pub ancestors: &'a [Node<'a>],
    pub source: &'a str,
}

impl<'a> Place<'a> {
    pub fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of one of `node`'s fields, which is empty if it has none.
    pub fn field_of(&self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field)
            .map_or("", |child| self.text(child))
    }

    pub fn field(&self, field: &str) -> &'a str {
        self.field_of(self.node, field)
    }

    /// Every child in a field that can be repeated.
    pub fn fields(&self, field: &str) -> Vec<Node<'a>> {
        self.node
            .children_by_field_name(field, &mut self.node.walk())
            .collect()
    }

    pub fn is_inside(&self, kinds: &[&str]) -> bool {
        self.ancestors
            .iter()
            .rev()
            .any(|ancestor| kinds.contains(&ancestor.kind()))
    }

    pub fn is_top_level(&self) -> bool {
        self.ancestors.len() == 1
    }
}

pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// A literal without its prefix and its quotes.
pub(super) fn unquoted(literal: &str) -> &str {
    let quotes = ['"', '\'', '`'];
    literal
        .trim_start_matches(|c: char| c.is_ascii_alphanumeric())
        .trim_matches(quotes)
}
