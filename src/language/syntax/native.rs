//! Reads C and C++: includes, and what the linker would look for.

use tree_sitter::Node;

use super::outline::{Definition, Import, ImportKind, Outline, Symbol, Visibility, words};
use super::place::{Place, children};

const CLASSES: [&str; 3] = ["class_specifier", "struct_specifier", "union_specifier"];
const CONDITIONS: [&str; 2] = ["preproc_if", "preproc_ifdef"];

/// Whether a node stands directly under `#if 0`, which serves as a comment.
pub(super) fn is_switched_off(place: Place) -> bool {
    place.ancestors.last().is_some_and(|&parent| {
        parent.kind() == "preproc_if"
            && place.field_of(parent, "condition") == "0"
            && parent.child_by_field_name("alternative") != Some(place.node)
    })
}

pub(super) fn read(place: Place, outline: &mut Outline) {
    match place.node.kind() {
        "preproc_include" => include(place, outline),
        // The grammar leaves the body of a macro as plain text.
        "preproc_arg" => {
            let body = place.text(place.node);
            outline.calls.extend(words(body).map(String::from));
            outline.add_unparsed(body);
        }
        "call_expression" => {
            let callee = place.node.child_by_field_name("function");
            let name = callee.filter(|callee| callee.kind() == "identifier");
            outline
                .calls
                .extend(name.map(|name| place.text(name).to_owned()));
            outline.acts_by_itself |= is_outside_functions(place);
        }
        "assignment_expression" | "new_expression" => {
            outline.acts_by_itself |= is_outside_functions(place);
        }
        "function_definition" => function(place, outline),
        "declaration" | "field_declaration" => {
            for declarator in place.fields("declarator") {
                declaration(place, declarator, outline);
            }
        }
        _ => {}
    }
}

fn is_outside_functions(place: Place) -> bool {
    !place.is_inside(&[
        "compound_statement",
        "function_definition",
        "field_declaration_list",
    ])
}

fn include(place: Place, outline: &mut Outline) {
    let written = place.field("path");
    let is_system = written.starts_with('<');
    if !is_system && !written.starts_with('"') {
        // A macro stands for the name.
        outline.loads_by_name = true;
        return;
    }
    let path = written.trim_matches(['"', '<', '>']).to_owned();
    if is_system && outline.imports.len() == outline.leading_headers.len() && is_leading(place) {
        outline.leading_headers.push(path.clone());
    }
    let kind = if is_system {
        ImportKind::System
    } else {
        ImportKind::Always
    };
    outline.imports.push(Import { path, kind });
}

fn is_leading(place: Place) -> bool {
    let &[root] = place.ancestors else {
        return false;
    };
    // Visual Studio makes students write these, and they mean nothing to the headers here.
    let is_harmless = |child: &Node| {
        let words = Vec::from_iter(words(place.text(*child)).take(2));
        matches!(child.kind(), "comment" | "preproc_include")
            || (child.kind() == "preproc_def"
                && words.get(1).is_some_and(|it| it.starts_with("_CRT_")))
            || (child.kind() == "preproc_call" && words == ["pragma", "warning"])
    };
    let mut earlier = children(root)
        .into_iter()
        .take_while(|child| *child != place.node);
    // A backslash can move the end of a comment, and compilers differ on when.
    let before = &place.source[..place.node.start_byte()];
    earlier.all(|child| is_harmless(&child))
        && !before.lines().any(|line| line.trim_end().ends_with('\\'))
}

fn has_specifier(place: Place, specifier: &str) -> bool {
    let is_it =
        |child: &Node| child.kind() == "storage_class_specifier" && place.text(*child) == specifier;
    children(place.node).iter().any(is_it)
}

fn function(place: Place, outline: &mut Outline) {
    let declarator = place.node.child_by_field_name("declarator");
    let Some(symbol) = declarator.and_then(|declarator| symbol(place, declarator)) else {
        return;
    };
    outline.has_optional_main |= symbol.name == "main()" && place.is_inside(&CONDITIONS);
    // A macro such as `rep(i, n) { ... }` in a function reads as a definition too.
    let is_local = has_specifier(place, "static")
        || place.is_inside(&["compound_statement", "field_declaration_list"]);
    let visibility = if is_local {
        Visibility::File
    } else {
        Visibility::Program
    };
    outline.definitions.push(Definition { symbol, visibility });
}

fn declaration(place: Place, declarator: Node, outline: &mut Outline) {
    let Some(symbol) = symbol(place, declarator) else {
        return;
    };
    let value = declarator.child_by_field_name("value");
    let is_member = place.node.kind() == "field_declaration";
    let is_static = has_specifier(place, "static");
    let is_elsewhere = symbol.name.ends_with("()")
        || (is_member && is_static)
        || (value.is_none() && has_specifier(place, "extern"));
    if is_elsewhere {
        outline.declarations.push(symbol);
    } else if is_outside_functions(place) {
        outline.acts_by_itself |= value.is_some_and(|value| value.kind() == "argument_list");
        let visibility = if is_static {
            Visibility::File
        } else {
            Visibility::Program
        };
        outline.definitions.push(Definition { symbol, visibility });
    }
}

/// What a declarator declares, below any pointers, references and initial value.
fn symbol(place: Place, mut declarator: Node) -> Option<Symbol> {
    let mut parameters = None;
    while declarator.kind().ends_with("_declarator") {
        match declarator.kind() {
            "function_declarator" => parameters = declarator.child_by_field_name("parameters"),
            // `int (*f)(int)` is a variable.
            "pointer_declarator" => parameters = None,
            _ => {}
        }
        let last_child = || children(declarator).into_iter().rfind(Node::is_named);
        declarator = declarator
            .child_by_field_name("declarator")
            .or_else(last_child)?;
    }
    let mut written: String = place.text(declarator).split_whitespace().collect();
    // A conversion operator's node holds its parameters too.
    let is_conversion =
        declarator.kind() == "operator_cast" || (parameters.is_none() && written.contains('('));
    if is_conversion {
        written.truncate(written.find('(').unwrap_or(written.len()));
    }
    let mut parts = written.rsplit("::");
    let name = parts.next()?;
    let owner = parts.next().unwrap_or_else(|| enclosing_class(place));
    if parameters.is_none() && !is_conversion {
        return Some(Symbol {
            name: name.to_owned(),
            signature: format!("{owner}::{name}"),
        });
    }
    let types: Vec<&str> = parameters
        .into_iter()
        .flat_map(children)
        .map(|it| place.field_of(it, "type"))
        .collect();
    let types: Vec<&str> = types
        .into_iter()
        .filter(|name| !matches!(*name, "" | "void"))
        .collect();
    Some(Symbol {
        name: format!("{name}()"),
        signature: format!("{owner}::{name}({})", types.join(",")),
    })
}

fn enclosing_class<'a>(place: Place<'a>) -> &'a str {
    let mut around = place
        .ancestors
        .iter()
        .rev()
        .take_while(|it| it.kind() != "friend_declaration");
    around
        .find(|it| CLASSES.contains(&it.kind()))
        .map_or("", |&class| place.field_of(class, "name"))
}
