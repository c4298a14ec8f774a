//! The cases in `cases.toml`: each is legal, expects something, and is passed by the reference.

use super::answers::FIX;
use super::verifier::{Verification, Verifier};
use crate::authoring::findings::finding_of_error;
use crate::authoring::recording::{answered, at_case, save_answers};
use crate::model::Finding;
use crate::problem::SavedCase;
use crate::search::in_parallel;

/// With `fix`, a case that expects nothing gets what the reference does.
pub fn check(verifier: &Verifier, fix: bool, report: &mut Verification) {
    let (inputs, problem) = (&verifier.inputs, verifier.inputs.problem);
    let cases: Vec<_> = problem
        .cases
        .iter()
        .filter_map(|case| Some((case, case.listed()?)))
        .collect();
    let expects_nothing = |case: &SavedCase, remedy: &str| {
        let message = format!("the case {} expects nothing; {remedy}", case.name);
        at_case(Finding::error(&problem.id, "missing-answer", message), case)
    };
    verifier.observer.expect(cases.len());
    let checked = in_parallel(inputs.engine, &cases, |runner, &(case, listed)| {
        verifier.observer.advance(&case.name);
        let can_be_answered = problem.reference.is_some() || case.has_answer();
        can_be_answered.then(|| answered(inputs, runner, case, listed))
    });
    let mut recorded = Vec::new();
    for ((case, listed), answered) in cases.into_iter().zip(checked) {
        match answered {
            None => {
                let remedy = format!("give it {}", listed.keys_of_answers());
                report.findings.push(expects_nothing(case, &remedy));
            }
            Some(Err(error)) => {
                report
                    .findings
                    .push(finding_of_error(problem, "broken-program", &error))
            }
            Some(Ok(Err(finding))) => report.findings.push(finding),
            Some(Ok(Ok(_))) if case.has_answer() => {}
            Some(Ok(Ok(answered))) if fix => recorded.push(answered),
            Some(Ok(Ok(_))) => {
                let remedy = format!("{FIX} records what the reference does");
                report.findings.push(expects_nothing(case, &remedy));
            }
        }
    }
    match save_answers(recorded.iter()) {
        Ok(lists) => report.fixed.extend(lists),
        Err(error) => report
            .findings
            .push(finding_of_error(problem, "missing-answer", &error)),
    }
}
