//! Whether the time limit leaves room above the accepted solutions and below the slow ones, and
//! what limit would.

use std::time::Duration;

use super::verifier::{Timing, Verification, Verifier};
use crate::language::Submission;
use crate::model::{Allowance, CaseResult, Judgement, Time, Verdict};
use crate::problem::{KnownSolution, SavedCase};

/// An accepted solution should need at most half of its time; a suggestion gives it three times
/// what it needs.
const LEAST_ROOM: f64 = 2.0;
const SUGGESTED_ROOM: f64 = 3.0;
/// A slow solution should need at least this many times what it is given.
const SLOW_MARGIN: f64 = 1.5;
/// An accepted solution that ran out of time is measured with this many times as much.
const MEASURING_ROOM: f64 = 4.0;

/// A known solution with its result on all cases.
pub struct JudgedSolution<'a> {
    pub solution: &'a KnownSolution,
    pub submission: Submission,
    pub judgement: Judgement,
}

/// A solution's time on its slowest case.
struct Measure<'a> {
    solution: &'a KnownSolution,
    case: String,
    seconds: f64,
    /// The limit of that case, before the allowance.
    stated: f64,
    allowance: Allowance,
}

impl Measure<'_> {
    /// The stated limit under which this language gets `share` times these seconds.
    fn limit_for(&self, share: f64) -> f64 {
        (self.seconds * share - self.allowance.extra_time.as_secs_f64())
            / self.allowance.time_factor
    }

    /// Above 1 if the stated limit leaves this solution too little room.
    fn tightness(&self) -> f64 {
        self.limit_for(LEAST_ROOM) / self.stated
    }

    fn describe(&self) -> String {
        let given =
            self.stated * self.allowance.time_factor + self.allowance.extra_time.as_secs_f64();
        format!(
            "takes {} of its {} on {}",
            time(self.seconds),
            time(given),
            self.case
        )
    }
}

fn time(seconds: f64) -> Time {
    Time(Duration::from_secs_f64(seconds.clamp(0.0, 86_400.0)))
}

/// The roundest limit from `wanted` up, or failing that from `least` up, that is at most `most`.
fn suggest(least: f64, wanted: f64, most: f64) -> Option<Time> {
    let steps = [1.0, 0.5, 0.1, 0.01];
    let rounded = [wanted, least]
        .into_iter()
        .flat_map(|low| steps.map(|step: f64| (low / step).ceil().max(1.0) * step));
    rounded.into_iter().find(|limit| *limit <= most).map(time)
}

pub fn check(verifier: &Verifier, all_judged: &[JudgedSolution], report: &mut Verification) {
    let problem = verifier.inputs.problem;
    let mut accepted = Vec::new();
    let mut slow = Vec::new();
    for judged in all_judged {
        let judgement = &judged.judgement;
        match (judged.solution.verdict, judgement.verdict) {
            (Verdict::Accepted, Verdict::Accepted) => {
                accepted.extend(measure(verifier, judged, judgement))
            }
            (Verdict::Accepted, Verdict::TimeLimit) => {
                accepted.extend(measure_beyond(verifier, judged, MEASURING_ROOM))
            }
            (Verdict::TimeLimit, Verdict::Accepted) => {
                slow.extend(measure(verifier, judged, judgement))
            }
            (Verdict::TimeLimit, Verdict::TimeLimit) if is_narrow(judgement) => {
                slow.extend(measure_beyond(verifier, judged, SLOW_MARGIN));
            }
            _ => {}
        }
    }
    let limit_with_room = |room: f64| {
        accepted
            .iter()
            .map(|measure| measure.limit_for(room))
            .reduce(f64::max)
    };
    let Some((least, wanted)) = limit_with_room(LEAST_ROOM).zip(limit_with_room(SUGGESTED_ROOM))
    else {
        return;
    };
    let most = slow
        .iter()
        .map(|measure| measure.limit_for(1.0 / SLOW_MARGIN))
        .fold(f64::INFINITY, f64::min);
    let suggested = suggest(least, wanted, most);
    let advice = match suggested {
        Some(limit) => format!("suggested limit: {limit}"),
        None => {
            "no limit tells the accepted solutions from the slow ones, so add a harder case".into()
        }
    };
    let tightest = accepted
        .iter()
        .max_by(|a, b| a.tightness().total_cmp(&b.tightness()));
    // An inferred limit has the room that its package asks for.
    if let Some(measure) = tightest
        && measure.tightness() > 1.0
        && problem.inferred_time.is_none()
    {
        let message = format!(
            "the time limit is too close: this accepted solution {}; {advice}",
            measure.describe()
        );
        report.findings.push(verifier.warning(
            "time-limit-tight",
            &measure.solution.source,
            message,
        ));
    }
    for measure in &slow {
        let message = format!(
            "the time limit is too kind: this slow solution {}; {advice}",
            measure.describe()
        );
        report.findings.push(verifier.warning(
            "time-limit-loose",
            &measure.solution.source,
            message,
        ));
    }
    report.timing = Some(Timing {
        limit: problem.limits.time,
        suggested,
    });
}

