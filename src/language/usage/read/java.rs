//! Reads Java.

use tree_sitter::Node;

use super::builder::{Builder, field, fields, has_token, parts};
use crate::language::usage::library::{join, split};
use crate::language::usage::program::{
    CONSTRUCTOR, GLOBAL, Role, ScopeKind, Term, TermId, UNKNOWN, Wanted,
};

pub fn read(builder: &mut Builder, node: Node) -> TermId {
    match node.kind() {
        "package_declaration" => {
            builder.program.scopes[builder.scope].name = dotted_name(builder, node);
        }
        "import_declaration" => import(builder, node),
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration" => class(builder, node),
        "method_declaration" | "constructor_declaration" | "compact_constructor_declaration" => {
            method(builder, node);
        }
        "local_variable_declaration" | "field_declaration" | "constant_declaration" => {
            let declared = builder.read_field(node, "type");
            for declarator in fields(node, "declarator") {
                variable(builder, declarator, declared);
            }
        }
        "formal_parameter" | "resource" if field(node, "name").is_some() => {
            let declared = builder.read_field(node, "type");
            return variable(builder, node, declared);
        }
        "spread_parameter"
        | "catch_formal_parameter"
        | "type_pattern"
        | "record_pattern_component" => pattern(builder, node),
        "instanceof_expression" if field(node, "name").is_some() => pattern(builder, node),
        "type_parameter" => {
            for (index, part) in parts(node).into_iter().enumerate() {
                match index {
                    0 => builder.bind(part, Role::Type, UNKNOWN),
                    _ => builder.read(part),
                };
            }
        }
        "enum_constant" => {
            let this = builder.this();
            builder.arguments(node);
            if let Some(name) = field(node, "name") {
                builder.bind(name, Role::Variable, this);
            }
            if let Some(body) = field(node, "body") {
                anonymous_class(builder, body, this);
            }
        }
        "enhanced_for_statement" => each(builder, node),
        "block"
        | "constructor_body"
        | "for_statement"
        | "catch_clause"
        | "switch_block"
        | "try_with_resources_statement" => _ = builder.in_block(|it| it.pass(node)),
        "labeled_statement" => _ = parts(node).pop().map(|body| builder.read(body)),
        "break_statement" | "continue_statement" | "modifiers" | "annotation"
        | "marker_annotation" | "module_declaration" => {}
        _ => return expression(builder, node),
    }
    UNKNOWN
}

fn expression(builder: &mut Builder, node: Node) -> TermId {
    let term = match node.kind() {
        "identifier" => return builder.name(node, Wanted::NoMethod),
        "type_identifier" if builder.text(node) == "var" => return UNKNOWN,
        "type_identifier" => return builder.name(node, Wanted::Type),
        "integral_type" | "floating_point_type" | "boolean_type" => {
            return builder.number(builder.text(node));
        }
        "decimal_integer_literal" | "hex_integer_literal" => {
            let is_long = builder.text(node).ends_with(['l', 'L']);
            return builder.number(if is_long { "long" } else { "int" });
        }
        "decimal_floating_point_literal" => return builder.number("double"),
        "character_literal" => return builder.number("char"),
        "true" | "false" => return builder.number("boolean"),
        "string_literal" => return builder.object("java.lang.String"),
        "null_literal" => Term::Null,
        "this" => return builder.this(),
        "super" => return builder.base(),
        "parenthesized_expression"
        | "update_expression"
        | "unary_expression"
        | "annotated_type" => return builder.read_through(node),
        "scoped_type_identifier" | "field_access" | "method_reference" => {
            return access(builder, node);
        }
        "generic_type" => {
            let [name, arguments] = parts(node)[..] else {
                return builder.pass(node);
            };
            Term::Generic(builder.read(name), builder.read_all(arguments))
        }
        "array_type" => {
            let element = builder.read_field(node, "element");
            return with_dimensions(builder, node, element);
        }
        "array_creation_expression" | "cast_expression" => {
            let of = builder.read_all(node).first().copied().unwrap_or(UNKNOWN);
            Term::Instance(with_dimensions(builder, node, of))
        }
        "array_access" => {
            let array = builder.read_field(node, "array");
            builder.read_field(node, "index");
            Term::Index(array)
        }
        "binary_expression" => {
            let left = builder.read_field(node, "left");
            let right = builder.read_field(node, "right");
            match builder.field_text(node, "operator") {
                "+" | "-" | "*" | "/" | "%" | "<<" | ">>" => Term::Arithmetic(left, right),
                _ => Term::Unknown,
            }
        }
        "assignment_expression" => match (field(node, "left"), field(node, "right")) {
            (Some(left), Some(right)) if right.kind() == "lambda_expression" => {
                return builder.read_assigned_lambda(field(left, "field").unwrap_or(left), right);
            }
            _ => return builder.pass(node),
        },
        "method_invocation" => return invocation(builder, node),
        "object_creation_expression" => return creation(builder, node),
        "explicit_constructor_invocation" => {
            let owner = builder.read_field(node, "constructor");
            let arguments = builder.arguments(node);
            builder.call_member(owner, CONSTRUCTOR, arguments, node);
            return UNKNOWN;
        }
        "lambda_expression" => return lambda(builder, node),
        _ => return builder.pass(node),
    };
    builder.term(term)
}

