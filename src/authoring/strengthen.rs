//! Measures a problem's cases against mutants of its right programs, and can add those it lacks.

use std::time::Duration;

use super::add::add_counterexamples;
use super::addition::Addition;
use super::destination::{Destination, known_group, secret_groups};
use super::progress::Observer;
use crate::engine::{Engine, Job};
use crate::files::{self, paths};
use crate::language::Submission;
use crate::model::{Result, Verdict};
use crate::problem::{Problem, Reference, SavedCase};
use crate::search::{self, BoundedGroup, InputTools, NewCase, Strength, StrengthenOptions};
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

/// The groups that a new case may join.
struct Groups<'a> {
    /// Each one's name and inputs. Those with constraints of their own come first.
    all: Vec<(String, InputTools<'a>)>,
    whole: InputTools<'a>,
    /// The user has named the only one.
    is_named: bool,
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
    let groups = Groups::open(engine, &problem, request.group)?;
    let is_measured = |&index: &usize| groups.are_measured_by(&problem.cases[index]);
    let options = StrengthenOptions {
        seed: request.seed,
        time: request.time,
        cases: (0..problem.cases.len()).filter(is_measured).collect(),
        group_of: &|input| groups.taking(input),
        bounded_groups: groups.bounded(),
        done: &|what| {
            observer.expect(1);
            observer.advance(what);
        },
    };
    let strength = search::strengthen(groups.inputs(), right_programs(&problem)?, &options)?;
    let save = || {
        let mut saved = Vec::new();
        let group_of = |case: &NewCase| {
            let first_fit = || groups.taking(&case.input).map(str::to_owned);
            case.group.clone().or_else(first_fit)
        };
        for alike in strength.cases.chunk_by(|a, b| group_of(a) == group_of(b)) {
            // Read again, so that the names of the cases just stored are known.
            let mut problem = workspace.draft(request.problem)?;
            if !problem.cases.is_empty() {
                search::prepare(engine, &mut problem)?;
            }
            let inputs = InputTools::open(engine, &problem)?;
            let found = alike.iter().map(|case| case.input.clone()).collect();
            let chosen = group_of(&alike[0]).filter(|_| groups.all.len() > 1);
            let group = request.group.or(chosen.as_deref());
            saved.extend(add_counterexamples(&inputs, found, group, observer)?);
        }
        Ok(saved)
    };
    Ok(Strengthened {
        problem: problem.id.clone(),
        saved: if request.save { save() } else { Ok(Vec::new()) },
        strength,
    })
}

impl<'a> Groups<'a> {
    fn open(engine: &'a Engine, problem: &'a Problem, asked: Option<&str>) -> Result<Self> {
        let mut names = match asked {
            Some(asked) => vec![known_group(problem, asked)?],
            None => Destination::new(problem, None)
                .map_or_else(|_| secret_groups(problem), |it| vec![it.group().to_owned()]),
        };
        names.sort_by_key(|name| problem.specs_of_group(name).is_empty());
        let mut all = Vec::new();
        for name in names {
            let inputs = InputTools::open(engine, problem)?.within(&name)?;
            all.push((name, inputs));
        }
        Ok(Self {
            all,
            whole: InputTools::open(engine, problem)?,
            is_named: asked.is_some(),
        })
    }

    /// The means to make up an input for any of them.
    fn inputs(&self) -> &InputTools<'a> {
        match &self.all[..] {
            [(_, only)] => only,
            _ => &self.whole,
        }
    }

    /// Those with constraints of their own.
    fn bounded(&self) -> Vec<BoundedGroup<'_>> {
        let problem = self.whole.problem;
        let mut bounded = Vec::new();
        for (name, inputs) in &self.all {
            if problem.specs_of_group(name).is_empty() {
                continue;
            }
            let is_its_case = |&index: &usize| is_in(&problem.cases[index], name);
            let inherited = self.whole.spec.iter().flat_map(|spec| spec.unreached(&[]));
            bounded.push(BoundedGroup {
                name,
                inputs,
                cases: (0..problem.cases.len()).filter(is_its_case).collect(),
                inherited: inherited.map(|bound| bound.text).collect(),
            });
        }
        bounded
    }

    /// The first group whose constraints an input keeps.
    fn taking(&self, input: &[u8]) -> Option<&str> {
        let takes_it =
            |inputs: &InputTools| inputs.spec.as_ref().is_none_or(|it| it.is_legal(input));
        let group = self.all.iter().find(|(_, inputs)| takes_it(inputs));
        group.map(|(name, _)| name.as_str())
    }

    fn are_measured_by(&self, case: &SavedCase) -> bool {
        !self.is_named || self.all.iter().any(|(name, _)| is_in(case, name))
    }
}

fn is_in(case: &SavedCase, group: &str) -> bool {
    case.group == group || paths::is_within(&case.group, group)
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
