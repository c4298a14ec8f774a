//! Tells a repair from an edit that passes the cases by luck.

use std::time::Duration;

use super::budget::Budget;
use super::examples::{Examples, SMALL_INPUTS};
use super::family::{Family, QUICKLY};
use super::trials::Referee;
use crate::engine::{Case, Mode};
use crate::language::mutation::Slip;
use crate::model::{Deduction, Error, Judgement, Result, Verdict};
use crate::problem::{Check, Problem, Rule};
use crate::search::inputs::InputTools;

/// A repair is tried on the fewest fresh inputs, and on up to the most while their CPU time lasts.
const FEWEST_FRESH_INPUTS: usize = 12;
const MOST_FRESH_INPUTS: usize = 200;
const FRESH_TIME: Duration = Duration::from_millis(1500);
/// One fresh input in so many is at the limits of size.
const LARGE_INTERVAL: usize = 50;
/// So many cases are run in a checking build.
const MOST_CHECKED_CASES: usize = 4;

/// How an edited program does on generated inputs.
pub enum FreshTrial {
    /// So many of them. It is 0 where the problem cannot make any.
    Passed(usize),
    Failed(Box<Case>),
}

/// A wrong program, some of whose mutants pass every case.
pub struct WrongProgram<'a> {
    pub inputs: &'a InputTools<'a>,
    pub referee: Referee<'a>,
    pub family: Family<'a>,
    /// The indices of the cases that it has failed, and of those that it has passed.
    pub failed: Vec<usize>,
    pub passed: Vec<usize>,
}

impl WrongProgram<'_> {
    /// A program that passes at a second try, by chance or just in time, would make any edit look
    /// like a repair.
    pub fn fails_again(&self) -> bool {
        let again = self
            .family
            .judge_original(self.inputs.problem, self.failed.clone(), QUICKLY);
        again.is_some_and(|again| again.verdict != Verdict::Accepted)
    }

    /// In C and C++ an edit can pass by reading beyond an array, or by moving what an overrun hits.
    /// An error is no sign of that if the program has it also where it was right all along.
    pub fn passes_by_memory_error(&self, index: usize) -> Result<bool> {
        if !self.family.is_native() || self.family.mutants[index].edit.slip == Slip::Text {
            return Ok(false);
        }
        let problem = with_memory_rule(self.inputs.problem);
        let some = |cases: &[usize]| cases[..cases.len().min(MOST_CHECKED_CASES)].to_vec();
        let mode = Mode {
            inspects: true,
            ..QUICKLY
        };
        let edited = self
            .family
            .judge(index, &problem, Some(some(&self.failed)), mode)?;
        let Some(error) = memory_error(edited) else {
            return Ok(false);
        };
        let harmless = match self.passed.is_empty() {
            true => None,
            false => memory_error(
                self.family
                    .judge_original(&problem, some(&self.passed), mode),
            ),
        };
        Ok(harmless.is_none_or(|harmless| harmless.place() != error.place()))
    }

    pub fn on_fresh_inputs(&self, index: usize) -> Result<FreshTrial> {
        let inputs = self.inputs;
        if !Examples::can_be_made(inputs) {
            return Ok(FreshTrial::Passed(0));
        }
        let mutant = self.family.built_alone(index)?;
        let mutant = mutant.ok_or_else(|| Error::machine("an edit compiled only once"))?;
        let (examples, mut runner) = (Examples::new(inputs, 1, &|_| true), inputs.engine.runner());
        let (budget, mut passed) = (Budget::start(inputs.engine, FRESH_TIME), 0);
        for count in 0..MOST_FRESH_INPUTS {
            if count >= FEWEST_FRESH_INPUTS && budget.is_spent() {
                break;
            }
            let is_large = count % LARGE_INTERVAL == FEWEST_FRESH_INPUTS - 1;
            // The problem's own cases have decided whether it is quick enough.
            let (place, time) = match is_large {
                true => (SMALL_INPUTS + count / LARGE_INTERVAL, FRESH_TIME / 2),
                false => (count, Duration::MAX),
            };
            let Some(case) = examples.make(&mut runner, place)? else {
                continue;
            };
            match self
                .referee
                .run(&mut runner, &mutant.program, &case, time)?
                .verdict
            {
                Some(Verdict::Accepted) => passed += 1,
                Some(Verdict::TimeLimit) if is_large => {}
                _ => return Ok(FreshTrial::Failed(case.into())),
            }
        }
        Ok(FreshTrial::Passed(passed))
    }
}

fn with_memory_rule(problem: &Problem) -> Problem {
    let mut checked = problem.clone();
    checked.marking.rules = vec![Rule {
        name: "no memory errors".into(),
        check: Some(Check::Memory),
        ..Rule::default()
    }];
    checked
}

/// A toolchain without sanitizers gives `JE` and no deduction, and so finds none.
fn memory_error(judgement: Option<Judgement>) -> Option<Deduction> {
    judgement?.deductions.pop()
}
