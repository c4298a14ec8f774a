//! A second look at the calls and unit tests that a submission has failed.

use std::path::PathBuf;
use std::sync::Arc;

use super::job::Job;
use super::part::{JudgedPart, Part, Steps};
use crate::engine::once::Once;
use crate::engine::trial::Trial;
use crate::language::harness::expected_signatures;
use crate::language::syntax::{self, Declaration, Grammar};
use crate::language::{BuildFailure, SourceFile, Submission};
use crate::model::{CaseResult, Error, Verdict};
use crate::problem::{CaseKind, Extent, Problem, Reference};

/// The reviews of one batch of jobs.
pub struct Review<'a> {
    pub steps: Steps<'a>,
    /// By the problem's folder.
    references: Once<(PathBuf, CaseKind), Option<Arc<JudgedPart>>>,
}

impl<'a> Review<'a> {
    pub fn new(steps: Steps<'a>) -> Self {
        Self {
            steps,
            references: Once::default(),
        }
    }

    pub fn amend(&self, part: &Part, judged: &mut JudgedPart) {
        let has_failed = judged.results.iter().flatten().any(CaseResult::failed)
            || matches!(judged.build, Err(BuildFailure::Rejected(_)));
        if part.kind == CaseKind::Program || !has_failed {
            return;
        }
        if part.extent == Extent::AllCases {
            self.hide_secrets(part, judged);
        }
        if let Some(reference) = self.reference(part) {
            if !part.job.is_of_problem_itself() {
                excuse_faulty_cases(part, judged, &reference);
            }
            name_signatures(part, judged, &reference);
        }
    }

    /// A student reads a compiler's errors and a failed sample's output, and could make either quote
    /// a secret case. So both come from a build that holds none.
    fn hide_secrets(&self, part: &Part, judged: &mut JudgedPart) {
        let cases = &part.job.problem.cases;
        let is_shown = |&case: &usize| {
            cases[case].is_sample
                && (judged.build.is_err()
                    || judged.results[case]
                        .as_ref()
                        .is_some_and(CaseResult::failed))
        };
        let shown: Vec<usize> = part.cases.iter().copied().filter(is_shown).collect();
        if shown.is_empty() && judged.build.is_ok() {
            return;
        }
        // Samples can depend on each other, so all of them run, as they do in a handout.
        let samples = part
            .cases
            .iter()
            .copied()
            .filter(|&case| cases[case].is_sample);
        let to_run = if part.kind == CaseKind::Test {
            samples.collect()
        } else {
            shown.clone()
        };
        let open = Part::new(part.job, part.kind, to_run);
        let mut again = self.steps.judge_at_once(&open);
        match (&judged.build, &again.build) {
            (Err(failure), Ok(_)) => {
                let secrets = part.cases.iter().filter(|&&case| !cases[case].is_sample);
                secrets.for_each(|&case| again.results[case] = Some(result_of(failure)));
                *judged = again;
            }
            (Err(_), Err(_)) => *judged = again,
            (Ok(_), Err(failure)) => shown
                .iter()
                .for_each(|&case| judged.results[case] = Some(result_of(failure))),
            (Ok(_), Ok(_)) => shown
                .iter()
                .for_each(|&case| judged.results[case] = again.results[case].take()),
        }
    }

    fn reference(&self, part: &Part) -> Option<Arc<JudgedPart>> {
        let problem = part.job.problem;
        self.references
            .get((problem.folder.clone(), part.kind), || {
                let Some(Reference::Source(source)) = &problem.reference else {
                    return None;
                };
                let job = Job {
                    problem,
                    submission: Submission::at(source).ok()?,
                    cases: None,
                };
                let whole = Part::all_of(&job)
                    .into_iter()
                    .find(|it| it.kind == part.kind)?;
                Some(self.steps.judge_at_once(&whole).into())
            })
    }
}

/// What a build's failure means for one case, where other cases have a build.
pub fn result_of(failure: &BuildFailure) -> CaseResult {
    match failure {
        BuildFailure::Rejected(words) => Trial::of_unbuilt(words, String::new()).result,
        BuildFailure::Broken(error) => Trial::of_error(error).result,
    }
}

/// A case that the reference fails too is the teacher's mistake.
fn excuse_faulty_cases(part: &Part, judged: &mut JudgedPart, reference: &JudgedPart) {
    let excuse = |problem: &Problem, what: &str, why: &str| {
        let why = why
            .lines()
            .find(|line| line.contains("rror"))
            .or(why.lines().next())
            .unwrap_or_default();
        Error::input(format!(
            "the reference solution does not pass {what} either: {why}"
        ))
        .help(format!("run `judge verify {}`", problem.id))
    };
    let problem = part.job.problem;
    if let (Err(BuildFailure::Rejected(_)), Err(BuildFailure::Rejected(why))) =
        (&judged.build, &reference.build)
    {
        judged.build = Err(excuse(problem, "the compiler", why).into());
    }
    for &case in &part.cases {
        if let (Some(own), Some(theirs)) = (&mut judged.results[case], &reference.results[case])
            && own.failed()
            && problem.cases[case].weight() > 0.0
            && own.credit <= theirs.credit
            && matches!(
                theirs.verdict,
                Some(Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError)
            )
        {
            *own = Trial::of_error(&excuse(problem, &problem.cases[case].name, &theirs.message))
                .result;
        }
    }
}

/// Says how the reference declares a function that a case did not find.
fn name_signatures(part: &Part, judged: &mut JudgedPart, reference: &JudgedPart) {
    let (Ok(own), Ok(theirs)) = (&judged.build, &reference.build) else {
        return;
    };
    let grammar = own.language().grammar();
    let Some(harness) = part
        .job
        .problem
        .harness(part.kind, Extent::AllCases)
        .filter(|_| grammar == theirs.language().grammar())
    else {
        return;
    };
    let [own, mut wanted]: [Vec<Declaration>; 2] = [own, theirs].map(|it| {
        it.sources()
            .submitted()
            .flat_map(SourceFile::declarations)
            .collect()
    });
    // The names of the reference's helpers are not the student's business.
    let code = harness.code();
    wanted.retain(|it| syntax::words(&code).any(|word| word == it.name));
    let has_types = !matches!(grammar, Some(Grammar::Python | Grammar::JavaScript));
    for result in judged.results.iter_mut().flatten() {
        if !matches!(
            result.verdict,
            Some(Verdict::CompileError | Verdict::RuntimeError)
        ) {
            continue;
        }
        let details = result
            .evidence
            .as_ref()
            .filter(|_| result.verdict == Some(Verdict::CompileError))
            .map_or("", |it| &it.details);
        let mut headers = expected_signatures(&wanted, &own, &result.message, has_types);
        if headers.is_empty() {
            headers = expected_signatures(&wanted, &own, details, has_types);
        }
        for header in headers {
            result.message += &format!("; expected `{header}`");
            let note = format!("the cases expect `{header}`");
            if !judged.info.notes.contains(&note) {
                judged.info.notes.push(note);
            }
        }
    }
}
