//! Removes the functions that nothing calls, and the variables that nothing reads.

use std::collections::{HashMap, HashSet};

use super::form::{Effect, NormalForm, Statement};

/// What decides whether a function can run. Functions of one name are one.
pub struct Function {
    pub name: u64,
    pub is_start: bool,
    /// The class whose use is enough to make it run.
    pub class: Option<u64>,
}

pub fn remove(form: &mut NormalForm, functions: &[Function], is_whole: bool) {
    let starts = functions.iter().filter(|it| it.is_start).map(|it| it.name);
    let mut starts = Vec::from_iter(starts);
    let statements = &form.statements;
    let called = |starts: &[u64]| live(statements, functions, starts);
    let mut is_live = called(&starts);
    // A program that hardly uses its own functions has them for someone else to call.
    let is_unused = functions.iter().filter(|it| !it.is_start).count() > 0
        && !statements
            .iter()
            .zip(&is_live)
            .any(|(it, &is_live)| is_live && it.function.is_some())
        && is_live.iter().filter(|&&it| it).count() * 4 < statements.len();
    if !is_whole || is_unused {
        starts.extend(functions.iter().map(|it| it.name));
        is_live = called(&starts);
    }

    let mut positions = Vec::new();
    for (statement, is_live) in std::mem::take(&mut form.statements)
        .into_iter()
        .zip(is_live)
    {
        positions.push(form.statements.len());
        if is_live {
            let parent = statement.parent.map(|parent| positions[parent]);
            form.statements.push(Statement {
                parent,
                ..statement
            });
        }
    }
}

/// For each statement, whether it can run and has an effect.
fn live(statements: &[Statement], functions: &[Function], starts: &[u64]) -> Vec<bool> {
    // A statement waits for its function and for the variable that it defines.
    let needs = |it: &Statement| {
        [
            it.function,
            it.defines.filter(|_| it.effect == Effect::IfRead),
        ]
    };
    let mut waiting: HashMap<u64, Vec<usize>> = HashMap::new();
    for (position, statement) in statements.iter().enumerate() {
        for name in needs(statement).into_iter().flatten() {
            waiting.entry(name).or_default().push(position);
        }
    }
    let mut implied: HashMap<u64, Vec<u64>> = HashMap::new();
    for (class, function) in functions.iter().filter_map(|it| Some((it.class?, it.name))) {
        implied.entry(class).or_default().push(function);
    }

    let mut is_live = vec![false; statements.len()];
    let (mut used, mut new_names) = (HashSet::new(), starts.to_vec());
    let mut candidates = Vec::from_iter(0..statements.len());
    loop {
        while let Some(name) = new_names.pop() {
            if used.insert(name) {
                candidates.extend(waiting.remove(&name).unwrap_or_default());
                new_names.extend(implied.remove(&name).unwrap_or_default());
            }
        }
        let Some(position) = candidates.pop() else {
            return is_live;
        };
        let statement = &statements[position];
        let is_needed = statement.effect != Effect::IfNotEmpty
            && needs(statement)
                .iter()
                .flatten()
                .all(|name| used.contains(name));
        let mut next = Some(position).filter(|_| is_needed);
        while let Some(position) = next.filter(|&it| !is_live[it]) {
            is_live[position] = true;
            new_names.extend(statements[position].term.variables());
            next = statements[position].parent;
        }
    }
}
