//! Gives each term its value, by the rules of its language's scopes.

use std::collections::HashMap;

use super::foreign;
use super::library::{Library, join};
use super::overloads::{Fit, Overload, choose};
use super::program::{
    BindingId, CONSTRUCTOR, FunctionId, GLOBAL, Name, Program, Role, ScopeId, ScopeKind, Term,
    TermId, Wanted,
};
use super::value::{Foreign, Value};
use crate::language::syntax::Grammar;

const DEEPEST_TERM: usize = 60;
const LARGEST_VALUE: usize = 40;
/// With more declarations than this, a name is not worth the time to follow.
const MOST_BINDINGS: usize = 64;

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

    pub fn value(&mut self, term: TermId) -> Value {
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

    fn values(&mut self, terms: &[TermId]) -> Vec<Value> {
        terms.iter().map(|term| self.value(*term)).collect()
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
            Term::Parameter(function, index) => self.parameter(*function, *index),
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

    fn default_export(&mut self, module: ScopeId) -> Option<Value> {
        let binding = *self.program.scopes[module].names.get("default")?.last()?;
        Some(self.value(self.program.bindings[binding].value))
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
            (Value::Unknown, Value::Null) => Value::Unknown,
            (Value::Unknown, first) | (_, first @ Value::Functions(_)) => first,
            (Value::Object(declared), Value::Object(first))
                if self.library.derives(&first.path, &declared.path) =>
            {
                Value::Object(Foreign {
                    path: first.path,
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

    fn name(&mut self, term: TermId, name: &Name) -> Value {
        let program = self.program;
        let mut wildcards = Vec::new();
        for scope in program.outwards(name.scope) {
            wildcards.extend(program.scopes[scope].wildcards.iter().rev());
            let found = match (program.scopes[scope].kind, program.grammar) {
                (ScopeKind::Class, Grammar::Java | Grammar::Cpp) => {
                    self.class_member(term, scope, &name.text, name.wanted, false)
                }
                (ScopeKind::Class, Grammar::JavaScript | Grammar::C) => None,
                (ScopeKind::Class, Grammar::Python) if scope != name.scope => None,
                _ => self.local(term, scope, name),
            };
            if let Some(value) = found {
                return value;
            }
        }
        let mut modules = Vec::new();
        for wildcard in wildcards.into_iter().take(MOST_BINDINGS) {
            // `using namespace std` must not look for `std` in itself.
            match self.value(wildcard) {
                Value::Foreign(module) => modules.push(module),
                Value::Namespace(scope) | Value::Class(scope) => {
                    if let Some(value) =
                        self.class_member(term, scope, &name.text, name.wanted, false)
                    {
                        return value;
                    }
                }
                // A module of the student's that is missing may declare anything.
                _ if program.grammar == Grammar::Python => return Value::Unknown,
                _ => {}
            }
        }
        foreign::standard_name(program.grammar, &name.text, &modules)
    }

    fn bindings(&self, scope: ScopeId, name: &str, wanted: Wanted) -> Vec<BindingId> {
        let all = self.program.scopes[scope]
            .names
            .get(name)
            .into_iter()
            .flatten();
        let suits = |id: &BindingId| match (wanted, self.program.bindings[*id].role) {
            (Wanted::Any, _) | (_, Role::Import) => true,
            (Wanted::Type, role) => role == Role::Type,
            (Wanted::Method, role) => role == Role::Function,
            (Wanted::NoMethod, role) => role != Role::Function,
        };
        all.copied().filter(suits).take(MOST_BINDINGS + 1).collect()
    }

    fn local(&mut self, term: TermId, scope: ScopeId, name: &Name) -> Option<Value> {
        let program = self.program;
        let is_called = program.arguments.contains_key(&term);
        let standard = || {
            let value = foreign::standard_name(program.grammar, &name.text, &[]);
            Some(value).filter(|it| is_called && matches!(it, Value::Foreign(_)))
        };
        // `left < right && i > (j)` can be read as a template.
        let is_template = self.library.is_open(&join("std", &name.text)) && program.is_native();
        let is_unsure_type = is_template && name.wanted == Wanted::Type;
        let wanted = if is_unsure_type {
            Wanted::Any
        } else {
            name.wanted
        };
        let mut found = self.bindings(scope, &name.text, wanted);
        let is_later = |id: &BindingId| {
            let binding = &program.bindings[*id];
            binding.file == name.file && binding.offset > name.offset
        };
        let is_variable = |id: &BindingId| program.bindings[*id].role == Role::Variable;
        let is_module = program.scopes[scope].kind == ScopeKind::Module;
        if !program.is_dynamic() {
            found.retain(|id| !(is_variable(id) && is_later(id)));
            // Two files may each have a `static` function of one name.
            let is_here = |id: &BindingId| program.bindings[*id].file == name.file;
            let is_defined = |id: &BindingId| match program.terms[program.bindings[*id].value] {
                Term::Function(function) => program.functions[function].has_body,
                _ => false,
            };
            if program.grammar == Grammar::C && found.iter().any(|id| is_here(id) && is_defined(id))
            {
                found.retain(is_here);
            }
        } else if program.grammar == Grammar::Python && is_module && is_called {
            // In `max = max(a)`, the call comes before the variable.
            let mut inner = program.outwards(name.scope).take_while(|it| *it != scope);
            let runs_in_order = inner.all(|it| program.scopes[it].kind == ScopeKind::Block);
            if runs_in_order && found.iter().all(is_later) {
                return None;
            }
        }
        let (value, fit) = self.bound(term, found)?;
        let is_bodiless = |ids: &[FunctionId]| {
            let mut functions = ids.iter().map(|id| &program.functions[*id]);
            functions.all(|it| !it.has_body && !program.is_provided(it.file))
        };
        let is_rivalled = program.grammar == Grammar::Cpp && is_module;
        Some(match (&value, standard()) {
            (Value::Functions(ids), Some(standard)) if program.is_native() && is_bodiless(ids) => {
                standard
            }
            (_, Some(standard)) if is_rivalled && fit == Fit::No => standard,
            (_, Some(standard)) if is_rivalled && fit == Fit::Maybe => {
                Value::either([value, standard])
            }
            (Value::Number(_), Some(standard)) if is_module => Value::either([standard]),
            _ => value,
        })
    }

    /// The value of the bindings of one name, and how well the term's arguments fit it.
    fn bound(&mut self, term: TermId, found: Vec<BindingId>) -> Option<(Value, Fit)> {
        let program = self.program;
        if found.len() > MOST_BINDINGS {
            return Some((Value::Unknown, Fit::Exact));
        }
        let (mut values, mut functions) = (Vec::new(), Vec::new());
        for binding in found.iter().map(|id| &program.bindings[*id]) {
            match self.value(binding.value) {
                Value::Functions(ids)
                    if !program.is_dynamic() && binding.role != Role::Variable =>
                {
                    functions.extend(ids);
                }
                value if program.is_provided(binding.file) => values.push(value.lent()),
                value => values.push(value),
            }
        }
        found.first()?;
        self.meanings.insert(term, found);
        let mut fit = Fit::Exact;
        if let Some(arguments) = program
            .arguments
            .get(&term)
            .filter(|_| !functions.is_empty())
        {
            if program.grammar == Grammar::C {
                let has_body = |id: &FunctionId| program.functions[*id].has_body;
                if functions.iter().any(has_body) {
                    functions.retain(has_body);
                }
            } else {
                let overload = |id: FunctionId| Overload {
                    id,
                    parameters: self.values(&program.functions[id].parameters),
                };
                let all =
                    Vec::from_iter(functions.iter().copied().take(MOST_BINDINGS).map(overload));
                (functions, fit) = choose(program, &all, &self.values(arguments));
                if fit == Fit::No {
                    let all = Value::Functions(all.iter().map(|it| it.id).collect());
                    return Some((Value::either([all]), fit));
                }
            }
        }
        values.extend((!functions.is_empty()).then_some(Value::Functions(functions)));
        Some((Value::join(values), fit))
    }

    /// Looks in a class and then in its bases, or in a module and then in what it imports whole.
    fn class_member(
        &mut self,
        term: TermId,
        class: ScopeId,
        name: &str,
        wanted: Wanted,
        skips_own: bool,
    ) -> Option<Value> {
        let program = self.program;
        let (mut queue, mut next) = (vec![Value::Class(class)], 0);
        let mut doubtful = Vec::new();
        while let Some(owner) = queue.get(next).filter(|_| next < MOST_BINDINGS).cloned() {
            next += 1;
            let found = match &owner {
                Value::Class(scope) | Value::Instance(scope) | Value::Namespace(scope) => {
                    let scope_of = &program.scopes[*scope];
                    for base in scope_of.bases.iter().chain(&scope_of.wildcards) {
                        let is_lent = program.is_provided(scope_of.file);
                        let base = match self.value(*base) {
                            Value::Namespace(module) => self
                                .default_export(module)
                                .unwrap_or(Value::Namespace(module)),
                            base => base,
                        };
                        queue.push(if is_lent { base.lent() } else { base });
                    }
                    let own = self.bindings(*scope, name, wanted);
                    (next > 1 || !skips_own)
                        .then(|| self.bound(term, own))
                        .flatten()
                }
                Value::Foreign(base) if self.library.find(&join(&base.path, name)).is_some() => {
                    let is_type = self.library.is_type(&base.path);
                    let member = match is_type {
                        true => foreign::object_member(self.library, base, name),
                        false => Some(foreign::member(self.library, base, name)),
                    };
                    member.map(|member| (member, Fit::Exact))
                }
                _ => None,
            };
            // In Java, an inherited overload competes with the class's own.
            match found {
                Some((value, fit)) if program.grammar == Grammar::Java && fit < Fit::Close => {
                    doubtful.push((value, fit));
                }
                Some(found) => {
                    doubtful.push(found);
                    break;
                }
                None => {}
            }
        }
        if doubtful.iter().any(|it| it.1 != Fit::No) {
            doubtful.retain(|it| it.1 != Fit::No);
        }
        let is_empty = doubtful.is_empty();
        (!is_empty).then(|| Value::join(doubtful.into_iter().map(|it| it.0)))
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
    fn parameter(&mut self, id: FunctionId, index: usize) -> Value {
        let program = self.program;
        let name = program.functions[id].name.as_str();
        let calls = self
            .calls_by_name
            .get(name)
            .filter(|it| it.len() <= MOST_BINDINGS);
        let mut passed = Vec::new();
        for callee in calls.cloned().unwrap_or_default() {
            let is_plain = matches!(program.terms[callee], Term::Name(_));
            if is_plain && self.value(callee) == Value::Functions(vec![id]) {
                passed.extend(program.arguments[&callee].get(index));
            }
        }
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
