//! What the checks of one problem share, and what they report.

use std::path::{Path, PathBuf};

use crate::authoring::progress::Observer;
use crate::engine::{Event, Job, Mode};
use crate::language::Submission;
use crate::model::{Error, Finding, Judgement, Time, Verdict};
use crate::problem::Problem;
use crate::search::InputTools;

/// How problems are verified.
#[derive(Clone, Copy)]
pub struct VerifyOptions {
    /// Case files are cleaned, and missing answers are written.
    pub fix: bool,
    /// A solution that should be too slow goes on after its first failure, as the others do.
    pub runs_all_cases: bool,
}

/// The result of verifying one problem.
#[derive(Debug, Default)]
pub struct Verification {
    pub problem: String,
    /// Their names, in their order.
    pub cases: Vec<String>,
    pub solutions: Vec<SolutionResult>,
    pub timing: Option<Timing>,
    pub findings: Vec<Finding>,
    /// The files that `--fix` wrote.
    pub fixed: Vec<PathBuf>,
    /// Why the problem or its spec cannot be read. Unlike its finding, this quotes the line.
    pub unreadable: Option<Error>,
}

/// How a known solution did.
#[derive(Debug)]
pub struct SolutionResult {
    pub name: String,
    pub verdict: Verdict,
    /// The verdict that its folder names.
    pub expected: Verdict,
    pub is_expected: bool,
    /// The case that decided, or for an accepted solution its slowest.
    pub case: Option<String>,
    pub cpu_ms: f64,
    /// For each of the problem's cases; `None` where it was not run.
    pub verdicts: Vec<Option<Verdict>>,
    /// What its cases earn, if all were run.
    pub score: Option<f64>,
}

/// A problem's time limit, and the one that its solutions suggest.
#[derive(Debug)]
pub struct Timing {
    pub limit: Time,
    /// `None` if no limit tells the accepted solutions from the slow ones.
    pub suggested: Option<Time>,
}

/// One problem's checks in progress.
pub struct Verifier<'a> {
    pub inputs: InputTools<'a>,
    pub observer: &'a dyn Observer,
}

impl Verifier<'_> {
    pub fn error(&self, code: &'static str, path: &Path, message: impl Into<String>) -> Finding {
        Finding::error(&self.inputs.problem.id, code, message).at(path)
    }

    pub fn warning(&self, code: &'static str, path: &Path, message: impl Into<String>) -> Finding {
        Finding::warning(&self.inputs.problem.id, code, message).at(path)
    }

    /// Cases without an answer have a finding of their own, and are left out.
    pub fn judge<'a>(
        &self,
        problem: &Problem,
        submissions: impl Iterator<Item = &'a Submission>,
        stops_at_failure: bool,
    ) -> Vec<Judgement> {
        let can_be_judged =
            |&index: &usize| problem.cases[index].has_answer() || self.inputs.is_interactive();
        let cases = Some((0..problem.cases.len()).filter(can_be_judged).collect());
        let job = |submission: &Submission| Job {
            problem,
            submission: submission.clone(),
            cases: Option::clone(&cases),
        };
        let jobs: Vec<Job> = submissions.map(job).collect();
        // A package's rules speak of every case.
        let mode = Mode {
            fail_fast: stops_at_failure && !problem.is_package,
            reuse_results: false,
            inspects: false,
        };
        self.observer.expect(jobs.len());
        self.inputs.engine.judge(&jobs, mode, &mut |event| {
            if let Event::Judged(judgement) = event {
                self.observer.advance(&judgement.submission);
            }
        })
    }
}
