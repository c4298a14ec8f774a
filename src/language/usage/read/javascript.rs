//! Reads JavaScript.

use tree_sitter::Node;

use super::builder::{Builder, field, has_token, parts};
use crate::language::usage::program::{
    CONSTRUCTOR, Role, ScopeId, ScopeKind, Term, TermId, UNKNOWN, Wanted,
};

const VAR_SCOPES: [ScopeKind; 2] = [ScopeKind::Function, ScopeKind::Module];

pub fn read(builder: &mut Builder, node: Node) -> TermId {
    match node.kind() {
        "import_statement" => import(builder, node),
        "export_statement" => export(builder, node),
        "lexical_declaration" | "variable_declaration" => {
            let scope = declaring_scope(builder, node.kind() == "variable_declaration");
            parts(node)
                .into_iter()
                .for_each(|it| declarator(builder, it, scope));
        }
        "function_declaration" | "generator_function_declaration" => {
            let name = builder.field_text(node, "name");
            let prototype = prototype(builder, name);
            let value = function(builder, node, name, Some(prototype));
            // Outside strict mode, a function in a block is seen outside it too.
            let scope = declaring_scope(builder, true);
            builder.bind_in(scope, name, Role::Function, value, 0);
            return value;
        }
        "class_declaration" | "class" => return class(builder, node),
        "statement_block" | "for_statement" | "switch_body" => {
            builder.in_block(|builder| builder.pass(node));
        }
        "for_in_statement" | "catch_clause" => {
            let all = builder.read_field(node, "right");
            let is_each = builder.field_text(node, "operator") == "of";
            let item = builder.term(if is_each {
                Term::Item(all)
            } else {
                Term::Unknown
            });
            builder.in_block(|builder| {
                let kind = builder.field_text(node, "kind");
                let is_declared = !kind.is_empty() || node.kind() == "catch_clause";
                let scope = is_declared.then(|| declaring_scope(builder, kind == "var"));
                if let Some(target) = field(node, "left").or(field(node, "parameter")) {
                    assign(builder, target, item, scope);
                }
                builder.read_field(node, "body")
            });
        }
        "return_statement" => {
            let value = builder.read_through(node);
            builder.add_result(value);
        }
        "assignment_expression" => return assignment(builder, node),
        _ => return expression(builder, node),
    }
    UNKNOWN
}

fn expression(builder: &mut Builder, node: Node) -> TermId {
    let term = match node.kind() {
        "identifier" | "shorthand_property_identifier" => return builder.name(node, Wanted::Any),
        "this" => return builder.unwritten_name("this", node, Wanted::Any),
        "super" => return builder.base(),
        "member_expression" => {
            let owner = builder.read_field(node, "object");
            return match builder.field_text(node, "property") {
                "prototype" => builder.instance(owner),
                name => builder.member(owner, name, node),
            };
        }
        "subscript_expression" => {
            let all = builder.read_field(node, "object");
            builder.read_field(node, "index");
            Term::Index(all)
        }
        "call_expression" => return call(builder, node),
        "new_expression" => {
            let class = builder.read_field(node, "constructor");
            let arguments = builder.arguments(node);
            builder.call(class, arguments, field(node, "constructor").unwrap_or(node));
            Term::Instance(class)
        }
        "function_expression" | "generator_function" | "arrow_function" => {
            return function(builder, node, "", None);
        }
        "parenthesized_expression" | "await_expression" => return builder.read_through(node),
        "ternary_expression" => Term::Either(builder.read_all(node).into_iter().skip(1).collect()),
        "string" | "template_string" => {
            builder.read_all(node);
            return builder.object("String");
        }
        "number" => return builder.number("number"),
        "null" | "undefined" => Term::Null,
        "regex" => return builder.literal(node, "RegExp", UNKNOWN),
        "array" => {
            builder.read_all(node);
            return builder.literal(node, "Array", UNKNOWN);
        }
        "object" => {
            let scope = builder.new_scope(ScopeKind::Class, "");
            builder.within(scope, |builder| members(builder, node));
            Term::Instance(builder.term(Term::Class(scope)))
        }
        _ => return builder.pass(node),
    };
    builder.term(term)
}

fn declaring_scope(builder: &Builder, is_var: bool) -> ScopeId {
    let hoisted = builder.nearest(&VAR_SCOPES).filter(|_| is_var);
    hoisted.unwrap_or(builder.scope)
}

/// The scope of the objects that a function of this name constructs.
fn prototype(builder: &mut Builder, name: &str) -> ScopeId {
    let key = format!("<prototype {name}>");
    let module = builder
        .nearest(&[ScopeKind::Module])
        .unwrap_or(builder.scope);
    let program = &*builder.program;
    let known = program.scopes[module].names.get(&key);
    if let Some(&Term::Class(scope)) = known.map(|it| &program.terms[program.bindings[it[0]].value])
    {
        return scope;
    }
    let scope = builder.new_scope(ScopeKind::Class, name);
    let class = builder.term(Term::Class(scope));
    builder.bind_in(module, &key, Role::Import, class, 0);
    scope
}

