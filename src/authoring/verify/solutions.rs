//! Each known solution must get the verdict of its folder. For a wrong one that passes, a failing
//! input is sought.

use std::collections::HashMap;
use std::time::Duration;

use super::timing::{self, JudgedSolution};
use super::verifier::{SolutionResult, Verification, Verifier};
use crate::authoring::destination::group_option;
use crate::authoring::findings::{JUDGE_ERROR, finding_of_error};
use crate::engine::Job;
use crate::files;
use crate::model::{Finding, Result, Verdict};
use crate::problem::{CaseKind, KnownSolution};
use crate::search::StressTest;

const SEARCH_TIME: Duration = Duration::from_secs(10);
/// A counterexample up to this long is spelled out in the finding.
const LONGEST_SPELLED: usize = 400;

pub fn check(verifier: &Verifier, runs_all_cases: bool, report: &mut Verification) {
    let problem = verifier.inputs.problem;
    let mut known = Vec::new();
    for solution in problem
        .solutions
        .iter()
        .filter(|_| !problem.cases.is_empty())
    {
        match Job::of_solution(problem, solution) {
            Ok(job) => known.push((solution, job.submission)),
            Err(error) => report
                .findings
                .push(finding_of_error(problem, "broken-program", &error)),
        }
    }
    // Each failure of a slow solution costs a whole time limit.
    let stops_early = |solution: &KnownSolution| {
        solution.verdict == Verdict::TimeLimit && solution.points.is_none() && !runs_all_cases
    };
    let mut judgements = [false, true].map(|stops| {
        let alike = known
            .iter()
            .filter(|(solution, _)| stops_early(solution) == stops);
        verifier
            .judge(problem, alike.map(|(_, submission)| submission), stops)
            .into_iter()
    });
    let mut all_judged = Vec::new();
    for (solution, submission) in known {
        let Some(judgement) = judgements[usize::from(stops_early(solution))].next() else {
            continue;
        };
        let judged = JudgedSolution {
            solution,
            submission,
            judgement,
        };
        let finding = unexpected_verdict(verifier, &judged).or_else(|| {
            let mismatch = problem.unexpected_points(solution, &judged.judgement)?;
            Some(verifier.error("unexpected-score", &solution.source, mismatch))
        });
        report
            .solutions
            .push(summary(&judged, &report.cases, finding.is_none()));
        report.findings.extend(finding);
        all_judged.push(judged);
    }
    timing::check(verifier, &all_judged, report);
}

fn summary(
    JudgedSolution {
        solution,
        judgement,
        ..
    }: &JudgedSolution,
    cases: &[String],
    is_expected: bool,
) -> SolutionResult {
    let by_name: HashMap<&String, Option<Verdict>> = judgement
        .cases
        .iter()
        .map(|case| (&case.name, case.verdict))
        .collect();
    let verdicts: Vec<Option<Verdict>> = cases.iter().map(|name| *by_name.get(name)?).collect();
    let ran = judgement.cases.iter().filter(|case| case.verdict.is_some());
    let slowest = ran.max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms));
    SolutionResult {
        name: solution.name.clone(),
        verdict: judgement.verdict,
        expected: solution.verdict,
        is_expected,
        case: judgement
            .deciding_case()
            .or(slowest)
            .map(|case| case.name.clone()),
        cpu_ms: slowest.map_or(0.0, |case| case.cpu_ms),
        score: judgement.raw_score.filter(|_| !verdicts.contains(&None)),
        verdicts,
    }
}

fn unexpected_verdict(verifier: &Verifier, judged: &JudgedSolution) -> Option<Finding> {
    let JudgedSolution {
        solution,
        judgement,
        ..
    } = judged;
    if judgement.verdict == Verdict::JudgeError {
        return Some(verifier.error(JUDGE_ERROR, &solution.source, &judgement.message));
    }
    let mismatch = verifier.inputs.problem.surprise(solution, judgement)?;
    let is_uncaught =
        judgement.verdict == Verdict::Accepted && solution.verdict != Verdict::Accepted;
    if is_uncaught {
        let remedy = how_to_catch(verifier, judged)
            .unwrap_or_else(|error| format!("the search for one failed: {error}"));
        let message = format!("{mismatch}: no case catches it; {remedy}");
        return Some(verifier.error("uncaught-solution", &solution.source, message));
    }
    let error_line = judgement.message.lines().find(|line| line.contains("rror"));
    let message = match error_line.or(judgement.message.lines().next()) {
        Some(why) => format!("{mismatch}: {why}"),
        None => mismatch,
    };
    Some(verifier.error("unexpected-verdict", &solution.source, message))
}

/// Stress-tests a wrong solution, and says how to add the case that it fails.
fn how_to_catch(
    verifier: &Verifier,
    JudgedSolution {
        solution,
        submission,
        ..
    }: &JudgedSolution,
) -> Result<String> {
    let inputs = &verifier.inputs;
    if inputs.problem.first_kind() == CaseKind::Test {
        return Ok("add a test to the suite".into());
    } else if inputs.problem.require_plain_inputs().is_err() {
        return Ok("add one to cases.toml".into());
    } else if !inputs.can_generate() {
        return Ok("with an input.spec, the judge would find one".into());
    }
    let program = inputs
        .engine
        .build(inputs.problem, submission)
        .map_err(|failure| failure.of(&solution.source))?;
    verifier.observer.expect(1);
    let result = StressTest::new(inputs, &program, SEARCH_TIME).search(&|_| {})?;
    verifier.observer.advance(&solution.name);
    let Some(found) = result.counterexample else {
        return Ok(format!(
            "nor did {} generated inputs, so it may be right",
            result.tried
        ));
    };
    let (id, verdict) = (&inputs.problem.id, found.verdict());
    let group = group_option(inputs, &found.input);
    Ok(match printf_command(&found.input) {
        Some(printf) => {
            format!("this counterexample gives it {verdict}: `{printf} | judge add {id} -{group}`")
        }
        None => {
            let path = files::shortened(&solution.source);
            let command = format!(
                "judge stress {id} '{}' --seed 1 --save{group}",
                path.display()
            );
            format!(
                "a counterexample of {} bytes gives it {verdict}: `{command}`",
                found.input.len()
            )
        }
    })
}

/// A command that prints `input`, if that is short and needs no escapes but for its line breaks.
fn printf_command(input: &[u8]) -> Option<String> {
    let is_plain =
        |byte: &u8| !b"'\\%".contains(byte) && (*byte == b'\n' || !byte.is_ascii_control());
    if input.len() > LONGEST_SPELLED || !input.iter().all(is_plain) {
        return None;
    }
    let spelled = String::from_utf8_lossy(input).replace('\n', "\\n");
    let end_of_options = if input.starts_with(b"-") { "-- " } else { "" };
    Some(format!("printf {end_of_options}'{spelled}'"))
}
