//! Reads JavaScript's `import` and `require`.

use tree_sitter::Node;

use super::outline::{Import, ImportKind, Outline};
use super::place::{Place, unquoted};

pub(super) fn read(place: Place, outline: &mut Outline) {
    match place.node.kind() {
        "import_statement" | "export_statement" => {
            outline.is_ecmascript_module = true;
            if let Some(module) = place.node.child_by_field_name("source") {
                add_module(place, module, outline);
            }
        }
        "call_expression" if matches!(place.field("function"), "require" | "import") => {
            let arguments = place.node.child_by_field_name("arguments");
            match arguments.and_then(|arguments| arguments.named_child(0)) {
                Some(module) if module.kind() == "string" => add_module(place, module, outline),
                _ => outline.loads_by_name = true,
            }
        }
        _ => {}
    }
}

fn add_module(place: Place, module: Node, outline: &mut Outline) {
    let path = unquoted(place.text(module));
    let is_optional = place.is_inside(&[
        "statement_block",
        "if_statement",
        "arrow_function",
        "ternary_expression",
    ]);
    let kind = if is_optional {
        ImportKind::Sometimes
    } else {
        ImportKind::Always
    };
    // Any other name is that of an installed package.
    if path.starts_with('.') {
        outline.imports.push(Import {
            path: path.to_owned(),
            kind,
        });
    }
}