fn module(builder: &mut Builder, literal: Node) -> TermId {
    let written = builder.text(literal).trim_matches(['"', '\'', '`']);
    let path = if written.starts_with(['.', '/']) {
        let mut stems = [".js", ".mjs", ".cjs"].into_iter();
        let stem = stems.find_map(|it| written.strip_suffix(it));
        format!(
            ".{}",
            stem.unwrap_or(written).trim_start_matches(['.', '/'])
        )
    } else {
        format!("node:{}", written.trim_start_matches("node:"))
    };
    builder.term(Term::Import(path.replace('/', "."), builder.file))
}

fn import(builder: &mut Builder, node: Node) {
    let module = field(node, "source").map_or(UNKNOWN, |it| module(builder, it));
    let mut clauses = parts(node);
    clauses.retain(|it| it.kind() == "import_clause");
    while let Some(clause) = clauses.pop() {
        match (clause.kind(), field(clause, "name")) {
            ("identifier", _) => _ = builder.bind(clause, Role::Import, module),
            (_, Some(name)) => {
                let value = match builder.text(name) {
                    "default" => module,
                    name => builder.term(Term::Member(module, name.to_owned())),
                };
                builder.bind(field(clause, "alias").unwrap_or(name), Role::Import, value);
            }
            _ => clauses.extend(parts(clause)),
        }
    }
}

fn export(builder: &mut Builder, node: Node) {
    let first = builder.program.functions.len();
    if field(node, "source").is_none() {
        let value = builder.read_through(node);
        if has_token(node, "default") {
            builder.bind_in(builder.scope, "default", Role::Variable, value, 0);
        }
    }
    let exported = &mut builder.program.functions[first..];
    exported.iter_mut().for_each(|it| it.is_implicit = true);
}

fn call(builder: &mut Builder, node: Node) -> TermId {
    let Some(function) = field(node, "function") else {
        return builder.pass(node);
    };
    let literal = field(node, "arguments").and_then(|it| it.named_child(0));
    if let Some(literal) = literal.filter(|it| it.kind().ends_with("string"))
        && matches!(builder.text(function), "require" | "import")
    {
        builder.read(function);
        return module(builder, literal);
    }
    let callee = builder.read(function);
    let arguments = builder.arguments(node);
    builder.call(callee, arguments, function)
}

/// `class` is what `this` is an object of, if that is known.
fn function(builder: &mut Builder, node: Node, name: &str, class: Option<ScopeId>) -> TermId {
    builder.in_function(name, class, |builder, id| {
        let scope = builder.scope;
        if node.kind() != "arrow_function" {
            let class = class.map_or(UNKNOWN, |class| builder.term(Term::Class(class)));
            let this = builder.instance(class);
            builder.bind_in(scope, "this", Role::Variable, this, 0);
        }
        let is_expression = matches!(node.kind(), "function_expression" | "generator_function");
        if let Some(name) = field(node, "name").filter(|_| is_expression) {
            let itself = builder.term(Term::Function(id));
            builder.bind(name, Role::Function, itself);
        }
        let list = field(node, "parameters").map_or_else(Vec::new, parts);
        for (index, parameter) in list.into_iter().chain(field(node, "parameter")).enumerate() {
            let value = builder.term(Term::Parameter(id, index));
            assign(builder, parameter, value, Some(scope));
        }
        let result = builder.read_field(node, "body");
        if result != UNKNOWN {
            builder.add_result(result);
        }
    })
}

fn class(builder: &mut Builder, node: Node) -> TermId {
    let scope = builder.new_scope(ScopeKind::Class, builder.field_text(node, "name"));
    let class = builder.term(Term::Class(scope));
    if let Some(name) = field(node, "name") {
        builder.bind(name, Role::Type, class);
    }
    for part in parts(node) {
        match part.kind() {
            "class_heritage" => builder.program.scopes[scope].bases = builder.read_all(part),
            "class_body" => {
                builder.within(scope, |builder| {
                    builder.in_block(|builder| {
                        let this = builder.instance(class);
                        builder.bind_in(builder.scope, "this", Role::Variable, this, 0);
                        members(builder, part)
                    })
                });
            }
            _ => {}
        }
    }
    class
}

/// Reads the body of a class or an object.
fn members(builder: &mut Builder, body: Node) -> TermId {
    let class = builder
        .nearest(&[ScopeKind::Class])
        .unwrap_or(builder.scope);
    for member in parts(body) {
        let key = ["name", "key", "property"]
            .iter()
            .find_map(|it| field(member, it));
        let is_computed = key.is_some_and(|key| key.kind() == "computed_property_name");
        if let Some(key) = key.filter(|_| is_computed) {
            builder.read(key);
        }
        let name = match builder
            .text(key.unwrap_or(member))
            .trim_matches(['"', '\''])
        {
            "constructor" => CONSTRUCTOR,
            name => name,
        };
        let first = builder.program.functions.len();
        let mut value = match (member.kind(), field(member, "value")) {
            ("method_definition", _) => function(builder, member, name, Some(class)),
            (_, Some(value)) => named_value(builder, value, name, Some(class)),
            ("field_definition", None) => builder.term(Term::Null),
            _ => builder.read(member),
        };
        if is_computed || has_token(member, "get") || has_token(member, "set") {
            value = builder.term(Term::Either(vec![value, UNKNOWN]));
            let added = &mut builder.program.functions[first..];
            added.iter_mut().for_each(|it| it.is_implicit = true);
        }
        builder.bind_in(class, name, Role::Variable, value, 0);
    }
    UNKNOWN
}

