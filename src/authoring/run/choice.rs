//! Which problem and which cases `judge run` was asked for.

use std::io;
use std::path::Path;

use globset::Glob;

use crate::engine::Engine;
use crate::engine::reference;
use crate::files::{name_of, paths};
use crate::model::{Error, PathContext, Result};
use crate::problem::{self, Problem};
use crate::search::InputTools;
use crate::workspace::Workspace;

/// The problem of a submission that was named alone.
pub fn problem_of(workspace: &Workspace, submission: &Path) -> Result<Problem> {
    let typed = name_of(submission);
    if !submission.exists() || problem::is_problem(submission) {
        if let Err(error) = workspace.problem(&typed) {
            // A name with an extension was meant as a file, and any other as a problem.
            return Err(if submission.extension().is_some() {
                unreadable(submission)
            } else {
                error
            });
        }
        return Err(Error::input("no submission was named")
            .help(format!("name one, as in `judge run {typed} main.py`")));
    }
    let whole = std::path::absolute(submission).cannot("read", submission)?;
    let here = std::env::current_dir().cannot("read the current folder", ".")?;
    let is_problem =
        |folder: &&Path| folder.join("problem.toml").is_file() || folder.join("cases").is_dir();
    if let Some(folder) = whole.ancestors().find(is_problem) {
        return workspace.load(folder);
    } else if let Some(problem) = crate::class::problem_named_in(workspace, &whole)? {
        return Ok(problem);
    } else if let Some(folder) = here.ancestors().find(is_problem) {
        return workspace.load(folder);
    }
    let error = Error::input("cannot tell its problem from its name or its folder").at(submission);
    Err(error.help(format!(
        "name the problem first, as in `judge run PROBLEM {typed}`"
    )))
}

fn unreadable(path: &Path) -> Error {
    Error::io("read", &io::ErrorKind::NotFound.into()).at(path)
}

/// The cases that `wanted` names: by name, by group, by the last part of a name, or by a pattern.
/// `None` is all.
pub fn cases(problem: &Problem, wanted: &[String]) -> Result<Option<Vec<usize>>> {
    let mut chosen = Vec::new();
    for typed in wanted {
        let name = typed
            .rsplit_once("cases/")
            .map_or(&**typed, |(_, name)| name)
            .trim_end_matches('/');
        let name = name.strip_suffix(".in").unwrap_or(name);
        let found = cases_called(problem, name);
        if found.is_empty() {
            let error = Error::input(format!(
                "the problem `{}` has no case `{typed}`",
                problem.id
            ));
            let listed = error.help("a case is called by its path below cases/, as in sample/1");
            return Err(listed.suggest(name, problem.cases.iter().map(|case| &*case.name)));
        }
        chosen.extend(found);
    }
    Ok((!wanted.is_empty()).then_some(chosen))
}

/// The cases whose whole name fits `name`, or else those with a part of their name that does.
fn cases_called(problem: &Problem, name: &str) -> Vec<usize> {
    let pattern = Glob::new(name).ok().map(|glob| glob.compile_matcher());
    let fits = |text: &str| {
        text == name
            || pattern
                .as_ref()
                .is_some_and(|pattern| pattern.is_match(text))
    };
    let has_part = |case: &str| {
        format!("/{case}/").contains(&format!("/{name}/")) || fits(paths::base_name(case))
    };
    let find = |is_it: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..problem.cases.len())
            .filter(|&index| is_it(&problem.cases[index].name))
            .collect()
    };
    let exact = find(&fits);
    if exact.is_empty() {
        find(&has_part)
    } else {
        exact
    }
}

/// The problem with one case in place of its own: this input, and the reference's answer to it.
pub fn with_own_input(engine: &Engine, problem: Problem, path: &Path) -> Result<Problem> {
    if problem.calls_functions() {
        problem.require_plain_inputs()?;
    }
    let (input, answer) = (
        engine.temp_dir().join("own.in"),
        engine.temp_dir().join("own.out"),
    );
    let mut source = crate::files::open_or_stdin(path)?;
    std::fs::File::create(&input)
        .and_then(|mut copy| io::copy(&mut source, &mut copy))
        .cannot("read", path)?;
    let content = engine.case_input(&problem, &input)?;
    let inputs = InputTools::open(engine, &problem)?;
    if let Some(violation) = inputs
        .validate(&mut engine.runner(), &content, inputs.usual_args())?
        .violation
    {
        let error =
            Error::input(format!("this input is not legal: {}", violation.message)).at(path);
        return Err(violation.line.into_iter().fold(error, Error::line));
    }
    let has_answer = problem.makes_answers();
    if has_answer {
        let named = |error: Error| {
            if error.path.is_none() {
                error.at(path)
            } else {
                error
            }
        };
        let content = reference::answer(&mut engine.runner(), &problem, &content).map_err(named)?;
        std::fs::File::create(&answer)
            .and_then(|mut file| content.copy_to(&mut file))
            .cannot("write", &answer)?;
    }
    Ok(problem.with_only_case(name_of(path), input, has_answer.then_some(answer)))
}
