//! Works out the time limit of a problem that leaves it to its accepted solutions.

use super::schedule::Job;
use crate::model::{Error, Judgement, Result, Time, Verdict};
use crate::problem::Problem;

/// The limit while the accepted solutions are timed.
const GENEROUS: Time = Time::secs(60);

/// Sets the problem's time limit if it is to be inferred. `judge` runs the solutions that decide
/// it.
pub fn infer(problem: &mut Problem, judge: impl FnOnce(&[Job]) -> Vec<Judgement>) -> Result<()> {
    let Some(inference) = problem.inferred_time else {
        return Ok(());
    };
    let mut generous = problem.clone();
    set_time(&mut generous, GENEROUS);
    let mut jobs = Vec::new();
    for solution in &problem.solutions {
        let cases = problem.timed_cases(solution);
        if !cases.is_empty() {
            jobs.push(Job {
                cases: Some(cases),
                ..Job::of_solution(&generous, solution)?
            });
        }
    }
    let judgements = judge(&jobs);
    let cases = judgements.iter().flat_map(|judgement| &judgement.cases);
    let finished =
        cases.filter(|case| matches!(case.verdict, Some(Verdict::Accepted | Verdict::WrongAnswer)));
    let Some(slowest) = finished.map(|case| case.cpu_ms / 1e3).reduce(f64::max) else {
        let why = judgements
            .first()
            .map(|first| format!(" ({}: {})", first.verdict, first.message));
        let message = format!(
            "no accepted solution passes a case{}, so there is no time limit",
            why.unwrap_or_default()
        );
        return Err(Error::input(message)
            .at(&problem.folder)
            .help("state the time limit, or add an accepted solution"));
    };
    let steps = (slowest * inference.multiplier / inference.resolution.as_secs_f64())
        .ceil()
        .max(1.0);
    set_time(problem, Time(inference.resolution.mul_f64(steps)));
    Ok(())
}

fn set_time(problem: &mut Problem, time: Time) {
    problem.limits.time = time;
    problem.settings.limits.time = time;
    problem
        .cases
        .iter_mut()
        .for_each(|case| case.settings.limits.time = time);
}
