//! Reads Python.

use tree_sitter::Node;

use super::builder::{Builder, field, fields, has_token, parts};
use crate::language::usage::library::join;
use crate::language::usage::program::{
    CONSTRUCTOR, FunctionId, Role, ScopeId, ScopeKind, Term, TermId, UNKNOWN, Wanted,
};

const STATEMENT_SCOPES: [ScopeKind; 3] = [ScopeKind::Function, ScopeKind::Class, ScopeKind::Module];

pub fn read(builder: &mut Builder, node: Node) -> TermId {
    match node.kind() {
        "import_statement" | "import_from_statement" => import(builder, node),
        "function_definition" => function(builder, node, ""),
        "decorated_definition" => {
            let mut decorators = parts(node);
            let definition = decorators.pop().unwrap_or(node);
            let written = String::from_iter(decorators.iter().map(|it| builder.text(*it)));
            decorators.into_iter().for_each(|it| _ = builder.read(it));
            match definition.kind() {
                "function_definition" => function(builder, definition, &written),
                _ => _ = builder.read(definition),
            }
        }
        "class_definition" => class(builder, node),
        "global_statement" | "nonlocal_statement" => {
            for name in parts(node) {
                let marker = outer_marker(builder.text(name));
                builder.bind_in(builder.scope, &marker, Role::Import, UNKNOWN, 0);
            }
        }
        "assignment" => return assignment(builder, node),
        "named_expression" => {
            let value = builder.read_field(node, "value");
            let scope = builder.nearest(&STATEMENT_SCOPES).unwrap_or(builder.scope);
            builder.within(scope, |it| assign_field(it, node, "name", value));
            return value;
        }
        "for_statement" | "for_in_clause" => {
            let all = builder.read_field(node, "right");
            let item = builder.term(Term::Item(all));
            assign_field(builder, node, "left", item);
            builder.read_field(node, "body");
            builder.read_field(node, "alternative");
        }
        "as_pattern_target" | "case_pattern" => _ = assign(builder, node, UNKNOWN, node.end_byte()),
        "return_statement" => {
            let value = builder.read_through(node);
            builder.add_result(value);
        }
        "yield" => {
            builder.read_all(node);
            builder.add_result(UNKNOWN);
        }
        // An annotation runs nothing. It shows at most that the student had the type in mind.
        "type" => {
            return in_passing(builder, |builder| builder.read_through(node));
        }
        "comparison_operator" if builder.text(node).starts_with("type(") => {
            let mut operands = parts(node).into_iter();
            operands.next().map(|first| builder.read(first));
            operands.for_each(|it| _ = in_passing(builder, |builder| builder.read(it)));
        }
        "future_import_statement" => {}
        _ => return expression(builder, node),
    }
    UNKNOWN
}

/// Reads the name of a type that makes no object of it, as in an annotation or a test of a type.
fn in_passing(builder: &mut Builder, read: impl FnOnce(&mut Builder) -> TermId) -> TermId {
    let first = builder.program.references.len();
    let term = read(builder);
    let references = &mut builder.program.references[first..];
    references.iter_mut().for_each(|it| it.1.is_sure = false);
    term
}

fn expression(builder: &mut Builder, node: Node) -> TermId {
    let term = match node.kind() {
        "identifier" => return builder.name(node, Wanted::Any),
        "attribute" => {
            let owner = builder.read_field(node, "object");
            return builder.member(owner, builder.field_text(node, "attribute"), node);
        }
        "call" => return call(builder, node),
        "keyword_argument" => {
            let value = builder.read_field(node, "value");
            Term::Either(vec![value, UNKNOWN])
        }
        "subscript" => {
            let all = builder.read_all(node).first().copied().unwrap_or(UNKNOWN);
            if has_token(node, "slice") {
                return all;
            }
            Term::Index(all)
        }
        "parenthesized_expression" => return builder.read_through(node),
        "binary_operator" => {
            let left = builder.read_field(node, "left");
            Term::Arithmetic(left, builder.read_field(node, "right"))
        }
        "conditional_expression" => {
            let values = builder.read_all(node).into_iter();
            Term::Either(values.step_by(2).collect())
        }
        "string" | "concatenated_string" => {
            builder.read_all(node);
            return builder.object("str");
        }
        "integer" | "float" => return builder.number("int"),
        "none" => Term::Null,
        "list" | "set" | "dictionary" | "tuple" => {
            let items = builder.read_all(node);
            let item = builder.term(Term::Either(items));
            return container(builder, node, item);
        }
        "list_comprehension"
        | "set_comprehension"
        | "dictionary_comprehension"
        | "generator_expression" => return comprehension(builder, node),
        "lambda" => {
            return builder.in_function("", None, |builder, id| {
                parameters(builder, node, id, None);
                let result = builder.read_field(node, "body");
                builder.add_result(result);
            });
        }
        _ => return builder.pass(node),
    };
    builder.term(term)
}