/// Reads a value. A function takes the name that it is assigned to.
fn named_value(builder: &mut Builder, node: Node, name: &str, class: Option<ScopeId>) -> TermId {
    match node.kind() {
        "function_expression" | "generator_function" | "arrow_function" => {
            builder.descend(node, |builder| function(builder, node, name, class))
        }
        _ => builder.read(node),
    }
}

/// Whether a value only names something, as `Math.max` and `require("fs").readFileSync` do.
fn is_dotted_name(builder: &Builder, mut node: Node) -> bool {
    while node.kind() == "member_expression"
        && let Some(owner) = field(node, "object")
    {
        node = owner;
    }
    node.kind() == "identifier" || builder.field_text(node, "function") == "require"
}

fn declarator(builder: &mut Builder, node: Node, scope: ScopeId) {
    let Some(target) = field(node, "name") else {
        return;
    };
    let (first, name) = (builder.program.references.len(), builder.text(target));
    let written = field(node, "value");
    let value = match written {
        Some(value) => {
            let class = (value.kind() == "function_expression").then(|| prototype(builder, name));
            named_value(builder, value, name, class)
        }
        None => builder.term(Term::Null),
    };
    let binding = builder.program.bindings.len();
    assign(builder, target, value, Some(scope));
    if target.kind() != "array_pattern" && written.is_some_and(|it| is_dotted_name(builder, it)) {
        (binding..builder.program.bindings.len()).for_each(|it| builder.make_alias(it, first));
    }
}

fn assignment(builder: &mut Builder, node: Node) -> TermId {
    let (Some(target), Some(written)) = (field(node, "left"), field(node, "right")) else {
        return builder.pass(node);
    };
    let name = builder.text(field(target, "property").unwrap_or(target));
    let owner = builder.field_text(target, "object");
    let class = match owner.strip_suffix(".prototype") {
        Some(constructor) => Some(prototype(builder, constructor)),
        None if owner == "this" => {
            let functions = &builder.program.functions;
            let mut around = std::iter::successors(builder.function, |it| functions[*it].outer);
            around.find_map(|it| functions[it].class)
        }
        None => None,
    };
    let first = builder.program.functions.len();
    let value = named_value(builder, written, name, class);
    assign(builder, target, value, None);
    if let Some(class) = class {
        builder.bind_in(class, name, Role::Variable, value, 0);
    }
    if owner.starts_with(char::is_uppercase) {
        // The student may have replaced a standard method, as in `Array.prototype.sort = ...`.
        let root = owner.split('.').next().unwrap_or_default();
        if !builder.program.declared.contains(root) {
            builder.program.doubtful_words.insert(name.to_owned());
        }
    }
    if matches!(owner, "module" | "exports" | "module.exports") {
        let name = if owner == "module" { "default" } else { name };
        if builder.text(written) != name {
            builder.bind_in(builder.scope, name, Role::Variable, value, 0);
        }
        let exported = &mut builder.program.functions[first..];
        exported.iter_mut().for_each(|it| it.is_implicit = true);
    }
    value
}

/// Declares the names of a pattern in `scope`, or else assigns to them.
fn assign(builder: &mut Builder, target: Node, value: TermId, scope: Option<ScopeId>) -> TermId {
    let inner = |builder: &mut Builder, part: Option<Node>, value| {
        part.map(|it| builder.descend(it, |builder| assign(builder, it, value, scope)));
    };
    match target.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => {
            let name = builder.text(target);
            match scope {
                Some(scope) => _ = builder.bind_in(scope, name, Role::Variable, value, 0),
                None => builder.assignments.push((builder.scope, name, value, 0)),
            }
        }
        "member_expression" => {
            builder.read_field(target, "object");
            let name = builder.field_text(target, "property");
            builder.program.members.insert(name.to_owned());
        }
        "object_pattern" => {
            for part in parts(target) {
                let key = field(part, "key").or(field(part, "left")).unwrap_or(part);
                let member = builder.term(Term::Member(value, builder.text(key).to_owned()));
                inner(builder, field(part, "value").or(Some(part)), member);
            }
        }
        "assignment_pattern" | "object_assignment_pattern" => {
            let default = builder.read_field(target, "right");
            let either = builder.term(Term::Either(vec![value, default]));
            inner(builder, field(target, "left"), either);
        }
        "array_pattern" | "rest_pattern" => {
            parts(target)
                .into_iter()
                .for_each(|it| inner(builder, Some(it), UNKNOWN));
        }
        _ => _ = builder.read(target),
    }
    value
}