fn allowance_of(verifier: &Verifier, submission: &Submission) -> Option<Allowance> {
    let problem = verifier.inputs.problem;
    Some(
        verifier
            .inputs
            .engine
            .build(problem, submission)
            .ok()?
            .allowance(problem),
    )
}

/// The case of `judgement` on which the solution uses the largest share of its time.
fn measure<'a>(
    verifier: &Verifier,
    judged: &JudgedSolution<'a>,
    judgement: &Judgement,
) -> Option<Measure<'a>> {
    let allowance = allowance_of(verifier, &judged.submission)?;
    let measure = |(result, case): (&CaseResult, &SavedCase)| Measure {
        solution: judged.solution,
        case: case.name.clone(),
        seconds: result.cpu_ms / 1e3,
        stated: case.settings.limits.time.0.as_secs_f64(),
        allowance,
    };
    let share = |measure: &Measure| measure.seconds / measure.stated;
    let measures = judgement
        .cases
        .iter()
        .zip(&verifier.inputs.problem.cases)
        .map(measure);
    measures.max_by(|a, b| share(a).total_cmp(&share(b)))
}

/// Measures a solution that ran out of time, if it passes with `factor` times as much.
fn measure_beyond<'a>(
    verifier: &Verifier,
    judged: &JudgedSolution<'a>,
    factor: f64,
) -> Option<Measure<'a>> {
    let allowance = allowance_of(verifier, &judged.submission)?;
    let more_extra_time = allowance
        .extra_time
        .mul_f64((factor - 1.0) / allowance.time_factor);
    let mut generous = verifier.inputs.problem.clone();
    for limits in generous
        .cases
        .iter_mut()
        .map(|case| &mut case.settings.limits)
    {
        limits.time = Time(limits.time.0.mul_f64(factor) + more_extra_time);
    }
    let judgement = verifier
        .judge(&generous, [&judged.submission].into_iter(), true)
        .pop()?;
    if judgement.verdict != Verdict::Accepted {
        return None;
    }
    measure(verifier, judged, &judgement)
}

/// Whether a `TLE` may have been by a small margin. The engine stops a clear one late, and does not
/// repeat it.
fn is_narrow(judgement: &Judgement) -> bool {
    judgement
        .cases
        .iter()
        .filter(|case| case.verdict == Some(Verdict::TimeLimit))
        .all(|case| case.repeated)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggestions_are_round_and_lie_between() {
        let suggested =
            |least, wanted, most| suggest(least, wanted, most).map(|limit| limit.to_string());
        assert_eq!(suggested(-0.5, -0.3, f64::INFINITY).unwrap(), "1 s");
        assert_eq!(suggested(1.4, 2.1, f64::INFINITY).unwrap(), "3 s");
        assert_eq!(suggested(0.1, 0.15, 0.4).unwrap(), "200 ms");
        assert_eq!(suggested(1.4, 2.1, 1.9).unwrap(), "1.5 s");
        assert_eq!(suggested(1.4, 2.1, 1.0), None);
    }
}
