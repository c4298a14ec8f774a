//! Records what the reference does on a listed case, or checks it against what the case expects.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::findings::finding_of_error;
use crate::engine::{Runner, reference};
use crate::files::paths;
use crate::model::{Blame, Finding, Result};
use crate::problem::case_list::{Editor, ListedCase};
use crate::problem::{CaseContent, SavedCase};
use crate::search::InputTools;

/// Puts a finding at the case's own line.
pub fn at_case(finding: Finding, case: &SavedCase) -> Finding {
    let (file, line) = case.place();
    Finding {
        line,
        column: None,
        ..finding.at(file)
    }
}

/// The case with what the reference does on it, if it expected nothing. The finding says why the
/// case is illegal, or why the reference does not pass it.
pub fn answered(
    inputs: &InputTools,
    runner: &mut Runner,
    case: &SavedCase,
    listed: &ListedCase,
) -> Result<Result<SavedCase, Finding>> {
    let (engine, problem) = (inputs.engine, inputs.problem);
    let refusal = |code, message: String| {
        Ok(Err(at_case(
            Finding::error(&problem.id, code, message),
            case,
        )))
    };
    let loaded = engine.load_case(problem, case)?;
    // A case that expects a failure may well give bad input to get it.
    let expects_success = listed
        .expects
        .exit
        .as_ref()
        .is_none_or(|exit| *exit == (0..=0));
    if expects_success
        && !listed.stdin.is_nothing()
        && let Some(violation) = match inputs.validate(runner, &loaded.stdin, &[])?.violation {
            None => inputs.breach_of_group(&case.group, &loaded.stdin)?,
            violation => violation,
        }
    {
        let line = violation
            .line
            .map(|line| format!("line {line} of "))
            .unwrap_or_default();
        return refusal(
            violation.code,
            format!("{line}the input of {}: {}", case.name, violation.message),
        );
    }
    if problem.reference.is_none() && case.has_answer() {
        return Ok(Ok(case.clone()));
    }
    let mut answered = case.clone();
    if !case.has_answer() {
        let mut expects = match reference::record(runner, problem, &loaded) {
            Ok(expects) => expects,
            Err(error) if error.blame == Blame::Machine => return Err(error),
            Err(error) if error.message.starts_with("the reference failed") => {
                return refusal(
                    "reference-failed",
                    format!("on {}, {}", case.name, error.message),
                );
            }
            Err(error) => return Ok(Err(finding_of_error(problem, "reference-failed", &error))),
        };
        expects.exit = listed.expects.exit.clone().or(expects.exit);
        answered.content = CaseContent::Listed(
            ListedCase {
                expects,
                ..listed.clone()
            }
            .into(),
        );
    }
    match reference::objection(runner, problem, &engine.load_case(problem, &answered)?)? {
        None => Ok(Ok(answered)),
        Some(why) if case.has_answer() => refusal(
            "wrong-answer",
            format!("the reference does not pass {}: {why}", case.name),
        ),
        Some(why) => refusal(
            "nondeterministic-reference",
            format!("the reference gave two results on {}: {why}", case.name),
        ),
    }
}

/// Writes the expectations of these cases into the lists that they stand in, and returns those.
pub fn save_answers<'a>(cases: impl Iterator<Item = &'a SavedCase>) -> Result<Vec<PathBuf>> {
    let mut by_list: BTreeMap<&PathBuf, Vec<(&str, &ListedCase)>> = BTreeMap::new();
    for (case, listed) in cases.filter_map(|case| Some((case, case.listed()?))) {
        by_list
            .entry(&listed.place.file)
            .or_default()
            .push((paths::base_name(&case.name), listed));
    }
    for (list, cases) in &by_list {
        let mut editor = Editor::open(list)?;
        for (name, listed) in cases {
            editor.answer(listed.place.position, name, &listed.expects)?;
        }
        editor.save()?;
    }
    Ok(by_list.into_keys().cloned().collect())
}
