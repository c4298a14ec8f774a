//! Looks for the one small edit that makes a wrong program right.
//!
//! Candidates are screened on a few cases in a shared build. One that passes is judged plainly on
//! every case, and then on fresh inputs, so that an edit which only fits the cases does not count.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::examples::{Examples, SMALL_INPUTS};
use super::family::Family;
use super::trials::{Fate, Referee, cpu_time, patience};
use crate::engine::{Case, Engine, Program, Runner};
use crate::language::mutation::{Aim, Edit, Mismatch};
use crate::language::{SourceFile, Submission};
use crate::model::{CaseResult, Error, Judgement, NearMiss, Result, Verdict};
use crate::problem::{CaseKind, Problem};
use crate::search::inputs::InputTools;
use crate::search::pool::with_pool;

/// No new edit is tried after this long. Confirming the last one takes a little more.
const SEARCH_TIME: Duration = Duration::from_secs(7);
/// How many failed and how many passed cases screen the candidates at first.
const SCREENS: [usize; 2] = [3, 2];
/// The fresh inputs that a repair must pass: at least, and at most while `FRESH_TIME` lasts.
const FRESH_INPUTS: [usize; 2] = [12, 200];
const FRESH_TIME: Duration = Duration::from_millis(1500);
/// How much of an output is compared to find the wrong text in it.
const COMPARED_OUTPUT: usize = 600;

/// A case that most wrong edits fail, and the time that an edit gets on it.
type Screen = (Case, Duration);

struct Search<'a> {
    inputs: &'a InputTools<'a>,
    referee: Referee<'a>,
    family: Family<'a>,
    screens: Mutex<Vec<Screen>>,
    deadline: Instant,
}

/// `judgement` is the submission's own. `None` if it is right, does not compile, or no edit was
/// found in time.
pub fn near_miss(
    engine: &Engine,
    problem: &Problem,
    submission: &Submission,
    judgement: &Judgement,
) -> Result<Option<NearMiss>> {
    let deadline = Instant::now() + SEARCH_TIME;
    if !judgement.may_be_near_miss() {
        return Ok(None);
    }
    let Ok(program) = engine.build(problem, submission) else {
        return Ok(None);
    };
    let inputs = InputTools::open(engine, problem)?;
    let (screens, mismatches) = first_screens(&inputs, &program, judgement)?;
    let crash_line = judgement
        .cases
        .iter()
        .find_map(|case| case.location.as_ref());
    // An edit that needs a build of its own costs as much as many that share one.
    let priority = |source: &SourceFile, edit: &Edit| {
        let is_at_crash = crash_line.is_some_and(|it| it.line == edit.line(&source.text()));
        let is_costly = !edit.can_be_switched() && program.is_compiled();
        (edit.rank + 2 * u8::from(is_costly)).saturating_sub(2 * u8::from(is_at_crash))
    };
    let search = Search {
        inputs: &inputs,
        referee: Referee::new(problem),
        family: Family::new(
            engine,
            submission.clone(),
            program.clone(),
            Aim::Repair(&mismatches),
            priority,
        ),
        screens: screens.into(),
        deadline,
    };
    let screen =
        |runner: &mut Runner, index| Ok(search.passes_screens(runner, index)?.then_some(index));
    let found = with_pool(engine, screen, |mut pool| {
        let candidates = (0..search.family.mutants.len()).take_while(|_| Instant::now() < deadline);
        pool.each(candidates, |screened: Result<Option<usize>>| {
            let confirmed =
                screened.and_then(|it| it.map_or(Ok(None), |index| search.confirm(index)));
            confirmed.transpose().map_or(Continue(()), Break)
        })
    });
    found.transpose()
}

