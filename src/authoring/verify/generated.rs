//! The cases that are made on demand: each is made afresh, and must come out as it was recorded.

use super::verifier::Verification;
use crate::authoring::findings::finding_of_error;
use crate::authoring::progress::Observer;
use crate::engine::Engine;
use crate::problem::Problem;
use crate::problem::generated::{GeneratedCase, record};
use crate::search::generated::{check as check_made, make};
use crate::search::in_parallel;

/// Gives the cases their files, and returns whether all could be made. With `fix`, checksums that
/// are missing are recorded.
pub fn check(
    engine: &Engine,
    problem: &mut Problem,
    fix: bool,
    observer: &dyn Observer,
    report: &mut Verification,
) -> bool {
    let cases = problem.generated.clone();
    observer.expect(cases.len());
    let all_made = in_parallel(engine, &cases, |runner, case| {
        observer.advance(&case.name);
        make(engine, problem, runner, case)
    });
    let (mut recorded, mut are_all_made) = (Vec::new(), true);
    for (case, made) in cases.into_iter().zip(all_made) {
        let made = match made {
            Ok(made) => made,
            Err(error) => {
                report
                    .findings
                    .push(finding_of_error(problem, "generator-failed", &error));
                are_all_made = false;
                continue;
            }
        };
        let code = if case.checksums.is_some() {
            "changed-case"
        } else {
            "missing-answer"
        };
        if fix && case.checksums.is_none() {
            recorded.push(GeneratedCase {
                checksums: Some(made.checksums),
                ..case.clone()
            });
        } else if let Err(error) = check_made(problem, &case, &made) {
            report
                .findings
                .push(finding_of_error(problem, code, &error));
        }
        problem.set_files(&case.name, made.files);
    }
    match record(&recorded) {
        Ok(lists) => report.fixed.extend(lists),
        Err(error) => report
            .findings
            .push(finding_of_error(problem, "missing-answer", &error)),
    }
    are_all_made
}
