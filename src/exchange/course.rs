//! Workspaces for other machines: a handout for students, and an autograder for Gradescope.

use std::collections::BTreeSet;
use std::path::Path;

use toml::{Table, Value};

use super::bundle;
use crate::class::Selection;
use crate::engine::Engine;
use crate::files;
use crate::model::{Error, Result};
use crate::problem::{Extent, Part, Parts, Problem};
use crate::search;
use crate::workspace::{PROBLEMS, SETTINGS, Workspace};

/// What only an autograder needs.
pub struct Platform<'a> {
    /// The judge itself.
    pub binary: &'a Path,
    /// A value of `--sandbox`.
    pub sandbox: &'a str,
    /// Debian packages that the image lacks.
    pub packages: &'a [String],
}

/// Infers time limits and makes generated cases here, because the other machine will have no
/// solutions and no generator. The engine is started only for that, and holds the cases' files.
pub fn prepare(
    selection: &mut Selection,
    extent: Extent,
    start_engine: impl FnOnce() -> Result<Engine>,
) -> Result<Option<Engine>> {
    let has_work = |problem: &Problem| {
        problem.inferred_time.is_some()
            || (extent == Extent::AllCases && !problem.generated.is_empty())
    };
    if !selection.problems.iter().any(has_work) {
        return Ok(None);
    }
    let engine = start_engine()?;
    for problem in &mut selection.problems {
        search::prepare(&engine, problem)?;
    }
    Ok(Some(engine))
}

/// Writes a handout as the folder or zip `out`, and returns warnings for the teacher.
pub fn handout(workspace: &Workspace, selection: &Selection, out: &Path) -> Result<Vec<String>> {
    let mut parts = workspace_parts(workspace, selection, Extent::Samples, None)?;
    let example = selection
        .problems
        .first()
        .map_or("PROBLEM", |problem| &problem.id);
    parts.insert(
        "README.md".into(),
        Part::Text(include_str!("templates/handout.md").replace("{problem}", example)),
    );
    bundle::write(&parts, out)?;

    let mut warnings = Vec::new();
    for problem in &selection.problems {
        if !problem.cases.iter().any(|case| case.is_sample) {
            warnings.push(format!(
                "{} has no sample, so students have nothing to run it on",
                problem.id
            ));
        }
        if let Some(suite) = &problem.suite {
            warnings.extend(suite.files_with_visible_tests().map(|file| {
                format!("students do not get the visible tests in {}, as that file is secret; move them into {}/sample/", files::shortened(&file.path).display(), suite.path)
            }));
        }
        for tool in problem.judging_tools() {
            let path = files::shortened(&tool.source);
            warnings.push(format!(
                "students get {}; make sure that it gives no solution away",
                path.display()
            ));
        }
    }
    Ok(warnings)
}

/// Writes an autograder as the zip `out`, and returns warnings for the teacher.
pub fn gradescope(
    workspace: &Workspace,
    selection: &Selection,
    platform: &Platform,
    out: &Path,
) -> Result<Vec<String>> {
    for problem in &selection.problems {
        problem.require_answers(None)?;
    }
    let mut parts = workspace_parts(
        workspace,
        selection,
        Extent::AllCases,
        Some(assignment(selection)),
    )?;
    let mut setup = include_str!("templates/setup.sh").to_owned();
    if !platform.packages.is_empty() {
        let packages = platform.packages.join(" ");
        setup += &format!(
            "\napt-get update\nDEBIAN_FRONTEND=noninteractive apt-get install -y {packages}\n"
        );
    }
    let run = include_str!("templates/run_autograder.sh")
        .replace("sandbox=auto", &format!("sandbox={}", platform.sandbox));
    parts.insert("setup.sh".into(), Part::Text(setup));
    parts.insert("run_autograder".into(), Part::Text(run));
    parts.insert("judge".into(), Part::File(platform.binary.to_owned()));
    bundle::write_zip(&parts, out)?;

    let mut warnings = Vec::new();
    if selection.assignment.deadline.is_some() {
        warnings.push(
            "the autograder applies no deadline or late penalty; set those in Gradescope".into(),
        );
    }
    let rules = selection
        .problems
        .iter()
        .flat_map(|problem| &problem.marking.rules);
    let linters = BTreeSet::from_iter(rules.filter_map(|rule| Some(rule.linter()?.name())));
    warnings.extend(linters.into_iter().map(|name| {
        format!(
            "a rule runs {name}; unless Gradescope's image has it, add it with --apt or in setup.sh"
        )
    }));
    for suite in selection
        .problems
        .iter()
        .filter_map(|problem| problem.suite.as_ref())
    {
        let lacking = suite
            .framework
            .packages()
            .iter()
            .filter(|&&package| !platform.packages.iter().any(|it| it == package));
        let options: String = lacking.map(|package| format!(" --apt {package}")).collect();
        let warning = format!(
            "unless Gradescope's image has {}, add{options}",
            suite.framework.name()
        );
        if !options.is_empty() && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    Ok(warnings)
}

/// Of `judge.toml` only the languages are taken: an assignment's extensions and roster name
/// students.
fn workspace_parts(
    workspace: &Workspace,
    selection: &Selection,
    extent: Extent,
    assignment: Option<Table>,
) -> Result<Parts> {
    let mut settings: Table = workspace
        .file
        .as_ref()
        .map_or(Ok(Table::new()), |file| file.parse())?;
    settings.retain(|key, _| key == "languages");
    if let Some(assignment) = assignment {
        settings.insert(
            "assignments".into(),
            Table::from_iter([("autograder".into(), assignment.into())]).into(),
        );
    }
    let mut parts = Parts::from([(SETTINGS.into(), Part::Text(settings.to_string()))]);
    for problem in &selection.problems {
        if let Some(obstacle) = problem.obstacle() {
            return Err(Error::input(format!(
                "{} cannot be judged: {}",
                problem.id, obstacle.message
            )));
        }
        if let Some(rule) = problem.marking.rules.first().filter(|_| problem.is_package) {
            let message = format!(
                "{} is a Kattis package, which cannot carry a rule",
                problem.id
            );
            let error = Error::input(message).at(&rule.file).line(rule.line);
            return Err(error.help("move the rule into the problem.toml of each other problem"));
        }
        let own = problem.excerpt(extent)?.into_iter();
        parts.extend(own.map(|(name, part)| (format!("{PROBLEMS}/{}/{name}", problem.id), part)));
    }
    Ok(parts)
}

fn assignment(selection: &Selection) -> Table {
    let Selection {
        problems,
        assignment,
        ..
    } = selection;
    let ids: Vec<&str> = problems.iter().map(|problem| &*problem.id).collect();
    let points: Table = problems
        .iter()
        .map(|problem| (problem.id.clone(), selection.points(problem).into()))
        .collect();
    let languages: Vec<&str> = assignment
        .languages
        .iter()
        .map(|name| &**name.get_ref())
        .collect();
    let feedback = Table::from_iter([(
        "language".into(),
        assignment.feedback.language.pick("en", "ko").into(),
    )]);
    let entries: [(&str, Value); 4] = [
        ("problems", ids.into()),
        ("points", points.into()),
        ("languages", languages.into()),
        ("feedback", feedback.into()),
    ];
    entries
        .into_iter()
        .map(|(key, value)| (key.into(), value))
        .collect()
}
