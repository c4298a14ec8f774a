//! Chooses among the functions of one name in Java and C++.

use super::library::Library;
use super::program::{FunctionId, Program, ScopeId};
use super::value::Value;
use crate::language::syntax::Grammar;

const BOXED: [&str; 8] = [
    "Integer",
    "Long",
    "Double",
    "Float",
    "Character",
    "Boolean",
    "Short",
    "Byte",
];

/// How well an argument suits a parameter, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Maybe,
    /// It needs a conversion between numbers.
    Close,
    Exact,
}

/// One overload, with a value for each of its parameters.
pub struct Overload {
    pub id: FunctionId,
    pub parameters: Vec<Value>,
}

/// The overloads that the call may mean, and how well the best of them fits.
pub fn choose(program: &Program, all: &[Overload], arguments: &[Value]) -> (Vec<FunctionId>, Fit) {
    let function = |overload: &Overload| &program.functions[overload.id];
    let mut fits: Vec<(FunctionId, Fit)> = Vec::new();
    for overload in all {
        let count = overload.parameters.len();
        // A prototype adds only its default arguments to the function that it announces.
        let twins = || all.iter().filter(|it| it.parameters.len() == count);
        let is_announcing = program.is_native() && !function(overload).has_body;
        if is_announcing && twins().any(|it| function(it).has_body) {
            continue;
        }
        let announced = twins()
            .filter(|it| !function(it).has_body)
            .chain([overload]);
        let optional = announced.map(|it| function(it).optional_parameters).max();
        let is_enough = arguments.len() + optional.unwrap_or(0) >= count;
        if is_enough && (arguments.len() <= count || function(overload).is_variadic) {
            let pairs = arguments.iter().zip(&overload.parameters);
            let worst = pairs.map(|(argument, parameter)| fit(program, argument, parameter));
            fits.push((overload.id, worst.min().unwrap_or(Fit::Exact)));
        }
    }
    let best = fits.iter().map(|it| it.1).max().unwrap_or(Fit::No);
    let least = if best == Fit::Exact { best } else { Fit::Maybe };
    fits.retain(|it| it.1 >= least);
    (fits.into_iter().map(|it| it.0).collect(), best)
}

fn fit(program: &Program, argument: &Value, parameter: &Value) -> Fit {
    let is_java = program.grammar == Grammar::Java;
    let library = Library::of(program.grammar);
    let is_number = |value: &Value| match value {
        Value::Object(it) => BOXED.contains(&it.path.trim_start_matches("java.lang.")),
        _ => matches!(value, Value::Number(_)),
    };
    let has_no_base = |class: &ScopeId| program.scopes[*class].bases.is_empty();
    let maybe_if = |is_possible| if is_possible { Fit::Maybe } else { Fit::No };
    match (argument, parameter) {
        (Value::Number(a), Value::Number(b)) if a == b => Fit::Exact,
        (Value::Object(a), Value::Object(b)) if a.path == b.path => {
            let pairs = a.arguments.iter().zip(&b.arguments);
            let worst = pairs.map(|(a, b)| fit(program, a, b)).min();
            worst.unwrap_or(Fit::Exact).max(Fit::Maybe)
        }
        _ if is_number(argument) && is_number(parameter) => Fit::Close,
        (Value::Instance(a), Value::Instance(b)) if a == b => Fit::Exact,
        (Value::Array(a), Value::Array(b)) => match fit(program, a, b) {
            Fit::Close => Fit::Maybe,
            other => other,
        },
        (_, Value::Object(b)) if b.path == "java.lang.Object" => Fit::Maybe,
        (Value::Object(a), Value::Object(b)) => {
            let are_listed = library.is_type(&a.path) && library.is_type(&b.path);
            let are_related =
                library.derives(&a.path, &b.path) || library.derives(&b.path, &a.path);
            maybe_if(!are_listed || are_related)
        }
        (Value::Instance(a), Value::Instance(_) | Value::Object(_)) => {
            maybe_if(!is_java || !has_no_base(a))
        }
        // A constructor of C++ may convert anything.
        (Value::Number(_) | Value::Array(_) | Value::Object(_), Value::Instance(_)) => {
            maybe_if(!is_java)
        }
        (Value::Array(_), Value::Object(b)) => maybe_if(!is_java && b.path != "std.iterator"),
        (Value::Number(_), Value::Object(b)) | (Value::Object(b), Value::Number(_)) => {
            maybe_if(!library.is_type(&b.path) || b.path.ends_with("Comparable"))
        }
        (Value::Array(_) | Value::Null, Value::Number(b)) => maybe_if(b == "bool"),
        (Value::Instance(_), Value::Number(_))
        | (Value::Number(_) | Value::Instance(_) | Value::Object(_), Value::Array(_)) => Fit::No,
        _ => Fit::Maybe,
    }
}
