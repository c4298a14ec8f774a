//! Reads Java: its package, its imports and its types.

use super::outline::{Definition, Outline, Symbol, Visibility};
use super::place::{Place, children};

const BODIES: [&str; 5] = [
    "class_body",
    "interface_body",
    "enum_body",
    "annotation_type_body",
    "block",
];

pub(super) fn read(place: Place, outline: &mut Outline) {
    match place.node.kind() {
        "package_declaration" => outline.package = dotted_name(place).to_owned(),
        "import_declaration" => outline.imported_names.push(dotted_name(place).to_owned()),
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration" => {
            let visibility = match is_public(place) {
                _ if place.is_inside(&BODIES) => Visibility::File,
                true => Visibility::Public,
                false => Visibility::Program,
            };
            outline.definitions.push(Definition {
                symbol: Symbol::plain(place.field("name")),
                visibility,
            });
        }
        "method_declaration" => outline.is_compact |= place.is_top_level(),
        "method_invocation" => match place.field("name") {
            "forName" => outline.loads_by_name |= place.field("object") != "Charset",
            "loadClass" => outline.loads_by_name = true,
            _ => {}
        },
        _ => {}
    }
}

fn dotted_name<'a>(place: Place<'a>) -> &'a str {
    let name = children(place.node)
        .into_iter()
        .find(|child| child.kind().ends_with("identifier"));
    name.map_or("", |name| place.text(name))
}

fn is_public(place: Place) -> bool {
    let modifiers = children(place.node)
        .into_iter()
        .filter(|child| child.kind() == "modifiers");
    modifiers
        .flat_map(children)
        .any(|modifier| modifier.kind() == "public")
}
