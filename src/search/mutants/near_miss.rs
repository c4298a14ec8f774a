//! Looks for the one small edit that makes a wrong program right.
//!
//! Candidates are screened on a few cases in a shared build. One that passes is judged plainly on
//! every case, and then on fresh inputs, so that an edit which only fits the cases does not count.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use super::budget::Budget;
use super::examples::{Examples, SMALL_INPUTS};
use super::family::Family;
use super::screens::{Screens, usable_case};
use super::trials::{Referee, TIME_FOR_TESTS, cpu_time, patience};
use crate::engine::{Case, Engine, Runner};
use crate::language::mutation::{Aim, Edit};
use crate::language::{BuildFailure, SourceFile, Submission};
use crate::model::{Error, Judgement, NearMiss, Result, Verdict};
use crate::problem::Problem;
use crate::search::inputs::InputTools;
use crate::search::pool::with_pool;

/// The CPU time after which no new edit is tried, and how much longer those tried are confirmed.
const SEARCH_TIME: Duration = Duration::from_secs(11);
const GRACE: Duration = Duration::from_secs(2);
/// A repair must pass the fewest fresh inputs, and up to the most while their CPU time lasts.
const FEWEST_FRESH_INPUTS: usize = 12;
const MOST_FRESH_INPUTS: usize = 200;
const FRESH_TIME: Duration = Duration::from_millis(1500);

/// The search for one program's repair.
struct Search<'a> {
    inputs: &'a InputTools<'a>,
    referee: Referee<'a>,
    family: Family<'a>,
    screens: Screens,
    /// The indices of the cases that the program has failed.
    failed: Vec<usize>,
    /// The problem with short limits, if the program has failed only cases that are no screens,
    /// such as unit tests.
    hurried: Option<Problem>,
}

/// `judgement` is the submission's own. `None` if it is right, does not compile, or no edit was
/// found within the budget.
pub fn near_miss(
    engine: &Engine,
    problem: &Problem,
    submission: &Submission,
    judgement: &Judgement,
) -> Result<Option<NearMiss>> {
    if !judgement.may_be_near_miss() {
        return Ok(None);
    }
    let budget = Budget::start(engine, SEARCH_TIME);
    let program = match engine.build(problem, submission) {
        Ok(program) => program,
        Err(BuildFailure::Rejected(_)) => return Ok(None),
        Err(BuildFailure::Broken(error)) => return Err(error),
    };
    let (screens, mismatches) = Screens::choose(engine, problem, &program, judgement)?;
    let crash = judgement
        .cases
        .iter()
        .find_map(|case| case.location.as_ref());
    // An edit that needs a build of its own costs as much as many that share one.
    let priority = |source: &SourceFile, edit: &Edit| {
        let is_at_crash = crash.is_some_and(|it| it.line == edit.line(&source.text()));
        let surcharge = 2 * u8::from(!edit.can_be_switched());
        (edit.rank + surcharge).saturating_sub(2 * u8::from(is_at_crash))
    };
    let aim = Aim::Repair(&mismatches);
    let (referee, failed) = (Referee::new(problem), failed_cases(problem, judgement));
    let is_screen = |&index: &usize| usable_case(problem, &problem.cases[index].name).is_some();
    let passed = judgement.cases.iter().filter(|case| !case.failed());
    let time = patience(passed.map(cpu_time).max().unwrap_or_default()).max(TIME_FOR_TESTS);
    let search = Search {
        inputs: &InputTools::open(engine, problem)?,
        hurried: (!failed.iter().any(is_screen)).then(|| referee.hurried(&program, time)),
        referee,
        failed,
        family: Family::new(engine, submission.clone(), program, aim, priority),
        screens,
    };
    match search.first_repair(&budget)? {
        Some(index) if search.fails_again() => Ok(Some(search.describe(index))),
        _ => Ok(None),
    }
}

