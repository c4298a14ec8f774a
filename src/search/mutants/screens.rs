//! The few cases on which the candidates for a repair are tried first.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::trials::{Referee, cpu_time, patience};
use crate::engine::{Case, Engine, Program, Runner};
use crate::language::mutation::Mismatch;
use crate::model::{CaseResult, Judgement, Result, Verdict};
use crate::problem::{CaseKind, Problem, SavedCase};

/// How many of the cases that the program has failed are taken, and of those that it has passed.
const FAILED_CASES: usize = 3;
const PASSED_CASES: usize = 2;
/// The bytes of input that are taken to keep a program busy for its whole time limit.
const INPUT_FOR_A_LIMIT: f64 = 5e6;
/// How much of an output is read, and how much is compared to find the wrong text in it.
const READ_OUTPUT: usize = 1 << 20;
const COMPARED_OUTPUT: usize = 600;

/// Cases that most wrong edits fail, each with the time that an edit gets on it.
pub struct Screens(Mutex<Vec<(Case, Duration)>>);

impl Screens {
    /// The quickest cases that `program` has failed and passed, and what it printed on the former.
    pub fn choose(
        engine: &Engine,
        problem: &Problem,
        program: &Program,
        judgement: &Judgement,
    ) -> Result<(Self, Vec<Mismatch>)> {
        let results = judgement.cases.iter().filter(|it| it.verdict.is_some());
        let mut ran: Vec<_> = results
            .filter_map(|result| Some((usable_case(problem, &result.name)?, result)))
            .collect();
        // Times that differ by noise leave the cases in their order, which has the samples first.
        ran.sort_by_key(|(_, it)| (!has_ended(it), own_time(it).map(|it| it.as_millis() / 20)));
        let mut times = Vec::from_iter(ran.iter().filter_map(|(_, it)| own_time(it)));
        times.sort();
        let usual = times.get(times.len() / 2).copied();
        let failed = ran.iter().filter(|(_, it)| it.failed()).take(FAILED_CASES);
        let passed = ran.iter().filter(|(_, it)| !it.failed()).take(PASSED_CASES);

        let (mut screens, mut mismatches, mut runner) = (Vec::new(), Vec::new(), engine.runner());
        for (saved, result) in failed.chain(passed) {
            let case = engine.load_case(problem, saved)?;
            if result.failed() && has_ended(result) {
                let actual = runner.trial(problem, program, &case).output;
                let answer = case.answer();
                let (expected, actual) = (answer.head(READ_OUTPUT)?, actual.head(READ_OUTPUT)?);
                mismatches.push(mismatch(&expected, &actual));
            }
            // A wrong run may have cut its work short, so a right one's time must be guessed. The
            // guess is low, because most mutants of a program that loops will loop too.
            let limit = program
                .allowance(problem)
                .apply(case.settings.limits)
                .time
                .0;
            let by_size = limit.mul_f64((case.stdin.size().0 as f64 / INPUT_FOR_A_LIMIT).min(1.0));
            let guess = usual.unwrap_or(limit / 60).max(by_size);
            let time = own_time(result).unwrap_or_default().max(guess);
            screens.push((case, patience(time)));
        }
        Ok((Self(screens.into()), mismatches))
    }

    fn all(&self) -> MutexGuard<'_, Vec<(Case, Duration)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a case that has refuted a candidate, for it is likely to refute others.
    pub fn add(&self, case: Case) {
        self.all().push((case, Duration::MAX));
    }

    pub fn are_passed_by(
        &self,
        runner: &mut Runner,
        referee: &Referee,
        mutant: &Program,
    ) -> Result<bool> {
        let screens = self.all().clone();
        for (case, time) in &screens {
            if referee.run(runner, mutant, case, *time)?.failed() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The case of this name, if a program's usual build can run it.
pub fn usable_case<'a>(problem: &'a Problem, name: &str) -> Option<&'a SavedCase> {
    let saved = problem.cases.iter().find(|saved| saved.name == name)?;
    (saved.kind() == problem.first_kind() && saved.kind() != CaseKind::Test).then_some(saved)
}

/// `None` for a run that was stopped.
fn own_time(result: &CaseResult) -> Option<Duration> {
    (has_ended(result) || result.verdict == Some(Verdict::RuntimeError)).then(|| cpu_time(result))
}

fn has_ended(result: &CaseResult) -> bool {
    use Verdict::{Accepted, PresentationError, WrongAnswer};
    matches!(
        result.verdict,
        Some(Accepted | WrongAnswer | PresentationError)
    )
}

/// Both texts, from the start of the line before the one in which they part.
fn mismatch(expected: &[u8], actual: &[u8]) -> Mismatch {
    let same = expected
        .iter()
        .zip(actual)
        .take_while(|(a, b)| a == b)
        .count();
    let line_start = memchr::memrchr_iter(b'\n', &actual[..same])
        .nth(1)
        .map_or(0, |at| at + 1);
    let start = line_start.max(same.saturating_sub(COMPARED_OUTPUT / 2));
    let [expected, actual] = [expected, actual].map(|text| {
        String::from_utf8_lossy(&text[start..text.len().min(start + COMPARED_OUTPUT)]).into_owned()
    });
    Mismatch { expected, actual }
}
