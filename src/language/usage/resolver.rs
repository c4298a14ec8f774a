//! Gives each term its value, following variables, members and calls.

use std::collections::HashMap;

use super::foreign;
use super::library::{Library, join};
use super::lookup::Lookup;
use super::program::{BindingId, CONSTRUCTOR, FunctionId, GLOBAL, Program, Term, TermId, Wanted};
use super::value::{Foreign, Value};
use crate::language::syntax::Grammar;

const DEEPEST_TERM: usize = 60;
const LARGEST_VALUE: usize = 40;
/// With more calls than this, a parameter is not worth the time to follow.
const MOST_CALLS: usize = 64;

/// The values of a program's terms, each worked out when it is first asked for.
pub struct Resolver<'a> {
    pub program: &'a Program,
    pub library: &'static Library,
    /// The bindings that a name or a member was found to mean.
    pub meanings: HashMap<TermId, Vec<BindingId>>,
    values: Vec<Option<Value>>,
    calls_by_name: HashMap<&'a str, Vec<TermId>>,
    depth: usize,
}

impl<'a> Lookup<'a> for Resolver<'a> {
    fn program(&self) -> &'a Program {
        self.program
    }

    fn value(&mut self, term: TermId) -> Value {
        if let Some(known) = &self.values[term] {
            return known.clone();
        }
        if self.depth == DEEPEST_TERM {
            return Value::Unknown;
        }
        // A term that depends on itself finds this.
        self.values[term] = Some(Value::Unknown);
        self.depth += 1;
        let value = Some(self.work_out(term)).filter(|it| it.size() <= LARGEST_VALUE);
        self.depth -= 1;
        self.values[term]
            .insert(value.unwrap_or(Value::Unknown))
            .clone()
    }

    fn note_meaning(&mut self, term: TermId, bindings: Vec<BindingId>) {
        self.meanings.insert(term, bindings);
    }
}

