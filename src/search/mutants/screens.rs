//! The few cases on which the candidates for a repair are tried first.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::family::{Built, SharedBuild};
use super::trials::{Referee, cpu_time, patience};
use crate::engine::{Case, Engine, Program, Runner};
use crate::language::mutation::Mismatch;
use crate::model::{CaseResult, Judgement, Result, Verdict};
use crate::problem::{CaseKind, InputMode, Problem, SavedCase};

/// How many of the cases that the program has failed are taken, and of those that it has passed.
const FAILED_CASES: usize = 3;
const PASSED_CASES: usize = 2;
/// The bytes of input that are taken to keep a program busy for its whole time limit.
const INPUT_FOR_A_LIMIT: f64 = 5e6;
const LARGEST_SIFTED_CASE: u64 = 16 << 10;
/// How much of an output is read, and how much is compared to find the wrong text in it.
const READ_OUTPUT: usize = 1 << 20;
const COMPARED_OUTPUT: usize = 600;

/// Cases that most wrong edits fail, each with the time that an edit gets on it.
pub struct Screens {
    cases: Mutex<Vec<(Case, Duration)>>,
    /// Set if many mutants can be run on the first case in one process.
    sieve: Option<Sieve>,
}

/// A case that the program has failed, which needs nothing but its input.
struct Sieve {
    case: Case,
    time: Duration,
    /// What the program has printed. `None` if it crashed or looped.
    printed: Option<Vec<u8>>,
}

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
        let mut sieve = None;
        for (saved, result) in failed.chain(passed) {
            let case = engine.load_case(problem, saved)?;
            let mut printed = None;
            if result.failed() && has_ended(result) {
                let output = runner.trial(problem, program, &case).output;
                let actual = output.head(READ_OUTPUT)?;
                mismatches.push(mismatch(&case.answer().head(READ_OUTPUT)?, &actual));
                printed = Some(actual.into_owned());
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
            if screens.is_empty() && program.can_be_sifted() && can_sift_on(problem, &case) {
                let (case, time) = (case.clone(), patience(time) / 2);
                sieve = Some(Sieve {
                    case,
                    time,
                    printed,
                });
            }
            screens.push((case, patience(time)));
        }
        let cases = screens.into();
        Ok((Self { cases, sieve }, mismatches))
    }

    fn all(&self) -> MutexGuard<'_, Vec<(Case, Duration)>> {
        self.cases.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a case that has refuted a candidate, for it is likely to refute others.
    pub fn add(&self, case: Case) {
        self.all().push((case, Duration::MAX));
    }

    pub fn are_passed_by(
        &self,
        runner: &mut Runner,
        referee: &Referee,
        mutant: &Built,
    ) -> Result<bool> {
        if let Some((sieve, (shared, number))) = self.sieve.as_ref().zip(mutant.shared.as_ref()) {
            let sift = || sieve.turn_away(runner, referee.problem, shared);
            let sifted_out = shared.sifted_out.get_or_init(sift).as_ref();
            if sifted_out.map_err(Clone::clone)?.contains(number) {
                return Ok(false);
            }
        }
        let screens = self.all().clone();
        for (case, time) in &screens {
            if referee.run(runner, &mutant.program, case, *time)?.failed() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Sieve {
    /// The numbers of the mutants that fail. None, unless the program itself fails as it has before.
    fn turn_away(
        &self,
        runner: &mut Runner,
        problem: &Problem,
        shared: &SharedBuild,
    ) -> Result<HashSet<usize>> {
        let input = self.case.stdin.to_vec()?;
        let outputs = runner.sift(&shared.unswitched, shared.size, &input, self.time)?;
        if outputs.first() != Some(&self.printed) {
            return Ok(HashSet::new());
        }
        let fails = |printed: &Option<Vec<u8>>| match printed {
            Some(text) if *printed != self.printed => {
                // Without its prompts, which only a plain run can tell, a text may be right.
                self.case.settings.input_mode == InputMode::AtOnce
                    && runner
                        .check(problem, &self.case, &text.clone().into())
                        .credit()
                        == 0.0
            }
            _ => true,
        };
        Ok((1..outputs.len())
            .filter(|&it| fails(&outputs[it]))
            .collect())
    }
}

fn can_sift_on(problem: &Problem, case: &Case) -> bool {
    let expected = &case.expected;
    let has_only_streams =
        case.args.is_empty() && case.files.is_empty() && problem.interactor.is_none();
    let expects_only_output =
        expected.exit == (0..=0) && expected.texts().count() == 1 && expected.stdout.is_some();
    let is_small = case.stdin.size().0 + expected.size().0 <= LARGEST_SIFTED_CASE;
    has_only_streams && expects_only_output && is_small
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