fn dotted_name(builder: &Builder, node: Node) -> String {
    let mut names = parts(node).into_iter();
    let name = names.find(|it| it.kind().ends_with("identifier"));
    String::from_iter(name.map_or("", |it| builder.text(it)).split_whitespace())
}

fn import(builder: &mut Builder, node: Node) {
    let path = dotted_name(builder, node);
    let imported = builder.term(Term::Import(path.clone(), builder.file));
    if has_token(node, "asterisk") {
        builder.add_wildcard(imported);
    } else {
        builder.bind_in(builder.scope, split(&path).1, Role::Import, imported, 0);
    }
}

fn class(builder: &mut Builder, node: Node) {
    let name = builder.field_text(node, "name");
    let scope = builder.new_scope(ScopeKind::Class, name);
    let class = builder.term(Term::Class(scope));
    builder.bind_in(builder.scope, name, Role::Type, class, 0);
    let outer = &builder.program.scopes[builder.scope];
    if outer.kind == ScopeKind::Module {
        let path = join(&outer.name, name);
        builder.program.modules.insert(path, class);
        builder.bind_in(GLOBAL, name, Role::Type, class, 0);
    }
    for part in parts(node) {
        match part.kind() {
            "identifier" => {}
            "superclass" | "super_interfaces" | "extends_interfaces" => {
                let list = part.named_child(0).filter(|it| it.kind() == "type_list");
                // The class's type parameters may stand among its bases.
                let header = builder.new_scope(ScopeKind::Block, "");
                builder.program.scopes[header].names = builder.program.scopes[scope].names.clone();
                builder.within(header, |builder| {
                    let bases = builder.read_all(list.unwrap_or(part));
                    builder.program.scopes[scope].bases.extend(bases);
                    UNKNOWN
                });
            }
            _ => _ = builder.within(scope, |builder| builder.read(part)),
        }
    }
}

fn anonymous_class(builder: &mut Builder, body: Node, base: TermId) -> TermId {
    let scope = builder.new_scope(ScopeKind::Class, "");
    builder.program.scopes[scope].bases.push(base);
    builder.within(scope, |builder| builder.read(body));
    builder.term(Term::Class(scope))
}

fn method(builder: &mut Builder, node: Node) {
    let is_method = node.kind() == "method_declaration";
    let written = builder.field_text(node, "name");
    let name = if is_method { written } else { CONSTRUCTOR };
    let class = builder.nearest(&[ScopeKind::Class]);
    let function = builder.in_function(name, class, |builder, id| {
        builder.read_field(node, "type_parameters");
        let result = builder.read_field(node, "type");
        let result = builder.instance(result);
        builder.add_result(result);
        let list = field(node, "parameters");
        let parameters = list.map_or_else(Vec::new, |list| builder.read_all(list));
        let function = &mut builder.program.functions[id];
        function.parameters = parameters;
        function.is_variadic = list.is_some_and(|list| has_token(list, "spread_parameter"));
        function.optional_parameters = usize::from(function.is_variadic);
        function.has_body = field(node, "body").is_some();
        for clause in parts(node).into_iter().filter(|it| it.kind() == "throws") {
            builder.read(clause);
        }
        builder.read_field(node, "body");
    });
    builder.bind_in(builder.scope, name, Role::Function, function, 0);
}

