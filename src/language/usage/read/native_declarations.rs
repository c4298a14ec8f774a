//! Reads the declarations of C and C++.

use tree_sitter::Node;

use super::builder::{Builder, field, fields, has_token, parts};
use crate::language::syntax::Grammar;
use crate::language::usage::program::{
    CONSTRUCTOR, DESTRUCTOR, FunctionId, Role, ScopeId, ScopeKind, Term, TermId, UNKNOWN, Wanted,
};

/// What a declarator declares.
struct Declarator<'t> {
    name: Option<Node<'t>>,
    /// The variable's type, or that of the function's result.
    of: TermId,
    parameters: Option<Node<'t>>,
    value: Option<Node<'t>>,
}

fn declarator<'t>(builder: &mut Builder, node: Option<Node<'t>>, base: TermId) -> Declarator<'t> {
    let mut found = Declarator {
        name: node,
        of: base,
        parameters: None,
        value: None,
    };
    while let Some(node) = found.name.filter(|it| it.kind().ends_with("_declarator")) {
        let mut inner = field(node, "declarator");
        match node.kind().trim_start_matches("abstract_") {
            "structured_binding_declarator" => break,
            "init_declarator" => found.value = field(node, "value"),
            "function_declarator" => found.parameters = field(node, "parameters"),
            "pointer_declarator" | "array_declarator" => {
                builder.read_field(node, "size");
                // `int (*f)(int)` is a variable.
                found.of = match found.parameters.take() {
                    Some(_) => UNKNOWN,
                    None => builder.term(Term::Array(found.of)),
                };
            }
            _ => inner = node.named_child(0),
        }
        found.name = inner;
    }
    found
}

pub fn declared_type(builder: &mut Builder, node: Option<Node>, base: TermId) -> TermId {
    declarator(builder, node, base).of
}

fn bind_variable(builder: &mut Builder, name: Option<Node>, value: TermId) {
    match name {
        Some(list) if list.kind() == "structured_binding_declarator" => {
            for name in parts(list) {
                builder.bind(name, Role::Variable, UNKNOWN);
            }
        }
        Some(name) => _ = builder.bind(name, Role::Variable, value),
        None => {}
    }
}

pub fn variables(builder: &mut Builder, node: Node) {
    let base = builder.read_field(node, "type");
    for written in fields(node, "declarator") {
        let found = declarator(builder, Some(written), base);
        let is_local = builder.function.is_some() && builder.program.grammar == Grammar::Cpp;
        let is_member = builder.program.scopes[builder.scope].kind == ScopeKind::Class;
        match found.parameters {
            // In a function, `vector<int> v(n);` is a variable.
            Some(arguments) if is_local && !is_member => {
                for argument in parts(arguments) {
                    builder.read_field(argument, "type");
                }
            }
            Some(_) => {
                add_function(builder, node, &found);
                continue;
            }
            None => {}
        }
        let first = found
            .value
            .or(field(node, "value"))
            .or(field(node, "default_value"));
        let first = first.map_or(UNKNOWN, |value| builder.read(value));
        let value = builder.term(Term::Declared(found.of, first));
        bind_variable(builder, found.name, value);
    }
}

pub fn parameter(builder: &mut Builder, node: Node) -> TermId {
    let base = builder.read_field(node, "type");
    let found = declarator(builder, field(node, "declarator"), base);
    builder.read_field(node, "default_value");
    let of = if found.parameters.is_some() {
        UNKNOWN
    } else {
        found.of
    };
    let value = builder.instance(of);
    bind_variable(builder, found.name, value);
    value
}

pub fn each(builder: &mut Builder, node: Node) {
    builder.in_block(|builder| {
        builder.read_field(node, "initializer");
        let base = builder.read_field(node, "type");
        let all = builder.read_field(node, "right");
        let item = builder.term(Term::Item(all));
        let found = declarator(builder, field(node, "declarator"), base);
        let value = builder.term(Term::Declared(found.of, item));
        bind_variable(builder, found.name, value);
        builder.read_field(node, "body")
    });
}

/// The class or namespace of this name that `scope` declares.
fn inner_scope(builder: &Builder, scope: ScopeId, name: &str) -> Option<ScopeId> {
    let program = &*builder.program;
    let mut bindings = program.scopes[scope].names.get(name)?.iter();
    bindings.find_map(|it| match program.terms[program.bindings[*it].value] {
        Term::Class(inner) | Term::Namespace(inner) => Some(inner),
        _ => None,
    })
}

