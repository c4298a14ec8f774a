//! What a problem lacks, and whether its generator works.

use super::verifier::{Verification, Verifier};
use crate::authoring::findings::finding_of_error;
use crate::authoring::new_problem::is_from_template;
use crate::files;
use crate::model::{Finding, Result};
use crate::problem::Tool;

pub fn check(verifier: &Verifier, report: &mut Verification) {
    let problem = verifier.inputs.problem;
    // A package's loader reports what is missing in the package's own terms.
    if !problem.is_package {
        check_parts(verifier, &mut report.findings);
    }
    if let Some((spec, path)) = verifier.inputs.spec.as_ref().zip(problem.spec.as_ref()) {
        for remark in spec.unbounded() {
            let name = &remark.text;
            let message = format!(
                "`{name}` lacks a bound, so absurd inputs are legal; add one such as `1 <= {name} \
                 <= 1000`"
            );
            report.findings.push(
                verifier
                    .warning("unbounded-value", path, message)
                    .line(remark.line),
            );
        }
    }
    // A generator that is given arguments may not work without them.
    let takes_args = problem
        .generated
        .iter()
        .any(|case| !case.recipe.args.is_empty());
    if let Some(generator) = problem.generator.as_ref().filter(|_| !takes_args) {
        report.findings.extend(check_generator(verifier, generator));
    }
}

fn check_parts(verifier: &Verifier, findings: &mut Vec<Finding>) {
    let problem = verifier.inputs.problem;
    if problem.cases.is_empty() {
        let message = "the problem has no case; store one with `judge add`";
        findings.push(verifier.error("no-cases", &problem.folder, message));
    }
    check_statements(verifier, findings);
    let is_reported = findings
        .iter()
        .any(|finding| finding.code == "missing-reference");
    if problem.reference.is_none() && !is_reported {
        let message = "nothing checks the answers; put a right program in solutions/accepted/";
        findings.push(verifier.warning("no-reference", &problem.folder, message));
    }
    // The reference is run on each listed case, and its input is short enough to read.
    let is_all_listed =
        !problem.cases.is_empty() && problem.cases.iter().all(|case| case.pair().is_none());
    if problem.spec.is_none() && problem.validators.is_empty() && !is_all_listed {
        let message = "nothing checks the inputs; describe them in input.spec";
        findings.push(verifier.warning("no-validator", &problem.folder, message));
    }
}

/// A bare folder of cases has neither a statement nor samples, and needs none.
fn check_statements(verifier: &Verifier, findings: &mut Vec<Finding>) {
    let problem = verifier.inputs.problem;
    for (_, path) in &problem.statements {
        let text = files::read_text(path).unwrap_or_default();
        if let Some(at) = text.lines().position(is_from_template) {
            let message =
                "this line is still the template's; write the statement, or remove the file";
            findings.push(
                verifier
                    .warning("template-statement", path, message)
                    .line(at + 1),
            );
        }
    }
    let is_for_students =
        !problem.statements.is_empty() || problem.cases_folder.join("sample").is_dir();
    if is_for_students
        && !problem.cases.is_empty()
        && !problem.cases.iter().any(|case| case.is_sample)
    {
        let message = match problem.suite.as_ref() {
            Some(suite) => format!("students see no case; put a test in {}/sample/", suite.path),
            None => format!(
                "students see no case; store one with `judge add {} FILE --sample`",
                problem.id
            ),
        };
        findings.push(verifier.warning("no-sample", &problem.folder, message));
    }
}

fn check_generator(verifier: &Verifier, generator: &Tool) -> Option<Finding> {
    let inputs = &verifier.inputs;
    let generate = |seed| inputs.run_generator(&mut inputs.engine.runner(), generator, seed);
    let generated: Result<Vec<Vec<u8>>> = [1, 1, 2].into_iter().map(generate).collect();
    match generated {
        Err(error) => Some(finding_of_error(inputs.problem, "generator-failed", &error)),
        Ok(generated) if generated[0] != generated[1] => {
            let message = "one seed gave two inputs; take all randomness from the first argument";
            Some(verifier.warning("nondeterministic-generator", &generator.source, message))
        }
        Ok(_) => None,
    }
}