fn with_dimensions(builder: &mut Builder, node: Node, mut element: TermId) -> TermId {
    for dimensions in fields(node, "dimensions") {
        let count = match dimensions.kind() {
            "dimensions" => builder.text(dimensions).matches('[').count(),
            _ => 1,
        };
        for _ in 0..count {
            element = builder.term(Term::Array(element));
        }
    }
    element
}

fn variable(builder: &mut Builder, node: Node, declared: TermId) -> TermId {
    let declared = with_dimensions(builder, node, declared);
    let first = builder.read_field(node, "value");
    let value = builder.term(Term::Declared(declared, first));
    if let Some(name) = field(node, "name") {
        builder.bind(name, Role::Variable, value);
    }
    value
}

/// A node that ends in the name of a new variable, after its type.
fn pattern(builder: &mut Builder, node: Node) {
    let mut before = parts(node);
    let name = before.pop().map(|last| field(last, "name").unwrap_or(last));
    let mut declared = UNKNOWN;
    for part in before {
        declared = builder.read(part);
    }
    if node.kind() == "spread_parameter" {
        declared = builder.term(Term::Array(declared));
    }
    let value = builder.instance(declared);
    if let Some(name) = name {
        builder.bind(name, Role::Variable, value);
    }
}

fn each(builder: &mut Builder, node: Node) {
    let declared = builder.read_field(node, "type");
    let declared = with_dimensions(builder, node, declared);
    let all = builder.read_field(node, "value");
    let item = builder.term(Term::Item(all));
    let value = builder.term(Term::Declared(declared, item));
    builder.in_block(|builder| {
        if let Some(name) = field(node, "name") {
            builder.bind(name, Role::Variable, value);
        }
        builder.read_field(node, "body")
    });
}

fn access(builder: &mut Builder, node: Node) -> TermId {
    let all = parts(node);
    let (Some(&first), Some(&last)) = (all.first(), all.last()) else {
        return UNKNOWN;
    };
    let owner = builder.read(first);
    match last.kind() {
        _ if all.len() == 1 => builder.term(Term::Member(owner, CONSTRUCTOR.to_owned())),
        "this" => builder.instance(owner),
        "super" => builder.base(),
        _ => builder.member(owner, builder.text(last), node),
    }
}

fn invocation(builder: &mut Builder, node: Node) -> TermId {
    let Some(name) = field(node, "name") else {
        return builder.pass(node);
    };
    let callee = match field(node, "object") {
        Some(object) => {
            let mut owner = builder.read(object);
            // `Greeter.super.greet()`
            if has_token(node, "super") {
                owner = builder.base();
            }
            let callee = builder.member(owner, builder.text(name), name);
            let is_plain = matches!(object.kind(), "identifier" | "field_access");
            let prefix = builder.site(object).written;
            if let Some((_, site)) = builder.program.references.last_mut().filter(|_| is_plain) {
                site.written = join(&prefix, &site.written);
            }
            callee
        }
        None => builder.name(name, Wanted::Method),
    };
    builder.read_field(node, "type_arguments");
    let arguments = builder.arguments(node);
    builder.call(callee, arguments, name)
}

fn creation(builder: &mut Builder, node: Node) -> TermId {
    // In `tree.new Stack()`, the type is a member of the object.
    let outer = node.child(0).filter(Node::is_named);
    let mut class = match outer {
        Some(outer) => {
            builder.read(outer);
            UNKNOWN
        }
        None => builder.read_field(node, "type"),
    };
    let arguments = builder.arguments(node);
    let name = field(node, "type").unwrap_or(node);
    builder.call_member(class, CONSTRUCTOR, arguments, name);
    if let Some(body) = parts(node).pop().filter(|it| it.kind() == "class_body") {
        class = anonymous_class(builder, body, class);
    }
    builder.instance(class)
}

fn lambda(builder: &mut Builder, node: Node) -> TermId {
    builder.in_function("", None, |builder, _| {
        let parameters = field(node, "parameters").map_or_else(Vec::new, |it| match it.kind() {
            "identifier" => vec![it],
            _ => parts(it),
        });
        for parameter in parameters {
            match parameter.kind() {
                "identifier" => builder.bind(parameter, Role::Variable, UNKNOWN),
                _ => builder.read(parameter),
            };
        }
        builder.read_field(node, "body");
    })
}