/// The scope that a name such as `List<T>::Node::print` is declared in, and its last part.
fn owner_and_name<'t>(builder: &mut Builder, mut name: Node<'t>) -> (ScopeId, Node<'t>) {
    let mut scope = builder.scope;
    while let Some(inner) = field(name, "name") {
        if let Some(owner) = field(name, "scope") {
            let owner = builder.text(field(owner, "name").unwrap_or(owner));
            let program = &*builder.program;
            let near = program
                .outwards(scope)
                .find_map(|it| inner_scope(builder, it, owner));
            let is_it = |it: &ScopeId| {
                program.scopes[*it].kind == ScopeKind::Class && program.scopes[*it].name == owner
            };
            let known = near.or_else(|| (0..program.scopes.len()).find(is_it));
            scope = known.unwrap_or_else(|| open_scope(builder, scope, ScopeKind::Class, owner));
        }
        name = inner;
    }
    (scope, name)
}

/// Finds or adds a class or namespace, whose parts may lie in several places.
fn open_scope(builder: &mut Builder, outer: ScopeId, kind: ScopeKind, name: &str) -> ScopeId {
    if let Some(scope) = inner_scope(builder, outer, name) {
        return scope;
    }
    let scope = builder.new_scope(kind, name);
    builder.program.scopes[scope].parent = Some(outer);
    let term = builder.term(match kind {
        ScopeKind::Class => Term::Class(scope),
        _ => Term::Namespace(scope),
    });
    if !name.is_empty() {
        builder.bind_in(outer, name, Role::Type, term, 0);
    }
    scope
}

pub fn function(builder: &mut Builder, node: Node) {
    let base = builder.read_field(node, "type");
    let found = declarator(builder, field(node, "declarator"), base);
    add_function(builder, node, &found);
}

fn add_function(builder: &mut Builder, node: Node, found: &Declarator) {
    let (scope, name) = owner_and_name(builder, found.name.unwrap_or(node));
    let owner = &builder.program.scopes[scope];
    let class = (owner.kind == ScopeKind::Class).then_some(scope);
    let is_operator = name.kind().starts_with("operator");
    let name = match builder.text(name) {
        _ if name.kind() == "destructor_name" => DESTRUCTOR,
        text if class.is_some() && text == owner.name => CONSTRUCTOR,
        text => text,
    };
    builder.within(scope, |builder| {
        let function = builder.in_function(name, class, |builder, id| {
            let result = builder.instance(found.of);
            builder.add_result(result);
            parameters(builder, found.parameters, id);
            let function = &mut builder.program.functions[id];
            function.has_body = field(node, "body").is_some();
            function.is_implicit = is_operator;
            let rest = [
                "field_initializer_list",
                "compound_statement",
                "try_statement",
            ];
            for part in parts(node)
                .into_iter()
                .filter(|it| rest.contains(&it.kind()))
            {
                builder.read(part);
            }
        });
        builder.bind_in(scope, name, Role::Function, function, node.start_byte());
        function
    });
}

fn parameters(builder: &mut Builder, list: Option<Node>, id: FunctionId) {
    let Some(list) = list else {
        return;
    };
    for parameter in parts(list) {
        let value = match parameter.kind() {
            _ if builder.text(parameter) == "void" => continue,
            "identifier" => {
                builder.bind(parameter, Role::Variable, UNKNOWN);
                UNKNOWN
            }
            _ => builder.read(parameter),
        };
        let function = &mut builder.program.functions[id];
        function.parameters.push(value);
        function.is_variadic |= parameter.kind().starts_with("variadic");
        function.optional_parameters += usize::from(parameter.kind() != "parameter_declaration");
    }
    builder.program.functions[id].is_variadic |= has_token(list, "...");
}

pub fn lambda(builder: &mut Builder, node: Node) -> TermId {
    builder.in_function("", None, |builder, id| {
        for capture in field(node, "captures").map_or_else(Vec::new, parts) {
            let value = builder.read_field(capture, "right");
            bind_variable(builder, field(capture, "left"), value);
        }
        let list = field(node, "declarator").and_then(|it| field(it, "parameters"));
        parameters(builder, list, id);
        builder.read_field(node, "body");
    })
}

