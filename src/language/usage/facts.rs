//! Lists what the student's files use that is not their own.

use std::collections::{BTreeSet, HashSet};

use super::library::{Kind, is_below, join, split};
use super::program::{BindingId, Program, Role, Site, TermId};
use super::resolver::Resolver;
use super::value::{Foreign, Value};
use crate::language::syntax::Grammar;

/// A program has objects of these types without naming them.
const EVER_PRESENT: &str = "str list dict set tuple String Array Map Set java.lang.String \
    java.util.List java.util.Set java.util.Map java.util.Collection java.util.stream.Stream \
    java.util.stream.IntStream std.string";
const MOST_ALIASED: usize = 64;

/// How far a fact can be trusted, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Maybe,
    /// The student wrote this very name, so it counts for a rule that names it, and no wider one.
    IfNamed,
    Sure,
}

/// What a fact is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Foreign {
        path: String,
        is_on_object: bool,
    },
    /// A member of an object of unknown type, with the standard types that could be meant.
    Loose {
        name: String,
        owners: Vec<&'static str>,
    },
    /// A declaration in a provided file, with the file's stem as its first name.
    Provided(String),
}

/// One use of a name that is not the student's own.
#[derive(Clone, Debug)]
pub struct Fact {
    pub subject: Subject,
    pub certainty: Certainty,
    pub site: Site,
}

/// The facts of a program.
pub struct Facts {
    pub all: Vec<Fact>,
    /// It imports a package whose objects may have any method.
    pub has_strange_objects: bool,
}

pub fn collect(resolver: &mut Resolver) -> Facts {
    let program = resolver.program;
    let deferred = deferred_references(program);
    let mut all = Vec::new();
    for (index, (term, site)) in program.references.iter().enumerate() {
        if !deferred.contains(&index) {
            add_reference(resolver, *term, site, &mut all);
        }
    }
    let library = resolver.library;
    let paths = BTreeSet::from_iter(all.iter().filter_map(|fact| match &fact.subject {
        Subject::Foreign { path, .. }
            if fact.certainty != Certainty::IfNamed || library.find(path).is_some() =>
        {
            Some(path.clone())
        }
        _ => None,
    }));
    let is_strange = |path: &String| {
        let root = path.split('.').next().unwrap_or_default();
        program.is_dynamic() && matches!(library.kind(root), None | Some(Kind::Package))
    };
    let has_strange_objects = paths.iter().any(is_strange);
    let is_present = |owner: &&str| {
        // A module of Python makes objects of its types, as `re.compile` does.
        let module = Some(split(owner).0).filter(|_| program.grammar == Grammar::Python);
        let module = module.filter(|it| matches!(*it, "re" | "io"));
        let shows =
            |path: &String| library.derives(path, owner) || is_below(path, module.unwrap_or(owner));
        EVER_PRESENT.split(' ').any(|it| it == *owner) || paths.iter().any(shows)
    };
    all.retain(|fact| !program.is_provided(fact.site.file));
    for fact in &mut all {
        if let Subject::Loose { name, owners } = &mut fact.subject {
            *owners = library.owners_of(name);
            owners.retain(is_present);
            if has_strange_objects || program.members.contains(name) {
                fact.certainty = Certainty::Maybe;
            }
        }
    }
    Facts {
        all,
        has_strange_objects,
    }
}

/// The references that only define an alias. A variable that is assigned again is no alias.
fn deferred_references(program: &Program) -> HashSet<usize> {
    let names = program.scopes.iter().flat_map(|scope| scope.names.values());
    let aliases = names.flat_map(|ids| {
        let bindings = ids.iter().map(|id| &program.bindings[*id]);
        bindings.filter(|binding| ids.len() == 1 || binding.role == Role::Type)
    });
    aliases
        .flat_map(|binding| binding.alias_of.clone())
        .collect()
}

/// Adds what the term stands for, and what the aliases stand for that it goes through.
fn add_reference(resolver: &mut Resolver, term: TermId, site: &Site, facts: &mut Vec<Fact>) {
    let program = resolver.program;
    let mut followed: Vec<BindingId> = Vec::new();
    let mut unread = vec![(term, program.is_sure(site))];
    while let Some((next, is_sure)) = unread.pop() {
        let value = resolver.value(next);
        for alternative in value.alternatives() {
            let Some((subject, mut certainty)) = subject(program, next, alternative) else {
                continue;
            };
            let is_guess = matches!(alternative, Value::Foreign(it) if it.is_guess);
            let name = program.last_name(next);
            let is_open = matches!(value, Value::Either(_)) && !is_guess;
            if !is_sure || is_open || program.doubtful_words.contains(name) {
                certainty = Certainty::Maybe;
            }
            facts.push(Fact {
                subject,
                certainty,
                site: site.clone(),
            });
        }
        let meanings = resolver.meanings.get(&next).into_iter().flatten();
        for id in meanings.filter(|id| !program.bindings[**id].alias_of.is_empty()) {
            let binding = &program.bindings[*id];
            // In Python and JavaScript the value itself tells what the alias stands for.
            if program.is_dynamic() || followed.contains(id) || followed.len() == MOST_ALIASED {
                continue;
            }
            followed.push(*id);
            let is_sure = is_sure && !program.is_provided(binding.file);
            let aliased = program
                .references
                .get(binding.alias_of.clone())
                .unwrap_or_default();
            let aliased = aliased.iter().take(MOST_ALIASED);
            unread.extend(aliased.map(|(term, site)| (*term, is_sure && program.is_sure(site))));
        }
    }
}

fn subject(program: &Program, term: TermId, value: &Value) -> Option<(Subject, Certainty)> {
    let provided = |file: usize, path: String| {
        let name = program.files[file].name.rsplit('/').next()?;
        let stem = name.split('.').next()?;
        let path = join(stem, &path).trim_end_matches('.').to_owned();
        program
            .is_provided(file)
            .then_some((Subject::Provided(path), Certainty::Sure))
    };
    match value {
        Value::Foreign(foreign) => foreign_subject(program, program.last_name(term), foreign),
        Value::Loose(name) => {
            let is_called = program.arguments.contains_key(&term);
            let certainty = if is_called {
                Certainty::Sure
            } else {
                Certainty::Maybe
            };
            let (name, owners) = (name.clone(), Vec::new());
            Some((Subject::Loose { name, owners }, certainty))
        }
        Value::Class(scope) | Value::Namespace(scope) => {
            let scope = &program.scopes[*scope];
            provided(scope.file, scope.name.clone())
        }
        Value::Functions(ids) => {
            let function = &program.functions[*ids.first()?];
            let class = function.class.filter(|_| {
                program.grammar != Grammar::JavaScript || program.members.contains(&function.name)
            });
            let class = class.map_or("", |class| &program.scopes[class].name);
            provided(function.file, join(class, &function.name))
        }
        _ => None,
    }
}

fn foreign_subject(
    program: &Program,
    written: &str,
    foreign: &Foreign,
) -> Option<(Subject, Certainty)> {
    // A name that the program declares somewhere is more likely that than one that no table has.
    if foreign.is_guess
        && foreign
            .path
            .split('.')
            .any(|it| program.declared.contains(it))
    {
        return None;
    }
    let certainty = match foreign.is_guess || foreign.is_lent {
        false => Certainty::Sure,
        true if split(&foreign.path).1 == written => Certainty::IfNamed,
        true => Certainty::Maybe,
    };
    let subject = Subject::Foreign {
        path: foreign.path.clone(),
        is_on_object: foreign.is_on_object,
    };
    Some((subject, certainty))
}
