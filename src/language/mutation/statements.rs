//! Edits of whole statements and of declarations.

use tree_sitter::Node;

use super::edit::Slip::{Omission, Operator, Width};
use super::expressions::shift;
use super::tree::{Collector, ancestors, is_field, operands, parent_kind};
use crate::language::syntax::Grammar;

const WIDE_INTEGERS: [&str; 7] = [
    "long",
    "long long",
    "long long int",
    "unsigned long long",
    "long int",
    "int64_t",
    "uint64_t",
];

pub fn collect(found: &mut Collector, node: Node) {
    match node.kind() {
        _ if !node.is_named() => {}
        "expression_statement" => statement(found, node),
        "break_statement" | "continue_statement" => {
            leave_out(found, node, 4);
            let is_in_loop = ancestors(node).any(|it| is_loop(it.kind()));
            match found.text(node).strip_prefix("break") {
                Some(rest) if is_in_loop => {
                    found.replace(node, format!("continue{rest}"), Operator, 4)
                }
                Some(_) => {}
                None => found.replace(
                    node,
                    found.text(node).replacen("continue", "break", 1),
                    Operator,
                    4,
                ),
            }
        }
        "if_statement" => branch(found, node),
        "elif_clause" if found.is_repair => keyword(found, node, "if"),
        "while_statement" => keyword(found, node, "if"),
        "primitive_type" | "sized_type_specifier" | "integral_type" | "floating_point_type" => {
            number_type(found, node)
        }
        "identifier" if found.is_repair => first_value(found, node),
        _ => {}
    }
    if found.is_repair && found.is_python() && node.kind().ends_with("_statement") {
        indentation(found, node);
    }
}

fn is_loop(kind: &str) -> bool {
    kind.contains("for_") || ["while_statement", "do_statement"].contains(&kind)
}

/// Whether it is part of `if (scanf(...) != 1) return 1;`, or of the status that `main` returns. No
/// legal input could tell an edit there.
pub fn guards_against_bad_input(found: &Collector, node: Node) -> bool {
    let is_guard = |it: Node| {
        let part = |field| {
            it.child_by_field_name(field)
                .map_or("", |it| found.text(it))
        };
        match it.kind() {
            "if_statement" => {
                part("condition").contains("scanf")
                    && part("consequence").starts_with("return")
                    && part("alternative").is_empty()
            }
            "return_statement" => {
                let function = ancestors(it)
                    .find(|it| ["function_definition", "lambda_expression"].contains(&it.kind()));
                let name = function.and_then(|it| it.child_by_field_name("declarator"));
                name.is_some_and(|name| found.text(name).starts_with("main"))
            }
            _ => false,
        }
    };
    found.is_native() && std::iter::once(node).chain(ancestors(node)).any(is_guard)
}

fn leave_out(found: &mut Collector, node: Node, rank: u8) {
    let nothing = if found.is_python() { "pass" } else { ";" };
    found.replace(node, nothing, Omission, rank);
}

fn keyword(found: &mut Collector, node: Node, other: &str) {
    if let Some(token) = node.child(0) {
        // Without its loop, a `break` would not compile.
        let has_jump = ["break", "continue"]
            .iter()
            .any(|it| found.text(node).contains(it));
        if !has_jump || node.kind() != "while_statement" {
            found.replace(token, other, Operator, 6);
        }
    }
}

fn statement(found: &mut Collector, node: Node) {
    let Some(&expression) = operands(node).first() else {
        // The `;` of `if (a); b();`.
        if found.is_repair && (is_field(node, "consequence") || is_field(node, "body")) {
            let after = node.end_byte();
            let root = ancestors(node).last().unwrap_or(node);
            found.replace_range(root, node.start_byte()..after, "", Omission, 1);
        }
        return;
    };
    let target = expression.child_by_field_name("left");
    let sign = expression.child_by_field_name("operator");
    // Java refuses to read a variable that may have no value.
    let may_be_first_value = found.grammar == Grammar::Java
        && target.is_some_and(|it| it.kind() == "identifier")
        && sign.is_some_and(|it| it.kind() == "=");
    if expression.kind() != "string" && !may_be_first_value {
        leave_out(found, node, 5);
    }
    if let Some(value) = expression
        .child_by_field_name("right")
        .filter(|_| found.is_repair)
    {
        shift(found, value, 7);
    }
}

