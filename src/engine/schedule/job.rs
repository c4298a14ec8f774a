//! What a caller asks the scheduler for, and what it hears back.

use std::path::PathBuf;

use crate::engine::build::BuildInfo;
use crate::engine::program::Program;
use crate::language::{BuildFailure, Submission};
use crate::model::{
    AppliedLimits, CaseResult, Deduction, Judgement, Result, SandboxLevel, Verdict,
    after_deductions, round_score, round_score_of,
};
use crate::problem::{KnownSolution, Problem, Rule};

/// One submission to be judged on one problem.
pub struct Job<'a> {
    pub problem: &'a Problem,
    pub submission: Submission,
    /// Indices into the problem's cases; `None` is all. The others are reported as not run.
    pub cases: Option<Vec<usize>>,
}

/// How a batch of jobs is judged.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mode {
    /// Runs no case after a submission's first failing one.
    pub fail_fast: bool,
    /// Keeps each case's result, and uses those that were kept.
    pub reuse_results: bool,
    /// Checks the problem's rules, and finds the line at which a C or C++ program has crashed.
    pub inspects: bool,
}

/// The progress of a batch of jobs.
pub enum Event<'a> {
    /// Comes first. The `CasesDone` events add up to so many cases.
    Planned {
        cases: usize,
    },
    /// Some of a job's cases were run, or else found in the cache or passed over.
    CasesDone {
        job: usize,
        cases: usize,
    },
    Judged(&'a Judgement),
}

impl<'a> Job<'a> {
    pub fn of_solution(problem: &'a Problem, solution: &KnownSolution) -> Result<Self> {
        let (label, language) = (solution.name.clone(), solution.language.clone());
        let mut submission = Submission {
            label,
            language,
            ..Submission::at(&solution.source)?
        };
        // It is stated as a file's name, or as a class's.
        let is_entry = |file: &&PathBuf| {
            solution.entry.as_ref().is_some_and(|it| {
                file.ends_with(it) || file.with_extension("").ends_with(it.replace('.', "/"))
            })
        };
        submission.entry = submission.files.iter().find(is_entry).cloned();
        Ok(Self {
            problem,
            submission,
            cases: None,
        })
    }

    /// Whether the submission is one of the problem's own solutions.
    pub(super) fn is_of_problem_itself(&self) -> bool {
        self.submission.root.starts_with(&self.problem.folder)
    }

    /// The indices of the cases to be run.
    pub(super) fn chosen(&self) -> impl Iterator<Item = usize> {
        (0..self.problem.cases.len()).filter(|index| {
            self.cases
                .as_ref()
                .is_none_or(|chosen| chosen.contains(index))
        })
    }

    /// Puts together the judgement, from the program and its cases' results or from why there is no
    /// program.
    pub(super) fn judgement(
        &self,
        sandbox: SandboxLevel,
        info: BuildInfo,
        run: Result<(Program, Vec<Option<CaseResult>>), BuildFailure>,
        deductions: Result<Vec<Deduction>>,
    ) -> Judgement {
        let problem = self.problem;
        let (program, results, failure) = match run {
            Ok((program, results)) => (Some(program), results, None),
            Err(failure) => (None, vec![None; problem.cases.len()], Some(failure)),
        };
        let is_failure = |result: &Option<CaseResult>| {
            result
                .as_ref()
                .is_some_and(|it| it.failed() && it.verdict != Some(Verdict::JudgeError))
        };
        let named_results = problem
            .cases
            .iter()
            .zip(results)
            .map(|(case, result)| CaseResult {
                name: case.name.clone(),
                group: case.group.clone(),
                case_hint: case
                    .listed()
                    .and_then(|listed| listed.hint.clone())
                    .filter(|_| is_failure(&result)),
                ..result.unwrap_or_default()
            });
        let cases: Vec<CaseResult> = named_results.collect();
        let failure = failure.or_else(|| Some(deductions.clone().err()?.into()));
        let (verdict, raw_score, message) = match failure {
            Some(BuildFailure::Rejected(message)) => (Verdict::CompileError, Some(0.0), message),
            Some(BuildFailure::Broken(error)) => (Verdict::JudgeError, None, error.to_string()),
            None => {
                let verdict = Verdict::of_submission(cases.iter().filter_map(|case| case.verdict));
                let deciding = cases
                    .iter()
                    .find(|case| case.failed() && case.verdict == Some(verdict));
                let score = (verdict != Verdict::JudgeError).then(|| problem.score(&cases));
                (
                    verdict,
                    score,
                    deciding
                        .map(|case| case.message.clone())
                        .unwrap_or_default(),
                )
            }
        };
        let max_score = problem.max_score;
        let earned = raw_score.map(|raw| {
            if max_score > 0.0 {
                raw / max_score
            } else {
                0.0
            }
        });
        let deductions = self.priced(deductions.unwrap_or_default());
        let score = earned.map(|earned| after_deductions(earned, max_score, &deductions));
        let round = |score| round_score_of(score, max_score);
        Judgement {
            problem: problem.id.clone(),
            submission: self.submission.label.clone(),
            language: info.language,
            verdict,
            score: score.map(round),
            raw_score: raw_score.map(round),
            max_score,
            earned,
            message,
            notes: info.notes,
            hints: info.hints,
            warnings: info.warnings,
            limits: program
                .map(|program| AppliedLimits::new(problem.limits, &program.allowance(problem))),
            sandbox,
            toolchain: info.toolchain,
            source_hash: info.source_hash,
            groups: raw_score
                .map(|_| problem.group_scores(&cases))
                .unwrap_or_default(),
            deductions,
            near_miss: None,
            cases,
        }
    }

    /// Each rule that any of the job's parts breaks, once, with its points.
    fn priced(&self, found: Vec<Deduction>) -> Vec<Deduction> {
        let cases = &self.problem.cases;
        let is_secret = |name: &String| cases.iter().any(|it| it.name == *name && !it.is_sample);
        let of_rule = |rule: &Rule| {
            let all = found.iter().filter(|it| it.name == rule.name);
            let first = all.min_by_key(|it| it.case.as_ref().is_some_and(is_secret))?;
            let points = round_score(first.due(self.problem.max_score));
            Some(Deduction {
                points,
                ..first.clone()
            })
        };
        self.problem
            .marking
            .rules
            .iter()
            .filter_map(of_rule)
            .collect()
    }
}
