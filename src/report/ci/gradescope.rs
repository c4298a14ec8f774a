//! The `results.json` that Gradescope reads from an autograder, for one student.
//!
//! Students see the samples and the compiler. Secret cases show a verdict to the staff. Students
//! get their hints and their groups' points when the grades are published.

use serde_json::{Value, json};

use super::Check;
use crate::class::results::{BESIDE_PROGRAM, Cell, ProblemSummary, Results};
use crate::model::text::printable;
use crate::model::{Deduction, Judgement, Locale, Verdict, round_score};

/// Without `results`, or with a `JE` among them, there is no score: Gradescope then marks the
/// autograder as failed.
pub fn gradescope(results: Option<&Results>) -> Value {
    let mut document = json!({"output_format": "text", "test_output_format": "text", "test_name_format": "text", "stdout_visibility": "hidden"});
    let locale = results
        .map(|results| results.feedback.locale)
        .unwrap_or_default();
    let rows = results.map(Results::rows).unwrap_or_default();
    let Some((results, (row, total))) =
        results.zip(rows.first().and_then(|row| Some((row, row.total()?))))
    else {
        document["output"] = locale
            .pick(
                "The autograder failed, through no fault of yours. Please tell the course staff.",
                "채점기 오류로 채점하지 못했습니다. 제출물의 문제가 아니니 담당자에게 알려 주세요.",
            )
            .into();
        return document;
    };
    let documents = results
        .ignored
        .iter()
        .filter(|file| file.reason == BESIDE_PROGRAM);
    let files = results.unmatched.iter().chain(documents);
    let ungraded = files.map(|file| {
        format!(
            "{} {}: {}\n",
            locale.pick("Not graded:", "채점 제외:"),
            file.path,
            file.reason
        )
    });
    document["output"] = printable(&ungraded.collect::<String>()).into();
    document["score"] = round_score(total).into();
    document["tests"] = results
        .problems
        .iter()
        .zip(&row.cells)
        .flat_map(|(problem, &cell)| tests(problem, cell, locale))
        .collect();
    document
}

fn test(name: String, has_passed: bool, visibility: &str, output: &str) -> Value {
    let status = if has_passed { "passed" } else { "failed" };
    json!({"name": name, "status": status, "visibility": visibility, "output": printable(output)})
}

/// One test that holds the problem's score, then one for each case.
fn tests(problem: &ProblemSummary, cell: Cell, locale: Locale) -> Vec<Value> {
    let scored = |mut test: Value| {
        (test["score"], test["max_score"]) = (
            cell.score().map(round_score).into(),
            round_score(problem.points).into(),
        );
        test
    };
    let Some(judgement) = cell.graded().map(|graded| &graded.judgement) else {
        let advice = locale.pick(
            "No program was found. Name its file or folder after the problem:",
            "프로그램을 찾지 못했습니다. 파일이나 폴더 이름에 문제 이름을 넣으세요:",
        );
        return vec![scored(test(
            problem.title.clone(),
            false,
            "visible",
            &format!("{advice} {}", problem.id),
        ))];
    };
    let verdict = judgement.verdict.name(locale);
    if judgement.did_not_build() {
        let hints: String = judgement
            .hints
            .iter()
            .map(|hint| format!("\n{}", hint.text(locale)))
            .collect();
        return vec![scored(test(
            problem.title.clone(),
            false,
            "visible",
            &format!("{verdict}\n{}{hints}", judgement.message),
        ))];
    }
    let cases = judgement.cases.iter().filter_map(|case| {
        let (name, verdict) = (
            format!("{}: {}", problem.title, case.name),
            case.verdict?.name(locale),
        );
        Some(match problem.samples.contains(&case.name) {
            true if case.failed() => test(
                name,
                false,
                "visible",
                &format!("{verdict}: {}{}", case.message, Check::detail(case, locale)),
            ),
            true => test(name, true, "visible", verdict),
            false => test(name, !case.failed(), "hidden", verdict),
        })
    });
    let whole = test(
        problem.title.clone(),
        judgement.verdict == Verdict::Accepted,
        "after_published",
        &summary(judgement, locale),
    );
    let deductions = judgement.deductions.iter().filter(|it| !it.waived);
    let rules = deductions.map(|deduction| broken_rule(problem, deduction, locale));
    [scored(whole)]
        .into_iter()
        .chain(rules)
        .chain(cases)
        .collect()
}

/// Its points are in the problem's score already.
fn broken_rule(problem: &ProblemSummary, deduction: &Deduction, locale: Locale) -> Value {
    let name = format!(
        "{}: {} (-{})",
        problem.title, deduction.name, deduction.points
    );
    if deduction
        .case
        .iter()
        .all(|case| problem.samples.contains(case))
    {
        let output = format!("{}\n{}", deduction.sentence(locale), deduction.details);
        test(name, false, "visible", output.trim_end())
    } else {
        test(
            name,
            false,
            "after_published",
            Deduction::concealed_text(locale),
        )
    }
}

/// All that a student learns of the secret cases: the hints for them, and each group's points.
fn summary(judgement: &Judgement, locale: Locale) -> String {
    let mut lines = vec![judgement.verdict.name(locale).to_owned()];
    let groups = judgement.group_points().into_iter();
    lines.extend(groups.map(|(name, score, worth)| format!("{name}: {score} / {worth}")));
    let hints = judgement.case_hints().into_iter();
    lines.extend(hints.map(|hint| format!("{}: {hint}", locale.pick("hint", "도움말"))));
    lines.join("\n")
}