/// The quickest cases that the program has failed and passed, and what it printed on the former.
fn first_screens(
    inputs: &InputTools,
    program: &Program,
    judgement: &Judgement,
) -> Result<(Vec<Screen>, Vec<Mismatch>)> {
    let (engine, problem) = (inputs.engine, inputs.problem);
    let has_ended = |result: &CaseResult| {
        use Verdict::{Accepted, PresentationError, WrongAnswer};
        matches!(
            result.verdict,
            Some(Accepted | WrongAnswer | PresentationError)
        )
    };
    let slowest = judgement
        .cases
        .iter()
        .filter(|it| has_ended(it))
        .map(cpu_time)
        .max();
    let mut ran: Vec<_> = problem.cases.iter().zip(&judgement.cases).collect();
    ran.retain(|(saved, result)| {
        result.verdict.is_some()
            && saved.kind() == problem.first_kind()
            && saved.kind() != CaseKind::Test
    });
    ran.sort_by_key(|(_, result)| (!has_ended(result), cpu_time(result).as_millis() / 20));
    let (mut screens, mut mismatches, mut runner) = (Vec::new(), Vec::new(), engine.runner());
    for (has_failed, count) in [true, false].into_iter().zip(SCREENS) {
        for (saved, result) in ran
            .iter()
            .filter(|(_, it)| it.failed() == has_failed)
            .take(count)
        {
            let case = engine.load_case(problem, saved)?;
            if has_failed && has_ended(result) {
                let output = runner.trial(problem, program, &case).output;
                mismatches.push(mismatch(
                    &case.answer().head(1 << 20)?,
                    &output.head(1 << 20)?,
                ));
            }
            // A crash says nothing of how long a right run takes.
            let time = match has_ended(result) {
                true => cpu_time(result),
                false => slowest
                    .unwrap_or_default()
                    .max(case.settings.limits.time.0 / 20),
            };
            screens.push((case, patience(time)));
        }
    }
    Ok((screens, mismatches))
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

impl Search<'_> {
    fn screens(&self) -> std::sync::MutexGuard<'_, Vec<Screen>> {
        self.screens
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn passes_screens(&self, runner: &mut Runner, index: usize) -> Result<bool> {
        let screens = self.screens().clone();
        // Unit tests have no screen, and so no use for a shared build.
        if screens.is_empty() {
            return Ok(true);
        }
        let Some(mutant) = self.family.built(index)? else {
            return Ok(false);
        };
        for (case, time) in &screens {
            if self.referee.run_mutant(runner, &mutant, case, *time)? != Fate::Passed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The case that refutes a candidate screens the later ones.
    fn confirm(&self, index: usize) -> Result<Option<NearMiss>> {
        let (engine, problem) = (self.inputs.engine, self.inputs.problem);
        if Instant::now() > self.deadline + FRESH_TIME {
            return Ok(None);
        }
        let Some(judgement) = self.family.judge(index, problem, None)? else {
            return Ok(None);
        };
        let refuting = match judgement.verdict {
            Verdict::JudgeError => return Err(Error::machine(judgement.message)),
            Verdict::Accepted => match self.fresh_failure(index)? {
                None => return Ok(Some(self.describe(index))),
                failure => failure,
            },
            _ => {
                let failed = problem
                    .cases
                    .iter()
                    .zip(&judgement.cases)
                    .find(|(_, it)| it.failed());
                let can_screen = |kind| kind == problem.first_kind() && kind != CaseKind::Test;
                let saved = failed
                    .map(|(saved, _)| saved)
                    .filter(|it| can_screen(it.kind()));
                saved
                    .map(|saved| engine.load_case(problem, saved))
                    .transpose()?
            }
        };
        self.screens()
            .extend(refuting.map(|case| (case, Duration::MAX)));
        Ok(None)
    }

    /// A generated case that the edited program fails.
    fn fresh_failure(&self, index: usize) -> Result<Option<Case>> {
        let (inputs, start) = (self.inputs, Instant::now());
        let can_answer = inputs.problem.reference.is_some() || !inputs.problem.makes_answers();
        if !inputs.can_generate() || !can_answer {
            return Ok(None);
        }
        let mutant = self.family.built_alone(index)?;
        let mutant = mutant.ok_or_else(|| Error::machine("an edit compiled only once"))?;
        let (examples, mut runner) = (Examples::new(inputs, 1, &|_| true), inputs.engine.runner());
        for count in 0..FRESH_INPUTS[1] {
            if count >= FRESH_INPUTS[0] && start.elapsed() > FRESH_TIME {
                break;
            }
            let is_large = count % 50 == 10;
            let place = if is_large {
                SMALL_INPUTS + count / 50
            } else {
                count
            };
            let Some(case) = examples.make(&mut runner, place)? else {
                continue;
            };
            // The problem's own cases have decided whether it is quick enough.
            let time = if is_large {
                FRESH_TIME / 2
            } else {
                Duration::MAX
            };
            let result = self
                .referee
                .run(&mut runner, &mutant.program, &case, time)?;
            if result.failed() && !(is_large && result.verdict == Some(Verdict::TimeLimit)) {
                return Ok(Some(case));
            }
        }
        Ok(None)
    }

    fn describe(&self, index: usize) -> NearMiss {
        let change = self.family.change(index);
        NearMiss {
            file: change.file,
            line: change.line,
            before: change.before,
            after: change.after,
            from: self.family.replaced(index),
            to: self.family.mutants[index].edit.replacement.clone(),
        }
    }
}
