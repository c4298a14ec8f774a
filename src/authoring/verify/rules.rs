//! Every name in a rule must mean something, and the accepted solutions must keep every rule.

use super::verifier::{Verification, Verifier};
use crate::authoring::findings::{JUDGE_ERROR, UNREADABLE};
use crate::engine::{Job, Mode, is_about_unchecked_rule};
use crate::language::Submission;
use crate::model::{Finding, Judgement, Locale, Result, Verdict};
use crate::problem::{Problem, Reference};
use crate::workspace::Workspace;
use crate::workspace::assignment::Assignment;

pub fn check(workspace: &Workspace, verifier: &Verifier, report: &mut Verification) {
    let problem = &match with_assignments(workspace, verifier.inputs.problem) {
        Ok(problem) => problem,
        Err(error) => {
            let finding = Finding::from_error(&report.problem, UNREADABLE, &error);
            return report.findings.push(finding);
        }
    };
    report.findings.extend(problem.unknown_names());
    if problem.marking.rules.is_empty() || problem.require_answers(None).is_err() {
        return;
    }
    let accepted = problem
        .solutions
        .iter()
        .filter(|it| it.verdict == Verdict::Accepted);
    let mut known = Vec::from_iter(accepted.map(|it| (&it.source, Job::of_solution(problem, it))));
    if let Some(Reference::Source(source)) = &problem.reference
        && !known.iter().any(|(other, _)| *other == source)
    {
        let job = Submission::at(source).map(|submission| Job {
            problem,
            submission,
            cases: None,
        });
        known.push((source, job));
    }
    // A solution that cannot be read has its finding already.
    let readable = known
        .into_iter()
        .filter_map(|(path, job)| Some((path, job.ok()?)));
    let (paths, jobs): (Vec<_>, Vec<_>) = readable.unzip();
    let mode = Mode {
        fail_fast: false,
        reuse_results: true,
        inspects: true,
    };
    let judgements = verifier.inputs.engine.judge(&jobs, mode, &mut |_| {});
    for (path, judgement) in paths.into_iter().zip(judgements) {
        report.findings.extend(findings(verifier, path, &judgement));
    }
}

/// The problem with the rules of every assignment that holds it.
fn with_assignments(workspace: &Workspace, problem: &Problem) -> Result<Problem> {
    let holds_it = |assignment: &&Assignment| {
        let mut names = assignment
            .problems
            .iter()
            .chain(assignment.points.keys())
            .peekable();
        names.peek().is_none()
            || names.any(|name| {
                workspace
                    .problem(name.get_ref())
                    .is_ok_and(|it| it.id == problem.id)
            })
    };
    let mut problem = problem.clone();
    let with_rules = workspace
        .config
        .assignments
        .values()
        .filter(|it| !it.rules.is_empty());
    for assignment in with_rules.filter(holds_it) {
        problem.marking.add(&workspace.marking_of(assignment)?);
    }
    Ok(problem)
}

fn findings(verifier: &Verifier, path: &std::path::Path, judgement: &Judgement) -> Vec<Finding> {
    if judgement.verdict == Verdict::JudgeError {
        return vec![verifier.error(JUDGE_ERROR, path, &judgement.message)];
    }
    let broken = judgement.deductions.iter().map(|deduction| {
        let on_case = String::from_iter(deduction.case.iter().map(|case| format!(" on {case}")));
        let (name, how) = (&deduction.name, deduction.text(Locale::En));
        let message = format!("this accepted solution breaks the rule `{name}`{on_case}: {how}");
        let file = deduction.file.as_ref().filter(|_| path.is_dir());
        let file = file.map_or_else(|| path.to_owned(), |file| path.join(file));
        Finding {
            line: deduction.line,
            ..verifier.error("broken-rule", &file, message)
        }
    });
    let doubts = judgement
        .notes
        .iter()
        .filter(|note| is_about_unchecked_rule(note));
    broken
        .chain(doubts.map(|doubt| verifier.warning("unchecked-rule", path, doubt)))
        .collect()
}
