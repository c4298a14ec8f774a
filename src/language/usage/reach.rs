//! Finds the functions that nothing leads to from the program's start.

use std::collections::{HashMap, HashSet};

use super::program::{Function, FunctionId, Program, ScopeId, Site, Term, TermId};
use crate::language::syntax::Grammar;

/// The runtime calls these.
const CALLED_BY_RUNTIME: &str = "main toString equals hashCode valueOf toJSON next begin end";

/// Which functions may run. Any mention of a function's name counts as a call of it.
pub fn reached(
    program: &Program,
    calls: impl Iterator<Item = (FunctionId, FunctionId)>,
) -> Vec<bool> {
    let functions = &program.functions;
    let starts = |(callee, site): &(TermId, Site)| {
        let name = program.last_name(*callee);
        site.function.is_none() && matches!(name, "print" | "input" | "log" | "write" | "main")
    };
    let has_start = match program.grammar {
        Grammar::Python | Grammar::JavaScript => program.calls.iter().any(starts),
        _ => functions.iter().any(|function| function.name == "main"),
    };
    let mut mentions: HashMap<Option<FunctionId>, Vec<&str>> = HashMap::new();
    for (term, site) in &program.references {
        mentions
            .entry(site.function)
            .or_default()
            .push(program.last_name(*term));
    }
    if !has_start || program.is_partial || mentions.values().flatten().any(|it| is_dynamic(it)) {
        return vec![true; functions.len()];
    }
    let renamed = renamed_functions(program);
    let mut named: HashMap<&str, Vec<FunctionId>> = HashMap::new();
    let mut next: HashMap<Option<FunctionId>, Vec<FunctionId>> = HashMap::new();
    for (id, function) in functions.iter().enumerate() {
        let name = function.name.as_str();
        let is_root = is_called_unseen(program, function) || renamed.contains(name);
        if is_root || name.is_empty() {
            next.entry(function.outer.filter(|_| !is_root))
                .or_default()
                .push(id);
        }
        named.entry(name).or_default().push(id);
    }
    for (from, to) in calls {
        next.entry(Some(from)).or_default().push(to);
    }
    let (mut seen, mut unread) = (HashSet::new(), vec![None]);
    while let Some(function) = unread.pop() {
        let names = mentions.remove(&function).unwrap_or_default().into_iter();
        let by_name = names
            .filter(|it| !it.is_empty())
            .filter_map(|it| named.remove(it))
            .flatten();
        let targets = by_name.chain(next.remove(&function).unwrap_or_default());
        unread.extend(targets.filter(|id| seen.insert(*id)).map(Some));
    }
    (0..functions.len()).map(|id| seen.contains(&id)).collect()
}

/// Whether this name calls a function that a text names.
pub fn is_dynamic(name: &str) -> bool {
    matches!(name, "eval" | "exec" | "getattr" | "globals" | "invoke")
}

/// An import or a pattern may give a function another name.
pub fn renamed_functions(program: &Program) -> HashSet<&str> {
    let referred = HashSet::<TermId>::from_iter(program.references.iter().map(|it| it.0));
    let terms = program.terms.iter().enumerate();
    HashSet::from_iter(terms.filter_map(|(id, term)| match term {
        Term::Import(path, _) => path.rsplit('.').next(),
        Term::Member(_, name) if !referred.contains(&id) => Some(name.as_str()),
        _ => None,
    }))
}

/// Whether a function may run although the student's code does not name it.
pub fn is_called_unseen(program: &Program, function: &Function) -> bool {
    let name = function.name.as_str();
    // A library may call a method of a class that extends one of its own.
    let has_base = |class: ScopeId| !program.scopes[class].bases.is_empty();
    function.is_implicit
        || program.is_provided(function.file)
        || name.starts_with('<')
        || function.class.is_some_and(has_base)
        || CALLED_BY_RUNTIME.split(' ').any(|it| it == name)
        || program.doubtful_words.contains(name)
}
