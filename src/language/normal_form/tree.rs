//! A copy of a parse that is cheap to look around in, and never very deep.

use std::ops::{Range, RangeInclusive};

use crate::language::syntax::Grammar;

/// What lies deeper is left out, so that a tree can be read by recursion.
const DEEPEST: usize = 150;
const PUNCTUATION: &str = "(){}[],;:.";

/// One file.
pub struct SyntaxTree<'a> {
    pub file: usize,
    pub grammar: Grammar,
    pub comments: Vec<&'a str>,
    text: &'a str,
    /// In the order of the text. The first is the root.
    entries: Vec<Entry>,
}

struct Entry {
    kind: &'static str,
    field: &'static str,
    is_named: bool,
    bytes: Range<usize>,
    lines: RangeInclusive<usize>,
    parent: usize,
    /// The position after its last descendant.
    end: usize,
}

/// A place in a tree.
#[derive(Clone, Copy)]
pub struct Node<'t, 'a> {
    pub tree: &'t SyntaxTree<'a>,
    pub position: usize,
}

impl<'a> SyntaxTree<'a> {
    pub fn parse(file: usize, text: &'a str, grammar: Grammar) -> Option<Self> {
        let parse = grammar.parse(text)?;
        let (mut entries, mut comments) = (Vec::<Entry>::new(), Vec::new());
        let (mut cursor, mut open) = (parse.walk(), Vec::new());
        'nodes: loop {
            let node = cursor.node();
            let (kind, bytes) = (grammar.kind_of(node), node.byte_range());
            if kind.ends_with("comment") {
                comments.push(&text[bytes]);
            } else if kind.len() > 1 || !PUNCTUATION.contains(kind) {
                entries.push(Entry {
                    kind,
                    field: grammar.field_of(&cursor),
                    is_named: node.is_named(),
                    bytes,
                    lines: node.start_position().row + 1..=node.end_position().row + 1,
                    parent: open.last().copied().unwrap_or(0),
                    end: entries.len() + 1,
                });
                if open.len() < DEEPEST && !is_string(kind) && cursor.goto_first_child() {
                    open.push(entries.len() - 1);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else {
                    break 'nodes;
                };
                entries[parent].end = entries.len();
                cursor.goto_parent();
            }
        }
        Some(Self {
            file,
            grammar,
            comments,
            text,
            entries,
        })
    }

    /// The root comes first.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_, 'a>> {
        (0..self.entries.len()).map(|position| Node {
            tree: self,
            position,
        })
    }
}

pub fn is_string(kind: &str) -> bool {
    matches!(
        kind,
        "string" | "string_literal" | "raw_string_literal" | "template_string"
    )
}

impl<'t, 'a> Node<'t, 'a> {
    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.position]
    }

    fn at(self, position: usize) -> Self {
        Self { position, ..self }
    }

    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    /// What it is to its parent, or empty.
    pub fn field(self) -> &'static str {
        self.entry().field
    }

    pub fn is_named(self) -> bool {
        self.entry().is_named
    }

    pub fn text(self) -> &'a str {
        &self.tree.text[self.entry().bytes.clone()]
    }

    pub fn lines(self) -> RangeInclusive<usize> {
        self.entry().lines.clone()
    }

    /// The root is its own parent.
    pub fn parent(self) -> Self {
        self.at(self.entry().parent)
    }

    /// The innermost comes first, and the root is not among them.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        let all = std::iter::successors(Some(self.parent()), |node| Some(node.parent()));
        all.take_while(|node| node.position > 0)
    }

    /// With its operators and keywords.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let within =
            move |position: usize| (position < self.entry().end).then(|| self.at(position));
        std::iter::successors(within(self.position + 1), move |child| {
            within(child.entry().end)
        })
    }

    pub fn named_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_named())
    }

    /// Its first child in any of these fields.
    pub fn child(self, fields: &[&str]) -> Option<Self> {
        self.children()
            .find(|child| fields.contains(&child.field()))
    }

    pub fn is_function(self) -> bool {
        matches!(
            self.kind(),
            "function_definition"
                | "function_declaration"
                | "generator_function_declaration"
                | "method_declaration"
                | "method_definition"
                | "constructor_declaration"
        )
    }

    pub fn is_class(self) -> bool {
        let kinds = [
            "class_declaration",
            "class_definition",
            "class_specifier",
            "struct_specifier",
            "record_declaration",
            "enum_declaration",
            "interface_declaration",
        ];
        kinds.contains(&self.kind()) && self.child(&["body"]).is_some()
    }

    /// The name within a declarator, such as `a` in `*a[10]` or `push` in `Stack::push(int)`.
    pub fn declared_name(self) -> Self {
        let inner = |node: &Self| match node.kind() {
            "reference_declarator" | "parenthesized_declarator" => node.named_children().last(),
            _ => node.child(&["declarator", "name"]),
        };
        std::iter::successors(Some(self), inner)
            .last()
            .unwrap_or(self)
    }
}