fn failed_cases(problem: &Problem, judgement: &Judgement) -> Vec<usize> {
    let failed = judgement.cases.iter().filter(|case| case.failed());
    let index_of = |name: &String| problem.cases.iter().position(|saved| saved.name == *name);
    failed.filter_map(|case| index_of(&case.name)).collect()
}

impl Search<'_> {
    /// The likeliest mutant that is right, however the threads share the work.
    fn first_repair(&self, budget: &Budget) -> Result<Option<usize>> {
        let engine = self.inputs.engine;
        engine.expect_edits(&[self.family.workload(0)]);
        let screen = |runner: &mut Runner, index| -> Result<Option<usize>> {
            Ok(self.passes_screens(runner, index)?.then_some(index))
        };
        let grace = budget.extended(GRACE);
        let confirm = |screened: Result<Option<usize>>| match screened? {
            Some(_) if grace.is_spent() => Ok(None),
            Some(index) if self.is_right(index)? => Ok(Some(index)),
            _ => Ok(None),
        };
        let candidates = (0..self.family.mutants.len()).take_while(|_| !budget.is_spent());
        let found = with_pool(engine, screen, |mut pool| {
            pool.each(candidates, |screened| {
                confirm(screened).transpose().map_or(Continue(()), Break)
            })
        });
        found.transpose()
    }

    fn passes_screens(&self, runner: &mut Runner, index: usize) -> Result<bool> {
        if let Some(hurried) = &self.hurried {
            let judgement = self
                .family
                .judge(index, hurried, Some(self.failed.clone()))?;
            return Ok(judgement.is_some_and(|it| it.verdict == Verdict::Accepted));
        }
        match self.family.built(index)? {
            Some(mutant) => self.screens.are_passed_by(runner, &self.referee, &mutant),
            None => Ok(false),
        }
    }

    /// The case that refutes a candidate screens the later ones.
    fn is_right(&self, index: usize) -> Result<bool> {
        let (engine, problem) = (self.inputs.engine, self.inputs.problem);
        let Some(judgement) = self.family.judge(index, problem, None)? else {
            return Ok(false);
        };
        let refuting = match judgement.verdict {
            Verdict::JudgeError => return Err(Error::machine(judgement.message)),
            Verdict::Accepted => match self.fresh_failure(index)? {
                None => return Ok(true),
                failure => failure,
            },
            _ => {
                let failed = judgement.cases.iter().find(|it| it.failed());
                let saved = failed.and_then(|result| usable_case(problem, &result.name));
                saved.map(|it| engine.load_case(problem, it)).transpose()?
            }
        };
        if let Some(case) = refuting {
            self.screens.add(case);
        }
        // Judging has let go of the compilers that were kept running.
        engine.expect_edits(&[self.family.workload(0)]);
        Ok(false)
    }

    /// A generated case that the edited program fails.
    fn fresh_failure(&self, index: usize) -> Result<Option<Case>> {
        let inputs = self.inputs;
        if !Examples::can_be_made(inputs) {
            return Ok(None);
        }
        let mutant = self.family.built_alone(index)?;
        let mutant = mutant.ok_or_else(|| Error::machine("an edit compiled only once"))?;
        let (examples, mut runner) = (Examples::new(inputs, 1, &|_| true), inputs.engine.runner());
        let budget = Budget::start(inputs.engine, FRESH_TIME);
        for count in 0..MOST_FRESH_INPUTS {
            if count >= FEWEST_FRESH_INPUTS && budget.is_spent() {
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

    /// A program that passes at a second try, by chance or just in time, would make any edit look
    /// like a repair.
    fn fails_again(&self) -> bool {
        let again = self
            .family
            .judge_original(self.inputs.problem, self.failed.clone());
        again.is_some_and(|again| again.verdict != Verdict::Accepted)
    }

    fn describe(&self, index: usize) -> NearMiss {
        let change = self.family.change(index);
        NearMiss {
            file: change.file,
            line: change.line,
            before: change.before,
            after: change.after,
            edit: self.family.summary(index),
        }
    }
}