impl<'a> Resolver<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut calls_by_name: HashMap<&str, Vec<TermId>> = HashMap::new();
        for (callee, _) in &program.calls {
            let name = program.last_name(*callee);
            calls_by_name.entry(name).or_default().push(*callee);
        }
        Self {
            program,
            library: Library::of(program.grammar),
            meanings: HashMap::new(),
            values: vec![None; program.terms.len()],
            calls_by_name,
            depth: 0,
        }
    }

    fn work_out(&mut self, term: TermId) -> Value {
        let (program, library) = (self.program, self.library);
        match &program.terms[term] {
            Term::Unknown => Value::Unknown,
            Term::Null => Value::Null,
            Term::Number(name) => Value::Number(name.clone()),
            Term::Library(path) => Value::Foreign(Foreign::new(*path)),
            Term::Function(id) => Value::Functions(vec![*id]),
            Term::Class(scope) => Value::Class(*scope),
            Term::Namespace(scope) => Value::Namespace(*scope),
            Term::Super(scope) => Value::Super(*scope),
            Term::Name(name) => self.name(term, name),
            Term::Import(path, file) => self.import(term, path, *file),
            Term::Member(owner, name) => {
                let owner = self.value(*owner);
                self.member(term, owner, name)
            }
            Term::Result(callee) => self.result(*callee),
            Term::Parameter(function, index, name) => self.parameter(*function, *index, name),
            Term::Instance(of) => self.instance(*of),
            Term::Index(all) => foreign::element(library, self.value(*all), "[]"),
            Term::Item(all) => foreign::element(library, self.value(*all), "*"),
            Term::Array(item) => Value::Array(Box::new(self.value(*item))),
            Term::Either(terms) => Value::join(self.values(terms)),
            Term::Arithmetic(left, right) => {
                foreign::arithmetic(program.grammar, self.value(*left), self.value(*right))
            }
            Term::Generic(base, arguments) => match self.value(*base) {
                Value::Foreign(base) => Value::Foreign(Foreign {
                    arguments: arguments
                        .iter()
                        .map(|it| self.value(*it).instance())
                        .collect(),
                    ..base
                }),
                other => other,
            },
            Term::Declared(of, first) => self.declared(*of, *first),
        }
    }

    /// What a module of JavaScript exports as a whole, or else the value itself.
    pub fn exported(&mut self, term: TermId) -> Value {
        match self.value(term) {
            Value::Namespace(module) => self.default_export(module).unwrap_or(Value::Unknown),
            other => other,
        }
    }

    fn instance(&mut self, of: TermId) -> Value {
        match self.exported(of) {
            // A constructor function of JavaScript.
            Value::Functions(ids) if self.program.grammar == Grammar::JavaScript => {
                let class = ids.first().and_then(|id| self.program.functions[*id].class);
                class.map_or(Value::Unknown, Value::Instance)
            }
            other => other.instance(),
        }
    }

    fn declared(&mut self, of: TermId, first: TermId) -> Value {
        match (self.value(of).instance(), self.value(first)) {
            (Value::Unknown, Value::Unknown) if self.program.is_dynamic() => self.value(of),
            (Value::Unknown, Value::Null) => Value::Unknown,
            (Value::Unknown, first) | (_, first @ Value::Functions(_)) => first,
            (Value::Object(declared), Value::Object(first))
                if self.library.derives(&first.path, &declared.path) =>
            {
                Value::Object(Foreign {
                    made_as: Some(first.path),
                    ..declared
                })
            }
            (declared, _) => declared,
        }
    }

    fn import(&mut self, term: TermId, path: &str, file: usize) -> Value {
        // The longest prefix that is the program's own leads to the rest.
        let ends = path.rmatch_indices('.').map(|it| it.0);
        for end in [path.len()].into_iter().chain(ends).take(DEEPEST_TERM) {
            if let Some(module) = foreign::own_module(self.program, &path[..end], file) {
                let module = self.value(module);
                let names = path[end..].split('.').skip(1);
                return names.fold(module, |owner, name| self.member(term, owner, name));
            }
        }
        if path.starts_with('.') {
            return Value::Unknown;
        }
        Value::Foreign(Foreign::new(path.trim_start_matches("builtins.")))
    }

    fn member(&mut self, term: TermId, owner: Value, name: &str) -> Value {
        let (program, library) = (self.program, self.library);
        let wanted = match program.grammar {
            Grammar::Java if program.arguments.contains_key(&term) => Wanted::Method,
            _ => Wanted::Any,
        };
        let loose = || Value::Loose(name.to_owned());
        match owner {
            Value::Namespace(scope) => {
                if let Some(value) = self.class_member(term, scope, name, wanted, false) {
                    return value;
                }
                match self.default_export(scope) {
                    Some(Value::Namespace(_)) | None if scope != GLOBAL => Value::Unknown,
                    Some(exported) => self.member(term, exported, name),
                    None => foreign::standard_name(program.grammar, name, &[]),
                }
            }
            Value::Class(class) | Value::Instance(class) | Value::Super(class) => {
                let skips_own = matches!(owner, Value::Super(_));
                let found = self.class_member(term, class, name, wanted, skips_own);
                found.unwrap_or(Value::Unknown)
            }
            Value::Foreign(_) | Value::Object(_) if name.starts_with(['<', '_']) => Value::Null,
            Value::Foreign(owner) => {
                let path = join(&owner.path, name);
                match foreign::own_module(program, &path, usize::MAX) {
                    Some(module) if !owner.is_on_object => self.value(module),
                    _ => foreign::member(library, &owner, name),
                }
            }
            Value::Object(object) => {
                foreign::object_member(library, &object, name).unwrap_or_else(loose)
            }
            // The one method of a lambda calls it.
            Value::Functions(_) if wanted == Wanted::Method => owner,
            Value::Functions(_) if matches!(name, "call" | "apply") => owner,
            Value::Array(_) if !program.is_dynamic() => Value::Number("int".to_owned()),
            Value::Either(all) if all.iter().all(|it| matches!(it, Value::Foreign(_))) => {
                let members = all.into_iter().map(|owner| self.member(term, owner, name));
                Value::either(Vec::from_iter(members).into_iter().chain([loose()]))
            }
            _ if name == CONSTRUCTOR => Value::Unknown,
            _ => loose(),
        }
    }

    fn result(&mut self, callee: TermId) -> Value {
        let program = self.program;
        if program.last_name(callee) == "toString" {
            return Value::Object(Foreign::new(self.library.full_name("String")));
        }
        let result = match self.exported(callee) {
            Value::Foreign(callee) => foreign::result(self.library, &callee),
            class @ (Value::Class(_) | Value::Number(_)) => class.instance(),
            Value::Functions(ids) => {
                let mut results = Vec::new();
                for function in ids.iter().map(|id| &program.functions[*id]) {
                    let is_lent = program.is_provided(function.file);
                    let values = self.values(&function.results).into_iter();
                    results.extend(values.map(|it| if is_lent { it.lent() } else { it }));
                }
                Some(Value::join(results))
                    .filter(|it| *it != Value::Null)
                    .unwrap_or(Value::Unknown)
            }
            _ => Value::Unknown,
        };
        // `memoize(f)` may well stand for `f`.
        match program.arguments.get(&callee).map(Vec::as_slice) {
            Some(&[only])
                if matches!(program.terms[only], Term::Function(_))
                    && !matches!(result, Value::Object(_)) =>
            {
                Value::either([result, self.value(only)])
            }
            _ => result,
        }
    }

    /// A parameter of a plain function holds what the program's calls pass for it.
    fn parameter(&mut self, id: FunctionId, index: usize, own_name: &str) -> Value {
        let program = self.program;
        let name = program.functions[id].name.as_str();
        let calls = self
            .calls_by_name
            .get(name)
            .filter(|it| it.len() <= MOST_CALLS);
        let mut passed = Vec::new();
        for callee in calls.cloned().unwrap_or_default() {
            let is_plain = matches!(program.terms[callee], Term::Name(_));
            if is_plain && self.value(callee) == Value::Functions(vec![id]) {
                passed.extend(program.arguments[&callee].get(index));
            }
        }
        // A recursive call that passes the parameter on adds nothing.
        let is_passed_on = |term: &TermId| match &program.terms[*term] {
            Term::Name(it) => {
                it.text == own_name
                    && program
                        .outwards(it.scope)
                        .any(|it| program.scopes[it].name == name)
            }
            _ => false,
        };
        passed.retain(|term| !is_passed_on(term));
        let values = self.values(&passed);
        // A function that is passed in is one of several that could be.
        match Value::join(values) {
            Value::Null => Value::Unknown,
            value @ (Value::Foreign(_) | Value::Functions(_) | Value::Class(_)) => {
                Value::either([value])
            }
            value => value,
        }
    }
}
