//! Reads the statements and expressions of C and C++, after the preprocessor.

use tree_sitter::Node;

use super::builder::{Builder, field, parts};
use super::native_declarations as declarations;
use crate::language::usage::program::{
    CONSTRUCTOR, DESTRUCTOR, GLOBAL, Term, TermId, UNKNOWN, Wanted,
};

pub fn read(builder: &mut Builder, node: Node) -> TermId {
    match node.kind() {
        "function_definition" => declarations::function(builder, node),
        "declaration" | "field_declaration" => declarations::variables(builder, node),
        "parameter_declaration"
        | "optional_parameter_declaration"
        | "variadic_parameter_declaration" => return declarations::parameter(builder, node),
        "type_definition" | "alias_declaration" | "namespace_alias_definition" => {
            declarations::alias(builder, node);
        }
        "using_declaration" => declarations::using(builder, node),
        "namespace_definition" => declarations::namespace(builder, node),
        "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
            return declarations::class(builder, node);
        }
        "template_declaration" => declarations::template(builder, node),
        "for_range_loop" => declarations::each(builder, node),
        "compound_statement" | "for_statement" | "if_statement" | "while_statement"
        | "switch_statement" | "catch_clause" => _ = builder.in_block(|it| it.pass(node)),
        "friend_declaration" => declarations::friend(builder, node),
        "attribute_specifier" | "attribute_declaration" | "field_designator" => {}
        _ => return expression(builder, node),
    }
    UNKNOWN
}

fn expression(builder: &mut Builder, node: Node) -> TermId {
    let term = match node.kind() {
        // The grammar takes many a variable for a type, as in `vector<int> v(size);`.
        "identifier" | "type_identifier" => return builder.name(node, Wanted::Any),
        "namespace_identifier" => return builder.name(node, Wanted::Type),
        "qualified_identifier" | "nested_namespace_specifier" => return qualified(builder, node),
        "template_type" | "template_function" => {
            let wanted = match node.kind() {
                "template_type" => Wanted::Type,
                _ => Wanted::Any,
            };
            let name = field(node, "name").map_or(UNKNOWN, |name| builder.name(name, wanted));
            return with_arguments(builder, node, name);
        }
        "type_descriptor" => {
            let base = builder.read_field(node, "type");
            return declarations::declared_type(builder, field(node, "declarator"), base);
        }
        "primitive_type" if builder.text(node) == "void" => return UNKNOWN,
        "primitive_type" | "sized_type_specifier" => return builder.number(builder.text(node)),
        "number_literal" if builder.text(node).contains('.') => return builder.number("double"),
        "number_literal" => return builder.number("int"),
        "char_literal" => return builder.number("char"),
        "true" | "false" => return builder.number("bool"),
        "string_literal" => Term::Array(builder.number("char")),
        "null" | "nullptr" => Term::Null,
        "this" => Term::Array(builder.this()),
        "parenthesized_expression"
        | "update_expression"
        | "unary_expression"
        | "dependent_type" => return builder.read_through(node),
        "field_expression" => return member(builder, node),
        "subscript_expression" => {
            Term::Index(builder.read_all(node).first().copied().unwrap_or(UNKNOWN))
        }
        "pointer_expression" => {
            let operand = builder.read_field(node, "argument");
            match builder.field_text(node, "operator") {
                "*" => Term::Index(operand),
                _ => Term::Array(operand),
            }
        }
        "cast_expression" => {
            Term::Instance(builder.read_all(node).first().copied().unwrap_or(UNKNOWN))
        }
        "binary_expression" => {
            let left = builder.read_field(node, "left");
            let right = builder.read_field(node, "right");
            match builder.field_text(node, "operator") {
                "+" | "-" | "*" | "/" | "%" | "<<" | ">>" | "&" | "|" | "^" => {
                    Term::Arithmetic(left, right)
                }
                _ => Term::Number("bool".to_owned()),
            }
        }
        "conditional_expression" => {
            Term::Either(builder.read_all(node).into_iter().skip(1).collect())
        }
        "assignment_expression" => match (field(node, "left"), field(node, "right")) {
            (Some(left), Some(right)) if right.kind() == "lambda_expression" => {
                return builder.read_assigned_lambda(left, right);
            }
            _ => return builder.read_all(node).first().copied().unwrap_or(UNKNOWN),
        },
        "call_expression" => {
            let callee = builder.read_field(node, "function");
            let arguments = builder.arguments(node);
            return builder.call(callee, arguments, field(node, "function").unwrap_or(node));
        }
        "new_expression" => {
            let class = builder.read_field(node, "type");
            builder.read_field(node, "declarator");
            let arguments = builder.arguments(node);
            let name = field(node, "type").unwrap_or(node);
            builder.call_member(class, CONSTRUCTOR, arguments, name);
            Term::Array(builder.instance(class))
        }
        "delete_expression" => {
            let pointer = builder.read_through(node);
            let object = builder.term(Term::Index(pointer));
            builder.call_member(object, DESTRUCTOR, Vec::new(), node);
            return UNKNOWN;
        }
        "lambda_expression" => return declarations::lambda(builder, node),
        _ => return builder.pass(node),
    };
    builder.term(term)
}

/// A function is the same whatever its template arguments are, so it keeps its own term.
fn with_arguments(builder: &mut Builder, node: Node, name: TermId) -> TermId {
    let arguments = builder.arguments(node);
    match node.kind() {
        "template_type" => builder.term(Term::Generic(name, arguments)),
        _ => name,
    }
}

fn member(builder: &mut Builder, node: Node) -> TermId {
    let mut owner = builder.read_field(node, "argument");
    if builder.field_text(node, "operator") == "->" {
        owner = builder.term(Term::Index(owner));
    }
    match field(node, "field") {
        // `this->Base::size()`
        Some(name) if name.kind() == "qualified_identifier" => builder.read(name),
        Some(name) => {
            builder.arguments(name);
            builder.member(
                owner,
                builder.text(field(name, "name").unwrap_or(name)),
                node,
            )
        }
        None => UNKNOWN,
    }
}

/// The grammar nests `a::b::c` to the right.
fn qualified(builder: &mut Builder, node: Node) -> TermId {
    let mut names = Vec::new();
    let mut rest = Some(node);
    while let Some(part) = rest.take() {
        if part.kind() == node.kind() {
            names.extend(parts(part));
            rest = names.pop();
        } else {
            names.push(part);
        }
    }
    let mut term = builder
        .text(node)
        .starts_with("::")
        .then(|| builder.term(Term::Namespace(GLOBAL)));
    for part in names {
        let Some(owner) = term else {
            term = Some(builder.read(part));
            continue;
        };
        let name = field(part, "name").unwrap_or(part);
        let member = builder.member(owner, builder.text(name), name);
        let whole = builder.source.get(node.start_byte()..name.end_byte());
        let is_written = builder.origin(name).is_none();
        if let Some((_, site)) = builder.program.references.last_mut().filter(|_| is_written) {
            let whole = whole.filter(|it| !it.contains(['<', '\n']));
            site.written = whole.unwrap_or(&site.written).to_owned();
        }
        term = Some(with_arguments(builder, part, member));
    }
    term.unwrap_or(UNKNOWN)
}
