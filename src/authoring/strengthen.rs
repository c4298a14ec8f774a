//! Measures a problem's cases against mutants of its right programs, and can add those it lacks.

use std::time::Duration;

use super::add::add_counterexamples;
use super::addition::Addition;
use super::destination::{Destination, secret_groups};
use super::progress::Observer;
use crate::engine::{Engine, Job};
use crate::files::{self, paths};
use crate::language::Submission;
use crate::model::{Result, Verdict};
use crate::problem::{Problem, Reference};
use crate::search::{self, InputTools, Strength, StrengthenOptions};
use crate::workspace::Workspace;

/// What to strengthen, and what to do with the new cases.
pub struct StrengthenRequest<'a> {
    /// An id, an alias or a folder.
    pub problem: &'a str,
    pub seed: u64,
    pub time: Duration,
    pub save: bool,
    /// The only group to measure and to add to.
    pub group: Option<&'a str>,
}

/// How strong the cases are, and what was done about it.
pub struct Strengthened {
    pub problem: String,
    pub strength: Strength,
    /// One for each new case, if they were to be saved. A failure to save must not hide the cases.
    pub saved: Result<Vec<Addition>>,
}

pub fn strengthen(
    workspace: &Workspace,
    engine: &Engine,
    request: &StrengthenRequest,
    observer: &dyn Observer,
) -> Result<Strengthened> {
    let mut problem = workspace.draft(request.problem)?;
    if request.save {
        workspace.require_writable(&problem)?;
    }
    if !problem.cases.is_empty() {
        problem.require_answers(None)?;
        search::prepare(engine, &mut problem)?;
    }
    let whole = InputTools::open(engine, &problem)?;
    // Where there are several groups and none is named, each case joins the narrowest that takes it.
    let names = match Destination::new(&problem, request.group) {
        Ok(destination) => vec![destination.group().to_owned()],
        Err(error) if request.group.is_some() => return Err(error),
        Err(_) => secret_groups(&problem),
    };
    let mut groups = Vec::new();
    for name in names {
        groups.push((InputTools::open(engine, &problem)?.within(&name)?, name));
    }
    groups.sort_by_key(|(_, name)| problem.specs_of_group(name).is_empty());
    let group_of = |input: &[u8]| {
        let takes_it =
            |inputs: &InputTools| inputs.spec.as_ref().is_none_or(|spec| spec.is_legal(input));
        groups
            .iter()
            .find(|(inputs, _)| takes_it(inputs))
            .map(|(_, name)| name.as_str())
    };
    let is_measured = |&index: &usize| {
        let group = &problem.cases[index].group;
        request.group.is_none() || *group == groups[0].1 || paths::is_within(group, &groups[0].1)
    };
    let options = StrengthenOptions {
        seed: request.seed,
        time: request.time,
        cases: (0..problem.cases.len()).filter(is_measured).collect(),
        is_wanted: &|input| group_of(input).is_some(),
        done: &|what| {
            observer.expect(1);
            observer.advance(what);
        },
    };
    let inputs = if let [(only, _)] = &groups[..] {
        only
    } else {
        &whole
    };
    let strength = search::strengthen(inputs, right_programs(&problem)?, &options)?;
    let save = || {
        let mut saved = Vec::new();
        let to_save = if request.save {
            &strength.cases[..]
        } else {
            &[]
        };
        for alike in to_save.chunk_by(|a, b| group_of(&a.input) == group_of(&b.input)) {
            // Read again, so that the names of the cases just stored are known.
            let mut problem = workspace.draft(request.problem)?;
            if !problem.cases.is_empty() {
                search::prepare(engine, &mut problem)?;
            }
            let found = alike.iter().map(|case| case.input.clone()).collect();
            let group = request
                .group
                .or(group_of(&alike[0].input).filter(|_| groups.len() > 1));
            saved.extend(add_counterexamples(
                &InputTools::open(engine, &problem)?,
                found,
                group,
                observer,
            )?);
        }
        Ok(saved)
    };
    Ok(Strengthened {
        problem: problem.id.clone(),
        saved: save(),
        strength,
    })
}

/// The accepted solutions, and the reference if it is none of them.
fn right_programs(problem: &Problem) -> Result<Vec<Submission>> {
    let accepted = || {
        problem
            .solutions
            .iter()
            .filter(|it| it.verdict == Verdict::Accepted)
    };
    let mut programs = Vec::new();
    for solution in accepted() {
        programs.push(Job::of_solution(problem, solution)?.submission);
    }
    if let Some(Reference::Source(source)) = &problem.reference
        && accepted().all(|solution| solution.source != *source)
    {
        programs.push(Submission {
            label: files::name_of(source.strip_prefix(&problem.folder).unwrap_or(source)),
            ..Submission::at(source)?
        });
    }
    Ok(programs)
}
