//! Works out the values that come from outside a scope: imports, standard names and their members.

use super::library::{Kind, Library, ends_with, join, split};
use super::program::{Program, Term, TermId};
use super::value::{Foreign, Value};
use crate::language::syntax::Grammar;

/// The program's own module for an import, if it has one.
pub fn own_module(program: &Program, path: &str, file: usize) -> Option<TermId> {
    let path = path.trim_start_matches('.');
    if !program.is_dynamic() {
        return program.modules.get(path).copied();
    }
    // Folders are often flattened or added on the way from the student to the judge.
    let is_near = |own: &str| ends_with(own, path) && !path.is_empty();
    let is_other = |term: TermId| match program.terms[term] {
        Term::Namespace(scope) => program.scopes[scope].file != file,
        _ => true,
    };
    let mut modules = program.modules.iter();
    let found = modules.find(|(own, term)| is_near(own) && is_other(**term));
    found.map(|(_, term)| *term)
}

/// A name that the program neither declares nor imports by name.
pub fn standard_name(grammar: Grammar, name: &str, wildcards: &[Foreign]) -> Value {
    let library = Library::of(grammar);
    let implicit: &[&str] = match grammar {
        Grammar::Java => &["java.lang"],
        Grammar::Cpp => &["std", ""],
        _ => &[""],
    };
    let owners = wildcards.iter().map(|it| it.path.as_str());
    // In Python a module is no name until it is imported.
    let is_visible = |path: &String| {
        library.find(path).is_some_and(|entry| {
            grammar != Grammar::Python || matches!(entry.kind, Kind::Plain | Kind::Type)
        })
    };
    let mut paths = owners
        .chain(implicit.iter().copied())
        .map(|it| join(it, name));
    if let Some(path) = paths.find(is_visible) {
        return Value::Foreign(Foreign::new(path));
    }
    if grammar == Grammar::Java && matches!(name, "java" | "javax") {
        return Value::Foreign(Foreign::new(name));
    }
    let owners = wildcards.iter().map(|it| it.path.as_str());
    Value::either(owners.chain(implicit.iter().copied()).map(|owner| {
        Value::Foreign(Foreign {
            is_guess: true,
            ..Foreign::new(join(owner, name))
        })
    }))
}

/// A member of a module or a type.
pub fn member(library: &Library, owner: &Foreign, name: &str) -> Value {
    let path = join(&owner.path, name);
    // `std::qsort` is C's `qsort`.
    let is_of_c = owner.path == "std" && library.find(&path).is_none();
    let is_of_c = is_of_c && library.find(name).is_some();
    let is_builtin = owner.path == "builtins";
    let path = if is_of_c || is_builtin { name } else { &path };
    Value::Foreign(owner.leading_to(path))
}

/// A member of an object. Its type may have been told wrongly, so the member must be known.
pub fn object_member(library: &Library, object: &Foreign, name: &str) -> Option<Value> {
    let path = join(&object.path, name);
    let is_known = library.find(&path).is_some() || library.is_open(&object.path);
    is_known.then(|| {
        Value::Foreign(Foreign {
            is_on_object: true,
            arguments: object.arguments.clone(),
            ..object.leading_to(path)
        })
    })
}

/// What a call returns, or what a field holds.
pub fn result(library: &Library, callee: &Foreign) -> Value {
    if library.is_type(&callee.path) {
        return Value::Object(callee.clone());
    }
    let object = |short| Value::Object(callee.leading_to(library.full_name(short)));
    match library.find(&callee.path).and_then(|entry| entry.result) {
        None => Value::Unknown,
        Some("self") => Value::Object(Foreign {
            path: split(&callee.path).0.to_owned(),
            ..callee.clone()
        }),
        Some(result) => match (result.parse::<usize>(), result.strip_suffix("[]")) {
            (Ok(index), _) => match callee.arguments.get(index) {
                None | Some(Value::Null) => Value::Unknown,
                Some(argument) => argument.clone(),
            },
            (_, Some(item)) => Value::Array(Box::new(object(item))),
            _ => object(result),
        },
    }
}

/// The result of `[]` or `*`, which are written as in the tables.
pub fn element(library: &Library, all: Value, operator: &str) -> Value {
    match all {
        Value::Array(item) => *item,
        Value::Object(object) => match object_member(library, &object, operator) {
            Some(Value::Foreign(member)) => result(library, &member),
            _ => Value::Unknown,
        },
        _ => Value::Unknown,
    }
}

pub fn arithmetic(grammar: Grammar, left: Value, right: Value) -> Value {
    let is = |value: &Value, paths: &[&str]| matches!(value, Value::Object(it) if paths.contains(&it.path.as_str()));
    match (&left, &right) {
        (Value::Number(a), Value::Number(b)) if a == b || (b == "int" && a != "char") => left,
        (Value::Number(_), Value::Number(_)) => Value::Number(String::new()),
        (Value::Array(_), Value::Number(_)) => left,
        (_, Value::Number(_)) if is(&left, &["std.iterator"]) => left,
        _ if grammar == Grammar::Java && is(&right, &["java.lang.String"]) => right,
        _ if is(&left, &["java.lang.String", "std.string", "str", "list"]) => left,
        _ => Value::Unknown,
    }
}
