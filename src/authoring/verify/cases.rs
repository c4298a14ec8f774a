//! Each case on its own (legal, cleanly saved, rightly answered), then all together (no
//! duplicates, every bound reached).

use std::collections::HashMap;

use super::answers::{CaseCheck, FIX};
use super::bounds;
use super::verifier::{Verification, Verifier};
use crate::authoring::findings::finding_of_error;
use crate::engine::{Content, Runner};
use crate::files;
use crate::files::case::{ends_in_empty_line, has_loose_line_end, is_legacy_text};
use crate::model::{Finding, Result};
use crate::problem::SavedCase;
use crate::problem::case_list::ListedCase;
use crate::search::{fingerprint, in_parallel};
use crate::spec::{Spec, Validation};

/// What the checks of all cases together need to know of one input.
#[derive(Default)]
struct InputFacts {
    fingerprint: Option<blake3::Hash>,
    validation: Option<Validation>,
}

/// Checks the cases that are pairs of files.
pub fn check(verifier: &Verifier, fix: bool, report: &mut Verification) {
    let problem = verifier.inputs.problem;
    let pairs: Vec<_> = problem
        .cases
        .iter()
        .filter_map(|case| Some((case, case.pair()?)))
        .collect();
    verifier.observer.expect(pairs.len());
    let checked = in_parallel(verifier.inputs.engine, pairs, |runner, (case, pair)| {
        let mut check = CaseCheck::new(
            verifier,
            case,
            pair,
            fix && problem.generated_case(&case.name).is_none(),
        );
        let mut facts = InputFacts::default();
        let is_legal = check_input(&mut check, runner, &mut facts);
        if let Err(error) = is_legal.and_then(|is_legal| check.check_answer(runner, is_legal)) {
            check
                .findings
                .push(finding_of_error(problem, "broken-program", &error));
        }
        verifier.observer.advance(&case.name);
        (check, facts)
    });
    let mut first_with_input = HashMap::new();
    let mut validations = Vec::new();
    for (check, facts) in checked {
        let (case, pair) = (check.case, check.pair);
        report.findings.extend(check.findings);
        report.fixed.extend(check.fixed);
        validations.extend(facts.validation);
        // Packages link one case into several groups on purpose.
        let Some(fingerprint) = facts.fingerprint.filter(|_| !pair.input.is_symlink()) else {
            continue;
        };
        let first: &SavedCase = first_with_input
            .entry((fingerprint, &case.settings.program_args))
            .or_insert(case);
        if first.name != case.name {
            let message = format!("this input is the same as that of {}", first.name);
            report
                .findings
                .push(verifier.warning("duplicate-case", &pair.input, message));
        }
    }
    if !validations.is_empty() {
        let listed = problem.cases.iter().filter_map(SavedCase::listed);
        let validate =
            |spec: &Spec, case: &ListedCase| spec.validate(&*case.stdin.bytes().ok()?).ok();
        let of_listed = listed.filter_map(|case| validate(verifier.inputs.spec.as_ref()?, case));
        validations.extend(of_listed.filter(|validation| validation.violation.is_none()));
        bounds::check_problem(verifier, &validations, report);
    }
}

/// Returns whether the input is legal.
fn check_input(check: &mut CaseCheck, runner: &mut Runner, facts: &mut InputFacts) -> Result<bool> {
    let (verifier, case, pair) = (check.verifier, check.case, check.pair);
    let inputs = &verifier.inputs;
    let saved = Content::File(pair.input.clone());
    let given = inputs.engine.case_input(inputs.problem, &pair.input)?;
    facts.fingerprint = Some(fingerprint(&given)?);
    if !inputs.can_validate()
        && matches!(&given, Content::Bytes(bytes) if ends_in_empty_line(bytes))
    {
        let message = "the input ends in an empty line, on which many right programs crash; \
                       remove it, or if it belongs there, say so in input.spec";
        check
            .findings
            .push(verifier.warning("empty-last-line", &pair.input, message));
    }
    let may_be_a_slip =
        |bytes: &[u8]| !bytes.contains(&0) && (has_loose_line_end(bytes) || is_legacy_text(bytes));
    if !inputs.can_validate() && matches!(&given, Content::Bytes(bytes) if may_be_a_slip(bytes)) {
        let message = "the input has blanks at the end of a line, has no last newline, or is not UTF-8; programs get it \
                       as it is saved, so mend the file or describe it in input.spec unless that is meant";
        check
            .findings
            .push(verifier.warning("untidy-file", &pair.input, message));
    }
    let validated = inputs
        .validate(runner, &saved, &case.validator_args)
        .unwrap_or_else(|error| {
            check
                .findings
                .push(finding_of_error(inputs.problem, "broken-program", &error));
            Default::default()
        });
    match validated.format_warning(inputs, &saved)? {
        Some(_) if check.fix => {
            files::replace(&pair.input, &inputs.tidied(&saved.to_vec()?))?;
            check.fixed.push(pair.input.clone());
        }
        Some(warning) => {
            let message = format!("{}; {FIX} cleans it", warning.message);
            check.findings.push(Finding {
                message,
                ..warning.at(&pair.input)
            });
        }
        None => {}
    }
    let is_legal = validated.violation.is_none();
    check.findings.extend(
        validated
            .violation
            .map(|violation| violation.at(&pair.input)),
    );
    // A group's spec that cannot be read has a finding of its own.
    if is_legal && let Ok(Some(breach)) = inputs.breach_of_group(&case.group, &saved) {
        check.findings.push(breach.at(&pair.input));
    }
    facts.validation = validated.validation;
    Ok(is_legal)
}
