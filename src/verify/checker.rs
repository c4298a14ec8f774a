//! Tries a problem's own programs: a checker must accept each answer and refuse rubbish, and a package's validators
//! must rule on its valid and invalid examples as it says.

use super::cases::complaint;
use super::{Audit, Verification, finding};
use crate::engine::{Content, Runner};
use crate::model::{Finding, Level, Result, Ruling};
use crate::problem::{Checker, SavedCase, SelfTest, Tool};
use crate::stress::in_parallel;

/// Rubbish is tried on this many cases, spread over all.
const CASES_FOR_RUBBISH: usize = 4;
const RUBBISH: [(&str, &[u8]); 3] = [
    ("empty output", b""),
    ("junk output", b"lorem ipsum ?! 12x\n-- dolor\n"),
    ("bytes that are not text", b"\x00\xff\x80\x01\xfe\x1b\n\xc3\x28"),
];

impl Audit<'_> {
    pub(super) fn checker(&self, report: &mut Verification) {
        let (engine, problem) = (self.inputs.engine, self.inputs.problem);
        let mut outcomes =
            in_parallel(engine, &problem.self_tests, |runner, test| self.self_test(runner, test).map(Vec::from_iter));
        if let Some(error) = problem.judging_tools().find_map(|tool| engine.build_tool(tool).err()) {
            outcomes.push(Err(error));
        } else if let Checker::Program(tool) = &problem.checker {
            let every = problem.cases.len().div_ceil(CASES_FOR_RUBBISH);
            self.observer.expect(problem.cases.len());
            outcomes.extend(in_parallel(engine, problem.cases.iter().enumerate(), |runner, (index, case)| {
                self.observer.advance(&case.name);
                self.try_checker(runner, tool, case, index % every == 0)
            }));
        }
        let mut reported = Vec::new();
        for found in outcomes
            .into_iter()
            .flat_map(|outcome| outcome.unwrap_or_else(|error| vec![finding(problem, "broken-program", &error)]))
        {
            // One example of each fault of the checker is enough.
            let kind = (found.code, found.path.clone(), found.message.split(" on ").next().map(String::from));
            if !reported.contains(&kind) {
                reported.push(kind);
                report.findings.push(found);
            }
        }
    }

    fn try_checker(
        &self,
        runner: &mut Runner,
        tool: &Tool,
        case: &SavedCase,
        with_rubbish: bool,
    ) -> Result<Vec<Finding>> {
        let (engine, problem) = (self.inputs.engine, self.inputs.problem);
        if case.answer.is_none() {
            return Ok(Vec::new());
        }
        let loaded = engine.load_case(problem, case)?;
        let answer = loaded.answer();
        let rule = |output: &Content| runner.check(problem, &loaded, output);
        // A package's answer file may be a mere hint for its checker, and its problems may accept any output for no score.
        let level = if problem.is_package { Level::Warning } else { Level::Error };
        let refusal = complaint(rule(&answer))
            .map(|why| format!("the checker refuses an answer as output on {}: {why}", case.name));
        let mut findings = Vec::from_iter(
            refusal.map(|message| Finding { level, ..self.error("checker-refuses-answer", &tool.source, message) }),
        );
        let is_blank = answer.head(64)?.trim_ascii().is_empty();
        for (what, rubbish) in
            RUBBISH.into_iter().filter(|(_, rubbish)| with_rubbish && !(is_blank && rubbish.is_empty()))
        {
            findings.extend(match rule(&rubbish.to_vec().into()) {
                Ruling::Failed { message } => {
                    let message = format!(
                        "the checker fails for {what} on {}, so such a submission gets no grade: {message}",
                        case.name
                    );
                    Some(self.error("checker-fails", &tool.source, message))
                }
                ruling if ruling == Ruling::Accepted || ruling.credit() > 0.0 => Some(Finding {
                    level,
                    ..self.error(
                        "checker-accepts-junk",
                        &tool.source,
                        format!("the checker accepts {what} on {}", case.name),
                    )
                }),
                _ => None,
            });
        }
        Ok(findings)
    }

    fn self_test(
        &self,
        runner: &mut Runner,
        SelfTest { case, output, is_valid }: &SelfTest,
    ) -> Result<Option<Finding>> {
        let engine = self.inputs.engine;
        let (judge, path, objection) = match output {
            None => {
                // As it was saved: untidiness may be the very thing that makes it invalid.
                let input = Content::from(Content::File(case.input.clone()).to_vec()?);
                (
                    "input validators",
                    &case.input,
                    self.inputs.examine(runner, &input, &case.validator_args)?.objection.map(|it| it.message),
                )
            }
            Some(_) if self.inputs.is_interactive() => return Ok(None),
            Some(output) => {
                let loaded = engine.load_case(self.inputs.problem, case)?;
                match runner.check(self.inputs.problem, &loaded, &Content::File(output.clone())) {
                    Ruling::Failed { message } => return Ok(Some(self.error("checker-fails", output, message))),
                    ruling => ("checker", output, complaint(ruling)),
                }
            }
        };
        Ok(match (objection, is_valid) {
            (Some(why), true) => {
                Some(self.error("self-test-failed", path, format!("the {judge} must accept this: {why}")))
            }
            (None, false) => {
                Some(self.error("self-test-failed", path, format!("the {judge} must refuse this, but it passed")))
            }
            _ => None,
        })
    }
}