fn container(builder: &mut Builder, node: Node, item: TermId) -> TermId {
    let types = ["list", "set", "dict", "tuple"];
    let path = types.into_iter().find(|it| node.kind().starts_with(it));
    path.map_or(UNKNOWN, |path| builder.literal(node, path, item))
}

fn comprehension(builder: &mut Builder, node: Node) -> TermId {
    let item = builder.in_block(|builder| {
        let values = builder.read_all(node);
        values.first().copied().unwrap_or(UNKNOWN)
    });
    container(builder, node, item)
}

fn call(builder: &mut Builder, node: Node) -> TermId {
    let Some(function) = field(node, "function") else {
        return builder.pass(node);
    };
    let callee = builder.read(function);
    let arguments = match field(node, "arguments") {
        Some(only) if only.kind() == "generator_expression" => vec![builder.read(only)],
        Some(list) if builder.text(function) == "isinstance" && parts(list).len() == 2 => {
            let (object, types) = (builder.read(parts(list)[0]), parts(list)[1]);
            vec![object, in_passing(builder, |builder| builder.read(types))]
        }
        _ => builder.arguments(node),
    };
    match (builder.text(function), &arguments[..]) {
        ("super", _) => return builder.base(),
        (name @ ("len" | "str" | "repr" | "iter" | "next" | "hash"), &[object]) => {
            builder.call_member(object, &format!("__{name}__"), Vec::new(), function);
        }
        _ => {}
    }
    builder.call(callee, arguments, function)
}

fn import(builder: &mut Builder, node: Node) {
    let compact = |text: &str| String::from_iter(text.split_whitespace());
    let from = field(node, "module_name").map(|it| compact(builder.text(it)));
    let file = builder.file;
    if has_token(node, "wildcard_import") {
        let module = builder.term(Term::Import(from.clone().unwrap_or_default(), file));
        builder.add_wildcard(module);
    }
    for item in fields(node, "name") {
        let path = compact(builder.text(field(item, "name").unwrap_or(item)));
        let alias = field(item, "alias").map(|it| builder.text(it));
        let root = path.split('.').next().unwrap_or_default();
        let path = match &from {
            Some(from) if from.ends_with('.') => format!("{from}{path}"),
            Some(from) => join(from, &path),
            None if alias.is_some() => path.clone(),
            None => root.to_owned(),
        };
        let value = builder.term(Term::Import(path, file));
        let name = alias.unwrap_or(root);
        builder.bind_in(builder.scope, name, Role::Import, value, node.end_byte());
    }
}

fn class(builder: &mut Builder, node: Node) {
    let name = builder.field_text(node, "name");
    let bases = field(node, "superclasses").map_or_else(Vec::new, |it| builder.read_all(it));
    let scope = builder.new_scope(ScopeKind::Class, name);
    builder.program.scopes[scope].bases = bases;
    let class = builder.term(Term::Class(scope));
    builder.bind_in(builder.scope, name, Role::Type, class, node.end_byte());
    builder.within(scope, |builder| builder.read_field(node, "body"));
}

fn function(builder: &mut Builder, node: Node, decorators: &str) {
    let name = builder.field_text(node, "name");
    let is_method = builder.program.scopes[builder.scope].kind == ScopeKind::Class;
    let class = is_method.then_some(builder.scope);
    let receiver = class.filter(|_| !decorators.contains("staticmethod"));
    let mut function = builder.in_function(name, class, |builder, id| {
        parameters(builder, node, id, receiver);
        builder.read_field(node, "return_type");
        builder.read_field(node, "body");
        let is_plain = ["cache", "method"].iter().any(|it| decorators.contains(it));
        builder.program.functions[id].is_implicit =
            name.ends_with("__") || !(decorators.is_empty() || is_plain);
    });
    if name == "__init__" {
        builder.bind_in(builder.scope, CONSTRUCTOR, Role::Function, function, 0);
    }
    if decorators.contains("property") || decorators.contains(".setter") {
        function = builder.term(Term::Either(vec![function, UNKNOWN]));
    }
    builder.bind_in(
        builder.scope,
        name,
        Role::Function,
        function,
        node.end_byte(),
    );
}

