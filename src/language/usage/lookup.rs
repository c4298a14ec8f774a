//! Finds the declaration that a name means, by the rules of its language's scopes.

use super::foreign;
use super::library::{Library, join};
use super::overloads::{Fit, Overload, choose};
use super::program::{
    BindingId, FunctionId, Name, Program, Role, ScopeId, ScopeKind, Term, TermId, Wanted,
};
use super::value::Value;
use crate::language::syntax::Grammar;

/// With more declarations than this, a name is not worth the time to follow.
const MOST_BINDINGS: usize = 64;

/// The search through scopes. It needs the values of bases, imports and arguments as it goes.
pub trait Lookup<'a> {
    fn program(&self) -> &'a Program;

    fn value(&mut self, term: TermId) -> Value;

    /// Records the bindings that a name or a member was found to mean.
    fn note_meaning(&mut self, term: TermId, bindings: Vec<BindingId>);

    fn library(&self) -> &'static Library {
        Library::of(self.program().grammar)
    }

    fn values(&mut self, terms: &[TermId]) -> Vec<Value> {
        terms.iter().map(|term| self.value(*term)).collect()
    }

    fn default_export(&mut self, module: ScopeId) -> Option<Value> {
        let binding = *self.program().scopes[module].names.get("default")?.last()?;
        Some(self.value(self.program().bindings[binding].value))
    }

    fn name(&mut self, term: TermId, name: &Name) -> Value {
        let program = self.program();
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
        let all = self.program().scopes[scope]
            .names
            .get(name)
            .into_iter()
            .flatten();
        let suits = |id: &BindingId| match (wanted, self.program().bindings[*id].role) {
            (Wanted::Any, _) | (_, Role::Import) => true,
            (Wanted::Type, role) => role == Role::Type,
            (Wanted::Method, role) => role == Role::Function,
            (Wanted::NoMethod, role) => role != Role::Function,
        };
        all.copied().filter(suits).take(MOST_BINDINGS + 1).collect()
    }

    fn local(&mut self, term: TermId, scope: ScopeId, name: &Name) -> Option<Value> {
        let program = self.program();
        let is_called = program.arguments.contains_key(&term);
        let standard = || {
            let value = foreign::standard_name(program.grammar, &name.text, &[]);
            Some(value).filter(|it| is_called && matches!(it, Value::Foreign(_)))
        };
        // `left < right && i > (j)` can be read as a template.
        let is_template = self.library().is_open(&join("std", &name.text)) && program.is_native();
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
        let program = self.program();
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
        self.note_meaning(term, found);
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
        let program = self.program();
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
                Value::Foreign(base) if self.library().find(&join(&base.path, name)).is_some() => {
                    let is_type = self.library().is_type(&base.path);
                    let member = match is_type {
                        true => foreign::object_member(self.library(), base, name),
                        false => Some(foreign::member(self.library(), base, name)),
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
}