pub fn class(builder: &mut Builder, node: Node) -> TermId {
    let Some(body) = field(node, "body") else {
        // `struct node *next;` declares nothing that a rule could name.
        let name = builder.field_text(node, "name");
        return builder.unwritten_name(name, node, Wanted::Type);
    };
    let (outer, name) = match field(node, "name").map(|name| owner_and_name(builder, name)) {
        Some((outer, name)) => (outer, builder.text(name)),
        None => (builder.scope, ""),
    };
    if node.kind() == "enum_specifier" {
        let number = builder.number(name);
        builder.bind_in(outer, name, Role::Type, number, 0);
        let is_scoped = has_token(node, "class") || has_token(node, "struct");
        for constant in parts(body) {
            builder.read_field(constant, "value");
            bind_variable(
                builder,
                field(constant, "name").filter(|_| !is_scoped),
                number,
            );
        }
        return number;
    }
    // A specialisation, such as that of `hash<Point>`, declares no new name.
    let is_special = builder.field_text(node, "name").ends_with('>');
    let scope = open_scope(
        builder,
        outer,
        ScopeKind::Class,
        if is_special { "" } else { name },
    );
    for clause in parts(node)
        .into_iter()
        .filter(|it| it.kind() == "base_class_clause")
    {
        let bases = builder
            .read_all(clause)
            .into_iter()
            .filter(|it| *it != UNKNOWN);
        builder.program.scopes[scope].bases.extend(bases);
    }
    builder.within(scope, |builder| builder.pass(body));
    builder.term(Term::Class(scope))
}

/// A friend function belongs to the namespace around its class.
pub fn friend(builder: &mut Builder, node: Node) {
    let scope = builder.new_scope(ScopeKind::Block, "");
    builder.within(scope, |builder| builder.pass(node));
    let outer = builder
        .nearest(&[ScopeKind::Module])
        .unwrap_or(builder.scope);
    for (name, bindings) in std::mem::take(&mut builder.program.scopes[scope].names) {
        let names = &mut builder.program.scopes[outer].names;
        names.entry(name).or_default().extend(bindings);
    }
}

/// The template's parameters are bound beside what it declares, since that must stay visible.
pub fn template(builder: &mut Builder, node: Node) {
    for parameter in field(node, "parameters").map_or_else(Vec::new, parts) {
        match parameter.kind() {
            kind if kind.contains("type_parameter") => {
                if let Some(name) = field(parameter, "name").or(parameter.named_child(0)) {
                    builder.bind(name, Role::Type, UNKNOWN);
                }
            }
            _ => _ = builder.read(parameter),
        }
    }
    for part in parts(node).into_iter().skip(1) {
        builder.read(part);
    }
}

pub fn namespace(builder: &mut Builder, node: Node) {
    let mut scope = builder.scope;
    let names = builder.field_text(node, "name").split("::").map(str::trim);
    for name in names {
        if !matches!(name, "" | "std") && !has_token(node, "inline") {
            scope = open_scope(builder, scope, ScopeKind::Module, name);
        }
    }
    builder.within(scope, |builder| builder.read_field(node, "body"));
}

pub fn alias(builder: &mut Builder, node: Node) {
    let first = builder.program.references.len();
    let written = field(node, "type").or(parts(node).pop());
    let base = written.map_or(UNKNOWN, |it| builder.read(it));
    let specifier = written.filter(|it| it.kind().ends_with("specifier"));
    let tag = specifier.map_or("", |it| builder.field_text(it, "name"));
    let defines_class = written.is_some_and(|it| field(it, "body").is_some());
    for name in fields(node, "declarator")
        .into_iter()
        .chain(field(node, "name"))
    {
        let found = declarator(builder, Some(name), base);
        let Some(name) = found.name else { continue };
        // `typedef struct node node;` must not hide what it names.
        let is_tag = tag == builder.text(name);
        let value = if is_tag {
            builder.term(Term::Null)
        } else {
            found.of
        };
        let binding = builder.bind(name, Role::Type, value);
        if !defines_class {
            builder.make_alias(binding, first);
        }
    }
}

pub fn using(builder: &mut Builder, node: Node) {
    let first = builder.program.references.len();
    let value = builder.read_through(node);
    builder.program.references.truncate(first);
    if has_token(node, "namespace") {
        builder.add_wildcard(value);
    } else if !builder.text(node).contains("std::") || builder.function.is_some() {
        // Outside a function, a name of `std` is found with no help.
        let name = builder.program.last_name(value).to_owned();
        builder.bind_in(builder.scope, &name, Role::Import, value, node.start_byte());
    }
}
