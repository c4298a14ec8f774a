//! Checks a problem (its cases, reference, checker, known solutions and limits), and vets new cases for it.
//!
//! A fault of the problem is a finding, and never stops the checks that do not depend on it.

mod addition;
mod cases;
mod checker;
mod solutions;
mod timing;

pub use addition::{Addition, Candidate, Offer, add};
pub use timing::Timing;

use std::path::{Path, PathBuf};

use crate::engine::Engine;
use crate::model::{Blame, Error, Finding, Result, Verdict};
use crate::problem::Problem;
use crate::spec::Spec;
use crate::stress::Inputs;

/// The code of a finding that is the judge's or the machine's fault, not the problem's.
pub const JUDGE_ERROR: &str = "judge-error";
/// The code of a finding about a problem or spec that cannot be read.
pub const UNREADABLE: &str = "unreadable";

#[derive(Debug, Default)]
pub struct Verification {
    pub problem: String,
    pub cases: usize,
    pub solutions: Vec<Tried>,
    pub timing: Option<Timing>,
    pub findings: Vec<Finding>,
    /// The files that `--fix` wrote.
    pub fixed: Vec<PathBuf>,
}

/// How a known solution did.
#[derive(Debug)]
pub struct Tried {
    pub name: String,
    pub verdict: Verdict,
    /// The verdict that its folder names.
    pub expected: Verdict,
    pub is_expected: bool,
    /// The case that decided, or for an accepted solution its slowest.
    pub case: Option<String>,
    pub cpu_ms: f64,
}

/// Is told of work to come, and of work done.
pub trait Observer: Sync {
    fn expect(&self, steps: usize);
    fn advance(&self, what: &str);
}

/// One problem's checks in progress.
struct Audit<'a> {
    inputs: Inputs<'a>,
    observer: &'a dyn Observer,
}

pub fn verify(engine: &Engine, mut problem: Problem, fixes: bool, observer: &dyn Observer) -> Verification {
    let mut report = Verification {
        problem: problem.id.clone(),
        cases: problem.cases.len(),
        findings: problem.findings.clone(),
        ..Verification::default()
    };
    if problem.obstacle().is_none() {
        let spec = problem.spec.as_deref().map(Spec::read).transpose().unwrap_or_else(|error| {
            report.findings.push(Finding::from_error(&problem.id, UNREADABLE, &error));
            None
        });
        let audit = Audit { inputs: Inputs::with_spec(engine, &problem, spec), observer };
        audit.contents(&mut report);
        let written = audit.cases(fixes, &mut report);
        audit.checker(&mut report);
        let spec = audit.inputs.spec;
        written.into_iter().for_each(|(case, answer)| problem.cases[case].answer = Some(answer));
        match engine.infer_time_limit(&mut problem) {
            Ok(()) => Audit { inputs: Inputs::with_spec(engine, &problem, spec), observer }.solutions(&mut report),
            Err(error) => report.findings.push(finding(&problem, "no-time-limit", &error)),
        }
    }
    let mut findings: Vec<Finding> = Vec::new();
    for finding in report.findings.into_iter().map(|finding| problem.at_original(finding)) {
        // A program that does not build says so on every case.
        if !findings.contains(&finding) {
            findings.push(finding);
        }
    }
    Verification { findings, ..report }
}

/// `code` is for an error that is the problem's own.
fn finding(problem: &Problem, code: &'static str, error: &Error) -> Finding {
    Finding::from_error(&problem.id, if error.blame == Blame::Machine { JUDGE_ERROR } else { code }, error)
}

impl Audit<'_> {
    fn error(&self, code: &'static str, path: &Path, message: impl Into<String>) -> Finding {
        Finding::error(&self.inputs.problem.id, code, message).at(path)
    }

    fn warning(&self, code: &'static str, path: &Path, message: impl Into<String>) -> Finding {
        Finding::warning(&self.inputs.problem.id, code, message).at(path)
    }

    /// What the problem lacks. A package's loader reports that in the package's own terms.
    fn contents(&self, report: &mut Verification) {
        let problem = self.inputs.problem;
        let mut lacks = Vec::new();
        if !problem.is_package {
            if problem.cases.is_empty() {
                lacks.push(self.error(
                    "no-cases",
                    &problem.folder,
                    "the problem has no case; store one with `judge add`",
                ));
            }
            if problem.reference.is_none() && report.findings.iter().all(|finding| finding.code != "missing-reference")
            {
                lacks.push(self.warning(
                    "no-reference",
                    &problem.folder,
                    "nothing checks the answers; put a right program in solutions/accepted/",
                ));
            }
            if problem.spec.is_none() && problem.validators.is_empty() {
                lacks.push(self.warning(
                    "no-validator",
                    &problem.folder,
                    "nothing checks the inputs; describe them in input.spec",
                ));
            }
        }
        if let Some((spec, path)) = self.inputs.spec.as_ref().zip(problem.spec.as_ref()) {
            lacks.extend(spec.unbounded().into_iter().map(|remark| {
                let message = format!(
                    "`{}` lacks a bound, so absurd inputs are legal; add one such as `1 <= {0} <= 1000`",
                    remark.text
                );
                self.warning("unbounded-value", path, message).line(remark.line)
            }));
        }
        if let Some(generator) = &problem.generator {
            let generated: Result<Vec<Vec<u8>>> = [1, 1, 2]
                .iter()
                .map(|&seed| self.inputs.run_generator(&mut self.inputs.engine.runner(), generator, seed))
                .collect();
            match generated {
                Err(error) => lacks.push(finding(problem, "generator-failed", &error)),
                Ok(inputs) if inputs[0] != inputs[1] => lacks.push(self.warning(
                    "nondeterministic-generator",
                    &generator.source,
                    "one seed gave two inputs; take all randomness from the first argument",
                )),
                Ok(_) => {}
            }
        }
        report.findings.extend(lacks);
    }
}
