//! Which assignment applies, and its problems, points and languages.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::intake::Pattern;
use crate::files::TomlFile;
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::workspace::Workspace;
use crate::workspace::assignment::Assignment;

/// The problems that would be graded, where there is no download to say more.
pub struct Selection {
    pub problems: Vec<Problem>,
    pub assignment: Assignment,
    points: HashMap<String, f64>,
}

impl Selection {
    /// Those that are named, else the assignment's, else all.
    pub fn new(workspace: &Workspace, assignment: Option<&str>, names: &[String]) -> Result<Self> {
        let asked = distinct(names.iter().map(|name| workspace.problem(name)))?;
        let (name, assignment) = choose_assignment(workspace, assignment, &asked)?;
        let (set, points) = assigned_problems(workspace, &assignment)?;
        let all = &workspace.config.assignments;
        let mut problems = match [asked, set]
            .into_iter()
            .find(|problems| !problems.is_empty())
        {
            Some(problems) => problems,
            None if name.is_none() && !all.is_empty() => {
                let names: Vec<&str> = all.keys().map(String::as_str).collect();
                let error = Error::input("judge.toml has several assignments");
                return Err(error.help(format!(
                    "name problems, or choose one with --assignment: {}",
                    names.join(", ")
                )));
            }
            None => distinct(
                workspace
                    .problem_paths()?
                    .iter()
                    .map(|path| workspace.load(path)),
            )?,
        };
        if problems.is_empty() {
            return Err(
                Error::input("the workspace has no problems").help("make one with `judge new`")
            );
        }
        // An exported problem keeps its own scale, and takes the assignment's rules with it.
        let marking = workspace.marking_of(&assignment)?;
        for problem in &mut problems {
            let worth = points.get(&problem.id).filter(|&&worth| worth > 0.0);
            let factor = worth.map_or(1.0, |worth| problem.max_score / worth);
            problem.marking.add(&marking.clone().scaled(factor));
        }
        Ok(Self {
            problems,
            assignment,
            points,
        })
    }

    pub fn points(&self, problem: &Problem) -> f64 {
        self.points
            .get(&problem.id)
            .copied()
            .unwrap_or(problem.max_score)
    }
}

pub(super) fn settings(workspace: &Workspace) -> &TomlFile {
    static NONE: TomlFile = TomlFile {
        path: PathBuf::new(),
        text: String::new(),
    };
    workspace.file.as_ref().unwrap_or(&NONE)
}

pub(super) fn ids(problems: &[Problem]) -> impl Iterator<Item = &str> {
    problems.iter().map(|problem| problem.id.as_str())
}

pub(super) fn distinct(problems: impl Iterator<Item = Result<Problem>>) -> Result<Vec<Problem>> {
    let mut problems: Vec<Problem> = problems.collect::<Result<_>>()?;
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert(problem.id.clone()));
    Ok(problems)
}

/// One of `asked` that an assignment's problems, if it lists any, do not hold.
pub(super) fn outsider<'a>(asked: &'a [Problem], set: &[Problem]) -> Option<&'a Problem> {
    asked
        .iter()
        .find(|problem| !set.is_empty() && !ids(set).any(|id| id == problem.id))
}

/// The assignment that was named, else the workspace's only one: forgetting the flag must not drop
/// its penalties.
fn choose_assignment(
    workspace: &Workspace,
    named: Option<&str>,
    asked: &[Problem],
) -> Result<(Option<String>, Assignment)> {
    if let Some(name) = named {
        return Ok((
            Some(name.to_owned()),
            assignment_named(workspace, name)?.clone(),
        ));
    }
    let all = &workspace.config.assignments;
    let lacks_one = |it: &Assignment| {
        assigned_problems(workspace, it).is_ok_and(|(set, _)| outsider(asked, &set).is_some())
    };
    let only = all
        .iter()
        .next()
        .filter(|(_, only)| all.len() == 1 && !lacks_one(only));
    Ok(only.map_or_else(Default::default, |(name, assignment)| {
        (Some(name.clone()), assignment.clone())
    }))
}

pub(super) fn assignment_named<'a>(workspace: &'a Workspace, name: &str) -> Result<&'a Assignment> {
    let all = &workspace.config.assignments;
    all.get(name).ok_or_else(|| {
        let error = Error::input(format!("there is no assignment `{name}`"));
        let help = format!("describe it in judge.toml, under [assignments.{name}]");
        error
            .help(help)
            .suggest(name, all.keys().map(String::as_str))
    })
}

pub(super) fn pattern_of(
    workspace: &Workspace,
    assignment: &Assignment,
) -> Result<Option<Pattern>> {
    let parse = |pattern: &toml::Spanned<String>| {
        pattern
            .get_ref()
            .parse()
            .map_err(|mistake| settings(workspace).error(pattern.span(), mistake))
    };
    assignment.pattern.as_ref().map(parse).transpose()
}

pub(super) fn assigned_problems(
    workspace: &Workspace,
    assignment: &Assignment,
) -> Result<(Vec<Problem>, HashMap<String, f64>)> {
    let load = |name: &toml::Spanned<String>| {
        let beside = workspace.root.join(name.get_ref());
        let is_path = name.get_ref().contains('/') && beside.exists();
        let loaded = if is_path {
            workspace.load(&beside)
        } else {
            workspace.problem(name.get_ref())
        };
        loaded.map_err(|error| match error.path {
            Some(_) => error,
            None => error
                .at(&settings(workspace).path)
                .span(&settings(workspace).text, name.span()),
        })
    };
    let mut set = distinct(assignment.problems.iter().map(load))?;
    let mut priced: Vec<_> = assignment.points.iter().collect();
    priced.sort_by_key(|(name, _)| name.span().start);
    let mut points = HashMap::new();
    for (name, worth) in priced {
        let problem = load(name)?;
        points.insert(problem.id.clone(), worth.0);
        match set.iter().any(|listed| listed.id == problem.id) {
            true => {}
            false if assignment.problems.is_empty() => set.push(problem),
            false => {
                return Err(settings(workspace).error(
                    name.span(),
                    "this problem is not among the assignment's `problems`",
                ));
            }
        }
    }
    Ok((set, points))
}

pub(super) fn accepted_languages(
    workspace: &Workspace,
    assignment: &Assignment,
) -> Result<Vec<String>> {
    let id = |name: &toml::Spanned<String>| match workspace.languages.named(name.get_ref()) {
        Ok(language) => Ok(language.id.clone()),
        Err(error) => Err(error
            .at(&settings(workspace).path)
            .span(&settings(workspace).text, name.span())),
    };
    assignment.languages.iter().map(id).collect()
}
