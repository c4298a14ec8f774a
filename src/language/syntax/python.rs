//! Reads Python's imports.

use std::collections::HashSet;

use tree_sitter::Node;

use super::outline::{Import, ImportKind, Outline};
use super::place::Place;

/// Python allows 100 levels of indentation. Several hundred overrun a buffer of the grammar's.
const MOST_INDENTS: usize = 200;
const LOADERS: [&str; 7] = [
    "exec",
    "subprocess",
    "importlib",
    "__import__",
    "pkgutil",
    "runpy",
    "__all__",
];

pub(super) fn is_too_deep(text: &str) -> bool {
    let indent = |line: &'_ str| line.len() - line.trim_start().len();
    let lines = text.split(['\n', '\r', '\x0c']);
    let indents: HashSet<&str> = lines.map(|line| &line[..indent(line)]).collect();
    // The grammar adds up the indentation of lines that hold only a backslash.
    let continuations = text.lines().filter(|line| line.trim() == "\\").count();
    indents.len() + continuations > MOST_INDENTS
}

pub(super) fn read(place: Place, outline: &mut Outline) {
    match place.node.kind() {
        "import_statement" => {
            for name in place.fields("name") {
                add_module(place, module_name(place, name), outline);
            }
        }
        "import_from_statement" => {
            let package = place.field("module_name");
            add_module(place, package, outline);
            // Each imported name may be a module of that package.
            let separator = if package.ends_with('.') { "" } else { "." };
            for name in place.fields("name") {
                add_module(
                    place,
                    &format!("{package}{separator}{}", module_name(place, name)),
                    outline,
                );
            }
        }
        "identifier" => outline.loads_by_name |= LOADERS.contains(&place.text(place.node)),
        "attribute" => {
            let is_search_path =
                place.field("attribute") == "path" && place.field("object") == "sys";
            outline.changes_search_path |= is_search_path;
        }
        _ => {}
    }
}

fn module_name<'a>(place: Place<'a>, name: Node) -> &'a str {
    if name.kind() == "aliased_import" {
        place.field_of(name, "name")
    } else {
        place.text(name)
    }
}

/// Adds the module, and each package on the way to it.
fn add_module(place: Place, dotted: &str, outline: &mut Outline) {
    const DEEPEST_PACKAGE: usize = 32;
    let kind = if place.is_top_level() {
        ImportKind::Always
    } else {
        ImportKind::Sometimes
    };
    let name = dotted.trim_start_matches('.');
    let mut path = match dotted.len() - name.len() {
        0 => String::new(),
        1 => "./".to_owned(),
        dots => "../".repeat(DEEPEST_PACKAGE.min(dots - 1)),
    };
    for part in name.split('.').take(DEEPEST_PACKAGE) {
        path.push_str(part.trim());
        outline.imports.push(Import {
            path: path.clone(),
            kind,
        });
        path.push('/');
    }
}
