//! Edits that put one variable in the place of another.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use super::edit::Slip;
use super::tree::{Collector, ancestors, is_field, parent_kind};

/// How many other variables are tried for each use of one, to break a program and to repair it.
const PARTNERS: [usize; 2] = [1, 8];
#[rustfmt::skip]
const SCOPES: [&str; 11] = [
    "compound_statement", "block", "for_statement", "for_range_loop", "enhanced_for_statement",
    "function_definition", "method_declaration", "constructor_declaration", "lambda_expression",
    "class_body", "translation_unit",
];
const PYTHON_SCOPES: [&str; 4] = [
    "function_definition",
    "lambda",
    "class_definition",
    "module",
];
const NUMBERS: [&str; 6] = ["int", "long", "long long", "float", "double", "size_t"];

/// A variable, where it is declared or first assigned.
struct Binding<'a> {
    name: &'a str,
    /// Variables of one sort can stand for each other without a type error.
    sort: String,
    at: usize,
    scope: Range<usize>,
}

pub fn collect(found: &mut Collector, nodes: &[Node]) {
    let names = || nodes.iter().copied().filter(|it| it.kind() == "identifier");
    let has_parts = |name: &Node| is_field(*name, "object") || is_subscripted(*name);
    let containers: HashSet<&str> = names().filter(has_parts).map(|it| found.text(it)).collect();
    let (mut bindings, mut uses) = (Vec::<Binding>::new(), Vec::new());
    for node in names() {
        let name = found.text(node);
        let (sort, scopes) = match found.is_python() {
            true => (
                is_assigned(node).then(|| containers.contains(name).to_string()),
                &PYTHON_SCOPES[..],
            ),
            false => (declared_sort(found, node), &SCOPES[..]),
        };
        let scope = ancestors(node).find(|it| scopes.contains(&it.kind()));
        match sort.zip(scope.map(|it| it.byte_range())) {
            Some((_, scope))
                if bindings
                    .iter()
                    .any(|it| it.name == name && it.scope == scope) => {}
            Some((sort, scope)) => bindings.push(Binding {
                name,
                sort,
                at: node.start_byte(),
                scope,
            }),
            None if is_variable(node) => uses.push(node),
            None => {}
        }
    }
    for node in uses {
        let partners = partners(&bindings, found.text(node), node.start_byte());
        let wanted = PARTNERS[usize::from(found.is_repair)];
        for (place, partner) in partners.into_iter().take(wanted).enumerate() {
            found.replace(node, partner, Slip::Name, [3, 5, 7][place.min(2)]);
        }
    }
}

/// The variables that could stand for `name` at `place`. Those declared nearest to it come first.
fn partners<'a>(bindings: &[Binding<'a>], name: &str, place: usize) -> Vec<&'a str> {
    let mut visible: Vec<&Binding> = Vec::new();
    let is_visible = |it: &&Binding| it.at < place && it.scope.contains(&place);
    for binding in bindings.iter().rev().filter(is_visible) {
        if visible.iter().all(|inner| inner.name != binding.name) {
            visible.push(binding);
        }
    }
    let Some(&own) = visible.iter().find(|it| it.name == name) else {
        return Vec::new();
    };
    visible.retain(|it| it.sort == own.sort && ![name, "_", "self"].contains(&it.name));
    visible.sort_by_key(|it| it.at.abs_diff(own.at));
    visible.into_iter().map(|it| it.name).collect()
}

fn is_subscripted(name: Node) -> bool {
    parent_kind(name) == "subscript" && is_field(name, "value")
}

/// Whether a name is no function's, member's or keyword argument's.
fn is_variable(name: Node) -> bool {
    let fields = ["function", "name", "field", "attribute", "declarator"];
    !fields.iter().any(|field| is_field(name, field))
}

/// Whether Python gives the name a value here.
fn is_assigned(name: Node) -> bool {
    let is_pattern = |it: &Node| it.kind().contains("pattern") || it.kind() == "typed_parameter";
    let target = ancestors(name)
        .take_while(is_pattern)
        .last()
        .unwrap_or(name);
    match parent_kind(target) {
        "assignment" | "for_statement" | "for_in_clause" => is_field(target, "left"),
        kind => kind.ends_with("parameters"),
    }
}

/// The type of the variable that this name declares, if it declares one.
fn declared_sort(found: &Collector, name: Node) -> Option<String> {
    let (mut node, mut shape) = (name, String::new());
    loop {
        let parent = node.parent()?;
        let is_declared = is_field(node, "declarator") || is_field(node, "name");
        match parent.kind() {
            "structured_binding_declarator" => return Some(format!("auto {}", parent.id())),
            "reference_declarator" => {}
            "function_declarator" | "method_declaration" | "method_invocation" => return None,
            _ if !is_declared => return None,
            "array_declarator" | "pointer_declarator" => shape.push('*'),
            "init_declarator" | "variable_declarator" => {
                let dimensions = parent.child_by_field_name("dimensions");
                shape += dimensions.map_or("", |it| found.text(it));
            }
            _ => {
                let kind = found.text(parent.child_by_field_name("type")?);
                let converts = found.is_native() && shape.is_empty() && NUMBERS.contains(&kind);
                return match kind {
                    "auto" | "var" => Some(format!("auto {}", name.id())),
                    _ if converts => Some("int".into()),
                    _ => Some(format!("{kind}{shape}")),
                };
            }
        }
        node = parent;
    }
}
