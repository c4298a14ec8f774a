//! Tries a problem's own programs. A checker must accept each answer and refuse junk, and a
//! package's validators must rule on its valid and invalid examples as it says.

use super::verifier::{Verification, Verifier};
use crate::authoring::findings::{finding_of_error, rejection};
use crate::engine::{Content, Runner};
use crate::model::{Finding, Level, Result, Ruling};
use crate::problem::case_list::{Expectation, ListedCase};
use crate::problem::{CaseKind, Checker, SavedCase, SelfTest, Tool};
use crate::search::in_parallel;

/// Junk is tried on this many cases, spread over all.
const CASES_FOR_JUNK: usize = 4;
const JUNK: [(&str, &[u8]); 3] = [
    ("empty output", b""),
    ("junk output", b"lorem ipsum ?! 12x\n-- dolor\n"),
    (
        "bytes that are not text",
        b"\x00\xff\x80\x01\xfe\x1b\n\xc3\x28",
    ),
];

pub fn check(verifier: &Verifier, report: &mut Verification) {
    let (engine, problem) = (verifier.inputs.engine, verifier.inputs.problem);
    let mut results = in_parallel(engine, &problem.self_tests, |runner, test| {
        self_test(verifier, runner, test).map(Vec::from_iter)
    });
    if let Some(error) = problem
        .judging_tools()
        .find_map(|tool| engine.build_tool(tool).err())
    {
        results.push(Err(error));
    } else if let Checker::Program(tool) = &problem.checker {
        let stride = problem.cases.len().div_ceil(CASES_FOR_JUNK);
        verifier.observer.expect(problem.cases.len());
        results.extend(in_parallel(
            engine,
            problem.cases.iter().enumerate(),
            |runner, (index, case)| {
                verifier.observer.advance(&case.name);
                try_checker(verifier, runner, tool, case, index % stride == 0)
            },
        ));
    }
    let as_findings = |result: Result<Vec<Finding>>| {
        result.unwrap_or_else(|error| vec![finding_of_error(problem, "broken-program", &error)])
    };
    let mut reported = Vec::new();
    for finding in results.into_iter().flat_map(as_findings) {
        // One example of each fault of the checker is enough.
        let without_case = finding.message.split(" on ").next().map(String::from);
        let fault = (finding.code, finding.path.clone(), without_case);
        if !reported.contains(&fault) {
            reported.push(fault);
            report.findings.push(finding);
        }
    }
}

fn try_checker(
    verifier: &Verifier,
    runner: &mut Runner,
    tool: &Tool,
    case: &SavedCase,
    with_junk: bool,
) -> Result<Vec<Finding>> {
    let (engine, problem) = (verifier.inputs.engine, verifier.inputs.problem);
    let is_searched =
        |listed: &ListedCase| !matches!(listed.expects.stdout, Some(Expectation::Equal(_)));
    if !case.has_answer() || case.kind() == CaseKind::Test || case.listed().is_some_and(is_searched)
    {
        return Ok(Vec::new());
    }
    let loaded = engine.load_case(problem, case)?;
    let answer = loaded.answer();
    let check = |output: &Content| runner.check(problem, &loaded, output);
    // A package's answer file may be a mere hint for its checker, and its problems may accept any
    // output for no score.
    let level = if problem.is_package {
        Level::Warning
    } else {
        Level::Error
    };
    let fault = |code, message: String| Finding {
        level,
        ..verifier.error(code, &tool.source, message)
    };
    let name = &case.name;

    let mut findings = Vec::new();
    if let Some(why) = rejection(check(&answer)) {
        findings.push(fault(
            "checker-refuses-answer",
            format!("the checker refuses an answer as output on {name}: {why}"),
        ));
    }
    let is_answer_blank = answer.head(64)?.trim_ascii().is_empty();
    for (what, junk) in JUNK {
        if !with_junk || (is_answer_blank && junk.is_empty()) {
            continue;
        }
        match check(&junk.to_vec().into()) {
            Ruling::Failed { message } => {
                let message = format!(
                    "the checker fails for {what} on {name}, so such a submission gets no grade: \
                     {message}"
                );
                findings.push(verifier.error("checker-fails", &tool.source, message));
            }
            ruling if ruling == Ruling::Accepted || ruling.credit() > 0.0 => {
                findings.push(fault(
                    "checker-accepts-junk",
                    format!("the checker accepts {what} on {name}"),
                ));
            }
            _ => {}
        }
    }
    Ok(findings)
}

fn self_test(verifier: &Verifier, runner: &mut Runner, test: &SelfTest) -> Result<Option<Finding>> {
    let SelfTest {
        case,
        output,
        is_valid,
    } = test;
    let (engine, problem) = (verifier.inputs.engine, verifier.inputs.problem);
    let (tested, path, why_refused) = match output {
        None => {
            // It is taken as it was saved, because that may be the very thing that makes it
            // invalid.
            let input = Content::from(Content::File(case.place().0.to_owned()).to_vec()?);
            let violation = verifier
                .inputs
                .validate(runner, &input, &case.validator_args)?
                .violation;
            (
                "input validators",
                case.place().0,
                violation.map(|violation| violation.message),
            )
        }
        Some(_) if verifier.inputs.is_interactive() => return Ok(None),
        Some(output) => {
            let loaded = engine.load_case(problem, case)?;
            match runner.check(problem, &loaded, &Content::File(output.clone())) {
                Ruling::Failed { message } => {
                    return Ok(Some(verifier.error("checker-fails", output, message)));
                }
                ruling => ("checker", &**output, rejection(ruling)),
            }
        }
    };
    let message = match (why_refused, is_valid) {
        (Some(why), true) => format!("the {tested} must accept this: {why}"),
        (None, false) => format!("the {tested} must refuse this, but it passed"),
        _ => return Ok(None),
    };
    Ok(Some(verifier.error("self-test-failed", path, message)))
}
