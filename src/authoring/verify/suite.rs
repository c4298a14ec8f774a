//! The unit tests: the reference passes each, and the framework finds none that the judge has not.

use super::verifier::{Verification, Verifier};
use crate::authoring::findings::finding_of_error;
use crate::authoring::recording::at_case;
use crate::engine::reference;
use crate::model::Finding;

pub fn check(verifier: &Verifier, report: &mut Verification) {
    let problem = verifier.inputs.problem;
    let Some(suite) = problem
        .suite
        .as_ref()
        .filter(|_| problem.reference.is_some())
    else {
        return;
    };
    let tried = match reference::try_suite(&mut verifier.inputs.engine.runner(), problem) {
        Ok(tried) => tried,
        Err(error) => {
            return report
                .findings
                .push(finding_of_error(problem, "broken-program", &error));
        }
    };
    for (case, why) in tried.failures {
        let message = format!("the reference does not pass {}: {why}", case.name);
        report.findings.push(at_case(
            Finding::error(&problem.id, "wrong-test", message),
            case,
        ));
    }
    for name in tried.strays {
        let message = format!(
            "{} runs `{name}`, but it is no case, because no file spells it out; write it as a plain test",
            suite.framework.name()
        );
        report.findings.push(verifier.warning(
            "unlisted-test",
            &problem.folder.join(&suite.path),
            message,
        ));
    }
}
