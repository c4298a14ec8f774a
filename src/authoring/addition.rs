//! What became of a case that was offered, and how the known solutions do on it.

use std::path::PathBuf;

use super::progress::Observer;
use crate::engine::{Engine, Event, Job, Mode};
use crate::model::{Finding, Judgement, Result, Verdict};
use crate::problem::{KnownSolution, Problem, SavedCase};

/// What became of one input.
pub struct Addition {
    pub origin: PathBuf,
    /// The case that it has become, unless a finding refused it.
    pub case: Option<SavedCase>,
    pub findings: Vec<Finding>,
    pub solutions: Vec<SolutionVerdict>,
}

/// How a known solution did on a new case.
pub struct SolutionVerdict {
    pub name: String,
    /// The verdict that its folder names.
    pub expected: Verdict,
    pub verdict: Verdict,
}

/// Runs the problem's solutions on new cases, and notes the verdicts in each one's addition.
pub fn try_solutions(
    engine: &Engine,
    problem: &Problem,
    new_cases: Vec<(SavedCase, &mut Addition)>,
    observer: &dyn Observer,
) -> Result<()> {
    let (cases, mut additions): (Vec<_>, Vec<_>) = new_cases.into_iter().unzip();
    if cases.is_empty() {
        return Ok(());
    }
    let mut problem = problem.clone();
    let new_indices = problem.cases.len()..problem.cases.len() + cases.len();
    problem.cases.extend(cases);
    let mut jobs = Vec::new();
    for solution in &problem.solutions {
        jobs.push(Job {
            cases: Some(new_indices.clone().collect()),
            ..Job::of_solution(&problem, solution)?
        });
    }
    observer.expect(jobs.len());
    let judgements = engine.judge(&jobs, Mode::default(), &mut |event| {
        if let Event::Judged(judgement) = event {
            observer.advance(&judgement.submission);
        }
    });
    for (solution, judgement) in problem.solutions.iter().zip(&judgements) {
        for (addition, index) in additions.iter_mut().zip(new_indices.clone()) {
            addition.record(&problem, solution, judgement, index);
        }
    }
    Ok(())
}

impl Addition {
    /// Notes how `solution` did on this case, which has the index `case` in its judgement.
    fn record(
        &mut self,
        problem: &Problem,
        solution: &KnownSolution,
        judgement: &Judgement,
        case: usize,
    ) {
        let result = judgement
            .cases
            .get(case)
            .and_then(|result| Some((result.verdict?, &result.message)));
        let (verdict, message) = result.unwrap_or((judgement.verdict, &judgement.message));
        let why = message.lines().next().unwrap_or_default();
        let name = &solution.name;
        let mut warn = |code, message: String| {
            self.findings
                .push(Finding::warning(&problem.id, code, message).at(&self.origin))
        };
        if verdict == Verdict::JudgeError {
            warn(
                "untried-solution",
                format!("{name} could not be tried: {why}"),
            );
        } else if solution.verdict == Verdict::Accepted && verdict != Verdict::Accepted {
            warn(
                "accepted-disagrees",
                format!("{name} disagrees, with {verdict}: {why}"),
            );
        }
        self.solutions.push(SolutionVerdict {
            name: name.clone(),
            expected: solution.verdict,
            verdict,
        });
    }
}
