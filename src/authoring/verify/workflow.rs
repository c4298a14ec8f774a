//! Chooses the problems to verify, and runs the checks of each in order.

use std::path::Path;

use super::verifier::{Verification, Verifier, VerifyOptions};
use super::{bounds, cases, checker, contents, generated, lists, rules, solutions, suite};
use crate::authoring::findings::{UNREADABLE, finding_of_error};
use crate::authoring::progress::Observer;
use crate::engine::Engine;
use crate::files;
use crate::model::{Error, Finding, Result};
use crate::problem::Problem;
use crate::search::InputTools;
use crate::spec::Spec;
use crate::workspace::Workspace;

/// A problem that was asked for, or why it cannot be read.
pub struct NamedProblem {
    pub name: String,
    problem: Result<Problem>,
}

/// The problems with these `names`, or all of the workspace's. To `fix` them, all must be writable.
pub fn problems_to_verify(
    workspace: &Workspace,
    names: &[String],
    fix: bool,
) -> Result<Vec<NamedProblem>> {
    let by_name = |name: &String| NamedProblem {
        name: name.clone(),
        problem: workspace.problem(name),
    };
    let by_path = |path: &Path| NamedProblem {
        name: files::name_of(path.file_name().unwrap_or_default().as_ref()),
        problem: workspace.load(path),
    };
    let problems: Vec<NamedProblem> = match names {
        [] => workspace
            .problem_paths()?
            .iter()
            .map(|path| by_path(path))
            .collect(),
        names => names.iter().map(by_name).collect(),
    };
    if problems.is_empty() {
        let error = Error::input("there is no problem to verify").at(workspace.problems_folder());
        return Err(error.help("start one with `judge new`"));
    }
    if fix {
        for problem in problems.iter().flat_map(|named| &named.problem) {
            workspace.require_writable(problem)?;
        }
    }
    Ok(problems)
}

pub fn verify(
    workspace: &Workspace,
    engine: &Engine,
    named: NamedProblem,
    options: VerifyOptions,
    observer: &dyn Observer,
) -> Verification {
    let mut problem = match named.problem {
        Ok(problem) => problem,
        Err(error) => {
            let findings = vec![Finding::from_error(&named.name, UNREADABLE, &error)];
            return Verification {
                problem: named.name,
                findings,
                unreadable: Some(error),
                ..Verification::default()
            };
        }
    };
    let mut report = Verification {
        problem: problem.id.clone(),
        cases: problem.cases.iter().map(|case| case.name.clone()).collect(),
        findings: problem.findings.clone(),
        ..Verification::default()
    };
    let spec = problem
        .spec
        .as_deref()
        .map(Spec::read)
        .transpose()
        .unwrap_or_else(|error| {
            report.unreadable = Some(error);
            None
        });
    if problem.obstacle().is_none() {
        if let Some(error) = &report.unreadable {
            report
                .findings
                .push(Finding::from_error(&problem.id, UNREADABLE, error));
        }
        run_checks(
            workspace,
            engine,
            &mut problem,
            spec,
            options,
            observer,
            &mut report,
        );
    }
    let mut findings: Vec<Finding> = Vec::new();
    for finding in report
        .findings
        .into_iter()
        .map(|finding| problem.at_original(finding))
    {
        // A program that does not build says so on every case.
        if !findings.contains(&finding) {
            findings.push(finding);
        }
    }
    Verification { findings, ..report }
}

fn run_checks(
    workspace: &Workspace,
    engine: &Engine,
    problem: &mut Problem,
    spec: Option<Spec>,
    options: VerifyOptions,
    observer: &dyn Observer,
    report: &mut Verification,
) {
    let fix = options.fix;
    if !generated::check(engine, problem, fix, observer, report) {
        return;
    }
    let verifier = Verifier {
        inputs: InputTools::with_spec(engine, problem, spec),
        observer,
    };
    contents::check(&verifier, report);
    cases::check(&verifier, fix, report);
    bounds::check_groups(&verifier, report);
    lists::check(&verifier, fix, report);
    suite::check(&verifier, report);
    checker::check(&verifier, report);

    // The solutions are judged on the answers that were just written, and under the final limits.
    let spec = verifier.inputs.spec;
    if !report.fixed.is_empty() {
        match workspace.load(&problem.folder) {
            Ok(mut fixed) => {
                for case in &problem.cases {
                    if let (Some(pair), Some(_)) = (case.pair(), problem.generated_case(&case.name))
                    {
                        fixed.set_files(&case.name, pair.clone());
                    }
                }
                *problem = fixed;
            }
            Err(error) => {
                return report
                    .findings
                    .push(Finding::from_error(&problem.id, UNREADABLE, &error));
            }
        }
    }
    match engine.infer_time_limit(problem) {
        Ok(()) => {
            let verifier = Verifier {
                inputs: InputTools::with_spec(engine, problem, spec),
                observer,
            };
            solutions::check(&verifier, options.runs_all_cases, report);
            rules::check(workspace, &verifier, report);
        }
        Err(error) => report
            .findings
            .push(finding_of_error(problem, "no-time-limit", &error)),
    }
}