fn branch(found: &mut Collector, node: Node) {
    if node.child_by_field_name("alternative").is_none() {
        leave_out(found, node, 5);
    }
    if !found.is_repair {
        return;
    }
    keyword(found, node, "while");
    let follows_if = node
        .prev_named_sibling()
        .is_some_and(|it| it.kind() == "if_statement");
    if let Some((token, block)) = node.child(0).zip(node.parent()).filter(|_| follows_if) {
        let joined = if found.is_python() { "elif" } else { "else if" };
        found.replace_range(block, token.byte_range(), joined, Operator, 5);
    }
}

fn number_type(found: &mut Collector, node: Node) {
    let is_result = node
        .parent()
        .is_some_and(|it| found.text(it).starts_with("int main"));
    if is_result || parent_kind(node) == "sized_type_specifier" {
        return;
    }
    let text = Vec::from_iter(found.text(node).split_whitespace()).join(" ");
    let wide = if found.is_native() {
        "long long"
    } else {
        "long"
    };
    let is_declaration = parent_kind(node).ends_with("declaration");
    // A counter is seldom the variable that is too narrow.
    let is_counter = node
        .parent()
        .is_some_and(|it| parent_kind(it) == "for_statement");
    let others: &[&str] = match (&*text, found.is_repair) {
        _ if is_counter => &[],
        ("int", true) => &[wide, "double"],
        ("float", true) => &["double", "int"],
        ("double", true) => &["float"],
        ("short" | "char" | "unsigned" | "unsigned int" | "size_t", true) => &["int"],
        ("double", false) => &["float"],
        ("int", false) if found.is_native() && is_declaration && !is_scanned(found, node) => {
            &["short"]
        }
        (_, false) if WIDE_INTEGERS.contains(&&*text) => &["int"],
        _ => &[],
    };
    let rank = if found.is_repair { 6 } else { 1 };
    for other in others {
        found.replace(node, *other, Width, rank);
    }
}

/// Whether `scanf` may write to a variable of this declaration, with a format that is for its type.
fn is_scanned(found: &Collector, kind: Node) -> bool {
    let declarators = kind.parent().map(operands).unwrap_or_default();
    declarators.into_iter().any(|declarator| {
        let is_end = |c: char| !c.is_alphanumeric() && c != '_';
        let name = found
            .text(declarator)
            .split(is_end)
            .next()
            .unwrap_or_default();
        found.source.contains(&format!("&{name}"))
    })
}

/// `int sum;` becomes `int sum = 0;`.
fn first_value(found: &mut Collector, name: Node) {
    let is_local = ancestors(name).any(|it| it.kind() == "compound_statement");
    if is_local && parent_kind(name) == "declaration" && is_field(name, "declarator") {
        found.replace(name, format!("{} = 0", found.text(name)), Omission, 1);
    } else if is_field(name, "value") && parent_kind(name).ends_with("_declarator") {
        shift(found, name, 5);
    }
}

/// Moves the last line of a block out of it, or the line after a block into it.
fn indentation(found: &mut Collector, node: Node) {
    let source = found.source;
    let margin = |node: Node| {
        let start = node.start_byte() - node.start_position().column;
        let margin = source.get(start..node.start_byte())?;
        margin
            .trim()
            .is_empty()
            .then_some((start..node.start_byte(), margin))
    };
    let (Some((range, _)), Some(before)) = (margin(node), node.prev_named_sibling()) else {
        return;
    };
    let is_last = parent_kind(node) == "block" && node.next_named_sibling().is_none();
    let outer = ancestors(node).nth(1).filter(|_| is_last);
    let block = operands(before).pop().filter(|it| it.kind() == "block");
    let inner = block.and_then(|block| block.named_child(0));
    for (_, other) in outer.into_iter().chain(inner).filter_map(margin) {
        found.replace_range(node, range.clone(), other, Operator, 3);
    }
}
