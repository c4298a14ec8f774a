//! Looks for the one small edit that makes a wrong program right.
//!
//! Candidates are screened on a few cases in a shared build. One that passes is judged plainly on
//! every case, and must then show that it has not passed by luck.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use super::budget::Budget;
use super::family::{Family, QUICKLY};
use super::luck::{FreshTrial, WrongProgram};
use super::screens::{Screens, usable_case};
use super::trials::{Referee, TIME_FOR_TESTS, cpu_time, patience};
use crate::engine::{Engine, Runner};
use crate::language::mutation::{Aim, Edit};
use crate::language::{BuildFailure, SourceFile, Submission};
use crate::model::{CaseResult, Error, Judgement, Location, NearMiss, Result, Verdict};
use crate::problem::Problem;
use crate::search::inputs::InputTools;
use crate::search::pool::with_pool;

/// The CPU time after which no new edit is tried, and how much longer those tried are confirmed.
const SEARCH_TIME: Duration = Duration::from_secs(8);
const GRACE: Duration = Duration::from_secs(2);

/// The search for one program's repair.
struct Search<'a> {
    wrong: WrongProgram<'a>,
    screens: Screens,
    /// The problem with short limits, if the program has failed only cases that can be no screens,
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
    let crash = judgement.cases.iter().find_map(|it| it.location.as_ref());
    let family = Family::new(
        engine,
        submission.clone(),
        program,
        Aim::Repair(&mismatches),
        |source, edit| priority(source, edit, crash),
    );
    let passed = || {
        judgement
            .cases
            .iter()
            .filter(|it| it.verdict == Some(Verdict::Accepted))
    };
    let wrong = WrongProgram {
        inputs: &InputTools::open(engine, problem)?,
        referee: Referee::new(problem),
        family,
        failed: indices(problem, judgement.cases.iter().filter(|it| it.failed())),
        passed: indices(problem, passed()),
    };
    let can_screen = |&index: &usize| usable_case(problem, &problem.cases[index].name).is_some();
    let hurried = (!wrong.failed.iter().any(can_screen)).then(|| {
        let time = patience(passed().map(cpu_time).max().unwrap_or_default());
        wrong
            .referee
            .hurried(&wrong.family.original, time.max(TIME_FOR_TESTS))
    });
    let search = Search {
        wrong,
        screens,
        hurried,
    };
    Ok(search
        .first_repair(&budget)?
        .filter(|_| search.wrong.fails_again()))
}

/// The lowest is tried first. An edit that needs a build of its own costs as much as many that share
/// one, and the line of a crash is a likely place.
fn priority(source: &SourceFile, edit: &Edit, crash: Option<&Location>) -> u8 {
    let is_at_crash = crash.is_some_and(|it| it.line == edit.line(&source.text()));
    let surcharge = 4 * u8::from(!edit.can_be_switched());
    (edit.rank + surcharge).saturating_sub(2 * u8::from(is_at_crash))
}

/// A judgement may be of only some of the problem's cases.
fn indices<'a>(problem: &Problem, results: impl Iterator<Item = &'a CaseResult>) -> Vec<usize> {
    let index_of = |name: &String| problem.cases.iter().position(|saved| saved.name == *name);
    results
        .filter_map(|result| index_of(&result.name))
        .collect()
}

impl Search<'_> {
    /// The likeliest mutant that is right, however the threads share the work.
    fn first_repair(&self, budget: &Budget) -> Result<Option<NearMiss>> {
        let family = &self.wrong.family;
        family.engine.expect_edits(&[family.workload(0)]);
        let screen = |runner: &mut Runner, index| -> Result<Option<usize>> {
            if let Some(later) = family.ahead_of(index).filter(|_| self.hurried.is_none()) {
                self.passes_screens(runner, later)?;
            }
            Ok(self.passes_screens(runner, index)?.then_some(index))
        };
        let grace = budget.extended(GRACE);
        let confirm = |screened: Result<Option<usize>>| match screened? {
            Some(index) if !grace.is_spent() => self.confirm(index),
            _ => Ok(None),
        };
        let candidates = (0..family.mutants.len()).take_while(|_| !budget.is_spent());
        let found = with_pool(family.engine, screen, |mut pool| {
            pool.each(candidates, |screened| {
                confirm(screened).transpose().map_or(Continue(()), Break)
            })
        });
        found.transpose()
    }

    fn passes_screens(&self, runner: &mut Runner, index: usize) -> Result<bool> {
        let WrongProgram {
            family,
            referee,
            failed,
            ..
        } = &self.wrong;
        if let Some(hurried) = &self.hurried {
            let judgement = family.judge(index, hurried, Some(failed.clone()), QUICKLY)?;
            return Ok(judgement.is_some_and(|it| it.verdict == Verdict::Accepted));
        }
        match family.built(index)? {
            Some(mutant) => self.screens.are_passed_by(runner, referee, &mutant),
            None => Ok(false),
        }
    }

    /// The case that refutes a candidate screens the later ones.
    fn confirm(&self, index: usize) -> Result<Option<NearMiss>> {
        let (family, problem) = (&self.wrong.family, self.wrong.inputs.problem);
        let Some(judgement) = family.judge(index, problem, None, QUICKLY)? else {
            return Ok(None);
        };
        match judgement.verdict {
            Verdict::JudgeError => return Err(Error::machine(judgement.message)),
            Verdict::Accepted => match self.wrong.on_fresh_inputs(index)? {
                FreshTrial::Failed(case) => self.screens.add(*case),
                FreshTrial::Passed(_) if self.wrong.passes_by_memory_error(index)? => {}
                FreshTrial::Passed(inputs) => return Ok(Some(self.describe(index, inputs))),
            },
            _ => {
                let failed = judgement.cases.iter().find(|it| it.failed());
                if let Some(saved) = failed.and_then(|it| usable_case(problem, &it.name)) {
                    self.screens.add(family.engine.load_case(problem, saved)?);
                }
            }
        }
        // Judging has let go of the compilers that were kept running.
        family.engine.expect_edits(&[family.workload(0)]);
        Ok(None)
    }

    fn describe(&self, index: usize, fresh_inputs: usize) -> NearMiss {
        let change = self.wrong.family.change(index);
        NearMiss {
            file: change.file,
            line: change.line,
            before: change.before,
            after: change.after,
            edit: self.wrong.family.summary(index),
            fresh_inputs,
        }
    }
}
