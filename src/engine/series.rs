//! Runs many cases of one program in a runtime that stays running, and checks that against a plain run.

use std::time::Duration;

use super::case::Case;
use super::executor::Executor;
use super::launcher::Launcher;
use super::measure::{Experiment, Measurement};
use super::observation::Observation;
use super::program::Program;
use super::protocol::{Attempt, Batch, Folder};
use crate::language::runtime::Resident;
use crate::model::{Limits, Result, Size};
use crate::problem::{InputMode, Problem};
use crate::sandbox::{ResidentRun, Turn};

/// Fewer cases do not repay the runtime's start and the plain run.
pub const FEWEST_CASES: usize = 4;
/// Their inputs and outputs are all held until the plain run has agreed.
pub const MOST_CASES: usize = 64;
const LARGEST_TEXT: Size = Size::mib(1);
/// A program that fails so often in a row will mostly go on failing.
const MOST_FAILURES: usize = 3;
/// A case with a smaller input is the heaviest only if it takes this much longer.
const MUCH_LONGER: Duration = Duration::from_millis(30);

const NO_FILES: Folder = Folder {
    given: &[],
    shows_all: false,
};

/// Whether the cases of a program are worth trying as a series.
pub fn suits(problem: &Problem, program: &Program) -> bool {
    problem.interactor.is_none()
        && problem.settings.input_mode != InputMode::Terminal
        && program.launcher().is_some_and(Launcher::has_resident)
        && program.files_with(&[], &[]).is_empty()
}

/// Whether a case is nothing but a short input and what is printed for it.
pub fn can_take(case: &Case) -> bool {
    let uses_files = !case.files.is_empty() || !case.expected.writes.is_empty();
    let is_short = case.stdin.size() <= LARGEST_TEXT && case.expected.size() <= LARGEST_TEXT;
    case.args.is_empty() && case.call.is_none() && !uses_files && is_short
}

/// For each case, the measurement that counts. A case that has none is still to be run.
pub fn measure(
    executor: &mut Executor,
    problem: &Problem,
    program: &Program,
    cases: &[&Case],
) -> Vec<Option<Measurement>> {
    let mut measured = Vec::from_iter(cases.iter().map(|_| None));
    let experiment = |position: usize| Experiment {
        protocol: &Batch,
        program,
        case: cases[position],
        folder: NO_FILES,
        limits: program.limits_on(problem, cases[position]),
    };
    let order = order(cases);
    let Some(launcher) = program.launcher().filter(|_| order.len() >= FEWEST_CASES) else {
        return measured;
    };
    let experiments = order
        .iter()
        .map(|&position| (position, experiment(position)));
    let mut seen = observe(executor, launcher, experiments).unwrap_or_default();
    let Some((position, quick)) = heaviest(&seen).map(|place| seen.remove(place)) else {
        return measured;
    };
    let heaviest = experiment(position);
    let Ok(plain) = heaviest.measure_plainly(executor) else {
        return measured;
    };
    if !agree(&plain.observation, &quick, heaviest.limits) {
        launcher.retire();
        seen.clear();
    }
    measured[position] = Some(plain);
    for (position, observation) in seen {
        measured[position] = Some(Measurement {
            observation,
            repeated: false,
        });
    }
    measured
}

/// The positions of the cases that have the usual limits. The smallest input comes first, because
/// the first case that is too heavy ends the series.
fn order(cases: &[&Case]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..cases.len());
    let limits = order.last().map(|&last| cases[last].settings.limits);
    order.retain(|&it| Some(cases[it].settings.limits) == limits);
    order.sort_by_key(|&it| cases[it].stdin.size());
    order
}

/// The observations that may stand, each with its case's position.
fn observe<'a>(
    executor: &mut Executor,
    launcher: &Launcher,
    experiments: impl Iterator<Item = (usize, Experiment<'a>)>,
) -> Result<Vec<(usize, Observation)>> {
    let mut experiments = experiments.peekable();
    let Some(&(
        _,
        Experiment {
            program,
            case,
            limits,
            ..
        },
    )) = experiments.peek()
    else {
        return Ok(Vec::new());
    };
    let mut request = program.request_for(case, limits)?;
    launcher.apply_resident(&mut request, limits);
    let (host, mut cell) = (executor.host, executor.take_cell(program, &[])?);
    let permit = || host.gate.enter(Size(request.caps.memory), false);
    let started = (permit(), ResidentRun::start(&mut cell, &request)).1;
    let Some(mut resident) = started? else {
        return Ok(Vec::new());
    };

    let (mut seen, mut failures) = (Vec::new(), 0);
    for (position, Experiment { case, limits, .. }) in experiments {
        let _permit = permit();
        let most_output = limits.output_cap(Size(0)).min(LARGEST_TEXT);
        let (output, has_read_input) =
            match resident.turn(&mut cell, &case.stdin.to_vec()?, most_output)? {
                Turn::Finished {
                    output,
                    has_read_input,
                } => (output, has_read_input),
                Turn::Failed if failures + 1 < MOST_FAILURES => {
                    failures += 1;
                    continue;
                }
                Turn::Failed => break,
                Turn::Over => return Ok(seen),
            };
        failures = 0;
        let attempt = Attempt {
            program,
            case,
            folder: NO_FILES,
            request: request.clone(),
            limits,
        };
        let observation = Observation {
            has_read_input,
            ..attempt.observation(&mut cell, *output)
        };
        if !Resident::shows_in(&observation.printed_bytes()?) {
            seen.push((position, observation));
        }
    }
    resident.end(&mut cell)?;
    executor.put_back(program, cell);
    Ok(seen)
}

/// The first case also pays for loading the library's classes, so its time tells nothing.
fn heaviest(seen: &[(usize, Observation)]) -> Option<usize> {
    let cpu = |place: usize| seen[place].1.facts.cpu;
    let largest = seen.len().checked_sub(1)?;
    let slowest = (1..seen.len()).max_by_key(|&place| cpu(place));
    Some(
        slowest
            .filter(|&it| cpu(it) > cpu(largest) + MUCH_LONGER)
            .unwrap_or(largest),
    )
}

fn agree(plain: &Observation, quick: &Observation, limits: Limits) -> bool {
    let [printed, printed_quickly] = [plain, quick].map(|it| it.printed_bytes().ok());
    Launcher::is_uneventful(&plain.facts, &plain.stderr, limits)
        && printed.is_some()
        && printed == printed_quickly
}