/// The first parameter is an object of the class `receiver`.
fn parameters(builder: &mut Builder, node: Node, id: FunctionId, receiver: Option<ScopeId>) {
    let outer = builder.program.scopes[builder.scope].parent;
    let outer = outer.unwrap_or(builder.scope);
    let list = field(node, "parameters").map_or_else(Vec::new, parts);
    for (index, parameter) in list.into_iter().enumerate() {
        let declared = builder.within(outer, |it| it.read_field(parameter, "type"));
        let default = field(parameter, "value");
        let default = default.map(|value| builder.within(outer, |it| it.read(value)));
        let name = match parameter.kind() {
            "identifier" | "list_splat_pattern" | "dictionary_splat_pattern" => Some(parameter),
            _ => parameter.named_child(0),
        };
        let value = match receiver {
            Some(class) if index == 0 => Term::Instance(builder.term(Term::Class(class))),
            _ => {
                let written = name.map_or("", |name| builder.text(name)).to_owned();
                let passed = builder.term(Term::Parameter(id, index, written));
                // Nothing checks an annotation, so what the calls pass comes first.
                Term::Declared(passed, builder.instance(declared))
            }
        };
        let value = builder.term(value);
        let value = builder.term(Term::Either(default.into_iter().chain([value]).collect()));
        if let Some(name) = name {
            assign(builder, name, value, 0);
        }
    }
}

fn is_dotted_name(mut node: Node) -> bool {
    while let Some(owner) = field(node, "object") {
        node = owner;
    }
    node.kind() == "identifier"
}

fn assignment(builder: &mut Builder, node: Node) -> TermId {
    builder.read_field(node, "type");
    let (Some(left), Some(right)) = (field(node, "left"), field(node, "right")) else {
        let null = builder.term(Term::Null);
        return assign_field(builder, node, "left", null);
    };
    if left.kind() == "pattern_list" && right.kind() == "expression_list" {
        let values = builder.read_all(right);
        let targets = parts(left);
        let is_paired = values.len() == targets.len();
        for (index, target) in targets.into_iter().enumerate() {
            let value = if is_paired { values[index] } else { UNKNOWN };
            assign(builder, target, value, node.end_byte());
        }
        return UNKNOWN;
    }
    let first = builder.program.references.len();
    let value = builder.read(right);
    let binding = builder.program.bindings.len();
    assign(builder, left, value, node.end_byte());
    let is_bound = builder.program.bindings.len() > binding;
    if is_bound && left.kind() == "identifier" && is_dotted_name(right) {
        builder.make_alias(binding, first);
    }
    value
}

fn assign_field(builder: &mut Builder, node: Node, name: &str, value: TermId) -> TermId {
    let end = field(node, "right").unwrap_or(node).end_byte();
    field(node, name).map_or(UNKNOWN, |target| assign(builder, target, value, end))
}

/// Stands among a function's names for one that is declared `global` or `nonlocal`.
fn outer_marker(name: &str) -> String {
    format!("<outer {name}>")
}

fn assign(builder: &mut Builder, target: Node, value: TermId, offset: usize) -> TermId {
    match target.kind() {
        "identifier" => {
            let name = builder.text(target);
            let scope = &builder.program.scopes[builder.scope];
            match scope
                .parent
                .filter(|_| scope.names.contains_key(&outer_marker(name)))
            {
                Some(outer) => builder.assignments.push((outer, name, value, offset)),
                None => _ = builder.bind_in(builder.scope, name, Role::Variable, value, offset),
            }
        }
        "attribute" => {
            builder.read_field(target, "object");
            let name = builder.field_text(target, "attribute");
            builder.program.members.insert(name.to_owned());
            let is_own = builder.field_text(target, "object") == "self";
            if let Some(class) = builder.nearest(&[ScopeKind::Class]).filter(|_| is_own) {
                builder.bind_in(class, name, Role::Variable, value, usize::MAX);
            }
        }
        "subscript" => _ = builder.read(target),
        "dotted_name" if target.named_child_count() > 1 => {}
        kind => {
            // These patterns start with a name that they do not bind.
            let skipped = usize::from(matches!(kind, "class_pattern" | "keyword_pattern"));
            for part in parts(target).into_iter().skip(skipped) {
                builder.descend(part, |builder| assign(builder, part, UNKNOWN, offset));
            }
        }
    }
    value
}
