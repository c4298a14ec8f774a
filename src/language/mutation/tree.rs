//! A parsed source, and the edits that have been found in it so far.

use std::ops::Range;

use tree_sitter::Node;

use super::edit::{Edit, Host, Role, Slip};
use crate::language::syntax::Grammar;

/// Asking for a node's parent takes time that grows with its depth.
const DEEPEST: u32 = 100;
/// Code in these has no effect of its own, or cannot be trusted to have been parsed rightly.
const SKIPPED: [&str; 8] = [
    "ERROR",
    "preproc_include",
    "import_statement",
    "import_from_statement",
    "import_declaration",
    "package_declaration",
    "assert_statement",
    "type",
];
const FUNCTIONS: [&str; 3] = [
    "function_definition",
    "method_declaration",
    "constructor_declaration",
];

/// Collects the edits of one source.
pub struct Collector<'a> {
    pub source: &'a str,
    pub grammar: Grammar,
    pub is_repair: bool,
    pub edits: Vec<Edit>,
}

impl<'a> Collector<'a> {
    pub fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub fn is_python(&self) -> bool {
        self.grammar == Grammar::Python
    }

    pub fn is_native(&self) -> bool {
        matches!(self.grammar, Grammar::C | Grammar::Cpp)
    }

    pub fn replace(&mut self, node: Node, with: impl Into<String>, slip: Slip, rank: u8) {
        self.replace_range(node, node.byte_range(), with, slip, rank);
    }

    /// `range` lies within `node`, or else the edit gets a build of its own.
    pub fn replace_range(
        &mut self,
        node: Node,
        range: Range<usize>,
        with: impl Into<String>,
        slip: Slip,
        rank: u8,
    ) {
        let replacement = with.into();
        if self
            .source
            .get(range.clone())
            .is_none_or(|old| old == replacement)
        {
            return;
        }
        let holds_it = |host: &Host| host.range.start <= range.start && range.end <= host.range.end;
        let edit = Edit {
            host: self.host_of(node).filter(holds_it),
            range,
            replacement,
            slip,
            rank,
        };
        if !self.compares_with_itself(node, &edit) {
            self.edits.push(edit);
        }
    }

    /// Whether the edit makes something like `a[1] >= a[1]`, which nobody means.
    fn compares_with_itself(&self, node: Node, edit: &Edit) -> bool {
        let kinds = ["binary_expression", "comparison_operator"];
        let mut operations = ancestors(node).filter(|it| kinds.contains(&it.kind()));
        operations.any(|operation| {
            let [left, right] = operands(operation)[..] else {
                return false;
            };
            let sign = self.source[left.end_byte()..right.start_byte()].trim();
            let edited = |side: Node| {
                let side = side.byte_range();
                match side.start <= edit.range.start && edit.range.end <= side.end {
                    true => edit.apply_within(self.source, &side),
                    false => self.source[side].to_owned(),
                }
            };
            ["<", "<=", ">", ">=", "==", "!="].contains(&sign)
                && self.text(left) != self.text(right)
                && edited(left) == edited(right)
        })
    }

    /// In Python it is the whole source, which is edited as it starts.
    fn host_of(&self, node: Node) -> Option<Host> {
        if self.is_python() {
            let (range, role) = (0..self.source.len(), Role::Statement);
            return Some(Host { range, role });
        }
        if !ancestors(node).any(|it| FUNCTIONS.contains(&it.kind())) {
            return None;
        }
        for node in std::iter::once(node).chain(ancestors(node)) {
            let role = match node.kind() {
                _ if is_condition(node) => Role::Condition,
                _ if self.is_first_value(node) => Role::Value,
                "expression_statement"
                | "return_statement"
                | "break_statement"
                | "continue_statement"
                | "if_statement"
                | "for_statement"
                | "for_range_loop"
                | "enhanced_for_statement" => Role::Statement,
                "declaration" | "local_variable_declaration" | "compound_statement" | "block" => {
                    return None;
                }
                _ => continue,
            };
            let range = node.byte_range();
            return Some(Host { range, role });
        }
        None
    }

    /// Whether a variable starts with this value, and need not know it when it is compiled.
    fn is_first_value(&self, node: Node) -> bool {
        let is_list = |node: &Node| {
            ["initializer_list", "argument_list", "array_initializer"].contains(&node.kind())
        };
        let value = ancestors(node).take_while(is_list).last().unwrap_or(node);
        let declarator = value.parent().filter(|parent| {
            ["init_declarator", "variable_declarator"].contains(&parent.kind())
                && is_field(value, "value")
        });
        let Some(declaration) = declarator.and_then(|it| it.parent()) else {
            return false;
        };
        let is_fixed = ["const", "static", "final"]
            .iter()
            .any(|word| self.text(declaration).starts_with(word));
        node.is_named() && !is_list(&node) && !is_fixed && node.kind() != "string_literal"
    }
}

/// Every node of code, in the order of the source.
pub fn nodes(root: Node<'_>) -> Vec<Node<'_>> {
    let (mut all, mut cursor) = (Vec::new(), root.walk());
    loop {
        let node = cursor.node();
        let is_code = !SKIPPED.contains(&node.kind()) && !node.is_extra() && !node.is_missing();
        all.extend(is_code.then_some(node));
        if is_code && cursor.depth() < DEEPEST && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return all;
            }
        }
    }
}

/// The nearest comes first.
pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

pub fn parent_kind(node: Node<'_>) -> &str {
    node.parent().map_or("", |parent| parent.kind())
}

pub fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let children = node.named_children(&mut cursor);
    children.filter(|child| !child.is_extra()).collect()
}

/// Whether its parent has it in this field.
pub fn is_field(node: Node, field: &str) -> bool {
    node.parent().is_some_and(|parent| {
        parent
            .children_by_field_name(field, &mut parent.walk())
            .any(|child| child == node)
    })
}

/// Whether it is the whole test of an `if` or a loop, inside any brackets that these demand.
pub fn is_condition(node: Node) -> bool {
    let Some(parent) = node.parent().filter(|_| node.is_named()) else {
        return false;
    };
    match parent.kind() {
        "for_statement" => is_field(node, "condition"),
        "parenthesized_expression" | "condition_clause" => {
            ["if_statement", "while_statement", "do_statement"].contains(&parent_kind(parent))
                && is_field(parent, "condition")
                && !["declaration", "init_statement"].contains(&node.kind())
        }
        _ => false,
    }
}
